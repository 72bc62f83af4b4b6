package builtin

import (
	"cmp"
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// screenMentions stops a prompt that names a file with a credential in it as
// @debug.log, for which the client attaches the file with no tool call.
func screenMentions(ctx context.Context, j *Job) agent.Reply {
	if j.Automatic {
		return agent.Reply{}
	}
	for _, mention := range slices.Compact(slices.Sorted(mentions(j.Prompt))) {
		name, lines, _ := strings.Cut(mention, "#")
		path := mentioned(j.Dir, name)
		data, _ := state.ReadSmall(path, 256<<10) // the client attaches no larger file
		if found := credentialsAttached(j, path, linesOf(string(plain.Decode(data)), lines)); len(found) > 0 {
			holds := "attaches " + strconv.Quote(name) + ", which holds " + credentials(found)
			return blockPrompt(ctx, j, holds, "Name the file without the @.")
		}
	}
	return agent.Reply{}
}

// mentions yields what follows each @ that starts a word: the rest of the word, or a text in quotes.
func mentions(prompt string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			before, after, found := strings.Cut(prompt, "@")
			if !found {
				return
			}
			prompt = after
			if before != "" && before[len(before)-1] > ' ' {
				continue
			}
			ends := " \t\r\n"
			if rest, quoted := strings.CutPrefix(after, `"`); quoted {
				after = rest
				ends = `"`
			}
			if end := strings.IndexAny(after, ends); end >= 0 {
				after = after[:end]
			}
			if !yield(strings.TrimRight(after, ".,;:!?)]}>*\"'`")) {
				return
			}
		}
	}
}

// mentioned returns the path of a file that a prompt names.
func mentioned(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// linesOf returns the lines of a text that a range such as L10-20 selects, or else all of it.
func linesOf(text, selection string) string {
	from, to, _ := strings.Cut(strings.TrimPrefix(selection, "L"), "-")
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(cmp.Or(to, from))
	if first < 1 || last < first {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(lines[min(first-1, len(lines)):min(last, len(lines))], "")
}

// credentialsAttached returns the credentials in the text of a file. Tests and
// examples are full of made-up ones, so there only a known value counts.
func credentialsAttached(j *Job, path, text string) []secret.Match {
	rel, inProject := fspath.Rel(j.Config.Root, path)
	if !filekind.Source(rel) {
		rel = filepath.Dir(rel) // test.log and test-server.pem are no fixtures
	}
	if inProject && filekind.Fixture(rel) {
		return j.Redactor().Known(text)
	}
	return j.Redactor().Find(text)
}
