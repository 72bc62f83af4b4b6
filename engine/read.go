package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

// Reading is what the client makes of one hook's output.
type Reading struct {
	Decision hook.Decision `json:"decision"`
	Reason   string        `json:"reason,omitempty"`
	// Context is the text, from JSON or plain output, that is added for the model.
	Context string `json:"context,omitempty"`
	// Answer holds the keys that count of a valid JSON answer.
	Answer hook.Answer `json:"answer,omitzero"`
	// Error says what went wrong, if the hook did not simply run.
	Error string `json:"error,omitempty"`
	// Remarks explain what the client ignores, and why.
	Remarks []string `json:"remarks,omitempty"`

	named bool // the client puts the hook's command before the reason
}

func (r *Result) remark(format string, args ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

func (r *Result) blocks() bool { return r.Decision == hook.Deny || r.Decision == hook.Block }

// block makes the result a refusal, unless it is one already.
func (r *Result) block(rules hook.Rules, reason string, named bool) {
	if !r.blocks() {
		r.Decision, r.Reason, r.named = hook.Block, reason, named
		if rules.Has(hook.Gate) {
			r.Decision = hook.Deny
		}
	}
}

// read fills in the status and the reading from the output and the runner's error.
func (r *Result) read(rules hook.Rules, err error) {
	r.Status, r.Decision = Ran, hook.None
	switch {
	case errors.Is(err, ErrNotRun):
		r.Status, r.Error = NotRun, strings.TrimPrefix(err.Error(), ErrNotRun.Error()+": ")
		return
	case errors.Is(err, errTimeout):
		r.Status, r.Error = TimedOut, "it timed out after "+r.Limit().String()
	case err != nil:
		r.Status, r.Error = Failed, err.Error()
	default:
		r.readOutput(rules)
	}
	if r.Status != Ran {
		r.readFailure(rules)
	}
	if s := cmp.Or(r.Answer.Specific, &hook.Specific{}); r.wrapped && !r.blocks() && (r.Decision != hook.None || s.UpdatedInput != nil || s.UpdatedOutput != nil) {
		r.remark(`"if" holds only behind a wrapper such as sudo or env, where a hook can refuse, but not allow, ask or rewrite`)
		r.Decision, r.Reason, r.Answer.Specific = hook.None, "", nil
	}
	if r.Detached && (r.Decision != hook.None || r.Answer.Continue != nil) {
		r.remark("it runs in the background, so it decides nothing")
		r.Decision, r.Answer.Continue = hook.None, nil
	}
}

func (r *Result) readOutput(rules hook.Rules) {
	stdout := r.Stdout
	if first, rest, _ := strings.Cut(stdout, "\n"); r.Detached && isAsync(first) {
		stdout = rest
	}
	answer, ignored, err := parseAnswer(rules.Event, stdout)
	text := strings.TrimSpace(stdout)
	switch {
	case answer != nil:
		r.Answer = *answer
		r.readAnswer(rules)
		if len(ignored) > 0 {
			r.remark("%s ignores %s in that place", rules.Event, strings.Join(ignored, ", "))
		}
	case err != nil || text == "":
	case r.Code == 0 && rules.Has(hook.Stdout) && !r.Detached:
		r.Context = text
	case rules.Event == hook.WorktreeCreate:
		r.Answer.Specific = &hook.Specific{Event: rules.Event, WorktreePath: strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])}
	case strings.Contains(text, `{"`) || strings.Contains(text, "{\n"):
		r.remark("its output is not exactly one JSON object, so it counts as plain text, and the answer in it is lost")
	case r.Code == 0:
		r.remark("%s drops plain text", rules.Event)
	}

	stderr := strings.TrimSpace(r.Stderr)
	switch {
	case r.Code == 2 && rules.Has(hook.Again) && text == "" && isMissingFile(stderr):
		r.Status, r.Error = Failed, "it exited 2, but the client takes its message for a missing script"
	case r.Code == 2 && answer != nil && err != nil && !rules.Has(hook.Gate) && rules.Event != hook.PreCompact:
		r.Status, r.Error = Failed, err.Error() // an answer for another event cancels even exit 2
	case r.Code == 2 && rules.Has(hook.Exit2):
		r.block(rules, cmp.Or(stderr, "No stderr output"), true)
	case r.Code == 2:
		r.remark("exit 2 blocks nothing on %s", rules.Event)
	case r.Code < 0:
		r.Status, r.Error = Failed, "a signal ended it"
	case r.Code != 0:
		r.Status, r.Error = Failed, fmt.Sprintf("it exited %d", r.Code)
	case err != nil:
		r.Status, r.Error = Failed, err.Error()
	case rules.Event == hook.WorktreeCreate && (r.Answer.Specific == nil || r.Answer.Specific.WorktreePath == ""):
		r.Status, r.Error = Failed, "it gave no path"
	}
	if err != nil && r.Error != err.Error() {
		r.remark("%v", err)
	}
}

// isMissingFile reports whether stderr is what sh and python print, as they
// exit 2, when their script is missing.
func isMissingFile(stderr string) bool {
	stderr = strings.ToLower(stderr)
	return strings.Contains(stderr, "no such file") || strings.Contains(stderr, "can't open")
}

func (r *Result) readAnswer(rules hook.Rules) {
	const noReason = "Blocked by hook"
	a, s := r.Answer, cmp.Or(r.Answer.Specific, &hook.Specific{})
	r.Context = s.Context
	switch {
	case a.Decision == hook.Block && rules.Has(hook.Blocks):
		r.block(rules, cmp.Or(s.PermissionReason, a.Reason, noReason), r.Type == settings.Prompt)
	case s.Permission == hook.Deny:
		r.block(rules, cmp.Or(s.PermissionReason, a.Reason, noReason), false)
	case s.Permission != "":
		r.Decision, r.Reason = s.Permission, s.PermissionReason
	case s.Request != nil && s.Request.Behavior == hook.Deny:
		r.block(rules, cmp.Or(s.Request.Message, "Permission denied by hook"), false)
	case s.Request != nil, a.Decision == "approve" && rules.Takes("permissionDecision"):
		r.Decision = hook.Allow
	case s.Action == "decline":
		r.block(rules, cmp.Or(a.Reason, noReason), false)
	case a.Decision == hook.Block:
		r.remark(`"decision": "block" blocks nothing on %s`, rules.Event)
	}
	if a.Continue != nil && !*a.Continue && !rules.Has(hook.Halts) && r.Type != settings.Prompt {
		r.remark(`%s ignores "continue": false`, rules.Event)
	}
}

func (r *Result) readFailure(rules hook.Rules) {
	closed := r.FailClosed && rules.Blocking != "" && !rules.Has(hook.Again) ||
		rules.Event == hook.WorktreeCreate ||
		rules.Event == hook.PreModelSwitch && r.Status == TimedOut ||
		rules.Event == hook.PreSkillShellCommand && Unsupported(r.Handler) != ""
	switch {
	case closed && !r.blocks(): // the refusal takes the place of its hookSpecificOutput
		r.Answer.Specific, r.Context = nil, ""
		r.block(rules, strings.TrimSpace(r.Error+"\n"+r.Stderr), true)
	case r.Code == 1 && rules.Has(hook.Exit2) && r.Decision == hook.None && !r.Detached:
		r.remark("only exit 2 blocks")
	}
}
