package script

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// stream is where output goes.
type stream int

const (
	nowhere stream = iota // a file, a pipe or a variable
	stdout
	stderr
	either = stdout | stderr // through a descriptor or a process that is not followed
)

// status is what becomes of a command's exit code.
type status int

const (
	used    status = iota // by a test, or in a way that is not followed
	decides               // it is the hook's
	lost                  // nothing looks at it
)

// input is what a command reads: ownInput, a part of the event such as
// ".tool_input", wholeEvent, or "" for anything else.
type input string

const (
	ownInput   input = "stdin"
	wholeEvent input = "."
)

func (in input) field() input {
	if in == ownInput {
		return wholeEvent
	}
	return in
}

// wiring is how a command is connected to the hook.
type wiring struct {
	in       input
	out, err stream
	status   status
	detached bool // nothing waits for it
	optional bool // it is one of several choices
}

type stepKind int

const (
	say      stepKind = iota // writes text
	noise                    // may write something
	exit                     // ends the hook
	handOver                 // passes control to code that is not followed
	setCode                  // sets the code with which the hook will end by itself
	pause                    // sleeps
	leave                    // ends the nearest scope
	scope                    // a function or child process
	branch                   // steps that may not run
)

// step is a statement in any language, reduced to what the client can see of it.
type step struct {
	kind stepKind
	Place
	to        stream
	text      string // that is said, or a branch's condition
	globs     []string
	code      int
	swallowed bool
	delay     time.Duration
	body      []step
}

// exitStep returns the step for an exit of a process whose status is put to the given use.
func exitStep(at Place, code int, use status) step {
	switch use {
	case decides:
		return step{kind: exit, Place: at, code: code}
	case lost:
		return step{kind: exit, Place: at, swallowed: code == 2}
	}
	return step{kind: exit, Place: at, code: Unknown}
}

// pauseFor returns the steps of a sleep for a number of units, if the hook waits for it.
func pauseFor(number string, unit time.Duration, w wiring) []step {
	const most = 1e9
	n, err := strconv.ParseFloat(number, 64)
	if known := err == nil && 0 < n && n < most; !known || w.detached {
		return nil
	}
	return []step{{kind: pause, delay: time.Duration(n * float64(unit))}}
}

func noiseOn(w wiring) []step { return []step{{kind: noise, to: w.out}, {kind: noise, to: w.err}} }

// walker lists endings. It does not try every combination of branches: each
// branch is taken with what surely comes before it, which keeps the cost linear.
type walker struct {
	endings []Ending
	// pending indexes the endings of branches that run on, and so end as later steps do.
	pending []int
}

// doubts are what a hook does in one place that changes its endings in all others.
type doubts struct {
	success bool // an exit code is set, to be used elsewhere
	failure bool // a trap may turn any exit into a refusal
	streams bool // they are redirected, from inside a function or branch
}

func (d doubts) apply(e *Ending) {
	if d.success && e.Code == 0 || d.failure && e.Code != 2 {
		e.Code = Unknown
	}
	if d.streams {
		e.Stdout = ""
		e.Stderr = ""
		e.mayWrite(either)
	}
}

func endings(steps []step, d doubts) []Ending {
	var w walker
	path, stopped := w.walk(steps, Ending{})
	if stopped != exit {
		w.endings = append(w.endings, path)
	}
	for i := range w.endings {
		d.apply(&w.endings[i])
	}
	return w.endings
}

// walk follows steps, and returns the path so far and the exit or leave that stopped it, if any.
func (w *walker) walk(steps []step, path Ending) (_ Ending, stopped stepKind) {
	for _, s := range steps {
		switch s.kind {
		case say:
			path.write(s)
		case setCode:
			w.doubtPending()
			path.Code = s.code
			path.Place = s.Place
			path.MoreStderr = true // its reason may follow
		case pause:
			path.Delay += s.delay
		case noise:
			path.mayWrite(s.to)
		case handOver:
			path.HandsOver = true
		case exit:
			w.exit(s, path)
			return path, exit
		case leave:
			return path, leave
		case scope:
			inner, stopped := w.walk(s.body, path)
			if stopped == exit {
				return inner, exit
			}
			path = inner
		case branch:
			path = w.branch(s, path)
		}
	}
	return path, say
}

// maxOutput bounds the text that a path carries.
const maxOutput = 16 << 10

func (e *Ending) write(s step) {
	switch {
	case s.to == nowhere:
		return
	case s.to == either, len(e.Stdout)+len(e.Stderr) > maxOutput:
		e.mayWrite(either)
	case s.to == stdout:
		e.Stdout += s.text
	default:
		e.Stderr += s.text
	}
	if s.to == stdout || !strings.Contains(e.Stdout, "{") { // else the answer is what a finding is about
		e.Place = s.Place
	}
	e.HandsOver = false
}

func (e *Ending) mayWrite(to stream) {
	e.MoreStdout = e.MoreStdout || to&stdout != 0
	e.MoreStderr = e.MoreStderr || to&stderr != 0
}

func (w *walker) exit(s step, path Ending) {
	if s.code > 0 || s.swallowed || path.Line == 0 {
		path.Place = s.Place
	}
	path.Code = s.code
	path.Swallowed = s.swallowed
	w.endings = append(w.endings, path)
	// What earlier branches said may be the reason for this exit, unless it is that of a crash.
	if s.code != 0 && !slices.Contains(path.Conditions, Rescue) {
		w.doubtPending()
	}
}

// doubtPending forgets the codes of the branches that have run on.
func (w *walker) doubtPending() {
	for _, i := range w.pending {
		w.endings[i].Code = Unknown
	}
	w.pending = nil
}

const (
	// Rescue is the condition of code that handles an exception.
	Rescue = "catch"
	// Else comes before a condition that has failed.
	Else = "else of "
)

func (w *walker) branch(s step, path Ending) Ending {
	inner := path
	inner.Conditions = append(slices.Clip(path.Conditions), s.text)
	inner.Globs = s.globs
	inner, stopped := w.walk(s.body, inner)
	if stopped == exit {
		return path
	}
	saidOut := inner.Stdout != path.Stdout
	saidErr := inner.Stderr != path.Stderr
	if saidOut || saidErr || inner.Code != path.Code {
		w.pending = append(w.pending, len(w.endings))
		w.endings = append(w.endings, inner)
	}
	path.MoreStdout = inner.MoreStdout || saidOut
	path.MoreStderr = inner.MoreStderr || saidErr
	return path
}
