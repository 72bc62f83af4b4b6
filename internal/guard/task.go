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
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// task follows a package script or a make target whose name says that it
// destroys, and any other that such a one starts. The rest are the project's
// own business: `npm test` never asks.
func (ev *evaluator) task(p *process, e *effect.Effect) {
	if len(ev.tasks) == 0 && !saysItDestroys(e.What) {
		return
	}
	for _, file := range taskFiles(ev.c, p.Dir, e) {
		ev.taskIn(file, p, e)
	}
}

// taskIn judges the scripts that one file gives for a task.
func (ev *evaluator) taskIn(file world.Node, p *process, e *effect.Effect) {
	id := file.Path + " " + e.What
	if slices.Contains(ev.tasks, id) {
		return
	}
	ev.tasks = append(ev.tasks, id)
	defer func() { ev.tasks = ev.tasks[:len(ev.tasks)-1] }()

	call := shell.Call{Dir: p.Dir, Env: p.Env}
	_, local := ev.c.machine.(thisMachine)
	if local && e.Runner != task.Make { // which stays where it is, wherever its file is
		call.Dir = path.Dir(file.Path)
	}
	include := func(pattern string) (text string) {
		dir := path.Dir(file.Path)
		for _, name := range ev.c.world.Glob(dir, pattern) {
			text += taskText(ev.c, ev.c.world.Find(dir, name, world.Follow)) + "\n"
		}
		return text
	}
	started := task.Call{Name: e.What, Args: shell.Texts(e.Words), Variables: shell.Texts(e.Env), Include: include}
	found := ev.c.apart(func() {
		for _, script := range e.Runner.Scripts(taskText(ev.c, file), started) {
			shell.Eval(ev, shell.Word{Text: script}, call)
		}
	})
	for _, f := range found.Findings() {
		// A task gets values from functions and programs that are not run here.
		if f.Rule != deleteUnknown.ID && f.Rule != unjudged.ID {
			ev.c.findings.Add(f)
		}
	}
}

func taskText(c *check, n world.Node) string {
	return string(plain.Decode([]byte(content(c, n).Read(shell.Quick).Text)))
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

// taskFiles returns the files that may define a task. Another machine or a container is taken to run this project.
func taskFiles(c *check, dir string, e *effect.Effect) []world.Node {
	if _, local := c.machine.(thisMachine); !local {
		dir = c.world.Project()
	}
	if e.Select != nil {
		return workspaceManifests(c, e.Select.Include)
	}
	if file, ok := findTaskFile(c, dir, e); ok {
		return []world.Node{file}
	}
	return nil
}

// workspaceManifests returns the package.json of each package in the project that one
// of some filters may select, by its name or its folder. No filter selects them all.
func workspaceManifests(c *check, filters []string) (manifests []world.Node) {
	const deepest = 3
	root := c.world.Find("/", c.world.Project(), world.Follow)
	c.world.Walk(root, world.ThoroughWalk, func(n world.Node, rel string) bool {
		if rel == "" || !n.IsFolder() || filekind.Generated(rel) || filekind.Fixture(rel) || path.Base(rel)[0] == '.' {
			return rel == ""
		}
		manifest := n.Child("package.json")
		selects := func(filter string) bool {
			name := jsontree.Of([]byte(taskText(c, manifest))).Get("name").Text()
			isPattern := strings.ContainsAny(filter, "*[{!"+shell.Hole) || strings.Contains(filter, "...")
			return isPattern || filter == name || filter == path.Base(name) || world.Within("/"+rel, path.Clean("/"+filter))
		}
		if manifest.IsFile() && (len(filters) == 0 || slices.ContainsFunc(filters, selects)) {
			manifests = append(manifests, manifest)
		}
		return strings.Count(rel, "/")+1 < deepest
	})
	return manifests
}

// findTaskFile returns the file in which a runner looks for its tasks.
func findTaskFile(c *check, dir string, e *effect.Effect) (world.Node, bool) {
	if !world.Known(shell.Abs(dir, e.Path.Text)) {
		return world.Node{}, false
	}
	if e.Path.Text != "" {
		n := c.world.Find(dir, e.Path.Text, world.Follow)
		return n, n.IsFile()
	}
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		for _, name := range e.Runner.Files() {
			if n := c.world.Find(dir, name, world.Follow); n.IsFile() {
				return n, true
			}
		}
		if e.Runner == task.Make || !strings.Contains(strings.TrimSuffix(dir, "/"), "/") {
			return world.Node{}, false
		}
	}
}
