package gate

import (
	"bytes"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// This file notices when checks pass only because there is less to check.

const (
	maxTallied = 200     // files of one tree
	maxSource  = 1 << 20 // bytes of one
)

// setback is the first failure of a check since the agent last stopped with all passing.
type setback struct {
	happened bool
	call     int     // the calls that there had been
	tallies  []tally // of the files that the agent had changed by then
}

// tally counts the tests in a file.
type tally struct {
	path         string // absolute
	tests, skips int
}

func (s *setback) Fields(c *record.Codec) {
	record.Bool(c, &s.happened)
	record.Int(c, &s.call)
	record.List(c, &s.tallies, func(c *record.Codec, t *tally) {
		record.Text(c, &t.path)
		record.Int(c, &t.tests)
		record.Int(c, &t.skips)
	})
}

// note records a failure. A test that is written, fails and goes again leaves
// no other trace.
func (s *setback) note(calls int, trees []turn.Changed) {
	if !s.happened {
		*s = setback{happened: true, call: calls}
	}
	for _, t := range trees {
		for _, change := range t.Files[:min(len(t.Files), maxTallied)] {
			abs := filepath.Join(t.Root, change.Path)
			now := tallyOf(abs, change.Path, source(abs))
			if _, known := s.tally(abs); !known && now.tests > 0 {
				s.tallies = append(s.tallies, now)
			}
		}
	}
}

func (s *setback) tally(abs string) (tally, bool) {
	i := slices.IndexFunc(s.tallies, func(t tally) bool { return t.path == abs })
	if i < 0 {
		return tally{}, false
	}
	return s.tallies[i], true
}

// weakened returns what the agent did to the tests or the checks, now that they
// pass. A skip is always worth telling; the rest is everyday work unless a check
// had failed.
func (k *Keeper) weakened(ctx context.Context, projects []project, failure setback, ran []Result) []string {
	if slices.ContainsFunc(ran, func(r Result) bool { return r.Unstarted }) {
		return nil
	}
	var found []string
	for _, p := range projects {
		for _, t := range p.trees {
			found = append(found, k.weakenedIn(ctx, t, p.checks, failure)...)
		}
	}
	return found
}

func (k *Keeper) weakenedIn(ctx context.Context, t turn.Changed, checks []Check, failure setback) []string {
	var paths []string
	calls := map[string]int{}
	for _, change := range t.Files[:min(len(t.Files), maxTallied)] {
		if !change.Merged {
			paths = append(paths, change.Path)
			calls[change.Path] = change.Call
		}
	}
	for _, noted := range failure.tallies {
		if rel, inside := fspath.Rel(t.Root, noted.path); inside && calls[rel] == 0 {
			paths = append(paths, rel)
		}
	}
	originals, _ := k.Turn.Originals(ctx, t.Root, paths) // with none, every file seems new

	var found, removed, skipped []string
	var gain tally
	for _, rel := range paths {
		abs := filepath.Join(t.Root, rel)
		text := source(abs)
		now := tallyOf(abs, rel, text)
		before, noted := failure.tally(abs)
		if original := tallyOf(abs, rel, originals[rel]); !noted || original.tests > before.tests {
			before = original
		}
		gain.tests += now.tests - before.tests
		if now.tests < before.tests {
			removed = append(removed, "removed a test from "+rel)
		}
		// A new test may come with a skip, as for another system.
		if now.tests <= before.tests {
			gain.skips += now.skips - before.skips
			if now.skips > before.skips {
				skipped = append(skipped, "skipped a test in "+rel)
			}
		}
		afterFailure := failure.happened && calls[rel] > failure.call
		redefined := func(c Check) bool { return c.definedBy(rel, originals[rel], text) }
		if afterFailure && slices.ContainsFunc(checks, redefined) {
			found = append(found, "changed the check itself in "+rel)
		}
	}
	// Tests that were only moved add up to no change.
	if gain.tests < 0 && failure.happened {
		found = append(found, removed...)
	}
	if gain.skips > 0 {
		found = append(found, skipped...)
	}
	return found
}

func source(abs string) []byte {
	text, _ := state.ReadSmall(abs, maxSource) // what cannot be read has no tests
	return text
}

// tallyOf counts by the ways in which the common frameworks declare and skip a
// test. A test file in which it knows none counts as one.
func tallyOf(abs, rel string, text []byte) tally {
	declarations := [...]string{
		"func Test", "func test", "def test", "async def test", "public function test", "function test", "test_",
		"it(", "it.", "xit(", "test(", "test.", "xtest(", `it "`, "it '", `test "`, "Deno.test(", "TEST(", "TEST_F(",
		"#[test]", "#[tokio::test", "@Test", "@test ", "[Fact", "[Theory", "[Test",
	}
	skips := [...]string{
		"t.Skip", ".skip", ".todo(", ".only(", "mark.xfail", "expectedFailure", "markTestSkipped",
		"XCTSkip", "GTEST_SKIP", "#[ignore", "@Disabled", "@Ignore", "[Ignore", "(Skip =", "go:build ignore",
	}
	t := tally{path: abs}
	for line := range bytes.Lines(text) {
		line := string(bytes.TrimSpace(line))
		if slices.ContainsFunc(declarations[:], func(start string) bool { return strings.HasPrefix(line, start) }) {
			t.tests++
		}
		word := line[:max(0, strings.IndexAny(line+" ", " ("))]
		if plain.Listed("skip pending xit xtest xdescribe", word) ||
			slices.ContainsFunc(skips[:], func(mark string) bool { return strings.Contains(line, mark) }) {
			t.skips++
		}
	}
	if t.tests == 0 && len(text) > 0 && isTestFile(rel) {
		t.tests = 1
	}
	if t.tests == 0 {
		t.skips = 0
	}
	return t
}

func isTestFile(rel string) bool {
	words := strings.FieldsFunc(strings.ToLower(rel), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return slices.ContainsFunc(words, func(word string) bool { return plain.Listed("test tests spec", word) })
}

// definedBy reports whether a change to a file changes what a check does.
func (c Check) definedBy(rel string, before, now []byte) bool {
	words := strings.Fields(c.Run)
	name := path.Base(rel)
	uses := func(programs string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return plain.Listed(programs, word) })
	}
	switch {
	case c.Run == "":
		return false
	case slices.ContainsFunc(words, func(word string) bool { return path.Join(c.Folder, word) == rel }):
		return true
	case plain.Listed("Makefile makefile GNUmakefile justfile Justfile Taskfile.yml", name):
		return uses("make gmake just task") && losesLine(before, now, "")
	case name == "package.json":
		return uses("npm pnpm yarn bun") && losesLine(before, now, `"`+words[len(words)-1]+`":`)
	}
	const settings = "jest vitest eslint eslintrc eslintignore tsconfig biome pytest conftest tox mypy ruff flake8 " +
		"golangci rubocop phpunit phpstan clippy"
	tool, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return plain.Listed(settings, tool) && !bytes.Equal(before, now)
}

// losesLine reports whether a line that starts in some way is no longer in a file.
func losesLine(before, now []byte, start string) bool {
	bare := func(line []byte) string { return strings.Trim(string(line), " \t\r\n,") }
	kept := map[string]bool{"": true}
	for line := range bytes.Lines(now) {
		kept[bare(line)] = true
	}
	for line := range bytes.Lines(before) {
		if strings.HasPrefix(bare(line), start) && !kept[bare(line)] {
			return true
		}
	}
	return false
}
