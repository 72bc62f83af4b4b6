package guard

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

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
	defer func(was bool) { j.sweeping = was }(j.sweeping)
	j.sweeping = slices.ContainsFunc(items, func(w shell.Word) bool { return !filekind.Secret(w.Text) && !filekind.Template(w.Text) })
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
