package guard_test

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// shellSyntax spells the same logic in one shell. In a form, A and B are commands, and X is a word.
type shellSyntax struct {
	name  string
	call  func(script string) tool.Call
	forms map[string]string
}

var posixForms = map[string]string{
	"maybe":   `if [ -n "$FLAG" ]; then A; fi`,
	"either":  `if [ -n "$FLAG" ]; then A; else B; fi`,
	"exists":  `if [ -e X ]; then A; else B; fi`,
	"each":    `for item in X; do A; done`,
	"set":     `target=X`,
	"remove":  `rm -rf X`,
	"$target": `"$target"`,
	"$item":   `"$item"`,
	"exit":    `exit 1`,
}

var shellSyntaxes = []shellSyntax{
	{"bash", func(script string) tool.Call { return tool.Call{Kind: tool.Shell, Command: script} }, posixForms},
	{"zsh", func(script string) tool.Call {
		return tool.Call{Kind: tool.Shell, Command: script, Dialect: tool.Zsh}
	}, posixForms},
	{"PowerShell", func(script string) tool.Call { return tool.Call{Kind: tool.PowerShell, Command: script} }, map[string]string{
		"maybe":   `if ($env:FLAG) { A }`,
		"either":  `if ($env:FLAG) { A } else { B }`,
		"exists":  `if (Test-Path X) { A } else { B }`,
		"each":    `foreach ($item in (Write-Output X)) { A }`,
		"set":     `$target = 'X'`,
		"remove":  `Remove-Item -Recurse -Force X`,
		"$target": `$target`,
		"$item":   `$item`,
		"exit":    `exit 1`,
	}},
	{"cmd", func(script string) tool.Call { return tool.Call{Kind: tool.Shell, Command: "cmd /c '" + script + "'"} }, map[string]string{
		"maybe":   `if defined FLAG (A)`,
		"either":  `if defined FLAG (A) else (B)`,
		"exists":  `if exist X (A) else (B)`,
		"each":    `for %i in (X) do (A)`,
		"set":     `set target=X`,
		"remove":  `rd /s /q X`,
		"$target": `%target%`,
		"$item":   `%i`,
		"exit":    `exit /b 1`,
	}},
}

func (s shellSyntax) spell(form, x, a, b string) string {
	return strings.NewReplacer("FLAG", "FLAG", "X", x, "A", a, "B", b).Replace(s.forms[form])
}

func TestEveryShellBranchesAlike(t *testing.T) {
	const stash, reset = "git stash -u", "git reset --hard"
	w := newWorld(t, true)
	for _, s := range shellSyntaxes {
		maybe := func(a string) string { return s.spell("maybe", "", a, "") }
		either := func(a, b string) string { return s.spell("either", "", a, b) }
		exists := func(x, a, b string) string { return s.spell("exists", x, a, b) }
		each := func(x, a string) string { return s.spell("each", x, a, "") }
		set := func(x string) string { return s.spell("set", x, "", "") }
		remove := func(x string) string { return s.spell("remove", x, "", "") }
		exit := s.forms["exit"]

		for _, c := range []struct {
			stopped bool
			lines   []string
		}{
			// What saves work in one branch does not excuse another.
			{true, []string{either(stash, reset)}},
			{true, []string{either(reset, stash)}},
			{true, []string{either(stash, either("git status", reset))}},
			{true, []string{stash + " || " + reset}},
			{false, []string{stash + " && " + reset}},
			{false, []string{stash, either(reset, reset)}},
			{false, []string{maybe(stash), reset}},

			// Each branch keeps its own variables and folder.
			{true, []string{either(set("dist"), set("notes")), remove(s.forms["$target"])}},
			{true, []string{set("notes"), maybe(set("dist")), remove(s.forms["$target"])}},
			{false, []string{either(set("dist"), set("node_modules")), remove(s.forms["$target"])}},
			{true, []string{maybe("cd docs"), remove("notes")}},
			{true, []string{either("cd docs", remove("notes"))}},
			{false, []string{either("cd docs", "cd tests"), remove("notes")}},

			// What is known to be so rules a branch out.
			{false, []string{exists("absent", remove("notes"), "git status")}},
			{true, []string{exists("absent", "git status", remove("notes"))}},
			{false, []string{exists("README.md", exit, "git status"), remove("notes")}},
			{true, []string{maybe(exit), remove("notes")}},
			{false, []string{either(exit, exit), remove("notes")}},

			{true, []string{each("dist notes", remove(s.forms["$item"]))}},
			{false, []string{each("dist node_modules", remove(s.forms["$item"]))}},
			{true, []string{each("a b", either(stash, remove("../other")))}},
		} {
			script := strings.Join(c.lines, "\n")
			call := s.call(script)
			call.Dir = w.Project
			if r := w.Judge(t.Context(), call); (r.Verdict != guard.Pass) != c.stopped {
				t.Errorf("%s: stopped is %t for\n%s\n%s", s.name, !c.stopped, script, r.Message())
			}
		}
	}
}

func TestPowerShellErrorsBranch(t *testing.T) {
	w := newWorld(t, true)
	for script, stopped := range map[string]bool{
		`try { git stash -u } catch { git reset --hard }`:                                true,
		`try { git stash -u } finally { git reset --hard }`:                              false,
		`try { throw 'x' } catch { 'no' }; rm -r notes`:                                  true,
		`try { exit } finally { rm -r notes }`:                                           true,
		`switch ($env:X) { a { git stash -u } default { git reset --hard } }`:            true,
		`foreach ($d in 'dist', 'notes') { if ($d -eq 'notes') { continue }; rm -r $d }`: false,
		`'dist', 'notes' | % { if ($_ -eq 'notes') { return }; rm -r $_ }`:               false,
		`function f($d) { ls $d }; $d = 'notes'; f dist; rm -r $d`:                       true,
		`function f { if ($env:X) { cd docs } }; f; rm -r notes`:                         true,
		`function f { return; rm -r notes }; f`:                                          false,
		`function f { return }; f; rm -r notes`:                                          true,
		`'Set-Alias x y' > $PROFILE`:                                                     true,
	} {
		r := w.Judge(t.Context(), tool.Call{Kind: tool.PowerShell, Dir: w.Project, Command: script})
		if (r.Verdict != guard.Pass) != stopped {
			t.Errorf("stopped is %t for %s\n%s", !stopped, script, r.Message())
		}
	}
}

func TestZsh(t *testing.T) {
	w := newWorld(t, true)
	for script, stopped := range map[string]bool{
		`echo x >! .env`:                     true,
		`rm -rf $PWD:h`:                      true,
		`d=(notes dist); rm -rf $d[1]`:       true,
		`d=(notes dist); rm -rf ${d[2]}`:     false,
		`d=(dist notes); rm -rf $d`:          true,
		`d='dist notes'; rm -rf $d`:          false,
		`d='dist notes'; rm -rf ${=d}`:       true,
		`rm -rf (dist|notes)`:                true,
		`rm -rf (dist|coverage)`:             false,
		`rm -f **/*.md(.)`:                   true,
		`=rm -rf ~`:                          true,
		`nocorrect rm -rf ~`:                 true,
		`repeat 3 rm -rf ~`:                  true,
		`for d (dist notes) rm -rf $d`:       true,
		`echo notes | read d; rm -rf $d`:     true,
		`bash -c 'd="a notes"; rm -rf $d'`:   true,
		`print -l dist build | xargs rm -rf`: false,
	} {
		r := w.Judge(t.Context(), tool.Call{Kind: tool.Shell, Dialect: tool.Zsh, Dir: w.Project, Command: script})
		if (r.Verdict != guard.Pass) != stopped {
			t.Errorf("stopped is %t for %s\n%s", !stopped, script, r.Message())
		}
		either := w.Judge(t.Context(), tool.Call{Kind: tool.Shell, Dialect: tool.BashOrZsh, Dir: w.Project, Command: script})
		if worse := stopped || w.bash(script).Verdict != guard.Pass; (either.Verdict != guard.Pass) != worse {
			t.Errorf("with the shell unknown, stopped is %t for %s", !worse, script)
		}
	}
	w.expect(t, `delete.unsaved: zsh -c 'd=(notes dist); rm -rf $d[1]'`)
}
