package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

// precedence lists the decisions about a call, each overruling those before it.
var precedence = []hook.Decision{hook.None, hook.Allow, hook.Ask, hook.Defer, hook.Block, hook.Deny}

// decideCall serves PreToolUse and the events that are answered like it.
func (m *merger) decideCall(results []Result) {
	defer m.showContext()
	var winner, rewriter Result
	for _, r := range results { // of equals, the last to end wins
		if slices.Index(precedence, r.Decision) >= slices.Index(precedence, m.Decision) {
			m.Decision, m.Reason, winner = r.Decision, r.Reason, r
		}
		if s := r.Answer.Specific; s != nil && s.UpdatedInput != nil {
			m.UpdatedInput, rewriter = s.UpdatedInput, r
		}
	}
	if m.Decision == hook.Allow && !winner.Second && rewriter.Second && !bytes.Equal(encode(objectOf(m.UpdatedInput)), encode(objectOf(m.Event.ToolInput))) {
		m.Decision, m.Reason = hook.None, ""
		m.note("a managed hook's allow does not hold for an input that a later hook has changed")
	}
	var refusal *settings.Rule
	if m.Event.Name == hook.PreToolUse && m.Decision != hook.Deny && !slices.ContainsFunc(results, func(r Result) bool { return r.Second }) {
		refusal = m.callWith(m.input()).refusal(m.permissions, true)
	}
	switch {
	case refusal != nil:
		m.overrule(*refusal)
		m.Context = nil
	case m.Decision == hook.Block:
		m.User = append(m.User, m.label+" operation blocked by hook:\n"+winner.quote())
	case m.Decision == hook.Deny:
		if m.UpdatedInput = nil; !winner.Second && m.Event.Name == hook.PreToolUse {
			m.Context = nil // a managed hook's denial is all that the model hears
		}
		m.Model = append(m.Model, m.label+" hook error: "+winner.quote())
	case m.Decision == hook.Defer:
		m.UpdatedInput = nil
	case m.Halt && m.Event.Name == hook.PreSkillShellCommand:
		m.Verdict = Verdict{Decision: hook.Deny}
	default:
		m.applyPermissions()
	}
	if m.Decision == hook.Ask {
		m.User = append(m.User, strings.TrimSpace("A permission dialog. "+m.Reason))
	}
	if m.Halt && m.Decision != hook.Deny && m.Decision != hook.Defer {
		m.note(`"continue": false ends the turn only after the call has run; add a deny to stop it`)
	}
}

// input returns the tool's input as the hooks leave it.
func (m *merger) input() jsontext.Value {
	if m.UpdatedInput != nil {
		return m.UpdatedInput
	}
	return m.Event.ToolInput
}

// applyPermissions lets the client's own checks overrule hooks that did not deny.
func (m *merger) applyPermissions() {
	if m.refuseBadInput() {
		return
	}
	call, mode := m.callWith(m.input()), m.Event.PermissionMode
	i := slices.IndexFunc(m.permissions, call.breaks)
	switch {
	case i >= 0 && (m.permissions[i].Deny || m.Decision != hook.Ask):
		m.overrule(m.permissions[i])
	case m.Decision != hook.Allow:
	case call.removesVital():
		m.ask("the client asks about this removal whatever a hook allows")
	case mode == "plan" && call.mayChange():
		m.Decision, m.Reason = hook.None, ""
		m.note("a hook's allow does not lift plan mode")
	case mode != "bypassPermissions" && call.editsSensitive():
		m.ask("the client asks about this file whatever a hook allows")
	}
}

// refuseBadInput denies a call whose new input the tool would not take, and
// reports whether it did.
func (m *merger) refuseBadInput() bool {
	err := lacks(m.UpdatedInput, inputKeys[m.Event.Tool])
	if m.UpdatedInput == nil || err == nil {
		return false
	}
	m.refuse("updatedInput replaces the whole input, and this one " + err.Error())
	return true
}

func (m *merger) overrule(r settings.Rule) {
	if r.Deny {
		m.refuse(applies(r))
	} else {
		m.ask(applies(r))
	}
}

func applies(r settings.Rule) string {
	kind := "ask"
	if r.Deny {
		kind = "deny"
	}
	return fmt.Sprintf("the %s rule %q in %s applies", kind, r.Text, r.Origin)
}

func (m *merger) ask(why string) {
	if m.Event.PermissionMode == "dontAsk" {
		m.refuse(why + ", and dontAsk mode asks nobody")
		return
	}
	m.Decision, m.Reason = hook.Ask, why
}

// refuse denies the call for a reason of the client's own.
func (m *merger) refuse(why string) {
	m.Verdict, m.Halt = Verdict{Decision: hook.Deny, Reason: why}, false
	m.Model = append(m.Model, "The call fails.")
}

// decideRequest serves PermissionRequest, where the first answer settles it.
func (m *merger) decideRequest(results []Result) {
	i := slices.IndexFunc(results, func(r Result) bool { return r.Decision != hook.None })
	if i < 0 {
		return
	}
	first := results[i]
	verdict := cmp.Or(cmp.Or(first.Answer.Specific, &hook.Specific{}).Request, &hook.Verdict{})
	m.Decision, m.Reason = first.Decision, first.Reason
	if first.blocks() {
		m.Halt = verdict.Interrupt
		m.Model = append(m.Model, first.quote())
		return
	}
	if verdict.UpdatedPermissions != nil {
		m.addExtra(object{"updatedPermissions": verdict.UpdatedPermissions})
	}
	if len(objectOf(verdict.UpdatedInput)) == 0 {
		return
	}
	m.UpdatedInput = verdict.UpdatedInput
	// The request has had its answer, so even an ask rule now refuses.
	if i := slices.IndexFunc(m.permissions, m.callWith(m.UpdatedInput).breaks); !m.refuseBadInput() && i >= 0 {
		m.refuse(applies(m.permissions[i]) + " to the new input")
	}
}

// decideOther serves the events that can only be blocked or not.
func (m *merger) decideOther(results []Result) {
	name := m.Event.Name
	prompt := name == hook.UserPromptSubmit || name == hook.UserPromptExpansion
	var reasons, quoted []string
	for _, r := range results {
		// The first refusal drops a prompt. Elsewhere every reason is passed on.
		if r.blocks() && (!prompt || reasons == nil) {
			reasons, quoted = append(reasons, r.Reason), append(quoted, r.quote())
		}
		m.takeOutput(r)
	}
	slices.Sort(reasons) // so that their order is no race
	m.Reason = strings.Join(reasons, "\n")
	if reasons != nil || isStop(name) && m.Context != nil || m.Halt && (prompt || name == hook.PostToolBatch) {
		m.Decision = hook.Block
	}
	switch {
	case m.Decision != hook.Block:
	case m.rules.Has(hook.Again) && m.Halt:
		m.Verdict, m.Context, quoted = Verdict{Decision: hook.None}, nil, nil
		m.note(`"continue": false ends the turn, whatever else was said`)
	case isStop(name) && m.capped:
		m.Verdict, m.Context, quoted = Verdict{Decision: hook.None}, nil, nil
		m.note("hooks have kept the model working too many times in a row, so the client lets it stop")
	case prompt && m.Halt: // the user is shown the stopReason instead
		m.Reason, m.Context, quoted = m.stopReason, nil, nil
	case prompt:
		m.Context = nil
	case name == hook.PostToolBatch:
		m.Halt = true
	}
	for _, text := range quoted {
		switch {
		case m.rules.Has(hook.Again) || name == hook.TaskCreated:
			m.Model = append(m.Model, m.label+" hook feedback:\n"+text)
		case m.rules.Has(hook.Tool) || name == hook.WorktreeCreate:
			m.Model = append(m.Model, m.label+" hook blocking error: "+text)
		default:
			m.User = append(m.User, m.label+" operation blocked by hook:\n"+text)
		}
	}
	if name == hook.Setup && m.Context != nil {
		m.Context = nil
		m.note("the context of a Setup hook does not reach the model")
	}
	m.showContext()
}

// takeOutput lets a result replace the tool's output.
func (m *merger) takeOutput(r Result) {
	s := cmp.Or(r.Answer.Specific, &hook.Specific{})
	output, mcp := s.UpdatedOutput, strings.HasPrefix(m.Event.Tool, "mcp__")
	if output == nil && mcp {
		output = s.UpdatedMCPOutput
	}
	if output == nil {
		return
	}
	m.UpdatedOutput = output
	if err := lacks(output, outputKeys[m.Event.Tool]); err != nil && !mcp {
		m.UpdatedOutput = nil
		m.note("the model gets the original output, since the updatedToolOutput of %s %v", r.Origin, err)
	}
}
