package effect

import (
	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

const opensslValues = "-in -out -key -keyout -inkey -subj -days -newkey -algorithm -pkeyopt -name " +
	"-passin -passout -config -inform -outform"

// credentialPrograms make keys, or print a credential without saying so. Those
// that say so, as `auth token` and `get-secret-value` do, are read by [unlisted].
var credentialPrograms = []program{
	{
		names: "kwallet-query", needs: "-r --read-password", is: Reveal, what: "a stored password",
		example: "kwallet-query -r db kdewallet",
	},
	{names: "lpass", verb: "show", needs: "--url --username --id --name", is: Opaque, example: "lpass show --url db"},
	{
		names: "openssl", verb: "genrsa|genpkey|gendsa|ecparam", whole: true, values: opensslValues, does: generateKey,
		example: "openssl genrsa -out a.key",
	},
	{
		names: "openssl", verb: "rsa|pkey|ec|dsa|pkcs8|pkcs12|enc|base64", whole: true, values: opensslValues,
		does: convertKey, example: "openssl rsa -in a.key",
	},
	{
		names: "openssl", whole: true, values: opensslValues, does: certify,
		example: "openssl req -keyout a.key -out a.crt",
	},
	{
		names: "ssh-keygen", values: "-f -t -b -C -N -P -R -F -m -E -s -I -n", unless: "-l -y -e -R -F -L -B -s -Y",
		does: sshKeygen, example: "ssh-keygen -f id_rsa",
	},
	{names: "age-keygen", values: "-o --output", unless: "-y", does: generateKey, example: "age-keygen -o key.txt"},

	{
		names: "gh glab", verb: "auth status", needs: "-t --show-token", is: Reveal, what: "the stored access token",
		example: "gh auth status -t",
	},
	{
		names: "gcloud", verb: "secrets versions access", values: gcloudValues, is: Reveal,
		what: "a Google Cloud secret", example: "gcloud secrets versions access 1",
	},
	{names: "gcloud az", verb: "** get-credentials", is: Opaque, example: "az aks get-credentials -n shop"},
	{
		names: "aws", verb: "* export-credentials|assume-role*", values: awsValues, is: Reveal,
		what: "an AWS credential", example: "aws sts assume-role",
	},
	{
		names: "az", verb: "** keys|connection-string|admin-key|query-key list|show", values: azValues, is: Reveal,
		what: "an Azure key", example: "az storage account keys list",
	},
	{
		names: "az", verb: "** list-keys|list-publishing-*|list-connection-strings|create-for-rbac", values: azValues,
		is: Reveal, what: "an Azure credential", example: "az redis list-keys",
	},
	{
		names: "npm pnpm yarn", verb: "config get *_authToken|*_auth|*_password|npmAuthToken", is: Reveal,
		what: "the registry token", example: "npm config get //registry.example.com/:_authToken",
	},
	{names: "npm", verb: "token create", is: Reveal, what: "a new registry token", example: "npm token create"},
	{
		names: "oc", verb: "whoami", needs: "-t --show-token", is: Reveal, what: "the cluster's token",
		example: "oc whoami -t",
	},
	{
		names: "pass gopass passage lpass rbw keyring secret-tool keepassxc-cli chamber berglas credstash",
		verb:  "show|get|read|lookup|access|otp", unless: "-c", is: Reveal, what: "a stored password",
		example: "pass show db",
	},
	{
		names: "pass gopass passage lpass rbw", verb: "rm|remove", is: DropCloud, what: "the stored password",
		does: named, example: "pass rm work/db",
	},
	{
		names: "pass gopass passage", verb: "*/*", unless: "-c", is: Reveal, what: "a stored password",
		example: "pass work/db",
	},
	{
		names: "docker-credential-desktop docker-credential-osxkeychain docker-credential-pass " +
			"docker-credential-secretservice docker-credential-wincred",
		verb: "get", is: Reveal, what: "a registry's password", example: "docker-credential-desktop get",
	},
	{
		names: "bw op", verb: "unlock|signin", needs: "--raw", is: Reveal, what: "a session's key",
		example: "bw unlock --raw",
	},
	{names: "bw", verb: "get|list item|items|notes", is: Reveal, what: "a Bitwarden item", example: "bw get item db"},
	{
		names: "op", verb: "read", unless: "-o --out-file", is: Reveal, what: "a 1Password secret",
		example: "op read op://app/db/password",
	},
	{names: "vault bao", verb: "kv get", is: Reveal, what: "a Vault secret", example: "vault kv get secret/db"},
	{
		names: "vault bao", verb: "read secret/*|kv/*|*/creds/*|*/static-creds/*|*/sts/*|*/data/*", is: Reveal,
		what: "a Vault secret", example: "vault read database/creds/app",
	},
	{
		names: "ansible-vault", verb: "view", is: Reveal, what: "an Ansible vault",
		example: "ansible-vault view vault.yml",
	},
	{
		names: "sops", verb: "decrypt", unless: "-i --in-place", is: Reveal, what: "a file of secrets",
		example: "sops decrypt prod.yaml",
	},
	{
		names: "sops", needs: "-d --decrypt", unless: "-i --in-place", is: Reveal, what: "a file of secrets",
		example: "sops -d prod.yaml",
	},
	{
		names: "gpg gpg2", needs: "--export-secret-keys --export-secret-subkeys", values: "-o --output --export",
		does: exportKey, example: "gpg --export-secret-keys",
	},
	{
		names: "gpg gpg2 age", needs: "-d --decrypt", values: "-o -i --output --identity", does: decrypt,
		example: "gpg -d secrets.gpg",
	},
}

// decrypt prints a file, whose name alone tells whether it holds secrets.
func decrypt(u *use) {
	name := intent.Split(u.operand(0).Text)
	if name.Has("env secret secrets password passwords credentials token key") {
		u.add(Effect{Kind: Reveal, What: "a file of secrets"})
	} else {
		u.add(Effect{Kind: Print, Path: shell.Word{Text: shell.Hole}})
	}
	u.outputTo("-o --output")
}

func generateKey(u *use) {
	if file, ok := u.value("-out -o --output"); ok {
		u.add(Effect{Kind: Replace, Flags: Generated, Path: file})
	}
}

func convertKey(u *use) {
	public := u.has("-pubout -pubin -nokeys -noout") && (!u.has("-text") || u.has("-pubin"))
	if !public {
		u.show(u.all("-in"), Effect{Flags: when(u.has("-d"), Decodes), Filter: unknownText})
	}
	if file, ok := u.value("-out"); ok {
		u.save(file, Generated)
	}
}

func certify(u *use) { u.each(Replace, Generated, u.all("-keyout -out")) }

func sshKeygen(u *use) {
	switch file, ok := u.value("-f"); {
	case ok && u.has("-p -c"):
		u.add(Effect{Kind: Edit, Path: file})
	case ok:
		u.add(Effect{Kind: Replace, Flags: Generated, Path: file})
	}
}

func exportKey(u *use) {
	u.add(Effect{Kind: Reveal, What: "a private key"})
	u.outputTo("-o --output")
}
