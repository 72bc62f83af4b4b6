package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

// search applies a search, such as find or ls, and its actions.
func (ev *evaluator) search(p *process, f *effect.Find) {
	// Output is read later, when the call may have gone on to another folder or machine.
	dir := p.Dir
	on := ev.c.machine
	searched := false
	found := func(action *effect.Action, effort shell.Effort) []shell.Word {
		if !searched {
			searched = true
			if complete := on.Search(dir, f, ev.c.effort(effort)); !complete {
				ev.c.skimmed = true
			}
		}
		return action.Paths
	}
	// One search serves all the actions, so it is thorough if any may destroy.
	for i := range f.Actions {
		if action := &f.Actions[i]; mayChange(p.Call, action) {
			found(action, shell.Thorough)
		}
	}
	for i := range f.Actions {
		action := &f.Actions[i]
		items := func(effort shell.Effort) []shell.Word { return found(action, effort) }
		switch action.Kind {
		case effect.Delete:
			for _, name := range action.Paths {
				if ev.c.ctx.Err() != nil {
					ev.halted = outOfTime
					return
				}
				on.apply(ev.c, p, &effect.Effect{Kind: effect.Delete, Flags: action.Flags, Path: name})
			}
		case effect.Each:
			ev.runOnItems(p, template{words: action.Words, placeholder: "{}"}, items)
		default:
			p.print(listing(items, action.Names))
		}
	}
}

func mayChange(call shell.Call, action *effect.Action) bool {
	return action.Kind == effect.Delete || action.Kind == effect.Each && reachOf(call, action.Words) == changes
}

// listing returns paths, or just their last parts, a line each.
func listing(paths func(shell.Effort) []shell.Word, baseOnly bool) shell.Stream {
	return shell.Stream{Source: func(effort shell.Effort) string {
		var text strings.Builder
		for _, name := range paths(effort) {
			if baseOnly {
				name.Text = path.Base(name.Text)
			}
			text.WriteString(name.Text + "\n")
		}
		return text.String()
	}}
}

// xargs applies a command to the items of its input.
func (ev *evaluator) xargs(p *process, e *effect.Effect) {
	input := p.Stdin
	if e.Path.Text != effect.Stdin {
		input = read(ev.c, p.Dir, e.Path)
	}
	separators := "\x00\n \t"
	if e.Is(effect.Lines) {
		separators = "\x00\n"
	}
	separates := func(r rune) bool { return strings.ContainsRune(separators, r) }
	t := template{words: e.Words, placeholder: e.What, singly: e.Is(effect.Singly), evenEmpty: e.Is(effect.EvenEmpty)}
	ev.runOnItems(p, t, func(effort shell.Effort) (items []shell.Word) {
		all := input.Read(effort)
		for item := range strings.FieldsFuncSeq(all.Text, separates) {
			items = append(items, all.With(strings.Trim(item, `'"`)))
		}
		return items
	})
}

// reach is what a command may do to the files that it is given.
type reach uint8

const (
	ignores reach = iota
	reads
	changes
)

// reachOf tries a command on an item that may be a secret, so that the disk is
// not searched for the sake of `wc`.
func reachOf(call shell.Call, words []shell.Word) reach {
	call.Args = append(slices.Clip(words), shell.Word{Text: shell.Hole + "/.env"})
	most := ignores
	for _, e := range effect.Of(call) {
		if e.Kind == effect.Show || e.Kind == effect.Print {
			most = reads
		} else if e.Kind != effect.Opaque {
			return changes
		}
	}
	return most
}

// template is a command that is run on items, which replace its placeholder or follow it.
type template struct {
	words       []shell.Word
	placeholder string
	singly      bool // one run for each item
	evenEmpty   bool // with no items it runs once
}

func (t template) fill(items []shell.Word) (args []shell.Word) {
	if t.placeholder == "" {
		return slices.Concat(t.words, items)
	}
	for _, w := range t.words {
		switch {
		case w.Text == t.placeholder:
			args = append(args, items...)
		case strings.Contains(w.Text, t.placeholder):
			args = append(args, items[0].With(strings.ReplaceAll(w.Text, t.placeholder, items[0].Text)))
		default:
			args = append(args, w)
		}
	}
	return args
}

// takesAll reports whether one run on all the items does the same as a run on
// each. It does as long as they come last and are not a shell's arguments.
func (t template) takesAll() bool {
	if t.singly || slices.ContainsFunc(t.words, func(w shell.Word) bool { return w.Text == "-c" }) {
		return false
	}
	if t.placeholder == "" {
		return true
	}
	first := slices.IndexFunc(t.words, func(w shell.Word) bool { return strings.Contains(w.Text, t.placeholder) })
	return first == len(t.words)-1 && t.words[first].Text == t.placeholder
}

// runOnItems runs a template on the items that list returns.
func (ev *evaluator) runOnItems(p *process, t template, list func(shell.Effort) []shell.Word) {
	if len(t.words) == 0 {
		return
	}
	var items []shell.Word
	switch reachOf(p.Call, t.words) {
	case ignores:
		items = shell.Words(shell.Hole)
	case reads:
		items = list(shell.Quick)
	case changes:
		items = list(shell.Thorough)
	}
	p.outputSet = true // with no items there is none
	run := func(items ...shell.Word) {
		p.print(ev.Run(shell.Call{Args: t.fill(items), Dir: p.Dir, Env: p.Env}).Out)
	}
	if len(items) == 0 && t.evenEmpty {
		run()
	}
	if len(items) > 0 && t.takesAll() {
		run(items...)
		return
	}
	for _, item := range shell.Condense(items) {
		run(item)
	}
}
