package inline

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file finds the text that code puts into the files which it writes.

// Insertion is text that goes into a file, with holes for what is not known.
type Insertion struct {
	Text     string
	Replaces string // what it takes the place of, if that is known
}

// The functions and methods, by their last name, that take such text.
const (
	replacers = "replace replaceAll sub gsub"
	adders    = "insert append push unshift splice"
	writers   = "write writelines write_text write_bytes"
	// Those that take the path first, and options after the text.
	pathWriters = "writeFileSync writeFile appendFileSync appendFile writeTextFile writeTextFileSync write_file"
)

// noteText follows a call that builds or writes text. What has been built goes
// with the next write, to the file that was opened last.
func (r *reader) noteText(dotted string, args []value) {
	if len(args) == 0 {
		return
	}
	name := dotted[strings.LastIndexByte(dotted, '.')+1:]
	switch {
	case plain.Listed(replacers, name) && len(args) > 1:
		r.build(args[1], args[0].text)
	case plain.Listed(adders, name):
		r.build(args[len(args)-1], "")
	case strings.Contains(dotted, "stdout") || strings.Contains(dotted, "stderr"):
	case len(args) > 1 && (plain.Listed(pathWriters, name) || plain.Listed("File.write IO.write Bun.write", dotted)):
		r.write(args[1])
	case plain.Listed(writers, name):
		r.write(args[0])
	}
}

func (r *reader) build(v value, replaces string) {
	if text := v.outline(); text != shell.Hole && len(r.built) < maxItems {
		r.built = append(r.built, Insertion{Text: text, Replaces: replaces})
	}
}

func (r *reader) write(v value) {
	r.build(v, "")
	const reach = 8 // actions between an open and its write
	recent := r.actions[max(0, len(r.actions)-reach):]
	for i, a := range slices.Backward(recent) {
		if a.Verb == Replace || a.Verb == Append || a.Verb == Edit {
			recent[i].Inserts = slices.Concat(a.Inserts, r.built)
			break
		}
	}
	r.built = nil
}
