package script

import (
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Invocation is a command line that runs a script.
type Invocation struct {
	// Interpreter is empty if the script is run directly.
	Interpreter string
	// File is the script's path as given, or else Inline its text. With neither,
	// the interpreter reads its program from standard input.
	File, Inline string
	Args         []string
	login        bool // the shell reads the user's profile first
}

// IsShell reports whether a program is a POSIX shell.
func IsShell(program string) bool { return plain.Listed("sh bash zsh dash", filepath.Base(program)) }

func isInterpreter(name string) bool {
	name = strings.TrimRight(name, "0123456789.")
	return IsShell(name) || plain.Listed("python py node deno bun ruby perl php pwsh tsx ts-node uv", name)
}

// Invoked returns the script that a command line runs, if it plainly runs one.
func Invoked(words []string) (Invocation, bool) {
	name := strings.TrimSuffix(filepath.Base(words[0]), ".exe")
	switch {
	case plain.Listed("npx bunx", name) && len(words) > 1:
		return Invoked(words[1:])
	case !isInterpreter(name):
		return Invocation{File: words[0], Args: words[1:]}, filepath.Base(words[0]) != words[0]
	}
	for i := 1; i < len(words); i++ {
		word := words[i]
		rest := words[i+1:]
		switch {
		case len(rest) > 0 && (endsInOption(word, "c") || plain.Listed("-e --eval", word) && !IsShell(name)):
			login := IsShell(name) && hasOption(words[:i+1], "li")
			return Invocation{Interpreter: name, Inline: rest[0], Args: rest[1:], login: login}, true
		case endsInOption(word, "m"),
			plain.Listed("-p -r -Command --with --project --directory --require --import --loader", word):
			return Invocation{}, false
		case word == "-":
			return Invocation{Interpreter: name, Args: rest}, true
		case word == "run" || strings.HasPrefix(word, "-"):
			continue
		case name == "uv" && isInterpreter(word):
			return Invoked(words[i:])
		default:
			return Invocation{Interpreter: name, File: word, Args: rest}, strings.ContainsAny(word, "./")
		}
	}
	return Invocation{Interpreter: name}, true
}

// endsInOption reports whether a word is a cluster of short options, as in -euc, of which this is the last.
func endsInOption(word, letter string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.HasSuffix(word, letter)
}

// Shebang returns the interpreter that a script's #! line names, or "".
func Shebang(text string) string {
	first, _, _ := strings.Cut(text, "\n")
	line, ok := strings.CutPrefix(first, "#!")
	for word := range strings.FieldsSeq(line) {
		option := word[0] == '-' || strings.Contains(word, "=")
		if ok && !option && filepath.Base(word) != "env" {
			return word
		}
	}
	return ""
}

// unwrap returns the command behind programs such as env and timeout, or nil
// where an option leaves that unclear.
func unwrap(words []string) []string {
	for len(words) > 1 && plain.Listed("exec env nohup nice timeout", words[0]) {
		words = words[1:]
		if strings.HasPrefix(words[0], "-") {
			return nil
		}
		for len(words) > 0 && (strings.Contains(words[0], "=") || strings.IndexAny(words[0], "0123456789") == 0) {
			words = words[1:] // a variable or a time limit
		}
	}
	return words
}
