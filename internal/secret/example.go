package secret

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// testCode holds what only the source of a test has.
var testCode = finder{texts: []string{
	"testing.T)", "t.Error", "t.Fatal", "t.Run(", "func Example", "self.assert", "pytest.raises", "def test_",
	"assert.equal", "assert.Equal", "assert.strictEqual", "assert.deep", "assertEquals(", "assert_eq!(", "Assert.",
	"expect(", "it('should", `it("should`, "#[test]", "@Test", "[Fact]", "ExUnit.Case",
}}

// withoutExamples drops the matches that are literals in a test's source, examples
// in a manual or meant to be public, unless a service has issued them. Tests and
// manuals are full of made-up ones, and get edited often.
func withoutExamples(text string, matches []Match, mode strictness) []Match {
	if !slices.ContainsFunc(matches, Match.homemade) {
		return matches
	}
	cues := slices.Collect(testCode.all(text))
	manual := mode == lenient && contains(text, "```", "/**", "// ", "//! ", ">>> ") // which most output is not
	all := slices.Clone(matches)
	return slices.DeleteFunc(matches, func(m Match) bool {
		if !m.homemade() {
			return false
		}
		madeUp := literalInTest(text, m, cues) || manual && inManual(text, m) || amidVectors(text, m, all)
		return madeUp || published(text, m)
	})
}

// homemade reports whether anyone can make a credential of the match's kind.
func (m Match) homemade() bool { return m.named() || m.Kind == jwt || m.Kind == webhookSecret }

// literalInTest reports whether a match is in a string near one of the places that show a test.
func literalInTest(text string, m Match, cues []int) bool {
	const reach = 4 << 10
	i, _ := slices.BinarySearch(cues, m.Start-reach)
	if i == len(cues) || cues[i] > m.End+reach {
		return false
	}
	before := text[max(0, m.Start-1000):m.Start]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return strings.ContainsAny(line, `"'`) || strings.Contains(before, "`") // whose strings span lines
}

// inManual reports whether a match is an example. In a doc comment any is. In
// Markdown and other comments, only a password that someone thought up is.
func inManual(text string, m Match) bool {
	before := text[max(0, m.Start-1000):m.Start]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	start := strings.TrimLeft(line, "0123456789 \t") // as the agent's tools number lines
	inBlock := strings.HasPrefix(start, "* ") && len(start) < len(line)
	if inBlock && strings.Contains(before, "/**") || plain.HasPrefix(start, "/// ", "//! ") {
		return true
	}
	if generated(text[m.Start:m.End], 16) {
		return false
	}
	const longestBlock = 16 << 10
	return plain.HasPrefix(start, "// ", ">>> ") || strings.Contains(text[max(0, m.Start-longestBlock):m.Start], "```")
}

// published reports whether a match is for every visitor of a page: the key of
// its search box, or the token in the address of an image or a badge.
func published(text string, m Match) bool {
	before := text[max(0, m.Start-glance):m.Start]
	switch byteAt(text, m.Start-1) {
	case '=':
		name := word.start(before, len(before)-1)
		if !among(byteAt(before, name-1), "?&") {
			return false
		}
		path, _, _ := strings.Cut(before[visible.start(before, name):], "?")
		return hasSuffix(path, ".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp")
	case '"', '\'':
		return hasSuffix(before[:len(before)-1], "apiKey: ", "apiKey:") &&
			strings.Contains(text[m.Start-len(before):min(len(text), m.End+glance)], "indexName")
	}
	return false
}

// amidVectors reports whether a match is one of a cipher's test vectors: whether
// most of what lies around it is hexadecimal too, and yet no credential.
func amidVectors(text string, m Match, all []Match) bool {
	if byteAt(text, m.End) != '"' || !hex.holds(text[m.Start:m.End]) {
		return false
	}
	from := max(0, m.Start-1000)
	around := text[from:min(len(text), m.End+1000)]
	vectors := 0
	for start, end := range hex.runs(around, 16) {
		_, matched := slices.BinarySearchFunc(all, from+start, func(m Match, at int) int { return m.Start - at })
		if !matched && !strings.HasSuffix(around[:start], "sha256:") {
			vectors += end - start
		}
	}
	return vectors > 700
}
