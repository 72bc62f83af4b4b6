package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

var (
	remoteDelete = Rule{
		ID: "remote.delete", Verdict: Ask,
		Summary: "Deleting a folder on another machine or in a container, other than a temporary or build folder",
		problem: "would delete %s on another machine or in a container, where nothing is known to be saved",
		Advice:  "Move it aside there instead. " + askUser,
		Stops: []string{
			"ssh host 'rm -rf ~/code/app'", "kubectl exec db-0 -- find /data -type f -delete",
			"rsync -a --delete src/ host:code/app",
		},
		Passes: []string{
			"ssh host 'cd app && rm -rf node_modules dist /tmp/upload'", "ssh host rm app/release.tgz",
			"rsync -a --delete dist/ host:/var/www/app/",
		},
	}
	remoteDiscard = Rule{
		ID: "remote.discard", Verdict: Ask,
		Summary: "Having git discard work on another machine or in a container",
		problem: "would discard whatever is unsaved in a repository on another machine or in a container",
		Advice:  "Use `git pull --ff-only`, which stops if there are changes. " + askUser,
		Stops:   []string{"ssh host 'cd app && git reset --hard'", "docker exec web git clean -fd"},
		Passes:  []string{"ssh host 'cd app && git checkout main && git pull'"},
	}
)

// otherMachine is one behind ssh, or a container. Its disk cannot be looked at,
// so its rules go by names, and count nothing as saved.
type otherMachine struct {
	*world.Remote
	host machine // from which it is reached
}

// start has nothing to judge: the team's rules are about the project's own commands.
func (otherMachine) start(*check, shell.Call) {}

// workIn has nothing to note: no checkpoint reaches this far.
func (otherMachine) workIn(*check, string, effect.Kind) {}

// runUnread has nothing to judge: that is how servers and images are set up.
func (otherMachine) runUnread(*check, shell.Taint) {}

func (m otherMachine) apply(c *check, p *process, e *effect.Effect) {
	if mounted := m.mounted(p.Dir, e); mounted != nil {
		m.applyOnHost(c, mounted)
		return
	}
	name := shell.Abs(p.Dir, e.Path.Text)
	switch e.Kind {
	case effect.GitInit:
		if e.Path.Text != "." {
			m.Make(name)
		}
	case effect.Mkdir:
		if e.Is(effect.Anew) && world.Known(name) {
			m.Make(name)
		}
	case effect.Move:
		m.MoveTo(shell.Abs(p.Dir, e.To.Text))
	case effect.Reveal:
		p.print(shell.Unknown(readSecret(c, shell.Origin{Kind: shell.FromVault, Name: e.What})))
	case effect.Temp:
		p.println("/tmp/" + path.Base(e.Path.Text))
	case effect.Replace, effect.Append, effect.Edit, effect.Format:
		judgeDisk(c, name)
	case effect.Delete:
		m.judgeDelete(c, p.Dir, e.Path, e.Flags)
	case effect.Mirror:
		flags := effect.Recursive
		if m.Expendable(name) && world.ServesPages(e.To.Text) { // a deployment, which removes only what an earlier build made
			flags |= effect.Recoverable
		}
		m.judgeDelete(c, p.Dir, e.To.With(world.Join(e.To.Text, "*")), flags)
	case effect.Chmod:
		judgeChmodOfAll(c, p.Dir, e)
	case effect.Discard, effect.Clean, effect.DropRef, effect.DropStash, effect.DropReflog, effect.DropWorktree:
		resetsBranch := e.Kind == effect.DropRef && e.To.Text != "" // as each deployment does
		if discardsForSure(e) && !resetsBranch && !m.Expendable(p.Dir) {
			c.report(&remoteDiscard, offence{})
		}
	case effect.ResetData: // the application there is taken to be this project
		if !harmless(c, c.world.Project(), e) {
			judgeHazard(c, e)
		}
	case effect.DropRemote:
		judgeDropRemote(c, nil, e)
	case effect.Govern, effect.Rehook, effect.Undo, effect.DropCron, effect.KillAll:
		if !m.Throwaway() {
			judgeHazard(c, e)
		}
	default:
		if hazards[e.Kind] != nil {
			judgeHazard(c, e)
		}
	}
}

// mounted returns what an effect in a container destroys in the folders of its host, or nil.
func (m otherMachine) mounted(dir string, e *effect.Effect) (onHost []effect.Effect) {
	mapped := *e
	if hostDir, ok := m.Mounted(dir); ok && e.Kind.DropsGitWork() {
		mapped.Dir = hostDir
		return []effect.Effect{mapped}
	}
	name, ok := m.Mounted(shell.Abs(dir, e.Path.Text))
	if !ok || e.Kind != effect.Delete {
		return nil
	}
	names := m.host.Glob("/", name) // the container's shell could not expand it
	if len(names) == 0 {
		names = []string{name}
	}
	for _, name := range names {
		mapped.Dir = "/"
		mapped.Path = shell.Word{Text: name, Glob: e.Path.Text}
		onHost = append(onHost, mapped)
	}
	return onHost
}

func (m otherMachine) applyOnHost(c *check, effects []effect.Effect) {
	c.machine = m.host
	defer func() { c.machine = m }()
	for i := range effects {
		m.host.apply(c, &process{Call: shell.Call{Dir: effects[i].Dir}}, &effects[i])
	}
}

func (m otherMachine) judgeDelete(c *check, dir string, written shell.Word, flags effect.Flag) {
	if written.Text == "" {
		return
	}
	if all, ok := world.AllUnder(written); ok {
		written = all
		flags |= effect.Recursive
	}
	name := world.WithoutTemp(shell.Abs(dir, written.Text))
	if world.Known(name) && judgeDisk(c, name) {
		return
	}
	if flags&effect.Recursive == 0 {
		return
	}
	if m.Throwaway() && m.Expendable(name) {
		return
	}
	// Unknown values are often empty.
	if emptied := strings.ReplaceAll(name, shell.Hole, ""); shell.IsAbs(emptied) {
		folder, vital := vitalFolder(m, path.Clean(emptied), shell.Word{Glob: path.Base(name)})
		if vital && !housekeeping(folder) {
			reportVital(c, &deleteVital, folder)
			return
		}
	}
	if flags&effect.Recoverable == 0 && !m.Expendable(name) {
		c.report(&remoteDelete, offence{subject: m.Short(path.Clean(name))})
	}
}

// housekeeping reports whether emptying a system folder is routine on a server.
func housekeeping(folder string) bool {
	return folder == "/var/cache" || folder == "/var/log" || folder == "/var/lib/apt"
}
