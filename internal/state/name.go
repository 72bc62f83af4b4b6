package state

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// Name returns a file name that stands for exactly these texts: their SHA-256,
// each after its length, so that no two lists read the same.
func Name(texts ...string) string {
	list := make([]byte, 0, 512)
	for _, text := range texts {
		list = strconv.AppendInt(list, int64(len(text)), 10)
		list = append(list, ':')
		list = append(list, text...)
	}
	sum := sha256.Sum256(list)
	return hex.EncodeToString(sum[:])
}
