package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/effect/task"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// task follows a package script or a make target whose name says that it
// destroys, and any other that such a one starts. The rest are the project's
// own business: `npm test` never asks.
func (ev *evaluator) task(p *process, e *effect.Effect) {
	if len(ev.tasks) == 0 && !saysItDestroys(e.What) {
		return
	}
	file, ok := findTaskFile(ev.c, p.Dir, e)
	id := file.Path + " " + e.What
	if !ok || slices.Contains(ev.tasks, id) {
		return
	}
	ev.tasks = append(ev.tasks, id)
	defer func() { ev.tasks = ev.tasks[:len(ev.tasks)-1] }()

	call := shell.Call{Dir: p.Dir, Env: p.Env}
	if e.Runner != task.Make { // which stays where it is, wherever its file is
		call.Dir = path.Dir(file.Path)
	}
	text := string(plain.Decode([]byte(content(ev.c, file).Read(shell.Quick).Text)))
	found := ev.c.apart(func() {
		for _, script := range e.Runner.Scripts(text, e.What, shell.Texts(e.Words)) {
			shell.Eval(ev, shell.Word{Text: script}, call)
		}
	})
	for _, f := range found.Findings() {
		// A task gets values from included files and functions that are not read here.
		if f.Rule != deleteUnknown.ID && f.Rule != unjudged.ID {
			ev.c.findings.Add(f)
		}
	}
}

// saysItDestroys may be generous, since a task is then judged by what it runs.
// A plain "clean" is for a build's output.
func saysItDestroys(name string) bool {
	words := intent.Split(name)
	if words.Has("reset fresh nuke wipe purge destroy drop truncate delete remove flush prune teardown") {
		return true
	}
	return len(words) > 1 && words.Has("clean clear") || intent.Destructive(name)
}

// findTaskFile returns the file in which a runner looks for its tasks.
func findTaskFile(c *check, dir string, e *effect.Effect) (world.Node, bool) {
	if !world.Known(shell.Abs(dir, e.Path.Text)) {
		return world.Node{}, false
	}
	if e.Path.Text != "" {
		n := c.machine.Find(dir, e.Path.Text, world.Follow)
		return n, n.IsFile()
	}
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		for _, name := range e.Runner.Files() {
			if n := c.machine.Find(dir, name, world.Follow); n.IsFile() {
				return n, true
			}
		}
		if e.Runner == task.Make || !strings.Contains(strings.TrimSuffix(dir, "/"), "/") {
			return world.Node{}, false
		}
	}
}
