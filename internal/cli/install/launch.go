package install

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

const handlerName = "snaphook-handler"

// How commands look for the handler.
const (
	// An agent started from a desktop often lacks ~/.local/bin on its PATH.
	shSearch         = `export PATH="$PATH:$HOME/.local/bin"; command -v `
	powershellSearch = "Get-Command -ErrorAction Ignore "
	powershellTest   = "Test-Path -LiteralPath "
)

// launch is a way to start the handler from a shell.
type launch struct {
	program string // absolute; empty to look for it, as a committed file must
	label   string // an argument that tells this copy from one in another file
	missing answer // given if the handler is not there
}

// answer is what a hook's process says.
type answer struct {
	stdout, stderr string
	code           int
	once           bool // not again when a session starts over after compaction
}

// sh returns a command for a POSIX shell. Fish, which Codex may use, takes it too.
func (l launch) sh() string {
	quote := func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	program := l.program
	if !isPlain(program) {
		program = quote(program)
	}
	start := "[ -x " + program + " ] && exec " + program
	if l.program == "" {
		start = shSearch + handlerName + " >/dev/null && exec " + handlerName
	}
	steps := []string{strings.TrimSpace(start + " " + l.label)}
	if l.missing.once {
		steps = append(steps, `grep -q '"compact"' && exit 0`)
	}
	if l.missing.stdout != "" {
		steps = append(steps, `printf '%s\n' `+quote(l.missing.stdout))
	}
	if l.missing.stderr != "" {
		steps = append(steps, `printf '%s\n' `+quote(l.missing.stderr)+" >&2")
	}
	return strings.Join(append(steps, "exit "+strconv.Itoa(l.missing.code)), "; ")
}

// powershell returns a command for PowerShell.
func (l launch) powershell() string {
	// PowerShell also ends a string at a typographic quote.
	doubled := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	quote := func(s string) string { return "'" + doubled.Replace(s) + "'" }
	test, program := powershellTest, quote(l.program)
	if l.program == "" {
		test, program = powershellSearch, quote(handlerName)
	}
	steps := []string{"if (" + test + program + ") { " + strings.TrimSpace("& "+program+" "+l.label) + "; exit $LASTEXITCODE }"}
	if l.missing.stdout != "" {
		steps = append(steps, quote(l.missing.stdout))
	}
	if l.missing.stderr != "" {
		steps = append(steps, "[Console]::Error.WriteLine("+quote(l.missing.stderr)+")")
	}
	return strings.Join(append(steps, "exit "+strconv.Itoa(l.missing.code)), "; ")
}

// isPlain reports whether a shell takes s as one literal word.
func isPlain(s string) bool {
	return strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+@-") == ""
}

// Program returns the handler that a hook starts, if it is one that snaphook
// registered: an absolute path, or a bare name to be looked for. A hook that
// has "args" is direct, and starts no shell. Anyone's own script around the
// handler is not snaphook's.
func Program(command string, direct bool) (string, bool) {
	program := command
	if !direct {
		program = launched(command)
	}
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return program, strings.TrimSuffix(name, ".exe") == handlerName
}

// launched returns the program of a [launch], or of a command that is one word.
func launched(command string) string {
	between := func(start, end string) string {
		rest, starts := strings.CutPrefix(command, start)
		if inner, _, ends := strings.Cut(rest, end); starts && ends {
			return inner
		}
		return ""
	}
	sh := cmp.Or(between("[ -x ", " ] && exec "), between(shSearch, " >/dev/null && exec "))
	powershell := cmp.Or(between("if ("+powershellTest+"'", "') { & "), between("if ("+powershellSearch+"'", "') { & "))
	switch {
	case sh != "":
		return strings.NewReplacer(`'\''`, "'", "'", "").Replace(sh)
	case powershell != "":
		return strings.ReplaceAll(powershell, "''", "'")
	case strings.ContainsAny(command, " \t\r\n;|&"):
		return ""
	}
	return command
}

// programOf is [Program] for a hook in any agent's file.
func programOf(hook *hujson.Value) (string, bool) {
	for _, key := range []string{"command", "bash", "powershell"} {
		if program, ok := Program(text(lookup(hook, key)), lookup(hook, "args") != nil); ok {
			return program, true
		}
	}
	return "", false
}
