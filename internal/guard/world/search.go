package world

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/archive"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Glob returns the names that match a pattern. A ** reaches any depth, as it
// does in zsh. If there is too much to look through, the name stays unknown.
func (w *Local) Glob(dir, pattern string) []string {
	if !Known(dir) && !shell.IsAbs(pattern) {
		return nil
	}
	g := globber{world: w, dir: dir, budget: ThoroughWalk / 4}
	names := []string{""}
	parts := strings.Split(pattern, "/")
	for i, part := range parts {
		end := "/"
		if i == len(parts)-1 {
			end = ""
		}
		var done bool
		names, done = g.extend(names, part, end)
		if !done {
			return []string{strings.ReplaceAll(pattern, "*", shell.Hole)}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		n := w.Find(dir, name, NoFollow)
		return !n.Exists() || strings.HasSuffix(name, "/") && !n.IsFolder()
	})
}

// globber expands one pattern, part by part.
type globber struct {
	world  *Local
	dir    string
	budget int // entries left to look at
}

// extend returns each prefix followed by each name that part matches there, and by end.
func (g *globber) extend(prefixes []string, part, end string) (names []string, done bool) {
	matches := shell.Matcher(part)
	anyDepth := part == "**" && end != ""
	takesHidden := strings.HasPrefix(strings.TrimPrefix(part, `\`), ".")
	for _, prefix := range prefixes {
		if !strings.ContainsAny(part, `*?[\`) {
			names = append(names, prefix+part+end)
			continue
		}
		if anyDepth {
			names = append(names, prefix)
		}
		done := g.world.Walk(g.world.Find(g.dir, prefix+".", Follow), g.budget, func(n Node, rel string) bool {
			g.budget--
			switch {
			case rel == "":
				return true
			case strings.HasPrefix(path.Base(rel), ".") && !takesHidden:
				return false
			case anyDepth && n.IsFolder(), !anyDepth && matches(rel):
				names = append(names, prefix+rel+end)
			}
			return anyDepth
		})
		if !done {
			return nil, false
		}
	}
	return names, true
}

// Everything stands, as the last name of a path, for all that lies under a
// folder at any depth. Like a hole, it survives a pipe.
const Everything = shell.Hole + "\ufdd1"

// AllUnder turns a word that stands for all that a search finds in a folder into
// the wildcard by which a recursive command would name the same. It leaves any other as it is.
func AllUnder(found shell.Word) (shell.Word, bool) {
	if folder, ok := strings.CutSuffix(found.Text, Everything); ok {
		return shell.Word{Text: folder + "*", Taint: found.Taint, Glob: "*"}, true
	}
	return found, false
}

// Search walks the disk and fills in the paths of f's actions. One more word
// stands for whatever it does not look through.
func (w *Local) Search(dir string, f *effect.Find, effort shell.Effort) (complete bool) {
	complete = true
	for _, root := range f.Roots {
		abs := shell.Abs(dir, root.Text)
		rest := root.With(Join(root.Text, f.Rest))
		switch {
		case !Known(abs):
			addToActions(f, rest)
		case !f.Narrow && effort == shell.Thorough && w.Place(path.Clean(abs)).MachineWide():
			addToActions(f, root.With(Join(root.Text, Everything)))
		case !w.searchUnder(dir, f, root.Text, effort):
			addToActions(f, rest)
			complete = effort == shell.Thorough
		}
	}
	return complete
}

func addToActions(f *effect.Find, name shell.Word) {
	for i := range f.Actions {
		f.Actions[i].Paths = append(f.Actions[i].Paths, name)
	}
}

// bytesPerEntry turns the limit of a walk into one for the text that it reads.
const bytesPerEntry = 20

// searchUnder hands f what is under one root, and reports whether that was all.
func (w *Local) searchUnder(dir string, f *effect.Find, root string, effort shell.Effort) bool {
	top := w.Find(dir, root, NoFollow)
	if !top.Exists() {
		return !w.MayAppear(top.Path)
	}
	limit := QuickWalk
	if effort == shell.Thorough {
		limit = ThoroughWalk
	}
	unread := limit * bytesPerEntry
	done := w.Walk(top, limit, func(n Node, rel string) bool {
		if f.SkipIgnored && rel != "" && w.ignoredSecret(n) {
			return false
		}
		entry := effect.Entry{Path: root, Folder: n.IsFolder(), Link: n.IsLink(), Empty: n.Empty, Size: n.Size, Age: n.Age}
		entry.Text = func() (text string) {
			if unread > 0 {
				text, _ = n.Text()
				unread -= len(text)
			}
			return text
		}
		if rel != "" {
			entry.Path = Join(root, rel)
			entry.Depth = strings.Count(rel, "/") + 1
		}
		enter := f.Visit(entry)
		// Nothing can be lost in node_modules, and it is most of the disk.
		if enter && rel != "" && filekind.Generated(rel) {
			return effort == shell.Thorough && !w.ToolsOwn(n)
		}
		return enter
	})
	return done && unread > 0
}

// ignoredSecret stands in for Ignored: of ignored files only secrets change a
// verdict, and asking git is slow.
func (w *Local) ignoredSecret(n Node) bool {
	return n.IsFile() && filekind.Secret(n.Path) && w.Ignored(n)
}

// Members returns the names in an archive, and whether they can be known.
func (w *Local) Members(name string) ([]string, bool) {
	n := w.Find("/", name, Follow)
	if n.origin == "" || n.data != nil {
		return nil, false
	}
	return archive.List(w.ctx, filepath.FromSlash(n.origin))
}
