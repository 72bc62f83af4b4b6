package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// A row lists only some of a program's options. One that it lacks is read as
// taking no value, and if it does take one, that value passes for a subcommand,
// a command or a destination. So the call is read the other way too.

// maxDoubts bounds how many options of one call are read both ways.
const maxDoubts = 4

// doubt is an option that may own the word after it.
type doubt struct {
	option string
	early  bool // that word would be a subcommand, or the command that a wrapper runs
	final  bool // it is the last word of the call
}

// noteDoubt records an option that the row does not know. Rows list all the
// short options that take a value, as programs seldom gain one.
func (u *use) noteDoubt(option string, rest []shell.Word) {
	if len(option) <= 2 || len(rest) == 0 || strings.HasPrefix(rest[0].Text, "-") {
		return
	}
	if !isSwitch(strings.TrimLeft(option, "-")) {
		u.doubts = append(u.doubts, doubt{option: option, early: len(u.operands) <= 3, final: len(rest) == 1})
	}
}

// addOtherReadings adds what more the call does if its doubtful options take values.
func (u *use) addOtherReadings(name string) {
	reading := u
	for range maxDoubts {
		option := reading.nextDoubt()
		if option == "" {
			return
		}
		reading = &use{Call: u.Call, tables: u.tables, valued: reading.valued + " " + option}
		reading.readProgram(name)
		if reading.row != u.row || reading.row.rest > 0 || reading.copies() {
			u.add(slices.DeleteFunc(slices.Clone(reading.effects), func(e Effect) bool { return e.Kind == Opaque })...)
		}
	}
}

// nextDoubt returns the first option whose other reading could matter, or "".
func (u *use) nextDoubt() string {
	for _, d := range u.doubts {
		if d.final && u.copies() || d.early && u.positional && !u.understood() {
			return d.option
		}
	}
	return ""
}

func (u *use) copies() bool { return u.does(Copy) || u.does(Move) }

// understood reports whether the reading ends at a program whose effects are known.
func (u *use) understood() bool {
	return !slices.ContainsFunc(u.effects, func(e Effect) bool {
		if e.Kind != Exec && e.Kind != Each {
			return e.Kind == Opaque || e.Lang == Redis // whose command is an operand
		}
		name := Name(e.Words[0].Text)
		return !u.listed(name) || plain.Listed("test type file id build docs", name) // a group may be called so too
	})
}
