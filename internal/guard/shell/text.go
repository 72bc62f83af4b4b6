package shell

import (
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// QuoteGlob returns a pattern that matches just text.
func QuoteGlob(text string) string { return pattern.QuoteMeta(text, 0) }

// Matcher returns a test for a shell pattern, in which * also matches a slash.
// A malformed pattern matches only itself, as it does in the shell.
func Matcher(glob string) func(string) bool {
	prefix, suffix, star := strings.Cut(glob, "*")
	if !strings.ContainsAny(prefix+suffix, `*?[\`) { // most are this simple, and compiling is slow
		return func(s string) bool {
			rest, ok := strings.CutPrefix(s, prefix)
			return ok && strings.HasSuffix(rest, suffix) && (star || rest == "")
		}
	}
	if re := compile("^", glob, "$"); re != nil {
		return re.MatchString
	}
	return func(s string) bool { return s == glob }
}

// compile translates a pattern and sets it between two regular expressions.
// It returns nil if the pattern is malformed or not known.
func compile(before, glob, after string) *regexp.Regexp {
	expr, err := pattern.Regexp(glob, 0)
	if err != nil || strings.Contains(glob, Hole) {
		return nil
	}
	re, _ := regexp.Compile("(?s)" + before + "(?:" + expr + ")" + after) // nil on error
	return re
}

func match(glob string, subject Word) Status {
	if glob != "*" && (!subject.Known() || strings.Contains(glob, Hole)) {
		return Either
	}
	return StatusOf(Matcher(glob)(subject.Text))
}

// Unescape interprets backslash escapes as $'…' and printf do.
func Unescape(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var char string
		char, text = escape(after)
		out.WriteString(char)
	}
}

// escape reads what follows a backslash.
func escape(text string) (char, rest string) {
	if text == "" {
		return `\`, ""
	}
	if i := strings.IndexByte(`abefnrtv\'"`, text[0]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v\\'\""[i : i+1], text[1:]
	}
	number, digits, width := text[1:], "0123456789abcdefABCDEF", 2
	base := 16
	switch text[0] {
	case 'x':
	case 'u':
		width = 4
	case 'U':
		width = 8
	default:
		number, digits, width, base = text, "01234567", 3, 8
	}
	field := number[:min(width, len(number))]
	end := len(field) - len(strings.TrimLeft(field, digits))
	n, err := strconv.ParseInt(number[:end], base, 32)
	switch {
	case err != nil:
		return `\`, text
	case width > 3:
		return string(rune(n)), number[end:]
	}
	return string([]byte{byte(n)}), number[end:]
}

// Printed returns the output of echo or printf.
func Printed(program string, args []Word) Word {
	if program == "echo" || len(args) == 0 {
		return echo(args, false)
	}
	return printf(args[0], args[1:])
}

// echo returns what the builtin prints. zsh's reads escapes unless it is told not to.
func echo(args []Word, escapes bool) Word {
	end := "\n"
	for ; len(args) > 0 && len(args[0].Text) > 1 && strings.TrimRight(args[0].Text, "neE") == "-"; args = args[1:] {
		if strings.Contains(args[0].Text, "n") {
			end = ""
		}
		if strings.ContainsAny(args[0].Text, "eE") {
			escapes = strings.Contains(args[0].Text, "e")
		}
	}
	w := Concat(args, " ")
	if escapes {
		w.Text = Unescape(w.Text)
	}
	return w.With(w.Text + end)
}

// printf returns what the builtin prints. Widths and precisions are ignored.
func printf(format Word, args []Word) Word {
	var out strings.Builder
	taint := Concat(args, "").Join(format.Taint)
	for more := true; more; {
		left := len(args)
		for text := Unescape(format.Text); text != ""; {
			before, after, found := strings.Cut(text, "%")
			out.WriteString(before)
			after = strings.TrimLeft(after, "-+ #0123456789.")
			if !found || after == "" {
				break
			}
			switch text = after[1:]; {
			case after[0] == '%':
				out.WriteByte('%')
			case len(args) == 0:
			case after[0] == 'b':
				out.WriteString(Unescape(args[0].Text))
				args = args[1:]
			default:
				out.WriteString(args[0].Text)
				args = args[1:]
			}
		}
		more = len(args) > 0 && len(args) < left && out.Len() < maxText
	}
	return Word{Text: out.String(), Taint: taint}
}
