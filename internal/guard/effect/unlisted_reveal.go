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
	case act.Verb == "" && l.last().key == "--": // it hands them to a command
		return l.unmasks(act)
	case act.Reveals(), l.opensStore(act), l.getsFromFile(act):
		return !l.sparesValue(act)
	case l.unmasks(act), l.selectsCredential(act), l.decrypts(act), l.exportsKey(act), l.signsIn(act):
		return true
	case (act.Shows() || act.Verb == "info") && len(l.names) > 2 && plain.Listed("credentials password", l.words.Last()):
		return !l.words.Has("policy help docs") // `get addon credentials`
	case l.writesToScreen() && (act.Object.Credential() || act.Verb == "login" || act.Object.Last() == "identity"):
		return true
	case l.writesToScreen() && l.managesPasswords():
		return true
	case act.Verb == "add" && act.Object.Has("token tokens") && len(l.after(act)) == 0:
		return l.has("ttl expires expires-in expiry") // only a new one is given a lifetime
	case act.Verb == "":
		return l.asksForCredential() || l.namesEntry() || l.addressesCredential()
	}
	// `config get STRIPE_SECRET_KEY` prints a bare value, which no mask could tell from any other.
	// An action may well be called refresh-token.
	about := act.Object.Has("action function workflow pipeline job task route metadata")
	named := plain.Listed("get read print output", act.Verb) && l.namesCredential()
	return !about && (named || act.Shows() && slices.ContainsFunc(l.after(act), isSecretEntry))
}

// writesToScreen recognises an option that sends to the output what is otherwise saved.
func (l *line) writesToScreen() bool {
	return slices.ContainsFunc(l.arguments, func(a argument) bool {
		return a.Text == "/dev/stdout" || plain.Listed("- stdout", a.Text) && plain.Listed("o out output to", a.key)
	})
}

// looks reports whether the call only prints what a program or its service knows.
func (l *line) looks(act intent.Act) bool {
	if act.Verb == "" {
		return len(l.names) > 0 && !l.words.Has("run exec test check scan parse build deploy sync")
	}
	return act.Shows() || plain.Listed("list ls describe info inspect status", act.Verb)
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
	told = told || plain.Listed(".age .gpg .enc", path.Ext(l.value("d")))
	ofSecrets := func(file string) bool {
		ext := path.Ext(file)
		return ext != "" && namesSecrets(file) || plain.Listed(".ejson .eyaml .jwe .cred", ext)
	}
	ofValue := l.words.Has("kms transit") && act.Verb == "decrypt"
	toScreen := len(l.after(act)) < 2 && !l.has("i in-place")
	return told && toScreen && (ofValue || ofSecrets(l.input) || slices.ContainsFunc(shell.Texts(l.values()), ofSecrets))
}

// selectsCredential reports whether an option picks a credential from the output.
func (l *line) selectsCredential(act intent.Act) bool {
	return slices.ContainsFunc(l.arguments, func(a argument) bool {
		views := plain.HasPrefix(a.key, "view", "get", "show") && !isPlace(a.Text)
		return (views || a.selects() && l.looks(act)) && selectsCredential(a.Text)
	})
}

// asksForCredential recognises a credential's noun in the place of a verb, with
// whose it is after it or not: `tunnel token shop`, `db credentials`, `oidc-token shop`.
func (l *line) asksForCredential() bool {
	const about = "capabilities check test usage whoami path status sync configure config audit acl select insert " +
		"append budget balance supply price holders transfer strength helper expires introspect cost report limit " +
		"analyze estimate rules forgot resend enroll scan parse provider"
	names := append([]intent.Phrase{l.title}, l.names...)
	at := slices.IndexFunc(names, intent.Phrase.OneCredential)
	if at < 0 || at == 0 && len(l.title) < 2 {
		return len(names) == 3 && names[1].String() == "pass"
	}
	whose := slices.Concat(names[at+1:]...)
	if len(whose) == 1 && whose.Public() || whose.Known() || l.words.Has(about) || l.hasFlagWith("c expires") {
		return false
	}
	operands := l.operands(0)
	noun := names[at].Last()
	named := whose.Has("prod production live staging dev default main admin root")
	// First of all, these start a group of commands, unless what follows can only be a name.
	group := at <= 1 && len(names[at]) == 1 && !plain.Listed("token password otp totp", noun) || at == 0 && noun == "secret"
	switch {
	case noun == "kubeconfig": // with a file or an option for it, it is saved
		saved := l.hasFlagWith("merge save set force path") || slices.ContainsFunc(operands, isPath)
		return !saved && (!group || len(whose) == 0 || named)
	case group && len(whose) == 0:
		return plain.Listed("jwt apikey", noun) || l.has("profile") || slices.ContainsFunc(operands, isEntry)
	case group && (noun == "secret" || !named):
		return false
	}
	// With a file or a text beside it, it is only a word.
	isText := func(a argument) bool {
		return !a.configures() && (filekind.Source(a.Text) || isFile(a.Text) || a.key == "" && strings.Contains(a.Text, " "))
	}
	return len(names)-at <= 3 && !slices.ContainsFunc(l.arguments, isText)
}

// unmasks recognises an option that keeps credentials in the output.
func (l *line) unmasks(act intent.Act) bool {
	const (
		always   = "reveal unmask unmasked unredacted with-decryption token-only security-info show-key showkey showkeys"
		listings = "no-mask no-masking no-redact no-obfuscate no-censor cleartext"
		fields   = "token api-key credentials secrets sensitive dsn connection-string connection-url show-keys"
		values   = "values show plain plaintext decrypt decrypted decode stdout print"
	)
	ofSecrets := l.words.Has("secret secrets") || act.Object.Credential()
	ofProfile := len(l.names) == 0 && l.has("profile") && l.nameHolds("aws")
	signsIn := act.Verb == "login" || act.Verb == "" && (l.title.Has("login mfa") || ofProfile)
	ofStore := ofSecrets || l.has("list") || l.words.Has("env vars variable variables") ||
		slices.ContainsFunc(l.values(), isSecretEntry)
	return slices.ContainsFunc(l.arguments, argument.turnsMaskOff) || slices.ContainsFunc(l.flags, func(flag string) bool {
		words := intent.Split(strings.TrimPrefix(strings.TrimPrefix(flag, "unsafe-"), "insecure-"))
		hidden := words.Credential() || words.Has("sensitive secure") && !words.Has("case") ||
			ofStore && words.Has("value values")
		switch {
		case plain.Listed(always, flag), words.Has("unmask unredact unhide") && (hidden || words.Has("key keys")):
			return true
		case flag == "show" && act.Verb == "get" && act.At == 0 && len(l.arguments) == 2: // else get would show it anyway
			return true
		case hidden && plain.Listed("show print get reveal display expose dump plain", words[0]):
			return words.Last() != "tokens" // as a lexer or a language model has them
		case signsIn || plain.Listed("pull refresh", act.Verb):
			return plain.Listed("print printenv stdout export bare raw", flag) && l.bare(flag) && (ofSecrets || signsIn)
		case !l.looks(act), flag == "credentials" && act.Verb == "list" && l.keepsSecrets(): // which kind to list
			return false
		case ofSecrets && plain.Listed(values, flag), plain.Listed("auth password", flag) && act.Shows(),
			flag == "unsafe" && l.words.Has("config"):
			return l.bare(flag)
		case len(words) > 1 && plain.Listed("with include", words[0]):
			return hidden && l.bare(flag)
		case plain.Listed("decrypt decrypted private", flag):
			return l.words.Has("env vars variables") || l.words.String() == "config list"
		}
		told := act.Verb != "" || l.words.Has("whoami status dump console debug sql")
		return plain.Listed(listings, flag) || told && plain.Listed(fields, flag) && l.bare(flag)
	})
}

// turnsMaskOff recognises --hide-secrets=false.
func (a argument) turnsMaskOff() bool {
	words := intent.Split(a.key)
	return a.Text == "false" && words.Has("hide mask redact censor") && (words.Credential() || words.Has("sensitive"))
}

// exportsKey recognises a key that is asked for whole.
func (l *line) exportsKey(act intent.Act) bool {
	const keys = "key keys keytool wallet identity pgp gpg"
	if !l.words.Has(keys) || l.words.Has("i18n kv public pub") || l.hasFlagWith("public pub") {
		return false
	}
	exports := act.Verb == "" && l.words.Has("export dump download phrase")
	private := l.bare("private") || l.bare("secret") || l.hasFlagWith("unsafe unarmored unencrypted") || l.words.Has("private")
	return act.Verb == "reveal" || private && (exports || act.Shows()) || exports && l.words.Has("keytool wallet")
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
	spelled := isPath(shell.Word{Text: file}) // shop/db is an entry's name
	spelled = spelled || len(file) > 1 && l.has("out-file outfile output-file")
	toFile := spelled && !strings.ContainsAny(file, "={") && file != "/dev/stdout"
	if !toFile {
		u.add(Effect{Kind: Reveal, What: what})
	}
}

// selects reports whether a's option picks fields from the output.
func (a argument) selects() bool {
	const selectors = "query q jq o output format template field fields attribute attributes property select " +
		"c P column columns key extract output-format"
	return plain.Listed(selectors, a.key) || a.key == "f" && isName(a.Text) ||
		a.key == "path" && strings.LastIndexByte(a.Text, '/') == 0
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

// isPlace recognises what starts as only a path does.
func isPlace(text string) bool { return shell.IsAbs(text) || strings.HasPrefix(text, ".") }

func isPath(w shell.Word) bool { return isPlace(w.Text) || path.Ext(w.Text) != "" }
