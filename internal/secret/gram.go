package secret

import "encoding/binary"

// gram is the number of bytes by which a text is looked up.
const gram = 4

func gramAt(text []byte, at int) uint32 { return binary.BigEndian.Uint32(text[at:]) }

// hash returns a number below n for a gram.
func hash(g uint32, n int) uint64 { return uint64(g*0x9e3779b1) * uint64(n) >> 32 }

// A gramSet is a Bloom filter of grams. Each sets three bits of one word.
type gramSet []uint64

func bitsOf(g uint32) uint64 {
	h := uint64(g) * 0xff51afd7ed558ccd
	return 1<<(h>>58) | 1<<(h>>52&63) | 1<<(h>>46&63)
}

func (s gramSet) add(g uint32) { s[hash(g, len(s))] |= bitsOf(g) }

func (s gramSet) has(g uint32) bool { return bitsOf(g)&^s[hash(g, len(s))] == 0 }
