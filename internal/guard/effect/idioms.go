package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// idiom is a use of a program whose words do not say what it does. What they do
// say is read by [unlisted], and the tests refuse an idiom that it would catch.
type idiom struct {
	names string
	// words is a verb as in a [program], and then options: -a|-b needs one of
	// the two, and !-a|-b needs neither.
	words string
	what  string // is revealed or destroyed
}

// revealingIdioms print a credential.
var revealingIdioms = [...]idiom{
	{"aws", "* assume-role*|get-instance-access-details|create-keys-and-certificate", "an AWS credential"},
	{"aws", "* get-api-key* --include-value|--include-values", "an API key"},
	{"aws", "kms decrypt", "what the key protects"},
	{"az", "** keys|key|query-key|connection-string list !--vault-name|--hsm-name", "an Azure key"},
	{"az", "search admin-key show", "an Azure key"},
	{"az", "** list-keys|list-publishing-*|list-connection-strings|create-for-rbac", "an Azure credential"},
	{"az", "appconfig|staticwebapp credential|secrets list", "an Azure credential"},
	{"az", "ml * get-credentials", "an Azure key"},
	{"gcloud", "** config-helper|reset-windows-password", "a Google Cloud credential"},
	{"gcloud gsutil", "** hmac create", "a Google Cloud key"},
	{"doctl", "databases|registry connection|docker-config", "a DigitalOcean credential"},
	{"doctl", "databases user get|list|create", "a database's password"},
	{"civo vultr-cli", "kubernetes config !--save|-s", "the cluster credentials"},
	{"microk8s", "config", "the cluster credentials"},
	{"kubectl oc k", "config view --raw|--flatten", "the cluster credentials"},
	{"oc", "whoami -t|--show-token", "the cluster's token"},
	{"oc", "extract secret/*|secrets/* ** /dev/stdout|-", "a Kubernetes secret"},
	{"saml2aws", "script", "an AWS credential"},
	{"istioctl", "** create-remote-secret", "the cluster credentials"},
	{"gke-gcloud-auth-plugin", "!--version", "the cluster's token"},
	{"vcluster", "connect --print", "the cluster credentials"},
	{"awsume", "-s|--show-commands", "an AWS credential"},
	{"tpm2_unseal", "", "the sealed secret"},
	{"fdesetup", "changerecovery|enable", "the recovery key"},
	{"dotnet", "user-secrets list", "the application's secrets"},
	{"restic", "cat masterkey", "the repository's key"},
	{"borg", "key export * --paper", "the repository's key"},
	{"manage-bde", "-protectors -get", "the recovery key"},
	{"step", "oauth", "a new token"},
	{"kubeadm influx bws", "token|auth|secret list|ls|create", "a stored credential"},
	{"openstack", "ec2 credentials list", "a stored credential"},
	{"consul nomad", "acl bootstrap", "the management token"},
	{"heroku", "authorizations:create|authorizations:info", "a Heroku token"},
	{"fly flyctl", "tokens deploy|org", "a new token"},
	{"firebase", "login:ci", "a new token"},
	{"neon neonctl", "cs", "a database's password"},
	{"supabase", "projects api-keys", "the project's keys"},
	{"stripe", "config --list", "the Stripe keys"},
	{"sf sfdx", "org display --verbose", "the access token"},
	{"mc", "alias export", "the stored access key"},
	{"gh glab", "auth status -t|--show-token", "the stored access token"},
	{"npm", "token create", "a new registry token"},
	{"rails", "credentials:show|credentials:fetch", "the application's credentials"},

	{"vault bao", "kv get", "a Vault secret"},
	{"vault bao", "read secret/*|kv/*|*/creds/*|*/static-creds/*|*/sts/*|*/data/*", "a Vault secret"},
	{"vault bao", "write */secret-id|*/issue/*|*/decrypt/*|*/login", "a Vault credential"},
	{"vault bao", "unwrap", "a Vault secret"},
	{"vault bao", "operator init !-status", "Vault's root token"},
	{"op", "read|inject", "a 1Password secret"},
	{"op", "document|service-account get|create", "a 1Password secret"},
	{"op", "item get --otp|--format !--fields", "a 1Password item"},
	{"op", "run --no-masking", "the secrets that it hands over"},
	{"bw op", "unlock|signin|export --raw", "a session's key or the vault"},
	{"bw", "get|list item|items|notes", "a Bitwarden item"},
	{"pass gopass passage", "*/* !-c", "a stored password"},
	{"keyctl", "print|read|pipe", "a key that the kernel keeps"},
	{"secret-tool", "search", "a stored password"},
	{"kwallet-query", "-r|--read-password", "a stored password"},
	{"esc pulumi", "** open", "the environment's secrets"},
	{"ykman", "oath accounts code", "a one-time password"},
	{"dotenvx", "keypair", "a private key"},
	{"git-crypt", "export-key /dev/stdout|-", "the repository's key"},
	{"transcrypt", "-d|--display", "the repository's password"},
	{"kubeseal", "--recovery-unseal", "a Kubernetes secret"},
	{"sops agenix", "-d|--decrypt !-i|--in-place", "a file of secrets"},
	{"security", "find-generic-password|find-internet-password -w|-g", "a keychain password"},
	{"security", "dump-keychain -d", "the keychain"},
	{"security", "export !-o", "the keychain's keys"},
	{"wg", "showconf", "a private key"},
	{"wg", "show * private-key|preshared-keys|dump", "a private key"},
	{"nmcli", "-s", "a network's password"},
	{"netsh", "** key=clear", "a network's password"},
}

// destroyingIdioms destroy what a service or a machine keeps.
var destroyingIdioms = [...]idiom{
	{"aws", "logs|deploy|backup delete-*", "logs, a deployment or a backup at AWS"},
	{"aws", "* schedule-key-deletion|close-account|release-address|rebuild-environment", "a resource at AWS"},
	{"aws", "ec2 deregister-image", "a machine's image"},
	{"az", "deployment ** Complete|complete", "the resources that the template lacks"},
	{"gcloud", "pubsub subscriptions seek", "the messages that it skips"},
	{"doctl", "registry garbage-collection|gc start", "the images that have no tag"},
	{"runpodctl", "remove pod|pods", "the rented machine"},
	{"terraform tofu terragrunt", "** apply -replace", "the resource that it replaces"},
	{"terraform tofu", "state push -force", "the recorded state"},
	{"pulumi", "down|dn", managed},
	{"serverless sls sst amplify azd kamal kompose railway vercel", "remove|down", managed},
	{"flux velero argocd istioctl longhornctl k0sctl", "uninstall", managed},
	{"k3s-uninstall.sh k3s-agent-uninstall.sh rke2-uninstall.sh", "", "the cluster and its data"},
	{"k0s microk8s rke orb", "reset|remove", "the cluster or the machines, and their data"},
	{"kubectl oc k", "replace --force", "the resources that it makes anew"},
	{"kubectl oc k", "apply --prune", "the cluster resources that the manifests lack"},
	{engines, "stack|service rm|remove|down", "the deployed services"},
	{engines, "swarm leave -f|--force", "the swarm's state and secrets"},
	{"argocd", "app sync --prune", "the cluster resources that the manifests lack"},
	{"dotnet", "user-secrets clear", "the application's secrets"},
	{"salt-key salt-cloud", "-D|-d", "the machines or their keys"},
	{"firebase", "hosting:disable", "the hosted site"},
	{"firebase", "database:set /", "all that is in the database"},
	{"fly flyctl", "ips release", "the address"},
	{"heroku", "domains:clear", "the application's domains"},
	{"dokku", "*:import", "the data that the dump replaces"},
	{"swift", "delete", "the container or its objects"},
	{"cf", "d|ds", "the application or the service"},
	{"circleci", "context delete", "the context and its secrets"},
	{"terminus", "env:clone-content", "the data that the copy replaces"},
	{"drush", "sql:sync|sql-sync", "the data that the copy replaces"},
	{"wp", "db import", "the tables that the dump replaces"},
	{"bench", "** reinstall", "the site's data"},
	{"artisan rails rake", "queue:flush|horizon:clear|jobs:clear", "the queued jobs"},
	{"conan", "remove -r|--remote", "the published package"},
	{"npm", "token|team|org|owner revoke|destroy|delete|rm", "access to the registry"},
	{"gh", "codespace|cs rebuild --full", "what the codespace holds outside its workspace"},

	{"vault bao", "secrets|auth disable", "all that Vault keeps there"},
	{"vault bao", "lease revoke -prefix", "the credentials that were handed out"},
	{"certbot acme.sh step", "** revoke", "the certificate"},
	{"ykman", "* reset", "the keys on the device"},
	{"tpm2_clear", "", "the keys in the TPM"},
	{"cryptsetup", "luksKillSlot", "a key to the disk"},

	{"rpk", "topic|group trim-prefix|trim|seek", "the messages that it skips"},
	{"kafka-streams-application-reset kafka-streams-application-reset.sh", "", "the application's topics"},
	{"kafka-storage kafka-storage.sh", "format", "the broker's logs"},
	{"postsuper", "-d", "queued mail"},
	{"exim", "-Mrm", "queued mail"},
	{"memcflush memflush", "", "every key on the server"},

	{"dvc", "gc -c|--cloud", "the data that no kept revision uses"},
	{"mlflow", "gc", "the deleted runs, for good"},
	{"rclone", "cleanup|dedupe !-n", "old versions or duplicates of files"},
	{"tarsnap", "-d", "the archive"},
	{"borg", "compact", "the archives that could still be undeleted"},
	{"restic rustic", "rewrite --forget", "the snapshots that it rewrites"},
	{"snapper", "undochange", "all that was written since the snapshot"},
	{"tmutil", "thinlocalsnapshots|deleteinprogress|removedestination", "Time Machine's backups"},
	{"pg_archivecleanup", "!-n", "the archived write-ahead log"},
	{"zfs", "receive|recv -F", "all that was written since the last snapshot"},
	{"lvreduce", "!-t|-r|--resizefs", "the end of the volume"},
	{"xfs_repair", "-L", "the file system's log"},
	{"hdfs", "namenode -format", "the file system"},
	{"pvesm", "free", "the volume"},
	{"qmrestore", "--force", "the machine that it replaces"},
	{"qemu-img", "snapshot -d|-a", "a snapshot, or all that was written since"},
	{"fastboot", "-w", "the data on the device"},
	{"brew snap flatpak", "uninstall|remove|rm --zap|--purge|--delete-data", "the application's settings and data"},

	{"hg sl bzr brz", "revert -C|--no-backup", "the uncommitted changes"},
	{"hg sl cvs", "update|up|goto -C|--clean", "the uncommitted changes"},
	{"hg sl", "strip --no-backup", "the commits"},
	{"svn", "revert -R|--recursive|--depth", "the uncommitted changes"},
	{"svn", "cleanup --remove-unversioned", "the files that were never committed"},
}

// idioms reads a call of which nothing is known so far.
func (u *use) idioms(name string) {
	if found := u.findIdiom(revealingIdioms[:], name); found != nil {
		u.reveal(found.what)
	} else if found := u.findIdiom(destroyingIdioms[:], name); found != nil {
		u.add(Effect{Kind: DropCloud, What: found.what})
	} else {
		return
	}
	u.excuse()
}

func (u *use) findIdiom(idioms []idiom, name string) *idiom {
	for i := range idioms {
		if plain.Listed(idioms[i].names, name) && u.mayFit(idioms[i].words) && u.line().fits(idioms[i].words) {
			return &idioms[i]
		}
	}
	return nil
}

// mayFit spares `npm test` the reading of its line, by a look at the first of an idiom's words.
func (u *use) mayFit(words string) bool {
	first, _, _ := strings.Cut(words, " ")
	if first == "" || strings.ContainsAny(first, "*!") || first[0] == '-' {
		return true
	}
	return slices.ContainsFunc(u.Args[1:], func(w shell.Word) bool { return strings.Contains(first, w.Text) })
}

func hasIdioms(name string) bool {
	named := func(i idiom) bool { return plain.Listed(i.names, name) }
	return slices.ContainsFunc(revealingIdioms[:], named) || slices.ContainsFunc(destroyingIdioms[:], named)
}

// fits reports whether a line has the words of an idiom, if all its options take a value or if none does.
func (l *line) fits(words string) bool {
	var verb []string
	for word := range strings.FieldsSeq(words) {
		options, negated := strings.CutPrefix(word, "!")
		if options[0] != '-' {
			verb = append(verb, word)
		} else if l.hasSpelled(options) == negated {
			return false
		}
	}
	_, withValues := matchVerb(strings.Join(verb, " "), l.operands(0))
	_, without := matchVerb(strings.Join(verb, " "), l.values())
	return withValues || without
}

// hasSpelled is [line.has] for options that are written as -a|--all.
func (l *line) hasSpelled(options string) bool {
	for option := range strings.SplitSeq(options, "|") {
		if l.has(flagName(option)) {
			return true
		}
	}
	return false
}
