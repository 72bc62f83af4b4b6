package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/settings"
)

// answer is something that a hook gives, or can give, as the client reads it.
type answer struct {
	engine.Result
	rules hook.Rules
}

func readAnswer(h settings.Handler, out engine.Output) answer {
	rules, _ := h.Event.Rules()
	return answer{engine.Read(h, out), rules}
}

func (a answer) has(kind engine.RemarkKind) bool {
	return slices.ContainsFunc(a.Remarks, func(r engine.Remark) bool { return r.Kind == kind })
}

func (a answer) specific() *hook.Specific { return cmp.Or(a.Answer.Specific, &hook.Specific{}) }

func (a answer) refuses() bool { return a.Decision == hook.Deny || a.Decision == hook.Block }

func (a answer) halts() bool { return a.Answer.Continue != nil && !*a.Answer.Continue }

// isGuard reports whether an event's hooks are there to stop it.
func isGuard(rules hook.Rules) bool {
	return rules.Has(hook.Gate) || rules.Event == hook.UserPromptSubmit
}

const exitTwo = "exit 2, with the reason on standard error"

// flaw returns the gravest way in which the client does not act on the answer, or nil.
func (a answer) flaw() *Finding {
	var worst *Finding
	for _, remark := range a.Remarks {
		worst = graver(worst, a.flawOf(remark))
	}
	switch {
	case worst != nil:
		return worst
	case a.rules.Event == hook.PreToolUse && a.halts() && !a.refuses():
		return newFinding(fault, "ignored-key", `the hook answers "continue": false, and does not deny the call`,
			"the call still runs, and only then does the turn end", a.validAnswer())
	case a.rules.Has(hook.Again) && a.halts() && a.refuses():
		return newFinding(fault, "ignored-key", `the hook refuses the stop, but also answers "continue": false`,
			"the turn ends, and the model is not sent back", `remove "continue"`)
	case a.rules.Event == hook.PermissionRequest && a.Answer.Decision == "approve" && a.Decision == hook.None:
		return newFinding(fault, "ignored-key", `"decision": "approve" means nothing to PermissionRequest`,
			"the request goes on to the user", a.validAnswer())
	case speaksToModel(a.Answer.SystemMessage) && a.Context+a.Reason == "" && !a.Detached:
		return newFinding(fault, "ignored-key", `the hook speaks to the model in "systemMessage"`,
			"only the user sees that", a.howToTell())
	case a.Output.Code == 0 && a.isIdle():
		return cmp.Or(a.lostReason(), a.lostStderr())
	case utf8.RuneCountInString(a.Context) > client.ContextLimit:
		return newFinding(fault, "long-context",
			fmt.Sprintf("the hook adds more than %d characters of context", client.ContextLimit),
			fmt.Sprintf("the model gets only the first %d, and a file's path", client.ContextPreview), "shorten it")
	}
	return nil
}

// lostReason reports a reason that comes without the decision which would pass it on.
func (a answer) lostReason() *Finding {
	reason := cmp.Or(a.Answer.Reason, a.Answer.StopReason, a.specific().PermissionReason)
	if _, urgency := loudest(reason); urgency < advice || a.Answer.Decision != "" {
		return nil
	}
	return newFinding(fault, "ignored-key", "the hook answers with a reason, but with no decision",
		"the client carries on, and the text reaches nobody", a.validAnswer())
}

// misfit reports a new input or output that none of the tools would take.
func (a answer) misfit(tools []string) *Finding {
	specific := a.specific()
	if key := missingKey(specific.UpdatedInput, tools, client.Input); key != "" && !a.refuses() {
		return newFinding(fault, "misfit", fmt.Sprintf(`"updatedInput" replaces the whole input, and has no %q`, key),
			"the call fails", "start from tool_input, and change what should differ")
	}
	if key := missingKey(specific.UpdatedOutput, tools, client.Output); key != "" {
		return newFinding(fault, "misfit", fmt.Sprintf(`"updatedToolOutput" is not an object with the key %q`, key),
			"the model gets the original output", "start from tool_response, and change what should differ")
	}
	return nil
}

// missingKey returns a required key that a value lacks, if it lacks one for each of the tools.
func missingKey(value hook.RawJSON, tools []string, shape func(tool string) []jsontree.Field) (key string) {
	n := jsontree.Of(value)
	if n == nil || n.Text() == script.Hole {
		return ""
	}
	for _, tool := range tools {
		required := jsontree.Keys(slices.DeleteFunc(shape(tool), func(f jsontree.Field) bool { return !f.Required }))
		i := slices.IndexFunc(required, func(key string) bool { return n.Get(key) == nil })
		if i < 0 {
			return ""
		}
		key = required[i]
	}
	return key
}

func (a answer) lostStderr() *Finding {
	text := strings.TrimSpace(a.Output.Stderr)
	if strings.HasPrefix(text, "{") && !readAnswer(a.Step.Handler, engine.Output{Stdout: text}).isIdle() {
		return newFinding(fault, "lost-message", "the hook prints its answer to standard error",
			"the client looks for it only on standard output", "print it there")
	}
	return a.lostMessage("standard error", text, alarm)
}

func (a answer) flawOf(remark engine.Remark) *Finding {
	switch remark.Kind {
	case engine.InvalidAnswer:
		if a.refuses() {
			return nil
		}
		problem := strings.Replace(remark.Text, "its ", "the hook's ", 1)
		return newFinding(fault, "invalid-answer", problem, "the client shows an error, and carries on",
			a.validAnswer())
	case engine.LostAnswer:
		if a.refuses() {
			return nil
		}
		return newFinding(fault, "mixed-output", "the hook prints other text beside its JSON",
			"all of it counts as plain text, and the answer is lost", "print the other text to standard error")
	case engine.IgnoredKeys:
		return a.ignoredKey(remark.Keys)
	case engine.LostText:
		return a.lostMessage("standard output", a.Output.Stdout, advice)
	case engine.NoReason:
		if a.Detached || a.Output.Code != 2 || a.Context != "" {
			return nil
		}
		return newFinding(fault, "no-reason",
			"the hook exits 2 with nothing on standard error, where its reason belongs",
			`it blocks, but all that is said of why is "No stderr output"`,
			"print the reason to standard error, not standard output")
	case engine.IgnoredBlock:
		return a.ignoredBlock(remark)
	case engine.IgnoredHalt:
		return newFinding(warning, "ignored-key", remark.Text, "the turn goes on", "remove it")
	case engine.InBackground:
		return a.inBackground()
	case engine.NoPath:
		return noWorktreePath()
	}
	return nil
}

// isIdle reports whether the answer has no effect.
func (a answer) isIdle() bool {
	said := a.Context + a.Answer.SystemMessage + a.Answer.TerminalSequence
	if a.Decision != hook.None || said != "" || a.halts() {
		return false
	}
	s := a.Answer.Specific
	return s == nil || len(jsontree.Of(jsontree.Encode(s)).All()) == 1 // only its event's name
}

// validAnswer says what the event takes in its place.
func (a answer) validAnswer() string {
	switch {
	case a.rules.Takes("permissionDecision"):
		return fmt.Sprintf(`print {"hookSpecificOutput": {"hookEventName": %q, "permissionDecision": "deny", `+
			`"permissionDecisionReason": "..."}}, or nothing to let it pass`, a.rules.Event)
	case a.rules.Event == hook.PermissionRequest:
		return `print {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny"}}}`
	case a.rules.Has(hook.Again) && a.rules.Has(hook.Blocks):
		return `print {"decision": "block", "reason": "..."}, or nothing to let the agent stop`
	}
	return a.howToTell()
}

// howToTell says how a message gets through on the event.
func (a answer) howToTell() string {
	const user = `print {"systemMessage": "..."} to tell the user`
	switch {
	case a.rules.Has(hook.Stdout) && !a.Detached:
		return "print it as plain text to standard output, which the model reads"
	case a.rules.Has(hook.Again):
		return user + ", or " + exitTwo + " to send the agent back"
	case a.rules.Takes("additionalContext"):
		return fmt.Sprintf(`print {"hookSpecificOutput": {"hookEventName": %q, "additionalContext": "..."}} to `+
			`tell the model`, a.rules.Event)
	}
	return user
}

// lostMessage reports text that is dropped, if it is at least as urgent as least.
func (a answer) lostMessage(stream, text string, least tone) *Finding {
	if strings.Contains(text, "\a") && !strings.HasPrefix(text, "{") {
		return newFinding(fault, "lost-message", "the hook writes a bell or a notification's code to "+stream,
			"that is no terminal", `print {"terminalSequence": "\u0007"}, or whichever sequence you want`)
	}
	// Elsewhere nobody is there to be told, and output is only ever a log.
	hasAudience := a.rules.Takes("additionalContext") && a.rules.Event != hook.Setup || a.rules.Has(hook.Again)
	line, level := loudest(text)
	if !hasAudience || level < least {
		return nil
	}
	f := newFinding(fault, "lost-message", fmt.Sprintf("the hook prints %s to %s and exits 0", quote(line), stream),
		fmt.Sprintf("on %s that reaches neither the model nor the user", a.rules.Event), a.howToTell())
	f.cause = string(a.rules.Event)
	return f
}

func (a answer) ignoredBlock(remark engine.Remark) *Finding {
	switch {
	case a.rules.Event == hook.PermissionRequest:
		return newFinding(fault, "exit-2", remark.Text, "the request goes on to the user", a.validAnswer())
	case a.Output.Code == 2 && refuses(a.Output.Stderr) && !a.Detached:
		return newFinding(fault, "exit-2", remark.Text, "the user sees the message, and the client carries on",
			"refuse on an event that can be blocked, such as UserPromptSubmit or PreToolUse")
	case a.Output.Code == 2: // which does show the user its message
		return nil
	}
	return newFinding(fault, "ignored-key", remark.Text, "the client carries on", a.howToTell())
}

// inBackground reports a refusal that nobody waits for.
func (a answer) inBackground() *Finding {
	waited := a.Step.Handler
	waited.Async = false
	waited.AsyncRewake = false
	meant := readAnswer(waited, a.Output)
	wakes := a.Output.Code == 2 && !a.Step.Async && !isGuard(a.rules)
	if wakes || !meant.refuses() && meant.Decision != hook.Ask {
		return nil
	}
	return blocksInBackground()
}

func blocksInBackground() *Finding {
	return newFinding(fault, "async", "the hook tries to block, but runs in the background",
		"the client does not wait for it, and it blocks nothing", `remove "async" and "asyncRewake"`)
}

func refusesWith(code int) *Finding {
	return newFinding(fault, "exit-1", fmt.Sprint("the hook refuses with exit ", code),
		"the client takes that for a crash, and carries on", exitTwo)
}

func noWorktreePath() *Finding {
	return newFinding(fault, "worktree",
		"a WorktreeCreate hook takes the place of git, and this one gives the client no path",
		"no worktree can be made",
		`make the worktree and print its path as the last line, without "async"; or use another event`)
}
