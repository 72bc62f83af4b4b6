package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// reveals reports whether the purpose of a call is to print a credential.
func (l *line) reveals(act intent.Act) bool {
	if act.Reveals() || l.opensStore() || slices.ContainsFunc(l.flags, revealingFlag) {
		return true
	}
	if l.has("show-values include-values include-value") && act.Object.Credential() {
		return true
	}
	reads := act.Shows() || plain.Listed("info describe inspect", act.Verb)
	if reads && intent.Split(l.value("key field fields property")).Credential() {
		return true
	}
	if act.Verb == "" && l.asksForCredential() {
		return true
	}
	// `config get STRIPE_SECRET_KEY` prints a bare value, which no mask could tell from any other.
	return plain.Listed("get read print output", act.Verb) && l.namesCredential()
}

// asksForCredential recognises a credential's noun in the place of a verb, with
// whose it is after it or not: `tunnel token shop`, `ocm token`, `oidc-token shop`.
func (l *line) asksForCredential() bool {
	names := append([]intent.Phrase{{l.title.Last()}}, l.names...)
	n := len(names)
	if n < 2 {
		return false
	}
	whose := names[n-1]
	if plain.Listed("token jwt", whose.String()) {
		return len(l.after(intent.Act{At: n})) == n-1 // with a file or a text beside it, it is only a word
	}
	if !plain.Listed("token password otp totp", names[n-2].String()) {
		return false
	}
	return !whose.Has("status capabilities check test accessor usage") && !whose.Known()
}

// opensStore recognises a program that is named for the secrets that it keeps, and is told to print.
func (l *line) opensStore() bool {
	const stores = "passw passbolt keepass secret vault creds keyring keychain keyctl oauth"
	if len(l.names) == 0 || !l.nameHolds(stores) || l.program == "vault" { // which also reads its own settings
		return false
	}
	prints := intent.Read(l.names[0]).Shows() || l.names[0].String() == "export"
	return prints && !slices.Concat(l.names...).Has("config status version policy public metadata")
}

// revealingFlag recognises --reveal, --show-secrets and their like.
func revealingFlag(flag string) bool {
	if plain.Listed("reveal unmask unmasked unredacted with-decryption token-only", flag) {
		return true
	}
	words := intent.Split(flag)
	shows := len(words) > 1 && plain.Listed("show print reveal display expose", words[0])
	return shows && (words.Credential() || words.Last() == "sensitive")
}

// namesCredential reports whether an operand is a variable that holds a credential.
func (l *line) namesCredential() bool {
	return slices.ContainsFunc(l.arguments, func(a argument) bool {
		operand := !a.attached && !plain.Listed(textKeys, a.key)
		return operand && credentialVariable(a.Text)
	})
}

// credentialVariable recognises API_TOKEN, dbPassword and github.token.
func credentialVariable(name string) bool {
	words := intent.Split(name)
	spelled := strings.ContainsAny(name, "_./") || name != strings.ToLower(name)
	return spelled && !strings.Contains(name, " ") && words.Credential() && !words.Has("public publishable")
}

// reveal adds that a credential is printed, unless the call keeps it off the screen.
func (u *use) reveal(what string) {
	l := readLine(u.Args)
	if l.has("clip clipboard copy") || l.narrowed() {
		return
	}
	file := l.value("o out output out-file outfile output-file")
	spelled := path.Ext(file) != "" || path.IsAbs(file) || strings.HasPrefix(file, ".") // shop/db is an entry's name
	toFile := spelled && !strings.ContainsAny(file, "={") && file != "/dev/stdout"
	if !toFile {
		u.add(Effect{Kind: Reveal, What: what})
	}
}

// narrowed reports whether an option picks only harmless fields from the output.
func (l *line) narrowed() bool {
	const selectors = "query q jq o output format template field fields attribute attributes property select " +
		"c column columns key"
	return slices.ContainsFunc(l.arguments, func(a argument) bool {
		if a.Text == "id" && l.program == "openstack" { // whose token is its own ID
			return false
		}
		return plain.Listed(selectors, a.key) && selectsPublic(a.Text)
	})
}

// selectsPublic reports whether an expression in jq, JMESPath, JSONPath or a Go
// template yields only fields that hold no credential, such as names and dates.
func selectsPublic(expression string) bool {
	stages := strings.Split(withoutIndexes(expression), "|")
	for len(stages) > 1 && reshapes(stages[len(stages)-1]) {
		stages = stages[:len(stages)-1]
	}
	rest := strings.TrimSpace(stages[len(stages)-1])
	if plain.Listed("keys keys_unsorted length type empty", rest) || strings.HasPrefix(rest, "keys(") {
		return true
	}
	if strings.Contains(rest, "select(") || strings.Contains(rest, "del(") { // these pass on whole objects
		return false
	}
	found := false
	for previous := ""; rest != ""; {
		end := strings.IndexAny(rest+" ", " ,:=(){}[]\"'+")
		field := rest[:end]
		mark := rest[end:min(end+1, len(rest))]
		rest = rest[end+len(mark):]
		switch {
		case field == "" || field[0] == '\\' || plain.Listed("range end", field):
		case plain.Listed(": = (", mark), previous == "range": // a label, a function, or what is looped over
		case strings.HasSuffix(field, ".") && plain.Listed(`{ [ "`, mark): // its fields follow
		case intent.Split(field[strings.LastIndexByte(field, '.')+1:]).Public():
			found = true
		default:
			return false
		}
		previous = field
	}
	return found
}

// reshapes recognises the stages of a pipeline that add nothing to what they are given.
func reshapes(stage string) bool {
	return plain.Listed("@csv @tsv @text sort unique first last", strings.TrimSpace(stage))
}

// withoutIndexes drops [], [0], [*] and [?filter], which pick items and not fields.
func withoutIndexes(expression string) string {
	var kept strings.Builder
	for {
		before, rest, found := strings.Cut(expression, "[")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		expression = rest
		if rest != "" && strings.IndexByte("]*?-0123456789", rest[0]) >= 0 {
			_, expression, _ = strings.Cut(rest, "]")
		} else {
			kept.WriteByte('[')
		}
	}
}
