package intent

import (
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	credentialNouns = "token password passwd pass passphrase secret credential cred apikey authtoken accesstoken " +
		"kubeconfig otp totp jwt sas dsn requirepass"
	// secretKeys tell a key that opens something from the key of a map.
	secretKeys = "api access secret private unlock signing master encryption admin account auth service role " +
		"license deploy stripe openai anthropic"
	// servers have addresses with a password in them.
	servers = "connection database db postgres postgresql pg mysql mongo mongodb redis amqp credentials"
)

// Credential reports whether p names a credential: an access token, but neither
// a token's expiry nor a password policy.
func (p Phrase) Credential() bool {
	if len(p) == 0 {
		return false
	}
	qualifier := p[:len(p)-1].Last()
	if plain.Listed("design color theme page next continuation max random", qualifier) { // other tokens, or new ones
		return false
	}
	switch last := p.Last(); last {
	case "key", "keys":
		return plain.Listed(secretKeys, qualifier)
	case "pair", "base", "material":
		return qualifier == "key"
	case "string", "strings", "url", "uri":
		return plain.Listed(servers, qualifier) || qualifier == "secret" || qualifier == "key"
	case "value", "values", "bundle":
		return qualifier == "secret"
	case "process": // as AWS calls the programs that print one
		return qualifier == "credential"
	case "pass":
		return qualifier != ""
	default:
		return among(credentialNouns, last)
	}
}

// Reveals reports whether the purpose of the act is to print a credential.
func (a Act) Reveals() bool {
	authKey := a.Object.Last() == "key" && a.before.Has("auth") // `auth print-key`
	if !a.Object.Credential() && !authKey {
		return false
	}
	// `get secrets` lists them, and `secrets get` prints one.
	if a.follows && plain.Listed("secrets tokens passwords", a.Object.Last()) {
		return a.Verb == "reveal" || a.Verb == "decrypt"
	}
	switch {
	case a.Shows():
		return true
	case plain.Listed(minting, a.Verb): // a new password or secret is either given, or opens nothing yet
		return among("token key apikey pair sas jwt cred credential", a.Object.Last())
	case a.Verb == "":
		return a.Object.namesOutput()
	}
	return false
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
	return len(p) > 1 && p.Credential() && !plain.Listed("secret secrets keys passwords", p.Last())
}

// Public reports whether p names a field that may be shown, even of a credential.
func (p Phrase) Public() bool {
	const fields = "id number name arn type kind version stage status state date time timestamp created updated " +
		"expiry expiration expires on at ttl duration count length label annotation metadata namespace tag " +
		"title description server host hostname port endpoint region tenant subscription scope permission policy " +
		"username email enabled attribute context cluster accessor fingerprint renewable"
	return among(fields, p.Last()) && p.String() != "secret id"
}
