package doctor

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// toolNames are the client's own tools. It gains more with each release, so a
// name is doubted only if it resembles one of these or cannot be a tool's.
const toolNames = `Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode
	ExitWorktree Glob Grep LSP ListMcpResourcesTool Monitor NotebookEdit PowerShell Read ReadMcpResourceTool SendMessage
	Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WebFetch WebSearch Workflow Write
	KillBash KillShell ListAgents REPL ScheduleWakeup Sleep TeamCreate TeamDelete`

// foreignTools are names of the past and of other agents that read the same
// settings. Beside a live name they do no harm.
const foreignTools = "BashOutput MultiEdit NotebookRead SlashCommand TodoRead LS Shell Delete apply_patch"

// values returns what the matchers of an event are compared with, as far as is known.
func values(rules hook.Rules) []string {
	if rules.Has(hook.Tool) {
		return strings.Fields(toolNames)
	}
	return rules.MatcherValues
}

// someValues returns what is known of a matcher field whose list is open.
func someValues(event hook.Name) []string {
	switch event {
	case hook.Notification:
		return []string{"permission_prompt", "idle_prompt", "auth_success", "elicitation_dialog", "elicitation_response"}
	case hook.StopFailure:
		return []string{"rate_limit", "authentication_failed", "billing_error", "invalid_request", "server_error", "max_output_tokens"}
	}
	return nil
}

// overlap reports whether some event matches both handlers.
func overlap(a, b settings.Handler) bool {
	rules, _ := a.Event.Rules()
	x, _ := client.Compile(a.Matcher) // an invalid one matches nothing
	y, _ := client.Compile(b.Matcher)
	return rules.MatcherField == "" || a.Matcher == b.Matcher ||
		slices.ContainsFunc(slices.Concat(values(rules), x.Names, y.Names), func(v string) bool { return x.Matches(v) && y.Matches(v) })
}

// checkMatcher looks for a valid matcher that still matches nothing, or less than it seems to.
func (p *patient) checkMatcher() {
	m, _ := client.Compile(p.Matcher) // an invalid one has been reported
	if inner, ok := strings.CutPrefix(p.Matcher, "^"); ok && strings.HasSuffix(inner, "$") && !strings.ContainsAny(inner, ", ") {
		// Names between anchors are a list too.
		if inner = inner[:len(inner)-1]; strings.HasPrefix(inner, "(") && strings.HasSuffix(inner, ")") {
			inner = inner[1 : len(inner)-1]
		} else if strings.Contains(inner, "|") {
			inner = p.Matcher
		}
		if list, _ := client.Compile(inner); len(list.Names) > 0 {
			m = list
		}
	}
	switch {
	case p.Matcher == "" || p.Matcher == "*" || p.Matcher == ".*":
	case p.rules.MatcherField == "":
		p.tip(p.Origin, "matcher", fmt.Sprintf("%s ignores the matcher %q", p.Event, p.Matcher), "the hook runs every time", "remove the matcher, and test in the hook")
	case m.Names != nil:
		p.checkNames(m.Names)
	case p.rules.Has(hook.Tool) && strings.Contains(p.Matcher, "mcp__"), slices.ContainsFunc(values(p.rules), m.Matches):
	case p.rules.Has(hook.Tool):
		p.checkToolPattern(values(p.rules))
	case p.rules.MatcherValues != nil:
		p.dead("matcher", fmt.Sprintf("the matcher %q matches no %s", p.Matcher, p.rules.MatcherField), "use one of "+strings.Join(p.rules.MatcherValues, ", "))
	}
}

func (p *patient) checkNames(names []string) {
	var faults, fixes []string
	live := false
	for _, name := range names {
		fix := p.doubt(name)
		live = live || fix == "" && (!p.rules.Has(hook.Tool) || !plain.Listed(foreignTools, name))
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
		p.dead("matcher", fmt.Sprintf("the matcher %q names nothing that Claude Code has", p.Matcher), `name what it has, such as "Edit|Write"`)
	}
}

// checkToolPattern looks at a regular expression that takes none of the client's
// tools. It may be for an MCP tool, so it is doubted only if the mistake is plain.
func (p *patient) checkToolPattern(tools []string) {
	quoted := fmt.Sprintf("the matcher %q", p.Matcher)
	lower, _ := client.Compile(strings.ToLower(p.Matcher)) // an invalid one matches nothing
	anyCase := slices.IndexFunc(tools, func(tool string) bool { return lower.Matches(strings.ToLower(tool)) })
	rule := slices.IndexFunc(tools, func(tool string) bool { return hasAnyPrefix(p.Matcher, tool+"(", tool+":", tool+`\(`) })
	switch re, err := syntax.Parse(p.Matcher, syntax.Perl); {
	case rule >= 0:
		p.dead("matcher", quoted+" is compared with the tool's name alone", fmt.Sprintf(`write "matcher": %q, and give the hook an "if" such as "Bash(git push *)"`, tools[rule]))
	case anyCase >= 0 && !strings.Contains(p.Matcher, "_") && !strings.HasPrefix(p.Matcher, ".*"):
		p.dead("matcher", quoted+" matches no tool, since letter case counts", fmt.Sprintf("write %q", tools[anyCase]))
	case strings.Contains(p.Matcher, `\.`):
		p.dead("matcher", quoted+" looks meant for a file, but is compared with the tool's name", `match the tool, and give the hook an "if" such as "Edit(*.ts)"`)
	case hasAnyPrefix(strings.TrimPrefix(p.Matcher, "^"), "mcp_", "mcp:", "mcp-") && !strings.Contains(p.Matcher, "mcp_."):
		p.dead("matcher", quoted+" matches no tool, since MCP tools have two underscores", `write "mcp__SERVER__.*"`)
	case err == nil && !fitsName(re):
		p.dead("matcher", quoted+" needs a character that no tool's name has", `list tools, as in "Edit|Write"; "if" can test the call`)
	}
}

// fitsName reports whether a regular expression can match within a name.
func fitsName(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return !slices.ContainsFunc(re.Rune, func(r rune) bool { return !isNameChar(r) && r != '-' })
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, fitsName)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !fitsName(sub) })
	}
	return true
}

func isNameChar(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// doubt returns the fix for a name that no event will carry, or "".
func (p *patient) doubt(name string) string {
	closed, tool := p.rules.MatcherValues != nil, p.rules.Has(hook.Tool)
	known := slices.Concat(values(p.rules), someValues(p.Event))
	if len(known) == 0 || slices.Contains(known, name) || tool && plain.Listed(foreignTools, name) {
		return ""
	}
	meant := plain.Nearest(name, known)
	if i := slices.IndexFunc(known, func(v string) bool { return v+"Tool" == name || strings.HasPrefix(v, name+"_") }); i >= 0 {
		meant = known[i]
	}
	switch {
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
	case tool && name[:1] != strings.ToUpper(name[:1]):
		return `name a tool, such as "Bash" or "mcp__server__tool"`
	}
	return ""
}

// checkIf looks for a valid "if" that the matcher or its own pattern defeats.
func (p *patient) checkIf() {
	tool, pattern, _ := strings.Cut(p.If, "(")
	m, _ := client.Compile(p.Matcher) // an invalid one has been reported
	aliased := tool == "Bash" && m.Matches("Monitor") || plain.Listed("Task Agent", tool) && (m.Matches("Task") || m.Matches("Agent"))
	switch fix := p.doubt(tool); {
	case fix != "":
		p.dead("if", fmt.Sprintf(`"if" names %q, which is no tool`, tool), fix)
	case !m.Matches(tool) && !aliased:
		p.dead("if", fmt.Sprintf(`"if" is about %s, which the matcher %q does not take`, tool, p.Matcher), "make them name the same tool")
	case plain.Listed("Read Edit Write", tool) && strings.Contains(pattern, "{") && strings.Contains(pattern, ","):
		p.dead("if", `"if" does not expand braces`, `give each pattern a hook of its own`)
	case plain.Listed("Read Edit Write", tool) && strings.Contains(pattern, "*") && hasAnyPrefix(pattern, p.layers.Dir+"/", p.layers.Home+"/") && p.layers.Home != "":
		p.dead("if", `in "if", a pattern with one slash in front starts at the project's root`, "start an absolute one with two")
	case plain.Listed("Edit Write", tool) && slices.Contains(m.Names, "Edit") && slices.Contains(m.Names, "Write"):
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
