package engine

import (
	"cmp"
	"time"

	"github.com/snaphook/snaphook/hook"
)

// Status says how a step ended.
type Status string

// The statuses.
const (
	Skipped  Status = "skipped"   // the client would not run it
	NotRun   Status = "not-run"   // the client would, but it was withheld, cancelled or has no runner
	Running  Status = "running"   // it is in the background; see [Report.Wait]
	Ran      Status = "ran"       // it gave an answer, or none
	Failed   Status = "failed"    // it crashed, could not start or gave an invalid answer
	TimedOut Status = "timed-out" // its output is discarded
)

// Output is what a hook gave back. A runner that starts no process puts its
// answer in Stdout.
type Output struct {
	Code   int    `json:"exit_code"` // -1 if a signal ended it
	Stdout string `json:"stdout,omitempty"`
	Stderr string `json:"stderr,omitempty"`
	// Exports is what it wrote to CLAUDE_ENV_FILE.
	Exports string `json:"exports,omitempty"`
	// Note says how this run differs from the client's.
	Note string `json:"note,omitempty"`
}

// Result is what came of one step, and what the client makes of it.
type Result struct {
	Step   Step   `json:"-"`
	Output Output `json:"-"`
	Status Status `json:"status"`
	// Error says what went wrong, if the hook did not simply run.
	Error string `json:"error,omitempty"`
	// Elapsed is how long the hook ran, which decides races.
	Elapsed time.Duration `json:"-"`
	// Detached is true if the client went on without waiting for the hook.
	Detached bool `json:"background,omitzero"`
	// Later delivers the final result of a hook that is still [Running].
	Later <-chan Result `json:"-"`

	Decision hook.Decision `json:"decision"`
	Reason   string        `json:"reason,omitempty"`
	// Context is the text, from JSON or plain output, that is added for the model.
	Context string `json:"context,omitempty"`
	// Answer holds the keys that count of a valid JSON answer.
	Answer hook.Answer `json:"answer,omitzero"`
	// Remarks explain what the client ignores, and why.
	Remarks []Remark `json:"remarks,omitempty"`

	named bool // the client puts the hook's command before the reason
}

// Remark is something that a hook said or did to no effect.
type Remark struct {
	Kind RemarkKind
	// Keys lists the keys of an [IgnoredKeys].
	Keys []string
	Text string
}

// String returns the remark in words.
func (r Remark) String() string { return r.Text }

// MarshalText returns the remark in words.
func (r Remark) MarshalText() ([]byte, error) { return []byte(r.Text), nil }

// RemarkKind says what a remark is about.
type RemarkKind int

// The kinds of remark.
const (
	LostText      RemarkKind = iota + 1 // plain output on an event that drops it
	LostAnswer                          // JSON among other text
	InvalidAnswer                       // JSON that does not parse or breaks the schema
	IgnoredKeys                         // keys that count for nothing in their place
	IgnoredBlock                        // a refusal of an event that cannot be refused so
	IgnoredHalt                         // "continue": false on an event that ignores it
	NoReason                            // a refusal that does not say why
	NoPath                              // a WorktreeCreate hook that names no folder
	ExitOne                             // exit 1 where exit 2 would block
	InBackground                        // a decision that nobody waits for
	BehindWrapper                       // more than a refusal from a [Step.OnlyRefuses]
)

func (r Result) blocks() bool { return r.Decision == hook.Deny || r.Decision == hook.Block }

func (r Result) halts() bool { return r.Answer.Continue != nil && !*r.Answer.Continue }

func (r Result) failed() bool { return r.Status == Failed || r.Status == TimedOut }

// specific returns the answer's hookSpecificOutput, or an empty one.
func (r Result) specific() *hook.Specific { return cmp.Or(r.Answer.Specific, &hook.Specific{}) }

func (r Result) rewrites() bool {
	s := r.specific()
	return s.UpdatedInput != nil || s.UpdatedOutput != nil || s.UpdatedMCPOutput != nil
}

// quote returns a reason as the client passes it on.
func (r Result) quote() string {
	if r.named {
		return "[" + r.Step.String() + "]: " + r.Reason
	}
	return r.Reason
}
