// Package secret finds credentials in text and masks them.
//
// It runs on every tool's output, so it compiles no pattern and reads only a
// fraction of ordinary text: a token is long, and most words are short.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Match is one credential in a text.
type Match struct {
	Kind       string // "github-token"
	Start, End int    // in bytes
}

// MinLength is the length below which a text holds nothing that [Find] finds.
const MinLength = len("://:pass@h")

// A Redactor hides credentials: those that it knows by their value, and those
// that their form or their name gives away. A nil Redactor knows no values.
type Redactor struct {
	values func() []Value
}

// Value is a credential, and the name under which it is kept.
type Value struct {
	Name string // "DB_PASSWORD"
	Text string
}

// New returns a Redactor for the values that load returns. It calls load at
// most once, when it first has a text to search.
func New(load func() []Value) *Redactor { return &Redactor{values: sync.OnceValue(load)} }

// Mask replaces credentials with markers. It suits text that a model must go
// on working with, as it leaves code and placeholders alone.
func (r *Redactor) Mask(text string) string { return Mask(text) }

// Redact is like [Redactor.Mask], but hides whatever a command gives as a
// password, however weak. It suits commands and prompts that are stored or shown.
func (r *Redactor) Redact(text string) string { return Redact(text) }

// Excerpt returns the start of text, redacted, in about limit bytes.
func (r *Redactor) Excerpt(text string, limit int) string { return Excerpt(text, limit) }

// Find returns, in order, the credentials that their form gives away: private
// keys, passwords in URLs and well-known tokens. Placeholders are left out.
func Find(text string) []Match {
	return tidy(slices.Concat(privateKeys(text), urlPasswords(text, dummyPassword), labelled(text), tokens(text)))
}

// tidy sorts matches and joins those that overlap.
func tidy(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	kept := matches[:0]
	for _, m := range matches {
		if last := len(kept) - 1; last >= 0 && m.Start < kept[last].End {
			kept[last].End = max(kept[last].End, m.End)
		} else {
			kept = append(kept, m)
		}
	}
	return kept
}

// Mask replaces what [Find] finds with markers. It suits text that a model
// must go on working with.
func Mask(text string) string { return Replace(text, Find(text)) }

const markerPrefix = "[snaphook-masked:"

// Replace puts a marker in place of each match. Line numbers do not change.
func Replace(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	done := 0
	for _, m := range matches {
		b.WriteString(text[done:m.Start])
		b.WriteString(markerPrefix + m.Kind + "]")
		b.WriteString(strings.Repeat("\n", strings.Count(text[m.Start:m.End], "\n")))
		done = m.End
	}
	b.WriteString(text[done:])
	return b.String()
}

// Markers returns the different markers in text, each of which stands for a
// credential that whoever wrote the text has never seen.
func Markers(text string) []string {
	var markers []string
	for at := range occurrences(text, markerPrefix) {
		start := at + len(markerPrefix)
		end := word.end(text, start)
		if strings.HasPrefix(text[end:], "]") && isKind(text[start:end]) && !slices.Contains(markers, text[at:end+1]) {
			markers = append(markers, text[at:end+1])
		}
	}
	return markers
}

// The kinds that are in neither table of formats.
const (
	privateKey  = "private-key"
	urlPassword = "url-password"
	password    = "password"
)

func isKind(kind string) bool {
	same := func(f format) bool { return f.kind == kind }
	return kind == privateKey || kind == urlPassword || kind == password ||
		slices.ContainsFunc(prefixed[:], same) || slices.ContainsFunc(anchored[:], same)
}

// Kinds returns the kinds of the matches, each once, in order of appearance.
func Kinds(matches []Match) []string {
	var kinds []string
	for _, m := range matches {
		if !slices.Contains(kinds, m.Kind) {
			kinds = append(kinds, m.Kind)
		}
	}
	return kinds
}
