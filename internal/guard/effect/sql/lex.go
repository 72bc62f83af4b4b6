package sql

import "strings"

type tokenKind uint8

const (
	end     tokenKind = iota
	word              // a keyword, a name or a number
	name              // a quoted name
	literal           // a string, without its quotes
	symbol            // any other one byte
	meta              // a line for the client itself, such as \i file or .read file
)

type token struct {
	kind tokenKind
	text string
}

// is reports whether t is one of the keywords or symbols, which spaces separate.
func (t token) is(list string) bool {
	if t.kind != word && t.kind != symbol {
		return false
	}
	for item := range strings.SplitSeq(list, " ") {
		if len(item) == len(t.text) && strings.EqualFold(item, t.text) {
			return true
		}
	}
	return false
}

type lexer struct {
	dialect Dialect
	rest    string
}

// next returns the next token; first says that it starts a statement.
func (l *lexer) next(first bool) token {
	for l.skipComment() {
	}
	if l.rest == "" {
		return token{}
	}
	switch c := l.rest[0]; {
	case c == '\\' && l.dialect != Mongo, c == '.' && first && l.dialect == SQLite:
		if l.dialect == MySQL && !l.at(`\.`) && !l.at(`\!`) { // \G and its like end a statement
			l.take(2)
			return token{symbol, ";"}
		}
		return token{meta, l.until("\n")}
	case c == '\'' || c == '"' && (l.dialect == MySQL || l.dialect == Mongo):
		return token{literal, l.quoted(l.dialect == MySQL || l.dialect == Mongo)}
	case c == '"' || c == '`':
		return token{name, l.quoted(false)}
	case c|0x20 == 'e' && l.dialect == Postgres && strings.HasPrefix(l.rest[1:], "'"):
		l.take(1)
		return token{literal, l.quoted(true)}
	case c == '$' && l.dialect == Postgres:
		if n := 1 + wordLength(l.rest[1:]); strings.HasPrefix(l.rest[n:], "$") {
			return token{literal, l.until(l.take(n + 1))}
		}
	}
	n := wordLength(l.rest)
	if n == 0 {
		return token{symbol, l.take(1)}
	}
	t := token{word, l.take(n)}
	if first && l.dialect == MySQL && t.is("source system delimiter") {
		n := strings.IndexAny(l.rest, ";\n")
		if n < 0 {
			n = len(l.rest)
		}
		return token{meta, t.text + l.take(n)}
	}
	return t
}

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c < 0x80 && c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}

// skipComment passes blanks and at most one comment, and reports whether there was one.
func (l *lexer) skipComment() bool {
	for l.rest != "" && l.rest[0] <= ' ' {
		l.take(1)
	}
	switch {
	case l.dialect == Mongo && l.at("//"), l.dialect == MySQL && l.at("#"),
		l.dialect != Mongo && l.at("--") && (l.dialect != MySQL || len(l.rest) == 2 || l.rest[2] <= ' '):
		l.until("\n")
	case l.dialect == MySQL && l.at("/*!"): // MySQL runs what such a comment holds
		l.rest = strings.TrimLeft(l.rest[3:], "0123456789")
	case l.at("/*"):
		l.take(2)
		for depth := 1; depth > 0 && l.rest != ""; l.take(1) {
			if l.at("*/") {
				depth--
				l.take(1)
			} else if l.at("/*") && l.dialect == Postgres {
				depth++
				l.take(1)
			}
		}
	default:
		return false
	}
	return true
}

// quoted passes a string or a quoted name and returns what is between the quotes.
func (l *lexer) quoted(backslashes bool) string {
	quote := l.take(1)[0]
	for i := 0; i < len(l.rest); i++ {
		switch c := l.rest[i]; {
		case c == '\\' && backslashes, c == quote && i+1 < len(l.rest) && l.rest[i+1] == quote:
			i++
		case c == quote:
			return l.take(i + 1)[:i]
		}
	}
	return l.take(len(l.rest))
}

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.rest, prefix) }

func (l *lexer) take(n int) (text string) {
	n = min(n, len(l.rest))
	text, l.rest = l.rest[:n], l.rest[n:]
	return text
}

func (l *lexer) until(closer string) (text string) {
	text, l.rest, _ = strings.Cut(l.rest, closer)
	return text
}
