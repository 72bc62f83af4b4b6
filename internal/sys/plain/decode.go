package plain

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's bytes as UTF-8 with no byte-order mark. A mark also
// tells UTF-16, which is how Windows PowerShell saves text.
func Decode(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xef { // which starts no mark
		return data
	}
	text, _, _ := transform.Bytes(decoder(), data) // it replaces what it cannot decode
	return text
}

// Reader is [Decode] for a file that is too large to hold.
func Reader(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

// decoder leaves unmarked text to an empty chain, which is [transform.Nop]
// without a conversion between interfaces on the handler's path.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Chain()) }
