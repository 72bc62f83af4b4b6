package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

// judgeUnpack judges an archive or a template that is unpacked into a folder.
// Each file in it counts as if it were copied there.
func judgeUnpack(c *check, p *process, e *effect.Effect) {
	c.noteOpaque()
	name := shell.Abs(p.Dir, e.To.Text)
	if !world.Known(name) || e.Is(effect.NoClobber) {
		return
	}
	folder := c.world.Find(p.Dir, name, world.Follow)
	if !folder.IsFolder() || c.world.Place(folder.Path) == world.InTemp || holdsTemp(c.world, folder.Path) {
		return
	}
	c.noteDir(folder.Path)
	archive := p.Stdin
	if e.Path.Text != effect.Stdin {
		archive = read(c, p.Dir, e.Path)
	}
	names, listed := members(c.world, archive)
	switch {
	case listed:
		for _, name := range names {
			target, ok := memberTarget(c.world, folder, name, int(e.Strip))
			if ok && target.IsFile() && wanted(name, e.Words) && e.Select.Takes(path.Clean(name)) {
				judgeCopyOfFile(c, world.Absent(""), target, e)
			}
		}
	case len(e.Words) > 0:
		for _, name := range shell.Texts(e.Words) {
			judgeUnlistedMember(c, folder, name, e)
		}
	case spreadsOver(c.world, folder, archive, e):
		judgeLoss(c, &overwriteUnsaved, folder)
	}
}

// members returns the names in an archive, and whether they can be known.
func members(w *world.Local, archive shell.Stream) ([]string, bool) {
	if archive.From.Kind == shell.FromGitList { // as git archive makes it
		list := archive.Read(shell.Thorough)
		return strings.Split(list.Text, "\n"), list.Known()
	}
	if archive.From.File() == "" || archive.Mixed {
		return nil, false
	}
	return w.Members(archive.From.File())
}

// wanted reports whether a member is among those that the command asks for, if it names any.
func wanted(member string, patterns []shell.Word) bool {
	for _, pattern := range patterns {
		if !pattern.Known() || world.Within("/"+member, "/"+pattern.Text) || shell.Matcher(pattern.Text)(member) {
			return true
		}
	}
	return len(patterns) == 0
}

// memberTarget returns where a member goes, and whether it goes anywhere.
func memberTarget(w *world.Local, folder world.Node, member string, strip int) (world.Node, bool) {
	parts := strings.SplitN(strings.TrimLeft(member, "/"), "/", strip+1)
	if len(parts) <= strip || parts[strip] == "" || !world.Known(member) {
		return world.Node{}, false
	}
	return w.Find(folder.Path, "./"+parts[strip], world.NoFollow), true
}

// judgeUnlistedMember takes a pattern or a folder to stand for all that it does on the disk.
func judgeUnlistedMember(c *check, folder world.Node, member string, e *effect.Effect) {
	target, ok := memberTarget(c.world, folder, member, int(e.Strip))
	if !ok {
		return
	}
	for _, name := range c.world.Glob("/", target.Path) {
		if n := c.world.Find("/", name, world.NoFollow); n.IsFolder() {
			judgeLoss(c, &overwriteUnsaved, n)
		} else {
			judgeCopyOfFile(c, world.Absent(""), n, e)
		}
	}
}

// spreadsOver reports whether unknown content is likely to land on what a folder
// holds. Most archives bring a folder of their own, and the checkpoint covers the rest.
func spreadsOver(w *world.Local, folder world.Node, archive shell.Stream, e *effect.Effect) bool {
	if e.Strip > 0 { // which outside the project is how software is installed
		return w.Place(folder.Path) == world.InProject || folder.Path == w.Project()
	}
	aimed := w.Place(folder.Path) == world.InProject && folder.Path != w.Project() && e.To.Text != "."
	ofProject := archive.From.Kind == shell.FromGitList
	return (e.Is(effect.Overwrites) || aimed || ofProject) && !archive.Downloaded
}
