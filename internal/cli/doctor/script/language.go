package script

import (
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// language is what tells one language that is not shell from another. Its lists
// are of dotted names, between spaces.
type language struct {
	comment string
	// braces is true if they make blocks, and a dot reads a key. Else indentation makes blocks.
	braces  bool
	regexps bool // written between slashes

	prints, warns string // functions that write to standard output, and to standard error
	exits         string
	parse, dump   string // JSON from and to text
	sleeps        string // for a number of seconds
	environment   string // objects and functions that read it
	argv          string
	firstOperand  string // its index in argv
}

var (
	python = language{
		comment:      "#",
		prints:       "print sys.stdout.write",
		warns:        "sys.stderr.write",
		exits:        "sys.exit exit quit SystemExit os._exit",
		parse:        "json.load json.loads",
		dump:         "json.dumps json.dump",
		environment:  "os.environ os.environ.get os.getenv environ.get getenv",
		sleeps:       "time.sleep sleep",
		argv:         "sys.argv",
		firstOperand: "1",
	}
	javaScript = language{
		comment:      "//",
		braces:       true,
		regexps:      true,
		prints:       "console.log console.info process.stdout.write",
		warns:        "console.error console.warn process.stderr.write",
		exits:        "process.exit Deno.exit",
		parse:        "JSON.parse",
		dump:         "JSON.stringify",
		environment:  "process.env Bun.env Deno.env.get",
		argv:         "process.argv",
		firstOperand: "2",
	}
	// Ruby's blocks are indented by custom, which is enough to find its exits.
	ruby       = language{comment: "#", regexps: true, exits: "exit"}
	jqLanguage = language{comment: "#", braces: true}
)

// languageOf returns the language of a script, or nil if it is not known.
func languageOf(interpreter, file string) *language {
	interpreter = strings.TrimRight(interpreter, "0123456789.")
	switch {
	case plain.Listed("python py", interpreter), interpreter == "uv" && filepath.Ext(file) != ".sh":
		return &python
	case plain.Listed("node deno bun tsx ts-node npx", interpreter):
		return &javaScript
	case interpreter == "ruby":
		return &ruby
	}
	return nil
}
