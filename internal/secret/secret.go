// Package secret finds credentials in text and masks them.
//
// Start with a [Redactor], which knows a credential in three ways: by its value,
// from its [Sources]; by its pattern, as of a GitHub token or a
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

	"github.com/snaphook/snaphook/internal/sys/cores"
)

// A Redactor hides credentials. It is safe for concurrent use. A nil Redactor
// knows no values, and so goes by form and name alone.
type Redactor struct {
	load            func() Sources
	loaded, indexed sync.Once
	store           store
	whole           *index       // of all that the store holds
	sieved          atomic.Int64 // bytes of texts and of values
}

// New returns a Redactor that knows the credentials in some sources. It calls
// load at most once, when it first has a text to search.
func New(load func() Sources) *Redactor { return &Redactor{load: load} }

// Known returns the credentials in text that the Redactor knows by their value, in order.
func (r *Redactor) Known(text string) []Match {
	if r == nil || len(text) < MinLength {
		return nil
	}
	// An ordinary event has a few short texts, which are not worth an index of all
	// values. That costs about as much as sieving the sources this many times.
	const worthIndex = 16
	r.loaded.Do(func() { r.store = newStore(r.load()) })
	st := &r.store
	if r.sieved.Add(int64(len(text)+st.size)) > int64(worthIndex*st.size) {
		r.indexed.Do(func() { r.whole = newIndex(st.secrets(nil)) })
		return merge(r.whole.find(text), nil)
	}
	return merge(newIndex(st.secrets(newSieve(text, st.size))).find(text), nil)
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

// longestValue bounds the work on each value, and on each address.
const longestValue = 8 << 10

// MinLength is the length below which a text holds nothing that a Redactor finds.
const MinLength = 6

// strictness says what becomes of a value that may be harmless.
type strictness uint8

const (
	lenient strictness = iota // it stays, since a false mask makes the agent's next edit fail
	listing                   // the same, but in a list of the environment a variable is what its name says
	careful                   // it stays, unless only a manual's markup around it speaks for it
	strict                    // it goes, since the text is only for the record
)

// Find returns the credentials in text, in order. It leaves out code,
// placeholders and development defaults.
func (r *Redactor) Find(text string) []Match { return r.find(text, lenient) }

// FindInOutput is like [Redactor.Find], for what a shell command has printed.
func (r *Redactor) FindInOutput(command, text string) []Match {
	if listsEnvironment(command) {
		return r.find(text, listing)
	}
	return r.Find(text)
}

// Screen is like [Redactor.Find], but also finds what stands in a comment or a
// block of Markdown. It suits new text, into which people paste the real thing.
func (r *Redactor) Screen(text string) []Match { return r.find(text, careful) }

// Certain is like [Redactor.Screen], but leaves out a password that someone may
// have thought up for an example.
func (r *Redactor) Certain(text string) []Match {
	return slices.DeleteFunc(r.Screen(text), func(m Match) bool {
		return m.named() && !generated(text[m.Start:m.End], 12) && !liveLogin(text, m)
	})
}

func (r *Redactor) find(coloured string, mode strictness) []Match {
	if len(coloured) < MinLength {
		return nil
	}
	byValue := ahead(coloured, func() []Match { return r.Known(coloured) })
	text := uncoloured(coloured)
	if mode == lenient && holdsEnvironment(text) {
		mode = listing
	}
	formed := merge(tokens(text), privateKeys(text))
	named := merge(urls(text, mode), passwordOptions(text, mode))
	known := byValue()
	settled := known
	if len(text) < len(coloured) {
		settled = nil // their places differ
	}
	named = merge(named, assignments(text, mode, settled))
	if mode == strict {
		named = merge(named, idioms(text))
	} else {
		e := examples{text: text, mode: mode}
		formed, named = e.drop(formed), e.drop(named)
	}
	if len(text) < len(coloured) {
		recolour(coloured, formed)
		recolour(coloured, named)
	}
	// Of two matches that start together, the one that is merged first names the kind.
	return merge(merge(formed, known), named)
}

// ahead starts the search of a long text on another core, and returns a function that waits for it.
func ahead(text string, search func() []Match) func() []Match {
	if len(text) <= piece {
		return search
	}
	cores.All()
	once := sync.OnceValue(search)
	go func() {
		defer func() { _ = recover() }() // the caller gets the same panic
		once()
	}()
	return once
}

// add appends a match. It doubles a full list, which for a text full of credentials spares most of the copying.
func add(found []Match, m Match) []Match {
	if len(found) == cap(found) {
		found = slices.Grow(found, len(found))
	}
	return append(found, m)
}

// merge returns the matches of two lists in order, with those that overlap
// joined. It may reuse either.
func merge(a, b []Match) []Match {
	byStart := func(a, b Match) int { return cmp.Compare(a.Start, b.Start) }
	for _, list := range [...][]Match{a, b} {
		if !slices.IsSortedFunc(list, byStart) { // it seldom is not
			slices.SortStableFunc(list, byStart)
		}
	}
	var merged []Match
	switch {
	case len(b) == 0:
		merged = a[:0]
	case len(a) == 0:
		merged = b[:0]
	default:
		merged = make([]Match, 0, len(a)+len(b))
	}
	for len(a)+len(b) > 0 {
		var m Match
		if len(b) == 0 || len(a) > 0 && a[0].Start <= b[0].Start {
			m, a = a[0], a[1:]
		} else {
			m, b = b[0], b[1:]
		}
		if last := len(merged) - 1; last >= 0 && m.Start < merged[last].End {
			merged[last].End = max(merged[last].End, m.End)
		} else {
			merged = append(merged, m)
		}
	}
	return merged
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
	// Enough is read to recognise a credential that starts within twice the limit.
	end := min(len(text), 2*limit)
	read := visible.end(text[:min(len(text), end+longestValue)], min(len(text), end+longestPart+glance))
	matches := r.find(text[:read], strict)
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
