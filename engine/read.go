package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/settings"
)

// Read returns what the client makes of a handler's output. It runs nothing, so
// it serves for output that was recorded, or got by other means than [Engine.Run].
func Read(h settings.Handler, out Output) Result {
	r := Result{Step: Step{Hook: settings.Hook{Handler: h}}, Output: out, Detached: h.Background()}
	rules, _ := h.Event.Rules()
	r.read(rules, nil)
	return r
}

func (r *Result) remark(kind RemarkKind, format string, args ...any) {
	r.Remarks = append(r.Remarks, Remark{Kind: kind, Text: fmt.Sprintf(format, args...)})
}

func (r *Result) fail(why string) {
	r.Status = Failed
	r.Error = why
}

// block makes the result a refusal, unless it is one already.
func (r *Result) block(rules hook.Rules, reason string, named bool) {
	if r.blocks() {
		return
	}
	r.Decision = hook.Block
	if rules.Has(hook.Gate) {
		r.Decision = hook.Deny
	}
	r.Reason = reason
	r.named = named
}

// read fills in the status and the decision from the output and the runner's error.
func (r *Result) read(rules hook.Rules, err error) {
	r.Status = Ran
	r.Decision = hook.None
	switch {
	case errors.Is(err, ErrNotRun):
		r.Status = NotRun
		r.Error = strings.TrimPrefix(err.Error(), ErrNotRun.Error()+": ")
		return
	case errors.Is(err, errTimeout):
		r.Status = TimedOut
		r.Error = "it timed out after " + r.Step.Limit().String()
	case err != nil:
		r.fail(err.Error())
	default:
		r.readOutput(rules)
	}
	if r.failed() {
		r.readFailure(rules)
	}
	hasSay := r.Decision != hook.None || r.rewrites()
	if r.Step.OnlyRefuses && hasSay && !r.blocks() {
		r.remark(BehindWrapper,
			`"if" holds only behind a wrapper such as sudo or env, where a hook can refuse, but not allow, `+
				`ask or rewrite`)
		r.Decision = hook.None
		r.Reason = ""
		r.Answer.Specific = nil
	}
	if r.Detached && (r.Decision != hook.None || r.halts()) {
		r.remark(InBackground, "it runs in the background, so it decides nothing")
		r.Decision = hook.None
		r.Answer.Continue = nil
	}
}

func (r *Result) readOutput(rules hook.Rules) {
	stdout := r.Output.Stdout
	if first, rest, _ := strings.Cut(stdout, "\n"); r.Detached && isAsync(first) {
		stdout = rest
	}
	text := strings.TrimSpace(stdout)
	if rules.Event == hook.WorktreeCreate && r.Step.Type == settings.Command {
		r.readPath(text)
		return
	}
	answer, ignored, invalid := parseAnswer(rules.Event, stdout)
	switch {
	case answer != nil:
		r.Answer = *answer
		r.readAnswer(rules, ignored)
	case invalid == nil && text != "":
		r.readText(rules, text)
	}
	if invalid != nil {
		r.remark(InvalidAnswer, "%v", invalid)
	}

	// An answer for another event cancels even exit 2, where that is no guard.
	cancelled := answer != nil && invalid != nil && !rules.Has(hook.Gate) && rules.Event != hook.PreCompact
	switch code := r.Output.Code; {
	case code == 2 && cancelled, code == 0 && invalid != nil:
		r.fail(invalid.Error())
	case code == 2:
		r.readExitTwo(rules, text)
	case code < 0:
		r.fail("a signal ended it")
	case code != 0:
		r.fail(fmt.Sprintf("it exited %d", code))
	case rules.Event == hook.WorktreeCreate && r.specific().WorktreePath == "":
		r.remark(NoPath, "it gave no path")
	case isCompaction(rules.Event) && !r.blocks() && !r.Detached:
		r.Context = text // JSON too is passed on, as text
	}
}

// readPath takes the last line of a WorktreeCreate command for the new folder, even if it is JSON.
func (r *Result) readPath(text string) {
	path := strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
	switch {
	case r.Output.Code != 0:
		r.fail(fmt.Sprintf("it exited %d", r.Output.Code))
	case path == "":
		r.remark(NoPath, "it gave no path")
	case strings.HasSuffix(path, "}"):
		r.remark(NoPath, "a command's last line is taken for the path, even if it is JSON")
	default:
		r.Answer.Specific = &hook.Specific{Event: hook.WorktreeCreate, WorktreePath: path}
	}
}

func isCompaction(name hook.Name) bool { return name == hook.PreCompact || name == hook.PostCompact }

// readText takes output that is no answer.
func (r *Result) readText(rules hook.Rules, text string) {
	succeeded := r.Output.Code == 0
	heard := succeeded && rules.Has(hook.Stdout) && !r.Detached
	if heard {
		r.Context = text
	}
	switch {
	case holdsAnswer(text, heard):
		r.remark(LostAnswer,
			"its output is not exactly one JSON object, so it counts as plain text, and the answer in it is lost")
	case succeeded && !heard:
		r.remark(LostText, "%s drops plain text", rules.Event)
	}
}

// holdsAnswer reports whether plain text has what looks like an answer. Text that
// the model hears may quote one, so there it counts only at the start or the end.
func holdsAnswer(text string, heard bool) bool {
	if heard && !strings.HasPrefix(text, "{") && !strings.HasSuffix(text, "}") {
		return false
	}
	text = strings.ReplaceAll(text, `\"`, `"`) // it may have been encoded twice
	text = strings.ReplaceAll(text, `" :`, `":`)
	keys := []string{`"decision":`, `"hookSpecificOutput":`, `"systemMessage":`, `"stopReason":`}
	return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, key) })
}

func (r *Result) readExitTwo(rules hook.Rules, stdout string) {
	stderr := strings.TrimSpace(r.Output.Stderr)
	switch {
	case rules.Has(hook.Again) && stdout == "" && isMissingFile(stderr):
		r.fail("it exited 2, but the client takes its message for a missing script")
	case !rules.Has(hook.Exit2):
		r.remark(IgnoredBlock, "exit 2 blocks nothing on %s", rules.Event)
	case stderr == "" && !r.blocks():
		r.remark(NoReason, "exit 2 takes its reason from standard error, which is empty")
		r.block(rules, "No stderr output", true)
	default:
		r.block(rules, stderr, true)
	}
}

// isMissingFile reports whether stderr is what sh and python print, as they
// exit 2, when their script is missing.
func isMissingFile(stderr string) bool {
	stderr = strings.ToLower(stderr)
	return strings.Contains(stderr, "no such file") || strings.Contains(stderr, "can't open")
}

func (r *Result) readAnswer(rules hook.Rules, ignored []string) {
	const noReason = "Blocked by hook"
	a := r.Answer
	s := r.specific()
	byModel := r.Step.Type == settings.Prompt
	r.Context = s.Context
	switch {
	case a.Decision == hook.Block && rules.Has(hook.Blocks):
		r.block(rules, cmp.Or(s.PermissionReason, a.Reason, noReason), byModel)
	case s.Permission == hook.Deny:
		r.block(rules, cmp.Or(s.PermissionReason, a.Reason, noReason), false)
	case s.Permission != "":
		r.Decision = s.Permission
		r.Reason = s.PermissionReason
	case s.Request != nil && s.Request.Behavior == hook.Deny:
		r.block(rules, cmp.Or(s.Request.Message, "Permission denied by hook"), false)
	case s.Request != nil, a.Decision == "approve" && rules.Takes("permissionDecision"):
		r.Decision = hook.Allow
	case s.Action == "decline":
		r.block(rules, cmp.Or(a.Reason, noReason), false)
	case a.Decision == hook.Block:
		r.remark(IgnoredBlock, `"decision": "block" blocks nothing on %s`, rules.Event)
	}
	if r.blocks() && r.Reason == noReason {
		r.remark(NoReason, "it gives no reason")
	}
	if r.halts() && !rules.Has(hook.Halts) && !byModel {
		r.remark(IgnoredHalt, `%s ignores "continue": false`, rules.Event)
	}
	if ignored != nil {
		text := fmt.Sprintf("%s ignores %s in that place", rules.Event, strings.Join(ignored, ", "))
		r.Remarks = append(r.Remarks, Remark{IgnoredKeys, ignored, text})
	}
}

func (r *Result) readFailure(rules hook.Rules) {
	couldBlock := rules.Has(hook.Exit2) && !r.Detached
	switch {
	case r.failsClosed(rules) && !r.blocks(): // the refusal takes the place of its hookSpecificOutput
		r.Answer.Specific = nil
		r.Context = ""
		r.block(rules, strings.TrimSpace(r.Error+"\n"+r.Output.Stderr), true)
	case r.Output.Code == 1 && r.Decision == hook.None && couldBlock:
		r.remark(ExitOne, "only exit 2 blocks")
	}
}

// failsClosed reports whether the hook's failure blocks its event.
func (r *Result) failsClosed(rules hook.Rules) bool {
	switch {
	case rules.Event == hook.PreModelSwitch && r.Status == TimedOut,
		rules.Event == hook.PreSkillShellCommand && client.Unsupported(r.Step.Handler) != nil:
		return true
	}
	return r.Step.FailClosed && rules.Blocking != "" && !rules.Has(hook.Again)
}
