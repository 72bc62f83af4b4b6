package turn

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// maxText is the size of the largest file whose words are compared.
const maxText = 4 << 20

// phrases counts the pairs of neighbouring words in a text. Unlike its lines
// they outlast a formatter, and unlike its words they do not outlast a rewrite.
type phrases map[[2]uint64]int

// reader finds the phrases of texts that are to be compared.
type reader struct{ seed maphash.Seed }

func newReader() reader { return reader{maphash.MakeSeed()} }

func (r reader) phrases(text []byte) phrases {
	all := phrases{}
	var previous uint64
	for word := range bytes.FieldsFuncSeq(plain.Decode(text), separates) {
		next := maphash.Bytes(r.seed, word)
		all[[2]uint64{previous, next}]++
		previous = next
	}
	if previous != 0 {
		all[[2]uint64{previous, 0}]++
	}
	return all
}

func separates(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// addedWords counts, each as a phrase, the words in the lines that a text has more
// of than its base. It leaves out imports and numbers, which tools keep up.
func (r reader) addedWords(base, text []byte) phrases {
	known := map[string]int{}
	for line := range bytes.Lines(plain.Decode(base)) {
		known[string(bytes.TrimSpace(line))]++
	}
	words := phrases{}
	for line := range bytes.Lines(plain.Decode(text)) {
		line = bytes.TrimSpace(line)
		known[string(line)]--
		if known[string(line)] >= 0 || isImport(string(line)) {
			continue
		}
		for word := range bytes.FieldsFuncSeq(bytes.ToLower(line), separates) {
			if !bytes.ContainsFunc(word, unicode.IsDigit) {
				words[[2]uint64{maphash.Bytes(r.seed, word)}]++
			}
		}
	}
	return words
}

// isImport recognises a line that only brings in a name, or is one item in a list of such.
func isImport(line string) bool {
	switch {
	case plain.HasPrefix(line, "import ", "#include", "#import"):
		return true
	case plain.HasPrefix(line, "use ", "using "):
		return strings.HasSuffix(line, ";")
	case strings.HasPrefix(line, "from "):
		return strings.Contains(line, " import ")
	case strings.HasSuffix(line, `"`): // in Go, perhaps after an alias
		return strings.Count(line, " ") <= 1 && !strings.ContainsAny(line, ":=")
	}
	return strings.HasSuffix(line, ",") && !strings.ContainsAny(line, " (")
}

// withoutPlaceholders drops the few lines of some code that ask to be replaced. Many are a plan.
func withoutPlaceholders(code []byte) []byte {
	const most = 3
	lines := slices.Collect(bytes.Lines(code))
	all := len(lines)
	lines = slices.DeleteFunc(lines, func(line []byte) bool {
		marks := func(mark string) bool { return bytes.Contains(line, []byte(mark)) }
		return slices.ContainsFunc([]string{"TODO", "FIXME", "todo!", "NotImplemented", "unimplemented", "ot implemented"}, marks)
	})
	if all-len(lines) > most {
		return code
	}
	return bytes.Join(lines, nil)
}

func (p phrases) size() int {
	total := 0
	for _, n := range p {
		total += n
	}
	return total
}

// without returns what p has more of than other.
func (p phrases) without(other phrases) phrases {
	rest := phrases{}
	for pair, n := range p {
		if n > other[pair] {
			rest[pair] = n - other[pair]
		}
	}
	return rest
}

// shareIn returns how much of p is in other, from 0 to 1. Nothing is all there.
func (p phrases) shareIn(other phrases) float64 {
	total, shared := 0, 0
	for pair, n := range p {
		total += n
		shared += min(n, other[pair])
	}
	if total == 0 {
		return 1
	}
	return float64(shared) / float64(total)
}

// sameEnds returns how many bytes two texts share at their start and their end.
// For most changes that settles the matter, at a small part of the cost.
func sameEnds(a, b []byte) int {
	limit := min(len(a), len(b))
	start, end := 0, 0
	for start < limit && a[start] == b[start] {
		start++
	}
	for start+end < limit && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

// isText tells text from other data as git does, but knows UTF-16.
func isText(data []byte) bool {
	head := data[:min(len(data), 8000)]
	return bytes.IndexByte(head, 0) < 0 || bytes.IndexByte(plain.Decode(head), 0) < 0
}
