package intent

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Phrase is the words of a name, in lower case.
type Phrase []string

// Split returns the words of a name in any style: delete-table, db:drop,
// volumeDelete, DELETE_USER, or lvremove.
func Split(name string) Phrase {
	var words Phrase
	start := 0
	for i := 0; i <= len(name); i++ {
		letter := i < len(name) && (isLower(name[i]) || isUpper(name[i]))
		if letter && !startsWord(name, i) {
			continue
		}
		if i > start {
			words = appendWord(words, strings.ToLower(name[start:i]))
		}
		start = i
		if !letter {
			start++
		}
	}
	return words
}

// startsWord finds the humps in deleteDBInstance.
func startsWord(name string, i int) bool {
	if i == 0 || !isUpper(name[i]) {
		return false
	}
	endsAcronym := i+2 < len(name) && isLower(name[i+1]) && isLower(name[i+2])
	return isLower(name[i-1]) || endsAcronym
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// appendWord adds a word, or the words that it runs together. The noun must be
// a known one, or dropbox and model would be verbs.
func appendWord(words Phrase, word string) Phrase {
	if last := words.Last(); plain.Listed("tear de re un", last) && isVerb(last+word) { // tear-down, re-create
		return append(words[:len(words)-1], last+word)
	}
	const shortest = 4 // as in rmdb
	if len(word) < shortest {
		return append(words, word)
	}
	for _, verb := range joinedVerbs {
		if noun, ok := strings.CutSuffix(word, verb); ok && joins(noun, verb) {
			return append(words, noun, verb)
		}
		rest, ok := strings.CutPrefix(word, verb)
		if !ok {
			continue
		}
		if plain.Listed("pass passwd pw pwd", rest) && plain.Listed(showing, verb) {
			return append(words, verb, "password")
		}
		noun := withoutAdjective(rest)
		known := valuable(noun) || among(credentialNouns+" seed all", noun)
		if known || plain.Listed(unmistakable, verb) && len(noun) > 3 && noun != "able" {
			return append(words, verb, noun)
		}
	}
	if noun, ok := strings.CutPrefix(word, "rm"); ok && valuable(noun) {
		return append(words, "rm", noun)
	}
	for _, noun := range [...]string{"token", "password", "authkey", "apikey", "privkey", "data"} {
		if kind, ok := strings.CutSuffix(strings.TrimSuffix(word, "s"), noun); ok && len(kind) > 1 && kind != "meta" {
			return append(appendWord(words, kind), word[len(kind):])
		}
	}
	kind, ok := strings.CutSuffix(strings.TrimSuffix(word, "s"), "key")
	if ok && plain.Listed("access secret private master", kind) {
		return append(words, kind, word[len(kind):])
	}
	return append(words, word)
}

// joins reports whether what comes before a verb is its noun, as the "un" of undelete is not.
func joins(noun, verb string) bool {
	negates := plain.Listed("no auto pre post", noun) || strings.HasSuffix(noun, "un")
	afterInitial := verb == "del" && len(noun) > 4 && valuable(noun[1:]) // as in luserdel
	return valuable(noun) || afterInitial || plain.Listed(unmistakable, verb) && noun != "" && !negates
}

func withoutAdjective(noun string) string {
	for _, adjective := range [...]string{"local", "old", "all"} {
		if rest, ok := strings.CutPrefix(noun, adjective); ok && rest != "" {
			return rest
		}
	}
	return noun
}

// Has reports whether p has any word of a list.
func (p Phrase) Has(list string) bool { return p.index(list) >= 0 }

//go:noinline
func (p Phrase) index(list string) int {
	return slices.IndexFunc(p, func(word string) bool { return plain.Listed(list, word) })
}

// Last returns the last word, which in English names the thing: a cache cluster
// is a cluster.
func (p Phrase) Last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1]
}

func (p Phrase) String() string { return strings.Join(p, " ") }

// thing returns the words that name a thing, up to any preposition.
func (p Phrase) thing() Phrase {
	if i := p.index(prepositions); i >= 0 {
		p = p[:i]
	}
	return slices.DeleteFunc(slices.Clone(p), func(word string) bool { return plain.Listed(fillers, word) })
}

// among reports whether a noun, or its singular, is in a list.
func among(list, noun string) bool {
	if plain.Listed(list, noun) {
		return true
	}
	stem, plural := strings.CutSuffix(noun, "s")
	if !plural {
		return false
	}
	if root, ok := strings.CutSuffix(stem, "ie"); ok && plain.Listed(list, root+"y") {
		return true
	}
	return plain.Listed(list, stem) || len(stem) > 3 && plain.Listed(list, strings.TrimSuffix(stem, "e"))
}

func valuable(noun string) bool {
	return among(dataNouns, noun) || among(resourceNouns, noun) || among(keyNouns, noun)
}

// Valuable reports whether p names something that is hard to get back.
func (p Phrase) Valuable() bool { return valuable(p.Last()) }

// Deletes reports whether p says how something is deleted, as mass-delete and schedule-deletion do.
func (p Phrase) Deletes() bool {
	if p.Last() == "deletion" {
		return p[:len(p)-1].Has("schedule request start initiate")
	}
	return plain.Listed("delete destroy purge wipe", p.Last()) && !p.Has(prepositions+" before after pre post no auto soft")
}

// Small reports whether p names something that comes and goes.
func (p Phrase) Small() bool { return among(smallNouns, p.Last()) }

// Known reports whether p names a kind of thing, and not just one thing.
func (p Phrase) Known() bool { return p.Valuable() || p.Small() }

// Data reports whether p names a store of data.
func (p Phrase) Data() bool { return among(dataNouns, p.Last()) || p.Has("recycle") }
