package secret

import "strings"

// assignment is a credential's name in a text, and the value beside it.
type assignment struct {
	name       string
	hint       hint
	lead       byte // what precedes the name
	sign       sign
	scheme     string // Bearer or the like, if the value follows that
	quoted     bool
	last       byte // what follows the value and its quote
	value      string
	opening    int // of the value, with its quote and its scheme
	start, end int // of the value
}

// These bound the work on each name.
const (
	longestName = 80
	glance      = 256 // bytes after it
)

// assignments finds the credentials that a name beside or above them gives away.
// It spares judging the values within some matches, which are settled and in order.
func assignments(text string, mode strictness, settled []Match) []Match {
	if len(text) <= piece {
		return assignmentsIn(text, 0, len(text), mode, settled)
	}
	// Names take the most work, so two cores share those of a long text.
	middle := lineEnd(text, len(text)/2)
	later := ahead(text, func() []Match { return assignmentsIn(text, middle, len(text), mode, settled) })
	return append(assignmentsIn(text, 0, middle, mode, settled), later()...)
}

// assignmentsIn is [assignments] for the names in text[from:to].
func assignmentsIn(text string, from, to int, mode strictness, settled []Match) []Match {
	var found []Match
	var rows table // the last one read
	names := newFinder(clues, true)
	known := hints{}
	for at := names.next(text[:to], from); at >= 0; at = names.next(text[:to], min(at, to)) {
		start := word.start(text, at)
		at = word.end(text, at)
		if at-start > longestName || start == at {
			continue
		}
		if start >= rows.end {
			if separator := separatorBeside(text, start, at); separator != "" && known.of(text[start:at]) >= keyName {
				found = append(found, rows.read(text, start, separator, known)...)
			}
		}
		if strings.EqualFold(text[max(start, at-len("cookie")):at], "cookie") {
			found = append(found, sessionCookies(text, at)...)
		}
		// The start of a value tells enough, and a long line may hold many names.
		near := text[:min(len(text), at+glance)]
		var a assignment
		if !a.read(near, start, at, mode, known) || a.sign == gap && rows.digests && at < rows.end {
			continue
		}
		for len(settled) > 0 && settled[0].End < a.end {
			settled = settled[1:]
		}
		clipped := a.end > len(near)-8
		kind := a.kind()
		switch {
		case len(settled) > 0 && settled[0].Start <= a.start && a.start < a.end && !clipped:
			kind = settled[0].Kind
		case mode == strict && a.given(text, start):
			kind = password
		case !a.exposed() && (mode != listing || !a.listed()):
			continue
		}
		if clipped {
			a.readValue(text, a.opening, mode)
		}
		found = add(found, Match{kind, a.start, a.end})
		at = max(at, a.end)
		if a.quoted && strings.HasPrefix(text[at:], `" -> "`) { // a plan's old value, and then its new one
			a.readValue(text[:min(len(text), at+longestValue)], at+len(`" -> `), mode)
			if a.exposed() {
				found = add(found, Match{a.kind(), a.start, a.end})
				at = a.end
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
func (a *assignment) read(text string, start, end int, mode strictness, known hints) bool {
	if among(byteAt(text, end), ".([{);") {
		return false
	}
	start = min(afterEscape(text, start), end)
	*a = assignment{name: text[start:end], lead: byteAt(text, start-1)}
	if a.name == "" || among(a.lead, "{:") && hasSuffix(text[:start], "${", "::", markerPrefix) {
		return false // as in ${NAME:-default}, or a name in C++
	}
	if a.name == "PASS" && strings.HasSuffix(text[:start], "--- ") || strings.HasSuffix(text[:start], "checksum/") {
		return false // a result of go test, or Helm's digest of a Secret
	}
	at := a.unwrap(text, a.readSign(text, start, end))
	anyValue := mode == strict || mode == listing && a.variable()
	if a.sign == noSign || !anyValue && !a.promising(text, at) {
		return false
	}
	switch {
	case a.name == "PWD" && a.lead == ';': // in ODBC's connection strings
		a.hint = passwordName
	case among(a.lead, ". ") && strings.EqualFold(a.name, "key"): // as in stripe.api.key and Secret Key
		a.hint = hintOf(text[letters.start(text, start-1):end])
	default:
		a.hint = known.of(a.name)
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
	next := text[start:(visible&^quotes).end(text[:min(len(text), start+12)], start)]
	if len(next) == 12 || len(next) >= 8 && digits.occursIn(next) {
		return true
	}
	return next == "b" || next == "N" || a.schemeEnd(text, start) > start || a.phraseEnd(text, start) > start
}
