package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// idiom is a use of a program whose words do not say what it does, or under
// which rule that falls. The tests refuse one that [unlisted] reads as well.
type idiom struct {
	names string
	// words is a verb as in a [program], and then options: -a|-b needs one of
	// the two, and !-a|-b needs neither.
	words string
	what  string // is revealed or destroyed; %s stands for the operands after the verb
}

var idioms = [...]struct {
	kind Kind
	list []idiom
}{
	{Reveal, revealingIdioms},
	{DropData, dataIdioms},
	{ResetData, resetIdioms},
	{DropVolume, volumeIdioms},
	{Unpublish, unpublishingIdioms},
	{DropCloud, destroyingIdioms},
}

// readIdiom applies the first idiom that fits a call, if one does.
func (u *use) readIdiom(name string) {
	for _, group := range idioms {
		for _, i := range group.list {
			if !plain.Listed(i.names, name) {
				continue
			}
			if rest, ok := u.says(i.words); ok {
				u.applyIdiom(group.kind, i.what, rest)
				return
			}
		}
	}
}

func (u *use) applyIdiom(kind Kind, what string, rest []shell.Word) {
	if kind != Reveal { // the idiom says better than the words what is destroyed
		u.effects = slices.DeleteFunc(u.effects, func(e Effect) bool { return e.Kind == DropCloud })
	}
	if thing, named := strings.CutSuffix(what, " %s"); named {
		l := readLine(slices.Concat(u.Args[:1], rest))
		what = withNames(thing, l.operands(0))
		if what == thing { // the option before the last word may take no value
			what = withNames(thing, []shell.Word{l.last().Word})
		}
	}
	switch kind {
	case Reveal:
		u.reveal(what)
	case ResetData:
		u.reset(what)
	default:
		u.add(Effect{Kind: kind, What: what})
	}
	u.excuse()
}

func hasIdioms(name string) bool {
	for _, group := range idioms {
		if slices.ContainsFunc(group.list, func(i idiom) bool { return plain.Listed(i.names, name) }) {
			return true
		}
	}
	return false
}

// says reports whether a call has the words of an idiom, and returns the arguments after its verb.
func (u *use) says(words string) (rest []shell.Word, ok bool) {
	var verb []string
	for word := range strings.FieldsSeq(words) {
		options, negated := strings.CutPrefix(word, "!")
		if options[0] != '-' {
			verb = append(verb, word)
		} else if u.given(options) == negated {
			return nil, false
		}
	}
	const mostArguments = 100
	return afterVerb(verb, u.Args[1:min(len(u.Args), mostArguments)])
}

// afterVerb returns the arguments after a verb. A word that follows an option may
// be its value or not, so it is tried both ways.
func afterVerb(verb []string, args []shell.Word) (rest []shell.Word, ok bool) {
	if len(verb) == 0 {
		return args, true
	}
	anywhere := verb[0] == "**"
	if anywhere {
		verb = verb[1:]
	}
	mayBeValue := false
	for i, arg := range args {
		option, text, attached := strings.Cut(arg.Text, "=")
		if !isOption(arg.Text) {
			text = arg.Text
		} else if !attached || !anywhere {
			mayBeValue = !attached && !isSwitch(flagName(option))
			continue
		}
		if matchesAny(verb[0], text) {
			if rest, ok := afterVerb(verb[1:], args[i+1:]); ok {
				return rest, true
			}
		}
		if !anywhere && !mayBeValue {
			break
		}
		mayBeValue = false
	}
	return nil, false
}

// given reports whether one of the options in -a|--all is on, alone or as in -fa.
func (u *use) given(options string) bool {
	const longestBundle = len("-abcd")
	for option := range strings.SplitSeq(options, "|") {
		on := func(w shell.Word) bool {
			name, value, _ := strings.Cut(w.Text, "=")
			bundled := len(option) == 2 && len(name) <= longestBundle && !strings.HasPrefix(name, "--")
			same := flagName(name) == flagName(option) || bundled && strings.Contains(name, option[1:])
			return isOption(name) && same && !plain.Listed(offValues, value)
		}
		if slices.ContainsFunc(u.Args[1:], on) {
			return true
		}
	}
	return false
}
