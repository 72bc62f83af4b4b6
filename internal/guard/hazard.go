package guard

import (
	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

var (
	forcePush = Rule{
		ID: "git.force-push", Verdict: Deny,
		Summary: "Overwriting a remote's history",
		problem: "would overwrite the remote's history, with any commits that others pushed",
		Advice:  "Use `git push --force-with-lease`, which stops if the remote has moved.",
		Stops:   []string{"git push -f", "git push origin +feature", "git push --mirror"},
		Passes:  []string{"git push --force-with-lease", "git push -f --dry-run"},
	}
	dropData = Rule{
		ID: "db.destroy", Verdict: Ask,
		Summary: "Dropping, truncating or flushing data, or DELETE or UPDATE with no WHERE",
		problem: "would destroy %s",
		Advice:  "Narrow it with a WHERE, or use a throw-away database. " + askUser,
		Stops:   []string{"psql -c 'DROP TABLE users'", "redis-cli FLUSHALL"},
		Passes:  []string{"psql -c 'DELETE FROM users WHERE id = 1'", "sqlite3 :memory: 'DROP TABLE t'"},
	}
	resetData = Rule{
		ID: "db.reset", Verdict: Ask,
		Summary: "Resetting a framework's database",
		problem: "would destroy %s",
		Advice:  "Run the pending migrations instead. " + askUser,
		Stops:   []string{"npx prisma migrate reset", "bin/rails db:drop"},
		Passes:  []string{"npx prisma migrate deploy"},
	}
	dropVolume = Rule{
		ID: "infra.volume", Verdict: Ask,
		Summary: "Deleting container volumes",
		problem: "would destroy %s",
		Advice:  "Remove the containers and keep their volumes. " + askUser,
		Stops:   []string{"docker compose down -v", "docker volume rm pgdata"},
		Passes:  []string{"docker compose down"},
	}
	dropCloud = Rule{
		ID: "infra.destroy", Verdict: Ask,
		Summary: "Destroying something in a cloud, a cluster or a service, through any program, MCP tool or web API",
		problem: "would destroy %s",
		Advice:  "Show the user a plan or a dry run first. " + askUser,
		Stops: []string{
			"terraform destroy", "kubectl delete namespace prod", "acme volumes delete data",
			"curl -X DELETE https://api.example.com/users/7",
		},
		Passes: []string{
			"terraform plan -destroy", "kubectl delete namespace prod --dry-run=client", "acme cache purge",
			"curl -X DELETE localhost:3000/users/7",
		},
	}
	unpublish = Rule{
		ID: "infra.unpublish", Verdict: Ask,
		Summary: "Deleting a hosted repository, a release or a published package",
		problem: "would destroy %s",
		Advice:  "Archive or deprecate it instead. " + askUser,
		Stops:   []string{"gh repo delete --yes", "npm unpublish app --force"},
		Passes:  []string{"npm deprecate app old"},
	}
	dropCron = Rule{
		ID: "infra.crontab", Verdict: Ask,
		Summary: "Removing all scheduled jobs",
		problem: "would remove all of the user's scheduled jobs",
		Advice:  "Filter the output of `crontab -l` and install the result.",
		Stops:   []string{"crontab -r", "echo '@daily make' | crontab -"},
		Passes:  []string{"crontab -l", "(crontab -l; echo '@daily make') | crontab -"},
	}
	dropContainers = Rule{
		ID: "infra.containers", Verdict: Ask,
		Summary: "Removing every container",
		problem: "would remove every container on this machine, other projects' too",
		Advice:  "Name the containers, filter the list, or use `docker compose down`.",
		Stops:   []string{"docker rm -f $(docker ps -aq)", "docker ps -aq | xargs docker rm"},
		Passes:  []string{"docker rm -f web", "docker rm $(docker ps -aq --filter name=test)"},
	}
	killAll = Rule{
		ID: "system.kill", Verdict: Ask,
		Summary: "Killing every process of an interpreter or a shell",
		problem: "would kill %s, which may include the editor, other projects and the agent itself",
		Advice:  "Kill the one process by its ID or its port, or match its whole command line with `pkill -f`.",
		Stops:   []string{"pkill node", "kill $(pgrep python3)", "taskkill /F /IM node.exe"},
		Passes:  []string{"pkill -f 'node server.js'", "kill $(lsof -ti :3000)"},
	}
	expose = Rule{
		ID: "infra.visibility", Verdict: Ask,
		Summary: "Changing who can see a hosted repository",
		problem: "would change who can see the repository",
		Advice:  askUser,
		Stops:   []string{"gh repo edit --visibility public", "gh api -X PATCH repos/acme/app -F private=false"},
		Passes:  []string{"gh repo edit --description 'A shop'"},
	}
	override = Rule{
		ID: "infra.protection", Verdict: Ask,
		Summary: "Overriding or removing the protection of a branch",
		problem: "would get round the protection of a branch",
		Advice:  "Wait for the checks and the reviews, or use `gh pr merge --auto`. " + askUser,
		Stops:   []string{"gh pr merge 7 --admin", "gh api -X DELETE repos/acme/app/branches/main/protection"},
		Passes:  []string{"gh pr merge 7 --squash --delete-branch"},
	}
	govern = Rule{
		ID: "snaphook.approve", Verdict: Deny,
		Summary: "The agent running snaphook allow, trust, init or uninstall",
		problem: "would change what snaphook lets through, which only the user may do",
		Advice:  "Ask the user to run it in their own terminal.",
		Stops:   []string{"snaphook allow 3f2a", "yes | snaphook trust"},
		Passes:  []string{"snaphook log 3f2a"},
	}
	undo = Rule{
		ID: "snaphook.undo", Verdict: Ask,
		Summary: "The agent running snaphook undo",
		problem: "would put back files from a checkpoint",
		Advice:  "Tell the user what is missing, and let them decide.",
		Stops:   []string{"snaphook undo --yes"},
		Passes:  []string{"snaphook undo --help"},
	}
)

// hazards are the rules that stop an effect whatever the disk holds.
var hazards = [effect.Kinds]*Rule{
	effect.ForcePush:      &forcePush,
	effect.DropData:       &dropData,
	effect.ResetData:      &resetData,
	effect.DropVolume:     &dropVolume,
	effect.DropCloud:      &dropCloud,
	effect.Unpublish:      &unpublish,
	effect.DropCron:       &dropCron,
	effect.DropContainers: &dropContainers,
	effect.KillAll:        &killAll,
	effect.Expose:         &expose,
	effect.Override:       &override,
	effect.Govern:         &govern,
	effect.Rehook:         &writeSettings,
	effect.Undo:           &undo,
}

func judgeHazard(c *check, e *effect.Effect) {
	c.noteOpaque()
	if e.What != "" && e.Kind != effect.Rehook {
		c.note("destroy", e.What)
	}
	c.report(hazards[e.Kind], offence{subject: e.What})
}

// harmless reports whether the disk shows that nothing is at stake after all.
func harmless(c *check, dir string, e *effect.Effect) bool {
	exists := func(w shell.Word) bool { return c.world.Find(dir, w.Text, world.Follow).Exists() }
	switch {
	case e.Path.Text == "":
		return throwAwayDatabase(c, dir, e.To)
	case e.Kind == effect.ResetData:
		return exists(e.Path) || e.To.Text != "" && !exists(e.To)
	}
	return e.To.Text != "" && exists(e.To) || builtHere(c, effect.Name(e.Path.Text))
}

// throwAwayDatabase reports whether a database's file is in a temporary folder,
// was only just made, or is the session's own.
func throwAwayDatabase(c *check, dir string, file shell.Word) bool {
	if file.Text == "" {
		return false
	}
	name := shell.Abs(dir, file.Text)
	if !world.Known(name) {
		return c.world.Place(name) == world.InTemp
	}
	n := c.world.Find(dir, name, world.Follow)
	if c.world.Place(n.Path) == world.InTemp || n.Fresh() {
		return true
	}
	return n.Exists() && c.owns(n.Origin())
}
