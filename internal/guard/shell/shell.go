// Package shell works out which programs a command line would run, and with
// which arguments, without running any. It follows every branch that it cannot
// rule out, and an unknown part of a word stays unknown to the end.
//
// Start with [Eval] or [EvalZsh]. They do no I/O: a [Host] stands for the programs
// and the disk. [Control] is the model of branches, which PowerShell and cmd.exe share.
package shell

// The limits past which a command cannot be judged.
const (
	MaxCommand = 4 << 20 // bytes
	MaxDepth   = 200     // levels of nesting, of any kind

	maxText = 2 * MaxCommand // bytes in one expanded word
)

// Call is one start of a program.
type Call struct {
	Args  []Word // the program and its arguments
	Dir   string // absolute, with forward slashes
	Stdin Stream
	Env   Env

	Background bool // the shell does not wait for it
}

// Result is what a call or a script leaves behind.
type Result struct {
	Out    Stream
	Status Status
	Dir    string // where a script ends if it succeeds; a Hole if that is not known
}

// FileType is what a path names.
type FileType uint8

// The file types.
const (
	Unsure FileType = iota // cannot be known now
	Missing
	File
	Folder
)

// Host is the world outside the shell. Relative names are relative to dir.
type Host interface {
	// Run accounts for a call.
	Run(Call) Result
	// Builtin is told of a call that the shell carries out itself.
	Builtin(Call)
	// Read returns a file's content.
	Read(dir string, name Word) Stream
	// Write accounts for a redirection, which appends if add is set.
	Write(dir string, name Word, data Stream, add bool)
	// Source passes a script file's text to eval, if it is worth following.
	Source(dir string, name Word, eval func(Word))
	// Stat says what a name leads to.
	Stat(dir, name string) FileType
	// Glob returns the names that match a pattern, in which \ escapes.
	Glob(dir, pattern string) []string
	// Unclear records why a part of the command cannot be judged.
	Unclear(cause string)
	// Branches calls each alternative in turn. One runs instead of those before it,
	// or after they have failed, so it cannot count on their effects.
	Branches(alternatives ...func())
	// Enter goes one level deeper and reports whether evaluation may go on.
	// If so, Leave must follow. It is where limits and deadlines apply.
	Enter() bool
	Leave()
}

// Eval evaluates a script as the given call of bash or sh, whose Args become $0,
// $1 and so on. Each [Hole] in the script has the script's taint.
func Eval(host Host, script Word, call Call) Result { return eval(host, script, call, frame{}) }

// EvalZsh is like [Eval], for zsh with its default options.
func EvalZsh(host Host, script Word, call Call) Result {
	return eval(host, script, call, frame{zsh: true})
}

func eval(host Host, script Word, call Call, outermost frame) Result {
	var out Buffer
	outermost.in = &input{Stream: call.Stdin}
	outermost.out = &out
	e := evaluator{Control[state]{Host: host}, outermost}
	start := state{dir: call.Dir, env: call.Env.exported()}
	if len(call.Args) > 0 {
		start.env = start.env.set("0", variable{words: call.Args[:1]})
		start.env = start.env.set("@", variable{words: call.Args[1:]})
	}
	end := e.process(start, func([]state) flow { return e.script(script, start) })
	return Result{Out: out.Stream(), Status: end.Status(), Dir: end.Folder()}
}

// restore sets *p to v and returns a function that puts the old value back.
func restore[T any](p *T, v T) func() {
	old := *p
	*p = v
	return func() { *p = old }
}
