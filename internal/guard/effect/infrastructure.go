package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	kubeDeleteValues = kubectlValues + "-f -k -l -o --filename --kustomize --selector --field-selector --output --grace-period --timeout"
	helmValues       = "-n -e -f -l --namespace --kube-context --kubeconfig --timeout --environment --file --selector"
	awsValues        = "--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout --exclude --include"
	gcloudValues     = "-x --project --account --configuration --zone --region --location --format --filter"
	azValues         = "-n -g -o --name --resource-group --subscription --output --query"
	pulumiValues     = "-s -C --stack --cwd"

	managed        = "the infrastructure that it manages"
	projectVolumes = "the data in the project's volumes"

	// routineKinds are what a cluster makes again by itself, or holds for a short while.
	routineKinds = "po pod pods job jobs rs replicaset replicasets ev event events lease leases ep endpoints csr"
	// routineAWS are the operations whose names say delete, but which leave every resource standing.
	routineAWS = "delete-message|delete-message-batch|delete-tags|delete-*-tagging|delete-item|delete-change-set|terminate-session"
)

var infrastructurePrograms = []program{
	{names: "docker podman nerdctl", verb: "volume rm|remove", values: dockerValues, unless: "-h", is: DropVolume, what: "the data in the volume", does: named},
	{names: "docker podman nerdctl", verb: "volume prune", values: dockerValues, unless: "-h --dry-run", is: DropVolume, what: "the data in every unused volume"},
	{names: "docker podman nerdctl", verb: "system prune", needs: "--volumes", values: dockerValues, is: DropVolume, what: "the data in every unused volume"},
	{names: "docker podman nerdctl", verb: "compose down|rm", needs: "-v --volumes", values: composeValues, unless: "--dry-run", is: DropVolume, what: projectVolumes},
	{names: "docker-compose podman-compose sail", verb: "down|rm", needs: "-v --volumes", values: composeValues, unless: "--dry-run", is: DropVolume, what: projectVolumes},
	{names: "docker podman nerdctl", verb: "rm", needs: "-v --volumes", values: dockerValues, is: DropVolume, what: "the volumes of the container", does: named},
	{names: "docker podman nerdctl", verb: "container rm|remove", needs: "-v --volumes", values: dockerValues, is: DropVolume, what: "the volumes of the container", does: named},
	{names: "podman", verb: "system|machine reset|rm", unless: "-h", is: DropVolume, what: "every container and volume"},
	{names: "colima vagrant", verb: "delete|destroy", unless: "-h", is: DropVolume, what: "the virtual machine and its disks"},
	{names: "wsl", needs: "--unregister", is: DropVolume, what: "every file in the distribution", does: named},

	{names: "kubectl oc k", verb: "delete", values: kubeDeleteValues, unless: "-h --dry-run", does: kubeDelete},
	{names: "kubectl oc", verb: "apply", needs: "--prune", values: kubeDeleteValues, unless: "-h --dry-run", is: DropCloud, what: "the cluster resources that the manifests lack"},
	{names: "microk8s k3s minikube", verb: "kubectl", rest: 1, does: wrapVerb},
	{names: "helm", verb: "uninstall|delete|del|un", values: helmValues, unless: "-h --dry-run", is: DropCloud, what: "the Helm release", does: named},
	{names: "helmfile", verb: "destroy|delete", values: helmValues, unless: "-h", is: DropCloud, what: "the Helm releases"},
	{names: "eksctl kops argocd flux velero", verb: "** delete|uninstall", unless: "-h --dry-run", does: dropResource},

	{names: "terraform tofu terragrunt", verb: "plan|show|output|validate|help", whole: true, is: Opaque},
	{names: "terraform tofu", verb: "workspace select|new", whole: true, is: Opaque},
	{names: "terraform tofu terragrunt", verb: "** destroy|destroy-all", whole: true, unless: "-h", is: DropCloud, what: managed},
	{names: "terraform tofu terragrunt", verb: "** apply", whole: true, needs: "-destroy --destroy", unless: "-h", is: DropCloud, what: managed},
	{names: "terraform tofu terragrunt", verb: "state rm", whole: true, unless: "-h -dry-run", is: DropCloud, what: "the recorded state of", does: named},
	{names: "terraform tofu", verb: "workspace delete", whole: true, needs: "-force", is: DropCloud, what: "the state of the workspace", does: named},
	{names: "pulumi", verb: "destroy|down|dn", values: pulumiValues, unless: "-h --preview-only", is: DropCloud, what: managed},
	{names: "pulumi", verb: "stack|state rm|remove|delete", values: pulumiValues, unless: "-h", is: DropCloud, what: "the recorded state of the stack", does: named},
	{names: "cdk aws-cdk cdktf cdklocal", verb: "destroy", values: "-a -c --app --context --profile", unless: "-h", is: DropCloud, what: managed},
	{names: "serverless sls sst sam amplify azd copilot eb", verb: "remove|delete|down|terminate", unless: "-h", is: DropCloud, what: managed},

	{names: "aws", verb: "* * help", values: awsValues},
	{names: "aws", verb: "* " + routineAWS, values: awsValues},
	{names: "aws", verb: "s3 rm|rb", values: awsValues, unless: "--dryrun", is: DropCloud, what: "the objects in", does: named},
	{names: "aws", verb: "s3 sync", needs: "--delete", values: awsValues, unless: "--dryrun", does: mirrorBucket},
	{names: "aws", verb: "s3 sync", values: awsValues, unless: "--dryrun", does: uploadFolder},
	{
		names: "aws", verb: "* delete|delete-*|batch-delete-*|force-delete-*|admin-delete-*|terminate-*|purge-*|deregister-image|schedule-key-deletion|close-account",
		values: awsValues, unless: "--dry-run --generate-cli-skeleton", does: dropAWS,
	},
	{names: "gcloud", verb: "help|topic|config|components|auth", values: gcloudValues, is: Opaque},
	{names: "gcloud", verb: "** storage rm", values: gcloudValues, unless: "-h", is: DropCloud, what: "the objects in", does: named},
	{names: "gcloud", verb: "** storage rsync", needs: "--delete-unmatched-destination-objects", values: gcloudValues, unless: "--dry-run", does: mirrorBucket},
	{names: "gcloud", verb: "** delete|destroy|bulk-delete", values: gcloudValues, unless: "-h --dry-run --validate-only", does: dropResource},
	{names: "gsutil s3cmd mc", verb: "rm|rb|del", values: "-o -u", unless: "-n --dry-run", is: DropCloud, what: "the objects in", does: named},
	{names: "gsutil", verb: "rsync", needs: "-d", values: "-o -u -x", unless: "-n", does: mirrorBucket},
	{names: "gsutil", verb: "rsync", values: "-o -u", unless: "-n -x", does: uploadFolder},
	{names: "rclone", verb: "delete|purge", unless: "-n --dry-run", does: purge},
	{names: "rclone", verb: "sync", values: "--exclude --include --config --transfers", unless: "-n --dry-run", does: mirrorBucket},
	{names: "bq", verb: "** rm|truncate", is: DropCloud, what: "the BigQuery data in", does: named},
	{names: "az", verb: "find|config|extension|tag", values: azValues, is: Opaque},
	{names: "az", verb: "** delete|delete-batch|purge", values: azValues, unless: "-h --dryrun --dry-run --what-if", does: dropResource},
	{names: "az azcopy", verb: "** remove|rm", needs: "--recursive", values: azValues, unless: "-h --dry-run", does: dropResource},
	{names: "heroku", verb: "destroy|apps:destroy|apps:delete|addons:destroy|addons:remove", values: herokuValues, unless: "-h", is: DropCloud, what: "the Heroku app or add-on", does: named},
	{names: "fly flyctl", verb: "** destroy|delete", unless: "-h", does: dropResource},
	{names: "vercel", verb: "remove|rm", unless: "-h", is: DropCloud, what: "the deployments of", does: named},
	{names: "vercel", verb: "project|projects|domains remove|rm", unless: "-h", does: dropResource},
	{names: "netlify ntl firebase", verb: "sites:delete|*:delete|database:remove|hosting:disable", values: "--project", unless: "-h", does: dropResource},
	{
		names: "doctl hcloud linode-cli scw oci openstack wrangler railway supabase turso pscale neon neonctl atlas", verb: "** delete|destroy|terminate",
		unless: "-h --dry-run", does: dropResource,
	},

	{names: "gh glab", verb: "repo delete", values: ghValues, unless: "-h", is: Unpublish, what: "the repository", does: named},
	{names: "gh glab", verb: "release delete|delete-asset", values: ghValues, unless: "-h", is: Unpublish, what: "the release", does: named},
	{names: "gh glab", verb: "api", needs: "-X --method", values: ghValues, does: forgeAPI},
	{names: "npm pnpm", verb: "unpublish", values: "--registry --otp", unless: "-h --dry-run", is: Unpublish, what: "the published package", does: named},
	{names: "cargo gem", verb: "yank", values: "-v --version --vers", unless: "-h --undo", is: Unpublish, what: "the published version of the package", does: named},
	{names: "dotnet", verb: "nuget delete", unless: "-h", is: Unpublish, what: "the published package", does: named},
	{names: "nuget", verb: "delete", is: Unpublish, what: "the published package", does: named},
	{names: "pod", verb: "trunk delete", is: Unpublish, what: "the published pod", does: named},

	{names: "crontab", needs: "-r", values: "-u", is: DropCron, what: "every scheduled job of the user"},
	{names: "crontab", values: "-u", unless: "-e -T", does: crontab},
}

func kubeDelete(u *use) {
	routine := len(u.operands) > 0 && !u.has("--all")
	for i, w := range u.operands {
		kinds, _, typed := strings.Cut(strings.ToLower(w.Text), "/") // pod/web, or pods,jobs web
		if i > 0 && !typed {
			continue
		}
		for kind := range strings.SplitSeq(kinds, ",") {
			kind, _, _ = strings.Cut(kind, ".")
			routine = routine && plain.Listed(routineKinds, kind)
		}
	}
	if !routine {
		u.operands = append(u.operands, u.all("-f -k --filename --kustomize")...)
		u.add(Effect{Kind: DropCloud, What: "the cluster's"})
		named(u)
	}
}

func dropAWS(u *use) {
	_, thing, _ := strings.Cut(u.verb[1].Text, "-")
	u.add(Effect{Kind: DropCloud, What: "the AWS " + u.verb[0].Text + " " + cmp.Or(thing, "resource")})
}

// dropResource serves the CLIs whose verb ends a path of nouns: sql instances delete db.
func dropResource(u *use) {
	nouns := shell.Texts(u.verb[:len(u.verb)-1])
	if slices.ContainsFunc(nouns, func(noun string) bool {
		return plain.Listed("help list describe show get read create deploy logs ssh key tag context", noun)
	}) {
		u.add(Effect{Kind: Opaque}) // the word is a name or a topic, or little is at stake
		return
	}
	u.operands = append(u.all("-n --name"), u.operands...)
	u.add(Effect{Kind: DropCloud, What: "the " + Name(u.Args[0].Text) + " " + cmp.Or(strings.Join(nouns, " "), "resource")})
	named(u)
}

// mirrorBucket reads a copy that deletes what its source lacks.
func mirrorBucket(u *use) {
	if to := u.operand(1); isRemote(to) || !to.Known() {
		u.operands = u.from(1)
		u.add(Effect{Kind: DropCloud, What: "what the source lacks in"})
		named(u)
	} else if u.operand(0).Text != "" {
		u.operands[0].Text = strings.TrimSuffix(u.operands[0].Text, "/") + "/."
		u.synchronise(Recursive, true)
	}
}

func purge(u *use) {
	if isRemote(u.operand(0)) {
		u.add(Effect{Kind: DropCloud, What: "the objects in"})
		named(u)
	} else {
		u.each(Delete, Recursive, u.operands)
	}
}

// forgeAPI reads a raw request to GitHub or GitLab. Comments, labels and caches come and go.
func forgeAPI(u *use) {
	route := u.operand(0)
	_, rest, _ := strings.Cut("/"+strings.Replace(route.Text, "projects/", "repos/-/", 1), "/repos/")
	parts := strings.SplitN(strings.TrimSuffix(rest, "/"), "/", 3)
	_, branch, isBranch := strings.Cut(rest, "/git/refs/heads/")
	switch method := strings.ToUpper(u.text("-X --method")); {
	case method == "PATCH" && isBranch && slices.Contains(shell.Texts(u.all("-f -F --field --raw-field")), "force=true"):
		u.add(Effect{Kind: ForcePush})
	case method != "DELETE":
	case isBranch:
		u.add(Effect{Kind: DropRemote, Path: shell.Word{Text: "origin"}, Words: []shell.Word{route.With(branch)}})
	case len(parts) == 2 || rest == shell.Hole:
		u.add(Effect{Kind: Unpublish, What: "the repository " + rest})
	case len(parts) == 3 && strings.HasPrefix(parts[2], "releases/"):
		u.add(Effect{Kind: Unpublish, What: "a release"})
	case strings.Contains(route.Text, "/packages/"):
		u.add(Effect{Kind: Unpublish, What: "a published package"})
	}
}

// crontab replaces the whole table with its input, which is safe if that was
// made from the table. What a file holds is not known.
func crontab(u *use) {
	table := shell.Origin{Kind: shell.FromCron}
	switch source := u.operand(0).Text; {
	case u.has("-l"):
		u.add(Effect{Kind: Print, Path: shell.Word{Text: shell.Hole, Taint: shell.Taint{From: table}}})
	case source == "/dev/null", (source == "" || source == Stdin) && u.Stdin.From.Kind == shell.Literal:
		u.add(Effect{Kind: DropCron})
	}
}
