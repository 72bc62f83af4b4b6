// Package secret finds credentials in text and masks them.
//
// Start with a [Redactor], which knows a credential in three ways: by its value,
// from its [Sources]; by its form, as of a GitHub token or a
// private key; and by a name beside it, as in DB_PASSWORD=….
//
// It runs on every tool's output, so it compiles no pattern for ordinary text.
// It does no I/O: package known gathers the sources.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A Redactor hides credentials. It is safe for concurrent use. A nil Redactor
// knows no values, and so goes by form and name alone.
type Redactor struct {
	store    func() *store
	whole    func() *index // of all that the store holds
	searches atomic.Int32
}

// New returns a Redactor that knows the credentials in some sources. It calls
// load at most once, when it first has a text to search.
func New(load func() Sources) *Redactor {
	r := &Redactor{store: sync.OnceValue(func() *store { return newStore(load()) })}
	r.whole = sync.OnceValue(func() *index { return newIndex(r.store().secrets(anyText)) })
	return r
}

// Known returns the credentials in text that the Redactor knows by their value, in order.
func (r *Redactor) Known(text string) []Match {
	if r == nil || len(text) < MinLength {
		return nil
	}
	u := unescape(make([]byte, 0, len(text)), text, false)
	// An ordinary event has a few short texts, which are not worth an index of all values.
	if len(text) > sieveLimit || r.searches.Add(1) > 32 {
		return tidy(r.whole().find(text, u))
	}
	s := sieve{buf: make([]byte, 0, 1024)}
	s.fill(u.text)
	return tidy(newIndex(r.store().secrets(s.passes)).find(text, u))
}

// Match is one credential in a text.
type Match struct {
	Kind       string // "github-token", or the name of a known value: "DB_PASSWORD"
	Start, End int    // in bytes
}

// The kinds that are in neither table of formats.
const (
	privateKey  = "private-key"
	urlPassword = "url-password"
	webhook     = "webhook"
	password    = "password"
	token       = "token"
)

// named reports whether only the text around the match gives it away.
func (m Match) named() bool { return m.Kind == password || m.Kind == urlPassword || m.Kind == token }

// MinLength is the length below which a text holds nothing that a Redactor finds.
const MinLength = 6

// strictness says what becomes of a value that may be harmless.
type strictness uint8

const (
	lenient strictness = iota // it stays, since a false mask makes the agent's next edit fail
	strict                    // it goes, since the text is only for the record
)

// Find returns the credentials in text, in order. It leaves out code,
// placeholders and development defaults.
func (r *Redactor) Find(text string) []Match { return r.find(text, lenient) }

// Certain is like [Redactor.Find], but leaves out a password that someone may
// have thought up for an example.
func (r *Redactor) Certain(text string) []Match {
	return slices.DeleteFunc(r.Find(text), func(m Match) bool {
		return m.named() && !generated(text[m.Start:m.End], 16)
	})
}

func (r *Redactor) find(text string, mode strictness) []Match {
	if len(text) < MinLength {
		return nil
	}
	formed := slices.Concat(privateKeys(text), labelled(text), tokens(text))
	named := append(urls(text, mode), assignments(text, mode)...)
	if mode == strict {
		named = append(named, idioms(text)...)
	} else {
		formed = withoutFixtures(text, formed)
		named = withoutFixtures(text, named)
	}
	// Of two matches that start together, the earlier here names the kind.
	return tidy(slices.Concat(formed, r.Known(text), named))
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

// Mask replaces what [Redactor.Find] finds with markers. It suits text that a
// model must go on working with: a program's output, or a file.
func (r *Redactor) Mask(text string) string { return Replace(text, r.Find(text)) }

// Redact is like [Redactor.Mask], but also hides whatever a command gives as a
// password, however weak. It suits commands and prompts that are stored or shown.
func (r *Redactor) Redact(text string) string { return Replace(text, r.find(text, strict)) }

// Excerpt returns the start of text, redacted, in about limit bytes. It never
// shows part of a credential, as redacting a clipped text would.
func (r *Redactor) Excerpt(text string, limit int) string {
	// A credential that starts within twice the limit ends within what is read.
	end := min(len(text), 2*limit)
	matches := r.find(text[:min(len(text), end+longestValue)], strict)
	matches = slices.DeleteFunc(matches, func(m Match) bool { return m.Start >= end })
	if len(matches) > 0 {
		end = max(end, matches[len(matches)-1].End)
	}
	excerpt := Replace(text[:end], matches)
	if end == len(text) && len(excerpt) <= limit {
		return excerpt
	}
	return strings.ToValidUTF8(excerpt[:min(len(excerpt), limit)], "") + "…"
}
