package secret

import (
	"strings"
	"sync"
)

// prefix is one way in which a token starts.
type prefix struct {
	text string
	*format
}

var (
	indexOnce sync.Once
	byInitial *[128][]prefix
)

func buildIndex() {
	byInitial = new([128][]prefix)
	for i := range prefixed {
		for text := range strings.SplitSeq(prefixed[i].before, " ") {
			byInitial[text[0]] = append(byInitial[text[0]], prefix{text, &prefixed[i]})
		}
	}
}

// longestToken bounds the work at each place where a token might start.
const longestToken = 8 << 10

// tokens finds the formats in [prefixed].
func tokens(text string) []Match {
	var found []Match
	done := 0
	for start, end := range inToken.runs(text, shortestToken) {
		indexOnce.Do(buildIndex)
		misses := 0
		first := max(afterEscape(text, start), done)
		for i := first; i <= end-shortestToken && misses < 8; i = alnum.end(text, i) + 1 {
			for _, p := range byInitial[text[i]] {
				if text[i+1] != p.text[1] || !strings.HasPrefix(text[i:], p.text) {
					continue
				}
				stop, ok := p.match(text, i+len(p.text))
				if ok {
					found = append(found, Match{p.kind, i, stop})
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
	case strings.HasSuffix(before, `\`) && strings.IndexByte("nrt", text[start]) >= 0:
		return start + 1
	case strings.HasSuffix(before, "%") && digits.has(text[start]):
		return start + 2
	case strings.HasSuffix(before, "[") || strings.HasSuffix(before, ";"):
		if end := digits.end(text, start); end < len(text) && (text[end] == 'm' || text[end] == 'K') {
			return end + 1
		}
	}
	return start
}

// match returns the end of the body at start, and whether it is a real one.
func (f *format) match(text string, start int) (end int, ok bool) {
	end = f.body.end(text[:min(len(text), start+longestToken)], start)
	body := strings.TrimRight(text[start:end], ".") // the end of a sentence
	fits := len(body) >= f.min && (f.max == 0 || len(body) <= f.max)
	goesOn := alnum.at(text, end) && len(body) < longestToken
	unsigned := f.kind == jwt && !signed(body)
	if !fits || goesOn || unsigned {
		return end, false
	}
	if typed(body) {
		return end, false
	}
	return start + len(body), true
}

// signed reports whether a JSON Web Token has its claims and a signature.
func signed(token string) bool {
	_, claims, _ := strings.Cut(token, ".")
	_, signature, _ := strings.Cut(claims, ".")
	return strings.HasPrefix(claims, "ey") && len(signature) >= 20
}

// typed reports whether a token's body was typed rather than drawn at random.
func typed(body string) bool {
	if sample(body) || len(body) > 30 && readable(body) {
		return true
	}
	oneCase := body == strings.ToLower(body) || body == strings.ToUpper(body) && len(body) > 16
	return oneCase && !strings.ContainsAny(body, "0123456789")
}

// labelled finds the formats in [anchored].
func labelled(text string) []Match {
	var found []Match
	for i := range anchored {
		f := &anchored[i]
		for anchor := range strings.SplitSeq(f.before, " ") {
			done := 0
			for at := range occurrences(text, anchor) {
				if at < done {
					continue
				}
				start := at + len(anchor)
				end, ok := f.match(text, start)
				if ok {
					found = append(found, Match{f.kind, start, end})
				}
				done = end - len(anchor)
			}
		}
	}
	return found
}
