package filekind

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Class is the kind of secret that a file's name suggests.
type Class uint8

// The classes of secret.
const (
	Public      Class = iota // none
	Env                      // .env and its kin, templates aside
	Key                      // a private key
	Doubtful                 // only the content tells, as it does a private key from a certificate
	Credentials              // a tool's stored login
)

// Secret reports whether a path's name says that it may hold a secret.
func Secret(name string) bool { return Secrecy(name) != Public }

// Secrecy classifies a path by its name.
func Secrecy(name string) Class {
	dir, name := path.Split(strings.ToLower(name))
	name = original(name)
	switch {
	case strings.HasSuffix(dir, ".wrangler/config/"): // whose default.toml is no template
		return Credentials
	case template(name) || sourceFile(name):
		return Public
	case name == ".envrc" || name == ".dev.vars" || name == ".flaskenv" || strings.HasSuffix(name, ".env") && name != "go.env",
		strings.HasPrefix(name, ".env") && strings.ContainsAny(name[4:5], ".-_~"):
		return Env
	case sshKey(path.Base(dir), name):
		return Key
	}
	switch path.Ext(name) {
	case ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".p8":
		return Key
	case ".pem", ".key", ".npmrc":
		return Doubtful
	}
	if toolSettings(dir, name) {
		return Doubtful
	}
	inStore := strings.Contains(dir, ".gnupg/private-keys") || strings.HasSuffix(dir, ".aws/sso/cache/")
	if inStore || login(path.Base(dir), name) {
		return Credentials
	}
	return Public
}

// original returns the name of the file of which another is a backup copy, or else that name.
func original(name string) string {
	name = strings.TrimRight(name, "~")
	for {
		cut := strings.LastIndexAny(name, ".-_ ")
		if cut <= 0 {
			return name
		}
		suffix := strings.TrimRight(name[cut+1:], "0123456789") // a number or a part of a date counts too
		if suffix != "" && !plain.Listed("bak backup bk old orig original save saved prev copy tmp", suffix) {
			return name
		}
		name = name[:cut]
	}
}

// Holds reports whether a [Doubtful] file with this content is a secret.
func Holds(name, content string) bool {
	dir, name := path.Split(strings.ToLower(name))
	if toolSettings(dir, original(name)) {
		var byShape *secret.Redactor
		return len(secret.Judge{}.Secrets(content))+len(byShape.Screen(content)) > 0
	}
	switch path.Ext(original(name)) {
	case ".npmrc":
		return len(secret.Judge{Wary: true}.Secrets(content)) > 0
	case ".key":
		return strings.Contains(content, "PRIVATE KEY") || !strings.Contains(content, "-----BEGIN")
	}
	namedKey := strings.Contains(name, "key") && !strings.Contains(name, "pub")
	return strings.Contains(content, "PRIVATE KEY") || content == "" && namedKey
}

// Fixture reports whether a path, relative to its project, lies among tests,
// examples or translations, where a file may only look like a secret.
func Fixture(rel string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(rel), func(r rune) bool { return r < 'a' || r > 'z' }) {
		const words = "spec fixture example sample mock dummy locale translation unittest androidtest"
		if strings.HasPrefix(word, "test") || plain.Listed(words, strings.TrimSuffix(word, "s")) {
			return true
		}
	}
	// Settings in these places tend to hold a real login, so only code counts.
	marked := func(mark string) bool { return strings.Contains("/"+rel, mark) }
	return slices.ContainsFunc(testCodeMarks, marked) && Source(rel)
}

var testCodeMarks = []string{"/e2e/", "/cypress/", "/conftest.", "/features/step", "Tests/", "Tests.", "Test.", ".stories."}

// EnvTemplate reports whether a path names an example of a .env file.
func EnvTemplate(name string) bool {
	name = strings.ToLower(path.Base(name))
	return (plain.HasPrefix(name, ".env", "env.") || strings.HasSuffix(name, ".env")) && template(name)
}

// LocalSettings reports whether a path names a file in which people keep a
// credential or two among other settings, and which an agent may have to read.
func LocalSettings(name string) bool {
	dir, name := path.Split(strings.ToLower(name))
	if template(name) || sourceFile(name) || prose(name) {
		return false
	}
	stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
	return plain.Listed("secret secrets credentials", stem) || plain.Listed("secrets .secrets", path.Base(dir)) ||
		strings.Contains(dir, ".envs/") || path.Ext(name) == ".tfvars" || plain.Listed(localSettings, name)
}

const localSettings = `local.settings.json appsettings.development.json appsettings.local.json local.properties
	keystore.properties key.properties application-local.properties application-local.yml application-local.yaml
	database.yml auth.json .mcp.json cypress.env.json compose.override.yaml docker-compose.override.yml`

// SettingsInCode reports whether a path names a source file that people keep out of git for its credentials.
func SettingsInCode(name string) bool {
	const names = `secrets.py secret.py credentials.py local_settings.py settings_local.py wp-config.php secrets.php
		settings.local.php config.local.php secrets.h arduino_secrets.h credentials.h secrets.js secrets.ts Secrets.swift`
	return plain.Listed(names, filepath.Base(name))
}

// template reports whether a name is that of an example of a file, such as .env.example.
func template(name string) bool {
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if plain.Listed("example examples sample template tmpl tpl dist default defaults schema pub enc", part) {
			return !strings.HasPrefix(name, "application_default")
		}
	}
	return false
}

func sshKey(folder, name string) bool {
	if plain.HasPrefix(name, "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_") {
		return true
	}
	if cut := strings.LastIndexByte(name, '_'); cut > 0 && plain.Listed("rsa dsa ecdsa ed25519", name[cut+1:]) {
		return true
	}
	open := plain.HasPrefix(name, "config", "known_hosts", "authorized_keys", "allowed_signers", "rc")
	return folder == ".ssh" && name != "" && !open
}

// The files in which tools keep a login: by name, and by folder and name.
const (
	loginNames = `
		.netrc _netrc .pgpass pgpass.conf .my.cnf .mylogin.cnf .git-credentials .pypirc .vault-token .s3cfg .boto
		.databrickscfg .terraformrc .sentryclirc .dockercfg .authinfo .htpasswd .credentials.json credentials.json
		credentials.tfrc.json application_default_credentials.json oauth_creds.json service-account.json
		service_account.json serviceaccountkey.json master.key kubeconfig`
	loginPaths = `
		.aws/credentials .gem/credentials gem/credentials .cargo/credentials .cargo/credentials.toml git/credentials
		.docker/config.json containers/auth.json .kube/config kubernetes/admin.conf kubernetes/super-admin.conf
		kubernetes/kubelet.conf k3s/k3s.yaml gh/hosts.yml glab-cli/config.yml .config/hub gcloud/credentials.db
		gcloud/access_tokens.db .azure/accesstokens.json .azure/msal_token_cache.json
		.azure/service_principal_entries.json doctl/config.yaml .fly/config.yml hcloud/cli.toml
		com.vercel.cli/auth.json netlify/config.json .railway/config.json configstore/firebase-tools.json
		stripe/config.toml .supabase/access-token .doppler/.doppler.yaml argocd/config .circleci/cli.yml
		.kaggle/kaggle.json pypoetry/auth.toml .composer/auth.json composer/auth.json .codex/auth.json
		opencode/auth.json github-copilot/apps.json github-copilot/hosts.json huggingface/token
		huggingface/stored_tokens rclone/rclone.conf .gnupg/secring.gpg age/keys.txt etc/shadow`
)

// toolSettings reports whether a file holds a tool's settings, among which may be a login.
func toolSettings(dir, name string) bool {
	const paths = ".bundle/config .m2/settings.xml .gradle/gradle.properties .dbt/profiles.yml"
	return name == ".yarnrc.yml" || plain.Listed(paths, path.Base(dir)+"/"+name)
}

func login(folder, name string) bool {
	return plain.Listed(loginNames, name) || plain.Listed(loginPaths, folder+"/"+name)
}
