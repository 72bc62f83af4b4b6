package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	engines       = "docker podman nerdctl finch"
	dockerValues  = "-H -c -l --host --context --config --log-level "
	composeValues = dockerValues + "-f -p --file --project-name --profile --env-file --project-directory --ansi " +
		"--progress --parallel "
	runValues = "-e -u -w -v -p -m -h --env --env-file --env-from-file --user --workdir --volume --publish --name " +
		"--network --entrypoint --mount --platform --index --label --memory --link --gpus --cpus --add-host " +
		"--restart --shm-size --net --hostname --pull --cap-add --cap-drop --device --tmpfs --ulimit " +
		"--security-opt --volumes-from --detach-keys --dns --ipc --pid --userns"
	kubectlValues = "-n -c -s -v --as --request-timeout --namespace --container --context --kubeconfig --cluster " +
		"--user --server --pod-running-timeout "
	kubeListValues = kubectlValues + "-f -k -l -o --filename --kustomize --selector --field-selector --output " +
		"--grace-period --timeout"

	// routineKinds are what a cluster makes again by itself, or holds for a short while.
	routineKinds = "po pod pods job jobs rs replicaset replicasets ev event events lease leases ep endpoints csr"
)

// containerPrograms run containers and clusters. Containers, images and
// networks are made again by a command, and volumes are not.
var containerPrograms = []program{
	{names: engines, verb: "rm", values: dockerValues, does: removeContainers, example: "docker rm -v db"},
	{
		names: engines, verb: "container rm|remove", values: dockerValues, does: removeContainers,
		example: "podman container rm --all",
	},
	{
		names: engines, verb: "ps", values: dockerValues + "-f -n --filter --format --last", does: listContainers,
		example: "docker ps -aq",
	},
	{
		names: engines, verb: "container ls|list|ps", values: dockerValues + "-f -n --filter --format --last",
		does: listContainers, example: "docker container ls -q",
	},
	{names: engines, verb: "logs|images|inspect", example: "docker logs web"},
	{names: engines, verb: "secret|swarm", values: dockerValues, does: unlisted, example: "docker secret rm db"},

	{
		names: "kubectl oc k", verb: "delete", values: kubeListValues, does: kubeDelete,
		example: "kubectl -n prod delete pvc data",
	},
	{
		names: "kubectl oc k", verb: "get", values: kubeListValues + " --template", does: kubeGet,
		example: "kubectl get secret db -o yaml",
	},
	{names: "kubectl oc k", verb: "describe|logs", values: kubectlValues, example: "kubectl logs web"},
	{
		names: "kubectl oc k", verb: "auth|config|drain|label|annotate", values: kubectlValues, is: Opaque,
		example: "kubectl auth can-i delete pods",
	},
	{names: "minikube", verb: "image", is: Opaque, example: "minikube image rm app"},
}

func removeContainers(u *use) {
	_, listed := u.listedBy(shell.FromContainers)
	switch {
	case u.has("-v --volumes"):
		u.add(Effect{Kind: DropVolume, What: withNames("the volumes of the container", u.operands)})
	case listed || u.has("-a --all"):
		u.add(Effect{Kind: DropContainers})
	default:
		u.add(Effect{Kind: Print, Path: shell.Word{Text: shell.Hole}}) // their names
	}
}

func listContainers(u *use) {
	if u.has("-q --quiet") && !u.has("-f -n -l --filter --last --latest") {
		u.list(shell.FromContainers, "")
	}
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
		names := slices.Concat(u.operands, u.all("-f -k --filename --kustomize"))
		u.add(Effect{Kind: DropCloud, What: withNames("the cluster's", names)})
	}
}

func kubeGet(u *use) {
	kinds, _, _ := strings.Cut(u.operand(0).Text, "/")
	format := u.text("-o --output --template")
	secrets := intent.Phrase(strings.Split(kinds, ",")).Has("secret secrets")
	switch {
	case format == "name":
		for kind := range strings.SplitSeq(kinds, ",") {
			u.print(shell.Word{}, kind+"/"+shell.Hole)
		}
	case secrets && format != "" && format != "wide":
		u.reveal("a Kubernetes secret")
	}
}
