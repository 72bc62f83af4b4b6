package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// lookalike reports whether a value that stands beside a credential's name is something else.
func lookalike(value string) bool {
	_, field, _ := strings.Cut(value, "${") // of a template
	return letters.at(field, 0) && wordy(field) || location(value) || version(value) || pattern(value) || rate(value) || passwordHash(value) || public(value)
}

// public reports whether a value is of a kind that is made to be handed out: an
// account's address in Ethereum, a public key for SSH, or a visitor's token.
func public(value string) bool {
	address, ok := strings.CutPrefix(value, "0x")
	ssh := plain.HasPrefix(value, sshKeyStarts...) || plain.HasPrefix(value, "ssh-ed25519 ", "ssh-rsa ", "ecdsa-sha2-")
	return ok && len(address) == 40 && anyHex.holds(address) || ssh || publicJWT(value)
}

// identifier reports whether a random value, whose name has no credential's word,
// only says which of some things is meant. Either its name or its prefix tells
// of what, as in CLOUDFLARE_ZONE and price_1Hh1, or it is a UUID that has more
// for a name than a service's.
func identifier(name, value string) bool {
	const longest = 44 // 256 bits in base64
	if len(value) > longest {
		return false
	}
	count := 0
	for start, end := range words(name) {
		w := strings.ToLower(name[start:end])
		if resourceWord(w) {
			return true
		}
		count += oneIf(!variantWord(w))
	}
	prefix := value[:small.end(value, 0)]
	prefixed := resourceWord(prefix) && among(byteAt(value, len(prefix)), "-_")
	return prefixed || uuid(value) && count > 1 && !contains(strings.ToLower(name), "api", "licen")
}

func uuid(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && (anyHex | dash).holds(value)
}

// kubernetesName reports whether a value is a name to which Kubernetes has added a suffix, as to shop-tls-x7k2p.
func kubernetesName(value string) bool {
	suffix := value[strings.LastIndexByte(value, '-')+1:]
	first := value[:until(value, 0, "-")]
	added := (len(suffix) == 5 || len(suffix) == 10) && !strings.ContainsAny(suffix, "aeiou013")
	return added && (small | digits | dash).holds(value) && small.holds(first) && !random(first)
}

// hostName reports whether a value looks like the name of a host.
func hostName(value string) bool {
	top := value[strings.LastIndexByte(value, '.')+1:]
	return len(top) < len(value) && small.holds(top) && dotted.holds(value) && !random(value)
}

// location reports whether a value is a path or a URL, and so says where a credential is.
func location(value string) bool {
	if strings.Contains(value, "://") || plain.HasPrefix(value, "arn:", "id_rsa", "id_ed25519", "id_ecdsa") {
		return true
	}
	switch value[max(0, strings.LastIndexByte(value, '.')):] {
	case ".json", ".pem", ".key", ".txt", ".p8", ".p12", ".pfx", ".yml", ".yaml":
		return true
	}
	rooted := plain.HasPrefix(value, "/", "./", "../", "~/") || strings.HasPrefix(value[min(1, len(value)):], `:\`)
	return rooted && (!random(value) || !base64.holds(value) && strings.Count(value, "/") > 1)
}

// version reports whether a value is a package's version or a range of them, as in a lock file.
func version(value string) bool {
	value = strings.TrimPrefix(value, "npm:")
	start := skip(value, 0, "^~<>=v")
	end := digits.end(value, start)
	return end > start && end-start < 5 && byteAt(value, end) == '.' && digits.at(value, end+1)
}

// pattern reports whether a value is a regular expression, by a range of characters in it.
func pattern(value string) bool {
	return strings.Contains(value, "[") && contains(value, "a-z", "A-Z", "0-9")
}

// passwordHash reports whether a value is what crypt(3) and its heirs make of a password.
func passwordHash(value string) bool {
	scheme := strings.TrimPrefix(value, "$") // which Django leaves out
	crypt := strings.Count(value, "$") >= 3 && len(value) > 25 &&
		plain.HasPrefix(scheme, "2a$", "2b$", "2y$", "1$", "5$", "6$", "y$", "argon2", "pbkdf2", "bcrypt", "scrypt$", "apr1$")
	mysql := len(value) == 41 && value[0] == '*' && anyHex.holds(value[1:])
	return crypt || mysql || len(value) > 30 && plain.HasPrefix(value, "$P$", "SCRAM-SHA-", "{SSHA", "{bcrypt}")
}

// rate reports whether a value limits how often something may be tried: 5/m/user.
func rate(value string) bool {
	end := digits.end(value, 0)
	return end > 0 && len(value) < 30 && plain.HasPrefix(value[end:], "/s/", "/m/", "/h/", "/d/")
}

// preference reports whether a value sets a cookie to something too short for a credential.
func preference(value string) bool {
	pair, attributes, _ := strings.Cut(value, ";")
	_, content, _ := strings.Cut(pair, "=")
	return len(content) < 8 && contains(strings.ToLower(attributes), "path=", "max-age=", "expires=")
}

// quantity reports whether a value is a small number, perhaps with a unit: 3600, 15m.
func quantity(value string) bool {
	end := digits.end(value, 0)
	return end > 0 && end < 8 && len(value)-end <= 2
}

// expression reports whether a value without quotes is code: a call, an
// element, a field, a constant or a number.
func expression(value string) bool {
	typed := among(byteAt(value, 0), "*(") // a pointer, or a cast
	value = value[skip(value, 0, "&*!@$-([{"):]
	end := dotted.end(value, 0)
	head := value[:end]
	if typed && len(head) > 5 && !random(head) || plain.HasPrefix(value[end:], `("`, "('") {
		return true
	}
	if among(byteAt(value, end), "([{<") || plain.HasPrefix(value[end:], "::", "?.", "->") {
		snake := strings.Count(head, "_") > 1 && !capital.occursIn(head)
		return snake || !random(head) || len(head) < 8 && strings.ContainsAny(value, ".,")
	}
	if strings.HasPrefix(head, "0x") {
		return len(head) < 32
	}
	field := strings.Contains(head, ".")
	constant := strings.Contains(head, "_") && allCaps(head)
	if (field || constant) && (end < len(value) || random(head)) {
		return field && len(head) < 60 && !digits.occursIn(head)
	}
	return field || constant
}
