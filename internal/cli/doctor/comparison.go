package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// checkComparisons looks for a field that is tested only against what it can never be.
func (h *handler) checkComparisons() {
	paths := []string{"tool_input.file_path", "tool_input.command", "prompt", "stop_hook_active", h.rules.MatcherField}
	for _, path := range paths {
		tests := slices.DeleteFunc(slices.Clone(h.script.Comparisons), func(c script.Comparison) bool {
			return c.Path != path || slices.Contains([]string{"*", "", "null"}, c.Pattern) // the rest, or nothing
		})
		if len(tests) == 0 || slices.ContainsFunc(tests, h.mayHold) {
			continue
		}
		why, fix := h.neverHolds(tests[0])
		problem := fmt.Sprintf("the hook compares %s with %s, but %s", path, quote(tests[0].Pattern), why)
		h.note(fault, "comparison", problem, "the two are never equal", fix).at(tests[0].Place)
	}
}

func (h *handler) mayHold(c script.Comparison) bool {
	why, _ := h.neverHolds(c)
	return why == ""
}

// neverHolds says why a comparison always comes out the same, or returns "".
func (h *handler) neverHolds(c script.Comparison) (why, fix string) {
	anchored := !plain.HasPrefix(c.Pattern, script.Hole, "*", "?", "[", `"`, `\`)
	switch {
	case !anchored:
		return "", ""
	case c.Path == "stop_hook_active":
		if c.Form == script.AsValue || !plain.Listed("true false", c.Pattern) {
			return "it is JSON's true or false", "test it as that, which jq prints in small letters"
		}
	case c.Form == script.AsJSON:
		return "jq leaves the value in quotes", "run jq with -r"
	case c.Path == "tool_input.file_path":
		// A test that the reader could not follow may take the same name after a slash.
		name := strings.TrimRight(c.Pattern, "*/")
		text := strings.NewReplacer(`\`, "", "(^|/)", "/").Replace(h.script.Text)
		if plain.HasPrefix(c.Pattern, "/", "~", "./") || strings.Contains(c.Pattern, ":") || usesWord(text, "/"+name) {
			return "", ""
		}
		return "Claude Code sends absolute paths", `compare its end, or make it relative to $CLAUDE_PROJECT_DIR first`
	case c.Path == "tool_name" && strings.Contains(c.Pattern, "|") && !strings.ContainsAny(c.Pattern, "(@"):
		return "a bar is plain text there", "compare it with each name"
	case c.Path == "tool_name" && h.rules.Has(hook.Tool):
		return h.neverSent(c.Pattern)
	case c.Path == h.rules.MatcherField && h.rules.MatcherValues != nil && client.IsName(c.Pattern) && !h.dispatches():
		if !slices.Contains(h.rules.MatcherValues, c.Pattern) {
			return "Claude Code sends no such value", "use one of " + strings.Join(h.rules.MatcherValues, ", ")
		}
	}
	return "", ""
}

// neverSent says why the script is never run for a tool of this name, or returns "".
func (h *handler) neverSent(name string) (why, fix string) {
	if current := client.CurrentName(name); current != name && !usesWord(h.script.Text, current) {
		return "that tool has been renamed", fmt.Sprintf("write %q", current)
	}
	tools := strings.Fields(client.Tools)
	isMatched := func(tool string) bool {
		return slices.ContainsFunc(h.sharers, func(s *handler) bool { return s.matcher.Matches(tool) })
	}
	if slices.ContainsFunc(tools, func(tool string) bool { return isMatched(tool) && usesWord(h.script.Text, tool) }) {
		return "", "" // perhaps in a test that the reader could not follow
	}
	switch meant := recase(name, tools); {
	case meant != name:
		return "letter case counts", fmt.Sprintf("write %q", meant)
	case slices.Contains(tools, name) && !isMatched(name):
		return fmt.Sprintf("the matcher %q does not take that tool", h.Matcher), "make them name the same tool"
	}
	return "", ""
}

// usesWord reports whether a script has a word outside its comment lines.
func usesWord(text, word string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(line, word) && !plain.HasPrefix(strings.TrimSpace(line), "#", "//", "* ", "/*") {
			return true
		}
	}
	return false
}
