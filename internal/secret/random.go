package secret

import "sync"

// followers lists, for each letter, those that commonly follow it in English and in code.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklorstu", "abdeilorstuy", "abcdefgilmnopqrstvwxy", "aefilortuy",
	"aeghilnorsu", "aeiortu", "abcdefglmnoprstvxz", "aosu", "aeis", "adeilopstuy", "abeimopsuy",
	"acdefgiklnopstuvy", "abcdfgiklmnoprstuvwx", "adehiloprstuwy", "lu", "acdefgiklmnoprstuvy", "acehiklmopqrstuwy",
	"acehilmoprstuy", "abcdefgilmnprst", "aeio", "adehinors", "aceipty", "enops", "aeio",
}

var (
	usualOnce sync.Once
	usualNext [128]uint64 // for each letter, a bit for those that commonly follow it
)

func buildUsual() {
	const toCapital = 'a' - 'A'
	for i, list := range followers {
		for _, b := range []byte(list) {
			usualNext['a'+i] |= 1 << (b % 64) // a hump is unusual
			usualNext['A'+i] |= 1<<(b%64) | 1<<((b-toCapital)%64)
		}
	}
}

// pairsIn counts the pairs of neighbours in a text, and those of them that are
// usual. It counts none in another script, of which the table knows nothing.
func pairsIn(text string) (pairs, usual int) {
	const separators = dash | underscore | dot | slash | colonSign | space
	usualOnce.Do(buildUsual)
	before := byte(' ')
	for _, c := range []byte(text) {
		if c >= 0x80 {
			return 0, 0
		}
		both := classOf[before] | classOf[c]
		pairs += oneIf(both&separators == 0) &^ oneIf(classOf[before]&classOf[c] == digits)
		usual += int(usualNext[before]>>(c%64)) & oneIf(c >= 'A')
		before = c
	}
	return pairs, usual
}

// oneIf compiles to no branch, which on random text would be mispredicted.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// random reports whether a value is unlike words and numbers: whether many of
// its neighbouring characters are seldom seen together.
func random(value string) bool {
	value = value[:min(len(value), 256)]
	pairs, usual := pairsIn(value)
	odd := pairs - usual
	if odd < 4 || 5*odd < 2*pairs {
		return false
	}
	return 3*usual <= len(value) || !readable(value) // words take more usual pairs than that
}

// readable reports whether half of a value is words, as of pkcs8P224PrivateKey.
func readable(value string) bool {
	inWords := 0
	for start, end := range words(value) {
		w := value[start:end]
		if len(w) < 3 || !small.has(w[1]) || hex.holds(w) {
			continue
		}
		// A long word in camel case may have an unusual pair.
		slack := oneIf(len(w) > 5 && (capital.has(w[0]) || capital.at(value, end)))
		if pairs, usual := pairsIn(w); pairs <= usual+slack {
			inWords += len(w)
		}
	}
	return 2*inWords > len(value)
}

// wordy reports whether a value is words with no number among them.
func wordy(value string) bool { return !digits.occursIn(value) && !random(value) }

// monotonous reports whether text mostly repeats or counts: 0000, 1234, abab.
func monotonous(text string) bool {
	fresh := 0
	enough := (4*(len(text)-2) + 9) / 10
	for i := 2; i < len(text) && fresh < enough; i++ {
		fresh += oneIf(text[i]-text[i-1] >= 2) & oneIf(text[i] != text[i-2])
	}
	return fresh < enough
}

// drawn reports whether a value was drawn at random, and is no manual's sample.
func drawn(value string) bool { return random(value) && !sample(value) }

// generated reports whether a value is a random one of at least least bytes.
func generated(value string, least int) bool {
	return len(value) >= least && unbroken.holds(value) && random(value)
}
