// Package script works out from a hook's text what it reads and how it can
// answer, without running it. It knows shell, Python and JavaScript, and the
// exits of Ruby.
//
// Call [Read] with a hook's command. A reader for each language turns the text
// into steps (say, exit, branch), following the functions and scripts that it
// calls, and one walk over the steps lists the [Ending] of each path. Whatever a
// reader cannot follow becomes a [Hole] or [Unknown], never a guess.
package script

import (
	"fmt"
	"slices"
	"time"
)

const (
	// Hole stands for text that only running the hook would give.
	Hole = "\uFFFC"
	// Unknown stands for such an exit code.
	Unknown = -1
)

// World is where a hook runs.
type World interface {
	Getenv(name string) string
	// Repository returns the top folder of the repository.
	Repository() string
	// Open returns the full path and the text of a script, if it is one.
	Open(path string) (abs, text string, ok bool)
}

// Place is a line of a script. File is empty for the hook's own command.
type Place struct {
	File string
	Line int
}

func (p Place) String() string {
	if p.File == "" {
		return "the command"
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Script is what a hook's command, and the scripts that it runs, show.
type Script struct {
	Endings   []Ending
	Fields    []Field
	Variables []Variable
	// Comparisons lists the tests of fields against texts.
	Comparisons []Comparison
	Mistakes    []Mistake
	// Calls lists the programs that shell text runs, with their arguments.
	Calls []Call
	// Cases lists the patterns of every arm of a shell's "case".
	Cases []string
	// Launches lists those that the command itself starts. Of its words, Relative lists
	// the paths that start at the agent's folder, and Unquoted the variables outside quotes.
	Launches           []Launch
	Relative, Unquoted []Span
	// Files lists the scripts that were read, and Text holds them and the command.
	Files []string
	Text  string
	// ReadsInput is true if anything takes the event from standard input.
	ReadsInput bool
	// Subcommand is true if a script is given a word that may choose its job.
	Subcommand bool
	// Partial is true if the hook holds code that was not read.
	Partial bool
}

// Ending is one way in which a hook can end.
type Ending struct {
	Place
	Code int
	// Stdout and Stderr are what is surely written on the way.
	Stdout, Stderr string
	// MoreStdout and MoreStderr are true if more may be.
	MoreStdout, MoreStderr bool
	// Conditions holds the text of each test that leads here, the outermost first.
	Conditions []string
	// Globs are the patterns of the innermost condition, if it is a shell's "case".
	Globs []string
	// Delay is how long it surely sleeps on the way.
	Delay time.Duration
	// HandsOver is true if code that was not read runs after the last text, and may end the hook in its own way.
	HandsOver bool
	// Swallowed is true for an exit 2 that the command around it turns into 0.
	Swallowed bool
}

// Field is a read of the event, such as "tool_input.command".
type Field struct {
	Place
	Path string
}

// Comparison is a test of a field, as the client sent it, against a text.
type Comparison struct {
	Field
	// Pattern is the text, with a star where anything may stand.
	Pattern string
	Form    Form
}

// Form is how a script holds a field.
type Form int

// The forms.
const (
	AsText  Form = iota // as jq -r prints it
	AsJSON              // a string is still in its quotes
	AsValue             // parsed, so that true is no text
)

// Variable is a read of the environment, or of an argument such as "1", that gets nothing.
type Variable struct {
	Place
	Name string
	// Optional is true if it has a default or is tested for.
	Optional bool
}

// Mistake is a wrong use of a hook's streams, or of the shell.
type Mistake struct {
	Place
	Kind MistakeKind
	Text string // the file, program or syntax concerned
}

// MistakeKind says which mistake.
type MistakeKind int

// The kinds of mistake.
const (
	OpensStream   MistakeKind = iota // opens one of its own streams by name, as /dev/stdin
	SecondRead                       // reads standard input when it has been used up
	ProgramInput                     // reads standard input where that is its own here-document
	OpensTerminal                    // opens /dev/tty
	EarlyExit                        // exits without waiting for code that runs later
	OnlyDefines                      // has functions, and calls none
	BadSyntax                        // the command is not shell
	Bashism                          // bash's own syntax, in what sh runs
)

// Call is a program that shell text runs.
type Call struct {
	Place
	Words []string
	// Shown is true if its output goes to a stream of the hook.
	Shown bool
	// StatusLost is true if nothing depends on whether it fails.
	StatusLost bool
	// Decides is true if its exit code becomes the hook's.
	Decides bool
	// Globs are the patterns of the "case" that it is under.
	Globs []string
}

// Launch is a program that the hook's own command starts.
type Launch struct {
	Words []string
	// Dir is the folder that the command has entered, or "" for the agent's.
	Dir string
	// Optional is true if the program may be absent: it is tested for, or is one of several choices.
	Optional bool
}

// Span is a word of the hook's own command.
type Span struct {
	Text string
	// Start and End are offsets in the command. Both are 0 for a word of a shell that it starts.
	Start, End int
}

// Read examines a program and its arguments, as in {"sh", "-c", command}.
func Read(argv []string, w World) *Script {
	r := &reader{world: w, budget: maxSteps}
	sh := newShell(r, "", "", nil)
	steps := sh.run(argv, Place{}, wiring{in: ownInput, out: stdout, err: stderr, status: decides})
	r.Endings = endings(steps, r.doubts)
	return &r.Script
}

// maxSteps bounds the statements that are read, since following calls can multiply them.
const maxSteps = 20_000

// reader collects what the readers of each language find.
type reader struct {
	Script
	location
	probed    []string // the words of tests that the command has made
	world     World
	budget    int
	inputUsed bool // on the path being read
	doubts    doubts
}

// spend reports whether another statement may be read.
func (r *reader) spend() bool {
	r.budget--
	r.Partial = r.Partial || r.budget < 0
	return r.budget >= 0
}

func (r *reader) noteFile(path, text string) {
	if !slices.Contains(r.Files, path) {
		r.Files = append(r.Files, path)
		r.Text += text + "\n"
	}
}

func (r *reader) mistake(at Place, kind MistakeKind, text string) {
	r.Mistakes = append(r.Mistakes, Mistake{at, kind, text})
}

// forgiveStreams takes back the openings of streams since the given mistake, for which the script has a fallback.
func (r *reader) forgiveStreams(since int) {
	opens := func(m Mistake) bool { return m.Kind == OpensStream || m.Kind == OpensTerminal }
	kept := slices.DeleteFunc(r.Mistakes[since:], opens)
	r.Mistakes = r.Mistakes[:since+len(kept)]
}

// compare notes that a part of the event, if it is one, is tested against patterns.
func (r *reader) compare(at Place, part input, form Form, patterns ...string) {
	if part == "" {
		return
	}
	for _, pattern := range patterns {
		r.Comparisons = append(r.Comparisons, Comparison{Field{at, string(part[1:])}, pattern, form})
	}
}

// takeInput notes that a program reads all of its standard input.
func (r *reader) takeInput(at Place, program string, w wiring) {
	if w.in != ownInput {
		return
	}
	if r.inputUsed {
		r.mistake(at, SecondRead, program)
	}
	r.ReadsInput = true
	r.inputUsed = true
}
