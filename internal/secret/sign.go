package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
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

	// From here on, the value only follows the name.
	gap  // blanks, dots, an arrow, a table's rule, or "is"
	list // "name", "value" or name: [value]
	cell // <td>name</td><td>value
)

// readSign reads what follows the name at text[start:end], and returns where the value starts.
func (a *assignment) readSign(text string, start, end int) int {
	closed := skip(text, end, "\\\"'`]*")
	if label := valueLabel(text, start, closed); label > 0 {
		closed = skip(text, label, `\"'`)
	}
	if a.lead == ' ' && byteAt(text, closed) == ' ' && digits.at(text, closed+1) && byteAt(text, closed+2) == ':' {
		closed += len(" 1") // one of several, as in Unseal Key 1:
	}
	at := skip(text, closed, " \t")
	rest := text[at:]
	width := 1
	switch first := byteAt(rest, 0); {
	case (first == '|' || first == '?') && plain.HasPrefix(rest, `|| "`, "|| '", `?? "`, "?? '"): // a fallback in code
		a.sign = gap
		width = 2
	case len(rest) > 1 && isOperator(rest[:2]) && (at > closed || rest[1] != '~'): // NAME=~ starts a value
		return at
	case strings.HasPrefix(rest, "=>") && among(byteAt(rest, 2), " \"'\n"), strings.HasPrefix(rest, ":="):
		a.sign = spaced
		width = 2
	case first == '=' && at == closed:
		a.sign = equals
		return at + 1
	case first == '=':
		a.sign = spaced
	case first == ':' && a.lead == ':' && (word.at(rest, 1) || byteAt(rest, 1) == '['): // the parts of an ARN
		return at
	case first == ':':
		a.sign = colon
	case first == '>' && (a.lead == '<' || strings.HasSuffix(text[:dotted.start(text, start)], ` name="`)):
		a.sign = tag
	case at == end+1 && among(a.lead, "<:") && opensElement(text, start) && byteAt(text, word.end(text, at)) == '=':
		a.sign = tag
		width = until(rest, 0, ">") + 1 // past the attributes
	case first == '<' && byteAt(text, dotted.start(text, start)-1) == '>':
		return a.readTags(text, at)
	case a.name[0] == '-' && lineBreak.at(rest, oneIf(first == ',')):
		return a.readBelow(text, at+oneIf(first == ','))
	case first == ',' && (closed > end || byteAt(rest, 1) == ' '):
		a.sign = a.argumentSign(text[:start])
	case a.name[0] == '-' && at == end+1 && first != '-':
		a.sign = option
		width = 0
	case strings.HasPrefix(rest, "is "), strings.HasPrefix(rest, "-> "):
		a.sign = gap
		width = 2
	case strings.HasPrefix(rest, "...."):
		a.sign = gap
		width = skip(rest, 0, ".")
	case a.lead == '$': // a variable that a command uses
		return at
	case at > closed || first == '|' || first == ',' && among(a.lead, "\n,"):
		a.sign = gap
		width = ruleWidth(rest)
	}
	return skip(text, min(len(text), at+width), " \t")
}

// opensElement reports whether the name at some place is an element's, perhaps with a namespace.
func opensElement(text string, start int) bool {
	return byteAt(text, (letters|colonSign).start(text, start)-1) == '<'
}

// readBelow reads from the end of an option's line to its value, in a list of arguments that has a line for each.
func (a *assignment) readBelow(text string, at int) int {
	at = whitespace.end(text, at)
	if strings.HasPrefix(text[at:], "- ") { // in YAML
		at += len("- ")
	}
	if byteAt(text, skip(text, at, `"'`)) != '-' && lineBreak.has(byteAt(text, visible.end(text, at))) {
		a.sign = gap
	}
	return at
}

func isOperator(pair string) bool {
	switch pair {
	case "==", "=~", "::", ":/", "||", "&&":
		return true
	}
	return false
}

// argumentSign says what a comma after the name is. Most only part arguments, or names in a list.
func (a *assignment) argumentSign(before string) sign {
	call, opens := strings.CutSuffix(strings.TrimRight(before, ` "'`), "(")
	switch {
	case a.lead == '[' && allCaps(a.name): // a pair, as .NET prints it
		return list
	case !among(a.lead, `"'`):
		return noSign
	case strings.HasPrefix(a.name, "--"):
		return option
	case opens && strings.HasSuffix(call, "define"), // PHP's constants
		opens && allCaps(a.name) && among(byteAt(call, len(call)-1), "[ "): // a tuple
		return colon
	case allCaps(a.name) || strings.Contains(a.name, "-") || strings.EqualFold(a.name, "authorization"):
		return list // a variable or a header
	}
	return noSign
}

// readTags reads from the end of the name's element into the next, as in a
// table's row or a property list.
func (a *assignment) readTags(text string, at int) int {
	opened := false
	for byteAt(text, at) == '<' {
		opened = byteAt(text, at+1) != '/'
		at = skip(text, min(len(text), until(text, at, ">")+1), " \t\r\n")
	}
	if opened {
		a.sign = cell
	}
	return at + quoteEntity(text[at:])
}

// valueLabel returns the end of the word "value" in a record such as
// {"name": "API_KEY", "value": "…"} or "API_KEY": {"value": "…"}, or 0.
func valueLabel(text string, nameStart, nameEnd int) int {
	const between = " \t\r\n,\\\"'"
	start := skip(text, nameEnd, between)
	if start == nameEnd && !among(text[nameEnd-1], `"'`) {
		return 0
	}
	object := plain.HasPrefix(text[start:], ":{", ": {")
	if object {
		start = skip(text, start, ":{"+between)
	}
	for fields := 0; ; fields++ {
		if strings.HasPrefix(text[start:], "android:") {
			start += len("android:")
		}
		end := letters.end(text, start)
		if end == start || !among(byteAt(text, skip(text, end, `\"' `)), ":=") {
			return 0
		}
		switch label := text[start:end]; {
		case label == "value" || strings.HasSuffix(label, "Value") && !strings.HasPrefix(label, "hash"):
			return end
		case fields == 3 || nameLabel(label) || !object && !namesRecord(text[:nameStart]):
			return 0
		}
		start = skip(text, until(text, end, ",\n}"), between)
	}
}

// namesRecord reports whether text ends where a record gives its name, perhaps as a path.
func namesRecord(text string) bool {
	text = strings.TrimRight(text[:inToken.start(text, len(text))], `\"' `)
	text, ok := strings.CutSuffix(text, ":")
	text = strings.TrimRight(text, `\"' `)
	return ok && nameLabel(text[letters.start(text, len(text)):])
}

func nameLabel(label string) bool {
	return label == "key" || label == "Key" || hasSuffix(label, "name", "Name")
}

// cdata opens a text in XML that needs no escapes.
const cdata = "<![CDATA["

// unwrap passes over what printers put before a value, and returns where that starts.
func (a *assignment) unwrap(text string, at int) int {
	switch first := byteAt(text, at); {
	case a.sign == noSign:
		return at
	case first == '{' && a.sign == equals && a.lead == ';': // ODBC's quotes
		return at + 1
	case first == '[' && a.sign == colon && (text[at-1] == ':' || strings.Contains(a.name, "-")): // a header's values
		a.sign = list
		return at + 1
	case first == '<' && strings.HasPrefix(text[at:], cdata):
		return at + len(cdata)
	case strings.HasPrefix(text[at:], `<<"`): // Erlang's strings
		return at + len("<<")
	case (first == '|' || first == '>') && a.sign == colon: // a block in YAML
		if end := skip(text, at+1, "-+\r"); end < len(text) && text[end] == '\n' {
			return skip(text, end+1, " ")
		}
	case a.sign == spaced: // a long value may get a line of its own
		return quoteAfterTypes(text, skip(text, at, " \t\r\n"), at)
	}
	return quoteAfterTypes(text, at, at)
}

// quoteAfterTypes returns the place of the quote that follows what a debugger
// says of a value, as in (string) (len=9) "…" and Some("…"), or else otherwise.
func quoteAfterTypes(text string, at, otherwise int) int {
	for !isQuote(text[at:]) {
		switch rest := text[at:]; {
		case len(rest) == 0 || !among(rest[0], "(sSO"):
			return otherwise
		case plain.HasPrefix(rest, "Some(", "Optional(", "String(", "Secret("):
			at = until(text, at, "(") + 1
		case plain.HasPrefix(rest, "(string)", "(len=", "string("):
			at = skip(text, until(text, at, ")"), ") ")
		default:
			return otherwise
		}
	}
	return at
}
