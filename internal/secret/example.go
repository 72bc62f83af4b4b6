package secret

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// testCode holds what only the source of a test has.
var testCode = []string{
	"testing.T)", "t.Error", "t.Fatal", "t.Run(", "func Example", "self.assert", "pytest.raises", "def test_",
	"assert.equal", "assert.Equal", "assert.strictEqual", "assert.deep", "assertEquals(", "assert_eq!(", "Assert.",
	"expect(", "it('should", `it("should`, "#[test]", "@Test", "[Fact]", "ExUnit.Case",
}

// examples knows where a text shows made-up credentials. It searches the text when it first has to.
type examples struct {
	text string
	mode strictness

	read     bool
	cues     []int // the places that show a test
	manual   bool  // it may hold one, as most output does not
	searched bool  // it may hold what a search has found in a manual or a test
}

// drop drops the matches that are literals in a test's source, examples in a
// manual or meant to be public, unless a service has issued them. Tests and
// manuals are full of made-up ones, and get edited often.
func (e *examples) drop(matches []Match) []Match {
	for i, m := range matches {
		homemade := m.homemade()
		if (homemade || m.Kind == google) && published(e.text, m) || homemade && (e.has(m) || amidVectors(e.text, m, matches)) {
			matches[i].Kind = ""
		}
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return m.Kind == "" })
}

// has reports whether a match is in a test or a manual.
func (e *examples) has(m Match) bool {
	text := e.text
	if !e.read {
		e.read = true
		if contains(text, `"`, "'", "`") {
			tests := newFinder(testCode, false)
			e.cues = slices.Collect(tests.all(text))
		}
		e.manual = e.mode < careful && contains(text, "```", "/**", "// ", "//! ", ">>> ")
		e.searched = e.mode < careful && strings.Contains(text, ":") && contains(text, examplePaths...)
	}
	return nearCue(m, e.cues) && inString(text, m) || e.manual && inManual(text, m) || e.searched && foundInExamples(text, m)
}

// homemade reports whether anyone can make a credential of the match's kind.
func (m Match) homemade() bool { return m.named() || m.Kind == jwt || m.Kind == webhookSecret }

// leadUp returns the text shortly before a match, and the part of that which is on its line.
func leadUp(text string, m Match) (before, line string) {
	before = text[max(0, m.Start-1000):m.Start]
	return before, before[strings.LastIndexByte(before, '\n')+1:]
}

// inString reports whether a match may be in a literal of source code.
func inString(text string, m Match) bool {
	before, line := leadUp(text, m)
	return quotes.occursIn(line) || strings.Contains(before, "`") // whose strings span lines
}

// nearCue reports whether a match is near one of the places that show a test.
func nearCue(m Match, cues []int) bool {
	const reach = 4 << 10
	i, _ := slices.BinarySearch(cues, m.Start-reach)
	return i < len(cues) && cues[i] <= m.End+reach
}

// inManual reports whether a match is an example. In a doc comment any is. In
// Markdown and other comments, only a password that someone thought up is.
func inManual(text string, m Match) bool {
	const longestBlock = 16 << 10
	before := text[max(0, m.Start-longestBlock):m.Start]
	_, line := leadUp(text, m)
	if at := strings.LastIndex(line, `\n`); at >= 0 { // as in a source map
		line = line[at+len(`\n`):]
	}
	start := line[(digits|blanks).end(line, 0):] // as the agent's tools number lines
	inBlock := strings.HasPrefix(start, "* ") && len(start) < len(line)
	if inBlock && strings.Contains(before, "/**") || plain.HasPrefix(start, "/// ", "//! ") {
		return true
	}
	return thoughtUp(text, m) && (plain.HasPrefix(start, "// ", ">>> ") || strings.Contains(before, "```"))
}

// thoughtUp reports whether a person may have made a match up.
func thoughtUp(text string, m Match) bool { return !generated(text[m.Start:m.End], 16) }

// liveLogin reports whether a match is a serious password in the address of a host that may exist.
func liveLogin(text string, m Match) bool {
	value := text[m.Start:m.End]
	after, ok := strings.CutPrefix(text[m.End:], "@")
	host := after[:dotted.end(after, 0)]
	exists := ok && hostName(host) && !contains(host, "example", ".test", ".local")
	return exists && chosen(value) && mixed(value) && !describesItself(value)
}

// examplePaths are parts of the paths of manuals and tests.
var examplePaths = []string{".md", "/test_", "_test.", ".test.", "_spec.", ".spec."}

// foundInExamples reports whether a match is a made-up password that a search has found in Markdown or in a test.
func foundInExamples(text string, m Match) bool {
	_, line := leadUp(text, m)
	path := line[:inToken.end(line, 0)]
	if byteAt(line, len(path)) != ':' || strings.Contains(path, ".env") {
		return false
	}
	return contains(path, examplePaths...) && thoughtUp(text, m)
}

// published reports whether a match is for every visitor of a page: the key of
// its search box or of Firebase, or the token in the address of an image or a badge.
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
			contains(text[m.Start-len(before):min(len(text), m.End+glance)], "indexName", "authDomain")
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
