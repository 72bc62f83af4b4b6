package secret

import (
	b64 "encoding/base64"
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
		first := max(afterEscape(text, start), done)
		if m := unprefixed(text, first, end, found); m.Kind != "" {
			found = add(found, m)
			continue
		}
		prefixesOnce.Do(buildPrefixes)
		misses := 0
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

// unprefixed finds the credential in the run text[start:end] that something other than its start tells.
func unprefixed(text string, start, end int, found []Match) Match {
	end -= oneIf(text[end-1] == '.') // the end of a sentence
	if end-start < 32 {
		return Match{}
	}
	run := text[start:end]
	if len(run) == 40 && len(found) > 0 { // a secret, just after its access key
		if id := found[len(found)-1]; id.Kind == awsAccessKey && start-id.End < 64 && mixed(run) && drawn(run) {
			return Match{token, start, end}
		}
	}
	end = skip(text, end, "=")
	for i := range azureKeys {
		k := &azureKeys[i]
		from := len(run) - k.length
		if from >= 0 && !base64.at(run, from-1) && strings.HasPrefix(run[from+k.at:], k.mark) && !sample(run[from:]) {
			return Match{"azure-key", start + from, end}
		}
	}
	if byteAt(text, (space|quotes).start(text, start)-1) != ':' {
		return Match{}
	}
	return Match{encodedKind(text[max(0, start-24):start], text[start:end]), start, end}
}

// encodedKind returns the kind of a credential in the text that a field spells in base64,
// as Kubernetes keeps an address, a key or a file.
func encodedKind(field, value string) string {
	for i := 0; i < 32; i += 4 {
		if c := value[i]; c < 'C' || c > 'f' { // the first bits of a byte that is no text
			return ""
		}
	}
	if contains(strings.ToLower(field), "token", "cursor") {
		return "" // the token of a page may wrap another
	}
	data, _ := b64.StdEncoding.DecodeString(value) // what precedes an error is enough
	if within := formOnly.Find(string(data)); len(within) > 0 {
		return within[0].Kind
	}
	return ""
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
