// Package patch lists the files that an apply_patch text or a unified diff changes.
package patch

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Op is what a patch does to a file.
type Op uint8

// The operations.
const (
	Add Op = iota
	Update
	Delete
)

// Change is one file's part of a patch.
type Change struct {
	Op     Op
	Path   string
	MoveTo string // an Update's new name, if it has one

	body string // the text from the line after its header on
}

// Lines returns the lines that the change marks with '+' or with '-', without the mark.
func (c Change) Lines(mark byte) string {
	own := c.own()
	var lines strings.Builder
	lines.Grow(len(own))
	for line := range strings.Lines(own) {
		if line[0] == mark {
			lines.WriteString(line[1:])
		}
	}
	return lines.String()
}

// own returns the body up to the next file's header.
func (c Change) own() string {
	end := 0
	for line := range strings.Lines(c.body) {
		if plain.HasPrefix(line, headers[:]...) || plain.HasPrefix(line, "--- a/", "--- /dev/null", diffHeader) {
			break
		}
		end += len(line)
	}
	return c.body[:end]
}

var headers = [...]string{Add: "*** Add File:", Update: "*** Update File:", Delete: "*** Delete File:"}

// Parse returns the changes in text. It reads on past anything malformed,
// since how much of that a tool forgives is up to the tool.
func Parse(text string) (changes []Change) {
	updating := false
	rest := text
	for line := range strings.Lines(text) {
		rest = rest[len(line):]
		if !updating { // within an update, an indented line is context
			line = strings.TrimLeft(line, " \t")
		}
		if !strings.HasPrefix(line, "***") {
			continue
		}
		if to, ok := strings.CutPrefix(line, "*** Move to:"); ok && updating {
			changes[len(changes)-1].MoveTo = strings.TrimSpace(to)
		}
		for op, header := range headers {
			if path, ok := strings.CutPrefix(line, header); ok && strings.TrimSpace(path) != "" {
				changes = append(changes, Change{Op: Op(op), Path: strings.TrimSpace(path), body: rest})
				updating = Op(op) == Update
			}
		}
	}
	return changes
}

const diffHeader = "+++ b/"

// ParseDiff returns the files that a unified diff in git's form writes.
func ParseDiff(text string) (changes []Change) {
	rest := text
	for line := range strings.Lines(text) {
		rest = rest[len(line):]
		if name, ok := strings.CutPrefix(line, diffHeader); ok {
			name, _, _ = strings.Cut(strings.TrimRight(name, "\r\n"), "\t") // a date may follow
			changes = append(changes, Change{Op: Update, Path: name, body: rest})
		}
	}
	return changes
}
