package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/effect"
	"github.com/snaphook/snaphook/internal/filekind"
	"github.com/snaphook/snaphook/internal/shell"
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
			if (s.exists() || !j.afar(s.path)) && j.walk(s, limit, finder(f, root.Text, &unread)) && unread > 0 {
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
func finder(f *effect.Find, root string, unread *int) func(spot, string) bool {
	return func(s spot, rel string) bool {
		entry := effect.Entry{Path: root, Folder: s.kind == shell.Folder, Empty: s.empty, Text: func() (text string) {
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

func (s spot) empty() bool {
	if s.kind == shell.Folder {
		return len(s.names()) == 0
	}
	text, all := s.head(1)
	return text == "" && all && s.data == nil
}

// xargs applies a command to the items of its input.
func (j *judgement) xargs(a *activity, e *effect.Effect) {
	input := a.Stdin
	if e.Path.Text != effect.Stdin {
		input = j.Read(a.Dir, e.Path)
	}
	separators := "\x00\n \t"
	if e.Is(effect.Lines) {
		separators = "\x00\n"
	}
	j.each(a, e.Words, e.What, e.Is(effect.Singly), func(effort shell.Effort) (items []shell.Word) {
		all := input.Read(effort)
		for item := range strings.FieldsFuncSeq(all.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			items = append(items, all.With(strings.Trim(item, `'"`)))
		}
		return items
	})
}

// The reach of a command: what it may do to the files that it is given.
const (
	nothing = iota
	reads
	changes
)

// reach tries a command on an unknown item, so that the disk is not searched
// for the sake of `wc`.
func reach(call shell.Call, words []shell.Word) int {
	call.Args = append(slices.Clip(words), shell.Word{Text: shell.Hole})
	most := nothing
	for _, e := range effect.Of(call) {
		switch e.Kind {
		case effect.Opaque:
		case effect.Show, effect.Print:
			most = reads
		default:
			return changes
		}
	}
	return most
}

// each runs a command on items, which replace its placeholder or follow it.
func (j *judgement) each(a *activity, words []shell.Word, placeholder string, singly bool, list func(shell.Effort) []shell.Word) {
	if len(words) == 0 {
		return
	}
	items := shell.Words(shell.Hole)
	if r := reach(a.Call, words); r != nothing {
		items = list(r == changes)
	}
	run := func(items ...shell.Word) {
		call := a.Call
		call.Stdin, call.Args = shell.Stream{}, nil
		for _, w := range words {
			switch {
			case placeholder != "" && w.Text == placeholder:
				call.Args = append(call.Args, items...)
			case placeholder != "" && strings.Contains(w.Text, placeholder):
				call.Args = append(call.Args, items[0].With(strings.ReplaceAll(w.Text, placeholder, items[0].Text)))
			default:
				call.Args = append(call.Args, w)
			}
		}
		if placeholder == "" {
			call.Args = append(call.Args, items...)
		}
		a.print(j.Run(call).Out)
	}
	// One run on all the items does the same as a run on each, as long as they
	// come last and are not a shell's arguments.
	last := slices.IndexFunc(words, func(w shell.Word) bool { return strings.Contains(w.Text, placeholder) })
	atEnd := placeholder == "" || last == len(words)-1 && words[last].Text == placeholder
	if a.spoken = true; len(items) > 0 && atEnd && !singly && !slices.ContainsFunc(words, func(w shell.Word) bool { return w.Text == "-c" }) {
		run(items...)
		return
	}
	for _, item := range shell.Condense(items) {
		run(item)
	}
}
