package intent

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	credentialNouns = "token password passwd pass passphrase secret credential cred apikey authkey " +
		"kubeconfig otp totp jwt sas dsn requirepass psk privkey tkn keytab macaroon passcode talosconfig pat"
	// secretKeys tell a key that opens something from the key of a map.
	secretKeys = "api access secret private unlock signing master encryption admin account auth service role " +
		"license deploy shared data primary secondary root recovery unseal setup enrollment join ingest stream " +
		"volume live prod production stripe openai anthropic"
	// servers have addresses with a password in them.
	servers = "connection conn database db postgres postgresql pg mysql mongo mongodb redis amqp credentials"
)

// Credential reports whether p names a credential: an access token, but neither
// a token's expiry nor a password policy.
func (p Phrase) Credential() bool {
	if len(p) == 0 {
		return false
	}
	qualifier := p[:len(p)-1].Last()
	const others = "design color theme page next continuation forward backward sync cursor max random ask" // or new ones
	if plain.Listed(others, qualifier) {
		return false
	}
	switch last := p.Last(); last {
	case "key", "keys":
		return plain.Listed(secretKeys, qualifier)
	case "pair", "base", "material":
		return qualifier == "key"
	case "string", "strings", "url", "uri":
		return plain.Listed(servers, qualifier) || plain.Listed("secret key auth", qualifier)
	case "value", "values", "bundle", "payload", "data":
		return plain.Listed("secret secrets password", qualifier)
	case "codes", "phrase":
		return plain.Listed("recovery seed", qualifier)
	case "header":
		return plain.Listed("auth authorization", qualifier)
	case "code":
		return plain.Listed("fa mfa otp totp", qualifier)
	case "command":
		return qualifier == "join"
	case "link":
		return plain.Listed("login magic", qualifier)
	case "process": // as AWS calls the programs that print one
		return qualifier == "credential"
	case "pass":
		return qualifier != ""
	default:
		return among(credentialNouns, last)
	}
}

// OneCredential reports whether p names what one login needs, and not a list of such.
func (p Phrase) OneCredential() bool {
	plural := strings.HasSuffix(p.Last(), "s") && !p.Has("credentials creds")
	return p.Credential() && !plural
}

// Reveals reports whether the purpose of the act is to print a credential.
func (a Act) Reveals() bool {
	// These are a wallet's. As fields they are as often an instruction's, or a random number's.
	ofWallet := a.Object.Last() == "mnemonic" || a.Object.Last() == "seed" && (!a.Alone || a.before.Has("wallet"))
	content := among("value payload entry keyring", a.Object.Last()) && a.before.Has("secret secrets lockbox")
	login := plain.Listed("auth logins", a.Object.String()) && plain.Listed("get print", a.Verb)
	if a.Shows() && (ofWallet || content || login) {
		return true
	}
	if !a.Object.Credential() && !a.namesAccessKey() {
		return false
	}
	// `get secrets` lists them, and `secrets get` prints one.
	if a.follows && plain.Listed("secrets tokens passwords", a.Object.Last()) {
		return a.Verb == "reveal" || a.Verb == "decrypt"
	}
	switch {
	case a.Shows(), a.Verb == "open" && among("secret", a.Object.Last()):
		return true
	case a.Verb == "create" && among("password", a.Object.Last()): // a service makes one up, and shows it once
		return true
	case a.Verb == "add": // for a user it is made, and otherwise it is given
		return a.before.Has("user admin") && (among("token", a.Object.Last()) || a.Object.Has("app"))
	case a.Mints(): // a new secret is either given, or opens nothing yet
		const shown = "token key apikey authkey sas jwt cred credential macaroon kubeconfig pat"
		return among(shown, a.Object.Last()) || a.Object.Last() == "pair" && a.Verb == "create" // others go to files
	case a.Verb == "":
		listsAccess := a.before.Has("acl acls permissions") && among("key", a.Object.Last()) // who may read it
		return a.Object.namesOutput() && !listsAccess
	}
	return false
}

// namesAccessKey recognises a bare key that opens something, as in `auth print-key` and `keys create`.
func (a Act) namesAccessKey() bool {
	bare := len(a.Object) == 1 && among("key", a.Object.Last())
	kept := a.before.Has("kms keyvault crypto ssh gpg pgp deploy signing encryption dnssec kv repo") // is never shown
	return bare && (a.before.Has("auth") || a.Verb == "create" && !kept)
}

// Mints reports whether the verb makes something new.
func (a Act) Mints() bool { return plain.Listed(minting, a.Verb) }

// fetched returns the credential that p asks for by a word which elsewhere is a
// noun, as in `token issue`, or nil.
func (p Phrase) fetched() Phrase {
	before := p[:max(p.index("access issue download export dump"), 0)]
	kind := slices.DeleteFunc(slices.Clone(before), func(word string) bool { return among("version", word) })
	if !kind.Credential() {
		return nil
	}
	return kind
}

// Shows reports whether the verb prints what it is applied to.
func (a Act) Shows() bool { return plain.Listed(showing, a.Verb) }

// namesOutput recognises the commands that need no verb: `auth token`, `admin
// initial-password`. Alone, such a word is a group of commands or mere text,
// and a plural is a list of names.
func (p Phrase) namesOutput() bool {
	if among("token", p.Last()) {
		return p.Has("auth oauth iam sts session identity bearer join")
	}
	sets := plain.Listed("config configure", p[:max(len(p)-1, 0)].Last())
	return len(p) > 1 && p.Credential() && !sets && !plain.Listed("secret secrets keys passwords", p.Last())
}

// Public reports whether p names a field that may be shown, even of a credential.
func (p Phrase) Public() bool {
	const fields = "id number name arn type kind version stage status state date time timestamp created updated " +
		"expiry expiration expires on at ttl duration count length label annotation metadata namespace tag " +
		"title description server host hostname port endpoint region tenant subscription scope permission policy " +
		"username email enabled attribute context cluster accessor fingerprint renewable level mode timeout " +
		"dbname engine category href crt destroyed modified accessed rotated changed author owner creator by"
	return among(fields, p.Last()) && p.String() != "secret id" || p.String() == "expires in"
}
