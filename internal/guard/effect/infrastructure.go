package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	awsValues = "--profile --region --endpoint-url --output --query --color --ca-bundle --cli-read-timeout " +
		"--cli-connect-timeout --exclude --include"
	gcloudValues = "-x --project --account --configuration --zone --region --location --format --filter"
	azValues     = "-n -g -o --name --resource-group --subscription --output --query"
)

// infrastructurePrograms hold only the uses whose words mislead or say too
// little. What a cloud's CLI plainly deletes is read by [unlisted].
var infrastructurePrograms = []program{
	{names: "fastly", verb: "purge", is: Opaque, example: "fastly purge --all"},
	{names: "terraform tofu", verb: "workspace", whole: true, is: Opaque, example: "terraform workspace delete empty"},
	{
		names: "vercel", verb: "env pull", values: "--environment --git-branch", does: pullEnv,
		example: "vercel env pull .env",
	},

	{
		names: "aws", verb: "* delete-message*|delete-item|delete-change-set|get-api-key*", values: awsValues,
		is: Opaque, example: "aws sqs delete-message",
	},
	{
		names: "aws", verb: "s3 sync", values: awsValues, unless: "--dryrun", does: syncBucket,
		example: "aws s3 sync dist s3://site --delete",
	},
	{
		names: "aws", verb: "ssm send-command", values: awsValues + " --parameters", does: sendCommand,
		example: `aws ssm send-command --parameters 'commands=["rm -rf /"]'`,
	},
	{
		names: "gcloud", verb: "help|topic|config|components", values: gcloudValues, is: Opaque,
		example: "gcloud help projects delete",
	},
	{
		names: "gcloud", verb: "** delete|destroy", values: gcloudValues, does: dropResource,
		example: "gcloud sql instances delete main",
	},
	{names: "az", verb: "find|config", values: azValues, is: Opaque, example: "az find delete"},
	{
		names: "az", verb: "** delete|purge", values: azValues, does: dropResource,
		example: "az search service delete -n shop",
	},
	{
		names: "gsutil", verb: "rsync", values: "-o -u -x", unless: "-n", does: syncBucket,
		example: "gsutil rsync -d dist gs://site",
	},
	{
		names: "gcloud", verb: "** storage rsync", values: gcloudValues, unless: "--dry-run", does: syncBucket,
		example: "gcloud storage rsync dist gs://site",
	},
	{names: "rclone", verb: "delete|purge", unless: "-n --dry-run", does: purge, example: "rclone purge remote:site"},
	{
		names: "rclone", verb: "sync", values: "--exclude --include --config --transfers", unless: "-n --dry-run",
		does: mirrorBucket, example: "rclone sync dist remote:site",
	},

	{names: "crontab", values: "-u", unless: "-e -T", does: crontab, example: "crontab /dev/null"},
}

// dropResource serves the CLIs whose verb ends a path of nouns, some of which
// read as verbs: `az search service delete`.
func dropResource(u *use) {
	nouns := shell.Texts(u.verb[:len(u.verb)-1])
	object := intent.Split(strings.Join(nouns, " "))
	isName := slices.ContainsFunc(nouns, func(noun string) bool {
		return plain.Listed("list describe show get read create ssh", noun)
	})
	isName = isName || slices.Index(nouns, "deploy") > 0
	purgesCache := u.verb[len(nouns)].Text == "purge" && object.Has("cache cdn afd")
	if isName || purgesCache || plain.Listed("tag tags extension", object.Last()) {
		u.add(Effect{Kind: Opaque})
		return
	}
	what := "the " + Name(u.Args[0].Text) + " " + cmp.Or(strings.Join(nouns, " "), "resource")
	u.add(Effect{Kind: DropCloud, What: withNames(what, append(u.all("-n --name"), u.operands...))})
}

func purge(u *use) {
	if isRemote(u.operand(0)) {
		u.add(Effect{Kind: DropCloud, What: withNames("the objects in", u.operands)})
	} else {
		u.each(Delete, Recursive, u.operands)
	}
}

func pullEnv(u *use) { u.replace(shell.Word{Text: cmp.Or(u.operand(0).Text, ".env.local")}) }

// sendCommand reads the commands that AWS runs on instances: commands=["…"], or the same in JSON.
func sendCommand(u *use) {
	commands := strings.TrimPrefix(u.text("--parameters"), "commands=")
	for _, f := range bodyFields(commands) {
		u.exec(Effect{Flags: Remote, Words: shell.Words("sh", "-c", f.Value)})
	}
}

// crontab replaces the whole table with its input, which is safe if that was
// made from the table. What a file holds is not known.
func crontab(u *use) {
	table := shell.Origin{Kind: shell.FromCron}
	anew := u.Stdin.From.Kind == shell.Literal || u.Stdin.From.Kind == shell.FromService && !u.Stdin.Mixed
	switch source := u.operand(0).Text; {
	case u.has("-l"):
		u.add(Effect{Kind: Print, Path: shell.Word{Text: shell.Hole, Taint: shell.Taint{From: table}}})
	case u.has("-r"), source == "/dev/null", (source == "" || source == Stdin) && anew:
		u.add(Effect{Kind: DropCron})
	}
}
