package secret

import (
	"strings"
	"unicode/utf8"
)

// This file knows the passwords that people think up.

// chosen reports whether a value has the letters and the digits that passwords must.
func chosen(value string) bool {
	latin := 5*utf8.RuneCountInString(value) > 4*len(value) // other scripts write sentences with no blanks
	return len(value) >= 8 && latin && unbroken.holds(value) && letters.occursIn(value) && digits.occursIn(value)
}

// strong reports whether a value follows the usual advice for a password, and does not call itself one.
func strong(value string) bool {
	symbols := mixed(value) && !inToken.holds(value) && !strings.ContainsAny(value, "{}()[]<>,:=%")
	phrase := word.holds(value) && strings.Count(value, "-") >= 3
	return chosen(value) && (symbols || phrase) && !describesItself(value)
}

// numbered reports whether a value has both cases and a number that does more than count, as Otter9River has.
func numbered(value string) bool {
	return chosen(value) && alnum.holds(value) && mixed(value) && !plainNumbers(value) && !describesItself(value)
}

// punctuated reports whether a value has all that sites demand of a password, and is nothing else's.
func punctuated(value string) bool {
	return strong(value) && strings.ContainsAny(value, "!#$^") && !strings.ContainsAny(value, "/|")
}

// describesItself reports whether a value says what it is, as examples do.
func describesItself(value string) bool {
	return contains(strings.ToLower(value), "pass", "p@ss", "pwd", "secret", "token", "key")
}

// caption reports whether some words only name a password, as "Master Password" does.
func caption(value string) bool {
	return len(value) <= 20 && strings.HasSuffix(strings.ToLower(value), "password")
}

// mixed reports whether a value has letters of both cases.
func mixed(value string) bool { return small.occursIn(value) && capital.occursIn(value) }

// dummyPassword reports whether a URL's password is one that manuals and local setups use.
func dummyPassword(user, pass, host string) bool {
	pass = string(unescape(nil, pass, nil))
	if len(pass) < 4 || sample(pass) || standIn(pass, strings.ToLower(user)) {
		return true
	}
	nowhere := !strings.Contains(host, ".") || reference(host) || contains(host, "example.", "127.0.0.1")
	return padded.holds(pass) && wordy(pass) && (describesItself(pass) || nowhere && len(pass) < 12)
}

// phraseEnd returns the end of the password with blanks in it that starts at
// some place, or that place: of an app password, which is four groups of four
// letters, or of a wallet's twelve or more words.
func (a *assignment) phraseEnd(text string, start int) int {
	count := 0
	end := start
	for at := start; count == 0 || byteAt(text, end) == ' '; at = end + 1 {
		next := small.end(text, at)
		if next-at < 3 || next-at > 8 {
			break
		}
		end = next
		count++
	}
	phrase := text[start:end]
	groups := count == 4 && len(phrase) == 19 && phrase[4] == ' ' && phrase[9] == ' ' && random(phrase)
	wallet := count >= 12 && count%3 == 0 && !contains(phrase, " the ", " and ", " for ") && // which are in no word list
		contains(strings.ToLower(a.name), "mnemonic", "phrase")
	if (groups || wallet) && !word.at(text, end) && hintOf(a.name) == passwordName {
		return end
	}
	return start
}
