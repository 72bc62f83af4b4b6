package effect

import (
	_ "embed"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	posix "mvdan.cc/sh/v3/shell"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

var update = flag.Bool("update", false, "rewrite testdata/examples.txt")

// TestRowExamples holds each row to its example. The row must be the first that
// fits it, and the effects must be those in testdata/examples.txt.
func TestRowExamples(t *testing.T) {
	var lines []string
	for _, table := range tables {
		for i := range table {
			u := use{Call: exampleCall(t, &table[i]), tables: tables[:]}
			u.readProgram(Name(u.Args[0].Text))
			lines = append(lines, checkExample(t, "", &table[i], &u))
		}
	}
	for i := range gitCommands {
		u := use{Call: exampleCall(t, &gitCommands[i])}
		u.read(gitCommands, u.Args[0].Text)
		lines = append(lines, checkExample(t, "git ", &gitCommands[i], &u))
	}

	const golden = "testdata/examples.txt"
	slices.Sort(lines)
	if *update {
		if err := os.WriteFile(golden, []byte(strings.Join(lines, "")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(golden)
	if err != nil {
		t.Fatal(err)
	}
	want := slices.Collect(strings.Lines(strings.ReplaceAll(string(data), "\r\n", "\n")))
	for _, line := range lines {
		if !slices.Contains(want, line) {
			t.Errorf("%s lacks this; if it is right, run with -update:\n%s", golden, line)
		}
	}
	if len(want) != len(lines) {
		t.Errorf("%s has %d lines for %d rows", golden, len(want), len(lines))
	}
}

func exampleCall(t *testing.T, row *program) shell.Call {
	t.Helper()
	words, err := posix.Fields(row.example, func(string) string { return "" })
	if err != nil || len(words) == 0 {
		t.Fatalf("the row for %s %s needs an example: %v", row.names, row.verb, err)
	}
	return shell.Call{Args: shell.Words(words...)}
}

func checkExample(t *testing.T, prefix string, row *program, u *use) string {
	t.Helper()
	if u.row != row {
		t.Errorf("%s is read by the row for %q %q", row.example, u.row.names, u.row.verb)
	}
	var effects []string
	for _, e := range u.effects {
		effects = append(effects, describe(e))
	}
	return fmt.Sprintf("%s%s => %s\n", prefix, row.example, strings.Join(effects, "; "))
}

// describe gives an effect's kind and flags by the names in their declarations.
func describe(e Effect) string {
	parts := []string{constants("None")[e.Kind]}
	for bit, name := range constants("Recursive") {
		if e.Is(1 << bit) {
			parts = append(parts, "+"+name)
		}
	}
	if e.Kind == Script {
		parts = append(parts, constants("Shebang")[e.Lang])
	}
	if e.Dir != "" && e.Dir != "." {
		parts = append(parts, "in", e.Dir)
	}
	parts = append(parts, e.What, e.Path.Text, e.To.Text, e.Code.Text)
	text := strings.Join(append(parts, shell.Texts(e.Words)...), " ")
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), shell.Hole, "$…")
}

// constants returns the names in the block of effect.go that starts with one.
func constants(first string) []string {
	_, block, _ := strings.Cut(source, "const (\n\t"+first+" ")
	block, _, _ = strings.Cut(block, "\n)")
	names := []string{first}
	for _, line := range strings.Split(block, "\n")[1:] {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "//" {
			names = append(names, words[0])
		}
	}
	return names
}

//go:embed effect.go
var source string
