package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

const opensslValues = "-in -out -key -keyout -inkey -subj -days -newkey -algorithm -pkeyopt -name -passin -passout -config -inform -outform"

// credentialPrograms make keys or print stored credentials.
var credentialPrograms = []program{
	{names: "openssl", verb: "genrsa|genpkey|gendsa|ecparam", whole: true, values: opensslValues, does: generateKey},
	{names: "openssl", verb: "rsa|pkey|ec|dsa|pkcs8|pkcs12|enc|base64", whole: true, values: opensslValues, does: convertKey},
	{names: "openssl", whole: true, values: opensslValues, does: certify},
	{names: "ssh-keygen", values: "-f -t -b -C -N -P -R -F -m -E -s -I -n", unless: "-l -y -e -R -F -L -B -s -Y", does: sshKeygen},
	{names: "age-keygen", values: "-o --output", unless: "-y", does: generateKey},

	{names: "gh glab", verb: "auth token", is: Reveal, what: "the stored access token"},
	{names: "gh glab", verb: "auth status", needs: "-t --show-token", is: Reveal, what: "the stored access token"},
	{names: "gcloud", verb: "auth ** print-access-token|print-identity-token", is: Reveal, what: "a Google Cloud token"},
	{names: "gcloud", verb: "secrets versions access", is: Reveal, what: "a Google Cloud secret"},
	{names: "aws", verb: "configure get *secret*|*token", values: "--profile --region", is: Reveal, what: "an AWS credential"},
	{names: "aws", verb: "configure export-credentials", values: "--profile --region", is: Reveal, what: "an AWS credential"},
	{names: "aws", verb: "* get-secret-value|get-login-password|get-session-token", values: "--profile --region", is: Reveal, what: "an AWS secret"},
	{names: "aws", verb: "ssm get-parameter*", needs: "--with-decryption", values: "--profile --region", is: Reveal, what: "an AWS secret"},
	{names: "az", verb: "account get-access-token", is: Reveal, what: "an Azure token"},
	{names: "az", verb: "keyvault secret show", is: Reveal, what: "a Key Vault secret"},
	{names: "heroku", verb: "auth:token", is: Reveal, what: "the Heroku token"},
	{names: "fly flyctl", verb: "auth token", is: Reveal, what: "the Fly.io token"},
	{names: "npm pnpm yarn", verb: "config get *_authToken", is: Reveal, what: "the registry token"},
	{names: "security", verb: "find-generic-password|find-internet-password", needs: "-w -g", is: Reveal, what: "a keychain password"},
	{names: "security", verb: "dump-keychain", needs: "-d", is: Reveal, what: "the keychain"},
	{names: "secret-tool", verb: "lookup", is: Reveal, what: "a keyring password"},
	{names: "pass gopass", verb: "show", unless: "-c --clip", is: Reveal, what: "a stored password"},
	{names: "op", verb: "read", unless: "-o --out-file", is: Reveal, what: "a 1Password secret"},
	{names: "vault", verb: "kv get", is: Reveal, what: "a Vault secret"},
	{names: "vault", verb: "print token", is: Reveal, what: "the Vault token"},
	{names: "gpg gpg2", needs: "--export-secret-keys --export-secret-subkeys", values: "-o --output --export", does: exportKey},
	{names: "kubectl oc", verb: "config view", needs: "--raw", values: kubectlValues, is: Reveal, what: "the cluster credentials"},
	{names: "kubectl oc", verb: "get secret|secrets|secret/*", values: kubectlValues + "-o --output", does: kubeSecret},
}

func generateKey(u *use) {
	if file, ok := u.value("-out -o --output"); ok {
		u.add(Effect{Kind: Replace, Flags: Generated, Path: file})
	}
}

func convertKey(u *use) {
	public := u.has("-pubout -pubin -nokeys -noout") && (!u.has("-text") || u.has("-pubin"))
	if !public {
		u.show(u.all("-in"), Effect{Flags: when(u.has("-d"), Decodes), Filter: garble})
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

func kubeSecret(u *use) {
	format := u.text("-o --output")
	if slices.Contains([]string{"yaml", "json"}, format) || strings.Contains(format, ".data") || strings.Contains(format, shell.Hole) {
		u.add(Effect{Kind: Reveal, What: "a Kubernetes secret"})
	}
}
