package client

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Rule is an "if" or a permission rule, written Tool or Tool(pattern).
type Rule struct {
	Tool string
	// Pattern is empty if the rule is for the whole tool.
	Pattern string
}

// ParseRule splits a rule, and reports whether its parentheses pair up.
func ParseRule(text string) (Rule, bool) {
	tool, pattern, open := strings.Cut(text, "(")
	pattern, closed := strings.CutSuffix(pattern, ")")
	if pattern == "*" {
		pattern = ""
	}
	return Rule{tool, strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(pattern)}, open == closed
}

// ifFlaw says why an "if" can match no call at all, or returns "".
func ifFlaw(text string) string {
	rule, ok := ParseRule(text)
	mcp := strings.HasPrefix(rule.Tool, "mcp__")
	takesPattern := IsShell(rule.Tool) || IsEdit(rule.Tool) || plain.Listed("Read Grep Glob", rule.Tool)
	switch {
	case !ok:
		return `it must end in its ")"`
	case rule.Tool == "" || !IsName(rule.Tool):
		return "it must name exactly one tool"
	case mcp && strings.Count(rule.Tool, "__") < 2:
		return "it must name a tool, not a whole server"
	case !mcp && rule.Tool[:1] != strings.ToUpper(rule.Tool[:1]):
		return "tool names begin with a capital"
	case rule.Pattern != "" && !takesPattern:
		return "only shell and file tools take a pattern, not " + rule.Tool
	}
	return ""
}

// Wildcard reports whether text matches a pattern in which "*" stands for any
// run of characters and all else for itself, as in rules and URL allowlists.
func Wildcard(pattern, text string) bool {
	first, rest, starred := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, first)
	if !starred {
		return ok && text == ""
	}
	last := strings.LastIndexByte(rest, '*') + 1
	for part := range strings.SplitSeq(rest[:last], "*") {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, rest[last:])
}
