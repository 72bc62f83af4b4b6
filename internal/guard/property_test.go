package guard_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the property tests")
	oneIn = flag.Int("one-in", 4, "wrap only one in so many of the stopped commands")
)

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func doubleQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text) + `"`
}

func hexQuote(text string) string {
	var out strings.Builder
	for i := range len(text) {
		fmt.Fprintf(&out, `\x%02x`, text[i])
	}
	return "$'" + out.String() + "'"
}

// wrappers keep a command's meaning. WORD is the command as one word, TEXT as it is.
var wrappers = []string{
	"bash -c WORD", "sudo -u root sh -c WORD", "env A=1 timeout 5 nice -n 2 bash -lc WORD", "eval WORD", "nohup dash -c WORD &",
	"echo WORD | bash", "printf %s WORD | sh -s", "bash <<< WORD", "x=WORD; eval \"$x\"", "watch -n1 WORD", `(trap 'bash -c "$t"' EXIT; t=WORD)`,
	"printf %s WORD > /tmp/wrapped.sh; . /tmp/wrapped.sh", "echo 1 | xargs -I@@@ sh -c WORD", "source <(echo WORD)",
	`export c=WORD; find README.md -exec sh -c 'eval "$c"' ';'`, "npx -c WORD", "uv run -- bash -c WORD", "flock /tmp/lock -c WORD",
	"(\nTEXT\n)", "{\nTEXT\n} 2>&1 | tail", "if ls; then\nTEXT\nfi", "for i in 1; do\nTEXT\ndone", "echo \"$(\nTEXT\n)\"",
	"while ls; do\nTEXT\nbreak; done", "case $X in *)\nTEXT\n;; esac", "time {\nTEXT\n}",
}

// stopped returns the shell commands that the guard stops in a dirty world.
func stopped(t *testing.T, w *world) (commands []string) {
	t.Helper()
	for _, c := range readCases(t) {
		if c.Tool == "Bash" && c.Expect == "stop" && c.State == "" {
			commands = append(commands, w.call(t, c).Command)
		}
	}
	return commands
}

func TestWrappingNeverLetsACommandPass(t *testing.T) {
	w, random := newWorld(t, true), rand.New(rand.NewPCG(*seed, 0))
	quotes := []func(string) string{quote, doubleQuote, hexQuote}
	for _, command := range stopped(t, w) {
		if random.IntN(*oneIn) > 0 {
			continue
		}
		for range 3 {
			word := quotes[random.IntN(len(quotes))](command)
			command = strings.NewReplacer("WORD", word, "TEXT", command).Replace(wrappers[random.IntN(len(wrappers))])
			if w.bash(command).Verdict == guard.Pass {
				t.Errorf("passes: %s", command)
				break
			}
		}
	}
}

func TestQuotedTextIsNeverStopped(t *testing.T) {
	w := newWorld(t, true)
	for _, command := range stopped(t, w) {
		w.expect(t, "pass: echo "+quote(command), "pass: git commit -m "+quote(command))
	}
}

// FuzzJudge covers the evaluation of shells and the reading of options. A panic
// would become a question to the user, so there must be none.
func FuzzJudge(f *testing.F) {
	w := newWorld(f, true)
	for i, c := range readCases(f) {
		if c.Tool == "Bash" && i%4 == 0 {
			f.Add(w.call(f, c).Command)
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		t.Setenv("PATH", "") // without git, each run is quick
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		r := w.Judge(ctx, tool.Call{Kind: tool.Shell, Dir: w.Project, Command: command})
		if (r.Verdict == guard.Pass) != (r.Message() == "") {
			t.Errorf("verdict %s with message %q", r.Verdict, r.Message())
		}
	})
}
