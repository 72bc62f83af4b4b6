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

func TestRuleOnAPath(t *testing.T) {
	w := newWorld(t, false).with(guard.TeamRule{Path: "index.js"}, guard.TeamRule{Path: "*.tex"}, guard.TeamRule{Path: "docs/**"})
	if err := os.Symlink(filepath.Join(w.Home, "Documents"), filepath.Join(w.Project, "away")); err != nil {
		t.Fatal(err)
	}
	w.expect(t,
		"team.rule: echo x >> index.js",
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
		"pass: echo 'BEGIN;' > a.sql",
		"pass: pg_dump > a.sql",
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
