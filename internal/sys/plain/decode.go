package plain

import (
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's bytes as UTF-8 with no byte-order mark. A mark also
// tells UTF-16, which is how Windows PowerShell saves text.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data // it has no mark, and the handler is spared the library's start
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	return text
}

// Reader is [Decode] for a file that is too large to hold.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
