package secret

import "iter"

// An alphabet is a set of bytes. It has a bit for each class of them.
type alphabet uint32

const (
	other alphabet = 1 << iota // whatever has no class of its own, such as a byte of UTF-8
	control
	lineBreak
	tab
	space
	digits
	capitalAF
	capitalGZ
	smallAF
	smallGZ
	dash
	underscore
	dot
	slash
	plus
	equalSign
	colonSign
	semicolon
	atSign
	quotes
	backquote
	backslash
	inEscaped // the symbols that encoding a URL makes or leaves
)

const (
	capital = capitalAF | capitalGZ
	small   = smallAF | smallGZ
	letters = capital | small
	alnum   = letters | digits
	upper   = capital | digits
	hex     = digits | smallAF
	anyHex  = hex | capitalAF

	word    = alnum | dash | underscore
	dotted  = word | dot
	phrasal = dotted | space
	inToken = dotted | plus | slash
	base64  = alnum | plus | slash | equalSign
	padded  = base64 | word      // base64 of either kind
	pem     = base64 | backslash // a key, also one that is quoted in JSON or source code

	blanks     = space | tab
	whitespace = blanks | lineBreak
	visible    = ^(whitespace | control)
	unbroken   = ^(whitespace | backslash)
)

var classOf = [256]alphabet{
	0: control, control, control, control, control, control, control, control,
	control, tab, lineBreak, control, control, lineBreak, control, control,
	control, control, control, control, control, control, control, control,
	control, control, control, control, control, control, control, control,

	' ': space, '-': dash, '_': underscore, '.': dot, '/': slash, '+': plus, '=': equalSign, ':': colonSign,
	';': semicolon, '@': atSign, '"': quotes, '\'': quotes, '`': backquote, '\\': backslash,
	'%': inEscaped, '!': inEscaped, '*': inEscaped,

	'0': digits, digits, digits, digits, digits, digits, digits, digits, digits, digits,
	'A': capitalAF, capitalAF, capitalAF, capitalAF, capitalAF, capitalAF,
	'G': capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ,
	capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ, capitalGZ,
	'a': smallAF, smallAF, smallAF, smallAF, smallAF, smallAF,
	'g': smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ,
	smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ, smallGZ,
}

func (a alphabet) has(c byte) bool { return a&max(classOf[c], other) != 0 }

// at reports whether text has one of a's characters at i, which may lie outside it.
func (a alphabet) at(text string, i int) bool { return i >= 0 && i < len(text) && a.has(text[i]) }

// end returns where the run of a's characters that starts at i ends.
func (a alphabet) end(text string, i int) int {
	if i >= len(text) {
		return i
	}
	for n, c := range []byte(text[i:]) { // which needs no check of bounds
		if !a.has(c) {
			return i + n
		}
	}
	return len(text)
}

// start returns where the run of a's characters that ends at i starts.
func (a alphabet) start(text string, i int) int {
	for i > 0 && a.has(text[i-1]) {
		i--
	}
	return i
}

func (a alphabet) holds(text string) bool { return a.end(text, 0) == len(text) }

// occursIn reports whether text has any of a's characters.
func (a alphabet) occursIn(text string) bool { return !(^a).holds(text) }

// runs yields the start and end of each run of at least n of a's characters.
// It probes every nth byte, as a run that long must cover one of those.
func (a alphabet) runs(text string, n int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for probe := n - 1; probe < len(text); probe += n {
			if !a.has(text[probe]) {
				continue
			}
			start := a.start(text, probe)
			probe = a.end(text, probe)
			if probe-start >= n && !yield(start, probe) {
				return
			}
		}
	}
}
