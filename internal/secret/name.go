package secret

import (
	"strings"
	"sync"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// hint is what a name says of its value.
type hint uint8

const (
	noHint       hint = iota // MAPBOX
	harmlessName             // TOKEN_URL, PUBLIC_KEY: no credential, however random
	keyName                  // HASH_SALT, MAP_KEY: a credential if it is random
	tokenName                // API_KEY, JWT_SECRET
	passwordName             // DB_PASS: a credential that a person may have made up
)

// The words of names, in lower case.
const (
	// These also count at the end of a word, as in PGPASSWORD and authtoken.
	passwordEndings = "password passwd passphrase"
	tokenEndings    = "secret token apikey accesskey secretkey privatekey masterkey authkey appkey licensekey"

	passwordWords = "pass pwd pw passcode sshpass dbpass requirepass masterauth mnemonic"
	tokenWords    = "credential credentials creds authorization auth pat jwt bearer"
	keyWords      = "key keys salt pepper secrets tokens hmac psk cookie sig signature sessionid sessid"

	// A key of one of these kinds is as plainly secret as a token.
	secretKeys = "api access secret private master license licence encryption signing account auth app application " +
		"admin service role subscription write client consumer shared server deploy"

	// With one of these before it, a key or a token is not secret.
	openKinds = "public pub publishable anon gpg cache idempotency partition sort object foreign routing"

	// A token of one of these kinds is a handle that the agent needs for its next call.
	handles = "next page pagination continuation starting sync cursor resume csrf xsrf cancellation client request " +
		"change lock update action confirmation import export task unit product"

	// A name that ends in one of these tells about a thing, and does not hold it.
	attributes = "id ids sid uuid guid name names file path dir folder url uri endpoint host hostname domain address " +
		"port arn ref type kind mode method provider algorithm alg header prefix suffix field label length len size " +
		"count limit min max ttl timeout expiry expires expiration in at days hours minutes seconds ms age lifetime " +
		"rounds enabled disabled required policy pattern regex format version sha hash digest checksum fingerprint " +
		"thumbprint commit revision user username email issuer audience scope scopes region bucket project tenant " +
		"sock socket command cmd helper store backend source location usage error message cert certificate ca " +
		"env environment debug level model tag image build release price product plan contract channel template sheet"

	// These only say which of several a name is.
	variants = "prod production live staging stage dev development test local old new current previous primary " +
		"secondary value b base hex data string v"
)

// hintOf reads a name. The last word that tells anything decides, so that
// PASSWORD_FILE and max_tokens_count hold no credential.
func hintOf(name string) hint {
	if name == "PWD" || name == "OLDPWD" || strings.HasPrefix(name, "--no-") {
		return harmlessName
	}
	result := noHint
	previous := ""
	open := false
	for w := range words(name) {
		w = strings.ToLower(w)
		if digits.has(w[0]) || plain.Listed(variants, w) {
			continue
		}
		switch own := wordHint(previous, w); {
		case own == keyName && result > keyName: // as in secret_keys and auth_cookie
			result = tokenName
		case own != noHint:
			result = own
		case result > keyName: // TOKEN_GITHUB, but also passwordInput
			result = keyName
		}
		open = open && w != "secret" && w != "private" || plain.Listed(openKinds, w)
		previous = w
	}
	if open && result != passwordName {
		return harmlessName
	}
	return result
}

func wordHint(previous, w string) hint {
	switch {
	case w == "token" && plain.Listed(handles, previous):
		return harmlessName
	case plain.Listed(passwordWords, w) || oneOf(strings.HasSuffix, w, passwordEndings):
		return passwordName
	case plain.Listed(tokenWords, w) || oneOf(strings.HasSuffix, w, tokenEndings):
		return tokenName
	case w == "id" && previous == "secret": // Vault's is a password
		return keyName
	case w == "key" && previous == "site": // a captcha's
		return harmlessName
	case w == "key" && plain.Listed(secretKeys, previous):
		return tokenName
	case plain.Listed(keyWords, w):
		return keyName
	case plain.Listed(attributes, w):
		return harmlessName
	}
	return noHint
}

// Named reports whether a variable's name says that it holds a credential.
func Named(name string) bool { return credentialHint(name) >= keyName }

// Suspect is like [Named], but also takes an address that usually has a password in it.
func Suspect(name string) bool {
	name = strings.ToLower(name)
	address := oneOf(strings.Contains, name, "url uri")
	return Named(name) || oneOf(strings.Contains, name, "dsn conn") || address && oneOf(strings.Contains, name, guarded)
}

// guarded are the services whose address is a credential, or holds one.
const guarded = "database db sql postgres pg mongo redis cache amqp rabbit broker smtp mail hook proxy direct"

// Harmless reports whether a variable's name says that it holds no credential.
func Harmless(name string) bool {
	return word.holds(name) && hintOf(name) == harmlessName && !Suspect(name)
}

// credentialHint is like [hintOf], but much quicker, and does not tell a harmless name from others.
func credentialHint(name string) hint {
	if nextClue(name, 0) < 0 {
		return noHint
	}
	for w := range words(name) {
		clued := len(w) > 2 && nextClue(w, 0) >= 0 || strings.EqualFold(w, "pw") || strings.EqualFold(w, "pat")
		if clued && wordHint("", strings.ToLower(w)) >= keyName {
			return hintOf(name)
		}
	}
	return noHint
}

// shouting reports whether a name is spelled as environment variables are.
func shouting(name string) bool { return !small.occursIn(name) }

// clues holds three letters of each word that can make a name a credential's.
// Looking for them spares reading every name in a text.
const clues = "ssw ssp sec tok key pas pwd _pw mne cre aut _pa jwt bea sal pep hma psk coo sig ess"

// trigrams is a set of three-letter texts, in either case.
type trigrams [1 << 15 / 64]uint64

// push appends a letter to a trigram, and drops its first.
func push(trigram uint32, c byte) uint32 { return (trigram<<5 | uint32(c&31)) & (1<<15 - 1) }

var (
	cluesOnce sync.Once
	clueSet   trigrams
)

// nextClue returns the index of the last letter of the first clue from i on, or -1.
func nextClue(text string, i int) int {
	cluesOnce.Do(func() {
		for clue := range strings.SplitSeq(clues, " ") {
			t := push(push(push(0, clue[0]), clue[1]), clue[2])
			clueSet[t/64] |= 1 << (t % 64)
		}
	})
	var t uint32
	for n, c := range []byte(text[i:]) {
		t = push(t, c)
		if clueSet[t/64]&(1<<(t%64)) != 0 {
			return i + n
		}
	}
	return -1
}
