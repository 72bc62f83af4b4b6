package secret

import (
	"strings"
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
	for at := clues.next(text, 0); at >= 0; at = clues.next(text, at) {
		start := word.start(text, at)
		at = word.end(text, at)
		if at-start > longestName || start == at {
			continue
		}
		if start >= tableEnd && bordered(text, start, at) && hintOf(text[start:at]) > keyName {
			var cells []Match
			cells, tableEnd = columns(text, start)
			found = append(found, cells...)
		}
		// The start of a value tells enough, and a long line may hold many names.
		near := text[:min(len(text), at+glance)]
		var a assignment
		if !a.read(near, start, at, mode) {
			continue
		}
		kind := a.kind()
		if mode == strict && a.given(text, start) {
			kind = password
		} else if !a.exposed() {
			continue
		}
		if a.end > len(near)-8 {
			a.read(text, start, at, mode)
		}
		found = add(found, Match{kind, a.start, a.end})
		at = a.end
		if a.quoted && strings.HasPrefix(near[min(at, len(near)):], `" -> "`) { // a plan's old value, and its new one
			if a.readValue(near, at+len(`" -> `), mode); a.exposed() {
				found = add(found, Match{kind, a.start, a.end})
			}
		}
	}
	return found
}

func (a *assignment) kind() string {
	if a.hint == passwordName {
		return password
	}
	return token
}

// read reads what follows the name at text[start:end]. It reports false if that
// is no value, or the name is not that of a credential.
func (a *assignment) read(text string, start, end int, mode strictness) bool {
	if among(byteAt(text, end), ".([{);") {
		return false
	}
	start = min(afterEscape(text, start), end)
	*a = assignment{name: text[start:end], lead: byteAt(text, start-1)}
	if a.name == "" || among(a.lead, "{:") && hasSuffix(text[:start], "${", "::", markerPrefix) {
		return false // as in ${NAME:-default}, or a name in C++
	}
	if a.name == "PASS" && strings.HasSuffix(text[:start], "--- ") {
		return false // a result of go test
	}
	at := a.unwrap(text, a.readSign(text, start, end))
	if a.sign == noSign || mode != strict && !a.promising(text, at) {
		return false
	}
	switch {
	case a.name == "PWD" && a.lead == ';': // in ODBC's connection strings
		a.hint = passwordName
	case among(a.lead, ". ") && strings.EqualFold(a.name, "key"): // as in stripe.api.key and Secret Key
		a.hint = hintOf(text[letters.start(text, start-1):end])
	default:
		a.hint = hintOf(a.name)
	}
	if a.hint < keyName {
		return false
	}
	a.readValue(text, at, mode)
	return true
}

// promising reports whether the value at some place could be a credential. It
// passes over most of the names in code and prose at little cost.
func (a *assignment) promising(text string, at int) bool {
	start := skip(text, at, `"'\`)
	next := text[start:solid.end(text[:min(len(text), start+12)], start)]
	if len(next) == 12 || len(next) >= 8 && digits.occursIn(next) {
		return true
	}
	return next == "b" || isScheme(next) || a.phraseEnd(text, start) > start
}

// solid holds all that shows, but for quotes.
var solid = alphabet{everyBit &^ (1<<'!' - 1) &^ (1<<'"' | 1<<'\''), everyBit, everyBit, everyBit}

// readValue reads the value at start, without its quotes and its scheme.
func (a *assignment) readValue(text string, start int, mode strictness) {
	if byteAt(text, start) == 'b' && isQuote(text[start+1:]) {
		start++ // Python's bytes
	}
	a.quoted = isQuote(text[start:])
	a.start = start
	if a.quoted {
		a.start, a.end = quotedAt(text, start)
		if a.end == len(text) { // the quote is never closed
			a.end = until(text, a.start, "\r\n")
		}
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
	a.last = byteAt(text, a.end+oneIf(a.quoted))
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
	if end := a.phraseEnd(text, a.start); end > a.start {
		return end
	}
	blank := alnum.end(text, a.start)
	if byteAt(text, blank) == '\n' && a.sign != tag && a.sign != cell {
		return blank // as many do
	}
	blank = visible.end(text, blank)
	var end int
	switch {
	case a.sign == tag || a.sign == cell:
		end = until(text, a.start, "<\n")
		if byteAt(text, end+1) != '/' {
			return a.start // it is no element
		}
		return a.start + len(trimEntity(text[a.start:end]))
	case a.lead == '?' || a.lead == '&':
		return until(text[:blank], a.start, "&#\"'`\\<>),")
	case among(a.lead, `"'`) && byteAt(text, a.start-1) != a.lead && a.inHeader(text):
		end = until(text, a.start, string(a.lead)+"\r\n")
		if a.sign == equals && !shouting(a.name) { // a form's fields
			end = until(text[:end], a.start, "&; ")
		}
	case a.lead == ';' && byteAt(text, a.start-1) == '{':
		return until(text[:blank], a.start, "}")
	case a.lead == ';':
		end = until(text[:blank], a.start, ";\"'`")
		if field := until(text[:end], a.start, "&"); field < end && byteAt(text, word.end(text, field+1)) == '=' {
			end = field // of a query in HTML
		}
	case a.sign == list:
		end = until(text[:blank], a.start, "]),;\"'")
	case mode == strict:
		_, end = wordAt(text, a.start)
		return end
	case shouting(a.name) || a.lead == '\n' || a.sign == colon && a.lead == ' ':
		end = blank // it has a line to itself, so it may hold anything
	default:
		end = until(text[:blank], a.start, "&;,|\"'`<>)}]")
	}
	value, _, _ := strings.Cut(text[a.start:end], `\n`)
	return a.start + len(strings.TrimRight(strings.TrimSuffix(value, `\r`), ",;.\"'`\\"))
}

// visible holds all but blanks and control characters.
var visible = alphabet{everyBit &^ (1<<'!' - 1), everyBit, everyBit, everyBit}

// inHeader reports whether the quote before the name closes only after the
// value, as in "Name: value" and "NAME=value".
func (a *assignment) inHeader(text string) bool {
	before := strings.TrimRight(text[:a.start], " \t")
	return a.scheme || word.at(before, len(before)-2)
}

// phraseEnd returns the end of the password with blanks in it that starts at
// some place, or that place: of an app password, which is four groups of four
// letters, or of a wallet's twelve or more words.
func (a *assignment) phraseEnd(text string, start int) int {
	count := 0
	end := start
	for at := start; count == 0 || byteAt(text, end) == ' '; at = end + 1 {
		next := small.end(text, at)
		if next-at < 3 || next-at > 8 {
			break
		}
		end = next
		count++
	}
	phrase := text[start:end]
	groups := count == 4 && len(phrase) == 19 && phrase[4] == ' ' && phrase[9] == ' ' && random(phrase)
	wallet := count >= 12 && count%3 == 0 && !contains(phrase, " the ", " and ", " for ") && // which are in no word list
		contains(lowerASCII(a.name), "mnemonic", "phrase")
	if (groups || wallet) && !word.at(text, end) && hintOf(a.name) == passwordName {
		return end
	}
	return start
}
