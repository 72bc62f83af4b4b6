package secret

import (
	b64 "encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// exposed reports whether the value is a credential even in source code and manuals.
func (a assignment) exposed() bool {
	a.value = unquoted(a.value)
	if len(a.value) < MinLength || a.hint == keyName && !a.telling() {
		return false
	}
	if user, pass, ok := a.basicLogin(); ok {
		return !documented(a.value) && !dummyPassword(user, pass, "")
	}
	simple := alnum.holds(a.value)
	isRandom := (simple || unbroken.holds(a.value)) && random(a.value)
	randomBytes := len(a.value) * oneIf(isRandom)
	var likely bool
	switch {
	case a.hint == keyName:
		likely = randomBytes >= 20
	case !simple && a.phraseEnd(a.value, 0) == len(a.value):
		return !sample(a.value) && !standIn(a.value, "")
	case a.sign >= gap:
		likely = a.name != "pass" && (randomBytes >= 16 || a.hint == passwordName && a.tabled())
	case a.hint == tokenName:
		likely = randomBytes >= 16 || a.printed() && shouting(a.name) && chosen(a.value) && !shouting(a.value)
	default:
		likely = randomBytes >= 12 || a.printed() && a.passwordLike() || strong(a.value)
	}
	if !likely || sample(a.value) {
		return false
	}
	if isRandom && simple && a.last == '\n' && !strings.HasPrefix(a.value, "0x") {
		return true // it can be none of what follows
	}
	if a.code() || a.hint != passwordName && !a.keyLike() {
		return false
	}
	other := location(a.value) || version(a.value) || pattern(a.value) || passwordHash(a.value)
	return !other && !reference(a.value) && !stockPhrase(a.value, "")
}

// unquoted returns a value without Markdown's quotes, and without the
// backslashes that JSON and shells put before a symbol.
func unquoted(value string) string {
	value = strings.Trim(value, "`")
	if !strings.Contains(value, `\`) || strings.Contains(value, " ") {
		return value
	}
	for at := range occurrences(value, `\`) {
		if !among(byteAt(value, at+1), `/$"`) && !strings.HasPrefix(value[at:], `\u00`) {
			return value
		}
	}
	return string(unescape(nil, value, nil))
}

// basicLogin decodes the value of a header for HTTP's basic authentication.
func (a *assignment) basicLogin() (user, pass string, ok bool) {
	if !a.scheme {
		return "", "", false
	}
	login, err := b64.StdEncoding.DecodeString(a.value)
	user, pass, ok = strings.Cut(string(login), ":")
	return user, pass, ok && err == nil && pass != "" && word.holds(user) && utf8.Valid(login)
}

// keyLike reports whether a program may have issued the value. Only those that
// make up their own secret, as Django does, put brackets and the like in it.
func (a *assignment) keyLike() bool {
	if !strings.ContainsAny(a.value, "()[]{}<>,^`") {
		return true
	}
	own := contains(strings.ToLower(a.name), "secret", "salt", "pepper")
	return own && strings.Count(a.value, ",") < 3
}

// telling reports whether a doubtful name stands where it must mean a credential.
func (a *assignment) telling() bool {
	inQuery := a.sign == equals && (a.lead == '?' || a.lead == '&')
	variable := shouting(a.name) && strings.Contains(a.name, "_")
	return inQuery || variable || hasSuffix(a.name, "cookie", "Cookie", "COOKIE")
}

// printed reports whether the assignment has a form in which programs print
// settings, rather than one in which they are written.
func (a *assignment) printed() bool {
	if !a.quoted {
		return a.sign != spaced || among(a.lead, "\n[:")
	}
	yaml := a.sign == colon && among(a.last, "\r\n") // where code would have a comma
	return yaml || a.lead == '"' || shouting(a.name) && a.sign != spaced
}

// tabled reports whether a value that only follows a name is a password.
func (a *assignment) tabled() bool {
	if a.sign == list || !chosen(a.value) || strings.EqualFold(a.name, "pass") || strings.Contains(a.value, "=") {
		return false
	}
	if a.quoted {
		return strong(a.value)
	}
	return shouting(a.name) && !shouting(a.value) || mixed(a.value) && !dotted.holds(a.value)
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

// chosen reports whether a value has the letters and the digits that passwords must.
func chosen(value string) bool {
	latin := 5*utf8.RuneCountInString(value) > 4*len(value) // other scripts write sentences with no blanks
	return len(value) >= 8 && latin && unbroken.holds(value) && letters.occursIn(value) && digits.occursIn(value)
}

// strong reports whether a value follows the usual advice for a password, and does not call itself one.
func strong(value string) bool {
	symbols := mixed(value) && !inToken.holds(value) && !strings.ContainsAny(value, "{}()[]<>,:=%")
	phrase := word.holds(value) && strings.Count(value, "-") >= 3
	return chosen(value) && (symbols || phrase) && !describesItself(value)
}

// describesItself reports whether a value says what it is, as examples do.
func describesItself(value string) bool {
	return contains(strings.ToLower(value), "pass", "p@ss", "pwd", "secret", "token", "key")
}

// mixed reports whether a value has letters of both cases.
func mixed(value string) bool { return small.occursIn(value) && capital.occursIn(value) }

// code reports whether the value is an expression, rather than text.
func (a *assignment) code() bool {
	// In a connection string, a semicolon ends a value and not a statement.
	listed := among(a.last, ",;") && a.sign != equals
	name := listed && word.holds(a.value) && (hasSuffix(a.value, "Key", "Token", "Secret") || !random(a.value))
	return !a.quoted && (name || expression(a.value))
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
	return a.hint > keyName || a.telling() && hasSuffix(strings.ToLower(a.name), "key", "cookie")
}
