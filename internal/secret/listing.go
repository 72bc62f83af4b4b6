package secret

import (
	"slices"
	"strings"
)

// This file knows lists of a process's environment. No edit depends on their
// text, so a password in them is masked even if it is only words.

// listsEnvironment reports whether a command seems to print an environment, perhaps through a filter.
func listsEnvironment(command string) bool {
	if !contains(command, "env", " inspect ") {
		return false
	}
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune("|;&\n", r) }) {
		args := strings.Fields(part)
		if len(args) > 0 && args[len(args)-1] == "env" || slices.Contains(args, "printenv") || slices.Contains(args, "inspect") {
			return true
		}
	}
	return false
}

// holdsEnvironment reports whether a text lists PATH as a process has it, with no
// variable left in it, and something else that a script which sets PATH would not have.
func holdsEnvironment(text string) bool {
	for at := range occurrences(text, "PATH") {
		start := skip(text, at+len("PATH"), `=: "'`)
		if word.at(text, at-1) || byteAt(text, start) != '/' {
			continue
		}
		value := text[start:visible.end(text[:min(len(text), start+longestValue)], start)]
		return strings.Contains(value, "bin:") && !strings.Contains(value, "$") &&
			contains(text, "PWD=/", `PWD="/`, "PWD: '/", "\nHOSTNAME=", `"Env": [`)
	}
	return false
}

// variable reports whether an assignment has the form of a variable in such a list.
func (a *assignment) variable() bool {
	return allCaps(a.name) && (a.sign == equals || a.sign == colon)
}

// listed reports whether the variable would be a known credential if it were the agent's own.
func (a *assignment) listed() bool {
	s := Setting{Name: a.name, Text: a.value}
	return a.variable() && a.hint > keyName && len(s.Text) >= MinLength && !compound(s.Text) &&
		Judge{}.whole(s, a.hint) && !standIn(s.Text, "")
}
