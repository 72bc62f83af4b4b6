package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

var overwriteUnsaved = Rule{
	ID: "overwrite.unsaved", Verdict: Ask, onDisk: true,
	Summary: "Replacing, from the shell, a whole file that git could not give back",
	problem: "would replace unsaved work",
	Advice:  "Edit the file in place, write to another name, or commit it first.",
	Stops:   []string{"echo '' > src/app.js", "cp README.md notes/ideas.md"},
	Passes:  []string{"echo '' >> src/app.js", "sed s/a/b/ src/app.js > /tmp/a && mv /tmp/a src/app.js"},
}

// judgeWrite judges an effect that puts data into a file.
func judgeWrite(c *check, dir string, e *effect.Effect, data shell.Stream) {
	name := shell.Abs(dir, e.Path.Text)
	if e.Path.Text == "" || judgeDisk(c, name) || e.Path.Pipe != nil || isDevice(name) {
		return
	}
	_, sweeps := world.AllUnder(e.Path)
	switch {
	case strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/"):
		judgeSend(c, data.Taint)
	case world.Known(name):
		judgeWriteTo(c, c.world.Find(dir, name, world.Follow), e, data)
	case e.Kind == effect.Format || sweeps:
		judgeUnknownTarget(c, dir, e.Path, 0)
	default:
		// Writing to "$out" is everyday work, and undo is the net under it.
		c.noteOpaque()
		if c.world.Place(name) != world.InTemp {
			judgeProtected(c, world.Absent(name), editing)
		}
	}
}

func isDevice(name string) bool {
	dir := path.Dir(name)
	return dir == "/dev" || dir == "/dev/fd" || strings.HasPrefix(name, "/proc/self/")
}

// judgeWriteTo is judgeWrite once the file has been found.
func judgeWriteTo(c *check, n world.Node, e *effect.Effect, data shell.Stream) {
	if n.IsFolder() || e.Is(effect.NoClobber) && n.Exists() {
		return
	}
	judgeDisk(c, n.Path)
	stopped := judgeProtected(c, n, changeByWrite(n, e))
	judgeTeamWrite(c, n, e, data)
	if !stopped {
		noteCredential(c, n, e, data)
	}
	c.noteChange("write", n.Path)

	switch {
	case e.Kind == effect.Edit:
		if len(c.calls) > 0 { // a shell's edit, which the agent cannot take back
			c.noteOpaque()
		}
		judgeEdit(c, n, e)
		c.world.Edit(n, content(c, n))
	case e.Kind == effect.Append:
		var all shell.Buffer
		if n.Exists() {
			all.Add(content(c, n))
		}
		all.Add(data)
		c.world.Edit(n, all.Stream())
	case putsBack(n, data):
		judgeEdit(c, n, e)
		c.world.Edit(n, data)
	default:
		if stopped { // the user may yet allow it
			judgeDestruction(c, n)
		} else if n.Exists() && !n.Empty() {
			judgeLoss(c, &overwriteUnsaved, n)
		}
		c.world.Replace(n, data)
	}
}

// judgeEdit has a file's old text held. Edits are most of an agent's calls, so
// it does not stop to ask whether the file is generated.
func judgeEdit(c *check, n world.Node, e *effect.Effect) {
	original := n.Exists() && !n.Fresh()
	if original && !e.Is(effect.Recoverable) && c.world.Place(n.Origin()) != world.InTemp {
		requireCopy(c, n.Origin())
	}
}

// changeByWrite says whether a write makes a new file or changes one.
func changeByWrite(n world.Node, e *effect.Effect) change {
	if n.Exists() || e.Kind == effect.Edit {
		return editing
	}
	return seeding
}

// putsBack reports whether data is a file's own content, read and changed on the way.
func putsBack(n world.Node, data shell.Stream) bool {
	ownContent := data.From.File() == n.Path || data.Mixed && n.WasRead()
	return data.Saved && ownContent
}
