package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// urls finds the password in scheme://user:password@host, a token in the user's
// place, and the key in a webhook's address.
func urls(text string, mode strictness) []Match {
	var found []Match
	done := 0
	for at := range occurrences(text, "://") {
		start := at + len("://")
		rest := text[start:min(len(text), start+longestValue)]
		authority := rest[:until(rest, 0, "/ \t\r\n\"'`\\")]
		if from, to := userSecret(authority, mode); from < to {
			found = append(found, Match{urlPassword, start + from, start + to})
		}
		if at < done || !strings.HasPrefix(rest[len(authority):], "/") {
			continue
		}
		address := strings.TrimRight(rest[:inAddress.end(rest, 0)], ".:")
		if from := keyInPath(address, mode); from > 0 {
			found = append(found, Match{webhook, start + from, start + len(address)})
		}
		done = start + len(address)
	}
	return found
}

var inAddress = alphabet{digitBits | 1<<'-' | 1<<'.' | 1<<'/' | 1<<':', upperBits | lowerBits | underBit | 1<<('@'-64)}

// userSecret returns the bounds of the credential in a URL's authority, if it has one.
func userSecret(authority string, mode strictness) (start, end int) {
	end = strings.LastIndexByte(authority, '@')
	if end <= 0 || end == len(authority)-1 {
		return 0, 0
	}
	user, pass, _ := strings.Cut(authority[:end], ":")
	if strings.ContainsAny(user, "[?#,") {
		return 0, 0
	}
	if port := digits.end(pass, 0); port > 0 && among(byteAt(pass, port), "?#,;)") {
		return 0, 0 // as in host:80?mail=me@example.com
	}
	if pass == "" || pass == "x-oauth-basic" {
		// Sentry's key may only report errors, and is meant to ship in code.
		shipped := mode == lenient && strings.Contains(authority[end:], ".sentry.io")
		if len(user) >= 20 && word.holds(user) && drawn(user) && !shipped {
			return 0, len(user)
		}
		return 0, 0
	}
	if reference(pass) || mode == lenient && dummyPassword(user, pass, authority[end+1:]) {
		return 0, 0
	}
	return len(user) + 1, end
}

// dummyPassword reports whether a URL's password is one that manuals and local setups use.
func dummyPassword(user, pass, host string) bool {
	pass = string(unescape(nil, pass, false).text)
	if len(pass) < 4 || sample(pass) || standIn(pass, strings.ToLower(user)) {
		return true
	}
	wordy := word.holds(pass) && !digits.occursIn(pass) && !random(pass)
	nowhere := !strings.Contains(host, ".") || oneOf(strings.Contains, host, "example. 127.0.0.1")
	describesItself := oneOf(strings.Contains, strings.ToLower(pass), "pass pwd secret token key")
	return wordy && (describesItself || nowhere && len(pass) < 12)
}

// keyInPath returns where the key starts in an address that anyone who has it
// may use, such as a webhook's, or 0. The key lasts to the address's end.
func keyInPath(address string, mode strictness) int {
	marked := false
	versioned := false // as in /v3/KEY
	at := 0
	for part := range strings.SplitSeq(address, "/") {
		if (marked && len(part) >= 16 || versioned && len(part) >= 32) && drawn(part) {
			return at
		}
		versioned = mode == strict && len(part) == 2 && part[0] == 'v'
		label, _, _ := strings.Cut(part, ".")
		marked = marked || plain.Listed("hook hooks webhook webhooks webhookb2 IncomingWebhook hc-ping", label)
		at += len(part) + 1
	}
	return 0
}
