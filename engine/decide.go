package engine

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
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
			m.decide(r.Decision, r.Reason)
			winner = r
		}
		if input := r.specific().UpdatedInput; input != nil {
			m.UpdatedInput = input
			rewriter = r
		}
	}
	managedAllow := m.Decision == hook.Allow && !winner.Step.second()
	rewrittenLater := m.UpdatedInput != nil && rewriter.Step.second()
	if managedAllow && rewrittenLater && !sameJSON(m.UpdatedInput, m.Event.ToolInput) {
		m.decide(hook.None, "")
		m.note("a managed hook's allow does not hold for an input that a later hook has changed")
	}
	var refusal *settings.Rule
	secondStage := slices.ContainsFunc(results, func(r Result) bool { return r.Step.second() })
	if m.Event.Name == hook.PreToolUse && m.Decision != hook.Deny && !secondStage {
		refusal = m.callWith(m.input()).Refusal(m.permissions(), true)
	}
	switch {
	case refusal != nil:
		m.overrule(*refusal)
		m.Context = nil
	case m.Decision == hook.Block:
		m.User = append(m.User, m.label+" operation blocked by hook:\n"+winner.quote())
	case m.Decision == hook.Deny:
		m.UpdatedInput = nil
		if !winner.Step.second() && m.Event.Name == hook.PreToolUse {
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

func (m *merger) decide(d hook.Decision, reason string) {
	m.Decision = d
	m.Reason = reason
}

func sameJSON(a, b hook.RawJSON) bool {
	var x, y any
	err := errors.Join(json.Unmarshal(a, &x, jsontree.Lenient()), json.Unmarshal(b, &y, jsontree.Lenient()))
	return err == nil && reflect.DeepEqual(x, y)
}

// inputMisfit says why a tool would not take a new input, if there is one.
func inputMisfit(tool string, input hook.RawJSON) error {
	if input == nil {
		return nil
	}
	return jsontree.Misfit(jsontree.Of(input), client.Input(tool))
}

// input returns the tool's input as the hooks leave it.
func (m *merger) input() hook.RawJSON {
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
	call := m.callWith(m.input())
	mode := m.Event.PermissionMode
	rules := m.permissions()
	i := slices.IndexFunc(rules, call.Breaks)
	switch {
	case i >= 0 && (rules[i].Deny || m.Decision != hook.Ask):
		m.overrule(rules[i])
	case m.Decision != hook.Allow:
		return
	case call.RemovesVital():
		m.ask("the client asks about this removal whatever a hook allows")
	case mode == "plan" && call.MayChange():
		m.decide(hook.None, "")
		m.note("a hook's allow does not lift plan mode")
	case mode != "bypassPermissions" && call.EditsSensitive():
		m.ask("the client asks about this file whatever a hook allows")
	}
}

// refuseBadInput denies a call whose new input the tool would not take, and
// reports whether it did.
func (m *merger) refuseBadInput() bool {
	err := inputMisfit(m.Event.Tool, m.UpdatedInput)
	if err == nil {
		return false
	}
	m.refuse("updatedInput replaces the whole input, and in this one " + err.Error())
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
	m.decide(hook.Ask, why)
}

// refuse denies the call for a reason of the client's own.
func (m *merger) refuse(why string) {
	m.Verdict = Verdict{Decision: hook.Deny, Reason: why}
	m.Halt = false
	m.Model = append(m.Model, "The call fails.")
}

// decideRequest serves PermissionRequest, where the first answer settles it.
func (m *merger) decideRequest(results []Result) {
	i := slices.IndexFunc(results, func(r Result) bool { return r.Decision != hook.None })
	if i < 0 {
		return
	}
	first := results[i]
	verdict := cmp.Or(first.specific().Request, &hook.Verdict{})
	m.decide(first.Decision, first.Reason)
	if first.blocks() {
		m.Halt = verdict.Interrupt
		m.Model = append(m.Model, first.quote())
		return
	}
	if verdict.UpdatedPermissions != nil {
		m.addExtra("updatedPermissions", verdict.UpdatedPermissions)
	}
	if len(jsontree.Of(verdict.UpdatedInput).All()) == 0 {
		return
	}
	m.UpdatedInput = verdict.UpdatedInput
	if m.refuseBadInput() {
		return
	}
	// The request has had its answer, so even an ask rule now refuses.
	rules := m.permissions()
	if i := slices.IndexFunc(rules, m.callWith(m.UpdatedInput).Breaks); i >= 0 {
		m.refuse(applies(rules[i]) + " to the new input")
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
			reasons = append(reasons, r.Reason)
			quoted = append(quoted, r.quote())
		}
		m.takeOutput(r)
	}
	slices.Sort(reasons) // so that their order is no race
	m.Reason = strings.Join(reasons, "\n")
	keepsWorking := isStop(name) && m.Context != nil
	haltBlocks := m.Halt && (prompt || name == hook.PostToolBatch)
	if reasons != nil || keepsWorking || haltBlocks {
		m.Decision = hook.Block
	}
	switch {
	case m.Decision != hook.Block:
	case m.rules().Has(hook.Again) && m.Halt:
		quoted = nil
		m.letStop(`"continue": false ends the turn, whatever else was said`)
	case isStop(name) && m.Capped:
		quoted = nil
		m.letStop("hooks have kept the model working too many times in a row, so the client lets it stop")
	case prompt && m.Halt: // the user is shown the stopReason instead
		m.Reason = m.stopReason
		m.Context = nil
		quoted = nil
	case prompt:
		m.Context = nil
	case name == hook.PostToolBatch:
		m.Halt = true
	}
	for _, text := range quoted {
		switch {
		case m.rules().Has(hook.Again) || name == hook.TaskCreated:
			m.Model = append(m.Model, m.label+" hook feedback:\n"+text)
		case m.rules().Has(hook.Tool) || name == hook.WorktreeCreate:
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

// letStop overrules the hooks that would keep the model working.
func (m *merger) letStop(why string) {
	m.Verdict = Verdict{Decision: hook.None}
	m.Context = nil
	m.note("%s", why)
}

// demandPath serves WorktreeCreate, whose hooks take the place of git: once there
// are any, one of them must name the folder that it made.
func (m *merger) demandPath(results []Result) {
	ran := slices.ContainsFunc(results, func(r Result) bool { return r.Status != Skipped })
	named := m.Extra["worktreePath"] != nil
	if ran && !named && m.Decision == hook.None && !m.Incomplete {
		m.decide(hook.Block, "no hook gave the worktree's path")
		m.Model = append(m.Model, m.label+" hook failed: "+m.Reason)
	}
}

// takeOutput lets a result replace the tool's output.
func (m *merger) takeOutput(r Result) {
	s := r.specific()
	output := s.UpdatedOutput
	mcp := strings.HasPrefix(m.Event.Tool, "mcp__")
	if output == nil && mcp {
		output = s.UpdatedMCPOutput
	}
	if output == nil {
		return
	}
	m.UpdatedOutput = output
	if err := jsontree.Misfit(jsontree.Of(output), client.Output(m.Event.Tool)); err != nil && !mcp {
		m.UpdatedOutput = nil
		m.note("the model gets the original output, since the updatedToolOutput of %s does not fit: %v", r.Step.Origin,
			err)
	}
}
