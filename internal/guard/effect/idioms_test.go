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
	for _, group := range idioms {
		for _, i := range group.list {
			needed := false
			for name := range strings.FieldsSeq(i.names) {
				for _, words := range spellings(i.words) {
					call := shell.Call{Args: shell.Words(append([]string{name}, words...)...)}
					if !slices.ContainsFunc(Of(call), Effect.grave) {
						t.Errorf("%s %s is not found", name, words)
					}
					byWords := use{Call: call, tables: tables[:]}
					byWords.readProgram(name)
					needed = needed || !byWords.does(group.kind)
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
