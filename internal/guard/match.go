package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// excused reports whether an exception covers a rule, for the calls being
// evaluated or for a path.
func excused(c *check, ruleID, name string) bool {
	return slices.ContainsFunc(c.Policy.Exceptions, func(e Exception) bool {
		called := func(call shell.Call) bool { return invokes(effect.Name(call.Args[0].Text), call, e.Command) }
		if e.Rule != ruleID || e.Command != "" && !slices.ContainsFunc(c.calls, called) {
			return false
		}
		return e.Path == "" || name != "" && matchesPath(c, e.Path, name)
	})
}

// invokes reports whether a call of the program name has a pattern's variables,
// its words in order, and its options anywhere. Before its first word may stand
// only options and their values.
func invokes(name string, call shell.Call, pattern string) bool {
	if !strings.HasPrefix(pattern, name) && startsPlainly(pattern) { // as for most rules and calls
		return false
	}
	program, rest, _ := strings.Cut(pattern, " ")
	for IsAssignment(program) {
		variable, value, _ := strings.Cut(program, "=")
		// One that the command does not set is wholly unknown.
		if set := call.Env.Get(variable).Text; set == shell.Hole || !shell.Matcher(value)(set) {
			return false
		}
		program, rest, _ = strings.Cut(strings.TrimLeft(rest, " "), " ")
	}
	if !sameProgram(program, name) {
		return false
	}
	args := call.Args[1:]
	next := 0
	for word := range strings.FieldsSeq(rest) {
		if strings.HasPrefix(word, "-") {
			if !mentions(args, word) {
				return false
			}
			continue
		}
		matches := shell.Matcher(word)
		skipped := slices.IndexFunc(args[next:], func(w shell.Word) bool { return matches(w.Text) })
		if skipped < 0 {
			return false
		}
		if next == 0 && !onlyOptions(args[:skipped]) { // another subcommand, as in `npm run install`
			return false
		}
		next += skipped + 1
	}
	return true
}

// startsPlainly reports whether a pattern's first word is a program's name in small letters, and nothing more.
func startsPlainly(pattern string) bool {
	for _, r := range pattern {
		isPlain := 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
		if !isPlain {
			return r == ' '
		}
	}
	return true
}

// IsAssignment reports whether a word of a command's pattern sets a variable.
func IsAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && syntax.ValidName(name)
}

func sameProgram(written, name string) bool {
	if strings.EqualFold(written, name) || strings.Contains(written, "*") && shell.Matcher(written)(name) {
		return true
	}
	// A folder, a version or an extension may have been written with it.
	return strings.Contains(strings.ToLower(written), name) && effect.Name(written) == name
}

// onlyOptions reports whether each word is an option, or follows one and may be its value.
func onlyOptions(words []shell.Word) bool {
	for i, w := range words {
		option := strings.HasPrefix(w.Text, "-") || strings.HasPrefix(w.Text, "+")
		value := i > 0 && strings.HasPrefix(words[i-1].Text, "-")
		if !option && !value {
			return false
		}
	}
	return true
}

// mentions reports whether args have a word or an option, outside any message.
func mentions(args []shell.Word, word string) bool {
	wild := strings.Contains(word, "*")
	for i, arg := range args {
		if i > 0 && takesMessage(args[i-1].Text) {
			continue
		}
		withValue := word[0] == '-' && strings.HasPrefix(arg.Text, word+"=")
		same := arg.Text == word || wild && shell.Matcher(word)(arg.Text)
		if same || withValue || bundles(arg.Text, word) {
			return true
		}
	}
	return false
}

func takesMessage(option string) bool {
	return option == "-m" || option == "-am" || option == "--message"
}

// bundles reports whether an argument such as -rf holds a one-letter option.
func bundles(arg, option string) bool {
	const mostLetters = 4
	if len(option) != 2 || option[0] != '-' {
		return false
	}
	letters, isOption := strings.CutPrefix(arg, "-")
	short := isOption && len(letters) <= mostLetters && !strings.HasPrefix(letters, "-")
	return short && strings.Contains(letters, option[1:])
}

// matchesAny reports whether a path, as written or as resolved, fits a policy's glob.
func matchesAny(c *check, globs []string, n world.Node) bool {
	return slices.ContainsFunc(globs, func(pattern string) bool {
		return matchesPath(c, pattern, n.Path) || n.Named != n.Path && matchesPath(c, pattern, n.Named)
	})
}

func matchesPath(c *check, pattern, name string) bool {
	if rest, absolute := strings.CutPrefix(pattern, "//"); absolute {
		return glob.Match(fspath.Fold("/"+rest), fspath.Fold(strings.TrimPrefix(name, "/")))
	}
	roots := [...]string{c.world.Project(), c.Project} // with links followed, and as given
	if rest, inHome := strings.CutPrefix(pattern, "~/"); inHome {
		roots = [...]string{c.world.Home(), c.Home}
		pattern = "/" + rest
	}
	for _, root := range roots {
		if rel, ok := world.Relative(name, filepath.ToSlash(root)); ok {
			return glob.Match(fspath.Fold(pattern), fspath.Fold(rel))
		}
	}
	return false
}
