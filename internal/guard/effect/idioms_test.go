package effect

import (
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// TestIdioms spells out each idiom, which must be found, must not be found with
// --help, and must say something that the program's words do not.
func TestIdioms(t *testing.T) {
	for kind, idioms := range map[Kind][]idiom{Reveal: revealingIdioms[:], DropCloud: destroyingIdioms[:]} {
		for _, i := range idioms {
			needed := false
			for name := range strings.FieldsSeq(i.names) {
				for _, words := range spellings(i.words) {
					call := shell.Call{Args: shell.Words(append([]string{name}, words...)...)}
					effects := Of(call)
					if !slices.ContainsFunc(effects, Effect.grave) {
						t.Errorf("%s %s is not found", name, words)
					}
					needed = needed || slices.ContainsFunc(effects, func(e Effect) bool { return e.Kind == kind && e.What == i.what })
					call.Args = append(call.Args, shell.Word{Text: "--help"})
					if slices.ContainsFunc(Of(call), Effect.grave) {
						t.Errorf("%s %s is found with --help", name, words)
					}
				}
			}
			if !needed {
				t.Errorf("%s: %s is read by its words already", i.names, i.words)
			}
		}
	}
}

// spellings returns the arguments that an idiom's words stand for, with x for each wildcard.
func spellings(words string) [][]string {
	all := [][]string{nil}
	for word := range strings.FieldsSeq(words) {
		if word == "**" || word[0] == '!' {
			continue
		}
		var longer [][]string
		for choice := range strings.SplitSeq(strings.ReplaceAll(word, "*", "x"), "|") {
			for _, start := range all {
				longer = append(longer, append(slices.Clip(start), choice))
			}
		}
		all = longer
	}
	return all
}
