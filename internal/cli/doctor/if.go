package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

const oneEach = "give each pattern a hook of its own"

// checkIf looks for a valid "if" that the matcher or its own pattern defeats.
func (h *handler) checkIf() {
	if h.If == "" {
		return
	}
	rule, _ := client.ParseRule(h.If)
	takes := h.matcher.Takes(client.CurrentName(rule.Tool)) || rule.Tool == "Bash" && h.matcher.Matches("Monitor")
	switch fix := h.doubt(rule.Tool); {
	case fix != "":
		h.fixIfCase(h.dead("if", fmt.Sprintf(`"if" names %q, which is no tool`, rule.Tool), fix))
	case joinsRules(h.If):
		h.dead("if", fmt.Sprintf(`"if" takes one rule, and reads all of %q as a single pattern`, rule.Pattern), oneEach)
	case !takes:
		problem := fmt.Sprintf(`"if" is about %s, which the matcher %q does not take`, rule.Tool, h.Matcher)
		h.dead("if", problem, "make them name the same tool")
	case client.IsShell(rule.Tool) && strings.Contains(rule.Pattern, "|"):
		h.dead("if", `"if" is compared with each command of a pipeline, and has no alternatives`, oneEach)
	case plain.Listed("Read Edit Write", rule.Tool):
		h.checkIfPath(rule)
	}
}

var joinsRules = pattern(`\)\s*(?:\|+|,|&&|or|OR)?\s*[A-Z]\w+\(`)

func (h *handler) checkIfPath(rule client.Rule) {
	absolute := h.layers.Home != "" && plain.HasPrefix(rule.Pattern, h.layers.Dir+"/", h.layers.Home+"/")
	other := "Edit"
	if rule.Tool == "Edit" {
		other = "Write"
	}
	matchesOther := rule.Tool != "Read" && slices.Contains(h.matcher.Names, other)
	coversOther := func(g settings.Hook) bool { return g.Event == h.Event && strings.HasPrefix(g.If, other) }
	switch {
	case strings.Contains(rule.Pattern, "{") && strings.Contains(rule.Pattern, ","):
		h.dead("if", `"if" does not expand braces`, oneEach)
	case strings.Contains(rule.Pattern, "|"):
		h.dead("if", `in "if", a bar is part of the file's name`, oneEach)
	case absolute && strings.Contains(rule.Pattern, "*"):
		h.dead("if", `in "if", a pattern with one slash in front starts at the project's root`,
			"start an absolute one with two")
	case matchesOther && !slices.ContainsFunc(h.layers.Hooks(), coversOther):
		h.note(fault, "if", fmt.Sprintf(`"if" %q holds only for %s`, h.If, rule.Tool), "the hook misses every "+other,
			fmt.Sprintf(`add a copy of the hook with "if": %q`, other+strings.TrimPrefix(h.If, rule.Tool)))
	}
}
