package inline

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

type tokenKind uint8

const (
	end      tokenKind = iota
	word               // a name, a keyword or a number
	symbol             // an operator, a bracket, or a line's end
	verbatim           // a string with nothing interpolated
	template           // a string with interpolation
	backtick           // a template that a shell runs
	words              // qw(a b) and %w[a b]
	opaque             // a regular expression or a heredoc
)

type token struct {
	kind tokenKind
	text string
}

func (t token) is(text string) bool { return t.text == text && (t.kind == symbol || t.kind == word) }

type lexer struct {
	lang    Lang
	rest    string
	last    token
	heredoc string // the word that ends a text which starts on the next line
}

func (l *lexer) scan() token {
	l.last = l.token()
	return l.last
}

func (l *lexer) token() token {
	l.skipBlanks()
	if l.rest == "" {
		return token{}
	}
	perlish := l.lang == Ruby || l.lang == Perl
	switch c := l.rest[0]; {
	case c == '\n' && l.heredoc != "":
		for l.rest != "" && strings.TrimSpace(l.until("\n")) != l.heredoc {
		}
		l.heredoc = ""
		return token{symbol, "\n"}
	case c == '`' && perlish:
		return token{backtick, l.quoted()}
	case c == '`' || c == '"' && perlish:
		return token{template, l.quoted()}
	case c == '"' || c == '\'':
		return token{verbatim, l.quoted()}
	case c == '/' && l.lang != Python && l.wantsOperand():
		return token{opaque, l.quoted()}
	case c == '%' && l.lang == Ruby && len(l.rest) > 2 && strings.IndexByte("wqQxr", l.rest[1]) >= 0 && isDelimiter(l.rest[2]):
		return l.quoteLike("q" + l.take(2)[1:])
	case perlish && l.at("<<"):
		tag := strings.TrimLeft(l.rest[2:min(len(l.rest), 64)], `~-'"`)
		if n := wordLength(tag); n > 0 && 'A' <= tag[0] && tag[0] <= 'Z' {
			l.heredoc, l.rest = tag[:n], strings.TrimLeft(strings.TrimLeft(l.rest[2:], `~-'"`)[n:], `'"`)
			return token{kind: opaque}
		}
	case l.lang == Perl && (l.at("$#") || l.at(`$"`) || l.at("$'")):
		return token{word, l.take(2)}
	case l.at("::") || l.at("?.") || l.at("->") && l.lang == Perl:
		l.take(2)
		return token{symbol, "."}
	case c == '.' && l.lang == Perl:
		l.take(1)
		return token{symbol, "+"}
	case l.at("==") || l.at("=>") || l.at("=~") || l.at("!=") || l.at("<=") || l.at(">=") || l.at("+="):
		return token{symbol, l.take(2)}
	}
	n := wordLength(l.rest)
	if n == 0 {
		return token{symbol, l.take(1)}
	}
	switch text := l.take(n); {
	case l.lang == Python && n <= 2 && strings.Trim(text, "rRbBfFuU") == "" && (l.at(`"`) || l.at("'")):
		if strings.ContainsAny(text, "fF") {
			return token{template, l.quoted()}
		}
		return token{verbatim, l.quoted()}
	case l.lang == Perl && plain.Listed("q qq qw qx qr m s tr y", text) && l.rest != "" && isDelimiter(l.rest[0]):
		return l.quoteLike(text)
	default:
		return token{word, text}
	}
}

func (l *lexer) skipBlanks() {
	for l.rest != "" {
		switch c := l.rest[0]; {
		case c == ' ' || c == '\t' || c == '\r':
			l.take(1)
		case l.at("\\\n"):
			l.take(2)
		case c == '#' && l.lang != Node, l.lang == Node && l.at("//"):
			line, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(line))
		case l.lang == Node && l.at("/*"):
			l.until("*/")
		default:
			return
		}
	}
}

// wantsOperand tells the slash of a regular expression from that of a division.
func (l *lexer) wantsOperand() bool {
	if l.last.kind == word {
		return plain.Listed("return if unless and or not when split grep in system", l.last.text)
	}
	return l.last.kind == end || l.last.kind == symbol && !strings.ContainsAny(l.last.text, ")]}<")
}

// quoteLike reads what follows one of Perl's quoting operators.
func (l *lexer) quoteLike(operator string) token {
	opener := l.rest
	text := l.quoted()
	switch operator {
	case "q":
		return token{verbatim, text}
	case "qq", "qQ":
		return token{template, text}
	case "qw":
		return token{words, text}
	case "qx":
		return token{backtick, text}
	case "s", "tr", "y":
		if !strings.ContainsAny(opener[:1], "([{<") { // the closing delimiter opens the replacement
			l.rest = opener[min(1+len(text), len(opener)):]
		}
		if l.rest != "" {
			l.quoted()
		}
	}
	return token{kind: opaque}
}

// quoted passes a string, whatever its delimiter, and returns what it holds.
func (l *lexer) quoted() string {
	closer := l.take(1)
	if i := strings.Index("([{<", closer); i >= 0 {
		closer = ")]}>"[i : i+1]
	} else if l.lang == Python && l.at(closer+closer) {
		closer += l.take(2)
	}
	oneLine := len(closer) == 1 && closer != "`" && (l.lang == Python || l.lang == Node)
	for i := 0; i < len(l.rest); i++ {
		switch c := l.rest[i]; {
		case c == '\\':
			i++
		case c == closer[0] && strings.HasPrefix(l.rest[i:], closer):
			return l.take(i + len(closer))[:i]
		case c == '\n' && oneLine: // a quote that was misread spoils no more than its line
			return l.take(i)
		}
	}
	return l.take(len(l.rest))
}

func isDelimiter(c byte) bool { return strings.IndexByte(`/([{<|!#'"`, c) >= 0 }

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c < 0x80 && c != '_' && c != '$' && (c != '@' || i > 0) && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.rest, prefix) }

func (l *lexer) take(n int) (text string) {
	text, l.rest = l.rest[:n], l.rest[n:]
	return text
}

func (l *lexer) until(closer string) (text string) {
	text, l.rest, _ = strings.Cut(l.rest, closer)
	return text
}
