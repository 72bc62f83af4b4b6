package secret

import "strings"

// sessionCookies finds the cookies that keep a user logged in, in a header whose name ends at some place.
func sessionCookies(text string, at int) (found []Match) {
	text = text[:min(len(text), at+longestValue)]
	for at = skip(text, at, `\"':[ `); ; at = skip(text, at, "; ") {
		nameEnd := dotted.end(text, at)
		if nameEnd == at || byteAt(text, nameEnd) != '=' {
			return found
		}
		name := strings.ToLower(text[at:nameEnd])
		at = (unbroken &^ (semicolon | quotes | backquote)).end(text, nameEnd)
		value := text[nameEnd+1 : at]
		login := contains(name, "sess", "sid", "auth", "login", "logged", "remember") && !contains(name, "csrf", "xsrf")
		if login && len(value) >= 16 && drawn(value) && !reference(value) {
			found = append(found, Match{token, nameEnd + 1, at})
		}
	}
}
