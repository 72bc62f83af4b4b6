package script

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	// silentPrograms print nothing when they work.
	silentPrograms = `: [ test true false set shopt shift unset export trap cd read wait umask
		mkdir touch rm mv cp ln chmod break continue`
	// quietPrograms print no more than their result.
	quietPrograms = "grep egrep sed awk tr cut head tail wc sort uniq basename dirname date pwd realpath " +
		"command which type"
)

// IsPlumbing reports whether a program only moves or tests text, and so is no job of a hook's.
func IsPlumbing(program string) bool {
	return plain.Listed(quietPrograms, program) ||
		plain.Listed(": [ test true set cd read echo printf cat jq exit", program)
}

func (sh *shell) words(args []*syntax.Word) []string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = sh.word(arg)
	}
	return words
}

func operands(words []string) (found []string) {
	for i, word := range words[1:] {
		if word == "--" {
			return append(found, words[i+2:]...)
		}
		if !strings.HasPrefix(word, "-") {
			found = append(found, word)
		}
	}
	return found
}

// expand reads a call's assignments, and the commands inside its words.
func (sh *shell) expand(n *syntax.CallExpr, w wiring) {
	sh.assign(n.Assigns, w)
	for _, arg := range n.Args {
		sh.substitutions(arg, w)
	}
}

func (sh *shell) call(n *syntax.CallExpr, w wiring, document *string) []step {
	if len(n.Args) == 0 {
		return nil
	}
	at := sh.place(n)
	words := sh.words(n.Args)
	if f, ok := sh.functions[words[0]]; ok {
		return sh.callFunction(f, words[1:], at, w)
	}
	sh.noteLaunch(n.Args, words, w)
	defer sh.move(words)
	switch words[0] {
	case "exit":
		return []step{exitStep(at, exitCode(words), sh.process)}
	case "return":
		sh.doubts.success = sh.doubts.success || exitCode(words) > 0
		return []step{{kind: leave}}
	case "echo", "printf":
		return []step{{kind: say, Place: at, to: w.out, text: printed(words)}}
	case "read":
		if name := words[len(words)-1]; len(operands(words)) == 1 || slices.Contains(words, "-d") { // the whole line
			sh.holds[name] = w.in.field()
		}
	case "[", "test":
		sh.noteTestArguments(n.Args, w)
	case "sleep":
		return pauseFor(strings.TrimSuffix(words[len(words)-1], "s"), time.Second, w)
	case ".", "source":
		return sh.include(words, w)
	case "set":
		sh.errexit = sh.errexit || hasOption(words, "e") || slices.Contains(words, "errexit")
		sh.pipefail = sh.pipefail || slices.Contains(words, "pipefail")
		return nil
	case "eval", "trap":
		sh.Partial = sh.Partial || words[0] == "eval"
		sh.doubts.failure = sh.doubts.failure || slices.ContainsFunc(words, sh.exitsTwo)
		return noiseOn(w)
	case "exec":
		if len(words) == 1 {
			return nil
		}
		w.status = sh.process
	}
	if document != nil {
		return sh.runDocument(words, *document, at, w)
	}
	return sh.run(words, at, w)
}

// exitsTwo reports whether shell text, or the function that it names, has an "exit 2".
func (sh *shell) exitsTwo(text string) bool {
	if f, ok := sh.functions[text]; ok {
		text = f.spelling(f.body)
	}
	return strings.Contains(text, "exit 2")
}

func exitCode(words []string) int {
	if len(words) == 2 {
		if code, err := strconv.Atoi(words[1]); err == nil {
			return code
		}
	}
	return Unknown
}

// printed returns what echo or printf writes.
func printed(words []string) string {
	args := words[1:]
	if words[0] == "printf" {
		if len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		if len(args) == 0 || strings.HasPrefix(args[0], "-v") {
			return ""
		}
		return formatted(args[0], args[1:])
	}
	escapes := false
	for len(args) > 0 && plain.Listed("-e -n -en -ne", args[0]) {
		escapes = escapes || args[0] != "-n"
		args = args[1:]
	}
	if escapes {
		return formatted(strings.Join(args, " "), nil) + "\n"
	}
	return strings.Join(args, " ") + "\n"
}

// formatted reads a format's escapes and, unless args is nil, its verbs.
func formatted(format string, args []string) string {
	text, _, err := expand.Format(new(expand.Config), format, args)
	if err != nil || len(text) > maxValue {
		return Hole
	}
	return text
}

// inside returns the shell as a function or a sourced file has it. They share their variables.
func (sh *shell) inside(text source, args []string) *shell {
	inner := *sh
	inner.source = text
	inner.args = args
	inner.depth++
	return &inner
}

func (sh *shell) callFunction(f function, args []string, at Place, w wiring) []step {
	if sh.depth >= maxDepth {
		return noiseOn(w)
	}
	known := len(sh.Fields)
	body := sh.inside(f.source, args).stmt(f.body, w)
	for i, field := range sh.Fields[known:] { // one that the caller names is the caller's
		if strings.Contains(strings.Join(args, " "), field.Path) {
			sh.Fields[known+i].Place = at
		}
	}
	return []step{{kind: scope, body: body}}
}

// include reads a sourced file into this shell.
func (sh *shell) include(words []string, w wiring) []step {
	path, text, ok := sh.open(cmp.Or(slices.Concat(words[1:], []string{Hole})...))
	if !ok {
		return nil
	}
	return []step{{kind: scope, body: sh.inside(source{path, text}, []string{Hole}).read(w.tested())}}
}

func (sh *shell) open(name string) (path, text string, ok bool) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(sh.dir, name)
	}
	if sh.depth < maxDepth && !strings.Contains(name, Hole) {
		path, text, ok = sh.world.Open(name)
	}
	sh.Partial = sh.Partial || !ok
	if ok {
		sh.noteFile(path, text)
	}
	return path, text, ok
}

// runDocument reads a command whose standard input is a here-document.
func (sh *shell) runDocument(words []string, text string, at Place, w wiring) []step {
	if words[0] == "cat" && len(operands(words)) == 0 {
		return []step{{kind: say, Place: at, to: w.out, text: text}}
	}
	inv, ok := Invoked(words)
	if !ok || inv.File != "" || inv.Inline != "" {
		return sh.run(words, at, w)
	}
	if strings.Contains(text, "sys.stdin") {
		sh.mistake(at, ProgramInput, inv.Interpreter)
	}
	inv.Inline = text
	return sh.runScript(inv, Place{at.File, at.Line + 1}, w)
}

// run reads a call of a program.
func (sh *shell) run(words []string, at Place, w wiring) []step {
	words = unwrap(words)
	if len(words) == 0 {
		sh.Partial = true
		return sh.unknown(at, w)
	}
	program := filepath.Base(words[0])
	inv, isScript := Invoked(words)
	if isScript && !IsPlumbing(program) && inv.File+inv.Inline != "" {
		return sh.runScript(inv, at, w)
	}
	sh.Calls = append(sh.Calls, Call{at, words, w.out != nowhere, w.status == lost, w.status == decides, sh.globs})
	if program != "awk" { // which knows these names itself
		for _, word := range words[1:] {
			sh.opensStream(at, word, w)
		}
	}
	files := len(operands(words))
	switch {
	case program == "jq":
		return sh.jq(parseJQ(words), at, w)
	case program == "cat" && files == 0, program == "grep" && files == 1 && !hasOption(words, "rR"):
		sh.takeInput(at, program, w)
	case program == "read", plain.Listed(quietPrograms, program) && files < 2:
		sh.ReadsInput = sh.ReadsInput || w.in == ownInput && plain.Listed("read sed awk head tr", program)
	}
	switch {
	case plain.Listed(silentPrograms, program), program == "grep" && hasOption(words, "q"):
		return nil
	case IsPlumbing(program):
		return []step{{kind: noise, to: w.out}}
	}
	return sh.unknown(at, w)
}

func hasOption(words []string, letters string) bool {
	return slices.ContainsFunc(words[1:], func(w string) bool {
		return strings.HasPrefix(w, "-") && !strings.HasPrefix(w, "--") && strings.ContainsAny(w, letters)
	})
}

// unknown returns the steps of a program that may print anything, and fail.
func (sh *shell) unknown(at Place, w wiring) []step {
	if w.status == decides {
		return append(noiseOn(w), exitStep(at, Unknown, decides))
	}
	if sh.Partial { // so it may be a function, from a file that was not read
		return append(noiseOn(w), step{kind: handOver})
	}
	return noiseOn(w)
}

func (sh *shell) runScript(inv Invocation, at Place, w wiring) []step {
	start := at
	text := inv.Inline
	if inv.File != "" {
		path, content, ok := sh.open(inv.File)
		if !ok {
			sh.Calls = append(sh.Calls, Call{Place: at, Words: append([]string{inv.File}, inv.Args...)})
			return sh.unknown(at, w)
		}
		start = Place{path, 1}
		text = string(plain.Decode([]byte(content)))
		sh.Subcommand = sh.Subcommand || len(inv.Args) > 0 && isName(strings.ReplaceAll(inv.Args[0], "-", "_"))
	} else if sh.depth == 0 {
		sh.Text += text + "\n"
	}
	interpreter := filepath.Base(cmp.Or(inv.Interpreter, Shebang(text), sh.name, "sh"))
	if IsShell(interpreter) && sh.depth < maxDepth {
		inner := newShell(sh.reader, start.File, text, inv.Args)
		defer func(outer location) { sh.location = outer }(sh.location)
		sh.lost = sh.lost || inv.login
		inner.name = interpreter
		inner.process = w.status
		inner.depth = sh.depth + 1
		return child(inner.read(w), w)
	}
	lang := languageOf(interpreter, start.File)
	if lang == nil {
		sh.Partial = true
		return sh.unknown(at, w)
	}
	sh.Calls = append(sh.Calls, Call{Place: at, Words: []string{interpreter}})
	return child(readCode(sh.reader, lang, text, start, len(inv.Args) > 0, w), w)
}
