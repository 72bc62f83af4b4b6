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
		for i := max(afterEscape(text, start), done); i <= end-shortestToken && misses < 8; i = alnum.end(text, i) + 1 {
			for _, p := range byInitial[text[i]] {
				if text[i+1] != p.text[1] || !strings.HasPrefix(text[i:], p.text) {
					continue
				}
				if stop, ok := p.match(text, i+len(p.text)); ok {
					found = append(found, Match{p.kind, i, stop})
					i, done = stop, stop
					break
				} else if stop-i > 256 {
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
	switch {
	case len(body) < f.min, f.max > 0 && len(body) > f.max:
	case end < len(text) && alnum.has(text[end]) && len(body) < longestToken:
	case f.kind == jwt && !signed(body), placeholder(body):
	default:
		return start + len(body), true
	}
	return end, false
}

// signed reports whether a JSON Web Token has its claims and a signature.
func signed(token string) bool {
	_, claims, _ := strings.Cut(token, ".")
	_, signature, _ := strings.Cut(claims, ".")
	return strings.HasPrefix(claims, "ey") && len(signature) >= 20
}

// placeholder reports whether a token's body was typed rather than drawn at random.
func placeholder(body string) bool {
	return monotonous(body) || oneOf(strings.HasSuffix, body, documented) ||
		oneOf(strings.Contains, strings.ToLower(body), "example xxxxxx placeholder redacted changeme your_ your- _here") ||
		!strings.ContainsAny(body, "0123456789") && (body == strings.ToLower(body) || body == strings.ToUpper(body) && len(body) > 16)
}

// monotonous reports whether text mostly repeats or counts: 0000, 1234, abab.
func monotonous(text string) bool {
	dull := 0
	for i := 2; i < len(text); i++ {
		if text[i] == text[i-1] || text[i] == text[i-1]+1 || text[i] == text[i-2] {
			dull++
		}
	}
	return 10*dull > 6*(len(text)-2)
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
				start := skip(text, at+len(anchor), " \t\"'\\:=")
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

// urlPasswords finds the password in scheme://user:password@host.
func urlPasswords(text string, dummy func(user, password string) bool) []Match {
	var found []Match
	for at := range occurrences(text, "://") {
		start := at + len("://")
		authority := text[start:until(text, start, "/ \t\r\n\"'`\\")]
		user, rest, _ := strings.Cut(authority, ":")
		end := strings.LastIndexByte(rest, '@')
		if end <= 0 || end == len(rest)-1 || strings.ContainsAny(user, "[?#,") {
			continue
		}
		port := digits.end(rest, 0) // as in host:80?mail=me@example.com
		if port > 0 && strings.IndexByte("?#,;)", rest[port]) >= 0 {
			continue
		}
		if pass := rest[:end]; !reference(pass) && !dummy(user, pass) {
			start += len(user) + 1
			found = append(found, Match{urlPassword, start, start + end})
		}
	}
	return found
}

// reference reports whether a value stands for one that is kept elsewhere, as a
// variable, a template's field or a marker does.
func reference(value string) bool {
	if name, ok := strings.CutPrefix(value, "$"); ok && word.holds(name) {
		return true
	}
	return oneOf(strings.HasPrefix, value, "${ $( $env: #{ { < [ ( %( %{ ` ** ... … •") ||
		value == "%s" || value == "%v" || len(value) > 2 && value[0] == '%' && value[len(value)-1] == '%'
}

// dummyPassword reports whether a password is one that manuals and local
// development setups use.
func dummyPassword(user, pass string) bool {
	if len(pass) < 4 || pass == user || monotonous(pass) {
		return true
	}
	pass = strings.ToLower(pass)
	equal := func(a, b string) bool { return a == b }
	stem := strings.TrimRight(pass, "0123456789")
	if number := pass[len(stem):]; len(number) > 9 || number != "123456789"[:len(number)] { // postgres123 is as plain as postgres
		stem = pass
	}
	return oneOf(equal, stem, "root admin guest postgres mysql redis mongo test user pass password secret x-oauth-basic") ||
		word.holds(pass) && !strings.ContainsAny(pass, "0123456789") &&
			oneOf(strings.Contains, pass, "pass pwd secret token key example dummy change your")
}

// privateKeys finds the bodies of PEM, OpenSSH and PGP private keys, also when
// each line has a prefix, as grep and diff add, and when one end is cut off.
func privateKeys(text string) []Match {
	const (
		line    = 40  // a run of base64 this long is a line of a key
		headers = 300 // the most between BEGIN and the first line
		gap     = 160 // and between lines
	)
	var found []Match
	done := 0
	for at := range occurrences(text, "PRIVATE KEY") {
		before, after := text[max(at-20, 0):at], at+len("PRIVATE KEY")
		start, end := 0, 0
		switch {
		case at < done:
		case strings.Contains(before, "BEGIN "):
			for next, reach := after, headers; ; next, reach = end, gap {
				ahead, _, closed := strings.Cut(text[next:min(len(text), next+reach+line)], "-END ")
				first, last := firstRun(ahead, line)
				if first < 0 {
					if closed && end > 0 { // take the last line, which is short
						end += strings.LastIndexFunc(strings.TrimRight(ahead, "-"), inKey) + 1
					}
					break
				}
				if end == 0 {
					start = next + first
				}
				end = pem.end(text, next+last)
			}
		case strings.Contains(before, "-END "):
			end = max(done, len(strings.TrimRight(text[:at-len(before)+strings.Index(before, "-END ")], "-\r\n")))
			start = max(done, pem.start(text, end))
			for {
				stop := max(done, len(strings.TrimRight(text[:start], "\r\n")))
				last := pem.start(text, stop)
				if stop-last < line || last < done {
					break
				}
				start = last
			}
		}
		body := strings.TrimSuffix(strings.TrimPrefix(text[start:end], `\n`), `\n`)
		if len(body) >= line && !monotonous(body) && body != strings.ToLower(body) {
			start += strings.Index(text[start:end], body)
			found = append(found, Match{privateKey, start, start + len(body)})
		}
		done = max(done, end)
	}
	return found
}

func inKey(r rune) bool { return r < 128 && pem.has(byte(r)) }

// firstRun returns the bounds of the first run of n characters of a key, or -1.
func firstRun(text string, n int) (start, end int) {
	for start, end := range pem.runs(text, n) {
		return start, end
	}
	return -1, -1
}
