package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// This file reads the programs that run a command for each of some items.

func xargs(u *use) {
	e := Effect{Kind: Each, Path: stdin, Words: u.operands, What: u.text("-I -J --replace")}
	if e.What == "" && u.has("-i --replace") {
		e.What = "{}"
	}
	if file, ok := u.value("-a --arg-file"); ok {
		e.Path = file
	}
	if len(e.Words) == 0 {
		u.show([]shell.Word{e.Path}, Effect{})
		return
	}
	e.Flags = when(u.has("-0 -d --null --delimiter") || e.What != "", Lines) | when(u.has("-n -L --max-args"), Singly)
	e.Flags |= when(e.What == "" && !u.has("-r --no-run-if-empty"), EvenEmpty)
	u.add(e)
}

// parallel joins its words into a line for a shell.
func parallel(u *use) {
	words := u.operands
	items := []shell.Word(nil)
	if i := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == ":::" }); i >= 0 {
		items = words[i+1:]
		words = words[:i]
	}
	line := shell.Concat(words, " ")
	placeholder := cmp.Or(u.text("-I"), "{}")
	switch {
	case len(words) == 0:
		line.Text = `eval "$1"`
	case strings.Contains(line.Text, placeholder):
		line.Text = strings.ReplaceAll(line.Text, placeholder, `"$1"`)
	default:
		line.Text += ` "$1"`
	}
	command := []shell.Word{{Text: "sh"}, {Text: "-c"}, line, {Text: "sh"}}
	if items == nil {
		u.add(Effect{Kind: Each, Flags: Lines | Singly, Path: stdin, Words: command})
	}
	for _, item := range shell.Condense(items) {
		u.exec(Effect{Words: append(slices.Clip(command), item)})
	}
}

// zargs is zsh's xargs, whose items come before the command.
func zargs(u *use) {
	if end := slices.Index(shell.Texts(u.operands), "--"); end >= 0 {
		u.exec(Effect{Words: slices.Concat(u.from(end+1), u.operands[:end])})
	}
}
