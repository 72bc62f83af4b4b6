package secret

import "strings"

// readValue reads the value at start, without its quotes and its scheme.
func (a *assignment) readValue(text string, start int, mode strictness) {
	a.opening = start
	if among(byteAt(text, start), "bN") && isQuote(text[start+1:]) {
		start++ // Python's bytes, or SQL's Unicode
	}
	a.quoted = isQuote(text[start:])
	a.start = start
	if a.quoted {
		a.start, a.end = quotedAt(text, start)
		if a.end == len(text) { // the quote is never closed
			a.end = lineEnd(text, a.start)
		}
	}
	if end := a.schemeEnd(text, a.start); end > a.start {
		a.scheme = text[a.start:end]
		a.start = end + 1
	}
	if !a.quoted {
		a.end = a.bareEnd(text, mode)
	}
	a.end = max(a.start, a.end)
	a.value = text[a.start:a.end]
	a.last = byteAt(text, a.end+oneIf(a.quoted))
}

// schemeEnd returns the end of the word at start if that is a scheme, as Bearer is, or else start.
func (a *assignment) schemeEnd(text string, start int) int {
	end := (letters | dash).end(text, start)
	if byteAt(text, end) != ' ' {
		return start
	}
	switch text[start:end] {
	case "Bearer", "bearer", "Basic", "basic", "Token", "token", "Bot", "ApiKey", "Key", "OAuth", "SSWS":
		return end
	}
	// Many services make up their own.
	if strings.EqualFold(a.name, "authorization") && generated(text[end+1:inToken.end(text, end+1)], 20) {
		return end
	}
	return start
}

// bareEnd returns where a value that has no quotes of its own ends.
func (a *assignment) bareEnd(text string, mode strictness) int {
	if end := a.phraseEnd(text, a.start); end > a.start {
		return end
	}
	if mode == listing && a.lead == '\n' && a.variable() {
		return lineEnd(text, a.start)
	}
	blank := alnum.end(text, a.start)
	if byteAt(text, blank) == '\n' && a.sign != tag && a.sign != cell {
		return blank // as many do
	}
	blank = visible.end(text, blank)
	var end int
	switch {
	case strings.HasSuffix(text[:a.start], cdata):
		return until(text[:blank], a.start, "]")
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
		if a.sign == equals && !allCaps(a.name) { // a form's fields
			end = until(text[:end], a.start, "&; ")
		}
	case a.lead == ';' && byteAt(text, a.start-1) == '{':
		return until(text[:blank], a.start, "}")
	case a.lead == ';' && mode == strict && a.sign == equals && !allCaps(a.name) && a.hint == passwordName:
		end = until(text, a.start, ";\"'\r\n") // a connection string's may have blanks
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
	case allCaps(a.name) || a.lead == '\n' || a.sign == colon && a.lead == ' ':
		end = blank // it has a line to itself, so it may hold anything
	default:
		end = until(text[:blank], a.start, "&;,|\"'`<>)}]")
	}
	value, _, _ := strings.Cut(text[a.start:end], `\n`)
	value = strings.TrimRight(strings.TrimSuffix(value, `\r`), ",;.")
	if hasSuffix(value, `')`, `")`) { // the end of a call that prints it
		value = value[:len(value)-1]
	}
	return a.start + len(strings.TrimRight(value, ",;.\"'`\\"))
}

// inHeader reports whether the quote before the name closes only after the
// value, as in "Name: value" and "NAME=value".
func (a *assignment) inHeader(text string) bool {
	before := strings.TrimRight(text[:a.start], " \t")
	return a.scheme != "" || word.at(before, len(before)-2)
}

// trimEntity takes a closing quote off a value in HTML.
func trimEntity(value string) string {
	if at := strings.LastIndexByte(value, '&'); at >= 0 && at+quoteEntity(value[at:]) == len(value) {
		return value[:at]
	}
	return value
}

// quoteEntity returns the length of the quote in HTML with which text starts, or 0.
func quoteEntity(text string) int {
	if r, width := entityAt(text); r == '"' || r == '\'' {
		return width
	}
	return 0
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
