// Package launch writes the command lines with which agents start the handler,
// and recognises them again. Fill in a [Command], and take its text for the
// shell that the agent uses.
package launch

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Handler is the name of the program that agents start.
const Handler = "snaphook-handler"

// Command starts the handler, or answers in its place if it is missing.
type Command struct {
	Program string // absolute; empty to look for it, as a committed file must
	Label   string // an argument that tells this copy from one in another file
	Missing Answer
}

// Answer is what a command says in the handler's place.
type Answer struct {
	JSON   map[string]any // an object for stdout, of strings and such objects
	Stderr string
	Code   int
	Once   bool // not again when a session starts over after compaction
}

// How commands begin. [Parse] knows them by these.
const (
	shTest = "[ -x "
	// An agent started from a desktop often lacks ~/.local/bin on its PATH.
	shPath           = `export PATH="$PATH:$HOME/.local/bin"; `
	shSearch         = "command -v " + Handler + " >/dev/null"
	powershellTest   = "if (Test-Path -LiteralPath "
	powershellSearch = "if (Get-Command -ErrorAction Ignore '" + Handler + "')"
	pipedTest        = "; if ($null -ne $LASTEXITCODE) "
	portableStart    = `set json; set ps "\"; `
)

// Sh returns the command for a POSIX shell. Fish, which Codex may use, takes it
// too. The handler comes last, since Cursor appends the event as a here-document.
func (c Command) Sh() string {
	program := ShWord(c.Program)
	prefix := ""
	test := shTest + program + " ]"
	if c.Program == "" {
		program = Handler
		prefix = shPath
		test = shSearch
	}
	unless := test + " || "
	var steps []string
	if c.Missing.JSON != nil {
		say := `printf '%s\n' ` + ShWord(string(jsontree.Encode(c.Missing.JSON)))
		if c.Missing.Once {
			say = `grep -q '"compact"' || ` + say
		}
		steps = append(steps, unless+say)
	}
	if c.Missing.Stderr != "" {
		steps = append(steps, unless+`printf '%s\n' `+ShWord(c.Missing.Stderr)+" >&2")
	}
	steps = append(steps, unless+c.exit(), "exec "+c.call(program))
	return prefix + strings.Join(steps, "; ")
}

// PowerShell returns the command for a PowerShell that has the event on its stdin.
func (c Command) PowerShell() string {
	if c.Program == "" {
		return c.powershell(powershellSearch, c.call(Handler))
	}
	program := powershellString(c.Program)
	return c.powershell(powershellTest+program+")", "& "+c.call(program))
}

// Piped returns the command for a PowerShell that pipes the event into it, as
// Cursor's does. It starts with the program's name, to which Cursor adds the "&".
func (c Command) Piped() string {
	return c.call(powershellString(c.Program)) + pipedTest + "{ exit $LASTEXITCODE }; " + c.powershellMissing()
}

// Portable returns one command for a POSIX shell and for PowerShell, however the
// event arrives. A committed file needs that, as Cursor has one entry for every
// system, and runs Claude Code's too.
//
// In PowerShell "set json" keeps what is piped in, and in sh it is harmless. A
// backslash escapes a quote only in sh. So PowerShell's part is a string to sh,
// and sh's part is a <# comment #> to PowerShell.
func (c Command) Portable() string {
	call := c.call(Handler)
	powershell := c.powershell(powershellSearch, "if ($json) { $json | "+call+" } else { "+call+" }")
	return portableStart + powershell + `; <#"; ` + c.Sh() + ` "#>\""`
}

func (c Command) call(program string) string { return strings.TrimSpace(program + " " + c.Label) }

func (c Command) exit() string { return "exit " + strconv.Itoa(c.Missing.Code) }

func (c Command) powershell(test, call string) string {
	return test + " { " + call + "; exit $LASTEXITCODE }; " + c.powershellMissing()
}

// powershellMissing holds no double quote, which would end a portable command's string.
func (c Command) powershellMissing() string {
	var steps []string
	if c.Missing.JSON != nil {
		steps = append(steps, "ConvertTo-Json -Compress "+powershellTable(c.Missing.JSON))
	}
	if c.Missing.Stderr != "" {
		steps = append(steps, "[Console]::Error.WriteLine("+powershellString(c.Missing.Stderr)+")")
	}
	return strings.Join(append(steps, c.exit()), "; ")
}

func powershellTable(object map[string]any) string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch value := object[key].(type) {
		case string:
			members = append(members, key+" = "+powershellString(value))
		case map[string]any:
			members = append(members, key+" = "+powershellTable(value))
		}
	}
	return "@{" + strings.Join(members, "; ") + "}"
}

// IsPlain reports whether a shell takes s as one literal word.
func IsPlain(s string) bool {
	return strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+@-") == ""
}

// ShWord returns s as one literal word for a POSIX shell.
func ShWord(s string) string {
	if s != "" && IsPlain(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// powershellQuotes all end a string in PowerShell, unless they are doubled.
const powershellQuotes = "'‘’‚‛"

func powershellString(s string) string {
	for _, quote := range powershellQuotes {
		s = strings.ReplaceAll(s, string(quote), string(quote)+string(quote))
	}
	return "'" + s + "'"
}
