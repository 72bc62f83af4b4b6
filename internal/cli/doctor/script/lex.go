package script

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

type tokenKind int

const (
	word     tokenKind = iota // a name or a number
	quoted                    // a string, whose text is its content
	operator                  // or a group in brackets, whose text is the opening one
)

type token struct {
	kind  tokenKind
	text  string
	items []token // of a group
	line  int
	// first is true for the first token of a line, which has indent characters before it.
	first  bool
	indent int
}

// is reports whether t is that name or operator.
func (t token) is(text string) bool { return t.kind != quoted && t.text == text }

// among reports whether t is one of the names or operators, which are between spaces.
func (t token) among(list string) bool { return t.kind != quoted && plain.Listed(list, t.text) }

// spell returns tokens roughly as they were written.
func spell(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		switch {
		case t.kind == quoted:
			b.WriteString(`"` + t.text + `"`)
		case t.kind == word && b.Len() > 0 && !strings.HasSuffix(b.String(), "."):
			b.WriteString(" " + t.text)
		case t.is("{"):
			b.WriteString("{}")
		default:
			b.WriteString(t.text + spell(t.items))
		}
	}
	return b.String()
}

func isNameChar(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isName(text string) bool {
	return text != "" && !strings.HasPrefix(text, "_") && !strings.ContainsFunc(text, func(r rune) bool {
		return !isNameChar(r)
	})
}

// lexer splits the languages of C's and Python's families into tokens. It
// accepts anything, since a hook may use syntax that is newer than this.
type lexer struct {
	*language
	rest      string
	line      int
	lineStart int // the length of rest at the start of the line, or -1 after its first token
}

const maxNesting = 100

func lex(text string, lang *language, line int) (tokens []token) {
	l := lexer{language: lang, rest: text, line: line, lineStart: len(text)}
	for l.rest != "" { // a stray closing bracket ends only one round
		tokens = append(tokens, l.group(0)...)
	}
	return tokens
}

// take removes and returns the next n bytes.
func (l *lexer) take(n int) string {
	text := l.rest[:min(n, len(l.rest))]
	l.rest = l.rest[len(text):]
	l.line += strings.Count(text, "\n")
	return text
}

// takeTo removes what comes before the next end, or all.
func (l *lexer) takeTo(end string) {
	before, _, _ := strings.Cut(l.rest, end)
	l.take(len(before))
}

// group returns the tokens up to a closing bracket.
func (l *lexer) group(depth int) (tokens []token) {
	for l.skipSpace(); l.rest != ""; l.skipSpace() {
		t := token{kind: operator, line: l.line, first: l.lineStart >= 0, indent: l.lineStart - len(l.rest)}
		l.lineStart = -1
		switch c := l.rest[0]; {
		case strings.IndexByte(")]}", c) >= 0:
			l.take(1)
			return tokens
		case strings.IndexByte("([{", c) >= 0 && depth < maxNesting:
			t.text = l.take(1)
			t.items = l.group(depth + 1)
		case c == '/' && l.regexps && !endsValue(tokens):
			t.kind = quoted
			t.text = l.regexp()
		default:
			t.kind, t.text = l.simple()
		}
		tokens = append(tokens, t)
	}
	return tokens
}

func (l *lexer) skipSpace() {
	for l.rest != "" {
		switch {
		case l.rest[0] == '\n':
			l.take(1)
			l.lineStart = len(l.rest)
		case l.rest[0] <= ' ':
			l.take(1)
		case strings.HasPrefix(l.rest, "\\\n"):
			l.take(2)
		case strings.HasPrefix(l.rest, l.comment), strings.HasPrefix(l.rest, "#!"):
			l.takeTo("\n")
		case l.braces && strings.HasPrefix(l.rest, "/*"):
			l.takeTo("*/")
			l.take(2)
		default:
			return
		}
	}
}

// endsValue reports whether a slash after tokens divides.
func endsValue(tokens []token) bool {
	if len(tokens) == 0 {
		return false
	}
	last := tokens[len(tokens)-1]
	return last.kind != operator && !last.is("return") || last.among("( [")
}

func (l *lexer) regexp() string {
	inClass := false
	end := 1
	for ; end < len(l.rest) && l.rest[end] != '\n' && (inClass || l.rest[end] != '/'); end++ {
		switch l.rest[end] {
		case '\\':
			end++
		case '[', ']':
			inClass = l.rest[end] == '['
		}
	}
	l.take(end + 1)
	return Hole
}

// simple reads a string, a word or an operator.
func (l *lexer) simple() (tokenKind, string) {
	end := strings.IndexFunc(l.rest, func(r rune) bool { return !isNameChar(r) && r != '$' })
	if end < 0 {
		end = len(l.rest)
	}
	prefix := strings.ToLower(l.rest[:min(end, 3)])
	opensString := end < len(l.rest) && strings.IndexByte("\"'`", l.rest[end]) >= 0
	switch {
	case opensString && (end == 0 || plain.Listed("f r b u fr rf br rb", prefix)):
		l.take(end)
		return quoted, l.string(prefix)
	case end > 0:
		return word, l.take(end)
	}
	for op := range strings.FieldsSeq("=== !== ... => == != <= >= += -= || && ?? ?. := -> ** //") {
		if strings.HasPrefix(l.rest, op) {
			return operator, l.take(len(op))
		}
	}
	_, size := utf8.DecodeRuneInString(l.rest)
	return operator, l.take(size)
}

// string reads a string's content, with a Hole for each interpolation.
func (l *lexer) string(prefix string) string {
	quote := l.rest[:1]
	if triple := strings.Repeat(quote, 3); !l.braces && strings.HasPrefix(l.rest, triple) {
		quote = triple
	}
	l.take(len(quote))
	formatted := strings.Contains(prefix, "f")
	oneLine := quote == `"` || quote == "'"
	var b strings.Builder
	for l.rest != "" && !strings.HasPrefix(l.rest, quote) {
		switch {
		case oneLine && l.rest[0] == '\n':
			return b.String()
		case l.rest[0] == '\\':
			b.WriteString(unescape(l.take(2)))
		case formatted && plain.HasPrefix(l.rest, "{{", "}}"):
			b.WriteString(l.take(2)[:1])
		case formatted && l.rest[0] == '{', quote == "`" && strings.HasPrefix(l.rest, "${"):
			l.skipInterpolation()
			b.WriteString(Hole)
		default:
			b.WriteString(l.take(1))
		}
	}
	l.take(len(quote))
	return b.String()
}

func (l *lexer) skipInterpolation() {
	l.takeTo("{")
	for open := 0; l.rest != ""; {
		switch l.take(1) {
		case "{":
			open++
		case "}":
			open--
		}
		if open == 0 {
			return
		}
	}
}

func unescape(pair string) string {
	switch pair {
	case `\n`:
		return "\n"
	case `\t`:
		return "\t"
	case `\"`, `\'`, `\\`, "\\`":
		return pair[1:]
	}
	return pair
}
