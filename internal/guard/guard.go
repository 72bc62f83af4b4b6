// Package guard judges a tool call by what it would do: the call is parsed
// into calls of programs, those into effects, and rules look at the effects.
package guard

import (
	"context"

	"github.com/snaphook/snaphook/internal/tool"
)

// Guard judges calls for one project.
type Guard struct {
	Policy  Policy
	Home    string
	Project string   // the project's root
	State   string   // snaphook's own state folder
	Config  []string // snaphook's configuration files, present or not

	// Owns reports whether the session alone made or changed the file at an
	// absolute path. It is asked only when a rule would fire. Nil owns nothing.
	Owns func(path string) bool
}

// Result is the judgement of one call.
type Result struct {
	Verdict  Verdict
	Findings []Finding // gravest first

	Destroys bool     // it may delete, overwrite or discard
	Opaque   bool     // it runs a program whose effects are unknown
	Writes   bool     // it may change files; both of the above imply it
	Changed  []string // absolute paths that it is known to write or delete
	Dropped  []string // refs that it may drop: "refs/heads/x", "refs/stash"
}

// Finding is one rule's objection.
type Finding struct {
	Rule    string   `json:"rule"`
	Verdict Verdict  `json:"verdict"`
	Command string   `json:"command,omitempty"` // the simple command at fault, unwrapped
	Path    string   `json:"path,omitempty"`    // the path at fault, relative to the project if inside it
	Problem string   `json:"problem"`           // a clause: "would delete unsaved work"
	Lost    []string `json:"lost,omitempty"`    // what would be lost, by name
	Advice  string   `json:"advice"`            // a safe way to the same end
	OnDisk  bool     `json:"on_disk,omitempty"` // it depends on the files as they are now
}

// Message explains a result that is not a pass, for the model and the user.
func (r Result) Message() string {
	if len(r.Findings) == 0 {
		return ""
	}
	return r.Findings[0].Problem
}

// Effects describes what the call would do, a line each: "delete notes".
func (r Result) Effects() []string { return nil }

// Judge decides on a call. It changes nothing. A call that it cannot judge,
// as when ctx ends first, is an [Ask] that names the cause.
func (g *Guard) Judge(ctx context.Context, call tool.Call) Result { return Result{} }

// Rule is one built-in reason to stop a call.
type Rule struct {
	ID      string
	Verdict Verdict
	Summary string
	Advice  string
	Stops   []string // commands that it must stop
	Passes  []string // near twins that must pass
}

// Rules returns the built-in rules.
func Rules() []Rule {
	return []Rule{{ID: "git.force-push", Verdict: Deny}, {ID: "db.reset", Verdict: Ask}}
}
