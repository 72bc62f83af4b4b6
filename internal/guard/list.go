package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Glob returns the names that match a pattern. A ** reaches any depth, as it
// does in zsh. If there is too much to look through, the name stays unknown.
func (j *judgement) Glob(dir, pattern string) []string {
	if j.remote || !known(dir) && !shell.IsAbs(pattern) {
		return nil
	}
	names, budget := []string{""}, thoroughWalk/4
	parts := strings.Split(pattern, "/")
	for i, part := range parts {
		end := "/"
		if i == len(parts)-1 {
			end = ""
		}
		var next []string
		matches := shell.Matcher(part)
		for _, prefix := range names {
			if !strings.ContainsAny(part, `*?[\`) {
				next = append(next, prefix+part+end)
				continue
			}
			deep := part == "**" && end != ""
			done := j.walk(j.disk.find(dir, prefix+".", follow), budget, func(s spot, rel string) bool {
				switch budget--; {
				case rel == "":
					if deep {
						next = append(next, prefix)
					}
					return true
				case strings.HasPrefix(path.Base(rel), ".") && !strings.HasPrefix(strings.TrimPrefix(part, `\`), "."):
					return false
				case deep && s.kind == shell.Folder, !deep && matches(rel):
					next = append(next, prefix+rel+end)
				}
				return deep
			})
			if !done {
				return []string{strings.ReplaceAll(pattern, "*", shell.Hole)}
			}
		}
		names = next
	}
	return slices.DeleteFunc(names, func(name string) bool {
		s := j.disk.find(dir, name, nofollow)
		return !s.exists() || strings.HasSuffix(name, "/") && s.kind != shell.Folder
	})
}

// list applies a search: find, ls and their like.
func (j *judgement) list(a *activity, f *effect.Find) {
	dir, remote := a.Dir, j.remote
	var searched bool
	search := func(effort shell.Effort) {
		if !searched {
			searched = true
			j.search(dir, f, effort, remote)
		}
	}
	// The search that may destroy goes first, so that it is thorough.
	for _, action := range f.Actions {
		if action.Kind == effect.Delete || action.Kind == effect.Each && reach(a.Call, action.Words) == changes {
			search(shell.Thorough)
		}
	}
	for i := range f.Actions {
		switch action := &f.Actions[i]; action.Kind {
		case effect.Delete:
			for _, name := range action.Paths {
				j.delete(dir, name, action.Flags|whole(name))
			}
		case effect.Each:
			j.each(a, action.Words, "{}", false, func(effort shell.Effort) []shell.Word { search(effort); return action.Paths })
		default:
			a.print(shell.Stream{Source: func(effort shell.Effort) string {
				search(effort)
				var text strings.Builder
				for _, name := range action.Paths {
					if action.Names {
						name.Text = path.Base(name.Text)
					}
					text.WriteString(name.Text + "\n")
				}
				return text.String()
			}})
		}
	}
}

// whole returns the flag for a word that stands for all that is in a folder.
func whole(name shell.Word) effect.Flag {
	if name.Glob != "" {
		return effect.Recursive
	}
	return 0
}

// search walks the disk and fills in the paths of f's actions.
func (j *judgement) search(dir string, f *effect.Find, effort shell.Effort, remote bool) {
	limit := quickWalk
	if effort == shell.Thorough {
		limit = thoroughWalk
	}
	for _, root := range f.Roots {
		rest := root.With(join(root.Text, f.Rest))
		abs := shell.Abs(dir, root.Text)
		switch where := j.place(path.Clean(abs)); {
		case !known(abs):
		case !f.Narrow && effort == shell.Thorough && where >= atRoot && where != atProject:
			rest.Text, rest.Glob = join(root.Text, "*"), "*"
		case !remote:
			s := j.disk.find(dir, root.Text, nofollow)
			// A folder far from home that is missing here may be there when the command runs.
			unread := limit * bytesPerEntry
			if (s.exists() || !j.afar(s.path)) && j.walk(s, limit, j.finder(f, root.Text, &unread)) && unread > 0 {
				continue
			}
		}
		for i := range f.Actions {
			f.Actions[i].Paths = append(f.Actions[i].Paths, rest)
		}
	}
}

// bytesPerEntry turns the limit of a walk into one for the text that it reads.
const bytesPerEntry = 20

// finder returns a visitor for a search that may read so many bytes of files.
func (j *judgement) finder(f *effect.Find, root string, unread *int) func(spot, string) bool {
	return func(s spot, rel string) bool {
		// Of ignored files only secrets change a verdict, and asking git is slow.
		if f.SkipIgnored && rel != "" && s.kind == shell.File && filekind.Secret(s.path) && j.ignored(s) {
			return false
		}
		entry := effect.Entry{Path: root, Folder: s.kind == shell.Folder, Link: s.link != "", Empty: s.empty, Size: s.size, Text: func() (text string) {
			if *unread > 0 {
				text, _ = s.head(maxRead)
				*unread -= len(text)
			}
			return text
		}}
		if rel != "" {
			entry.Path, entry.Depth = join(root, rel), strings.Count(rel, "/")+1
		}
		// Nothing can be lost in node_modules, and it is most of the disk.
		return s.exists() && f.Visit(entry) && (rel == "" || !filekind.Generated(rel))
	}
}
