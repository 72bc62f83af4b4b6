package secret

import (
	"iter"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// urls finds the password in scheme://user:password@host, a token in the user's
// place, and the key in a webhook's address.
func urls(text string, mode strictness) []Match {
	var found []Match
	login := func(start int, authority, colon, at string) {
		if from, to := userSecret(authority, colon, at, mode); from < to {
			found = append(found, Match{urlPassword, start + from, start + to})
		}
	}
	done := 0
	for start, rest := range following(text, "://") {
		authority := rest[:inAuthority.end(rest, 0)]
		login(start, rest[:loginEnd(rest, len(authority))], ":", "@")
		if start < done || !strings.HasPrefix(rest[len(authority):], "/") {
			continue
		}
		address := strings.TrimRight(rest[:inAddress.end(rest, 0)], ".:")
		if from := keyInPath(address, mode); from > 0 {
			found = append(found, Match{webhook, start + from, start + len(address)})
		}
		if from, to := functionKey(rest, len(address)); from < to {
			found = append(found, Match{webhook, start + from, start + to})
		}
		done = start + len(address)
	}
	for start, rest := range following(text, `\/\/`) { // in PHP's JSON
		login(start, rest[:inAuthority.end(rest, 0)], ":", "@")
	}
	for start, rest := range following(text, "%3A%2F%2F") { // in another URL
		authority, _, _ := strings.Cut(rest[:inEncoded.end(rest, 0)], "%2F")
		login(start, authority, "%3A", "%40")
	}
	for at := range occurrences(text, "@") {
		host := dotted.end(text, at+1)
		if plain.HasPrefix(text[at:], "@tcp(", "@unix(") { // as Go's driver for MySQL has it
			from := max(0, at-glance)
			from += strings.LastIndexAny(text[from:at], " \t\n\"'`") + 1
			start := dotted.start(text, until(text[:at], from, ":"))
			login(start, text[start:host], ":", "@")
		} else if start := barePassword(text, at, host); start < at {
			found = append(found, Match{urlPassword, start, at})
		}
	}
	return found
}

// barePassword returns where the password starts in a login that has no scheme, as
// Oracle's user/password@host:1521, or else at. It takes the places of the @ and of the host's end.
func barePassword(text string, at, hostEnd int) int {
	port := byteAt(text, hostEnd) == ':' && digits.at(text, hostEnd+1)
	if !port && byteAt(text, hostEnd) != '/' || strings.HasPrefix(text[at:], "@sha") {
		return at
	}
	start := (word | inEscaped | other).start(text, at)
	user := word.start(text, max(0, start-1))
	login := among(byteAt(text, start-1), ":/") && user < start-1 && !among(byteAt(text, user-1), "/.@")
	pass := text[start:at]
	if login && (mixed(pass) && generated(pass, 12) || punctuated(pass)) && !sample(pass) && !reference(pass) {
		return start
	}
	return at
}

// following yields the place after each mark in text, and the start of the text from there.
func following(text, mark string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := range occurrences(text, mark) {
			start := at + len(mark)
			if !yield(start, text[start:min(len(text), start+longestValue)]) {
				return
			}
		}
	}
}

const (
	inAddress = dotted | slash | colonSign | atSign
	inEncoded = dotted | inEscaped

	// People put all kinds of symbols into a password without encoding them.
	inAuthority = unbroken &^ (slash | quotes | backquote)
)

// loginEnd returns where an address's authority ends, given where it seems to.
// People paste a password in base64 without encoding its slashes.
func loginEnd(address string, end int) int {
	user := word.end(address, 0)
	if byteAt(address, user) != ':' || address[:user] == "localhost" || user == len("C") {
		return end
	}
	at := base64.end(address, user+1)
	pass := address[user+1 : at]
	if at < end || byteAt(address, at) != '@' || !mixed(pass) || !chosen(pass) && !generated(pass, 12) {
		return end
	}
	return inAuthority.end(address, at)
}

// userSecret returns the bounds of the credential in a URL's authority, if it
// has one, given how that spells its colon and its at sign.
func userSecret(authority, colon, at string, mode strictness) (start, end int) {
	if !strings.Contains(authority, at) { // which is quicker than a search from the end
		return 0, 0
	}
	beforeQuery, _, asks := strings.Cut(authority, "?")
	if _, host, _ := strings.Cut(beforeQuery, at); asks && hostName(host) {
		authority = beforeQuery // as in user:pass@mail.test?to=me@example.com
	}
	end = strings.LastIndex(authority, at)
	host := authority[end+len(at):]
	if end == 0 || host == "" {
		return 0, 0
	}
	user, pass := splitLogin(authority[:end], colon)
	if strings.ContainsAny(user, "[?#,") {
		return 0, 0
	}
	if port := digits.end(pass, 0); port > 0 && among(byteAt(pass, port), "?#,;)") {
		return 0, 0 // as in host:80?mail=me@example.com
	}
	if pass == "" || pass == "x-oauth-basic" {
		// Sentry's key may only report errors, and is meant to ship in code.
		shipped := mode != strict && contains(host, "sentry.io", "getsentry.com")
		if len(user) >= 20 && word.holds(user) && drawn(user) && !shipped {
			return 0, len(user)
		}
		return 0, 0
	}
	if reference(pass) || mode != strict && dummyPassword(user, pass, host) {
		return 0, 0
	}
	return len(user) + len(colon), end
}

// splitLogin parts a user from a password. A colon within a variable, as in ${USER:-app}, does not count.
func splitLogin(login, colon string) (user, pass string) {
	variableEnd := 0
	if strings.HasPrefix(login, "${") {
		variableEnd = until(login, 0, "}")
	}
	rest, pass, _ := strings.Cut(login[variableEnd:], colon)
	return login[:variableEnd+len(rest)], pass
}

// keyInPath returns where the key starts in an address that anyone who has it
// may use, such as a webhook's, or 0. The key lasts to the address's end.
func keyInPath(address string, mode strictness) int {
	if mode != strict && !contains(address, "hook", "hc-ping") {
		return 0
	}
	marked := false
	versioned := false // as in /v3/KEY
	at := 0
	for part := range strings.SplitSeq(address, "/") {
		if (marked && len(part) >= 16 || versioned && len(part) >= 32) && drawn(part) {
			return at
		}
		versioned = mode == strict && len(part) == 2 && part[0] == 'v'
		switch label, _, _ := strings.Cut(part, "."); label {
		case "hook", "hooks", "webhook", "webhooks", "build_hooks", "webhookb2", "IncomingWebhook", "hc-ping":
			marked = true
		}
		at += len(part) + 1
	}
	return 0
}

// functionKey returns the bounds of the key in the query of an Azure function's address, given where its path ends.
func functionKey(address string, pathEnd int) (start, end int) {
	if byteAt(address, pathEnd) != '?' || !contains(address[:pathEnd], ".azurewebsites.net/", "/api/") {
		return 0, 0
	}
	query := address[:(visible&^quotes).end(address, pathEnd)]
	for at := range occurrences(query, "code=") {
		start = at + len("code=")
		end = (padded | inEscaped).end(query, start)
		if among(byteAt(query, at-1), "?&;") && end-start >= 32 && drawn(query[start:end]) {
			return start, end
		}
	}
	return 0, 0
}
