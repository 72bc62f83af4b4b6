package secret

import (
	b64 "encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// exposed reports whether the value is a credential even in source code and manuals.
func (a *assignment) exposed() bool {
	a.value = unquoted(a.value)
	if len(a.value) < MinLength || a.hint == keyName && !a.unambiguous() {
		return false
	}
	if text := decoded(a.value); text != "" {
		user, pass, _ := strings.Cut(text, ":")
		if strings.EqualFold(a.scheme, "Basic") && pass != "" && dotted.holds(user) {
			return !documented(a.value) && !dummyPassword(user, pass, "")
		}
		if phrasal.holds(text) && standIn(text, "") || contains(text, "not real", "not a real", "not my real") {
			return false
		}
	}
	simple := alnum.holds(a.value)
	isRandom := (simple || unbroken.holds(a.value)) && random(a.value)
	var likely bool
	switch {
	case a.hint == keyName:
		likely = isRandom && len(a.value) >= 20 && !preference(a.value)
	case !simple && a.phraseEnd(a.value, 0) == len(a.value):
		return !sample(a.value) && !standIn(a.value, "")
	case a.sign >= gap:
		likely = a.name != "pass" && !nextOption(a.value) && (isRandom && len(a.value) >= 16 || a.hint == passwordName && a.tabled())
	case a.hint == tokenName:
		variable := a.printed() && allCaps(a.name)
		likely = isRandom && len(a.value) >= 16 || variable && chosen(a.value) && !allCaps(a.value)
	case uuid(a.value): // a program may issue one as a password, but in code it is an identifier
		likely = isRandom && (a.printed() || allCaps(a.name))
	default:
		likely = isRandom && len(a.value) >= 12 || a.printed() && a.passwordLike() ||
			strong(a.value) || a.quoted && numbered(a.value)
	}
	if !likely || sample(a.value) || a.value == a.name || madeUp(a.name) || a.serviceCommit() {
		return false
	}
	if isRandom && simple && a.last == '\n' && !strings.HasPrefix(a.value, "0x") {
		return true // it can be none of what follows
	}
	if a.code() || a.hint != passwordName && (!a.keyLike() || kubernetesName(a.value)) {
		return false
	}
	return !lookalike(a.value) && !reference(a.value) && !stockPhrase(a.value, "")
}

// nextOption reports whether a word is an option with its own value, as -run=Login is.
func nextOption(value string) bool {
	return value[0] == '-' && byteAt(value, (small|dash).end(value, 0)) == '='
}

// decoded returns the line of text that a value spells in base64, or "".
func decoded(value string) string {
	var buf [96]byte
	if b64.StdEncoding.DecodedLen(len(value)) > len(buf) {
		return ""
	}
	n, err := b64.StdEncoding.Decode(buf[:], []byte(value))
	if err != nil || !utf8.Valid(buf[:n]) {
		return ""
	}
	return string(buf[:n])
}

// madeUp reports whether a name in code says that its value is no real one.
func madeUp(name string) bool { return plain.HasPrefix(name, "fake", "mock", "dummy") && mixed(name) }

// serviceCommit reports whether the value is a commit of a service called auth, as in the image shop/auth:COMMIT.
func (a *assignment) serviceCommit() bool {
	return len(a.value) == 40 && !a.quoted && a.sign >= colon && strings.HasSuffix(a.name, "auth") && hex.holds(a.value)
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

// unambiguous reports whether a doubtful name stands where it must mean a credential.
func (a *assignment) unambiguous() bool {
	inQuery := a.sign == equals && (a.lead == '?' || a.lead == '&')
	variable := allCaps(a.name) && strings.Contains(a.name, "_")
	header := plain.HasPrefix(a.name, "X-", "x-") && hasSuffix(a.name, "-Key", "-key")
	return inQuery || variable || header || hasSuffix(a.name, "cookie", "Cookie", "COOKIE") || a.oneOfTwoKeys()
}

// oneOfTwoKeys reports whether the value is one of the two keys that Azure gives a
// resource. They are longer than a row's primary key.
func (a *assignment) oneOfTwoKeys() bool {
	if len(a.value) < 32 || !base64.holds(a.value) {
		return false
	}
	const names = "primarykey secondarykey primary_key secondary_key key1 key2"
	return a.printed() && plain.Listed(names, strings.ToLower(a.name))
}

// printed reports whether the assignment has a form in which programs print
// settings, rather than one in which they are written.
func (a *assignment) printed() bool {
	if !a.quoted {
		return a.sign != spaced || among(a.lead, "\n[:")
	}
	yaml := a.sign == colon && among(a.last, "\r\n") // where code would have a comma
	return yaml || a.lead == '"' || allCaps(a.name) && a.sign != spaced
}

// tabled reports whether a value that only follows a name is a password.
func (a *assignment) tabled() bool {
	if a.sign == list || !chosen(a.value) || strings.EqualFold(a.name, "pass") || strings.Contains(a.value, "=") {
		return false
	}
	if a.quoted && a.name != "PASSWORD" { // which is SQL
		return strong(a.value)
	}
	return allCaps(a.name) && !allCaps(a.value) || mixed(a.value) && !dotted.holds(a.value)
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

// code reports whether the value is an expression, rather than text.
func (a *assignment) code() bool {
	// In a connection string, a semicolon ends a value and not a statement.
	listed := among(a.last, ",;") && a.sign != equals
	name := listed && word.holds(a.value) && (hasSuffix(a.value, "Key", "Token", "Secret") || !random(a.value))
	cookie := hasSuffix(a.name, "cookie", "Cookie") && byteAt(a.value, dotted.end(a.value, 0)) == '='
	// A variable on a line of its own may hold any symbol, but a call ends in a bracket.
	variable := a.sign == equals && a.last == '\n' && allCaps(a.name) && random(a.value) && !hasSuffix(a.value, ")", "]")
	return !a.quoted && !cookie && (name || !variable && expression(a.value))
}

// given reports whether a command or a file's text gives the value as a
// credential, whatever it looks like.
func (a *assignment) given(text string, nameStart int) bool {
	if !a.plainlyNamed() || reference(a.value) || a.value == "true" || a.value == "false" {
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
	return a.scheme != "" || chosen(a.value) && (a.hint == passwordName || mixed(a.value) && alnum.holds(a.value))
}

// plainlyNamed reports whether the name alone makes any value a credential.
func (a *assignment) plainlyNamed() bool {
	return a.hint > keyName || a.unambiguous() && hasSuffix(strings.ToLower(a.name), "key", "cookie")
}
