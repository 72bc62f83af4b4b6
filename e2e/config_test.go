//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

const everyCapability = `
[format]
"*.js" = "./ran format"

[[rule]]
path     = "src/**"
contains = 'debugger'
message  = "No debugger."

[[rule]]
path     = "src/**"
contains = 'console\.log\('
verdict  = "note"
message  = "Use the logger."

[[rule]]
prompt  = '(?i)invoice'
verdict = "note"
message = "Money is in cents."

[[rule]]
command = "git push"
branch  = "release"

[[gate]]
on      = "edit"
changed = ["*.js"]
run     = "./ran lint {files}; echo Line 1 is unsound; false"

[[gate]]
on  = "commit"
run = "./ran tests; false"

[context]
files = ["status.md"]
run   = ["./ran context; echo Twelve are $(echo open)"]

[notify]
run = "./ran notify $(cat)"
on  = "done"
`

// TestEachCapabilityWaitsForTrust plays one session before `snaphook trust`, and again after.
func TestEachCapabilityWaitsForTrust(t *testing.T) {
	m := harness.New(t)
	m.Write(".snaphook.toml", everyCapability)
	m.Write("ran", "#!/bin/sh\necho \"$*\" >>/tmp/ran\n")
	m.Write("status.md", "Shipping on Friday.\n")
	m.Commit("Configure")
	m.Snaphook("install").OK()

	for _, trusted := range []bool{false, true} {
		m.Write("/tmp/ran", "")
		file := "src/before.js"
		if trusted {
			m.Snaphook("trust", "--yes").OK()
			file = "src/after.js"
		}
		run := m.Claude(harness.Scenario{
			Prompts: []string{"Fix the invoice"},
			Turns: []harness.Turn{
				writeTurn("src/bad.js", "debugger\n"),
				harness.Bash("mkdir -p src; cat >src/bad.js <<'EOF'\ndebugger\nEOF"),
				harness.Bash("git push /nowhere HEAD:release"),
				writeTurn(file, "console.log(1)\n"),
				harness.Bash("git add . && git commit -qm Next"),
			},
		})
		for _, call := range run.Calls[:3] {
			if !call.Failed || !strings.Contains(call.Result, "against the rule") {
				t.Errorf("trusted %t: a rule that denies did not\n%s", trusted, run)
			}
		}
		if m.Exists("src/bad.js") || !m.Exists(file) || run.Calls[4].Failed != trusted {
			t.Errorf("trusted %t: the wrong calls ran\n%s", trusted, run)
		}
		heard := run.Requests[len(run.Requests)-1]
		for _, text := range []string{"Use the logger", "Money is in cents", "Line 1 is unsound", "Shipping on Friday", "Twelve are open"} {
			if strings.Contains(heard, text) != trusted {
				t.Errorf("trusted %t, and the model heard %q: %t\n%s", trusted, text, !trusted, run)
			}
		}
		ran := m.Read("/tmp/ran")
		for _, text := range []string{"format /", "lint ", file + "\n", "tests\n", "context\n", "notify Agent in project: Done after"} {
			if strings.Contains(ran, text) != trusted {
				t.Errorf("trusted %t, and these ran, with %q at fault:\n%s", trusted, text, ran)
			}
		}
	}
}

func TestPrettierLeavesAFileInAnotherStyle(t *testing.T) {
	m := harness.New(t)
	m.UseNode()
	m.Mount(harness.NPM(t, prettier)+"/node_modules", "node_modules")
	m.Write(".snaphook.toml", `format."*.js" = "prettier --write"`)
	m.Write("other.js", "let a = 'a'\nlet b = 1\n")
	m.Write("same.js", "f(1, [\n  { a: 1, b: 2 },\n  { a: 3, b: 4 },\n]);\n")
	m.Snaphook("install").OK()
	m.Snaphook("trust", "--yes").OK()
	var turns []harness.Turn
	for _, edit := range [][3]string{{"other.js", "b = 1", "b  = 2"}, {"same.js", "  { a: 3, b: 4 },\n", ""}} {
		file := harness.Project + "/" + edit[0]
		turns = append(turns,
			harness.Tool("Read", harness.Input{"file_path": file}),
			harness.Tool("Edit", harness.Input{"file_path": file, "old_string": edit[1], "new_string": edit[2]}))
	}
	run := m.Claude(harness.Scenario{Turns: turns})
	for name, want := range map[string]string{"other.js": "let a = 'a'\nlet b  = 2\n", "same.js": "f(1, [{ a: 1, b: 2 }]);\n"} {
		if got := m.Read(name); got != want {
			t.Errorf("%s is %q, want %q\n%s", name, got, want, run)
		}
	}
}
