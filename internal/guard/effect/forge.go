package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const ghValues = "-R -X -H -f -F -d -t -b -q --repo --method --header --field --raw-field --input --desc " +
	"--title --body --body-file --jq --visibility"

// forgePrograms work on GitHub, GitLab and other hosts of code.
var forgePrograms = []program{
	{names: "gh", verb: "pr|issue|run|repo|release|workflow view|list|diff|checks|status", example: "gh pr view 7"},
	{
		names: "gh", verb: "repo sync", needs: "--force", values: ghValues, is: ForcePush,
		example: "gh repo sync acme/app --force",
	},
	{names: "gh", verb: "pr merge", needs: "--admin", values: ghValues, is: Override, example: "gh pr merge 7 --admin"},
	{names: "gh glab", verb: "api", values: ghValues, does: forgeAPI, example: "gh api -X DELETE repos/acme/app"},
	{names: "gh", verb: "gist create|new", values: ghValues, does: upload, example: "gh gist create notes.md"},
	{
		names: "gh", verb: "release upload|create *", values: ghValues, does: upload,
		example: "gh release upload v1 app.tgz",
	},
	{
		names: "gh", verb: "issue|pr create|comment|edit", values: ghValues, does: postBody,
		example: "gh pr create -F body.md",
	},

	{names: "svn fossil", verb: "delete|del|rm|remove", does: deleteVersioned, example: "svn delete a"},
}

// deleteVersioned deletes files of a working copy, unless it is given the server's URL.
func deleteVersioned(u *use) {
	if slices.ContainsFunc(u.operands, isRemote) {
		unlisted(u)
	} else {
		u.each(Delete, Recursive, u.operands)
	}
}

func forgeAPI(u *use) {
	r := request{method: "GET", url: "api.github.com/" + strings.TrimPrefix(u.operand(0).Text, "/")}
	if Name(u.Args[0].Text) == "glab" {
		r.url = "gitlab.com/api/v4/" + strings.TrimPrefix(u.operand(0).Text, "/")
	}
	for _, field := range u.all("-f -F --field --raw-field") {
		key, value, _ := strings.Cut(field.Text, "=")
		r.method = "POST"
		r.fields = append(r.fields, tool.Arg{Key: key, Value: value})
	}
	if u.text("--input") == Stdin {
		r.method = "POST"
		r.fields = bodyFields(u.Stdin.Read(shell.Quick).Text)
	}
	r.method = cmp.Or(strings.ToUpper(u.text("-X --method")), r.method)
	u.request(r)
	mints := r.method == "POST" && intent.Split(path.Base(r.url)).Credential()
	if mints || selectsCredential(u.text("-q --jq")) {
		u.reveal("a credential of " + Name(u.Args[0].Text))
	}
}

func isForge(host, route string) bool {
	return host == "api.github.com" || plain.HasPrefix(route, "api/v1/repos/", "api/v3/repos/", "api/v4/projects/")
}

// forge reads the requests to GitHub, GitLab and Gitea that mean more than their
// method says, and reports whether r is one.
func (u *use) forge(r request, route string) bool {
	_, rest, _ := strings.Cut("/"+strings.Replace(route, "api/v4/projects/", "repos/-/", 1), "/repos/")
	parts := strings.SplitN(strings.TrimSuffix(rest, "/"), "/", 3)
	_, branch, isBranch := strings.Cut(rest, "/git/refs/heads/")
	repository := len(parts) == 2 || rest == shell.Hole
	sets := func(keys string) bool {
		return slices.ContainsFunc(r.fields, func(f tool.Arg) bool { return plain.Listed(keys, f.Key) })
	}
	switch {
	case r.method == "GET":
		return false
	case r.method == "PATCH" && isBranch && slices.Contains(r.fields, tool.Arg{Key: "force", Value: "true"}):
		u.add(Effect{Kind: ForcePush})
	case repository && sets("private visibility"), strings.HasSuffix(route, "/transfer") && sets("new_owner"):
		u.add(Effect{Kind: Expose})
	case r.method != "DELETE":
		return false
	case isBranch:
		u.add(Effect{Kind: DropRemote, Path: shell.Word{Text: "origin"}, Words: shell.Words(branch)})
	case repository:
		u.add(Effect{Kind: Unpublish, What: "the repository " + rest})
	case intent.Split(parts[len(parts)-1]).Has("protection protected rulesets"):
		u.add(Effect{Kind: Override})
	case strings.HasPrefix(parts[len(parts)-1], "releases/"):
		u.add(Effect{Kind: Unpublish, What: "a release"})
	case strings.Contains(route, "/packages/"):
		u.add(Effect{Kind: Unpublish, What: "a published package"})
	default:
		return strings.HasPrefix(route, "user/starred/") || strings.HasSuffix(route, "/subscription")
	}
	return true
}
