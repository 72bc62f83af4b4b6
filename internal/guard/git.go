package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// git judges an effect on a repository.
func (j *judgement) git(a *activity, e *effect.Effect) {
	destroys := effect.Discard <= e.Kind && e.Kind <= effect.DropWorktree
	if !known(a.Dir) {
		if destroys && !e.Is(effect.OrRef) && j.place(a.Dir) != inTemp {
			j.result.Destroys = true
			j.report(&deleteUnknown, offence{subject: "work in " + a.Dir})
		}
		if e.Kind == effect.DropRemote {
			j.dropRemote(nil, e)
		}
		return
	}
	if e.Kind == effect.GitInit {
		j.result.Opaque = true
		j.make(a.Dir, e.Path.With(join(e.Path.Text, ".git")), true)
		return
	}
	dir := j.real(a.Dir)
	r := j.repo(&j.disk, dir)
	switch {
	case e.Kind == effect.DropRemote:
		j.dropRemote(r, e)
	case r == nil:
	case !destroys:
		j.track(a, r, dir, e)
	case j.place(r.root) == inTemp && j.place(filepath.ToSlash(r.CommonDir)) == inTemp:
	case e.Kind == effect.Discard:
		j.discard(r, dir, e)
	case e.Kind == effect.Clean:
		j.clean(r, dir, e)
	case e.Kind == effect.DropRef:
		j.dropRefs(r, e)
	case e.Kind == effect.DropStash:
		j.dropStash(r, e)
	case e.Kind == effect.DropReflog:
		j.result.Destroys = true
		j.report(&dropReflog, offence{})
	case e.Kind == effect.DropWorktree:
		j.dropWorktree(r, dir, e)
	}
}

// track follows the git commands that lose nothing, without starting git.
func (j *judgement) track(a *activity, r *repo, dir string, e *effect.Effect) {
	switch e.Kind {
	case effect.GitRoot:
		a.println(r.root)
		return
	case effect.GitList:
		a.print(shell.Stream{Taint: shell.Taint{From: shell.Origin{Kind: shell.FromGitList}}, Source: func(effort shell.Effort) string {
			if effort == shell.Thorough {
				if out, err := r.In(filepath.FromSlash(dir)).Output(j.ctx, slices.Insert(shell.Texts(e.Words), 0, "ls-files", "-z")...); err == nil {
					return strings.ReplaceAll(string(out), "\x00", "\n")
				}
			}
			return shell.Hole + "\n"
		}})
		return
	case effect.Hold:
		j.follow(r, step{kind: e.Kind, held: r.revisions(e.Words)})
		return
	case effect.Switch:
		if e.Path.Text == "" || !j.disk.find(dir, e.Path.Text, nofollow).exists() {
			r.branch, r.switched = e.Path.Text, true
		}
	case effect.Unstash:
		switch {
		case r.unstash():
		case e.Is(effect.Applies):
			j.follow(r, step{kind: e.Kind})
		default: // the worktree now has the only copy
			j.follow(r, step{kind: effect.DropStash})
		}
	default:
		if e.Kind == effect.Unstage && e.To.Text != "" {
			r.steps = slices.DeleteFunc(r.steps, func(s *step) bool { return s.kind == effect.Commit })
		}
		if e.Kind == effect.Commit {
			r.committedOn = r.branch
		}
		if e.Kind == effect.Stage && e.Is(effect.Ignored) {
			j.stageSecrets(dir, e.Words)
		}
		if shell.Concat(e.Words, "").Known() {
			j.follow(r, step{kind: e.Kind, flags: e.Flags, paths: j.pathspec(r, dir, e.Words)})
		}
	}
	j.result.Writes = true
}

// unstash takes back the command's latest stash, if it has made one.
func (r *repo) unstash() bool {
	for i, s := range slices.Backward(r.steps) {
		if s.kind == effect.Stash {
			r.steps = slices.Delete(r.steps, i, i+1)
			return true
		}
	}
	return false
}

// stageSecrets judges `git add --force`, the step before a secret is pushed.
func (j *judgement) stageSecrets(dir string, names []shell.Word) {
	for _, name := range names {
		j.send(j.show(shell.Call{Dir: dir}, &effect.Effect{Flags: effect.Recursive, Path: name}).Taint)
	}
}

// gitFailed reports a rule whose loss git could not rule out.
func (j *judgement) gitFailed(rule *Rule, err error) {
	j.report(rule, offence{lost: []string{"whatever is unsaved (" + err.Error() + ")"}})
}

// discard judges dropping the changes to tracked files.
func (j *judgement) discard(r *repo, dir string, e *effect.Effect) {
	words, index := e.Words, e.Is(effect.Index)
	if e.Is(effect.OrRef) {
		// A name that is no file is a revision, so `git checkout main` starts no git.
		if first := words[0]; !first.Known() && first.From.Kind != shell.FromGitList ||
			first.Known() && !strings.ContainsAny(first.Text, "*?:") && !j.disk.find(dir, first.Text, nofollow).exists() {
			if words, index = words[1:], true; len(words) == 0 && e.Is(effect.Index) {
				words = shell.Words(":/")
			}
		} else {
			index = false
		}
	}
	if len(words) == 0 {
		return
	}
	j.result.Destroys = true
	j.note("discard changes in", strings.ReplaceAll(shell.Concat(words, " ").Text, ":/", "the worktree"))
	if err := r.load(j.ctx); err != nil {
		j.gitFailed(&discard, err)
		return
	}
	spec := j.pathspec(r, dir, words)
	if slices.Contains(spec.include, "") && r.did(effect.DropStash) && !r.did(effect.Commit) && !r.did(effect.Stash) {
		j.dropStash(r, &effect.Effect{Path: shell.Word{Text: "0"}})
	}
	var named, swept []string
	for _, entry := range r.entries {
		if st := r.state(entry); !spec.has(entry.Path) || !st.unstaged && (!index || !st.staged) {
			continue
		}
		name := join(r.root, entry.Path)
		switch now := j.disk.find("/", name, nofollow); {
		case now.origin == "" && (!now.renamed || !index) && entry.Worktree != git.Deleted: // moved away or judged already
		case slices.Contains(spec.include, entry.Path):
			named = append(named, name)
		default:
			swept = append(swept, name)
		}
	}
	if e.Is(effect.OrRef) && len(e.Words) == 1 && slices.Equal(words, e.Words) &&
		(len(named)+len(swept) > 0 || e.Is(effect.Index)) && r.isBranch(j.ctx, words[0].Text) { // a branch comes before a file of its name
		if e.Is(effect.Index) {
			j.discard(r, dir, &effect.Effect{Flags: effect.Index, Words: shell.Words(":/")})
		}
		return
	}
	j.reportLoss(&discard, "", named, true)
	j.reportLoss(&discard, "", swept, false)
}

// clean judges deleting untracked files.
func (j *judgement) clean(r *repo, dir string, e *effect.Effect) {
	j.result.Destroys = true
	j.note("delete", "untracked files")
	// Only this listing tells a wholly untracked folder, which needs -d, from others.
	args := []string{"ls-files", "-z", "--others", "--directory", "--full-name"}
	if !e.Is(effect.Untracked) {
		args = append(args, "--ignored", "--exclude-standard")
	} else if !e.Is(effect.Ignored) {
		args = append(args, "--exclude-standard")
	}
	out, err := r.Output(j.ctx, args...)
	if err == nil {
		err = r.load(j.ctx)
	}
	if err != nil {
		j.gitFailed(&clean, err)
		return
	}
	words := e.Words
	if len(words) == 0 {
		words = shell.Words(".")
	}
	spec := j.pathspec(r, dir, words)
	for rel := range strings.SplitSeq(string(out), "\x00") {
		if rel == "" || strings.HasSuffix(rel, "/") && !e.Is(effect.Recursive) {
			continue
		}
		for _, name := range j.holdings(j.disk.find(r.root, path.Clean(rel), nofollow), j.unsaved) {
			rel := r.rel(name)
			entries := r.under(rel)
			if len(entries) == 0 || j.repo(&j.actual, name) != r && !e.Is(effect.Nested) {
				continue
			}
			if st := r.state(entries[0]); spec.has(rel) && e.Select.Takes(rel) && (st.untracked && e.Is(effect.Untracked) || st.ignored && e.Is(effect.Ignored)) {
				j.reportLoss(&clean, "", []string{name}, slices.Contains(spec.include, rel))
			}
		}
	}
}

// foreach judges a script in each submodule, and in theirs.
func (j *judgement) foreach(a *activity, e *effect.Effect) {
	if j.remote || !known(a.Dir) {
		j.script(a, e)
		return
	}
	for queue := []*repo{j.repo(&j.disk, j.real(a.Dir))}; len(queue) > 0 && queue[0] != nil; queue = queue[1:] {
		for _, submodule := range j.submodules(queue[0], queue[0].root) {
			a.Dir, queue = submodule.path, append(queue, j.repoAt(submodule.path))
			j.script(a, e)
		}
	}
}

// dropWorktree judges the forced removal of a linked worktree, or of submodules.
func (j *judgement) dropWorktree(r *repo, dir string, e *effect.Effect) {
	if !e.Path.Known() {
		j.deleteUnknown(dir, e.Path, effect.Recursive)
		return
	}
	s := j.disk.find(dir, e.Path.Text, follow)
	if e.Is(effect.Nested) {
		for _, submodule := range j.submodules(r, s.path) {
			j.lose(&dropWorktree, submodule)
		}
		return
	}
	if !s.exists() { // git also takes the last part of the path
		link, _ := j.actual.find(filepath.ToSlash(r.CommonDir), "worktrees/"+path.Base(s.path)+"/gitdir", follow).head(maxPath)
		if link == "" {
			return
		}
		s = j.disk.find(dir, path.Dir(strings.TrimSpace(link)), follow)
	}
	j.note("delete", j.short(s.path))
	j.lose(&dropWorktree, s)
}
