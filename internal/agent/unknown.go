package agent

import "strings"

// Unknown stands for any other agent that runs Claude Code's hooks, such as
// Devin CLI or Grok Build. Its tools are known by their shape. All that it is
// trusted to obey is exit code 2 before a tool runs.
var Unknown = &Agent{
	Name:  "unknown",
	Title: "an unknown agent",
	dialect: dialect{
		events: []eventSpec{
			{name: "SessionStart", kind: SessionStart, can: informs},
			{name: "UserPromptSubmit", kind: Prompt, can: goesOn},
			{name: "PreToolUse", kind: BeforeTool},
			{name: "PostToolUse", kind: AfterTool, can: informs},
			{name: "PostToolUseFailure", kind: AfterTool, failure: true},
			{name: "BeforeTool", kind: BeforeTool},
			{name: "AfterTool", kind: AfterTool, can: informs},
			{name: "Notification", kind: Notification},
			{name: "Stop", kind: Stop, can: goesOn},
			{name: "PreCompact", kind: BeforeCompact},
			{name: "SessionEnd", kind: SessionEnd},
		},
		shell:   userShell,
		speaks:  speaksUnknown,
		unnamed: copilotEvent,
		read:    readUnknown,
		mcpName: unknownMCP,
		answer:  answerUnknown,
	},
}

// speaksUnknown knows the camelCase of Grok Build. Other agents show themselves
// only by a tool that the agent which they resemble lacks.
func speaksUnknown(p object) likeness {
	copilots := p.has("hookName")
	return certain.when(p.has("hookEventName", "toolInput") && !copilots)
}

func readUnknown(p object, e *Event) error {
	e.Output = Output{p.find("tool_response", "tool_result", "tool_output", "toolResult", "toolResponse").value}
	_, err := e.readCall(p)
	return err
}

// unknownMCP also takes a name of the form server__tool.
func unknownMCP(p object, name string) string {
	if strings.Contains(name, "__") && !strings.HasPrefix(name, "mcp_") {
		return "mcp__" + name
	}
	return prefixedMCP(p, name)
}

func answerUnknown(e *Event, r Reply) Answer {
	a := nested(e, r)
	if e.Kind != BeforeTool || r.Decision == Abstain {
		return encode(a)
	}
	// Some agents let stdout overrule the exit code, each in its own form.
	a.Decision = "deny"
	a.Reason = r.Reason
	a.Permission = "deny"
	a.PermissionReason = r.Reason
	return Answer{Stdout: encode(a).Stdout, Stderr: r.Reason, Code: 2}
}
