package script

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// jqCall is a command line of jq.
type jqCall struct {
	filter []token
	// readsInput is false if it is given files, or -n.
	readsInput bool
}

func parseJQ(words []string) jqCall {
	var plainWords []string
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case plain.Listed("--arg --argjson --slurpfile --rawfile", word):
			i += 2
		case !strings.HasPrefix(word, "-"):
			plainWords = append(plainWords, word)
		}
	}
	noInput := hasOption(words, "n") || slices.Contains(words, "--null-input")
	call := jqCall{readsInput: !noInput && len(plainWords) < 2}
	if len(plainWords) > 0 {
		call.filter = lex(plainWords[0], &jqLanguage, 1)
	}
	return call
}

// paths returns the paths that a filter reads of its own input. That ends at the
// first "|", unless all that comes before is one path.
func paths(filter []token) (found []string) {
	for i := 0; i < len(filter) && !filter[i].is("|"); i++ {
		if filter[i].is("(") {
			found = append(found, paths(filter[i].items)...)
		}
		continues := i > 0 && (filter[i-1].is("[") || filter[i-1].is("(") || strings.HasPrefix(filter[i-1].text, "$"))
		path, length := leadingPath(filter[i:])
		if path == "" {
			continue
		}
		if rest := filter[length:]; i == 0 && len(rest) > 1 && rest[0].is("|") {
			if more, _ := leadingPath(rest[1:]); more != "" {
				return []string{path + more}
			}
		}
		if !continues {
			found = append(found, path)
		}
		i += length - 1
	}
	return found
}

// leadingPath returns the path with which a filter starts, as in .a["b"], and how many tokens it takes.
func leadingPath(filter []token) (path string, length int) {
	for {
		rest := filter[length:]
		switch {
		case len(rest) > 1 && rest[0].is(".") && rest[1].kind == word:
			path += "." + rest[1].text
			length += 2
		case len(rest) > 1 && rest[0].is(".") && isKey(rest[1]):
			path += "." + rest[1].items[0].text
			length += 2
		case len(rest) > 0 && path != "" && isKey(rest[0]):
			path += "." + rest[0].items[0].text
			length++
		default:
			return path, length
		}
	}
}

func isKey(t token) bool { return t.is("[") && len(t.items) == 1 && t.items[0].kind == quoted }

// object returns the object of the event that the call picks out, if it does only that.
func (c jqCall) object() string {
	found := paths(c.filter)
	if len(found) != 1 || slices.ContainsFunc(c.filter, func(t token) bool { return t.among("| [ if") }) {
		return ""
	}
	return found[0]
}

func (sh *shell) jq(c jqCall, at Place, w wiring) []step {
	if c.readsInput {
		sh.takeInput(at, "jq", w)
		for _, path := range paths(c.filter) {
			if from := w.in.field(); from != "" {
				sh.noteField(at, strings.TrimSuffix(string(from), ".")+path)
			} else if strings.HasPrefix(path, ".tool_input.") {
				sh.noteField(at, path)
			}
		}
	}
	if len(c.filter) == 1 && c.filter[0].is("{") {
		answer := newCode(&reader{budget: maxSteps}, &jqLanguage, at.File, wiring{}).expression(c.filter)
		return []step{{kind: say, Place: at, to: w.out, text: answer.asJSON() + "\n"}}
	}
	return []step{{kind: noise, to: w.out}}
}

// noteField records a read of a path such as ".tool_input.command". Only two levels are known.
func (r *reader) noteField(at Place, path string) {
	keys := strings.Split(path, ".")[1:]
	if path := strings.Join(keys[:min(2, len(keys))], "."); !strings.Contains(path, Hole) {
		r.Fields = append(r.Fields, Field{at, path})
	}
}
