package guard

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// repo is a repository, and what the command has done to it so far.
type repo struct {
	git.Repo
	root string // Root, with forward slashes

	loaded  bool
	err     error
	entries []git.Entry     // by path
	sources map[string]bool // the answers of tracksSource

	steps       []*step
	branch      string // checked out by the command, if switched is set
	switched    bool
	committedOn string // what branch was at the command's last commit
}

// step is a git command that saves work, or takes it out again.
type step struct {
	kind  effect.Kind
	flags effect.Flag
	paths pathspec
	held  []string // the revisions that a new ref, a merge or a push holds
	aside bool     // it belongs to another branch than the one being judged
}

// did reports whether a step of some kind counts.
func (r *repo) did(kind effect.Kind) bool {
	return slices.ContainsFunc(r.steps, func(s *step) bool { return s.kind == kind && !s.aside })
}

// repo returns the repository that holds a path. It is nil if there is none,
// or only one that the command itself made.
func (j *judgement) repo(d *disk, name string) *repo {
	for dir := name; ; dir = path.Dir(dir) {
		if s := d.find(dir, ".git", nofollow); s.exists() {
			if s.origin == "" || s.copied {
				return nil
			}
			if r := j.repoAt(path.Dir(s.origin)); r != nil {
				return r
			}
		}
		if !strings.Contains(strings.TrimSuffix(dir, "/"), "/") {
			return nil
		}
	}
}

func (j *judgement) repoAt(root string) *repo {
	r, seen := j.repos[root]
	if !seen {
		if found, ok := git.At(filepath.FromSlash(root)); ok {
			r = &repo{Repo: found, root: root, sources: map[string]bool{}}
		}
		if j.repos == nil {
			j.repos = map[string]*repo{}
		}
		j.repos[root] = r
	}
	return r
}

// load runs git status, once.
func (r *repo) load(ctx context.Context) error {
	if !r.loaded {
		var status git.Status
		status, r.err = r.Status(ctx)
		r.loaded, r.entries = true, status.Entries
		slices.SortFunc(r.entries, func(a, b git.Entry) int { return strings.Compare(folded(a.Path), folded(b.Path)) })
	}
	return r.err
}

// rel returns a path in r as git names it.
func (r *repo) rel(name string) string {
	rel, _ := relative(name, r.root)
	return rel
}

// tracksSource reports whether a source file is tracked in or beside a folder.
func (r *repo) tracksSource(ctx context.Context, dir string) bool {
	for filekind.Disposable(path.Dir(dir)) { // up to the one that is named like output
		dir = path.Dir(dir)
	}
	tracks, seen := r.sources[dir]
	if !seen {
		out, err := r.Output(ctx, "ls-files", "-z", "--", ":(literal)"+dir)
		tracks = err != nil || slices.ContainsFunc(strings.Split(string(out), "\x00"), filekind.Source)
		r.sources[dir] = tracks
	}
	return tracks
}

// unpushed reports whether r holds a commit or a stash that no remote has.
func (r *repo) unpushed(ctx context.Context) bool {
	commits, err := r.lines(ctx, "rev-list", "--max-count=1", "--branches", "--glob=refs/stas[h]", "--not", "--remotes", "--")
	return err != nil || len(commits) > 0
}

func folded(name string) string {
	if foldsCase {
		return strings.ToLower(name)
	}
	return name
}

// under returns the entries at or under a path, or the folder that holds it.
func (r *repo) under(rel string) []git.Entry {
	from := func(name string) (int, bool) {
		return slices.BinarySearchFunc(r.entries, folded(name), func(e git.Entry, name string) int { return strings.Compare(folded(e.Path), name) })
	}
	if rel == "" {
		return r.entries
	}
	if i, found := from(rel); found {
		return r.entries[i : i+1]
	}
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if i, found := from(dir + "/"); found {
			return r.entries[i : i+1]
		}
	}
	first, _ := from(rel + "/")
	end, _ := from(rel + "0") // the byte after the slash
	return r.entries[first:end]
}

// fileState is how a file differs from what git has stored.
type fileState struct{ staged, unstaged, untracked, ignored bool }

// state returns an entry's state after the steps so far.
func (r *repo) state(e git.Entry) fileState {
	changed := func(s git.State) bool {
		return s != git.Unchanged && s != git.Deleted && s != git.Untracked && s != git.Ignored
	}
	st := fileState{changed(e.Index), changed(e.Worktree) && !e.Submodule, e.Index == git.Untracked, e.Index == git.Ignored}
	for _, step := range r.steps {
		taken := step.paths.has(e.Path) &&
			(!st.untracked || step.flags&effect.Untracked != 0) && (!st.ignored || step.flags&effect.Ignored != 0)
		switch {
		case step.kind == effect.Unstage:
			st.unstaged, st.staged = st.unstaged || st.staged, false
		case step.aside:
		case step.kind == effect.Stage && taken:
			st = fileState{staged: st != fileState{}}
		case taken:
			st = fileState{}
		case step.kind == effect.Commit && len(step.paths.include) == 0:
			st.staged = false
		}
	}
	return st
}

// stashed reports whether the steps so far took a change out of the worktree.
func (r *repo) stashed(e git.Entry) bool {
	return r.state(e) == fileState{}
}

// entry returns git's word on a real file. It is zero for a committed,
// unchanged one, and ok is false if git cannot say.
func (j *judgement) entry(s spot) (e git.Entry, ok bool) {
	r := j.repo(&j.actual, path.Dir(s.origin))
	if r == nil || r.load(j.ctx) != nil {
		return e, false
	}
	rel := r.rel(s.origin)
	if found := r.under(rel); len(found) > 0 {
		e = found[0]
	}
	return e, true
}

// committed reports whether a file is in HEAD, or doubt if git fails.
func (j *judgement) committed(s spot, doubt bool) bool {
	if s.kind != shell.File || s.origin == "" || s.copied || j.repo(&j.actual, path.Dir(s.origin)) == nil {
		return false
	}
	e, ok := j.entry(s)
	if !ok {
		return doubt
	}
	return e.Index != git.Untracked && e.Index != git.Ignored && e.Index != git.Added
}

// pristine reports whether a file is committed and unchanged.
func (j *judgement) pristine(s spot) bool {
	r := j.repo(&j.actual, path.Dir(s.origin))
	if r == nil || j.place(s.origin) == inTemp {
		return false
	}
	rel := r.rel(s.origin)
	status, err := r.Status(j.ctx, rel) // far quicker than the whole tree's
	return err == nil && len(status.Entries) == 0 && !strings.HasPrefix(rel, ".git/")
}

// ignored reports whether git ignores a file. The root's .gitignore usually
// settles it, which spares a search the start of git.
func (j *judgement) ignored(s spot) bool {
	r := j.repo(&j.actual, path.Dir(s.origin))
	if r == nil {
		return false
	}
	rel := r.rel(s.origin)
	text, _ := j.actual.find(r.root, ".gitignore", follow).head(maxRead)
	listed := false
	for line := range strings.FieldsSeq(text) {
		if pattern, negated := strings.CutPrefix(line, "!"); glob.Match(pattern, rel) {
			listed = !negated
		}
	}
	if listed {
		return true
	}
	e, _ := j.entry(s)
	return e.Index == git.Ignored
}
