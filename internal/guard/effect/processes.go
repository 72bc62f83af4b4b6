package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	// runtimes run many unrelated programs under one name: the editor, other
	// projects' servers, and the agent itself.
	runtimes = "node nodejs bun deno python pypy ruby perl php java dotnet electron sh bash zsh fish dash pwsh " +
		"powershell cmd"
	pgrepValues = "-u -U -g -G -P -s -t -F -signal --signal --parent --euid --uid --pidfile"
)

var processPrograms = []program{
	{
		names: "pkill killall", whole: true, values: pgrepValues, unless: "-0 -l --list -CONT", does: killByName,
		example: "pkill -9 node",
	},
	{names: "pgrep pidof get-process gps", whole: true, values: pgrepValues, does: listByName, example: "pgrep python3"},
	{names: "ps", does: listProcesses, example: "ps aux"},
	{names: "kill", whole: true, values: "-s -n", unless: "-0 -l", does: kill, example: "kill -9 -1"},
	{names: "taskkill", does: taskkill, example: "taskkill /F /IM node.exe"},
	{names: "stop-process spps", whole: true, does: killByName, example: "Stop-Process -Name node"},
}

// bareRuntime returns the runtime that some patterns select by nothing but its name, or "".
func bareRuntime(patterns []string) string {
	for pattern := range strings.SplitSeq(strings.Join(patterns, "|"), "|") {
		unbracketed := strings.ReplaceAll(strings.ReplaceAll(pattern, "[", ""), "]", "") // as in grep '[n]ode'
		name := Name(strings.Trim(unbracketed, "^$()*."))
		if plain.Listed(runtimes, name) && !strings.Contains(pattern, " ") {
			return name
		}
	}
	return ""
}

// selectedRuntime is [bareRuntime] for pkill and its kin.
func (u *use) selectedRuntime() string {
	if u.has("-P -g -t -F -n -o --parent --pidfile --newest --oldest") {
		return ""
	}
	return bareRuntime(shell.Texts(u.operands))
}

func killByName(u *use) {
	name := u.selectedRuntime()
	if len(u.operands) == 0 && u.Stdin.From.Kind == shell.FromProcesses { // as PowerShell pipes them
		name = u.Stdin.From.Name
	}
	if name != "" {
		u.add(Effect{Kind: KillAll, What: "every " + name + " process"})
	} else if len(u.operands) == 0 && u.has("-u -U --euid --uid") {
		u.add(Effect{Kind: KillAll, What: "every process of the user"})
	}
}

// list outputs items that are not known, but for where they come from.
func (u *use) list(kind shell.OriginKind, name string) {
	u.print(shell.Word{Taint: shell.Taint{From: shell.Origin{Kind: kind, Name: name}}}, shell.Hole)
}

// listedBy returns the origin of the first operand that comes from a kind of list.
func (u *use) listedBy(kind shell.OriginKind) (name string, ok bool) {
	for _, w := range u.operands {
		if w.From.Kind == kind {
			return w.From.Name, true
		}
	}
	return "", false
}

func listByName(u *use) { u.list(shell.FromProcesses, u.selectedRuntime()) }

func listProcesses(u *use) { u.list(shell.FromProcesses, "") }

// selectProcesses reads a search of the output of ps, which picks as pgrep does.
func (u *use) selectProcesses(q query) {
	if u.Stdin.From.Kind == shell.FromProcesses && !q.invert {
		u.list(shell.FromProcesses, bareRuntime(q.patterns))
	}
}

func kill(u *use) {
	// Without an effect on an unknown item, xargs would not work out the real ones.
	u.add(Effect{Kind: Print})
	if name, _ := u.listedBy(shell.FromProcesses); name != "" {
		u.add(Effect{Kind: KillAll, What: "every " + name + " process"})
	}
	if len(u.Args) > 2 && u.Args[len(u.Args)-1].Text == "-1" {
		u.add(Effect{Kind: KillAll, What: "every process of the user"})
	}
}

func taskkill(u *use) {
	if !slices.ContainsFunc(u.operands, isSlashed("fi pid")) {
		killByName(u)
	}
}
