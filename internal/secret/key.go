package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	keyLabel   = "PRIVATE KEY"
	keyLine    = 40  // a run of base64 this long is a line of a key
	keyHeaders = 300 // the most between BEGIN and the first line
	keyGap     = 160 // and between lines
)

// privateKeys finds the bodies of PEM, OpenSSH and PGP private keys, also when
// each line has a prefix, as grep and diff add, and when one end is cut off.
func privateKeys(text string) []Match {
	var found []Match
	done := 0
	for at := range occurrences(text, keyLabel) {
		if at < done {
			continue
		}
		var start, end int
		before := text[max(at-20, 0):at]
		if strings.Contains(before, "BEGIN ") {
			start, end = keyAfter(text, at+len(keyLabel))
		} else if footer := strings.Index(before, "-END "); footer >= 0 {
			start, end = keyBefore(text[:at-len(before)+footer], done)
		}
		body := strings.TrimSuffix(strings.TrimPrefix(text[start:end], `\n`), `\n`)
		elided := len(body) < 2*keyLine && strings.Contains(body, "...")
		if len(body) >= keyLine && !elided && !monotonous(body) && capital.occursIn(body) {
			start += strings.Index(text[start:end], body)
			found = append(found, Match{privateKey, start, start + len(body)})
		}
		done = max(done, end)
	}
	return found
}

// keyAfter returns the bounds of the lines of a key whose header ends at next.
func keyAfter(text string, next int) (start, end int) {
	for reach := keyHeaders; ; reach = keyGap {
		ahead, _, closed := strings.Cut(text[next:min(len(text), next+reach+keyLine)], "-END ")
		first, last := firstRun(ahead)
		if first < 0 {
			if closed && end > 0 { // take the last line, which is short
				end += strings.LastIndexFunc(strings.TrimRight(ahead, "-"), inKey) + 1
			}
			return start, end
		}
		if end == 0 {
			start = next + first
		}
		end = pem.end(text, next+last)
		next = end
	}
}

// keyBefore returns the bounds of the lines of a key with which text ends, from floor on.
func keyBefore(text string, floor int) (start, end int) {
	end = max(floor, len(strings.TrimRight(text, "-\r\n")))
	start = max(floor, pem.start(text, min(end, len(text))))
	for {
		lineEnd := len(strings.TrimRight(text[:min(start, len(text))], "\r\n"))
		lineStart := pem.start(text, lineEnd)
		if lineEnd-lineStart < keyLine || lineStart < floor {
			return start, end
		}
		start = lineStart
	}
}

func inKey(r rune) bool { return r < 128 && pem.has(byte(r)) }

// firstRun returns the bounds of the first line of a key, or -1.
func firstRun(text string) (start, end int) {
	for start, end := range pem.runs(text, keyLine) {
		return start, end
	}
	return -1, -1
}

// inPublicKey reports whether a place in text is within a certificate or a public
// key, which have much in common with their private key.
func inPublicKey(text string, at int) bool {
	floor := max(0, at-longestValue)
	near := text[floor:min(len(text), at+keyLine)]
	at -= floor
	if start := base64.start(near, at); hasSuffix(near[:start], " ") && plain.HasPrefix(near[start:], sshKeyStarts...) {
		return true
	}
	header := near[:(pem|whitespace).start(near, at)]
	label := header[max(0, len(header)-keyLine):]
	return contains(label, "BEGIN ") && hasSuffix(label, "CERTIFICATE-----", "REQUEST-----", "PUBLIC KEY-----")
}

// sshKeyStarts are the names of SSH's algorithms, as they start a public key's base64.
var sshKeyStarts = []string{"AAAAC3NzaC1", "AAAAB3NzaC1", "AAAAE2VjZHNh"}

// PrivateKey reports whether a file that starts with text is a private key,
// rather than a text that quotes one.
func PrivateKey(text string) bool {
	if strings.HasPrefix(text, "PuTTY-User-Key-File-") {
		return true
	}
	armoured := false // within a certificate or the like, which may come first
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "-----BEGIN ") && strings.Contains(line, keyLabel):
			return true
		case strings.HasPrefix(line, "AGE-SECRET-KEY-1"):
			return true
		case strings.HasPrefix(line, "-----"):
			armoured = strings.HasPrefix(line, "-----BEGIN ")
		case !armoured && line != "" && !keyRemark(line):
			return false
		}
	}
	return false
}

// keyRemark recognises what openssl and age write above a key.
func keyRemark(line string) bool {
	return plain.HasPrefix(line,
		"Bag", "Key", "localKeyID:", "friendlyName:", "subject=", "issuer=", "# created: ", "# public key: ")
}
