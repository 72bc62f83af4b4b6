package secret

import (
	"strings"
	"sync"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

var (
	samplesOnce sync.Once
	samples     finder
)

// sampleMarks finds what samples have in them.
func sampleMarks() *finder {
	samplesOnce.Do(func() {
		samples = newFinder([]string{
			"example", "xxxxx", "-xxxx", "placeholder", "redacted", "changeme", "your_", "your-", "_here", "_fake",
			".fake.", "sample-", "sample_", "randomstring", "...", "…", "***", "•••", markerPrefix,
			"gezdgnbv",                       // 12345 in base32
			"abcdefg", "1234567", "00000000", // which a lazy password may have too
		}, true)
	})
	return &samples
}

// sample reports whether what looks like a credential only shows its form.
func sample(value string) bool {
	return monotonous(value) || documented(value) || sampleMarks().occursIn(value)
}

// declaredSample is like [sample], but takes nobody's lazy password for one.
func declaredSample(value string) bool {
	repeats := len(value) > 2 && value[1:] == value[:len(value)-1]
	for end := range sampleMarks().all(value) {
		if !hasSuffix(strings.ToLower(value[:end]), "abcdefg", "1234567", "00000000") {
			return true
		}
	}
	return repeats || documented(value)
}

// documented knows, by their ends, the well-formed keys that issuers and standards print as examples.
func documented(value string) bool {
	switch value[max(0, len(value)-6):] {
	case "zdp7dc", "4olfQ2", "Qssw5c", "p-QV30", "GMGw==", "LaLaSw", "23ew11", "PK3PXP", // of services
		"cMWpAA", "TlKWIA", "F0M2JW", "3klru7", "jfhq22", "FtZQ==": // of RFCs
		return true
	}
	return false
}

// reference reports whether a value stands for one that is kept elsewhere, as a
// variable, a template's field or a marker does.
func reference(value string) bool {
	if value == "" || value == "%s" || value == "%v" {
		return true
	}
	if alnum.has(value[0]) {
		return plain.HasPrefix(value, "op://", "ENC[", "encrypted:")
	}
	if name, ok := strings.CutPrefix(value, "$"); ok && dotted.holds(name) {
		return allCaps(name) || !random(name)
	}
	field := plain.HasPrefix(value, "${", "$(", "$env:", "#{", "{{", "<%", "%(", "%{", "&lt;", "&#x3C;")
	if field || plain.HasPrefix(value, "**", "...", "…", "•", markerPrefix) {
		return true
	}
	return among(value[0], "<{[(%`") && !random(strings.Trim(value, "<{[(%`)]}>"))
}

// stock says how freely a word is used in placeholders and development defaults.
type stock uint8

const (
	ownWord      stock = iota
	stockWord          // a value made of these alone is one that everybody uses
	telltaleWord       // one of these gives away a value that is otherwise plain words
	fillMeInWord       // and these ask for the real one
)

// stockOf takes a word in lower case.
func stockOf(w string) stock {
	switch w {
	case "your", "change", "changeme", "changethis", "changeit", "replace", "replaceme", "insert", "enter", "here",
		"todo", "tbd", "fixme", "xxx", "none", "null", "nil", "undefined", "unset", "empty", "masked", "hidden":
		return fillMeInWord
	case "dummy", "fake", "mock", "sample", "demo", "test", "testing", "dev", "development", "local", "localhost",
		"insecure", "unsafe", "default":
		return telltaleWord
	case "password", "passw0rd", "passwd", "passphrase", "pass", "pwd", "pw", "secret", "s3cret", "s3cr3t", "token",
		"key", "api", "auth", "access", "refresh", "session", "jwt", "client", "app", "db", "database", "user", "name",
		"root", "admin", "guest", "my", "some", "the", "a", "top", "super", "very", "long", "strong", "secure",
		"random", "string", "value", "foo", "bar", "baz", "abc", "qwerty", "letmein", "postgres", "postgresql",
		"mysql", "mariadb", "redis", "mongo", "mongodb", "minio", "rabbit", "rabbitmq", "elastic", "neo4j", "keycloak",
		"grafana", "airflow", "sail", "homestead", "docker", "keyboard", "cat", "true", "false", "yes", "no", "not",
		"on", "off", "set", "is", "required", "optional", "basic", "bearer", "x", "oauth", "developer",
		"wordpress", "localstack", "elasticsearch", "opensearch", "clickhouse", "nextcloud", "prometheus", "cassandra":
		return stockWord
	}
	return ownWord
}

// placeholder reports whether a value only asks to be filled in.
func placeholder(value string) bool {
	if reference(value) || declaredSample(value) {
		return true
	}
	for start, end := range words(value) {
		if stockOf(strings.ToLower(value[start:end])) == fillMeInWord {
			return stockPhrase(value, "")
		}
	}
	return false
}

// standIn reports whether a value is a placeholder or a development default.
// The project's own words, in lower case, count as everybody's do.
func standIn(value, ownWords string) bool {
	return reference(value) || declaredSample(value) || stockPhrase(value, ownWords)
}

// stockPhrase reports whether a value is put together as placeholders and defaults are.
func stockPhrase(value, ownWords string) bool {
	if len(value) > 100 {
		return false
	}
	value = strings.TrimSuffix(value, "!") // which satisfies a demand for a symbol
	lower := strings.ToLower(value)
	switch lower {
	case "p4ss", "p@ss", "p@ssword", "p@ssw0rd", "p@55w0rd", "pa$$word", "pa$$w0rd", "yourstrong@passw0rd":
		return true
	}
	if (len(value) < 20 || hex.holds(value)) && monotonous(value) {
		return true
	}
	if !phrasal.holds(value) {
		return false
	}
	if stockOf(lower) != ownWord || plain.Listed(ownWords, lower) {
		return true
	}
	// Someone who takes the trouble of a number or of capitals means it as a password.
	if !plainNumbers(value) {
		return false
	}
	allStock := true
	telltale := false
	humps := 0 // capitalised words
	for start, end := range words(value) {
		w := lower[start:end]
		if digits.has(w[0]) {
			continue
		}
		if capital.has(value[start]) && !allCaps(value[start:end]) {
			humps++
		}
		telltale = telltale || stockOf(w) >= telltaleWord
		allStock = allStock && madeOf(w, ownWords)
	}
	return allStock && humps < 2 || telltale && !random(value)
}

// plainNumbers reports whether each number in a value only counts, or gives a size.
func plainNumbers(value string) bool {
	const counting = "1234567890"
	for start, end := range digits.runs(value, 1) {
		switch number := value[start:end]; number {
		case "2", "16", "32", "64", "256":
		default:
			numbered := len(number) == 1 && start > 0 && value[start-1] == '-' // as in secret-4
			if !numbered && !strings.HasPrefix(counting, number) {
				return false
			}
		}
	}
	return true
}

// madeOf reports whether a word is stock words and the project's run together,
// as mysecretpassword is.
func madeOf(w, ownWords string) bool {
	if len(w) > 60 {
		return false
	}
	reached := uint64(1) // a bit for each length at which w can be cut
	for i := 0; reached>>i != 0 && i < len(w); i++ {
		if reached>>i&1 == 0 {
			continue
		}
		for end := i + min(2, len(w)); end <= min(len(w), i+32); end++ {
			if stockOf(w[i:end]) != ownWord || plain.Listed(ownWords, w[i:end]) {
				reached |= 1 << end
			}
		}
	}
	return reached>>len(w)&1 != 0
}
