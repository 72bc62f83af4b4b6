package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// option is one option of a call, with its value if it has one.
type option struct {
	name  string
	value shell.Word
	exact bool // the row knows this very name, so it abbreviates no other
}

// parse sorts a call's arguments into options and operands, as p describes them.
func (u *use) parse(p *program) {
	u.row = p
	u.options = u.options[:0]
	u.doubts = u.doubts[:0]
	u.operands = nil
	u.dashes = -1
	verbatim := p.rest
	if p.rest > 0 && p.verb != "" {
		verbatim += strings.Count(p.verb, " ") + 1
	}
	for args := u.Args[1:]; len(args) > 0; {
		switch arg := args[0]; {
		case arg.Text == "--":
			u.dashes = len(u.operands)
			u.operands = append(u.operands, args[1:]...)
			return
		case isOption(arg.Text):
			args = u.parseOption(arg, args[1:])
		case len(u.operands)+1 == verbatim:
			u.operands = append(u.operands, args...)
			return
		default:
			u.operands = append(u.operands, arg)
			args = args[1:]
		}
	}
}

// parseOption reads one word of options and returns the arguments that remain.
func (u *use) parseOption(arg shell.Word, args []shell.Word) []shell.Word {
	name, attached, found := strings.Cut(arg.Text, "=")
	exact := u.takesValue(name)
	bundled := !u.row.whole && arg.Text[1] != '-'
	if bundled && (!exact || len(name) == 2) {
		name, attached = u.unbundle(arg.Text)
		found = attached != ""
	}
	o := option{name: name, exact: exact}
	switch {
	case found:
		o.value = arg.With(attached)
	case len(args) > 0 && u.takesValue(name):
		o.value = args[0]
		args = args[1:]
	default:
		u.noteDoubt(name, args)
	}
	u.options = append(u.options, o)
	return args
}

// unbundle adds the options of -abc up to the last, or the first that takes a
// value, and returns that one with what follows it.
func (u *use) unbundle(bundle string) (name, attached string) {
	for i := 1; ; i++ {
		name = "-" + bundle[i:i+1]
		attached = bundle[i+1:]
		if attached == "" || u.takesValue(name) {
			return name, attached
		}
		if i < 8 || !strings.Contains(bundle[1:i], name[1:]) { // -uuu counts, but only so far
			u.options = append(u.options, option{name: name})
		}
	}
}

func (u *use) takesValue(name string) bool {
	return plain.Listed(u.row.values, name) || plain.Listed(u.valued, name)
}

// is reports whether o is one of the names, or abbreviates a long one.
func (o option) is(names string) bool {
	if len(o.name) > 2 && o.name[1] == '-' && !o.exact {
		return strings.HasPrefix(names, o.name) || strings.Contains(names, " "+o.name)
	}
	return plain.Listed(names, o.name)
}

// place returns where the first of some words is among the call's arguments, or -1.
func (u *use) place(words string) int {
	return slices.IndexFunc(u.Args, func(w shell.Word) bool { return plain.Listed(words, w.Text) })
}

// has reports whether one of the named options is on.
//
//go:noinline
func (u *use) has(names string) bool {
	return slices.ContainsFunc(u.options, func(o option) bool {
		return o.is(names) && (plain.Listed(u.row.values, o.name) || o.value.Text != "false" && o.value.Text != "none")
	})
}

// all returns the values of the named options.
//
//go:noinline
func (u *use) all(names string) (values []shell.Word) {
	for _, o := range u.options {
		if o.is(names) {
			values = append(values, o.value)
		}
	}
	return values
}

// value returns the last value of the named options.
func (u *use) value(names string) (shell.Word, bool) {
	values := u.all(names)
	if len(values) == 0 {
		return shell.Word{}, false
	}
	return values[len(values)-1], true
}

// text is value for an option whose absence means the same as an empty value.
func (u *use) text(names string) string {
	w, _ := u.value(names)
	return w.Text
}

func (u *use) asksHelp() bool {
	return slices.ContainsFunc(u.options, func(o option) bool { return o.name == "--help" || o.name == "-help" })
}
