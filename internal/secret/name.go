package secret

import "strings"

// hint is what a name says of its value.
type hint uint8

const (
	noHint       hint = iota // MAPBOX
	harmlessName             // TOKEN_URL, PUBLIC_KEY: no credential, however random
	keyName                  // HASH_SALT, MAP_KEY: a credential if it is random
	tokenName                // API_KEY, JWT_SECRET
	passwordName             // DB_PASS: a credential that a person may have made up
)

// clues has a part of each word that can make a name a credential's. Looking
// for them spares reading every name in a text.
var clues = []string{
	"pass", "secret", "token", "key", "auth", "cred", "sig", "_pat", "pwd", "jwt", "psk", "_pw", "-pw", " pw", "dpw",
	"otpw", "bearer", "cookie", "salt", "pepper", "hmac", "seed", "phrase", "mnemonic", "sessionid", "sessid",
}

// hintOf reads a name. The last word that tells anything decides, so that
// PASSWORD_FILE and max_tokens_count hold no credential.
func hintOf(name string) hint {
	if name == "PWD" || name == "OLDPWD" || strings.HasPrefix(name, "--no-") {
		return harmlessName
	}
	result := noHint
	previous := ""
	forAll := false
	for start, end := range words(name) {
		w := strings.ToLower(name[start:end])
		if w == "hashed" {
			return harmlessName
		}
		if digits.has(w[0]) || variantWord(w) {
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
		forAll = forAll && w != "secret" && w != "private" || publicWord(w)
		previous = w
	}
	if forAll && result != passwordName {
		return harmlessName
	}
	return result
}

// hints remembers [hintOf] for a text, in which few names come up many times.
type hints map[string]hint

func (all hints) of(name string) hint {
	h, ok := all[name]
	if !ok {
		h = hintOf(name)
		all[name] = h
	}
	return h
}

// wordHint reads one word of a name, in lower case.
func wordHint(previous, w string) hint {
	switch w {
	case "pass", "pwd", "pw", "passcode", "sshpass", "dbpass", "storepass", "keypass", "requirepass", "masterauth",
		"mnemonic", "bindpw", "rootpw", "psk":
		return passwordName
	case "credential", "credentials", "creds", "authorization", "auth", "pat", "jwt", "bearer":
		return tokenName
	case "keys", "salt", "pepper", "secrets", "tokens", "hmac", "seed", "cookie", "sig", "signature", "sessionid",
		"sessid":
		return keyName
	case "key":
		return keyHint(previous)
	case "token":
		return tokenHint(previous)
	}
	switch {
	case w == "id" && previous == "secret": // Vault's is a password
		return keyName
	case w == "phrase" && (previous == "pass" || previous == "seed" || previous == "recovery"):
		return passwordName
	case attributeWord(w):
		return harmlessName
	case len(w) < len("secret"):
		return noHint
	case hasSuffix(w, "password", "passwd", "passphrase"): // as in PGPASSWORD
		return passwordName
	case hasSuffix(w, "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "masterkey", "authkey",
		"appkey", "licensekey"):
		return tokenName
	}
	return noHint
}

// keyHint tells a key by the word before it.
func keyHint(kind string) hint {
	switch kind {
	case "api", "access", "secret", "private", "master", "license", "licence", "encryption", "signing", "account",
		"auth", "app", "application", "admin", "service", "role", "subscription", "write", "client", "consumer",
		"shared", "preshared", "server", "deploy", "hmac", "storage", "fernet", "decryption", "validation", "unseal":
		return tokenName
	case "site": // a captcha's
		return harmlessName
	}
	return keyName
}

// tokenHint tells a token by the word before it. Some are handles that the agent needs for its next call.
func tokenHint(kind string) hint {
	switch kind {
	case "next", "page", "pagination", "continuation", "starting", "sync", "cursor", "resume", "csrf", "xsrf",
		"authenticity", "cancellation", "client", "request", "change", "lock", "update", "action", "confirmation",
		"verification", "import", "export", "task", "unit", "product":
		return harmlessName
	}
	return tokenName
}

// publicWord reports whether a key or a token that follows a word is not secret.
func publicWord(w string) bool {
	switch w {
	case "public", "pub", "pubkey", "publishable", "anon", "gpg", "cache", "idempotency", "partition", "sort", "object",
		"foreign", "routing":
		return true
	}
	return false
}

// attributeWord reports whether a name that ends in a word tells about a thing, and does not hold it.
func attributeWord(w string) bool {
	switch w {
	case "id", "ids", "sid", "uuid", "guid", "name", "names", "file", "path", "dir", "folder", "url", "uri", "endpoint",
		"host", "hostname", "domain", "address", "port", "arn", "ref", "type", "kind", "mode", "method", "provider",
		"algorithm", "alg", "header", "prefix", "suffix", "field", "label", "length", "len", "size", "count", "limit",
		"min", "max", "ttl", "timeout", "expiry", "expires", "expiration", "in", "at", "days", "hours", "minutes",
		"seconds", "ms", "age", "lifetime", "rounds", "enabled", "disabled", "required", "policy", "pattern", "regex",
		"format", "version", "sha", "hash", "digest", "checksum", "fingerprint", "thumbprint", "commit", "revision",
		"user", "username", "email", "issuer", "audience", "scope", "scopes", "region", "bucket", "project", "tenant",
		"sock", "socket", "command", "cmd", "helper", "store", "backend", "source", "location", "usage", "error",
		"message", "cert", "certificate", "ca", "env", "environment", "debug", "level", "model", "tag", "image",
		"build", "release", "price", "product", "plan", "contract", "channel", "template", "sheet":
		return true
	}
	return false
}

// resourceWord reports whether a word is for a thing that services give an identifier.
func resourceWord(w string) bool {
	switch w {
	case "account", "acct", "org", "organization", "organisation", "team", "group", "workspace", "space", "namespace",
		"subscription", "customer", "cus", "merchant", "price", "zone", "site", "database", "table", "dataset",
		"index", "collection", "page", "document", "board", "calendar", "playlist", "list", "form", "queue", "topic",
		"cluster", "instance", "distribution", "pool", "ami", "vpc", "subnet", "sg", "vol", "assistant", "asst", "voice",
		"proj", "prj", "rev", "etag", "wallet", "mint", "addr":
		return true
	}
	return false
}

// lookupKey reports whether a name is that of a key by which something is found, unless that is random.
func lookupKey(name string) bool {
	return hasSuffix(strings.ToLower(name), "project_key", "space_key", "storage_key", "kms_key", "s3_key", "primary_key")
}

// variantWord reports whether a word only says which of several a name is.
func variantWord(w string) bool {
	switch w {
	case "prod", "production", "live", "staging", "stage", "dev", "development", "test", "local", "old", "new",
		"current", "previous", "primary", "secondary", "value", "b", "base", "hex", "data", "string", "v":
		return true
	}
	return false
}

// credentialName reports whether a name says that it holds a credential.
func credentialName(name string) bool { return hintOf(name) >= keyName }

// Suspect reports whether a variable's name says that it holds a credential, or
// an address that usually has a password in it.
func Suspect(name string) bool {
	lower := strings.ToLower(name)
	guarded := contains(lower, "url", "uri") && contains(lower, "database", "db", "sql", "postgres", "pg", "mongo",
		"redis", "cache", "amqp", "rabbit", "broker", "smtp", "mail", "hook", "proxy", "direct")
	return credentialName(lower) || guarded || contains(lower, "dsn", "conn")
}

// Harmless reports whether a variable's name says that it holds no credential.
func Harmless(name string) bool {
	return word.holds(name) && hintOf(name) == harmlessName && !Suspect(name)
}

// allCaps reports whether a name is spelled as environment variables are.
func allCaps(name string) bool { return !small.occursIn(name) }
