package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// otherMachine is one behind ssh, or a container. Only the rules that need no
// look at its disk hold on it.
type otherMachine struct{ world.Remote }

// start has nothing to judge: the team's rules are about the project's own commands.
func (otherMachine) start(*check, shell.Call) {}

// workIn has nothing to note: no checkpoint reaches this far.
func (otherMachine) workIn(*check, string, effect.Kind) {}

// runUnread has nothing to judge: that is how servers and images are set up.
func (otherMachine) runUnread(*check, shell.Taint) {}

func (otherMachine) apply(c *check, p *process, e *effect.Effect) {
	name := shell.Abs(p.Dir, e.Path.Text)
	switch e.Kind {
	case effect.Replace, effect.Append, effect.Edit, effect.Format:
		judgeDisk(c, name)
	case effect.Delete:
		judgeRemoteDelete(c, name, e)
	case effect.Chmod:
		if target, ok := chmodTarget(p.Dir, e.Path); ok && e.Is(effect.Recursive) {
			judgeRemoteVital(c, &chmodVital, target, e.Path)
		}
	case effect.DropData, effect.ResetData:
		judgeHazard(c, e)
	}
}

func judgeRemoteDelete(c *check, name string, e *effect.Effect) {
	if e.Path.Text == "" || world.Known(name) && judgeDisk(c, name) {
		return
	}
	if !e.Is(effect.Recursive) {
		return
	}
	written := e.Path
	if !world.Known(name) { // unknown values are often empty
		written = shell.Word{Glob: path.Base(name)}
		name = strings.ReplaceAll(name, shell.Hole, "")
	}
	if shell.IsAbs(name) {
		judgeRemoteVital(c, &deleteVital, path.Clean(name), written)
	}
}

func judgeRemoteVital(c *check, rule *Rule, name string, written shell.Word) {
	if folder, ok := vitalFolder(c.machine, name, written); ok && !housekeeping(folder) {
		reportVital(c, rule, folder)
	}
}

// housekeeping reports whether emptying a system folder is routine on a server.
func housekeeping(folder string) bool {
	return folder == "/var/cache" || folder == "/var/log" || folder == "/var/lib/apt"
}
