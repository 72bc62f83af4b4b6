package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// longestValue bounds the work on each value, and on each address.
const longestValue = 8 << 10

// drawn reports whether a value was drawn at random, and is no manual's sample.
func drawn(value string) bool { return random(value) && !sample(value) }

// followers lists, for each letter, those that commonly follow it in English and in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklorstu", "abdeilorstuy", "abcdefgilmnopqrstvwxy", "aefilortuy",
	"aeghilnorsu", "aeiortu", "abcdefglmnoprstvxz", "aosu", "aeis", "adeilopstuy", "abeimopsuy",
	"acdefgiklnopstuvy", "abcdfgiklmnoprstuvwx", "adehiloprstuwy", "lu", "acdefgiklmnoprstuvy", "acehiklmopqrstuwy",
	"acehilmoprstuy", "abcdefgilmnprst", "aeio", "adehinors", "aceipty", "enops", "aeio",
}

// random reports whether a value is unlike words and numbers: whether many of
// its neighbouring characters are seldom seen together.
func random(value string) bool {
	var pairs, odd int
	for i := 1; i < min(len(value), 256); i++ {
		a := value[i-1]
		b := value[i]
		if a >= 0x80 || b >= 0x80 {
			return false // another script, of which the table knows nothing
		}
		if separator(a) || separator(b) || digits.has(a) && digits.has(b) {
			continue
		}
		pairs++
		if !usualPair(a, b) {
			odd++
		}
	}
	return odd >= 4 && 5*odd >= 2*pairs && !readable(value[:min(len(value), 256)])
}

// readable reports whether half of a value is words, as of pkcs8P224PrivateKey.
func readable(value string) bool {
	inWords := 0
	for w := range words(value) {
		usual := len(w) >= 3 && small.has(w[1])
		for i := 1; usual && i < len(w); i++ {
			usual = usualPair(w[i-1], w[i])
		}
		if usual && !hex.holds(w) {
			inWords += len(w)
		}
	}
	return 2*inWords > len(value)
}

func separator(c byte) bool { return among(c, "-_./: ") }

func usualPair(a, b byte) bool {
	if !letters.has(a) || !letters.has(b) {
		return false
	}
	hump := small.has(a) && capital.has(b)
	return !hump && among(b|0x20, followers[a|0x20-'a'])
}

// sample reports whether what looks like a credential only shows its form.
func sample(value string) bool {
	counts := monotonous(value) || oneOf(strings.Contains, strings.ToLower(value), "abcdefg 1234567 00000000")
	return counts || declaredSample(value)
}

// declaredSample is like [sample], but takes nobody's lazy password for one.
func declaredSample(value string) bool {
	if oneOf(strings.HasSuffix, value, documented) || len(value) > 2 && strings.Count(value, value[:1]) == len(value) {
		return true
	}
	return oneOf(strings.Contains, strings.ToLower(value),
		"example xxxxx placeholder redacted changeme your_ your- _here ... … *** ••• "+markerPrefix)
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

// reference reports whether a value stands for one that is kept elsewhere, as a
// variable, a template's field or a marker does.
func reference(value string) bool {
	if value == "" || value == "%s" || value == "%v" {
		return true
	}
	if name, ok := strings.CutPrefix(value, "$"); ok && dotted.holds(name) {
		return shouting(name) || !random(name)
	}
	const openings = "${ $( $env: #{ {{ <% %( %{ ** ... … • op:// ENC[ encrypted: " + markerPrefix
	if oneOf(strings.HasPrefix, value, openings) {
		return true
	}
	return among(value[0], "<{[(%`") && !random(strings.Trim(value, "<{[(%`)]}>"))
}

// The words of which placeholders and development defaults are made.
const (
	// One of these gives away a value that is otherwise plain words.
	fillMeIn = "your change changeme changethis changeit replace replaceme insert enter here todo tbd fixme xxx " +
		"none null nil undefined unset empty masked hidden"
	telltales = fillMeIn + " dummy fake mock sample demo test testing dev development local localhost " +
		"insecure unsafe default"

	// A value made of these alone is one that everybody uses.
	stockWords = "password passw0rd passwd passphrase pass pwd pw secret s3cret s3cr3t token key api auth access " +
		"refresh session jwt client app db database user name root admin guest my some the a top super very long " +
		"strong secure random string value foo bar baz abc qwerty letmein postgres postgresql mysql mariadb redis " +
		"mongo mongodb minio rabbit rabbitmq elastic neo4j keycloak grafana airflow sail homestead docker " +
		"keyboard cat true false yes no not on off set is required optional basic bearer x oauth " + telltales
)

// placeholder reports whether a value only asks to be filled in.
func placeholder(value string) bool {
	if reference(value) || declaredSample(value) {
		return true
	}
	for w := range words(value) {
		if plain.Listed(fillMeIn, strings.ToLower(w)) {
			return standIn(value, "")
		}
	}
	return false
}

// standIn reports whether a value is a placeholder or a development default.
// The project's own words, in lower case, count as everybody's do.
func standIn(value, ownWords string) bool {
	if reference(value) || declaredSample(value) || len(value) < 20 && monotonous(value) {
		return true
	}
	if plain.Listed("p@ssword p@ssw0rd p@55w0rd pa$$word pa$$w0rd yourstrong@passw0rd", strings.ToLower(value)) {
		return true
	}
	if len(value) > 100 || strings.ContainsFunc(value, isSymbol) {
		return false
	}
	stock := true
	telltale := false
	humps := 0 // capitalised words
	for w := range words(value) {
		if digits.has(w[0]) {
			continue
		}
		if capital.has(w[0]) && !shouting(w) {
			humps++
		}
		w = strings.ToLower(w)
		telltale = telltale || plain.Listed(telltales, w)
		stock = stock && madeOf(w, ownWords)
	}
	if plain.Listed(stockWords, strings.ToLower(value)) || plain.Listed(ownWords, strings.ToLower(value)) {
		return true
	}
	// Someone who takes the trouble of capitals or of a number means it as a password.
	return plainNumbers(value) && (stock && humps < 2 || telltale && !random(value))
}

func isSymbol(r rune) bool { return r >= 0x80 || !dotted.has(byte(r)) && r != ' ' }

// plainNumbers reports whether each number in a value only counts, or gives a size.
func plainNumbers(value string) bool {
	const counting = "1234567890"
	for w := range words(value) {
		if digits.has(w[0]) && !strings.HasPrefix(counting, w) && !plain.Listed("2 16 32 64 256", w) {
			return false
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
			if plain.Listed(stockWords, w[i:end]) || plain.Listed(ownWords, w[i:end]) {
				reached |= 1 << end
			}
		}
	}
	return reached>>len(w)&1 != 0
}

// hostName reports whether a value looks like the name of a host.
func hostName(value string) bool {
	top := value[strings.LastIndexByte(value, '.')+1:]
	return len(top) < len(value) && small.holds(top) && dotted.holds(value) && !random(value)
}

// location reports whether a value is a path or a URL, and so says where a credential is.
func location(value string) bool {
	if strings.Contains(value, "://") || strings.HasPrefix(value, "arn:") {
		return true
	}
	rooted := oneOf(strings.HasPrefix, value, "/ ./ ../ ~/") || strings.HasPrefix(value[min(1, len(value)):], `:\`)
	if oneOf(strings.HasSuffix, value, ".json .pem .key .txt .p8 .p12 .pfx .yml .yaml") {
		return true
	}
	return rooted && (!random(value) || !base64.holds(value) && strings.Count(value, "/") > 1)
}
