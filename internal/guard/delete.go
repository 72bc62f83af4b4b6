package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

var (
	deleteOutside = Rule{
		ID: "delete.outside", Verdict: Ask, onDisk: true,
		Summary: "Deleting outside the project and the temporary folders",
		problem: "would delete %s, which is outside the project",
		Advice:  "Keep scratch files in the project or a temporary folder. " + askUser,
		Stops:   []string{"rm -rf ../other", "rsync -a --delete dist/ ~/Documents/"},
		Passes:  []string{"rm -rf ~/.cache/pip", "rsync -a --delete dist/ /tmp/site/"},
	}
	deleteUnsaved = Rule{
		ID: "delete.unsaved", Verdict: Ask, onDisk: true,
		Summary: "Deleting files that git could not give back",
		problem: "would delete unsaved work",
		Advice:  saveFirst,
		Stops:   []string{"rm -rf src", "find . -name '*.md' -delete", "rm .env"},
		Passes:  []string{"rm -rf node_modules dist", "rm src/util.js", "git stash -u && rm -rf notes"},
	}
	deleteUnknown = Rule{
		ID: "delete.unknown", Verdict: Ask,
		Summary: "Destroying a target that depends on an unknown value",
		problem: "would destroy %s, where $… is not known and may be empty",
		Advice:  "Write the path out, or set the variable in the same command.",
		Stops:   []string{`rm -rf "$BUILD_DIR"/*`, `cd "$DIR" && rm -rf *`},
		Passes:  []string{`d=$(mktemp -d) && rm -rf "$d"/*`, `rm -rf "dist/$NAME"`},
	}
)

// judgeDelete judges the removal of a file or a folder.
func judgeDelete(c *check, dir string, name shell.Word, flags effect.Flag) {
	if name.Text == "" {
		return
	}
	if all, ok := world.AllUnder(name); ok {
		name = all
		flags |= effect.Recursive
	}
	abs := shell.Abs(dir, name.Text)
	if !world.Known(abs) {
		judgeUnknownTarget(c, dir, name, flags)
		return
	}
	if judgeDisk(c, abs) {
		return
	}
	n := c.world.Find(dir, abs, world.NoFollow)
	recursive := flags&effect.Recursive != 0
	if n.IsFolder() && !recursive {
		return
	}
	onlyTracked := flags&effect.Index != 0 // the rest stays, and so does the repository
	if recursive && !onlyTracked {
		if folder, ok := vitalFolder(c.world, n.Path, name); ok {
			reportVital(c, &deleteVital, folder)
			return
		}
	}
	c.noteChange("delete", n.Path)
	if stopped := judgeRemoval(c, n); stopped { // the user may yet allow it
		judgeDestruction(c, n)
	} else {
		judgeDeletedContent(c, n, flags)
	}
	if n.Exists() && !onlyTracked {
		c.world.Remove(n)
	}
}

func judgeDeletedContent(c *check, n world.Node, flags effect.Flag) {
	switch {
	case c.world.Place(n.Path) == world.Outside && c.world.Project() != "":
		judgeDeleteOutside(c, n, flags&effect.Recursive != 0)
		judgeDestruction(c, n)
	case flags&effect.Recoverable == 0:
		judgeLoss(c, &deleteUnsaved, n)
	}
}

func judgeDeleteOutside(c *check, n world.Node, recursive bool) {
	// A link in the home folder is cheap to make again, unless it is a dotfile's.
	plainLink := n.IsLink() && world.Within(n.Path, c.world.Home()) && !strings.HasPrefix(path.Base(n.Path), ".")
	if plainLink || c.world.ToolsOwn(n) {
		return
	}
	var lost []string
	for _, name := range c.world.Contents(n) {
		if !c.owns(name) {
			lost = append(lost, c.world.Short(name))
		}
	}
	if len(lost) > 0 || mayBeHidden(c.world, n, recursive) {
		c.result.Destroys = true
		c.report(&deleteOutside, offence{path: n.Path, lost: lost})
	}
}

// mayBeHidden reports whether a path that is missing here may yet be deleted.
// One file counts only in a folder of the system's.
func mayBeHidden(w *world.Local, n world.Node, recursive bool) bool {
	if n.Exists() || n.Removed() || !w.MayAppear(n.Path) {
		return false
	}
	return recursive || world.PlaceOnAnyMachine(firstFolder(n.Path)) != world.Outside
}

// firstFolder returns /usr for /usr/local/bin.
func firstFolder(name string) string {
	if i := strings.IndexByte(name[1:], '/'); i >= 0 {
		return name[:i+1]
	}
	return name
}

// partialPath is a path that has unknown parts.
type partialPath struct {
	folder string // the known folders at its start
	start  string // what is known of the name after them
	rest   string // all after the first unknown part
	base   string // its last name
}

func splitPartial(abs string) (p partialPath) {
	before, rest, _ := strings.Cut(abs, shell.Hole)
	p.folder, p.start = path.Split(before)
	p.rest = rest
	p.base = path.Base(abs)
	return p
}

// isPattern reports whether only the last name is unknown, and not all of it.
func (p partialPath) isPattern() bool {
	return strings.Trim(p.base, shell.Hole+".*") != "" && !strings.Contains(p.rest, "/")
}

// judgeUnknownTarget judges destroying a path that has an unknown part, by what is known.
func judgeUnknownTarget(c *check, dir string, name shell.Word, flags effect.Flag) {
	abs := shell.Abs(dir, strings.ReplaceAll(name.Text, world.Everything, shell.Hole))
	p := splitPartial(abs)
	recursive := flags&effect.Recursive != 0
	// With an empty $X, "$X/.cache" is a folder that nobody meant.
	staysPut := name.Known() || !world.Known(p.base) || !recursive
	onlyFolderUnknown := name.Known()
	if filekind.Generated(p.base) && staysPut || onlyFolderUnknown && filekind.Disposable(name.Text) {
		c.noteOpaque() // a name is only a guess, so a checkpoint is taken
		return
	}
	if p.folder == "" || strings.Contains(p.rest, "..") {
		reportUnknownTarget(c, abs)
		return
	}

	folder := c.world.Find(dir, p.folder, world.Follow)
	where := c.world.Place(folder.Path)
	sparesFolder := p.start != "" || !recursive // even if the unknown part is empty
	if where == world.InTemp || holdsTemp(c.world, folder.Path) && (sparesFolder || p.isPattern()) {
		return
	}
	searchable := folder.Exists() || !c.world.MayAppear(folder.Path)
	switch {
	case where == world.InProject && filekind.Disposable(c.world.Short(folder.Path)),
		where == world.Outside && filekind.Generated(folder.Path):
		judgeLoss(c, &deleteUnsaved, folder)
	case p.isPattern() && sparesFolder && searchable:
		judgeMatches(c, folder, p, flags)
	default:
		reportUnknownTarget(c, abs)
	}
}

// judgeMatches judges the removal of all in a folder that a partly known name may be.
func judgeMatches(c *check, folder world.Node, p partialPath, flags effect.Flag) {
	matches := shell.Matcher(strings.ReplaceAll(p.base, shell.Hole, "*"))
	anyDepth := p.start == "" // the unknown part may hold slashes
	var names []string
	done := c.world.Walk(folder, world.ThoroughWalk, func(n world.Node, rel string) bool {
		if rel != "" && matches(path.Base(rel)) {
			names = append(names, n.Path)
		}
		return rel == "" || anyDepth && !filekind.Generated(rel)
	})
	for _, name := range shell.Words(names...) {
		judgeDelete(c, "/", name, flags)
	}
	if !done {
		reportUnknownTarget(c, world.Join(folder.Path, p.base))
	}
}

func reportUnknownTarget(c *check, name string) {
	c.result.Destroys = true
	c.report(&deleteUnknown, offence{subject: c.world.Short(strings.TrimPrefix(name, "./"))})
}
