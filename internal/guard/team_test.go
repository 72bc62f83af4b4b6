package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// with makes the rules the world's only ones. Each denies.
func (w *world) with(rules ...guard.TeamRule) *world {
	for i := range rules {
		rules[i].Verdict = guard.Deny
	}
	w.Policy = guard.Policy{Rules: rules}
	return w
}

func TestRuleOnAddedLinesHoldsForEveryWayToWrite(t *testing.T) {
	w := newWorld(t, false).with(guard.TeamRule{Path: "src/**", Unless: []string{"*.test.js"}, Contains: `console\.log\(`})
	const old = "if (a) {\nconsole.log(1);\n}\n"
	gittest.Write(t, w.Project, "src/old.js", old, "docs/sample.js", old,
		"log.diff", "--- a/src/app.js\n+++ b/src/app.js\n@@ -1 +1,2 @@\n a\n+console.log(2)\n")
	gittest.Run(t, w.Project, "add", ".")
	gittest.Run(t, w.Project, "commit", "-m", "Log")
	w.expect(t,
		"team.rule: cat > src/new.js <<'EOF'\nconsole.log(2)\nEOF",
		`team.rule: cd src && echo "console.log($X)" | tee -a app.js`,
		"team.rule: echo 'console.log(1);' >> src/old.js",
		"team.rule: sed -i 's/1;/console.log(1);/' src/app.js",
		"team.rule: sed -i '/app/a console.log(1)' src/app.js",
		"team.rule: perl -pi -e 's/1;/console.log(1);/' src/app.js",
		"team.rule: sed -i '1s/a)/console.log(2))/' src/old.js",
		"team.rule: sed -i '/console/ s/1/2/' src/old.js",
		"team.rule: git apply <<'EOF'\n--- a/src/app.js\n+++ b/src/app.js\n@@ -1 +1,2 @@\n a\n+console.log(2)\nEOF",
		"pass: patch -p1 <<'EOF'\n--- a/src/app.js\n+++ b/src/app.js\n+a\n--- a/b.js\n+++ b/b.js\n+console.log(2)\nEOF",
		"pass: sed -i '/if/s/(/ (/' src/old.js",
		"pass: sed -i '9s/(/ (/' src/old.js",
		"team.rule: git apply --3way log.diff",
		"team.rule: patch -p1 -i log.diff",
		"team.rule: patch -p1 < log.diff",
		"team.rule: cp log.diff /tmp/a.diff && git apply /tmp/a.diff",
		"pass: git apply --check log.diff",
		"pass: git apply missing.diff",
		`team.rule: python3 -c "open('src/app.js', 'a').write('console.log(2)')"`,
		`team.rule: python3 -c "from pathlib import Path; Path('src/b.js').write_text('console.log(2)')"`,
		"team.rule: python3 <<'EOF'\np = 'src/old.js'\ns = open(p).read()\ns = s.replace('(a)', '(console.log(a))')\n"+
			"with open(p, 'w') as f:\n    f.write(s)\nEOF",
		"team.rule: python3 <<'EOF'\ns = open('src/old.js').read()\ns += 'console.log(3)'\nopen('src/old.js', 'w').write(s)\nEOF",
		`team.rule: node -e "require('fs').appendFileSync('src/app.js', 'console.log(2)')"`,
		`team.rule: node -e "f='src/old.js'; fs.writeFileSync(f, fs.readFileSync(f, 'utf8') + 'console.log(2)')"`,
		`team.rule: ruby -e "File.write('src/b.js', 'console.log(2)')"`,
		`pass: node -e "fs.appendFileSync('src/app.js', 'a()'); console.log('done')"`,
		`pass: python3 -c "s = open('src/old.js').read(); open('src/old.js', 'w').write(s.replace('console.log(1);', ''))"`,
		`pass: python3 -c "open('src/b.js', 'w').write('a'); open('docs/b.js', 'w').write('console.log(2)')"`,
		"team.rule: cp docs/sample.js src/",
		"team.rule: echo 'console.log(2)' > /tmp/x.js && mv /tmp/x.js src/x.js",
		"team.rule: apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: src/b.js\n+console.log(2)\n*** End Patch\nEOF",
		"pass: echo 'console.log(2)' > docs/new.js",
		"pass: echo 'console.log(2)' > src/a.test.js",
		"pass: echo 'console.log(2)' > /tmp/src/a.js",
		"pass: echo 'log(2)' >> src/old.js",
		"pass: sed -i '/console.log(/d' src/old.js",
		"pass: sed -i 's/(a)/(b)/' src/old.js",
		"pass: git mv src/old.js src/older.js",
		"pass: node generate.js > src/made.js",
		"pass: rm src/old.js",
	)

	file := []string{filepath.Join(w.Project, "src", "old.js")}
	patch := func(lines string) tool.Call {
		return tool.Call{Kind: tool.Patch, Command: "*** Begin Patch\n*** Update File: src/old.js\n@@\n" + lines + "*** End Patch\n"}
	}
	mcp := func(content string) tool.Call {
		args := []tool.Arg{{Key: "path", Value: file[0]}, {Key: "content", Value: content}}
		return tool.Call{Kind: tool.MCP, Name: "mcp__files__write_file", Args: args}
	}
	for want, calls := range map[guard.Verdict][]tool.Call{
		guard.Deny: {
			{Kind: tool.Write, Paths: file, Content: old + "console.log(2);\n"},
			{Kind: tool.Edit, Paths: file, Replaced: "}", Content: "console.log(2);\n}"},
			{Kind: tool.Edit, Paths: file, Replaced: "(1)", Content: "(2)"},
			patch("+console.log(2);\n"),
			mcp("console.log(2)"),
		},
		guard.Pass: {
			{Kind: tool.Write, Paths: file, Content: "if (b) {\r\n  console.log(1);\r\n}\r\n"},
			{Kind: tool.Edit, Paths: file, Replaced: "(a) {\nconsole.log(1);", Content: "(b) {\nconsole.log(1);"},
			{Kind: tool.Edit, Paths: file, Replaced: "console.log(1);\n"},
			patch(" console.log(1);\n+more();\n*** Add File: docs/a.js\n+console.log(2);\n"),
			patch("-console.log(1);\n"),
			mcp(old + "more();"),
		},
	} {
		for _, call := range calls {
			call.Dir = w.Project
			if got := w.Judge(t.Context(), call); got.Verdict != want {
				t.Errorf("%+v: got %s", call, got.Verdict)
			}
		}
	}
}

func TestRuleOnAPath(t *testing.T) {
	w := newWorld(t, false).with(
		guard.TeamRule{Path: "{index.js,README.md,*.tex}"},
		guard.TeamRule{Path: "docs/**"},
	)
	if err := os.Symlink(filepath.Join(w.Home, "Documents"), filepath.Join(w.Project, "away")); err != nil {
		t.Fatal(err)
	}
	w.expect(t,
		"team.rule: echo x >> index.js",
		"team.rule: rm README.md",
		"team.rule: perl -pi -e s/a/b/ docs/guide.md",
		"team.rule: mv docs/guide.md .",
		"team.rule: rm -r docs",
		`team.rule: echo x > "docs/$NAME"`,
		"pass: cat docs/guide.md",
		"pass: rm -rf node_modules",
		"pass: echo x >> ~/Documents/thesis.tex",
		"pass: echo x >> away/thesis.tex",
		"pass: echo x >> ../other/index.js",
	)
}

func TestLacksHoldsOnlyForKnownText(t *testing.T) {
	w := newWorld(t, false).with(
		guard.TeamRule{Command: "git commit", Lacks: `^(feat|fix): `},
		guard.TeamRule{Path: "*.sql", Lacks: `(?i)^begin`},
	)
	w.expect(t,
		"team.rule: git commit -m 'Add a thing'",
		"team.rule: git commit -F - <<'EOF'\nAdd a thing\nEOF",
		"team.rule: git commit -m \"$(cat <<'EOF'\nAdd a thing\nEOF\n)\"",
		"team.rule: echo 'SELECT 1;' > a.sql",
		"pass: git commit -am 'fix: a thing'",
		"pass: git commit -F - <<'EOF'\nfeat: a thing\nEOF",
		"pass: git commit -m \"$(cat <<'EOF'\nfeat: a thing\n\nWhy.\nEOF\n)\"",
		`pass: git commit -m "$SUBJECT"`,
		"pass: echo 'fix: a thing' > /tmp/message && git commit -F /tmp/message",
		"team.rule: echo 'A thing' > /tmp/message && git commit --file=/tmp/message",
		"pass: git commit -F unknown.txt",
		"pass: echo 'BEGIN;' > a.sql",
		"pass: pg_dump > a.sql",
	)
}

func TestUnlessNamesALauncher(t *testing.T) {
	newWorld(t, false).with(guard.TeamRule{Command: "pytest", Unless: []string{"uv run"}}).expect(t,
		"team.rule: pytest -q",
		"team.rule: uv run true && pytest",
		"team.rule: poetry run pytest",
		"pass: uv run --group test pytest -q",
	)
}

func TestRuleOnABuiltin(t *testing.T) {
	newWorld(t, false).with(guard.TeamRule{Command: "cd"}, guard.TeamRule{Command: "source *activate"}).expect(t,
		"team.rule: cd src && ls",
		"team.rule: source .venv/bin/activate && pytest",
		"pass: source setup.sh",
		"pass: echo cd src",
	)
}

func TestRuleOnVariables(t *testing.T) {
	w := newWorld(t, false).with(guard.TeamRule{Command: "HUSKY=0 git commit"}, guard.TeamRule{Command: "SKIP=* *"})
	w.expect(t,
		"team.rule: HUSKY=0 git commit -m x",
		"team.rule: export HUSKY=0; git -C . commit",
		"team.rule: env A=1 HUSKY=0 bash -c 'git commit'",
		"team.rule: SKIP=lint pre-commit run",
		"pass: git commit -m HUSKY=0",
		"pass: HUSKY=1 git commit",
		"pass: HUSKY=0 npm install && git commit",
	)
}

func TestBranchHoldsForAPushToIt(t *testing.T) {
	w := newWorld(t, false).with(guard.TeamRule{Command: "git push", Branches: []string{"{main,master}", "release/*"}})
	w.expect(t,
		"team.rule: git push origin main",
		"team.rule: git push -u origin HEAD:refs/heads/main",
		"team.rule: git push origin feature done:release/1/x",
		"team.rule: git push --all",
		"team.rule: git push origin 'refs/heads/*:refs/heads/*'",
		"team.rule: git switch main && git push",
		"pass: git push",
		"pass: git push origin HEAD",
		"pass: git push origin main:backup",
		"pass: git push main feature",
		"pass: git push --dry-run origin main",
	)
	gittest.Run(t, w.Project, "branch", "--set-upstream-to", "origin/main")
	gittest.Run(t, w.Project, "config", "push.default", "upstream")
	w.expect(t, "team.rule: git push")
}

func TestRuleInSomeFolders(t *testing.T) {
	w := newWorld(t, false).with(
		guard.TeamRule{Command: "npm install", UnlessDirs: []string{"/docs"}},
		guard.TeamRule{Command: "yarn", Dirs: []string{"/db"}},
	)
	w.expect(t,
		"team.rule: cd src && npm install", "pass: cd docs && npm install",
		"team.rule: cd db/migrations && yarn", "pass: yarn",
	)
}

func TestRuleOnAToolsInput(t *testing.T) {
	w := newWorld(t, false).with(guard.TeamRule{Tool: "WebFetch|Bash", Contains: `prod\.example\.com`})
	w.expect(t, "team.rule: ping prod.example.com", "pass: ping example.com")
	fetch := tool.Call{Name: "WebFetch", Args: []tool.Arg{{Key: "url", Value: "https://prod.example.com"}}}
	if r := w.Judge(t.Context(), fetch); r.Verdict != guard.Deny {
		t.Errorf("got %s", r.Verdict)
	}
}

func TestEachRuleHasItsSay(t *testing.T) {
	var g guard.Guard
	for i, verdict := range []guard.Verdict{guard.Note, guard.Note, guard.Ask, guard.Ask} {
		g.Policy.Rules = append(g.Policy.Rules, guard.TeamRule{Command: "deploy", Verdict: verdict, Place: report.Place{Line: i}})
	}
	r := g.Judge(t.Context(), tool.Call{Kind: tool.Shell, Dir: "/", Command: "deploy; deploy"})
	if r.Verdict != guard.Ask || len(r.Findings) != 2 || len(r.Notes) != 2 {
		t.Errorf("got %+v", r)
	}
}
