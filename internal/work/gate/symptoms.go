package gate

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const maxSymptoms = 5_000

// symptoms tell one failure of a check from another: the lines of its output that
// name a fault, without what changes from run to run.
type symptoms struct {
	hashes []uint64 // sorted, with repeats
	lines  []string // the first few, as they were printed
}

// symptomsOf takes every line for one, if none names a fault.
func symptomsOf(lines []string) symptoms {
	var s symptoms
	var others []uint64
	for _, line := range lines {
		words := steadyWords(line)
		switch {
		case len(words) == 0 || isTally(words):
		case namesFault(line, words):
			s.hashes = append(s.hashes, hashWords(words))
			if len(s.lines) < reasonLines && len(words) > 1 {
				s.lines = append(s.lines, strings.Trim(line, "-=_ \t"))
			}
		default:
			others = append(others, hashWords(words))
		}
	}
	if len(s.hashes) == 0 {
		s.hashes = others
	}
	slices.Sort(s.hashes)
	s.hashes = s.hashes[:min(len(s.hashes), maxSymptoms)]
	return s
}

// within reports whether each symptom is among some known ones, at least as often.
func (s symptoms) within(known []uint64) bool {
	for _, hash := range s.hashes {
		i, found := slices.BinarySearch(known, hash)
		if !found {
			return false
		}
		known = known[i+1:]
	}
	return true
}

// steadyWords returns a line's words, less its times, line numbers, addresses and
// temporary files. A number that stands alone becomes "0".
func steadyWords(line string) []string {
	var words []string
	for field := range strings.FieldsSeq(line) {
		if isTemporary(field) {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, isSeparator) {
			if unicode.IsDigit(rune(word[0])) {
				word = "0"
			}
			if word != "0" || len(words) == 0 || words[len(words)-1] != "0" {
				words = append(words, strings.ToLower(word))
			}
		}
	}
	return words
}

func isTemporary(path string) bool {
	return strings.Contains(path, "/tmp/") || strings.Contains(path, "/var/folders/") || strings.Contains(path, `\Temp\`)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

// isTally reports whether a line only counts: "1 failed, 12 passed in 0.3s".
func isTally(words []string) bool {
	const tally = "0 test tests suite suites file files result found ran total in of and finished time duration s ms " +
		"fail failed failing failure failures error errors problem problems warning warnings " +
		"pass passed passing skipped ignored measured filtered out todo pending example examples assertions runs"
	isOther := func(word string) bool { return !plain.Listed(tally, word) }
	return slices.Contains(words, "0") && !slices.ContainsFunc(words, isOther)
}

func namesFault(line string, words []string) bool {
	const faults = "fail fails failed failure error errors panic panicked fatal exception expected assert undefined"
	isFault := func(word string) bool { return plain.Listed(faults, word) }
	if slices.ContainsFunc(words, isFault) || strings.Contains(line, "Error") {
		return true
	}
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "not ok") || strings.IndexAny(line, "✗✕✖×●") == 0 || pointsAtCode(line)
}

// pointsAtCode reports whether a line starts as a compiler's do: "app.py:12:".
func pointsAtCode(line string) bool {
	file, rest, _ := strings.Cut(line, ":")
	return strings.Contains(file, ".") && !strings.Contains(file, " ") && rest != ""
}

func hashWords(words []string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(strings.Join(words, " ")))
	return h.Sum64()
}
