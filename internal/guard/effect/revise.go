package effect

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/inline"
	"github.com/snaphook/snaphook/internal/guard/effect/patch"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// A Revision is what an [Edit] does. Given the file's text, it returns a part
// of that text, or all of it, and what takes that part's place.
type Revision func(text string) (old, revised string)

// edit adds an [Edit] of each file.
func (u *use) edit(files []shell.Word, revise Revision) {
	for _, file := range files {
		u.add(Effect{Kind: Edit, Path: file, Revise: revise})
	}
}

func rewriting(content string) Revision {
	return func(text string) (string, string) { return text, content }
}

// replacing works in the file's text where it can, so that whole lines come out.
func replacing(old, revised string) Revision {
	return func(text string) (string, string) {
		if old == "" || !strings.Contains(text, old) {
			return old, revised
		}
		if strings.Count(text, old)*len(revised) > shell.MaxCommand {
			return text, strings.Replace(text, old, revised, 1)
		}
		return text, strings.ReplaceAll(text, old, revised)
	}
}

// inserting is what inline code is seen to do. It may do more, for which a hole stands.
func inserting(insertions []inline.Insertion) Revision {
	return func(text string) (string, string) {
		revised := text
		var added strings.Builder
		for _, in := range insertions {
			if in.Replaces != "" && len(revised) < shell.MaxCommand && strings.Contains(revised, in.Replaces) {
				_, revised = replacing(in.Replaces, in.Text)(revised)
			} else {
				added.WriteString(in.Text + "\n")
			}
		}
		return text, added.String() + strings.TrimPrefix(revised+"\n", "\n") + shell.Hole
	}
}

// withRevision gives the edits among an MCP tool's effects the text in its arguments.
func withRevision(effects []Effect, args []tool.Arg) []Effect {
	for i := range effects {
		if effects[i].Kind == Edit {
			effects[i].Revise = ofArguments(args)
		}
	}
	return effects
}

// ofArguments reads the arguments of an MCP tool that writes a file. It is nil if they hold no text.
func ofArguments(args []tool.Arg) Revision {
	var old, revised []string
	for _, a := range args {
		switch key := strings.ToLower(strings.ReplaceAll(a.Key, "_", "")); {
		case plain.Listed("oldtext oldstring oldstr oldcontent search find needle", key):
			old = append(old, a.Value)
		case plain.Listed("content contents text filetext body code", key),
			plain.Listed("newtext newstring newstr newcontent replace repl", key):
			revised = append(revised, a.Value)
		}
	}
	switch {
	case len(revised) == 0:
		return nil
	case len(old) == 0:
		return rewriting(strings.Join(revised, "\n"))
	}
	return replacing(strings.Join(old, "\n"), strings.Join(revised, "\n"))
}

func ofPatch(text string) []Effect {
	var u use
	for _, change := range patch.Parse(text) {
		file := shell.Word{Text: change.Path}
		if change.Op == patch.Delete {
			u.add(Effect{Kind: Delete, Path: file})
			continue
		}
		u.edit([]shell.Word{file}, func(text string) (string, string) {
			if change.Op == patch.Add {
				return text, change.Lines('+')
			}
			return change.Lines('-'), change.Lines('+')
		})
		if change.MoveTo != "" {
			u.add(Effect{Kind: Move, Flags: Onto, Path: file, To: shell.Word{Text: change.MoveTo}})
		}
	}
	return u.effects
}

// applyDiff finds the unified diffs that git apply or patch reads.
func applyDiff(u *use) {
	diffs := u.all("-i --input")
	if Name(u.Args[0].Text) != "patch" { // whose operand is the file to change
		diffs = u.operands
	}
	if u.has("-R --reverse") {
		u.each(Unpatch, 0, orStdin(diffs))
	} else if !u.has("-o -d --directory") { // which put it elsewhere
		u.each(Patch, 0, orStdin(diffs))
	}
	u.add(Effect{Kind: Opaque}) // the diff may be unknown, or do more
}

// OfDiff returns the edits in a unified diff whose paths start with a/ and b/.
func OfDiff(diff string) []Effect {
	var u use
	for _, change := range patch.ParseDiff(diff) {
		u.edit(shell.Words(change.Path), func(string) (string, string) { return change.Lines('-'), change.Lines('+') })
	}
	return u.effects
}
