package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

// Plan is what an event is about to set off.
type Plan struct {
	Event *hook.Event
	// Steps holds every handler of the event, those that will not run too.
	Steps []Step

	rules       hook.Rules
	env         []string
	folders     folders
	permissions []settings.Rule // which can overrule the hooks
	capped      bool            // the client will not be kept working again
}

// Step is one handler in a plan.
type Step struct {
	settings.Hook
	// Skip says why the client would not run the handler. It is empty if it would.
	Skip string `json:"skipped,omitempty"`

	// Second is true if the step waits for those of the first stage. Managed
	// hooks are the first stage, but on PostToolUse they have the last word.
	Second bool `json:"-"`

	asBash  bool // a Monitor call that matched only as Bash, and is shown as one
	wrapped bool // "if" holds only behind a wrapper such as sudo, so the hook can only refuse
}

const defaultStopCap = 8

// Plan picks the handlers for an event. It runs nothing.
func (e *Engine) Plan(event *hook.Event) *Plan {
	l := e.Settings
	p := &Plan{Event: event, env: e.Environ(), folders: folders{cmp.Or(event.Dir, l.Dir), l.Dir, l.Home}}
	p.rules, _ = event.Name.Rules()
	if p.rules.Has(hook.Gate) {
		p.permissions = l.Rules()
	}
	call := p.callWith(event.ToolInput)
	refused := map[bool]bool{} // by Step.Second
	if event.Name == hook.PreToolUse {
		refused[false], refused[true] = call.refusal(p.permissions, false) != nil, call.refusal(p.permissions, true) != nil
	}
	limit, err := strconv.Atoi(proc.Getenv(p.env, "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"))
	if err != nil {
		limit = defaultStopCap
	}
	p.capped = limit > 0 && int(e.Continuations.Load()) >= limit

	for _, h := range l.Hooks() {
		// A subagent's Stop hooks are for its own end.
		if h.Event != event.Name && (h.Source != settings.Subagent || h.Event != hook.Stop || event.Name != hook.SubagentStop) {
			continue
		}
		step := Step{Hook: h, Second: (h.Source == settings.Managed) == (event.Name == hook.PostToolUse)}
		if step.Skip = cmp.Or(h.Off, Unreachable(h.Handler), e.inactive(h.Handler, event)); step.Skip == "" {
			step.Skip = p.match(&step, call)
		}
		if step.Skip == "" && refused[step.Second] {
			step.Skip = "a permission rule refuses the call first"
		}
		p.Steps = append(p.Steps, step)
	}
	skipDuplicates(p.Steps, Identity)
	return p
}

// Survey returns a step for every handler of every event. Skip is set where the
// handler would not run whatever the event held.
func (e *Engine) Survey() []Step {
	hooks := e.Settings.Hooks()
	steps := make([]Step, len(hooks))
	for i, h := range hooks {
		steps[i] = Step{Hook: h, Skip: cmp.Or(h.Off, Unreachable(h.Handler))}
	}
	skipDuplicates(steps, func(h settings.Handler) string { return Identity(h) + h.Matcher })
	return steps
}

// Unreachable says why no event can ever run the handler, or returns "".
func Unreachable(h settings.Handler) string {
	rules, _ := h.Event.Rules()
	switch {
	case h.Type == settings.HTTP && rules.Has(hook.Early):
		return "http hooks do not run on " + string(h.Event)
	case h.Type == settings.Agent && h.Event == hook.PermissionRequest:
		return "agent hooks do not run on " + string(h.Event)
	case h.If != "" && !rules.Has(hook.Tool):
		return `"if" is about a tool call, and ` + string(h.Event) + " has none"
	case h.If != "":
		if err := checkIf(h.If); err != nil {
			return fmt.Sprintf(`"if" %q can never match: %v`, h.If, err)
		}
	}
	if _, err := Compile(h.Matcher); err != nil && rules.MatcherField != "" {
		return fmt.Sprintf("the matcher %q is %v", h.Matcher, err)
	}
	return ""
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
	if _, spent := e.spent.Load(Identity(h)); spent {
		return `it has had its "once"`
	}
	return ""
}

// match says why the step is not for this event, or else notes how it matched
// and returns "".
func (p *Plan) match(s *Step, call *toolCall) string {
	if field := p.rules.MatcherField; field != "" {
		value := p.Event.Field(field)
		if p.Event.Name == hook.FileChanged {
			value = filepath.Base(value)
		}
		m, _ := Compile(s.Matcher) // Unreachable has checked it
		if _, given := p.Event.Other[field]; (given || value != "") && !m.Matches(value) {
			s.asBash = value == "Monitor" && p.Event.Name == hook.PreToolUse && m.Matches("Bash")
			if !s.asBash && (field != "tool_name" || !slices.ContainsFunc(formerNames(value), m.Matches)) {
				return fmt.Sprintf("the matcher %q does not match %q", s.Matcher, value)
			}
		}
	}
	if s.If != "" && !call.meets(s.If) {
		if s.wrapped = call.meetsWrapped(s.If); !s.wrapped {
			return fmt.Sprintf(`the call does not meet "if" %q`, s.If)
		}
	}
	return ""
}

// Identity returns a text that two handlers share if the client takes them for
// copies. Of the copies that match an event it runs only the last.
func Identity(h settings.Handler) string {
	scope := ""
	if h.Source == settings.Managed || h.Owner != "" {
		scope = string(h.Source) + h.Owner
	}
	return fmt.Sprintf("%q %q %q %q %q %t %q %t %q", h.Event, scope, h.Type, h.If, h.String(), h.Args == nil, h.Args, h.Shell == "powershell", h.Input)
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

// Environ returns the variables that every hook of the session gets.
func (e *Engine) Environ() []string {
	env := slices.Clone(e.Env)
	if env == nil {
		env = os.Environ()
	}
	for name, value := range e.Settings.Env() {
		env = append(env, name+"="+value)
	}
	env = slices.DeleteFunc(env, func(pair string) bool {
		return hasPrefix(pair, "OTEL_", "CLAUDE_PLUGIN_ROOT=", "CLAUDE_PLUGIN_DATA=", "CLAUDE_ENV_FILE=", "CLAUDE_EFFORT=")
	})
	return append(env,
		"CLAUDE_PROJECT_DIR="+e.Settings.Dir, "CLAUDE_PID="+strconv.Itoa(os.Getpid()),
		"CLAUDECODE=1", "AI_AGENT=claude-code", "CLAUDE_CODE_ENTRYPOINT=sdk-cli",
		"CLAUDE_CODE_SESSION_ATTENDED=0", "CLAUDE_CODE_CHILD_SESSION=1")
}
