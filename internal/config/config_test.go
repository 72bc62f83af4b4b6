package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

const everyKey = `off = ["notify"]
ask_in_bypass = true

[paths]
secret    = ["config/prod.yml"]
read_only = ["vendor/**", "données/"]
add_only  = "releases/**"
except    = [".env.test"]

[verdicts]
"git.force-push" = "ask"
db.reset = "deny"

[[rule]]
command = "npm install"
unless  = ["--global"]
branch  = "main"
message = """
This project
uses pnpm."""

[[rule]]
tool    = "mcp__db__(drop|reset).*"
verdict = "ask"

[[exception]]
rule    = "db.reset"
command = "prisma migrate reset"

[format]
"*.go" = "gofmt -w"
"*.c"  = "'C:\\my tools\\fmt' --style=\"a b\""

[[gate]]
changed = ["**/*.go"]
run     = """
go vet ./...
go test ./..."""
each    = "go.mod"
timeout = "90s"
also    = ["CHANGELOG.md"]
on      = ["edit", "commit"]

[context]
notes = ["Releases are cut from main."]
files = ["docs/status.md"]
run   = "gh issue list"

[notify]
run   = "say done"
on    = ["done"]
after = "30s"

[checkpoint]
max_file  = "1.5 MB"
max_total = "2GB"
max_age   = "30 days"
`

// A machine has all three layers.
type machine struct {
	testing.TB
	root, etc string
}

func newMachine(t testing.TB, managed, user, project string) machine {
	t.Helper()
	m := machine{t, gittest.New(t, "README.md", ""), filepath.Join(t.TempDir(), "config.toml")}
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	for file, text := range map[string]string{m.etc: managed, userFile(): user, filepath.Join(m.root, FileName): project} {
		if text != "" {
			gittest.Write(t, "", file, text)
		}
	}
	return m
}

func (m machine) write(text string) { gittest.Write(m, m.root, FileName, text) }

func (m machine) load() *Config { return load(m.etc, m.root, true) }

func (m machine) trusted() *Config {
	m.Helper()
	if err := m.load().Grant.Approve(); err != nil {
		m.Fatal(err)
	}
	return m.load()
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func kinds(c *Config) string {
	var kinds []string
	for _, p := range c.Problems {
		kinds = append(kinds, fmt.Sprint(p.Kind, ":", p.Line))
	}
	return strings.Join(kinds, " ")
}

func TestEveryKey(t *testing.T) {
	m := newMachine(t, "", "", everyKey)
	place := func(line int) Place { return Place{File: filepath.Join(m.root, FileName), Line: line} }
	at := func(line int) string { return place(line).Origin() }
	policy := guard.Policy{
		Secret: []string{"config/prod.yml"}, ReadOnly: []string{"vendor/**", "données/"}, AddOnly: []string{"releases/**"},
		Verdicts: map[string]guard.Verdict{"db.reset": guard.Deny},
		Rules: []guard.TeamRule{
			{Command: "npm install", Unless: []string{"--global"}, Branches: []string{"main"}, Verdict: guard.Deny, Message: "This project uses pnpm.", Place: place(14), Project: true},
			{Tool: "mcp__db__(drop|reset).*", Verdict: guard.Ask, Place: place(22), Project: true},
		},
	}
	checklist := Gate{On: []Moment{AtCommit}, Changed: []string{"**/*.go"}, Also: []string{"CHANGELOG.md"}, Timeout: DefaultGateTimeout, Place: place(34)}

	c := m.load()
	same(t, kinds(c), "untrusted:1")
	same(t, Config{Off: c.Off, AskInBypass: c.AskInBypass, Policy: c.Policy, Formatters: c.Formatters, Gates: c.Gates, Context: c.Context, Notify: c.Notify, Checkpoint: c.Checkpoint},
		Config{Policy: policy, Gates: []Gate{checklist}, Notify: Notify{Waiting: true}, Checkpoint: defaultLimits})

	c = m.trusted()
	policy.Except = []string{".env.test"}
	policy.Verdicts["git.force-push"] = guard.Ask
	policy.Exceptions = []guard.Exception{{Rule: "db.reset", Command: "prisma migrate reset", Origin: at(26)}}
	same(t, kinds(c), "")
	same(t, c.Policy, policy)
	same(t, []bool{c.On("notify"), c.On("guard"), c.AskInBypass}, []bool{false, true, true})
	same(t, c.Formatters, []Formatter{
		{Glob: "*.go", Args: []string{"gofmt", "-w"}, Trusted: true, Origin: at(31)},
		{Glob: "*.c", Args: []string{`C:\my tools\fmt`, "--style=a b"}, Trusted: true, Origin: at(32)},
	})
	same(t, c.Gates, []Gate{checklist, {On: []Moment{AtEdit, AtCommit}, Changed: []string{"**/*.go"}, Run: "go vet ./...\ngo test ./...", Each: "go.mod", Timeout: 90 * time.Second, Place: place(34)}})
	same(t, c.Context, Context{
		Notes:    []string{"Releases are cut from main."},
		Files:    []ContextFile{{Path: "docs/status.md", Origin: at(46)}},
		Commands: []Command{{Line: "gh issue list", Dir: m.root, Origin: at(47)}},
	})
	same(t, c.Notify, Notify{Command: Command{"say done", m.root, at(49)}, Done: true, After: 30 * time.Second})
	same(t, c.Checkpoint, Limits{3 << 19, 2 << 30, 30 * 24 * time.Hour})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	m := newMachine(t, "", "", everyKey)
	want, crlf := m.trusted(), strings.ReplaceAll(everyKey, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(everyKey)
	for _, text := range []string{crlf, "\ufeff" + crlf, little, big, strings.TrimSpace(everyKey)} {
		m.write(text)
		same(t, m.load(), want)
	}
}

func TestProblems(t *testing.T) {
	for _, tt := range []struct{ text, kinds, says string }{
		{"[[rule]]\ncommand = 'x'\nmesage = 'y'", "unknown-key:3", `unknown key "mesage" in [[rule]], so this [[rule]] is ignored. Did you mean "message"?`},
		{"[paths]\nread-only = []", "unknown-key:2", `Did you mean "read_only"?`},
		{"\n[[rules]]\ncommand = 'x'", "unknown-key:2", `Did you mean "rule"?`},
		{"[paths]\noff = ['log']", "unknown-key:2", "top of the file"},
		{"notes = ['x']", "unknown-key:1", "under [context]"},
		{"[paths]\nzzz = 1", "unknown-key:2", "secret, read_only, add_only, except"},
		{"off = [\n'log',\n'notfy']", "bad-value:3", `Did you mean "notify"?`},
		{"ask_in_bypass = 'yes'", "bad-value:1", "true or false"},
		{"paths = ['x']", "bad-value:1", "must be a table"},
		{"[paths]\nsecret = [1]", "bad-value:2", "must be text"},
		{"[paths]\nsecret = ['!x']", "bad-value:2", "negated"},
		{"[paths]\nsecret = ['[x']", "bad-value:2", "no glob"},
		{"[paths]\nsecret = ['config\\prod.yml']", "bad-value:2", "backslash"},
		{"[paths]\nsecret = ['" + strings.Repeat("{a,b}", 7) + "']", "bad-value:2", "alternatives"},
		{"[verdicts]\nforce-push = 'ask'", "bad-value:2", `Did you mean "git.force-push"?`},
		{"[verdicts]\n'git.force-push' = 'allow'", "bad-value:2", "deny, ask, off"},
		{"[[rule]]\ncommand = 'npm\u00a0install'", "bad-value:2", `"npm\u00a0install" holds an invisible`},
		{"```toml\noff = []\n```", "unreadable:1", "Markdown"},
		{"[[rule]]\nmessage = 'x'", "bad-value:1", `"command", "tool", "path" or "prompt"`},
		{"[[rule]]\ntool = '*db'", "bad-value:2", "no regular expression"},
		{"[[rule]]\ntool = '(a{9}){99}'", "bad-value:2", "repeats"},
		{"[[exception]]\nrule = 'db.reset'", "bad-value:1", `either "command" or "path"`},
		{"[[exception]]\nrule = 'paths.read_only'\npath = 'x'", "bad-value:2", `Did you mean "paths.read-only"?`},
		{"[[exception]]\nrule = 'unjudged'\ncommand = 'x'", "bad-value:2", "is no rule"},
		{"[format]\n'*.go' = 'a && b'", "bad-value:2", "no shell"},
		{"[format]\n'*.py' = 'black {file}'", "bad-value:2", "as the last argument"},
		{"[format]\n'*.js' = ['prettier', '-w']", "bad-value:2", "not a list"},
		{"[[gate]]\nchanged = ['x']", "bad-value:1", "checks nothing"},
		{"[[gate]]\nrun = 'x'\ndir = '../y'", "bad-value:3", "inside the project"},
		{"[[gate]]\nrun = 'x'\ndir = 'y'\neach = 'z'", "bad-value:1", `either "each" or "dir"`},
		{"[[gate]]\nrun = 'x'\ntimeout = 300", "bad-value:3", `"5m"`},
		{"[[gate]]\nrun = 'x'\non = 'comit'", "bad-value:3", `so this [[gate]] is ignored. Did you mean "commit"?`},
		{"[[gate]]\nrun = 'x'\non = []", "bad-value:3", "stop, edit, commit, push"},
		{"[[gate]]\nalso = 'x'\non = 'edit'", "bad-value:2", "after each edit"},
		{"[context]\nfiles = ['../x']", "bad-value:2", "no file inside the project"},
		{"[context]\nfiles = ['docs/*.md']", "bad-value:2", "must be named"},
		{"[notify]\non = 'finished'", "bad-value:2", "waiting, done"},
		{"[notify]\nafter = 30", "bad-value:2", "so this [notify] is ignored"},
		{"[checkpoint]\nmax_file = '-1 MB'", "bad-value:2", "no size"},
		{"off = []\n<<<<<<< HEAD\n", "unreadable:2", "merge conflict"},
		{"[format]\n*.go = 'x'", "unreadable:2", "glob in quotes"},
		{"off = [“log”]", "unreadable:1", "straight quotes"},
		{"\n# caf\xe9\n", "unreadable:2", "UTF-8"},
		{"\noff = ['log'\n", "unreadable:2", "not valid TOML"},
		{"[paths]\n[context]\n[paths]", "unreadable:3", "already set on line 1"},
		{"off = []\noff = []", "unreadable:2", "already set on line 1"},
		{strings.Repeat("#", maxFile+1), "unreadable:0", "over 128 KB"},
	} {
		t.Run(tt.says, func(t *testing.T) {
			gittest.Isolate(t)
			gittest.Write(t, "", userFile(), tt.text)
			c := load(filepath.Join(t.TempDir(), "none"), t.TempDir(), false)
			if kinds(c) != tt.kinds || !strings.Contains(c.Problems[0].String(), tt.says) {
				t.Errorf("%.80q gives %s: %v", tt.text, kinds(c), c.Problems)
			}
		})
	}
}

func TestFaultyExceptionIsDropped(t *testing.T) {
	c := newMachine(t, "", "[[exception]]\nrule = 'db.reset'\ncommand = 'prisma'\nbrnch = 'dev'", "").load()
	same(t, []any{kinds(c), len(c.Policy.Exceptions)}, []any{"unknown-key:4", 0})
}

func TestLastGoodCopy(t *testing.T) {
	const good, conflict = "[paths]\nsecret = ['a']\n", "<<<<<<< HEAD\n"
	m := newMachine(t, "", "", good)
	load(m.etc, m.root, false)
	if entries, _ := os.ReadDir(os.Getenv("HOME")); len(entries) != 1 {
		t.Errorf("peeking left %v", entries)
	}
	m.write(conflict)
	if c := m.load(); c.Blind() == nil {
		t.Errorf("with no copy: %v", c.Problems)
	}
	for _, text := range []string{"[paths]\nsecret = ['b']\n", good, conflict} {
		m.write(text)
		m.load()
	}
	c := m.load()
	same(t, kinds(c), "stale:1")
	same(t, c.Policy.Secret, []string{"a"})
	same(t, c.Blind(), (*Problem)(nil))
}

func TestRulesAreCheckedAgainAfterAnyChange(t *testing.T) {
	const sound, faulty = "[[rule]]\ncommand = 'x'\n", "[[rule]]\nprompt = '('\n"
	m := newMachine(t, "", "", sound)
	for _, text := range []string{sound, sound + faulty, sound, sound + faulty + soundMark} {
		m.write(text)
		for range 2 { // the second time from the copy
			c := m.load()
			same(t, len(c.Policy.Rules), 1)
			same(t, len(c.Problems), strings.Count(text, faulty))
		}
	}
	m.write(sound + faulty) // what the last copy would vouch for, if a file could bring its own mark
	same(t, len(m.load().Problems), 1)
}

func TestApprovalCoversJustWhatLoosens(t *testing.T) {
	const first = "[format]\n'*.go' = 'gofmt -w'\n"
	m := newMachine(t, "", "", first)
	m.trusted()
	for _, tt := range []struct{ text, kinds string }{
		{"# A comment.\n[[rule]]\ncommand = 'x'\n[format]\n\"*.go\"=\"gofmt -w\"", ""},
		{"[format]\n'*.go' = 'gofmt -s -w'", "untrusted:2"},
		{"[format]\n'*' = 'gofmt -w'", "untrusted:2"},
		{first + "[context]\nnotes = ['x']", "untrusted:2"},
	} {
		m.write(tt.text)
		same(t, kinds(m.load()), tt.kinds)
	}
	m.trusted()
	m.write(first)
	same(t, kinds(m.load()), "")

	stranger := t.TempDir()
	gittest.Write(t, stranger, FileName, first)
	same(t, kinds(load(m.etc, stranger, true)), "untrusted:2")
}

func TestWorktrees(t *testing.T) {
	m := newMachine(t, "", "", "off = ['log']\n[paths]\nsecret = ['a/b']")
	m.trusted()
	linked := filepath.Join(m.root, ".claude", "worktrees", "x")
	gittest.Run(t, m.root, "worktree", "add", "-q", linked)
	t.Setenv("CLAUDE_PROJECT_DIR", m.root)

	c := load(m.etc, linked, true)
	same(t, []any{c.Root, c.Off, c.Policy.Secret}, []any{linked, []string{"log"}, []string{"a/b"}})
	gittest.Write(t, linked, FileName, "off = ['log']\n[paths]\nsecret = ['c']")
	c = load(m.etc, filepath.Join(linked, "gone"), true)
	same(t, []any{c.Off, c.Policy.Secret}, []any{[]string{"log"}, []string{"c"}})

	for _, gitDir := range []string{".git", ".git/worktrees/x"} {
		impostor := t.TempDir()
		gittest.Write(t, impostor, ".git", "gitdir: "+filepath.Join(m.root, gitDir), FileName, "off = ['log']")
		same(t, kinds(load(m.etc, impostor, true)), "untrusted:1")
	}
}

func TestCdShedsNoRule(t *testing.T) {
	m := newMachine(t, "", "", "off = ['log']\n[paths]\nsecret = ['*.key', '/lib/x']\n[[rule]]\ncommand = 'x'\n[[gate]]\nalso = 'y'")
	m.trusted()
	nested, elsewhere := filepath.Join(m.root, "lib"), t.TempDir()
	gittest.Write(t, nested, FileName, "[[rule]]\ncommand = 'y'")
	gittest.Run(t, nested, "init", "-q")
	root := "//" + strings.TrimPrefix(filepath.ToSlash(m.root), "/")

	c := load(m.etc, nested, true)
	same(t, []any{c.Root, len(c.Policy.Rules), c.On("log"), len(c.Gates)}, []any{nested, 2, true, 0})
	same(t, c.Policy.Secret, []string{root + "/**/*.key", root + "/lib/x"})
	t.Setenv("CLAUDE_PROJECT_DIR", m.root)
	same(t, len(load(m.etc, elsewhere, true).Policy.Rules), 1)
}

func TestOutsideGit(t *testing.T) {
	gittest.Isolate(t)
	dir := t.TempDir()
	below := filepath.Join(dir, "a", "b")
	same(t, Peek(below).Root, below)
	gittest.Write(t, dir, FileName, "")
	same(t, Peek(below).Root, dir)
}

func TestManagedLayerOnlyTightens(t *testing.T) {
	const managed = "off = ['backup']\n[verdicts]\n'db.reset' = 'deny'\n[[gate]]\nrun = 'make check'"
	const loosening = `off = ["guard", "secrets", "log", "audit", "checkpoint", "gate", "notify"]
ask_in_bypass = true
paths.except = [".env"]
verdicts = { "db.reset" = "ask", "git.force-push" = "off" }
exception = [{ rule = "db.reset", command = "x" }]
checkpoint = { max_file = "1 KB", max_age = "30d" }
rule = [{ command = "x" }]`
	for _, layers := range [][2]string{{loosening, ""}, {"", loosening}} {
		c := newMachine(t, managed, layers[0], layers[1]).trusted()
		same(t, kinds(c), strings.Repeat("refused:1 ", 6)+"refused:2 refused:3 refused:4 refused:4 refused:5 refused:6")
		same(t, []any{c.Off, c.AskInBypass, len(c.Gates)}, []any{[]string{"backup", "notify"}, false, 1})
		same(t, c.Policy, guard.Policy{Verdicts: map[string]guard.Verdict{"db.reset": guard.Deny}, Rules: c.Policy.Rules[:1]})
		same(t, c.Checkpoint, Limits{defaultLimits.File, defaultLimits.Total, 30 * 24 * time.Hour})
	}
	if c := newMachine(t, "=", "off = ['guard']", "").load(); c.Blind() == nil || !c.On("guard") {
		t.Errorf("a broken managed file lets go: %v", c.Problems)
	}
}

func TestProjectMayRestoreWhatTheUserLoosened(t *testing.T) {
	c := newMachine(t, "", "ask_in_bypass = true\nverdicts.git.force-push = 'off'", "ask_in_bypass = false\nverdicts.git.force-push = 'ask'").load()
	same(t, []any{kinds(c), c.AskInBypass, c.Policy.Verdicts["git.force-push"]}, []any{"", false, guard.Ask})
}

func TestUsersCommandsThatRunProjectCodeAwaitTrust(t *testing.T) {
	m := newMachine(t, "", "[format]\n'*.go' = 'gofmt -w'\n'*.js' = 'prettier --write'\n[[gate]]\nrun = 'CI=1 ./check'", "")
	c := m.load()
	if len(c.Gates) > 0 || len(c.Formatters) != 1 || c.Formatters[0].Trusted {
		t.Errorf("before trust: %+v %+v", c.Formatters, c.Gates)
	}
	if c = m.trusted(); len(c.Gates) != 1 || !slices.ContainsFunc(c.Formatters, func(f Formatter) bool { return f.Trusted }) {
		t.Errorf("after trust: %+v %+v", c.Formatters, c.Gates)
	}
}

func TestUsersContextAwaitsTrustWhereItComesFromTheProject(t *testing.T) {
	const user = `context.files = ["~/me.md", "TODO.md"]
context.run = ["date", "./status"]
notify.run = "./ring https://example.com/me"`
	m := newMachine(t, "", user, "")
	c := m.load()
	same(t, c.Context, Context{
		Files:    []ContextFile{{Path: filepath.Join(os.Getenv("HOME"), "me.md"), Origin: userFile() + ":1"}},
		Commands: []Command{{Line: "date", Dir: m.root, Origin: userFile() + ":2"}},
	})
	same(t, c.Notify.Command.Dir, filepath.Dir(userFile()))
	c = m.trusted()
	same(t, []int{len(c.Context.Files), len(c.Context.Commands)}, []int{2, 2})
}

func TestProjectReadsNoFileOutsideItself(t *testing.T) {
	c := newMachine(t, "", "", "context.files = ['~/.ssh/config', '/etc/passwd', 'a/../../b']").trusted()
	same(t, []any{kinds(c), len(c.Context.Files)}, []any{"bad-value:1 bad-value:1 bad-value:1", 0})
}

func BenchmarkLoad(b *testing.B) {
	for _, rules := range []int{0, 50, 500} {
		b.Run(fmt.Sprint(rules, " rules"), func(b *testing.B) {
			var text strings.Builder
			for i := range rules {
				fmt.Fprintf(&text, "[[rule]]\ncommand = \"tool%d install\"\nverdict = \"deny\"\nmessage = \"This project uses another tool.\"\n\n", i)
			}
			m := newMachine(b, "", "", text.String())
			for b.Loop() {
				if len(m.load().Policy.Rules) != rules {
					b.Fatal("rules are missing")
				}
			}
		})
	}
}

func BenchmarkHostileFile(b *testing.B) {
	fill := func(start, repeated, end string) string {
		return start + strings.Repeat(repeated, (maxFile-len(start)-len(end))/len(repeated)) + end
	}
	for name, text := range map[string]string{
		"long word":    fill("format.x = '", "a", "'"),
		"dotted key":   fill("", "a.", "a = 1"),
		"nesting":      fill("off = ", "[", ""),
		"patterns":     fill("", "[[rule]]\ntool = '"+strings.Repeat("(a|b)*", 40)+"'\n", ""),
		"unknown keys": fill("", "[[gate]]\nchnged = 1\n", ""),
		"unknown ids":  fill("", "[[exception]]\nrule = 'x'\n", ""),
	} {
		b.Run(name, func(b *testing.B) {
			m := newMachine(b, "", "", text)
			for b.Loop() {
				m.load()
			}
		})
	}
}

func TestProjectCannotShrinkTheSharedStore(t *testing.T) {
	c := newMachine(t, "", "", "[checkpoint]\nmax_age = '1h'\nmax_total = '1MB'\nmax_file = '1KB'\n").trusted()
	same(t, kinds(c), "bad-value:2 bad-value:3")
	same(t, c.Checkpoint, Limits{File: 1 << 10, Total: defaultLimits.Total, Age: defaultLimits.Age})
}

func TestUserCommandsThatWaitForTrust(t *testing.T) {
	for command, waits := range map[string]bool{
		"sh check.sh": true, "bash -eu --norc check": true, "cd x && source env.sh": true, "sh {files}": true,
		"perl -c x.pl": true, "git diff --check": true, "scripts/check": true,
		"sh ~/bin/check.sh": false, "bash -n {files}": false, "sh -ec 'date'": false, "shellcheck check.sh": false,
		"gofmt -l . 2>/dev/null": false,
	} {
		if runsProjectCode(command) != waits {
			t.Errorf("%s: waits is %t", command, !waits)
		}
	}
}
