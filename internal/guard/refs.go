package guard

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

const heads = "refs/heads/"

// lines runs git and returns the lines of its output.
func (r *repo) lines(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, args...)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' }), err
}

func (r *repo) isBranch(ctx context.Context, name string) bool {
	_, err := r.Output(ctx, "show-ref", "--verify", "--quiet", heads+name)
	return err == nil
}

// revisions returns the local side of each refspec that is known.
func (r *repo) revisions(specs []shell.Word) (names []string) {
	for _, w := range specs[:min(len(specs), maxFollowed)] {
		name, _, _ := strings.Cut(strings.TrimPrefix(w.Text, "+"), ":")
		if w.Known() && (!strings.HasPrefix(name, "-") || name == effect.AllBranches) {
			names = append(names, r.resolve(name))
		}
	}
	return names
}

// dropRefs judges deleting or moving refs, by the commits that no other holds.
func (j *judgement) dropRefs(r *repo, e *effect.Effect) {
	refs := shell.Texts(e.Words)
	if slices.Equal(refs, []string{"HEAD"}) {
		if r.switched && r.branch == "" {
			return // a new branch, whose commits the old one holds
		}
		if r.did(effect.Commit) && r.committedOn == r.branch && !r.did(effect.Hold) {
			j.report(&dropCommits, offence{lost: []string{"the commit that this command makes first"}})
		}
		if branch := r.current(); branch != "" {
			refs[0] = heads + branch
		}
	}
	if len(refs) == 0 {
		return
	}
	j.result.Destroys = true
	j.note("drop", strings.Join(refs, " "))
	if refs[0] != "HEAD" {
		patterns := make([]string, len(refs))
		for i, ref := range refs {
			patterns[i] = strings.ReplaceAll(ref, shell.Hole, "**")
		}
		var err error
		if refs, err = r.lines(j.ctx, append([]string{"for-each-ref", "--format=%(refname)", "--"}, patterns...)...); err != nil {
			j.gitFailed(&dropCommits, err)
			return
		}
		if e.To.Text == "" { // git does not delete the branch that is checked out
			refs = slices.DeleteFunc(refs, func(ref string) bool { return ref == heads+r.current() && !slices.Contains(patterns, ref) })
		}
		j.result.Dropped = append(j.result.Dropped, refs...)
	}
	if len(refs) == 0 {
		return
	}
	commits, err := r.lines(j.ctx, r.onlyOn(refs, e.To)...)
	if err != nil {
		j.gitFailed(&dropCommits, err)
	} else if len(commits) > 0 {
		j.report(&dropCommits, offence{lost: commits})
	}
}

func (r *repo) current() string {
	if r.switched {
		return r.branch
	}
	return r.Branch()
}

// resolve rewrites HEAD as the branch that the command has checked out.
func (r *repo) resolve(revision string) string {
	if rest, ok := strings.CutPrefix(revision, "HEAD"); ok && r.switched && r.branch != "" {
		return r.branch + rest
	}
	return revision
}

// onlyOn returns the arguments that list the commits which only refs hold.
func (r *repo) onlyOn(refs []string, to shell.Word) []string {
	args := []string{"log", "--source", `--format=%h "%s" on %S`, "--max-count=" + strconv.Itoa(maxLost), "--ignore-missing"}
	for _, ref := range refs {
		args = append(args, strings.TrimPrefix(ref, "refs/"))
	}
	args = append(args, "--not", "--remotes")
	for _, kind := range [...][2]string{{heads, "--branches"}, {"refs/tags/", "--tags"}} {
		for _, ref := range refs {
			if name, ok := strings.CutPrefix(ref, kind[0]); ok {
				args = append(args, "--exclude="+name)
			}
		}
		args = append(args, kind[1])
	}
	for _, s := range r.steps {
		if !s.aside {
			args = append(args, s.held...)
		}
	}
	if target := to.Text; to.Known() && target != "" && !strings.HasPrefix(target, "-") {
		args = append(args, r.resolve(target))
	}
	return append(args, "--")
}

// dropStash judges dropping one stash, or all.
func (j *judgement) dropStash(r *repo, e *effect.Effect) {
	j.result.Destroys = true
	j.result.Dropped = append(j.result.Dropped, "refs/stash")
	j.note("drop", "refs/stash")
	n, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(e.Path.Text, "stash@{"), "}"))
	one := err == nil
	if one && n == 0 && r.did(effect.Unstash) {
		return // it has just been applied
	}
	stashes, err := r.lines(j.ctx, "log", "--walk-reflogs", "--ignore-missing", `--format=%gd "%gs"`, "refs/stash", "--")
	if err == nil && r.did(effect.Stash) {
		if err = r.load(j.ctx); slices.ContainsFunc(r.entries, r.stashed) {
			stashes = slices.Insert(stashes, 0, "the stash that this command makes first")
		}
	}
	if one {
		stashes = stashes[min(max(n, 0), len(stashes)):min(max(n, 0)+1, len(stashes))]
	}
	if err != nil {
		j.gitFailed(&dropStash, err)
	} else if len(stashes) > 0 {
		j.report(&dropStash, offence{lost: stashes})
	}
}

// dropRemote judges deleting branches on a remote. r may be nil.
func (j *judgement) dropRemote(r *repo, e *effect.Effect) {
	defaults := []string{"main", "master", "trunk"}
	if r != nil && e.Path.Known() {
		prefix := "refs/remotes/" + e.Path.Text + "/"
		if head, err := r.lines(j.ctx, "symbolic-ref", "--quiet", prefix+"HEAD"); err == nil && len(head) == 1 {
			defaults = []string{strings.TrimPrefix(head[0], prefix)}
		}
	}
	for _, branch := range e.Words {
		j.note("delete the remote branch", branch.Text)
		if slices.Contains(defaults, branch.Text) {
			j.report(&dropRemote, offence{subject: branch.Text})
		}
	}
}
