package secret

import (
	"strings"
)

// sign is what stands between a name and its value.
type sign uint8

const (
	noSign sign = iota
	equals      // NAME=value
	spaced      // name = value, name => value, name := value
	colon       // name: value
	option      // --name value
	tag         // <name>value
	gap         // blanks, a table's rule, a comma, or "is"
)

// assignment is a credential's name in a text, and the value beside it.
type assignment struct {
	name       string
	hint       hint
	lead       byte // what precedes the name
	sign       sign
	scheme     bool // the value follows Bearer or the like
	quoted     bool
	last       byte // what follows the value and its quote
	value      string
	start, end int // of the value
}

// These bound the work on each name.
const (
	longestName = 80
	glance      = 256 // bytes after it
)

// assignments finds the credentials that a name beside or above them gives away.
func assignments(text string, mode strictness) []Match {
	var found []Match
	tableEnd := 0
	for at := nextClue(text, 0); at >= 0; at = nextClue(text, at) {
		start := word.start(text, at)
		at = max(word.end(text, at), at+1)
		if at-start > longestName {
			continue
		}
		if start >= tableEnd && bordered(text, start, at) && credentialHint(text[start:at]) > keyName {
			var cells []Match
			cells, tableEnd = columns(text, start)
			found = append(found, cells...)
		}
		if mode == lenient && !promising(text, at) {
			continue
		}
		// The start of a value tells enough, and a long line may hold many names.
		near := text[:min(len(text), at+glance)]
		a, ok := readAssignment(near, start, at, mode)
		if !ok {
			continue
		}
		kind := a.kind()
		if mode == strict && a.given(text, start) {
			kind = password
		} else if !a.exposed() {
			continue
		}
		if a.end > len(near)-8 {
			a, _ = readAssignment(text, start, at, mode)
		}
		found = append(found, Match{kind, a.start, a.end})
		at = a.end
	}
	return found
}

// promising reports whether what follows a name could be a credential. It
// passes over most of the names in code and prose at little cost.
func promising(text string, nameEnd int) bool {
	start := nameEnd
	for start < len(text) && (between.has(text[start]) || text[start] >= 0x80) {
		start++
	}
	if start == nameEnd {
		return false
	}
	next := text[start:solid.end(text[:min(len(text), start+12)], start)]
	if len(next) == 12 || len(next) >= 8 && digits.occursIn(next) {
		return true
	}
	return next == "is" || next == "b" || isScheme(next) || strings.Contains(next, "alue")
}

var (
	// between holds what may part a name from its value.
	between = alphabet{
		1<<'\t' | 1<<'\n' | 1<<'\r' | 1<<' ' | 1<<'"' | 1<<'\'' | 1<<'*' | 1<<',' | 1<<':' | 1<<'=' | 1<<'>',
		1<<('\\'-64) | 1<<(']'-64) | 1<<('`'-64) | 1<<('|'-64),
	}
	// solid holds all that shows, but for quotes.
	solid = alphabet{^uint64(1<<'!'-1) &^ (1<<'"' | 1<<'\''), 1<<63 - 1}
)

func (a *assignment) kind() string {
	if a.hint == passwordName {
		return password
	}
	return token
}

// readAssignment reads what follows the name at text[start:end]. It reports
// false if the name is not that of a credential.
func readAssignment(text string, start, end int, mode strictness) (a assignment, ok bool) {
	start = min(afterEscape(text, start), end)
	a = assignment{name: text[start:end], lead: byteAt(text, start-1)}
	if a.name == "" || among(byteAt(text, end), ".([{);") {
		return a, false
	}
	if among(a.lead, "{?:") && oneOf(strings.HasSuffix, text[:start], "${ .svg? :: "+markerPrefix) {
		return a, false // as in ${NAME:-default}, a README's badge, or a name in C++
	}
	at := a.readSign(text, end)
	if a.sign == noSign {
		return a, false
	}
	a.readValue(text, at, mode)
	a.hint = credentialHint(a.name)
	return a, a.hint >= keyName
}

// readSign reads what follows a name, and returns where the value starts.
func (a *assignment) readSign(text string, end int) int {
	closed := skip(text, end, "\\\"'`]*")
	if label := valueLabel(text, closed); label > 0 {
		closed = skip(text, label, `\"'`)
	}
	at := skip(text, closed, " \t")
	rest := text[at:]
	width := 1
	switch {
	case len(rest) > 1 && isOperator(rest[:2]):
		return at
	case strings.HasPrefix(rest, "=>") && among(byteAt(rest, 2), ` "'`), strings.HasPrefix(rest, ":="):
		a.sign = spaced
		width = 2
	case strings.HasPrefix(rest, "=") && at == closed:
		a.sign = equals
		return at + 1
	case strings.HasPrefix(rest, "="):
		a.sign = spaced
	case strings.HasPrefix(rest, ":") && a.lead == ':' && word.at(rest, 1): // the parts of an ARN
		return at
	case strings.HasPrefix(rest, ":"):
		a.sign = colon
	case strings.HasPrefix(rest, ">") && a.lead == '<':
		a.sign = tag
	case a.name[0] == '-' && at == end+1 && byteAt(rest, 0) != '-':
		a.sign = option
		width = 0
	case strings.HasPrefix(rest, "is "):
		a.sign = gap
		width = 2
	case strings.HasPrefix(rest, ", ") && (!among(a.lead, `"'`) || !shouting(a.name)): // a list of arguments
		return at
	case at > closed || among(byteAt(rest, 0), "|,"):
		a.sign = gap
		width = ruleWidth(rest)
	default:
		return at
	}
	return skip(text, at+width, " \t")
}

func isOperator(pair string) bool {
	switch pair {
	case "==", "=~", "::", ":/", "||", "&&":
		return true
	}
	return false
}

// valueLabel returns the end of the word "value" in a pair such as
// {"name": "API_KEY", "value": "…"}, or 0.
func valueLabel(text string, nameEnd int) int {
	start := skip(text[:min(len(text), nameEnd+60)], nameEnd, " \t\r\n,\\\"'")
	end := letters.end(text, start)
	label := text[start:end]
	if label != "value" && !strings.HasSuffix(label, "Value") {
		return 0
	}
	if !among(byteAt(text, skip(text, end, `\"' `)), ":=") {
		return 0
	}
	return end
}

// readValue reads the value at start, without its quotes and its scheme.
func (a *assignment) readValue(text string, start int, mode strictness) {
	if byteAt(text, start) == 'b' && isQuote(text[start+1:]) {
		start++ // Python's bytes
	}
	a.quoted = isQuote(text[start:])
	if a.quoted {
		a.start, a.end = quotedAt(text, start)
		if a.end == len(text) { // the quote is never closed
			a.end = until(text, a.start, "\r\n")
		}
	} else {
		a.start = start
	}
	if end := letters.end(text, a.start); byteAt(text, end) == ' ' && isScheme(text[a.start:end]) {
		a.scheme = true
		a.start = end + 1
	}
	if !a.quoted {
		a.end = a.bareEnd(text, mode)
	}
	a.end = max(a.start, a.end)
	a.value = text[a.start:a.end]
	a.last = byteAt(text, a.end)
	if a.quoted {
		a.last = byteAt(text, a.end+1)
	}
}

func isScheme(w string) bool {
	switch w {
	case "Bearer", "bearer", "Basic", "basic", "Token", "token", "Bot", "ApiKey", "Key", "OAuth", "SSWS":
		return true
	}
	return false
}

// bareEnd returns where a value that has no quotes of its own ends.
func (a *assignment) bareEnd(text string, mode strictness) int {
	const blanks = " \t\r\n\x00\x1b"
	var end int
	switch {
	case a.sign == tag:
		end = until(text, a.start, "<\n")
		if byteAt(text, end+1) != '/' {
			return a.start // it is no element
		}
		return end
	case a.lead == '?' || a.lead == '&':
		return until(text, a.start, blanks+"&#\"'`\\<>),")
	case among(a.lead, `"'`) && byteAt(text, a.start-1) != a.lead && a.inHeader(text):
		end = until(text, a.start, string(a.lead)+"\r\n")
		if a.sign == equals && !shouting(a.name) { // a form's fields
			end = until(text[:end], a.start, "&; ")
		}
	case a.lead == ';':
		end = until(text, a.start, blanks+";&\"'`")
	case mode == strict:
		_, end = wordAt(text, a.start)
		return end
	case shouting(a.name) || a.lead == '\n' || a.sign == colon && a.lead == ' ':
		end = until(text, a.start, blanks) // it has a line to itself, so it may hold anything
	default:
		end = until(text, a.start, blanks+"&;,|\"'`<>)}]")
	}
	value, _, _ := strings.Cut(text[a.start:end], `\n`)
	return a.start + len(strings.TrimRight(value, ",;.\"'`\\"))
}

// inHeader reports whether the quote before the name closes only after the
// value, as in "Name: value" and "NAME=value".
func (a *assignment) inHeader(text string) bool {
	before := strings.TrimRight(text[:a.start], " \t")
	if a.scheme {
		return true
	}
	return word.at(before, len(before)-2)
}

func isQuote(text string) bool { return among(byteAt(text, 0), `"'`) || strings.HasPrefix(text, `\"`) }

// wordAt returns the bounds of the shell word at start, without its quotes.
func wordAt(text string, start int) (from, to int) {
	if isQuote(text[start:]) {
		return quotedAt(text, start)
	}
	const ends = " \t\r\n;&|\"'"
	to = until(text, start, ends)
	for to < len(text) && to > start && text[to-1] == '\\' {
		to = until(text, to+1, ends)
	}
	return start, to
}

// quotedAt returns the bounds of what the quote at start encloses.
func quotedAt(text string, start int) (from, to int) {
	from = skip(text, start, `\`) + 1
	quote := text[start:from]
	for at := range occurrences(text[from:], quote) {
		if quote != `"` || text[from+at-1] != '\\' {
			return from, from + at
		}
	}
	return from, len(text)
}
