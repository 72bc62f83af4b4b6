package sql

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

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
	plain.Cursor
}

// next returns the next token; first says that it starts a statement.
func (l *lexer) next(first bool) token {
	for l.skipComment() {
	}
	if l.Rest == "" {
		return token{}
	}
	switch c := l.Rest[0]; {
	case c == '\\' && l.dialect != Mongo, c == '.' && first && l.dialect == SQLite:
		if l.dialect == MySQL && !l.At(`\.`) && !l.At(`\!`) { // \G and its like end a statement
			l.Take(2)
			return token{symbol, ";"}
		}
		return token{meta, l.TakePast("\n")}
	case c == '\'' || c == '"' && (l.dialect == MySQL || l.dialect == Mongo):
		return token{literal, l.quoted(l.dialect == MySQL || l.dialect == Mongo)}
	case c == '"' || c == '`':
		return token{name, l.quoted(false)}
	case c|0x20 == 'e' && l.dialect == Postgres && strings.HasPrefix(l.Rest[1:], "'"):
		l.Take(1)
		return token{literal, l.quoted(true)}
	case c == '$' && l.dialect == Postgres:
		if n := 1 + plain.NameLength(l.Rest[1:]); strings.HasPrefix(l.Rest[n:], "$") {
			return token{literal, l.TakePast(l.Take(n + 1))}
		}
	}
	n := plain.NameLength(l.Rest)
	if n == 0 {
		return token{symbol, l.Take(1)}
	}
	t := token{word, l.Take(n)}
	if first && l.dialect == MySQL && t.is("source system delimiter") {
		n := strings.IndexAny(l.Rest, ";\n")
		if n < 0 {
			n = len(l.Rest)
		}
		return token{meta, t.text + l.Take(n)}
	}
	return t
}

// skipComment passes blanks and at most one comment, and reports whether there was one.
func (l *lexer) skipComment() bool {
	for l.Rest != "" && l.Rest[0] <= ' ' {
		l.Take(1)
	}
	switch {
	case l.dialect == Mongo && l.At("//"), l.dialect == MySQL && l.At("#"),
		l.dialect != Mongo && l.At("--") && (l.dialect != MySQL || len(l.Rest) == 2 || l.Rest[2] <= ' '):
		l.TakePast("\n")
	case l.dialect == MySQL && l.At("/*!"): // MySQL runs what such a comment holds
		l.Rest = strings.TrimLeft(l.Rest[3:], "0123456789")
	case l.At("/*"):
		l.Take(2)
		for depth := 1; depth > 0 && l.Rest != ""; l.Take(1) {
			if l.At("*/") {
				depth--
				l.Take(1)
			} else if l.At("/*") && l.dialect == Postgres {
				depth++
				l.Take(1)
			}
		}
	default:
		return false
	}
	return true
}

// quoted passes a string or a quoted name and returns what is between the quotes.
func (l *lexer) quoted(backslashes bool) string {
	quote := l.Take(1)[0]
	for i := 0; i < len(l.Rest); i++ {
		switch c := l.Rest[i]; {
		case c == '\\' && backslashes, c == quote && i+1 < len(l.Rest) && l.Rest[i+1] == quote:
			i++
		case c == quote:
			return l.Take(i + 1)[:i]
		}
	}
	return l.Take(len(l.Rest))
}
