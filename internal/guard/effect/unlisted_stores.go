package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file recognises the programs that keep or fetch credentials, and so need not say what they print.

// keepsSecrets recognises a program that keeps nothing else, and so does not say what it prints or removes.
func (l *line) keepsSecrets() bool {
	const (
		parts = "passw passbolt keepass enpass secret vault cred keyring keychain keystore kwallet kdbx oauth tkn totp"
		names = "passage rbw chamber berglas"
	)
	isStore := func(a argument) bool { return plain.Listed(".kdbx .psafe3 .opvault", path.Ext(a.Text)) }
	if plain.Listed(names, l.program) || l.managesPasswords() || slices.ContainsFunc(l.leading(), isStore) {
		return true
	}
	return l.nameHolds(parts) && l.program != "vault" // which also keeps its settings
}

// managesPasswords goes by the program's name, which "pass" also ends in some ordinary words.
func (l *line) managesPasswords() bool {
	const others = "bypass compass multipass overpass askpass sshpass chpass"
	if strings.HasPrefix(l.program, "pass") && !l.nameHolds("passenger passive passport passt passw") {
		return true
	}
	abbreviated := strings.HasPrefix(l.program, "pw") && l.nameHolds("safe man store")
	return abbreviated || l.nameEnds("pass pass-cli") && !l.nameEnds(others)
}

// keepsTokens recognises a program that signs in for others, and is asked about one account by its name.
func (l *line) keepsTokens(act intent.Act) bool {
	return l.nameEnds("auth") && len(l.arguments) == 2 && !act.Object.Known()
}

// opensStore recognises a store of secrets that is told to print. The program may be
// one, or have one among its subcommands.
func (l *line) opensStore(act intent.Act) bool {
	const verbs = "export dump lookup access pass otp totp code grep getall value peek resolve checkout env extract unseal"
	names := l.names
	if verb, _, _ := strings.Cut(l.value("command"), " "); verb != "" { // for its own shell
		names = []intent.Phrase{intent.Split(verb)}
	}
	isStore := len(names) > 1 && names[0].Has("vault lockbox secret secrets keychain keyring password") && len(names[0]) == 1
	if isStore && act.Verb != "get" { // `op vault get` describes one
		names = names[1:]
	} else if len(names) == 0 || !l.keepsSecrets() && !l.keepsTokens(act) {
		return false
	}
	prints := intent.Read(names[0]).Shows() || plain.Listed(verbs, names[0].String())
	about := slices.Concat(names...).Has("config status version policy public metadata insert append")
	return prints && !about && !l.has("c")
}

// getsFromFile recognises `get -f secrets.yml NAME`.
func (l *line) getsFromFile(act intent.Act) bool {
	file := path.Base(l.value("f file filename store"))
	stem := intent.Split(strings.TrimSuffix(file, path.Ext(file)))
	return act.Verb == "get" && act.At == 0 && len(l.after(act)) == 1 && stem.Credential()
}

// namesEntry recognises a password manager that is given an entry and no subcommand.
func (l *line) namesEntry() bool {
	if l.keepsSecrets() && len(l.names) == 0 && len(l.flags) < 3 && holdsCredential(l.value("e entry")) {
		return !l.has("p P") // by which it is given a new value
	}
	if !l.managesPasswords() || len(l.arguments) == 0 || l.has("c") {
		return false
	}
	hasVerb := slices.ContainsFunc(l.flags, func(flag string) bool {
		act := intent.Read(intent.Split(flag))
		return act.Verb != "" && !act.Shows()
	})
	entry := l.arguments[0]
	ext := path.Ext(entry.Text)
	file := ext != "" && len(ext) <= len(".json") && !isSite(entry.Text)
	return !hasVerb && len(entry.key) < 2 && strings.IndexAny(entry.Text, "./") > 0 && !file
}

// addressesCredential reports whether an operand is the address of a credential, or
// the path of one that is downloaded to the screen.
func (l *line) addressesCredential() bool {
	toScreen := l.last().Text == "-" && l.words.Has("download export")
	return slices.ContainsFunc(l.operands(0), func(w shell.Word) bool {
		return isSecretReference(w) || toScreen && isSecretEntry(w)
	})
}

// isEntry recognises a name such as shop/db, which is no file's.
func isEntry(w shell.Word) bool { return strings.Contains(w.Text, "/") && !isPath(w) }

// isSecretEntry recognises the path of a credential in a store, such as shop/db-password.
func isSecretEntry(w shell.Word) bool {
	const ofCode = "feature feat fix bugfix hotfix chore refactor docs doc src lib test tests" // branches and folders
	if scheme, _, ok := strings.Cut(w.Text, "://"); ok && intent.Split(scheme).Has("vault secrets keychain keyring") {
		return true
	}
	folder, name := path.Split(w.Text)
	if folder == "" || isURL(folder) || shell.IsAbs(folder) || intent.Split(folder).Has(ofCode) {
		return false
	}
	if plain.HasPrefix(folder, "secret/", "secrets/", "work/", "personal/") && isEntry(w) {
		return true
	}
	return holdsCredential(name) && !strings.HasSuffix(name, "s") && intent.Read(intent.Split(name)).Verb == ""
}

// isSecretReference recognises the address of a credential in a store, such as keeper://id/field/password.
func isSecretReference(w shell.Word) bool {
	scheme, rest, found := strings.Cut(w.Text, "://")
	return found && !strings.HasPrefix(scheme, "http") && intent.Split(path.Base(rest)).Credential()
}

// signsIn recognises a client of an identity provider that keeps nothing: it runs a grant,
// assumes a role, or is told to print what it gets as variables.
func (l *line) signsIn(act intent.Act) bool {
	if act.Verb != "" && act.Verb != "login" && !act.Shows() {
		return false
	}
	if act.Verb == "login" && l.words.Has("export") && l.last().Text == "-" {
		return true
	}
	const providers = "oidc oauth sso saml mfa issuer okta creds credentials"
	ofProvider := l.nameEnds("sso") || slices.Concat(l.title, intent.Split(strings.Join(l.flags, " "))).Has(providers)
	asVariables := intent.Split(l.value("format output o output-format")).Has("env environment export credentials process")
	asVariables = asVariables || l.bare("shell") || l.bare("export")
	prints := asVariables || len(l.names) > 0 && l.names[0].Has("process eval env export")
	ofAuth := len(l.names) == 2 && l.names[0].Has("auth") && l.names[1].Has("env export bearer header")
	grants := len(l.names) == 0 && l.has("grant-type") || strings.Contains(l.words.String(), "assume role")
	return grants || ofAuth || prints && ofProvider
}
