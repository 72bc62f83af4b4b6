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
	lang Lang
	plain.Cursor
	last    token
	heredoc string // the word that ends a text which starts on the next line
}

func (l *lexer) scan() token {
	l.last = l.token()
	return l.last
}

func (l *lexer) token() token {
	l.skipBlanks()
	if l.Rest == "" {
		return token{}
	}
	perlish := l.lang == Ruby || l.lang == Perl
	switch c := l.Rest[0]; {
	case c == '\n' && l.heredoc != "":
		for l.Rest != "" && strings.TrimSpace(l.TakePast("\n")) != l.heredoc {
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
	case c == '%' && l.lang == Ruby && isPercentLiteral(l.Rest):
		return l.quoteLike("q" + l.Take(2)[1:])
	case perlish && l.At("<<"):
		tag := strings.TrimLeft(l.Rest[2:min(len(l.Rest), 64)], `~-'"`)
		if n := wordLength(tag); n > 0 && 'A' <= tag[0] && tag[0] <= 'Z' {
			l.heredoc = tag[:n]
			l.Rest = strings.TrimLeft(strings.TrimLeft(l.Rest[2:], `~-'"`)[n:], `'"`)
			return token{kind: opaque}
		}
	case l.lang == Perl && (l.At("$#") || l.At(`$"`) || l.At("$'")):
		return token{word, l.Take(2)}
	case l.At("::") || l.At("?.") || l.At("->") && l.lang == Perl:
		l.Take(2)
		return token{symbol, "."}
	case c == '$' && l.lang == Python: // R's
		l.Take(1)
		return token{symbol, "."}
	case c == '.' && l.lang == Perl:
		l.Take(1)
		return token{symbol, "+"}
	case l.At("==") || l.At("=>") || l.At("=~") || l.At("!=") || l.At("<=") || l.At(">=") || l.At("+="):
		return token{symbol, l.Take(2)}
	}
	n := wordLength(l.Rest)
	if n == 0 {
		return token{symbol, l.Take(1)}
	}
	switch text := l.Take(n); {
	case l.lang == Python && n <= 2 && strings.Trim(text, "rRbBfFuU") == "" && (l.At(`"`) || l.At("'")):
		if strings.ContainsAny(text, "fF") {
			return token{template, l.quoted()}
		}
		return token{verbatim, l.quoted()}
	case l.lang == Perl && plain.Listed("q qq qw qx qr m s tr y", text) && l.Rest != "" && isDelimiter(l.Rest[0]):
		return l.quoteLike(text)
	default:
		if l.lang == Ruby && l.At("!") && !l.At("!=") { // destroy! does as destroy does
			l.Take(1)
		}
		return token{word, text}
	}
}

func (l *lexer) skipBlanks() {
	for l.Rest != "" {
		switch c := l.Rest[0]; {
		case c == ' ' || c == '\t' || c == '\r':
			l.Take(1)
		case l.At("\\\n"):
			l.Take(2)
		case c == '#' && l.lang != Node, l.lang == Node && l.At("//"):
			line, _, _ := strings.Cut(l.Rest, "\n")
			l.Take(len(line))
		case l.lang == Node && l.At("/*"):
			l.TakePast("*/")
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
	opener := l.Rest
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
			l.Rest = opener[min(1+len(text), len(opener)):]
		}
		if l.Rest != "" {
			l.quoted()
		}
	}
	return token{kind: opaque}
}

// quoted passes a string, whatever its delimiter, and returns what it holds.
func (l *lexer) quoted() string {
	closer := l.Take(1)
	if i := strings.Index("([{<", closer); i >= 0 {
		closer = ")]}>"[i : i+1]
	} else if l.lang == Python && l.At(closer+closer) {
		closer += l.Take(2)
	}
	oneLine := len(closer) == 1 && closer != "`" && (l.lang == Python || l.lang == Node)
	for i := 0; i < len(l.Rest); i++ {
		switch c := l.Rest[i]; {
		case c == '\\':
			i++
		case c == closer[0] && strings.HasPrefix(l.Rest[i:], closer):
			return l.Take(i + len(closer))[:i]
		case c == '\n' && oneLine: // a quote that was misread spoils no more than its line
			return l.Take(i)
		}
	}
	return l.Take(len(l.Rest))
}

func isDelimiter(c byte) bool { return strings.IndexByte(`/([{<|!#'"`, c) >= 0 }

// isPercentLiteral recognises Ruby's %w[a b] and its kin.
func isPercentLiteral(text string) bool {
	return len(text) > 2 && strings.IndexByte("wqQxr", text[1]) >= 0 && isDelimiter(text[2])
}

// wordLength counts a variable's sigil as a part of its name.
func wordLength(text string) int {
	for i := range len(text) {
		sigil := text[i] == '$' || text[i] == '@' && i == 0
		if !sigil && !plain.InName(text[i]) {
			return i
		}
	}
	return len(text)
}
