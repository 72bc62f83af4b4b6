package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script evaluates source text in the current shell.
func (e *evaluator) script(src Word, s state) flow {
	if len(src.Text) > MaxCommand {
		e.Host.Unclear(fmt.Sprintf("it is longer than %d MiB", MaxCommand>>20))
		return either(s)
	}
	if tooDense(src.Text) {
		e.Host.Unclear("it has too many words")
		return either(s)
	}
	// The parser refuses invalid UTF-8, which a shell does not.
	defer restore(&e.zsh, e.zsh)()
	text := strings.ToValidUTF8(src.Text, "\ufffd")
	stmts, err := e.parse(text)
	for range maxMended {
		mended, ok := withoutFailedSubstitution(text, err)
		if !ok {
			break
		}
		text = mended
		stmts, err = e.parse(text)
	}
	refused := src.Known() && unclosedQuote(err)
	if err != nil && !refused {
		e.Host.Unclear("it parses as neither bash nor zsh: " + err.Error())
	}
	defer restore(&e.holes, src.Taint)()
	return e.list(stmts, []state{s})
}

// maxMended bounds how often one text is parsed again.
const maxMended = 4

// unclosedQuote recognises the error at which every shell stops, having run only the statements before it.
func unclosedQuote(err error) bool {
	return syntax.IsIncomplete(err) && strings.HasSuffix(err.Error(), "without closing quote `'`")
}

// withoutFailedSubstitution drops the backquotes that a pattern has by mistake, as
// in "a`|b`". A shell reads them only when it gets there, complains, and runs the rest.
func withoutFailedSubstitution(text string, err error) (string, bool) {
	var failure syntax.ParseError
	if !errors.As(err, &failure) {
		return "", false
	}
	at := min(int(failure.Pos.Offset()), len(text))
	before, opens := strings.CutSuffix(text[:at], "`")
	inside, after, closes := strings.Cut(text[at:], "`")
	if !closes {
		after = inside
	}
	return before + after, opens && strings.HasPrefix(inside, "|") && !strings.Contains(inside, "\n")
}

// parse reads text in the shell's own language or, failing that, in the other:
// which one an agent starts is not always known. It returns the statements before
// the first error.
func (e *evaluator) parse(text string) ([]*syntax.Stmt, error) {
	langs := [2]syntax.LangVariant{syntax.LangBash, syntax.LangZsh}
	if e.zsh {
		langs = [2]syntax.LangVariant{syntax.LangZsh, syntax.LangBash}
	}
	stmts, err := parse(text, langs[0])
	if err == nil {
		return stmts, nil
	}
	other, otherErr := parse(text, langs[1])
	if otherErr == nil {
		e.zsh = true // either it was, or only zsh can run this
		return other, nil
	}
	return stmts, err
}

func parse(text string, lang syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	for stmt, err := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			return stmts, err
		}
		stmts = append(stmts, stmt)
	}
	return stmts, nil
}

// IsProse reports whether text is a short line that neither bash nor zsh would
// take for a command, as "Don't save" is.
func IsProse(text string) bool {
	const longest = 1000
	if len(text) > longest || strings.Contains(text, "\n") {
		return false
	}
	stmts, err := new(evaluator).parse(strings.ToValidUTF8(text, "\ufffd"))
	return err != nil && len(stmts) == 0
}

// maxTokens bounds a syntax tree, which takes some 200 bytes for each.
const maxTokens = 400_000

// tooDense reports whether text has too many tokens to parse. A long command is
// nearly always a heredoc, which is one token but for what it expands.
func tooDense(text string) bool {
	if len(text) <= maxTokens {
		return false
	}
	tokens := 0
	var doc heredocEnd
	for line := range strings.Lines(text) {
		switch {
		case doc.word == "":
			tokens += 1 + countAny(strings.TrimSpace(line), " \t;|&<>(){}$`'\"")
			doc = findHeredoc(line)
		case strings.TrimSpace(line) == doc.word:
			doc = heredocEnd{}
		case !doc.quoted:
			tokens += strings.Count(line, "$") + strings.Count(line, "`")
		}
	}
	return tokens > maxTokens
}

type heredocEnd struct {
	word   string
	quoted bool
}

// findHeredoc returns the end of the heredoc that a line starts, if it does.
func findHeredoc(line string) heredocEnd {
	_, rest, _ := strings.Cut(line, "<<")
	rest = strings.TrimLeft(rest, "- \t")
	if end := strings.IndexAny(rest, " \t\n;|&<>()"); end >= 0 {
		rest = rest[:end]
	}
	word := strings.Trim(rest, `\'"`)
	return heredocEnd{word: word, quoted: word != rest}
}

func countAny(text, bytes string) (n int) {
	for i := range len(bytes) {
		n += strings.Count(text, bytes[i:i+1])
	}
	return n
}
