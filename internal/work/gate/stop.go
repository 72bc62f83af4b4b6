package gate

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// MaxRounds is how often one turn is sent back.
const MaxRounds = 3

// Outcome is what came of a stop.
type Outcome struct {
	Results []Result // of the checks that ran

	Round   int      // if not 0, the model is sent back for the Round-th time,
	New     []Result // to answer for these
	Failing []string // otherwise it stops, though these checks fail
	Old     bool     // just as they did before this turn

	Weakened []string // how the agent got failing checks to pass, if not by a fix
}

// progress is where a session stands with its checks. Calls count as in [turn.Changes].
type progress struct {
	turn, rounds int
	ranAt        int // the last call that had changed a file when the checks last started
	calls        int // the calls that there had been by then
	open         []failure
	setback      setback
}

// failure is one for which the model has been sent back.
type failure struct {
	name, dir, command string
	symptoms           []uint64
}

func (p *progress) Fields(c *record.Codec) {
	for _, n := range [...]*int{&p.turn, &p.rounds, &p.ranAt, &p.calls} {
		record.Int(c, n)
	}
	record.List(c, &p.open, func(c *record.Codec, f *failure) {
		record.Text(c, &f.name)
		record.Text(c, &f.dir)
		record.Text(c, &f.command)
		record.List(c, &f.symptoms, record.Int)
	})
	p.setback.Fields(c)
}

// withProgress lets use read and change the session's progress.
func (k *Keeper) withProgress(ctx context.Context, use func(*progress)) error {
	path, err := k.Turn.ID.Path("gate")
	if err != nil {
		return err
	}
	return record.Update(ctx, path, use)
}

// project is the unchecked changes under one root that has gates.
type project struct {
	root   string
	trees  []turn.Changed // its own, and those of its submodules
	checks []Check
}

// look returns how the project's tree stands, or nil if that does not show all its changes.
func (p project) look() *checkpoint.Checkpoint {
	if len(p.trees) > 1 || p.trees[0].Root != p.root {
		return nil
	}
	return p.trees[0].Now
}

// Stop runs the checks that the session's changes call for, and decides whether
// the model may stop. What it does not check stays due. With background, some
// command of the session's still runs.
func (k *Keeper) Stop(ctx context.Context, background bool) (Outcome, error) {
	changes, err := k.Turn.Changes(ctx, k.mayBeDue)
	if err != nil || len(changes.Trees) == 0 || background && changes.Busy {
		return Outcome{}, err
	}
	trees := slices.DeleteFunc(slices.Clone(changes.Trees), func(t turn.Changed) bool { return t.Unfinished })
	projects := k.projects(trees)
	latest := 0
	for _, p := range projects {
		for _, t := range p.trees {
			latest = max(latest, t.Latest)
		}
	}

	// Written before the checks start, since an interrupt may leave no time.
	var was progress
	err = k.withProgress(ctx, func(p *progress) {
		if p.turn != changes.Turn {
			p.rounds = 0
		}
		was = *p
		p.turn = changes.Turn
		p.ranAt = max(p.ranAt, latest)
		p.calls = changes.Calls
	})
	if err != nil {
		return Outcome{}, err // a round that cannot be counted could repeat for ever
	}
	moved := latest > was.ranAt
	switch {
	case len(projects) == 0 && len(trees) < len(changes.Trees):
		return Outcome{}, k.Turn.Checked(ctx, trees)
	case len(projects) > 0 && !moved && len(was.open) == 0:
		return Outcome{}, nil // the user has interrupted these very checks
	case len(projects) > 0 && !moved && changes.Calls == was.calls:
		return Outcome{Failing: names(was.open)}, k.letStop(ctx, trees, was.open)
	}

	out, failures, err := k.check(ctx, projects)
	if k.Interrupted {
		return Outcome{}, k.withProgress(context.WithoutCancel(ctx), func(p *progress) { p.open = nil })
	}
	if len(out.New) > 0 && moved && was.rounds < MaxRounds {
		countErr := k.withProgress(ctx, func(p *progress) {
			p.rounds++
			p.open = failures
			p.setback.note(changes.Calls, trees)
		})
		if countErr == nil {
			out.Round = was.rounds + 1
		}
		return out, errors.Join(err, countErr)
	}
	if len(failures) == 0 {
		out.Weakened = k.weakened(ctx, projects, was.setback, out.Results)
	}
	return out, errors.Join(err, k.letStop(ctx, trees, failures))
}

// check runs the projects' checks, and tells the new failures from the old.
func (k *Keeper) check(ctx context.Context, projects []project) (out Outcome, failures []failure, err error) {
	for _, p := range projects {
		results, runErr := k.run(ctx, p.checks, p.look())
		out.Results = append(out.Results, results...)
		err = errors.Join(err, runErr)
	}
	for _, r := range out.Results {
		if !r.Failed() {
			continue
		}
		if r.Run != "" {
			compare := func(last *lastRun) { r.Before = last.compare(r.symptoms) }
			err = errors.Join(err, withLastRun(ctx, r.dir(), r.Run, compare))
		}
		if r.Before != FailedAlike {
			out.New = append(out.New, r)
		}
		failures = append(failures, failure{r.Name(), r.dir(), r.Run, r.symptoms.hashes})
	}
	out.Failing = names(failures)
	out.Old = len(out.New) == 0
	return out, failures, err
}

// letStop settles the changes. From now on the failures are old ones.
func (k *Keeper) letStop(ctx context.Context, trees []turn.Changed, failures []failure) error {
	err := k.withProgress(ctx, func(p *progress) {
		p.open = nil
		p.setback = setback{}
		if len(failures) > 0 {
			p.setback.note(p.calls, nil)
		}
	})
	for _, f := range failures {
		if f.command != "" {
			err = errors.Join(err, withLastRun(ctx, f.dir, f.command, func(last *lastRun) { last.fail(f.symptoms) }))
		}
	}
	return errors.Join(err, k.Turn.Checked(ctx, trees))
}

func names(failures []failure) []string {
	var names []string
	for _, f := range failures {
		names = append(names, f.name)
	}
	return names
}

// mayBeDue reports whether a gate cares about any of a tree's changed files.
func (k *Keeper) mayBeDue(tree string, paths []string) bool {
	root, ok := k.rootOf(tree)
	if !ok {
		return false
	}
	paths = relativeTo(root, tree, paths)
	return slices.ContainsFunc(gatesAt(config.AtStop, k.Gates(root)), func(g config.Gate) bool {
		return len(matching(g, paths)) > 0
	})
}

// projects returns those in which a check is due.
func (k *Keeper) projects(trees []turn.Changed) []project {
	var projects []project
	for _, t := range trees {
		root, ok := k.rootOf(t.Root)
		if !ok || len(t.Files) == 0 {
			continue
		}
		i := slices.IndexFunc(projects, func(p project) bool { return p.root == root })
		if i < 0 {
			i = len(projects)
			projects = append(projects, project{root: root})
		}
		projects[i].trees = append(projects[i].trees, t)
	}
	for i, p := range projects {
		projects[i].checks = p.due(gatesAt(config.AtStop, k.Gates(p.root)))
	}
	return slices.DeleteFunc(projects, func(p project) bool { return len(p.checks) == 0 })
}

// due holds the agent to a checklist only for what it wrote, not for what it merged.
func (p project) due(gates []config.Gate) []Check {
	var all, written []string
	for _, t := range p.trees {
		for _, change := range t.Files {
			rel := relativeTo(p.root, t.Root, []string{change.Path})[0]
			all = append(all, rel)
			if !change.Merged {
				written = append(written, rel)
			}
		}
	}
	commands, lists := byKind(gates)
	return append(dueChecks(p.root, commands, all), dueChecks(p.root, lists, written)...)
}

// byKind parts the gates that run a command from the checklists.
func byKind(gates []config.Gate) (commands, lists []config.Gate) {
	for _, g := range gates {
		if g.Run == "" {
			lists = append(lists, g)
		} else {
			commands = append(commands, g)
		}
	}
	return commands, lists
}

// relativeTo returns the paths of a tree as those of a root above it.
func relativeTo(root, tree string, paths []string) []string {
	if root == tree {
		return paths
	}
	prefix, _ := fspath.Rel(root, tree)
	moved := make([]string, len(paths))
	for i, rel := range paths {
		moved[i] = path.Join(prefix, rel)
	}
	return moved
}
