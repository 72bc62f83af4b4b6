package secret

import (
	"strings"
	"sync"
)

// prefix is one way in which a token starts.
type prefix struct {
	text  string
	stays bool // it is no part of the token
	*format
}

var (
	prefixesOnce sync.Once
	byInitial    *[128][]prefix
)

func buildPrefixes() {
	byInitial = new([128][]prefix)
	file := func(formats []format, stays bool) {
		for i := range formats {
			for text := range strings.SplitSeq(formats[i].before, " ") {
				byInitial[text[0]] = append(byInitial[text[0]], prefix{text, stays, &formats[i]})
			}
		}
	}
	file(prefixed[:], false)
	file(anchored[:], true)
}

// tokens finds the formats in [prefixed] and [anchored].
func tokens(text string) []Match {
	var found []Match
	done := 0
	for start, end := range inToken.runs(text, shortestToken) {
		prefixesOnce.Do(buildPrefixes)
		misses := 0
		first := max(afterEscape(text, start), done)
		for i := first; i <= end-shortestToken && misses < 8; i = alnum.end(text, i) + 1 {
			for _, p := range byInitial[text[i]] {
				if text[i+1] != p.text[1] || !strings.HasPrefix(text[i:], p.text) {
					continue
				}
				stop, ok := p.match(text, i+len(p.text))
				if ok {
					if p.stays {
						i += len(p.text)
					}
					found = add(found, Match{p.kind, i, stop})
					i = stop
					done = stop
					break
				}
				if stop-i > 256 {
					misses++ // or a run made of prefixes would be read once for each
				}
			}
		}
	}
	return found
}

// afterEscape skips the end of an escape that the run at start begins with, as
// in \nTOKEN, %3DTOKEN and a colour code's ESC[31mTOKEN.
func afterEscape(text string, start int) int {
	switch before := text[:start]; {
	case strings.HasSuffix(before, `\`) && among(text[start], "nrt"):
		return start + 1
	case strings.HasSuffix(before, "%") && digits.has(text[start]):
		return start + 2
	case strings.HasSuffix(before, "[") || strings.HasSuffix(before, ";"):
		end := digits.end(text, start)
		if among(byteAt(text, end), "mK") && (end > start || byteAt(text, start-2) == esc) {
			return end + 1
		}
	}
	return start
}

// match returns the end of the body at start, and whether it is a real one.
func (f *format) match(text string, start int) (end int, ok bool) {
	end = f.body.end(text[:min(len(text), start+longestValue)], start)
	body := strings.TrimRight(text[start:end], ".") // the end of a sentence
	fits := len(body) >= f.min && (f.max == 0 || len(body) <= f.max)
	goesOn := alnum.at(text, end) && len(body) < longestValue
	if !fits || goesOn || typed(body) {
		return end, false
	}
	if f.kind == jwt {
		whole := text[start-len(jwtPrefix) : start+len(body)]
		if jwtSignature(whole) == "" || publicJWT(whole) {
			return end, false
		}
	}
	return start + len(body), true
}

// typed reports whether a token's body was typed rather than drawn at random.
func typed(body string) bool {
	if sample(body) || len(body) > 30 && !random(body[len(body)-20:]) && readable(body) {
		return true
	}
	oneCase := !capital.occursIn(body) || !small.occursIn(body) && len(body) > 16
	return oneCase && !digits.occursIn(body)
}
