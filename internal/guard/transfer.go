package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// destination returns where cp, mv or ln puts its source.
func destination(w *world.Local, dir string, e *effect.Effect) string {
	to := shell.Abs(dir, e.To.Text)
	into := e.Is(effect.Into) || strings.HasSuffix(to, "/")
	if !into && !e.Is(effect.Onto) && world.Known(to) {
		into = w.Find(dir, to, world.Follow).IsFolder()
	}
	if into {
		return world.Join(to, path.Base(e.Path.Text))
	}
	return to
}

// judgeTransfer judges a copy, a move or a new link.
func judgeTransfer(c *check, dir string, e *effect.Effect) {
	if all, ok := world.AllUnder(e.Path); ok && e.Kind == effect.Move {
		judgeMoveAway(c, c.world.Find(dir, all.Text, world.NoFollow), all)
		return
	}
	lastLink := world.LastLink(e.Kind == effect.Copy)
	from := world.Absent("")
	if name := shell.Abs(dir, e.Path.Text); world.Known(name) && e.Kind != effect.Link {
		from = c.world.Find(dir, name, lastLink)
	}
	moves := e.Kind == effect.Move && from.Path != ""

	name := destination(c.world, dir, e)
	if e.Kind == effect.Move && name == "/dev/null" {
		judgeDelete(c, dir, e.Path, effect.Recursive)
		return
	}
	if !world.Known(name) || strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, "/dev/shm/") {
		judgeWrite(c, dir, &effect.Effect{Kind: effect.Replace, Path: shell.Word{Text: name}}, shell.Stream{})
		if moves {
			judgeMoveAway(c, from, e.Path)
		}
		return
	}

	to := c.world.Find(dir, name, lastLink)
	if to.Path == from.Path || to.IsFile() && e.Is(effect.NoClobber) {
		return
	}
	if moves && world.Respelled(from, to) { // only the spelling changes
		c.noteChange("move", from.Path)
		return
	}
	if e.Is(effect.Backup) && to.Exists() {
		if stopped := judgeProtected(c, to, editing); !stopped {
			to = to.Vacated()
		}
	}
	judgeDestination(c, from, to, e)
	if e.Kind == effect.Link && !to.IsFolder() {
		c.world.Link(to, e.Path.Text)
	}
	if moves {
		judgeMoveAway(c, from, e.Path)
		if c.world.Place(to.Path) == world.InTemp { // where a later call may delete it unasked
			judgeDestruction(c, from)
		}
		c.world.Move(from, to, e.Is(effect.Index))
	}
}

// judgeDestination judges what a transfer does to the path that it leads to.
func judgeDestination(c *check, from, to world.Node, e *effect.Effect) {
	if !from.IsFolder() {
		judgeCopyOfFile(c, from, to, e)
		return
	}
	if !e.Is(effect.Recursive) {
		return
	}
	if to.Exists() {
		judgeMergeOfFolders(c, from, to, e)
		return
	}
	judgeProtected(c, to, seeding)
	c.noteChange("write", to.Path)
	c.world.CopyFolder(from, to)
}

func judgeCopyOfFile(c *check, from, to world.Node, e *effect.Effect) {
	data := shell.Unknown(shell.Taint{})
	if from.Path != "" {
		data = content(c, from)
	}
	write := effect.Effect{Kind: effect.Replace, Flags: e.Flags&effect.NoClobber | effect.Generated}
	judgeWriteTo(c, to, &write, data)
}

// judgeMergeOfFolders judges copying what one folder holds over what another does.
func judgeMergeOfFolders(c *check, from, to world.Node, e *effect.Effect) {
	c.noteOpaque() // the walk may not see all
	intoItself := world.Within(to.Path, from.Path)
	c.world.Walk(from, world.QuickWalk, func(n world.Node, rel string) bool {
		if rel == "" {
			return true
		}
		if intoItself && world.Within(n.Path, to.Path) || !e.Select.Takes(rel) {
			return false
		}
		target := c.world.Find(to.Path, rel, world.Follow)
		if !n.IsFolder() {
			judgeCopyOfFile(c, n, target, e)
		} else if !target.Exists() {
			c.world.CopyFolder(n, target)
		}
		return target.Exists()
	})
}

// judgeMoveAway judges taking a file from its place, which loses nothing in itself.
func judgeMoveAway(c *check, n world.Node, written shell.Word) {
	if folder, ok := vitalFolder(c.world, n.Path, written); ok {
		reportVital(c, &deleteVital, folder)
	} else if n.Exists() {
		judgeRemoval(c, n)
		c.noteChange("move", n.Path)
	}
}

// judgeMirror judges the deletions by which one folder comes to match another.
func judgeMirror(c *check, dir string, e *effect.Effect) {
	name := world.Join(e.To.Text, path.Base(e.Path.Text))
	if !world.Known(shell.Abs(dir, name)) {
		judgeUnknownTarget(c, dir, e.To, effect.Recursive)
		return
	}
	from := c.world.Find(dir, e.Path.Text, world.Follow)
	to := c.world.Find(dir, name, world.Follow)
	if !to.Exists() || c.world.Place(to.Path).MachineWide() {
		judgeDelete(c, dir, shell.Word{Text: to.Path}, effect.Recursive)
		return
	}
	c.world.Walk(to, world.ThoroughWalk, func(n world.Node, rel string) bool {
		if rel != "" && !e.Select.Takes(rel) {
			return false
		}
		if rel == "" || c.world.Find(from.Path, rel, world.NoFollow).Exists() {
			return true
		}
		judgeDelete(c, dir, shell.Word{Text: n.Path}, effect.Recursive)
		return false
	})
}
