// Package journal is snaphook's log: versioned JSON Lines, private to the user,
// rotated, and free of credentials. docs/log.md describes the format.
package journal

import (
	"time"

	"github.com/snaphook/snaphook/internal/guard/report"
)

// Version is the format's version, which every line carries.
const Version = 1

// Verdict is what came of an event.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"       // a call went ahead, or the gate's checks passed
	Ask        Verdict = "ask"        // a call was put to the user
	Deny       Verdict = "deny"       // a call or a prompt was stopped
	Allowed    Verdict = "allowed"    // it went ahead because of snaphook allow
	Fail       Verdict = "fail"       // the gate sent the agent back
	Unfinished Verdict = "unfinished" // the gate let the agent stop with checks failing
	Note       Verdict = "note"       // something to know: settings changed, work lost, output masked
	Error      Verdict = "error"      // a hook could not do its job
)

// Verdicts lists them all.
var Verdicts = []Verdict{Pass, Ask, Deny, Allowed, Fail, Unfinished, Note, Error}

// Entry is one line of the log. A hook sets Verdict and whatever follows it;
// the fields before it are filled in for the hook.
type Entry struct {
	Version  int       `json:"v"`
	Time     time.Time `json:"time"`
	ID       string    `json:"id"` // of the event, so shared by its entries
	Agent    string    `json:"agent,omitempty"`
	Session  string    `json:"session,omitempty"`
	Subagent string    `json:"subagent,omitempty"`
	Project  string    `json:"project,omitempty"`
	Dir      string    `json:"dir,omitempty"`
	Hook     string    `json:"hook"`

	Verdict  Verdict          `json:"verdict"`
	Tool     string           `json:"tool,omitempty"`
	Command  string           `json:"command,omitempty"`
	Paths    []string         `json:"paths,omitempty"`
	Message  string           `json:"message,omitempty"` // one line
	Details  []string         `json:"details,omitempty"` // a line each
	Findings []report.Finding `json:"findings,omitempty"`
}
