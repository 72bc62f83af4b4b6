package effect

import (
	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

const opensslValues = "-in -out -key -keyout -inkey -subj -days -newkey -algorithm -pkeyopt -name " +
	"-passin -passout -config -inform -outform"

// credentialPrograms make keys and decrypt files, or only seem to print a credential.
var credentialPrograms = []program{
	{names: "firebase", verb: "functions:secrets:get", is: Opaque, example: "firebase functions:secrets:get KEY"},
	{names: "talosctl omnictl", verb: "kubeconfig", is: Opaque, example: "talosctl kubeconfig"},
	{names: "kind", verb: "export", is: Opaque, example: "kind export kubeconfig"},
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

	{names: "gcloud az", verb: "** get-credentials", is: Opaque, example: "az aks get-credentials"},
	{names: "ansible-vault sops dotenvx", verb: "decrypt", is: Opaque, example: "ansible-vault decrypt vault.yml"},
	{
		names: "gpg gpg2", needs: "--export-secret-keys --export-secret-subkeys", values: "-o --output --export",
		does: exportKey, example: "gpg --export-secret-keys",
	},
	{
		names: "gpg gpg2 age rage", needs: "-d --decrypt", values: "-o -i --output --identity", does: decrypt,
		example: "gpg -d secrets.gpg",
	},
}

// decrypt prints a file, whose name alone tells whether it holds secrets.
func decrypt(u *use) {
	if namesSecrets(u.operand(0).Text) {
		u.add(Effect{Kind: Reveal, What: "a file of secrets"})
	} else {
		u.add(Effect{Kind: Print, Path: shell.Word{Text: shell.Hole}})
	}
	u.outputTo("-o --output")
}

func namesSecrets(file string) bool {
	return intent.Split(file).Has("env secret secrets password passwords credentials creds token key vault")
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
