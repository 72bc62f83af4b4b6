package state

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strconv"
)

// Name returns a file name that stands for exactly these texts: their SHA-256,
// each after its length, so that no two lists read the same.
func Name(texts ...string) string {
	h := sha256.New()
	for _, text := range texts {
		_, _ = io.WriteString(h, strconv.Itoa(len(text))+":")
		_, _ = io.WriteString(h, text)
	}
	return hex.EncodeToString(h.Sum(nil))
}
