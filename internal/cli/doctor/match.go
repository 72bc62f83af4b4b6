package doctor

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// foreignTools are names of the past and of other agents that read the same
// settings. Beside a live name they do no harm.
const foreignTools = `BashOutput MultiEdit NotebookRead SlashCommand TodoRead LS Shell Delete StrReplace
	Create Execute Update apply_patch shell`

// values returns what the matchers of an event are compared with, as far as is known.
func values(rules hook.Rules) []string {
	if rules.Has(hook.Tool) {
		return strings.Fields(client.Tools)
	}
	return rules.MatcherValues
}

// knownValues is [values], or what is known of a matcher field whose list is open.
func knownValues(rules hook.Rules) []string {
	switch rules.Event {
	case hook.Notification:
		return strings.Fields("permission_prompt idle_prompt auth_success elicitation_dialog elicitation_response")
	case hook.StopFailure:
		return strings.Fields("rate_limit authentication_failed billing_error invalid_request server_error max_output_tokens")
	}
	return values(rules)
}

// overlap reports whether some event matches both handlers.
func overlap(a, b settings.Handler) bool {
	rules, _ := a.Event.Rules()
	x := matcherOf(a.Matcher)
	y := matcherOf(b.Matcher)
	both := func(v string) bool { return x.Matches(v) && y.Matches(v) }
	return rules.MatcherField == "" || a.Matcher == b.Matcher ||
		slices.ContainsFunc(slices.Concat(values(rules), x.Names, y.Names), both)
}

// matcherOf compiles a matcher. An invalid one, which is reported by itself, matches nothing.
func matcherOf(text string) client.Matcher {
	m, _ := client.Compile(text)
	return m
}

// checkMatcher looks for a valid matcher that matches less or more than it seems to.
func (h *handler) checkMatcher() {
	if plain.Listed("* .* .+ ^.*$ (.*)", h.Matcher) || h.Matcher == "" {
		return
	}
	m := h.matcher
	quoted := fmt.Sprintf("the matcher %q", h.Matcher)
	forTools := h.rules.Has(hook.Tool)
	switch {
	case h.rules.MatcherField == "":
		h.note(warning, "matcher", fmt.Sprintf("%s ignores %s", h.Event, quoted), "the hook runs every time",
			"remove the matcher, and test in the hook").cause = "ignored on " + string(h.Event)
	case m.Names != nil:
		h.checkNames(m.Names)
	case m.Matches("") && hasEmptyAlternative(h.Matcher):
		h.note(fault, "matcher", quoted+" is a regular expression with an empty alternative, which matches anything",
			"the hook runs for every "+h.rules.MatcherField,
			`list names with single bars between them, as in "Edit|Write"`)
	case slices.ContainsFunc(values(h.rules), m.Matches):
		if forTools {
			h.checkAlternatives()
		}
	case forTools && !strings.Contains(h.Matcher, "mcp__") && !m.Matches("mcp__server__tool"):
		h.checkToolPattern(values(h.rules))
	case h.rules.MatcherValues != nil:
		h.dead("matcher", quoted+" matches no "+h.rules.MatcherField,
			"use one of "+strings.Join(h.rules.MatcherValues, ", "))
	}
}

var hasEmptyAlternative = pattern(`^\||\|\||\|$`)

// checkAlternatives looks for a part of a working regular expression that is
// written as a permission rule, or with spaces around its bar.
func (h *handler) checkAlternatives() {
	for part := range strings.SplitSeq(h.Matcher, "|") {
		tool, _, _ := strings.Cut(strings.TrimSpace(part), "(")
		if plain.Listed(client.Tools, tool) && !h.matcher.Matches(tool) && strings.ContainsAny(part, " :") {
			h.note(fault, "matcher", fmt.Sprintf("the matcher is a regular expression, in which %q matches no tool", part),
				"the hook misses every "+tool, `name the tool alone, with no spaces; "if" can test the call`)
		}
	}
}

func (h *handler) checkNames(names []string) {
	var wrong, fixes []string
	live := false
	for _, name := range names {
		fix := h.doubt(name)
		foreign := h.rules.Has(hook.Tool) && plain.Listed(foreignTools, name)
		live = live || fix == "" && !foreign
		if fix != "" && !isTwin(name, names) {
			wrong = append(wrong, strconv.Quote(name))
			fixes = append(fixes, fix)
		}
	}
	problem := fmt.Sprintf("the matcher lists exact names, and no %s is %s", h.rules.MatcherField,
		strings.Join(wrong, " or "))
	switch fix := strings.Join(slices.Compact(fixes), ", and "); {
	case wrong != nil && live:
		h.fixMatcherCase(h.note(fault, "matcher", problem, "the hook misses those events", fix))
	case wrong != nil:
		h.fixMatcherCase(h.dead("matcher", problem, fix))
	case !live:
		problem = fmt.Sprintf("the matcher %q names nothing that Claude Code has", h.Matcher)
		h.dead("matcher", problem, `name what it has, such as "Edit|Write"`)
	}
}

// isTwin reports whether a wrong name stands beside a tool's right one, and so is
// there for another agent: that tool in other letters, or a name such as exec_command or editFiles.
func isTwin(name string, names []string) bool {
	misspelt := !strings.Contains(name, "_") && plain.Nearest(name, strings.Fields(client.Tools)) != ""
	otherStyle := isLower(name) && !misspelt && !strings.HasPrefix(name, "mcp") && !strings.Contains(name, " ")
	return slices.ContainsFunc(names, func(right string) bool {
		return plain.Listed(client.Tools, right) && (otherStyle || strings.EqualFold(right, name))
	})
}

// isLower reports whether a name starts with a small letter, as none of the client's own tools does.
func isLower(name string) bool { return strings.IndexFunc(name, unicode.IsLower) == 0 }

// checkToolPattern looks at a regular expression that takes none of the client's
// tools. It may be for an MCP tool, so it is doubted only if the mistake is plain.
func (h *handler) checkToolPattern(tools []string) {
	quoted := fmt.Sprintf("the matcher %q", h.Matcher)
	lower := matcherOf(strings.ToLower(h.Matcher))
	anyCase := slices.IndexFunc(tools, func(tool string) bool { return lower.Matches(strings.ToLower(tool)) })
	rule := slices.IndexFunc(tools, func(tool string) bool {
		return plain.HasPrefix(h.Matcher, tool+"(", tool+":", tool+`\(`)
	})
	switch re, err := syntax.Parse(h.Matcher, syntax.Perl); {
	case rule >= 0:
		h.dead("matcher", quoted+" is compared with the tool's name alone",
			fmt.Sprintf(`write "matcher": %q, and give the hook an "if" such as "Bash(git push *)"`, tools[rule]))
	case anyCase >= 0 && !strings.Contains(h.Matcher, "_") && !strings.HasPrefix(h.Matcher, ".*"):
		fix := fmt.Sprintf("write %q", tools[anyCase])
		h.fixMatcherCase(h.dead("matcher", quoted+" matches no tool, since letter case counts", fix))
	case strings.Contains(h.Matcher, `\.`):
		h.dead("matcher", quoted+" looks meant for a file, but is compared with the tool's name",
			`match the tool, and give the hook an "if" such as "Edit(*.ts)"`)
	case plain.HasPrefix(strings.TrimPrefix(h.Matcher, "^"), "mcp_", "mcp:", "mcp-") &&
		!strings.Contains(h.Matcher, "mcp_."):
		h.dead("matcher", quoted+" matches no tool, since MCP tools have two underscores", `write "mcp__SERVER__.*"`)
	case err == nil && !fitsName(re):
		h.dead("matcher", quoted+" needs a character that no tool's name has",
			`list tools, as in "Edit|Write"; "if" can test the call`)
	}
}

// fitsName reports whether a regular expression can match within a name.
func fitsName(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return client.IsName(string(re.Rune))
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, fitsName)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !fitsName(sub) })
	}
	return true
}

// doubt returns the fix for a name that no event will carry, or "". The client gains tools
// with each release, so a name is doubted only if it resembles a known one or cannot be a tool's.
func (h *handler) doubt(name string) string {
	closed := h.rules.MatcherValues != nil
	tool := h.rules.Has(hook.Tool)
	known := knownValues(h.rules)
	foreign := tool && plain.Listed(foreignTools, name)
	if len(known) == 0 || slices.Contains(known, name) || foreign {
		return ""
	}
	meant := plain.Nearest(name, known)
	i := slices.IndexFunc(known, func(v string) bool { return v+"Tool" == name || strings.HasPrefix(v, name+"_") })
	if i >= 0 {
		meant = known[i]
	}
	switch {
	case tool && strings.Contains(name, " ") && !slices.Contains(known, strings.Fields(name)[0]):
		return `match "Bash", and give the hook an "if" such as "Bash(git push *)"`
	case strings.Contains(name, " "):
		return fmt.Sprintf("write %q", strings.Join(strings.Fields(name), "|"))
	case tool && strings.HasPrefix(name, "mcp__"):
		if server := strings.TrimSuffix(name, "__"); strings.Count(server, "__") < 2 {
			return fmt.Sprintf("write %q", server+"__.*")
		}
		return ""
	case meant != "":
		return fmt.Sprintf("write %q", meant)
	case closed:
		return "use one of " + strings.Join(known, ", ")
	case tool && isLower(name):
		return `name a tool, such as "Bash" or "mcp__server__tool"`
	}
	return ""
}
