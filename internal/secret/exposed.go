package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// exposed reports whether the value is a credential even in source code and manuals.
func (a *assignment) exposed() bool {
	if len(a.value) < MinLength || a.code() {
		return false
	}
	var likely bool
	switch {
	case a.hint == keyName:
		likely = a.telling() && generated(a.value, 20)
	case a.sign == gap:
		likely = a.name != "pass" && (generated(a.value, 16) || a.hint == passwordName && a.tabled())
	case a.hint == tokenName:
		likely = generated(a.value, 16) || a.printed() && shouting(a.name) && chosen(a.value) && !shouting(a.value)
	default:
		likely = generated(a.value, 12) || a.printed() && a.passwordLike()
	}
	if !likely || a.hint != passwordName && !a.keyLike() {
		return false
	}
	return !location(a.value) && !version(a.value) && !sample(a.value) && !standIn(a.value, "")
}

// keyLike reports whether a program may have issued the value. Only those that
// make up their own secret, as Django does, put brackets and the like in it.
func (a *assignment) keyLike() bool {
	if !strings.ContainsAny(a.value, "()[]{}<>,^`") {
		return true
	}
	own := oneOf(strings.Contains, strings.ToLower(a.name), "secret salt pepper")
	return own && strings.Count(a.value, ",") < 3
}

// version reports whether a value is a package's version, as in a lock file.
func version(value string) bool {
	start := skip(value, 0, "^~>=v")
	end := digits.end(value, start)
	return end > start && end-start < 5 && byteAt(value, end) == '.' && digits.at(value, end+1)
}

// telling reports whether a doubtful name stands where it must mean a credential.
func (a *assignment) telling() bool {
	inQuery := a.sign == equals && (a.lead == '?' || a.lead == '&')
	variable := shouting(a.name) && strings.Contains(a.name, "_")
	return inQuery || variable || strings.HasSuffix(strings.ToLower(a.name), "cookie")
}

// printed reports whether the assignment has a form in which programs print
// settings, rather than one in which they are written.
func (a *assignment) printed() bool {
	if !a.quoted {
		return a.sign != spaced || a.lead == '\n' || a.lead == '['
	}
	yaml := a.sign == colon && among(a.last, "\r\n") // where code would have a comma
	return yaml || a.lead == '"' || shouting(a.name) && a.sign != spaced
}

// tabled reports whether a value that only follows a name is a password.
func (a *assignment) tabled() bool {
	if a.quoted || !chosen(a.value) || strings.EqualFold(a.name, "pass") {
		return false
	}
	if strings.Contains(a.value, "=") {
		return false
	}
	return shouting(a.name) || mixed(a.value) && !dotted.holds(a.value)
}

// passwordLike reports whether a person may have made the value up as a password.
func (a *assignment) passwordLike() bool {
	if a.sign == colon && (a.name == "PASS" || a.name == "Pass") { // a test's result
		return false
	}
	// A word or two, perhaps with 123, is what a local setup uses.
	if word.holds(a.value) && !capital.occursIn(a.value) && plainNumbers(a.value) {
		return strings.Count(a.value, "-") >= 3
	}
	return chosen(a.value)
}

// generated reports whether a value is a random one of at least least bytes.
func generated(value string, least int) bool {
	return len(value) >= least && !strings.ContainsAny(value, " \t\n\\") && random(value)
}

// chosen reports whether a value has the letters and the digits that passwords must.
func chosen(value string) bool {
	oneWord := len(value) >= 8 && !strings.ContainsAny(value, " \t\n\\")
	return oneWord && letters.occursIn(value) && digits.occursIn(value)
}

// mixed reports whether a value has letters of both cases.
func mixed(value string) bool { return small.occursIn(value) && capital.occursIn(value) }

// code reports whether the value is an expression, rather than text.
func (a *assignment) code() bool {
	// In a connection string, a semicolon ends a value and not a statement.
	listed := among(a.last, ",;") && a.sign != equals
	name := word.holds(a.value) && !random(a.value)
	return !a.quoted && (listed && name || expression(a.value))
}

// expression reports whether a value without quotes is code: a call, an
// element, a field, a constant or a number.
func expression(value string) bool {
	typed := among(byteAt(value, 0), "*(") // a pointer, or a cast
	value = strings.TrimLeft(value, "&*!@$-([{")
	end := dotted.end(value, 0)
	head := value[:end]
	if typed && len(head) > 5 && !random(head) {
		return true
	}
	if among(byteAt(value, end), "([{<") || oneOf(strings.HasPrefix, value[end:], ":: ?. ->") {
		return !random(head) || len(head) < 8 && strings.ContainsAny(value, ".,")
	}
	if strings.HasPrefix(head, "0x") {
		return len(head) < 32
	}
	if end < len(value) || random(head) {
		return strings.Contains(head, ".") && len(head) < 60 && !digits.occursIn(head)
	}
	constant := shouting(head) && strings.Contains(head, "_")
	return constant || strings.Contains(head, ".")
}

// given reports whether a command or a file's text gives the value as a
// credential, whatever it looks like.
func (a *assignment) given(text string, nameStart int) bool {
	if !a.plainlyNamed() || reference(a.value) || plain.Listed("true false", a.value) {
		return false
	}
	before := strings.TrimRight(text[:nameStart], " \t")
	opensLine := strings.HasSuffix(before, "\n")
	switch a.sign {
	case equals, tag:
		return true
	case spaced:
		return a.quoted || opensLine || before == ""
	case colon:
		return a.name != "PASS" && (a.quoted || opensLine || among(a.lead, `"'`))
	case option:
		return !among(a.value[0], "-<>|&;")
	}
	return a.scheme || a.hint == passwordName && chosen(a.value)
}

// plainlyNamed reports whether the name alone makes any value a credential.
func (a *assignment) plainlyNamed() bool {
	return a.hint > keyName || a.telling() && oneOf(strings.HasSuffix, strings.ToLower(a.name), "key cookie")
}
