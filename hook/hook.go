// Package hook describes Claude Code's hook protocol: the [Event] that a hook
// is sent, the [Answer] that it gives, and the [Rules] by which the client
// treats each event. [Main] turns a function into a hook program.
//
// The package does no work at start-up and links no network code, since a
// hook may be started on every tool call.
package hook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// RawJSON is a JSON value that is passed on as it was written. Any JSON package
// can decode it.
type RawJSON []byte

// MarshalJSON returns the value, or null if there is none.
func (r RawJSON) MarshalJSON() ([]byte, error) {
	if r == nil {
		return []byte("null"), nil
	}
	return r, nil
}

// UnmarshalJSON keeps a copy of data.
func (r *RawJSON) UnmarshalJSON(data []byte) error {
	*r = bytes.Clone(data)
	return nil
}

// String returns the JSON text.
func (r RawJSON) String() string { return string(r) }

// Event is what the client sends to a hook. Each event fills only some fields.
type Event struct {
	Session        string `json:"session_id,omitempty"`
	Transcript     string `json:"transcript_path,omitempty"`
	Dir            string `json:"cwd,omitempty"`
	PermissionMode string `json:"permission_mode,omitempty"`
	// AgentID is set inside a subagent.
	AgentID string `json:"agent_id,omitempty"`
	Name    Name   `json:"hook_event_name"`

	Tool         string  `json:"tool_name,omitempty"`
	ToolInput    RawJSON `json:"tool_input,omitzero"`
	ToolResponse RawJSON `json:"tool_response,omitzero"`
	// ToolUseID is the same before and after one call.
	ToolUseID string `json:"tool_use_id,omitempty"`
	Prompt    string `json:"prompt,omitempty"`
	// Source says what caused the event, as "resume" does for SessionStart.
	Source string `json:"source,omitempty"`
	// StopHookActive is true at a stop that follows one which a hook blocked.
	StopHookActive *bool `json:"stop_hook_active,omitzero"`

	// Other holds every other field, so that an event passes through whole.
	Other map[string]RawJSON `json:",embed"` //nolint:staticcheck // the option is newer than the check
}

// lenient makes JSON read as it does in the client: the last of two equal names
// counts, and invalid UTF-8 is replaced.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// ParseEvent decodes an event. Its name may be one that this package does not know.
func ParseEvent(data []byte) (*Event, error) {
	var e Event
	if err := json.Unmarshal(data, &e, lenient()); err != nil {
		return nil, fmt.Errorf("decoding the event: %w", err)
	}
	return &e, nil
}

// JSON encodes the event on one line.
func (e *Event) JSON() ([]byte, error) {
	return json.Marshal(e, lenient(), json.Deterministic(true))
}

// Input returns the string under key in the tool's input, such as "command"
// or "file_path", or "" if there is none.
func (e *Event) Input(key string) string {
	var input map[string]RawJSON
	if json.Unmarshal(e.ToolInput, &input, lenient()) != nil {
		return ""
	}
	return text(input[key])
}

// Field returns a string field of the event by its name in JSON, or "".
func (e *Event) Field(key string) string {
	switch key {
	case "session_id":
		return e.Session
	case "transcript_path":
		return e.Transcript
	case "cwd":
		return e.Dir
	case "permission_mode":
		return e.PermissionMode
	case "agent_id":
		return e.AgentID
	case "hook_event_name":
		return string(e.Name)
	case "tool_name":
		return e.Tool
	case "tool_response":
		return text(e.ToolResponse)
	case "tool_use_id":
		return e.ToolUseID
	case "prompt":
		return e.Prompt
	case "source":
		return e.Source
	}
	return text(e.Other[key])
}

func text(v RawJSON) string {
	s, _ := jsontext.AppendUnquote(nil, v) // not a string reads as empty
	return string(s)
}

// Main runs handle as a hook: it reads the event from standard input, prints
// the answer and exits. A failure exits 1, never 2, which would block.
func Main(handle func(*Event) Answer) {
	if err := Serve(os.Stdin, os.Stdout, handle); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Serve answers the one event in r on w. It fills in the event's name where
// the answer needs it, and turns a panic into an error.
func Serve(r io.Reader, w io.Writer, handle func(*Event) Answer) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the hook panicked: %v", p)
		}
	}()
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	e, err := ParseEvent(data)
	if err != nil {
		return err
	}
	if e.Name == "" {
		return errors.New("the event has no hook_event_name")
	}
	a := handle(e)
	if a.Specific != nil {
		a.Specific.Event = cmp.Or(a.Specific.Event, e.Name)
	}
	return json.MarshalWrite(w, a, lenient())
}
