package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Judge tells the credentials among a project's settings from its plain configuration.
type Judge struct {
	// Project is the project's name. A password that is made of it is a development default.
	Project string

	// Published, if set, returns the values in the project's templates, which are no secret.
	Published func() []string

	// Wary also counts defaults, very short values and stray words. They are not
	// worth masking everywhere, but a file that holds them is not for showing.
	Wary bool
}

// Secret is a credential in a file or a variable.
type Secret struct {
	Name       string // "DB_PASSWORD": letters, digits, _ and -
	Text       string
	Start, End int

	// Weak marks a value that ordinary text may hold by chance. It is masked
	// only beside its name.
	Weak bool
}

// Secrets returns the credentials in a file that is meant to hold some, in order.
func (j Judge) Secrets(text string) []Secret {
	settings := Settings(text)
	return j.secretsAmong(settings, [][]Setting{settings}, nil)
}

// secretsAmong returns the credentials in some settings of the files, as far as they pass a sieve.
func (j Judge) secretsAmong(some []Setting, files [][]Setting, wanted *sieve) []Secret {
	var secrets []Secret
	for _, s := range some {
		if wanted.passes(s.Text, MinLength) {
			secrets = append(secrets, j.candidates(s)...)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(s Secret) bool { return !wanted.passes(s.Text, MinLength) })
	if len(secrets) == 0 {
		return nil
	}
	own := j.ownWords(slices.Concat(files...))
	var published []string
	if j.Published != nil {
		published = j.Published()
	}
	return slices.DeleteFunc(secrets, func(s Secret) bool {
		// A random value is in a template by mistake, as after `cp .env .env.example`.
		if drawn(s.Text) || literal(s.Text) || len(tokens(s.Text)) > 0 {
			return false
		}
		if slices.ContainsFunc(published, func(value string) bool { return givesDefault(value, s.Text) }) {
			return true
		}
		if j.Wary {
			return placeholder(s.Text)
		}
		return len(s.Text) < gram || standIn(s.Text, own)
	})
}

// givesDefault reports whether a template's value is the text, or has it as a
// URL's password or as a variable's fallback.
func givesDefault(value, text string) bool {
	return value == text || contains(value, ":"+text+"@", ":-"+text+"}")
}

// ownWords lists, in lower case, the project's name and its harmless values:
// DB_USER=shop makes DB_PASSWORD=shop a default.
func (j Judge) ownWords(settings []Setting) string {
	own := j.Project
	for _, s := range settings {
		short := s.Name != "" && !strings.EqualFold(s.Name, "value") && len(s.Text) < 32 && len(own) < 2000
		if short && word.holds(s.Text) && !random(s.Text) && !credentialName(s.Name) {
			own += " " + s.Text
		}
	}
	parts := strings.FieldsFunc(own, func(r rune) bool { return r == '-' || r == '_' })
	return strings.ToLower(own + " " + strings.Join(parts, " "))
}

// candidates returns a setting's value if it may be a credential, or else those within it.
func (j Judge) candidates(s Setting) []Secret {
	if reference(s.Text) && !literal(s.Text) {
		return j.fallback(s)
	}
	h := hintOf(s.Name)
	if !compound(s.Text) && j.whole(s, h) {
		// Words are as likely to be the name of a secret that is kept elsewhere.
		sure := h == passwordName || h == tokenName && allCaps(s.Name)
		weak := plainWord(s.Text) || wordy(s.Text) && (!sure || caption(s.Text))
		return []Secret{{cmp.Or(s.Name, token), s.Text, s.Start, s.End, weak}}
	}
	if from, to := loginPassword(s.Text); from < to {
		return []Secret{{cmp.Or(s.Name, password), s.Text[from:to], s.Start + from, s.Start + to, false}}
	}
	if len(s.Text) < shortestToken && !compound(s.Text) {
		return nil
	}
	var secrets []Secret
	local := contains(s.Text, "@localhost", "@127.0.0.1")
	for _, m := range formOnly.find(s.Text, strict) {
		text := s.Text[m.Start:m.End]
		// A comment often shows how to reach a local service.
		example := s.Disabled && !j.Wary && m.Kind == urlPassword && len(urls(s.Text, careful)) == 0
		if !example && (!local || !standIn(text, "")) {
			name := cmp.Or(s.Name, m.Kind)
			secrets = append(secrets, Secret{name, text, s.Start + m.Start, s.Start + m.End, plainWord(text)})
		}
	}
	if from, to := hookKey(s); from < to && secrets == nil {
		return []Secret{{s.Name, s.Text[from:to], s.Start + from, s.Start + to, false}}
	}
	return secrets
}

// literal reports whether a value that starts like a variable is a password, as $unshine2024 is.
func literal(value string) bool {
	field := plain.HasPrefix(value, "${", "$(", "$env:", "%(") || hasSuffix(value, "}", "]")
	return among(byteAt(value, 0), "$%(#") && !field && chosen(value) && !allCaps(value) && !passwordHash(value)
}

// hookKey returns the bounds of the key with which the address of a hook ends, however short it is.
func hookKey(s Setting) (start, end int) {
	end = len(strings.TrimSuffix(s.Text, "/"))
	start = word.start(s.Text, end)
	hook := strings.Contains(strings.ToLower(s.Name), "hook") && strings.HasPrefix(s.Text, "https://")
	if key := s.Text[start:end]; !hook || s.Text[start-1] != '/' || len(key) < MinLength || !random(key) {
		return 0, 0
	}
	return start, end
}

// fallback returns the credential in ${NAME:-value}, if that is no default.
func (j Judge) fallback(s Setting) []Secret {
	before, value, _ := strings.Cut(strings.TrimSuffix(s.Text, "}"), ":-")
	if !strings.HasPrefix(before, "${") || !generated(value, 12) && !punctuated(value) {
		return nil
	}
	start := s.Start + len(before+":-")
	return j.candidates(Setting{s.Name, value, start, start + len(value), s.Disabled})
}

// loginPassword returns the bounds of the password in a login that is no URL,
// such as user:password@tcp(host) or user/password@host.
func loginPassword(value string) (start, end int) {
	start = word.end(value, 0) + 1
	end = strings.LastIndexByte(value, '@')
	if start >= end || !among(value[start-1], ":/") || value[start] == '/' {
		return 0, 0
	}
	if pass := value[start:end]; !chosen(pass) && !generated(pass, 8) || strings.HasPrefix(value[end:], "@sha256:") {
		return 0, 0
	}
	return start, end
}

// formOnly knows no values.
var formOnly *Redactor

// compound reports whether a value has parts, of which only some are secret: an
// address, a connection string, an armoured key or a JSON object.
func compound(value string) bool {
	pairs := strings.Count(value, "=") > 1 && strings.Contains(value, ";") && !random(value[:until(value, 0, "=")])
	return pairs || contains(value, "://", "-----BEGIN") || strings.HasPrefix(value, `{"`)
}

// whole reports whether a setting's name and value suggest that all of it is a credential.
func (j Judge) whole(s Setting, h hint) bool {
	var likely bool
	switch {
	case h == harmlessName, public(s.Text), lookupKey(s.Name) && !generated(s.Text, 20):
		return false
	case s.Name == "" && !s.Disabled && j.Wary:
		likely = alnum.occursIn(s.Text) && s.Text[0] != '[' // which opens a section
	case h == noHint:
		key := s.Text
		if user, rest, ok := strings.Cut(key, ":"); ok && word.holds(user) && !hex.holds(rest) { // a login, not a digest
			key = rest
		}
		likely = len(key) >= 20 && padded.holds(key) && random(key) && !identifier(s.Name, key) || punctuated(key)
	case s.Disabled && strings.Contains(s.Text, " "):
		return false // a remark that looks like a setting: "# Token: ask the team"
	case h != passwordName && remark(s.Text):
		return false
	case h == keyName:
		key := hasSuffix(strings.ToLower(s.Name), "key")
		likely = random(s.Text) || punctuated(s.Text) || key && (len(s.Text) >= 8 || j.Wary)
	default:
		setting := hostName(s.Text) || quantity(s.Text) || stockPhrase(s.Text, "")
		likely = h == passwordName || !setting || j.Wary && lastWordTells(s.Name)
	}
	return likely && !location(s.Text) && !plain.Listed(switches, strings.ToLower(s.Text))
}

// switches are the values of a setting that only turns something on, as USE_AUTH does.
const switches = "true false yes no on off enabled disabled required optional basic bearer oauth oauth2 jwt include omit"

// remark reports whether a value says how to get a credential, or is the name of a thing, as shop-tls-cert is.
func remark(value string) bool {
	verb := strings.ToLower(value[:until(value, 0, " -")])
	advice := len(verb) < len(value) && plain.Listed("ask get see generate", verb) && !random(value)
	return advice || wordy(value) && hasSuffix(value, "-cert", "-tls", ".sid")
}

// lastWordTells reports whether a name ends in a word that means nothing but a credential.
func lastWordTells(name string) bool {
	return hasSuffix(strings.ToLower(name), "key", "secret", "token")
}

// plainWord reports whether a value is so short a word or number that any text may hold it.
func plainWord(value string) bool {
	return len(value) < 8 && (digits.holds(value) || letters.holds(value) && !random(value))
}
