package secret

// An index finds known values in a text, however many there are, in one pass.
//
// Each spelling of a value is a needle. The search looks up every third
// four-byte gram of the text, so a needle is anchored by three grams in a row:
// wherever it lies, one of them is looked up.
type index struct {
	needles []needle
	anchors []anchor
	grams   gramSet // of the anchors
	heads   []int32 // by a gram's hash, the number of its last anchor
	weak    weakValues
}

const (
	stride = MinLength - gram + 1

	// A long text is searched in pieces, which spares a copy of it all. They
	// overlap by more than the longest part, however it is escaped.
	piece   = 64 << 10
	overlap = 2 << 10
)

type anchor struct {
	gram           uint32
	needle, offset int32
	previous       int32 // the number of the anchor before it with the same hash, or 0
}

func newIndex(secrets []Secret) *index {
	if len(secrets) == 0 {
		return nil
	}
	x := &index{anchors: make([]anchor, 0, 128*len(secrets)), needles: make([]needle, 0, 8*len(secrets))}
	seen := map[string]bool{}
	for _, s := range secrets {
		if s.Weak || len(unescape(nil, s.Text, nil)) < MinLength {
			x.weak = append(x.weak, s)
		} else if !seen[s.Text] {
			seen[s.Text] = true
			x.add(needlesFor(s))
		}
	}
	x.grams = make(gramSet, 1+len(x.anchors)/2)
	x.heads = make([]int32, 1+len(x.anchors))
	for i := range x.anchors {
		a := &x.anchors[i]
		x.grams.add(a.gram)
		head := &x.heads[hash(a.gram, len(x.heads))]
		a.previous, *head = *head, int32(i+1)
	}
	return x
}

// add anchors each needle so closely that any part which counts covers an anchor.
func (x *index) add(needles []needle) {
	for _, n := range needles {
		x.needles = append(x.needles, n)
		last := len(n.text) - MinLength
		step := n.least - MinLength + 1
		for start := 0; start <= last; start += step {
			x.anchor(start)
		}
		if n.value != "" && last%step != 0 {
			x.anchor(last) // for the last piece of a value that is wrapped
		}
	}
}

// anchor anchors the last needle at some place in it.
func (x *index) anchor(start int) {
	n := len(x.needles) - 1
	for offset := start; offset < start+stride; offset++ {
		x.anchors = append(x.anchors, anchor{gramAt(x.needles[n].text, offset), int32(n), int32(offset), 0})
	}
}

// find returns where the values are in text. Some of the matches may overlap.
func (x *index) find(text string) []Match {
	if x == nil {
		return nil
	}
	var (
		found   []Match
		plain   []byte
		hits    []hit
		origins []int32
	)
	for from := 0; from < len(text) && len(x.needles) > 0; from += piece {
		part := text[from:min(len(text), from+piece+overlap)]
		plain = unescape(plain[:0], part, nil)
		if hits = x.search(hits[:0], plain); len(hits) == 0 {
			continue
		}
		if origins == nil {
			origins = make([]int32, len(part))
		}
		unescape(plain[:0], part, origins)
		for _, h := range hits {
			start := from + int(origins[h.start])
			last := from + int(origins[h.end-1])
			_, width := escapeAt(text[last:])
			if !h.telling(plain) {
				found = append(found, h.pieces(text, start, last+width)...)
			} else if h.counts(text, start, last+width) {
				found = add(found, Match{h.name, start, last + width})
			}
		}
	}
	return append(found, x.weak.find(text)...)
}

// search appends the hits in an unescaped text that give a value away, or that may be a piece of one.
func (x *index) search(hits []hit, text []byte) []hit {
	for at := x.nextAnchor(text, 0); at >= 0; at = x.nextAnchor(text, at+stride) {
		g := gramAt(text, at)
		var longest hit
		for number := x.heads[hash(g, len(x.heads))]; number != 0; number = x.anchors[number-1].previous {
			if a := &x.anchors[number-1]; a.gram == g {
				h := x.needles[a.needle].around(text, at, int(a.offset))
				if h.size() <= longest.size() {
					continue
				}
				if h.telling(text) {
					longest = h
				} else if h.atEdge(text) {
					hits = append(hits, h)
				}
			}
		}
		if longest.needle != nil {
			hits = append(hits, longest)
			at = max(at, longest.end-stride) // the next value may follow at once
		}
	}
	return hits
}

// nextAnchor returns the first place, at a stride from at, where text may have an anchor, or -1.
func (x *index) nextAnchor(text []byte, at int) int {
	for grams := x.grams; at+gram <= len(text); at += stride {
		if grams.has(gramAt(text, at)) {
			return at
		}
	}
	return -1
}
