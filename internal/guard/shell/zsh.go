package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file holds what zsh expands otherwise than bash: a parameter is neither split
// nor globbed, an array counts from 1, and both have more syntax.

// ZshMayDiffer reports whether zsh may read into a script something that bash does
// not. It errs toward yes.
func ZshMayDiffer(script string) bool {
	return strings.ContainsAny(script, "$(!=<") || strings.Contains(script, "print") || strings.Contains(script, "setopt")
}

// setOptions evaluates setopt and unsetopt, to which letter case and underscores mean nothing.
func setOptions(names []Word, on bool, s state) flow {
	for _, w := range names {
		name, negated := strings.CutPrefix(strings.ToLower(strings.ReplaceAll(w.Text, "_", "")), "no")
		switch name {
		case "extendedglob":
			s.excludes = on != negated
		case "errexit":
			s.errexit = on != negated
		case "xtrace":
			s.xtrace = on != negated
		}
	}
	return succeed(s)
}

// element returns the position in a list that a subscript selects, and whether it is known.
func (x *expansion) element(subscript string, length int) (int, bool) {
	n, err := strconv.Atoi(subscript)
	switch {
	case n < 0:
		n += length
	case x.zsh:
		n--
	}
	return n, err == nil
}

// nestedWords returns what the inner part of ${${…}} or ${"$(…)"} yields.
func (x *expansion) nestedWords(part syntax.WordPart) []Word {
	return x.fields([]*syntax.Word{{Parts: []syntax.WordPart{part}}}, x.state)
}

// applyFlags applies the flags of ${(flags)name}, and reports whether the result
// is a list even within quotes.
func applyFlags(words []Word, flags string) (_ []Word, spread bool) {
	for flags != "" {
		flag := flags[0]
		flags = flags[1:]
		separator := "\n"
		if (flag == 's' || flag == 'j') && flags != "" {
			separator, flags, _ = strings.Cut(flags[1:], flags[:1])
		}
		switch flag {
		case '@':
			spread = true
		case 's', 'f':
			spread = true
			words = splitAt(Concat(words, " "), separator)
		case 'j', 'F':
			words = []Word{Concat(words, separator)}
		case 'U':
			words = edit(words, strings.ToUpper)
		case 'L':
			words = edit(words, strings.ToLower)
		default:
			return []Word{Concat(words, "").With(Hole)}, false
		}
	}
	return words, spread
}

func splitAt(w Word, separator string) (words []Word) {
	for text := range strings.SplitSeq(w.Text, separator) {
		if text != "" {
			words = append(words, w.With(text))
		}
	}
	return words
}

// modifiersIn returns the modifiers, such as :h:t, with which the part after a bare $name starts.
func modifiersIn(part syntax.WordPart) (modifiers []string) {
	lit, ok := part.(*syntax.Lit)
	if !ok {
		return nil
	}
	for text := lit.Value; len(text) > 1 && text[0] == ':'; text = text[2:] {
		if !strings.ContainsAny(text[1:2], "htreaAPul") {
			break
		}
		modifiers = append(modifiers, text[1:2])
	}
	return modifiers
}

// modify applies one modifier to a text, as seen from the folder dir.
func modify(text, modifier, dir string) string {
	trimmed := strings.TrimRight(text, "/")
	switch modifier {
	case "h":
		return head(text)
	case "t":
		return trimmed[strings.LastIndex(trimmed, "/")+1:]
	case "r":
		return strings.TrimSuffix(text, path.Ext(text))
	case "e":
		return strings.TrimPrefix(path.Ext(text), ".")
	case "a", "A", "P":
		return path.Clean(Abs(dir, text))
	case "u":
		return strings.ToUpper(text)
	case "l":
		return strings.ToLower(text)
	}
	return Hole
}

// head is dirname, which unlike [path.Dir] leaves the rest as it is spelled.
func head(name string) string {
	dir, _ := path.Split(strings.TrimRight(name, "/"))
	switch trimmed := strings.TrimRight(dir, "/"); {
	case trimmed != "":
		return trimmed
	case strings.HasPrefix(name, "/"):
		return "/"
	}
	return "."
}

// equalsCommand expands =name, the path of a program, at the start of a word.
func (x *expansion) equalsCommand(text string) string {
	name, ok := strings.CutPrefix(text, "=")
	if !ok || name == "" || name[0] == '=' {
		return text
	}
	x.add(Word{Text: Hole + "/"}, true)
	return name
}

// zshPrint returns what the builtin `print` prints.
func zshPrint(args []Word) Word {
	var options string
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") && !strings.HasSuffix(options, "--") {
		options += args[0].Text
		args = args[1:]
	}
	separator := " "
	if strings.Contains(options, "l") {
		separator = "\n"
	}
	w := Concat(args, separator)
	if !strings.Contains(options, "r") {
		w.Text = Unescape(w.Text)
	}
	if !strings.Contains(options, "n") {
		w.Text += "\n"
	}
	return w.With(w.Text)
}
