package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/spell"
	"github.com/snaphook/snaphook/settings"
)

// toolNames are the client's own tools. It gains more with each release, so a
// name is doubted only if it resembles one of these or cannot be a tool's.
const toolNames = `Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode
	ExitWorktree Glob Grep LSP ListMcpResourcesTool Monitor NotebookEdit PowerShell Read ReadMcpResourceTool SendMessage
	Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow Write`

// foreignTools are names of the past and of other agents that read the same
// settings. Beside a live name they do no harm.
const foreignTools = "MultiEdit NotebookRead LS Shell Delete apply_patch"

// values returns what the matchers of an event are compared with, as far as is known.
func values(rules hook.Rules) []string {
	if rules.Has(hook.Tool) {
		return strings.Fields(toolNames)
	}
	return rules.MatcherValues
}

// overlap reports whether some event matches both handlers.
func overlap(a, b settings.Handler) bool {
	rules, _ := a.Event.Rules()
	x, _ := engine.Compile(a.Matcher) // an invalid one matches nothing
	y, _ := engine.Compile(b.Matcher)
	return rules.MatcherField == "" || a.Matcher == b.Matcher ||
		slices.ContainsFunc(slices.Concat(values(rules), x.Names, y.Names), func(v string) bool { return x.Matches(v) && y.Matches(v) })
}

// checkMatcher looks for a valid matcher that still matches nothing, or less than it seems to.
func (p *patient) checkMatcher() {
	m, _ := engine.Compile(p.Matcher) // an invalid one has been reported
	known, quoted := values(p.rules), fmt.Sprintf("the matcher %q", p.Matcher)
	switch {
	case p.Matcher == "" || p.Matcher == "*" || p.Matcher == ".*":
	case p.rules.MatcherField == "":
		p.tip(p.Origin, "matcher", string(p.Event)+" ignores "+quoted, "the hook runs every time", "remove the matcher, and test in the hook")
	case known == nil, m.Names == nil && strings.Contains(p.Matcher, "mcp__"):
	case m.Names != nil:
		var faults, fixes []string
		live := false
		for _, name := range m.Names {
			fix := p.doubt(name, known)
			live = live || fix == "" && !spell.Among(foreignTools, name)
			if fix != "" {
				faults, fixes = append(faults, fmt.Sprintf("%q", name)), append(fixes, fix)
			}
		}
		switch problem := fmt.Sprintf("the matcher lists exact names, and no %s is %s", p.rules.MatcherField, strings.Join(faults, " or ")); {
		case faults != nil && live:
			p.find(p.Origin, "matcher", problem, "the hook misses those events", strings.Join(fixes, ", and "))
		case faults != nil:
			p.dead("matcher", problem, strings.Join(fixes, ", and "))
		case !live:
			p.dead("matcher", quoted+" names no tool that Claude Code has", `name one that it has, such as "Edit|Write"`)
		}
	case slices.ContainsFunc(known, m.Matches):
	case !p.rules.Has(hook.Tool):
		p.dead("matcher", quoted+" matches no "+p.rules.MatcherField, "use one of "+strings.Join(known, ", "))
	default:
		// It may be for an MCP tool, so it is doubted only if the mistake is plain.
		lower, _ := engine.Compile(strings.ToLower(p.Matcher))
		anyCase := func(tool string) bool { return lower.Matches(strings.ToLower(tool)) }
		if i := slices.IndexFunc(known, func(tool string) bool { return hasAnyPrefix(p.Matcher, tool+"(", tool+":", tool+`\(`) }); i >= 0 {
			p.dead("matcher", quoted+" is compared with the tool's name alone", fmt.Sprintf(`write "matcher": %q, and give the hook an "if" such as "Bash(git push *)"`, known[i]))
		} else if i := slices.IndexFunc(known, anyCase); i >= 0 && !strings.Contains(p.Matcher, "_") && !strings.HasPrefix(p.Matcher, ".*") {
			p.dead("matcher", quoted+" matches no tool, since letter case counts", fmt.Sprintf("write %q", known[i]))
		} else if strings.Contains(p.Matcher, `\.`) {
			p.dead("matcher", quoted+" looks meant for a file, but is compared with the tool's name", `match the tool, and give the hook an "if" such as "Edit(*.ts)"`)
		}
	}
}

// doubt returns the fix for a name that no event will carry, or "".
func (p *patient) doubt(name string, known []string) string {
	meant := spell.Nearest(name, known)
	switch tool := p.rules.Has(hook.Tool); {
	case slices.Contains(known, name), tool && spell.Among(foreignTools, name):
		return ""
	case strings.Contains(name, " "):
		return fmt.Sprintf("write %q", strings.Join(strings.Fields(name), "|"))
	case tool && strings.HasPrefix(name, "mcp__"):
		if server := strings.TrimSuffix(name, "__"); strings.Count(server, "__") < 2 {
			return fmt.Sprintf("write %q", server+"__.*")
		}
		return ""
	case meant != "":
		return fmt.Sprintf("write %q", meant)
	case !tool:
		return "use one of " + strings.Join(known, ", ")
	case name[:1] != strings.ToUpper(name[:1]):
		return `name a tool, such as "Bash" or "mcp__server__tool"`
	}
	return ""
}

// checkIf looks for a valid "if" that the matcher or its own pattern defeats.
func (p *patient) checkIf() {
	tool, pattern, _ := strings.Cut(p.If, "(")
	m, _ := engine.Compile(p.Matcher) // an invalid one has been reported
	aliased := tool == "Bash" && m.Matches("Monitor") || spell.Among("Task Agent", tool) && (m.Matches("Task") || m.Matches("Agent"))
	switch fix := p.doubt(tool, values(p.rules)); {
	case fix != "":
		p.dead("if", fmt.Sprintf(`"if" names %q, which is no tool`, tool), fix)
	case !m.Matches(tool) && !aliased:
		p.dead("if", fmt.Sprintf(`"if" is about %s, which the matcher %q does not take`, tool, p.Matcher), "make them name the same tool")
	case spell.Among("Read Edit Write", tool) && strings.Contains(pattern, "{") && strings.Contains(pattern, ","):
		p.dead("if", `"if" does not expand braces`, `give each pattern a hook of its own`)
	case spell.Among("Edit Write", tool) && slices.Contains(m.Names, "Edit") && slices.Contains(m.Names, "Write"):
		other := strings.TrimSpace(strings.Replace("Edit Write", tool, "", 1))
		covers := func(h settings.Handler) bool { return h.Event == p.Event && strings.HasPrefix(h.If, other) }
		if !slices.ContainsFunc(p.layers.Files, func(f *settings.File) bool { return slices.ContainsFunc(f.Handlers, covers) }) {
			p.find(p.Origin, "if", fmt.Sprintf(`"if" %q holds only for %s`, p.If, tool), "the hook misses every "+other,
				fmt.Sprintf(`add a copy of the hook with "if": %q`, other+strings.TrimPrefix(p.If, tool)))
		}
	}
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}
