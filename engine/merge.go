package engine

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/regex"
)

// Verdict is the part of an outcome that can depend on which hook ends first.
type Verdict struct {
	Decision hook.Decision `json:"decision"`
	Reason   string        `json:"reason,omitempty"`
	// UpdatedInput replaces the tool's whole input, and UpdatedOutput its result.
	UpdatedInput  hook.RawJSON `json:"updated_input,omitzero"`
	UpdatedOutput hook.RawJSON `json:"updated_output,omitzero"`
}

// Outcome is what the client does about an event.
type Outcome struct {
	Verdict
	// Races lists the other verdicts that the hooks give if they end in another order.
	Races []Verdict `json:"races,omitempty"`
	// Incomplete is true if a hook that could have changed the verdict was [NotRun].
	Incomplete bool `json:"incomplete,omitzero"`
	// Halt is true if the turn ends.
	Halt bool `json:"halt,omitzero"`

	// Context is what hooks add for the model.
	Context []string `json:"context,omitempty"`
	// Model and User are all that each is shown, and Later is what background
	// hooks tell the model afterwards.
	Model []string `json:"model_sees,omitempty"`
	User  []string `json:"user_sees,omitempty"`
	Later []string `json:"model_sees_later,omitempty"`
	// Extra holds the other fields that count, such as sessionTitle.
	Extra map[string]hook.RawJSON `json:"extra,omitempty"`
	// Notes explain where the outcome is not simply what the hooks said.
	Notes []string `json:"notes,omitempty"`
}

// merger folds results that are in the order in which they ended.
type merger struct {
	*Plan
	Outcome
	label      string // as the client names the event to the model: "PreToolUse:Bash"
	stopReason string
}

// Merge folds the results of a plan into its outcome. It touches nothing else.
func Merge(p *Plan, results []Result) Outcome {
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(a.Elapsed, b.Elapsed) })
	o := fold(p, results)
	// Let each hook that has a say in the verdict end first, and then last.
	rivals := slices.DeleteFunc(results, func(r Result) bool { return !r.hasSay() })
	for i, r := range rivals {
		if len(rivals) < 2 || slices.ContainsFunc(rivals[:i], r.saysTheSame) {
			continue
		}
		rest := slices.Delete(slices.Clone(rivals), i, i+1)
		for _, order := range [][]Result{slices.Insert(slices.Clone(rest), 0, r), append(rest, r)} {
			v := fold(p, order).Verdict
			if !v.equal(o.Verdict) && !slices.ContainsFunc(o.Races, v.equal) {
				o.Races = append(o.Races, v)
			}
		}
	}
	return o
}

func (v Verdict) equal(w Verdict) bool { return reflect.DeepEqual(v, w) }

// hasSay reports whether a result can bear on the verdict.
func (r Result) hasSay() bool {
	if r.Decision != hook.None || r.rewrites() || r.halts() {
		return true
	}
	return r.Context != "" && isStop(r.Step.Event) || r.specific().WorktreePath != ""
}

func (r Result) saysTheSame(q Result) bool {
	said := func(r Result) []any { return []any{r.Step.second(), r.Decision, r.Reason, r.Context, r.Answer} }
	return reflect.DeepEqual(said(r), said(q))
}

func fold(p *Plan, results []Result) Outcome {
	stage := func(second bool) []Result {
		return slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Step.second() != second })
	}
	results = append(stage(false), stage(true)...)
	m := merger{Plan: p, label: strings.TrimSuffix(string(p.Event.Name)+":"+p.Event.Tool, ":")}
	m.Decision = hook.None
	var counted []Result
	for _, r := range results {
		switch {
		case r.Status == NotRun:
			m.Incomplete = m.Incomplete || !r.Detached && !r.Step.Background()
		case r.Detached:
			m.addBackground(r)
		case r.Status != Skipped:
			m.addMessages(r)
			counted = append(counted, r)
		}
	}
	switch name := p.Event.Name; {
	case name == hook.PermissionRequest:
		m.decideRequest(counted)
	case p.rules().Has(hook.Gate) || name == hook.PreModelSwitch:
		m.decideCall(counted)
	default:
		m.decideOther(counted)
	}
	if p.Event.Name == hook.WorktreeCreate {
		m.demandPath(results)
	}
	return m.Outcome
}

func (m *merger) note(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

// allowedSequence is the terminal sequences that the client passes on: a bell,
// a title or a notification.
var allowedSequence = regex.Lazy(`^(?:\a|\x1b\](?:0|1|2|9|99|777);[^\x00-\x1f]*(?:\a|\x1b\\))+$`)

// addMessages takes from a result all that does not depend on the decision.
func (m *merger) addMessages(r Result) {
	a := r.Answer
	if text := r.Context; text != "" {
		if n := utf8.RuneCountInString(text); n > client.ContextLimit {
			m.note("%s adds %d characters; past %d the model gets only a file's path and the first %d",
				r.Step.Origin, n, client.ContextLimit, client.ContextPreview)
			text = fmt.Sprintf("%.*s", client.ContextPreview, text)
		}
		m.Context = append(m.Context, text)
	}
	if a.SystemMessage != "" {
		m.User = append(m.User, m.label+" says: "+a.SystemMessage)
	}
	if r.halts() && m.rules().Has(hook.Halts) {
		m.Halt = true
		m.stopReason = a.StopReason
		m.User = append(m.User, cmp.Or(a.StopReason, "A hook ended the turn."))
	}
	if !r.blocks() && (r.Status != Ran || r.Output.Code == 2) {
		m.User = append(m.User, m.label+" hook error: "+cmp.Or(strings.TrimSpace(r.Output.Stderr), r.Error))
	}

	if sequence := a.TerminalSequence; sequence != "" && !allowedSequence().MatchString(sequence) {
		m.note("the terminalSequence of %s is dropped: it may hold only a bell, a title or a notification",
			r.Step.Origin)
	} else if sequence != "" {
		m.addExtra("terminalSequence", jsontree.Encode(sequence))
	}
	if a.Specific == nil {
		return
	}
	for _, field := range jsontree.Of(jsontree.Encode(a.Specific)).All() {
		if !plain.HasPrefix(field.Key, "hookEventName", "additionalContext", "permission", "updated", "decision") {
			m.addExtra(field.Key, field.Raw())
		}
	}
}

func (m *merger) addExtra(key string, value hook.RawJSON) {
	if m.Extra == nil {
		m.Extra = map[string]hook.RawJSON{}
	}
	m.Extra[key] = value
}

func (m *merger) addBackground(r Result) {
	for _, text := range []string{r.Context, r.Answer.SystemMessage} {
		if text != "" {
			m.Later = append(m.Later, text)
		}
	}
	if r.Output.Code == 2 && !r.Step.Async {
		summary := cmp.Or(r.Step.RewakeSummary, "Stop hook feedback")
		lead := cmp.Or(r.Step.RewakeMessage, fmt.Sprintf("Stop hook blocking error from command %q:", m.label))
		m.Later = append(m.Later, summary+"\n"+lead+" "+strings.TrimSpace(cmp.Or(r.Output.Stderr, r.Output.Stdout)))
	}
}

func (m *merger) showContext() {
	lead := m.label + " hook additional context: "
	if m.Event.Name == hook.PreCompact {
		lead = "Additional instructions for the summary: "
	}
	for _, text := range m.Context {
		m.Model = append(m.Model, lead+text)
	}
}
