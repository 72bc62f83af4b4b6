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

	// everyProcess stands in a listing for the IDs of all the processes of the name that follows it.
	everyProcess = shell.Hole + "processes:"
)

var processPrograms = []program{
	{
		names: "pkill killall", whole: true, values: pgrepValues, unless: "-0 -l --list", does: killByName,
		example: "pkill -9 node",
	},
	{names: "pgrep pidof", whole: true, values: pgrepValues, does: listByName, example: "pgrep python3"},
	{names: "kill", whole: true, values: "-s -n", unless: "-0 -l", does: kill, example: "kill -9 -1"},
	{names: "taskkill", does: taskkill, example: "taskkill /F /IM node.exe"},
	{names: "stop-process spps", whole: true, does: killByName, example: "Stop-Process -Name node"},
}

// bareRuntime returns the runtime that a call selects by nothing but its name, or "".
func (u *use) bareRuntime() string {
	if u.has("-P -g -t -F -n -o --parent --pidfile --newest --oldest") {
		return ""
	}
	for _, w := range u.operands {
		for pattern := range strings.SplitSeq(w.Text, "|") {
			if name := Name(strings.Trim(pattern, "^$()*.")); plain.Listed(runtimes, name) && !strings.Contains(pattern, " ") {
				return name
			}
		}
	}
	return ""
}

func killByName(u *use) {
	if name := u.bareRuntime(); name != "" {
		u.add(Effect{Kind: KillAll, What: "every " + name + " process"})
	} else if len(u.operands) == 0 && u.has("-u -U --euid --uid") {
		u.add(Effect{Kind: KillAll, What: "every process of the user"})
	}
}

func listByName(u *use) {
	if name := u.bareRuntime(); name != "" {
		u.print(shell.Word{}, everyProcess+name)
	}
}

// usesItems makes xargs work out the items that it hands to this call, which it
// spares itself for a program that has no effect on an unknown one.
func (u *use) usesItems() { u.add(Effect{Kind: Print}) }

func kill(u *use) {
	u.usesItems()
	if len(u.Args) > 2 && u.Args[len(u.Args)-1].Text == "-1" {
		u.add(Effect{Kind: KillAll, What: "every process of the user"})
	}
	for _, w := range u.operands {
		if name, ok := strings.CutPrefix(w.Text, everyProcess); ok {
			u.add(Effect{Kind: KillAll, What: "every " + name + " process"})
		}
	}
}

func taskkill(u *use) {
	if !slices.ContainsFunc(u.operands, isSlashed("fi pid")) {
		killByName(u)
	}
}
