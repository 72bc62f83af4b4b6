package engine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/snaphook/snaphook/engine/internal/permission"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

// Plan is what an event is about to set off. It has no hidden state, so one may
// also be made by hand.
type Plan struct {
	Event *hook.Event
	// Steps holds every handler of the event, those that will not run too.
	Steps []Step
	// Settings has the permission rules that can overrule the hooks. It may be nil.
	Settings *settings.Layers
	// Capped is true if hooks have kept the model working as often as the client allows.
	Capped bool
}

// Step is one handler in a plan.
type Step struct {
	settings.Hook
	// Skip says why the client would not run the handler. It is empty if it would.
	Skip string `json:"skipped,omitempty"`
	// AsBash is true for a Monitor call that matched only as Bash, and is shown as one.
	AsBash bool `json:"-"`
	// OnlyRefuses is true if "if" holds only behind a wrapper such as sudo.
	OnlyRefuses bool `json:"-"`
}

// second reports whether the step waits for those of the first stage. Managed
// hooks are the first stage, but on PostToolUse they have the last word.
func (s Step) second() bool { return (s.Source == settings.Managed) == (s.Event == hook.PostToolUse) }

func (p *Plan) rules() hook.Rules {
	rules, _ := p.Event.Name.Rules()
	return rules
}

// permissions returns the rules that can overrule the hooks.
func (p *Plan) permissions() []settings.Rule {
	if p.Settings == nil || !p.rules().Has(hook.Gate) {
		return nil
	}
	return p.Settings.Rules()
}

// callWith returns the event's tool call with another input.
func (p *Plan) callWith(input hook.RawJSON) *permission.Call {
	in := permission.Folders{Cwd: p.Event.Dir, Project: p.Event.Dir}
	if l := p.Settings; l != nil {
		in = permission.Folders{Cwd: cmp.Or(p.Event.Dir, l.Dir), Project: l.Dir, Home: l.Home}
	}
	return permission.NewCall(p.Event.Tool, input, in)
}

// Plan picks the handlers for an event. It runs nothing.
func (e *Engine) Plan(event *hook.Event) *Plan {
	p := &Plan{Event: event, Settings: e.Settings, Capped: isStop(event.Name) && e.capped()}
	call := p.callWith(event.ToolInput)
	refused := map[bool]bool{} // by stage
	if event.Name == hook.PreToolUse {
		for _, second := range []bool{false, true} {
			refused[second] = call.Refusal(p.permissions(), second) != nil
		}
	}
	for _, h := range e.Settings.Hooks() {
		if !client.Answers(h.Handler, event.Name) {
			continue
		}
		step := Step{Hook: h, Skip: cmp.Or(neverRuns(h), e.inactive(h.Handler, event))}
		if step.Skip == "" {
			p.match(&step, call)
		}
		if step.Skip == "" && refused[step.second()] {
			step.Skip = "a permission rule refuses the call first"
		}
		p.Steps = append(p.Steps, step)
	}
	skipDuplicates(p.Steps, client.Identity)
	return p
}

func (e *Engine) capped() bool {
	const usual = 8
	limit, err := strconv.Atoi(proc.Getenv(client.Environ(e.Settings, e.Env), "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"))
	if err != nil {
		limit = usual
	}
	return limit > 0 && int(e.Continuations.Load()) >= limit
}

// Survey returns a step for every handler of every event. Skip is set where the
// handler would not run whatever the event held.
func (e *Engine) Survey() []Step {
	hooks := e.Settings.Hooks()
	steps := make([]Step, len(hooks))
	for i, h := range hooks {
		steps[i] = Step{Hook: h, Skip: neverRuns(h)}
	}
	skipDuplicates(steps, func(h settings.Handler) string { return client.Identity(h) + h.Matcher })
	return steps
}

func neverRuns(h settings.Hook) string {
	if o := client.Unreachable(h.Handler); o != nil && h.Off == "" {
		return o.Why
	}
	return h.Off
}

func (e *Engine) inactive(h settings.Handler, event *hook.Event) string {
	switch {
	case h.Source == settings.Subagent && event.Field("agent_type") != h.Owner:
		return "it runs only inside the subagent " + h.Owner
	case h.Source != settings.Skill:
		return ""
	case !slices.Contains(e.Skills, h.Owner):
		return "it runs only after the skill " + h.Owner + " is invoked"
	}
	if _, spent := e.spent.Load(client.Identity(h)); spent {
		return `it has had its "once"`
	}
	return ""
}

// match notes how the step's matcher and "if" take the event, or why they do not.
func (p *Plan) match(s *Step, call *permission.Call) {
	value, given := p.matched()
	m, _ := client.Compile(s.Matcher) // an invalid one never runs
	takes := !given || m.Matches(value)
	if !takes && p.rules().Has(hook.Tool) {
		s.AsBash = value == "Monitor" && p.Event.Name == hook.PreToolUse && m.Matches("Bash")
		takes = s.AsBash || slices.ContainsFunc(client.FormerNames(value), m.Matches)
	}
	switch {
	case !takes:
		s.Skip = fmt.Sprintf("the matcher %q does not match %q", s.Matcher, value)
	case s.If == "" || call.Meets(s.If):
		return
	case call.MeetsWrapped(s.If):
		s.OnlyRefuses = true
	default:
		s.Skip = fmt.Sprintf(`the call does not meet "if" %q`, s.If)
	}
}

// matched returns what matchers are compared with, and whether the event has it.
func (p *Plan) matched() (string, bool) {
	field := p.rules().MatcherField
	if field == "" {
		return "", false
	}
	value := p.Event.Field(field)
	if p.Event.Name == hook.FileChanged {
		value = filepath.Base(value)
	}
	_, given := p.Event.Other[field] // which may be empty
	return value, given || value != ""
}

func skipDuplicates(steps []Step, identity func(settings.Handler) string) {
	kept := map[string]settings.Origin{}
	for i, s := range slices.Backward(steps) {
		if s.Skip != "" {
			continue
		}
		id := identity(s.Handler)
		if later, ok := kept[id]; ok {
			steps[i].Skip = "its copy at " + later.String() + " runs in its place"
		} else if !s.Withheld {
			kept[id] = s.Origin
		}
	}
}
