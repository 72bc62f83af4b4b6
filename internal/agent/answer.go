package agent

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Answer is all that an agent sees of a hook.
type Answer struct {
	Stdout []byte
	Stderr string
	Code   int
}

// Stops reports whether an answer to a tool call, in any dialect, keeps the call
// from running unasked.
func (a Answer) Stops() bool {
	return a.Code == 2 || bytes.Contains(a.Stdout, []byte(`:"deny"`)) || bytes.Contains(a.Stdout, []byte(`:"ask"`))
}

// Answer puts a reply to the event in the form that its agent honours. An Ask
// that the agent would ignore becomes a Block, since ignoring means running.
func (e *Event) Answer(r Reply) Answer {
	if r.Decision == Ask && !e.CanAsk() {
		r.Decision = Block
	}
	if !e.CanInform() {
		r.Context = ""
	}
	if !e.CanRewrite() {
		r.Output = Output{}
	}
	if r == (Reply{}) {
		return Answer{Stdout: []byte(e.Agent.silence)}
	}
	r.Reason = plain.Lines(r.Reason) // agents print it
	r.Notice = plain.Lines(r.Notice)
	a := e.Agent.answer(e, r)
	if a.Stdout == nil {
		a.Stdout = []byte(e.Agent.silence)
	}
	return a
}

// answer holds every key that any agent reads. Each dialect sets only its own,
// since some void an answer that has a key they do not know.
type answer struct {
	Decision string   `json:"decision,omitzero"`
	Reason   string   `json:"reason,omitzero"`
	Specific specific `json:"hookSpecificOutput,omitzero"`
	System   string   `json:"systemMessage,omitzero"`
	Terminal string   `json:"terminalSequence,omitzero"`

	// VS Code's.
	Continue   *bool  `json:"continue,omitzero"`
	StopReason string `json:"stopReason,omitzero"`

	// Copilot's.
	Permission       string `json:"permissionDecision,omitzero"`
	PermissionReason string `json:"permissionDecisionReason,omitzero"`
	Context          string `json:"additionalContext,omitzero"`
}

type specific struct {
	Event            string         `json:"hookEventName"`
	Permission       string         `json:"permissionDecision,omitzero"`
	PermissionReason string         `json:"permissionDecisionReason,omitzero"`
	Context          string         `json:"additionalContext,omitzero"`
	Output           jsontext.Value `json:"updatedToolOutput,omitzero"`
	HidePrompt       bool           `json:"suppressOriginalPrompt,omitzero"`

	// VS Code's.
	Decision string `json:"decision,omitzero"`
	Reason   string `json:"reason,omitzero"`
}

// nested returns the form that Claude Code defined and others borrowed.
func nested(e *Event, r Reply) answer {
	a := answer{System: r.Notice}
	switch {
	case r.Decision != Abstain && e.Kind == BeforeTool:
		a.Specific = specific{Event: e.name, Permission: r.Decision.permission(), PermissionReason: r.Reason}
	case r.Decision != Abstain:
		a.Decision = "block"
		a.Reason = r.Reason
	}
	if r.Context != "" {
		a.Specific.Event = e.name
		a.Specific.Context = r.Context
	}
	return a
}

func (d Decision) permission() string { return [...]string{Ask: "ask", Block: "deny"}[d] }

// replacing adapts a reply for an agent in which the reason for a block after a
// tool replaces the result. That is the way to rewrite it, and no way to object.
func replacing(e *Event, r Reply) Reply {
	if e.Kind != AfterTool {
		return r
	}
	context := paragraphs(r.Reason, r.Context)
	if r.Output == (Output{}) {
		return Reply{Context: context, Notice: r.Notice}
	}
	return Reply{Decision: Block, Reason: paragraphs(r.Output.Text(), context), Notice: r.Notice}
}

// encode returns the answer that prints v, or nothing if v says nothing.
func encode(v any) Answer {
	data, err := json.Marshal(v,
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true))
	if err != nil {
		return Answer{Stderr: "snaphook: cannot encode its answer: " + err.Error(), Code: 2}
	}
	if string(data) == "{}" {
		return Answer{}
	}
	return Answer{Stdout: append(data, '\n')}
}
