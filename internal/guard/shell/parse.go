package shell

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script evaluates source text in the current shell.
func (e *evaluator) script(src Word, s state) flow {
	if len(src.Text) > MaxCommand {
		e.host.Unclear(fmt.Sprintf("it is longer than %d MiB", MaxCommand>>20))
		return either(s)
	}
	// The parser refuses invalid UTF-8, which a shell does not.
	text := strings.ToValidUTF8(src.Text, "\ufffd")
	stmts, err := parse(text, syntax.LangBash)
	if errors.Is(err, errTooDense) {
		e.host.Unclear(err.Error())
	} else if err != nil {
		if zsh, zshErr := parse(text, syntax.LangZsh); zshErr == nil {
			stmts = zsh
		} else {
			e.host.Unclear("it parses as neither bash nor zsh: " + err.Error())
		}
	}
	defer restore(&e.holes, src.Taint)()
	return e.list(stmts, succeed(s))
}

// parse returns the statements before the first error.
func parse(text string, lang syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	src := source{rest: text}
	for stmt, err := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(&src) {
		if err != nil {
			return stmts, err
		}
		stmts = append(stmts, stmt)
	}
	return stmts, nil
}

var errTooDense = errors.New("it has too many words")

// source feeds the parser until the syntax tree has taken maxTree bytes. A tree
// is up to 200 times the size of its text, or no larger if that is a heredoc,
// and only the parser can tell which.
type source struct {
	rest      string
	unweighed int    // bytes read since the last look at the heap
	start     uint64 // bytes allocated at the first
}

const (
	maxTree    = 64 << 20
	weighEvery = 128 << 10
)

func (s *source) Read(p []byte) (int, error) {
	n, err := strings.NewReader(s.rest).Read(p)
	s.rest = s.rest[n:]
	if s.unweighed += n; s.unweighed >= weighEvery && s.overweight() {
		return 0, errTooDense
	}
	return n, err
}

func (s *source) overweight() bool {
	stats := new(runtime.MemStats)
	runtime.ReadMemStats(stats)
	if s.unweighed = 0; s.start == 0 {
		s.start = stats.TotalAlloc
	}
	return stats.TotalAlloc-s.start > maxTree
}
