package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// reveals reports whether the purpose of a call is to print a credential.
func (l *line) reveals(act intent.Act) bool {
	switch {
	case act.Reveals(), l.opensStore(act), l.getsFromFile(act):
		return !l.sparesValue(act)
	case slices.ContainsFunc(l.flags, revealingFlag), l.selectsCredential(act), l.decrypts(act):
		return true
	case l.signsIn(act), l.unmasks(act):
		return true
	case act.Shows() && len(l.arguments) == 1 && l.words.Last() == "credentials": // db:show:root-credentials
		return true
	case act.Verb == "add" && act.Object.Has("token tokens") && len(l.after(act)) == 0:
		return l.has("ttl expires expires-in expiry") // only a new one is given a lifetime
	case l.has("show-values include-values include-value"):
		return act.Object.Credential()
	case act.Verb == "":
		return l.asksForCredential() || l.namedForToken() || l.namesEntry() || l.addressesCredential()
	}
	// `config get STRIPE_SECRET_KEY` prints a bare value, which no mask could tell from any other.
	ofCode := act.Object.Has("action function workflow pipeline job task route") // which may well be called refresh-token
	named := plain.Listed("get read print output", act.Verb) && l.namesCredential()
	return !ofCode && (named || act.Shows() && slices.ContainsFunc(l.after(act), isSecretEntry))
}

// sparesValue reports whether an operand names the file for a new key, a harmless
// field of an entry, or a harmless variable among the secrets.
func (l *line) sparesValue(act intent.Act) bool {
	operands := l.after(act)
	if act.Mints() {
		keyFile := func(w shell.Word) bool { return plain.Listed(".json .pem .p12 .key .txt", path.Ext(w.Text)) }
		return slices.ContainsFunc(operands, keyFile)
	}
	if act.Verb == "" || len(operands) == 0 {
		return false
	}
	last := operands[len(operands)-1].Text
	field := len(operands) > 1 && plain.Listed("title name user username url", last)
	// Alone and in lower case, mail_server is as likely the name of a password.
	variable := last == strings.ToUpper(last) || len(operands) > 1 && strings.Contains(last, "_")
	return field || variable && !strings.Contains(last, "/") && intent.Split(last).Public() && !l.namesCredential()
}

// decrypts recognises a program that is told to print an encrypted file of secrets.
func (l *line) decrypts(act intent.Act) bool {
	told := act.Verb == "decrypt" || l.has("decrypt") || len(l.title) > 1 && l.title.Last() == "cat"
	ofSecrets := func(a argument) bool { return path.Ext(a.Text) != "" && namesSecrets(a.Text) }
	return told && slices.ContainsFunc(l.arguments, ofSecrets) && len(l.after(act)) < 2 && !l.has("i in-place")
}

// selectsCredential reports whether an option picks a credential from the output.
func (l *line) selectsCredential(act intent.Act) bool {
	reads := act.Shows() || plain.Listed("info describe inspect list", act.Verb)
	reads = reads || act.Verb == "" && act.Object.Credential()
	if act.Shows() && (l.bare("auth") || l.bare("token") || l.bare("api-key")) {
		return true
	}
	return reads && slices.ContainsFunc(l.arguments, func(a argument) bool {
		return a.selects() && selectsCredential(a.Text)
	})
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
	if operands := l.operands(0); n == 2 && len(operands) == 2 && plain.Listed("password otp totp", whose.String()) {
		site := operands[1].Text // as in `password example.com`
		return !filekind.Source(site) && !strings.Contains(site, " ")
	}
	// A kubeconfig is as often merged into the user's own.
	whole := whose.String() == "kubeconfig" && l.has("raw stdout")
	if whole || plain.Listed("token jwt apikey", whose.String()) {
		return len(l.after(intent.Act{At: n})) == n-1 // with a file or a text beside it, it is only a word
	}
	if !plain.Listed("token password otp totp", names[n-2].String()) {
		return false
	}
	about := len(whose) == 1 && whose.Public() || whose.Has("capabilities check test usage whoami path")
	return !about && !whose.Known()
}

// unmasks recognises a listing that is told to keep its credentials in, and a key that is asked for whole.
func (l *line) unmasks(act intent.Act) bool {
	ofKey := l.words.Has("key") && (act.Shows() || l.words.Has("export dump"))
	if ofKey && (l.bare("private") || l.bare("secret")) {
		return true
	}
	includes := func(flag string) bool {
		first, rest, _ := strings.Cut(flag, "-")
		return plain.Listed("with include", first) && plain.Listed("secrets passwords private-key", rest)
	}
	lists := act.Shows() || plain.Listed("list ls describe info", act.Verb)
	return lists && (l.has("no-mask no-redact cleartext") || slices.ContainsFunc(l.flags, includes))
}

// revealingFlag recognises --reveal, --show-secrets and their like.
func revealingFlag(flag string) bool {
	if plain.Listed("reveal unmask unmasked unredacted with-decryption token-only", flag) {
		return true
	}
	words := intent.Split(strings.TrimPrefix(flag, "unsafe-"))
	shows := len(words) > 1 && plain.Listed("show print get reveal display expose", words[0])
	ofText := words.Last() == "tokens" // as a lexer or a language model has them
	return shows && !ofText && (words.Credential() || words.Last() == "sensitive")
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
	spelled := strings.ContainsAny(name, "_./@") || name != strings.ToLower(name)
	return spelled && !strings.Contains(name, " ") && holdsCredential(name)
}

// reveal adds that a credential is printed, unless the call keeps it off the screen.
func (u *use) reveal(what string) {
	l := u.line()
	const hiding = "clip clipboard copy names-only keys-only no-value no-values redact redacted mask masked metadata"
	if l.has(hiding) || l.narrowed() {
		return
	}
	file := l.value("o out output out-file outfile output-file")
	spelled := path.Ext(file) != "" || path.IsAbs(file) || strings.HasPrefix(file, ".") // shop/db is an entry's name
	spelled = spelled || len(file) > 1 && l.has("out-file outfile output-file")
	toFile := spelled && !strings.ContainsAny(file, "={") && file != "/dev/stdout"
	if !toFile {
		u.add(Effect{Kind: Reveal, What: what})
	}
}

// selects reports whether a's option picks fields from the output.
func (a argument) selects() bool {
	const selectors = "query q jq o output format template field fields attribute attributes property select " +
		"c column columns key extract"
	return plain.Listed(selectors, a.key) || a.key == "f" && isName(a.Text)
}

// narrowed reports whether an option picks only harmless fields from the output.
func (l *line) narrowed() bool {
	return slices.ContainsFunc(l.arguments, func(a argument) bool {
		if a.Text == "id" && l.program == "openstack" { // whose token is its own ID
			return false
		}
		_, reference, _ := strings.Cut(a.Text, "op://")
		return a.selects() && selectsPublic(a.Text) || intent.Split(path.Base(reference)).Public()
	})
}
