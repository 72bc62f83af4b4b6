package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generate returns one scenario of a seed's series. Whatever it makes is run.
func generate(seed uint64, index int) *scenario {
	g := generator{Rand: rand.New(rand.NewPCG(seed, uint64(index)))}
	event := g.pick(
		"PreToolUse", "PreToolUse", "PreToolUse", "PreToolUse", "PreToolUse", "PreToolUse", "PermissionRequest", "PermissionRequest",
		"PostToolUse", "PostToolUse", "UserPromptSubmit", "UserPromptSubmit", "Stop", "Stop", "PostToolUseFailure", "PostToolBatch",
		"SessionStart", "SubagentStart", "SubagentStop", "TaskCreated", "UserPromptExpansion",
		"TaskCompleted", "PreCompact", "PreModelSwitch", "SessionEnd")
	g.scenario = newScenario(fmt.Sprintf("seed %d no %d %s", seed, index, event), event)
	if event == "PreToolUse" {
		g.call()
	}
	var last object
	for range 1 + g.IntN(4) {
		h := g.handler()
		if last != nil && g.chance(10) {
			h = with(last) // a copy, perhaps with other options
		}
		last = h
		g.on(g.pick(user, user, project, project, local, flag, managed, dropIn, plugin), g.matcher(), g.options(h)...)
	}
	g.mischief()
	return g.scenario
}

type generator struct {
	*rand.Rand
	*scenario
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }
func (g generator) chance(percent int) bool       { return g.IntN(100) < percent }

func (g generator) call() {
	if g.chance(25) {
		g.Mode = "bypassPermissions"
	}
	if g.chance(30) {
		g.Tool, g.Input = "Write", object{"file_path": "{{home}}/project/" + g.pick("a.ts", "src/a.ts", "src/lib/b.go", "web/src/c.md"), "content": "x"}
	} else {
		g.Input = object{"command": g.pick("touch made", "touch made", "mkdir made", "A=1 touch made", "echo hi && touch made", "nice touch made", "touch 'made'; ls", "env touch made")}
	}
	if g.chance(25) {
		g.file(g.pick(user, project, managed))["permissions"] = object{g.pick("deny", "ask"): []string{
			g.pick("Bash(touch *)", "Bash(touch made)", "Bash(mkdir:*)", "Bash(git *)", "Edit(*.ts)", "Edit(src/**)", "Write", "Read(*.go)"),
		}}
	}
}

func (g generator) matcher() string {
	switch {
	case g.chance(50):
		return g.pick("", "*")
	case g.Tool != "":
		return g.pick("Bash", "Bash|Write", "Edit, Write", "bash", "^(Bash|Write)$", "Ba.*", ".*", "[", "(?i)bash", "^(?!Read)", "Wri", "Bash Write")
	}
	return g.pick("startup", "startup|resume", "compact", "general-purpose", "Explore", "hello", "manual", "other|clear", "claude-sonnet.*", "^.+$", "(", "Bash")
}

// answer returns the text of a hook's standard output.
func (g generator) answer() string {
	switch {
	case g.chance(15):
		return g.pick("", "C#", "{C#}", `{"decision":"block"`, "hello\n"+`{"decision":"block"}`, `{"decision":"deny","reason":"R#"}`,
			`{"permissionDecision":"deny"}`, `{"decision":"block","reason":null}`, `{"hookSpecificOutput":{"additionalContext":"C#"}}`,
			`{"hookSpecificOutput":{"hookEventName":"Setup","additionalContext":"C#"}}`)
	case g.chance(8):
		return `{"continue":false}`
	case g.chance(25):
		return g.pick(`{"decision":"block","reason":"R#"}`, `{"decision":"block","reason":"R#","extra":1}`, `{"decision":"approve"}`, `{"systemMessage":"hello"}`)
	case g.Event == "PermissionRequest":
		return specific(`"decision":` + g.pick(`{"behavior":"allow"}`, `{"behavior":"deny","message":"R#"}`, `{"behavior":"allow","updatedInput":{"command":"touch U#"}}`))
	case g.Event == "PreToolUse" && g.chance(80):
		members := `"permissionDecision":"` + g.pick("allow", "allow", "ask", "deny", "defer", "Deny") + `","permissionDecisionReason":"R#"`
		if g.chance(30) {
			members += `,"additionalContext":"C#"`
		}
		if g.Tool == "Bash" && g.chance(30) {
			members += `,"updatedInput":{"command":"touch U#"}`
		}
		return specific(members)
	case g.Event == "PostToolUse" && g.chance(50):
		return specific(`"updatedToolOutput":` + g.pick(`{"stdout":"O#","stderr":"","interrupted":false}`, `"O#"`))
	}
	return specific(`"additionalContext":"C#"`)
}

func (g generator) handler() object {
	// The client drops a prompt at the first refusal, without waiting for the other
	// hooks. So that they have all left their mark by then, each first waits a little.
	hasty := strings.HasPrefix(g.Event, "UserPrompt") || g.Event == "PermissionRequest"
	switch n := g.IntN(100); {
	case n < 12 && !hasty:
		return g.http([]int{200, 200, 200, 201, 404, 500}[g.IntN(6)], g.answer())
	case n < 20 && !hasty:
		return g.mcp(g.answer(), g.chance(20))
	case n < 26 && !hasty && g.Judges == nil:
		return g.prompt(g.pick(`{"ok":true}`, `{"ok":false,"reason":"R#"}`, "maybe"), "continueOnBlock", g.chance(50))
	case n < 30 && !hasty && g.Judges == nil:
		return g.agent(g.chance(30))
	}
	script := say(g.answer()) + g.pick("", "", "", "", "", "\necho R# >&2; exit 2", "\nexit 1", "\nexit 127")
	if hasty {
		script = "sleep 0.2\n" + script
	}
	if g.chance(3) {
		return g.sh(script+"\nsleep 30", "timeout", shortly)
	}
	return g.sh(script)
}

func (g generator) options(h object) []object {
	if g.chance(15) && h["type"] != "prompt" && h["type"] != "agent" {
		h = with(h, "onFailure", "block")
	}
	if g.chance(20) {
		h = with(h, "if", g.pick("Bash", "Bash(touch *)", "Bash(mkdir *)", "Bash(touch made)", "Write(*.ts)", "Write(src/**)", "Edit(*.ts)", "Bash|Write", ""))
	}
	if command, ok := h["command"].(string); ok && g.chance(15) {
		h = with(h, "command", "sh", "args", strings.Fields(command)[1:])
	}
	if g.chance(5) { // and a hook that gives it time to start
		return []object{h, g.sh("exit 2", "async", true), g.sh("sleep 0.3")}
	}
	return []object{h}
}

// mischief sometimes adds a setting or a mistake that takes hooks down.
func (g generator) mischief() {
	file := g.pick(user, project, local, flag)
	switch g.IntN(30) {
	case 0:
		g.file(g.pick(file, managed))["disableAllHooks"] = true
	case 1:
		g.file(g.pick(file, managed))["allowManagedHooksOnly"] = true
	case 2:
		g.group(file, g.pick("PreToolUse", "Stop", "PostToolUse", "Nonsense"), object{"hooks": []object{{"type": "command"}}})
	case 3:
		g.file(file)["model"] = 1
	case 4:
		if !slices.Contains(g.Args, "--settings") {
			g.Args = append(g.Args, "--setting-sources", g.pick("user", "user,project", "user,local"))
		}
	}
}
