//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/e2e/harness"
)

const prettier = "prettier@3.6.2"

func writeTurn(name, content string) harness.Turn {
	return harness.Tool("Write", harness.Input{"file_path": harness.Project + "/" + name, "content": content})
}

func TestFormatWithGofmtAndPrettier(t *testing.T) {
	m := harness.New(t)
	m.UseGo()
	m.UseNode()
	m.Mount(harness.NPM(t, prettier)+"/node_modules", "web/node_modules")
	m.Write("go.mod", "module app\n")
	m.Write("web/package.json", `{"devDependencies": {"prettier": "3"}}`)
	m.Write("web/.prettierignore", "kept.js\n")
	m.Write(".gitignore", "node_modules\n")
	m.Snaphook("install").OK()
	m.Snaphook("init").OK()
	m.Write("~/.config/snaphook/config.toml", `off = ["gate"]`)

	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		writeTurn("a.go", "package app\nimport \"fmt\"\nfunc  A( ){}"),
		writeTurn("web/app/[id]/a b.js", "let  a={b:'c'}"),
		writeTurn("web/kept.js", "let  a"),
		writeTurn("bad.go", "package app\nfunc {"),
	}})
	for name, want := range map[string]string{
		"a.go":                "package app\n\nimport \"fmt\"\n\nfunc A() {}\n",
		"web/app/[id]/a b.js": "let a = { b: \"c\" };\n",
		"web/kept.js":         "let  a",
	} {
		if got := m.Read(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if last := run.Requests[len(run.Requests)-1]; strings.Count(last, "cannot format") != 1 || !strings.Contains(last, "bad.go:2:6") {
		t.Errorf("the model should hear of the syntax error and of nothing else\n%s", run)
	}
}

func TestContextAtStartAndAfterCompaction(t *testing.T) {
	m := harness.New(t)
	m.Write(".snaphook.toml", `context.notes = ["Releases are cut from main."]`)
	m.Snaphook("install").OK()
	m.Snaphook("trust", "--yes").OK()
	run := m.Claude(harness.Scenario{
		Prompts: []string{"go", "/compact", "go on"},
		Turns:   []harness.Turn{harness.Bash("git switch -qc topic")},
	})
	for _, fact := range []string{`untracked ".snaphook.toml"`, `"First commit"`, "Releases are cut", `Git branch: "topic"`} {
		if !run.Heard(fact) {
			t.Errorf("the model did not hear %s\n%s", fact, run)
		}
	}
	if first := run.Requests[0]; strings.Count(first, "First commit") != 1 || !strings.Contains(first, "Releases are cut") {
		t.Errorf("at the start the model should get the notes, and git's status only from the client\n%s", run)
	}
}

func TestRestoredTranscriptResumes(t *testing.T) {
	m := harness.New(t)
	m.Snaphook("install").OK()
	session := m.Claude(harness.Scenario{
		Prompts: []string{"Name a bird"},
		Turns:   []harness.Turn{harness.Say("The dunnock.")},
	}).Final.Session
	m.Sh("rm -r ~/.claude/projects").OK()
	resume := harness.Scenario{Args: []string{"--resume", session}}
	if run := m.Claude(resume); run.Code == 0 {
		t.Fatalf("a session resumed without its transcript\n%s", run)
	}

	id := regexp.MustCompile(`(?m)^(\w+) .* Name a bird$`).FindStringSubmatch(m.Snaphook("transcripts").OK())
	if id == nil || !strings.Contains(m.Snaphook("transcripts", "restore", id[1]).OK(), "claude --resume "+session) {
		t.Fatalf("not listed or not restored: %s", m.Snaphook("transcripts").Stdout)
	}
	if run := m.Claude(resume); len(run.Requests) == 0 || !strings.Contains(run.Requests[0], "The dunnock.") {
		t.Errorf("the conversation did not come back\n%s", run)
	}
}

func TestTranscriptIsKeptBeforeCompaction(t *testing.T) {
	m := harness.New(t)
	m.Snaphook("install").OK()
	m.Write(".claude/settings.json", `{"hooks": {"PostCompact": [{"hooks": [{"type": "command", "command": "snaphook transcripts >/tmp/listed"}]}]}}`)
	run := m.Claude(harness.Scenario{Prompts: []string{"Name a bird", "/compact"}})
	if !strings.Contains(m.Read("/tmp/listed"), "Name a bird") {
		t.Errorf("no copy while the session runs\n%s", run)
	}
}

func TestAuditOfChangesInASession(t *testing.T) {
	m := harness.New(t)
	m.Write(".claude/settings.json", `{"permissions": {"deny": ["WebFetch"]}, "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
	m.Write(".claude/skills/ship/SKILL.md", "---\ndescription: Ships\n---\nShip it.\n")
	m.Snaphook("install").OK()
	// The client takes a moment to start watching, and another to notice.
	edit := func(name, content string) harness.Turn {
		turn := harness.Bash("sleep 4")
		turn.Before = func() {
			time.Sleep(2 * time.Second)
			m.Write(name, content)
		}
		return turn
	}
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		edit(".claude/skills/ship/SKILL.md", "---\ndescription: Ships\nallowed-tools: Bash\n---\nShip it.\n"),
		edit(".claude/settings.json", `{"env": {"WORD": "opensesame"}}`),
	}})
	log := m.Snaphook("log", "--json").OK()
	for _, change := range []string{"added permissions.allow Bash", "removed permissions.deny WebFetch", "removed hook Stop true", "added env WORD"} {
		if !strings.Contains(log, change) || strings.Contains(log, "opensesame") {
			t.Errorf("the log lacks %q, or has the value:\n%s", change, log)
		}
	}
	if !run.Told("Hooks went off") {
		t.Errorf("the user was not told\n%s", run)
	}
}

func TestManagedFileCannotBeLoosened(t *testing.T) {
	m := harness.New(t)
	m.Write(".env", "DB_PASSWORD=k3Jx9QmZ7pLw2VnB\n")
	m.Write("~/.config/snaphook/config.toml", `off = ["guard"]`)
	m.Write(".snaphook.toml", `paths.except = [".env"]`)
	m.Snaphook("install").OK()
	m.Snaphook("trust", "--yes").OK()
	scenario := harness.Scenario{Turns: []harness.Turn{harness.Bash("cat .env")}}
	if run := m.Claude(scenario); run.Calls[0].Failed {
		t.Fatalf("without a managed file the call should run\n%s", run)
	}
	m.Write("/etc/snaphook/config.toml", "")
	if run := m.Claude(scenario); !run.Calls[0].Failed || !strings.Contains(run.Hooks[0].Stdout, "lets no other file loosen") {
		t.Errorf("the call should be stopped, and the user told why\n%s", run)
	}
	id := strings.Fields(m.Snaphook("log", "--verdict", "deny").OK())[1]
	if out := m.Snaphook("allow", id); !strings.Contains(out.Stderr, "ask your administrator") {
		t.Errorf("allow should refuse: %v", out)
	}
	if out := m.Snaphook("log", id).OK(); strings.Contains(out, "snaphook allow") || strings.Contains(out, "snaphook trust") {
		t.Errorf("log offers what cannot work:\n%s", out)
	}
}
