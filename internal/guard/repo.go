package guard

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/effect"
	"github.com/snaphook/snaphook/internal/git"
	"github.com/snaphook/snaphook/internal/glob"
	"github.com/snaphook/snaphook/internal/shell"
)

// repo is a repository, and what the command has done to it so far.
type repo struct {
	git.Repo
	root string // Root, with forward slashes

	loaded  bool
	err     error
	entries []git.Entry // by path

	steps    []step   // that stage, commit or stash
	held     []string // revisions that a new ref, a merge or a push holds
	branch   string   // checked out by the command, if switched is set
	switched bool
	trusting bool // the steps count: this is no branch taken after a failure
}

// step is a git command that saves work, or takes it out again.
type step struct {
	kind  effect.Kind
	flags effect.Flag
	paths pathspec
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
			r = &repo{Repo: found, root: root}
		}
		if j.repos == nil {
			j.repos = map[string]*repo{}
		}
		j.repos[root] = r
	}
	if r != nil {
		r.trusting = len(j.calls) == 0 || !j.calls[len(j.calls)-1].Fallback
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
	if !r.trusting {
		return st
	}
	for _, step := range r.steps {
		taken := step.paths.has(e.Path) &&
			(!st.untracked || step.flags&effect.Untracked != 0) && (!st.ignored || step.flags&effect.Ignored != 0)
		switch {
		case step.kind == effect.Unstage:
			st.unstaged, st.staged = st.unstaged || st.staged, false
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
	rel, _ := relative(s.origin, r.root)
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
	rel, _ := relative(s.origin, r.root)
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
	rel, _ := relative(s.origin, r.root)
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

// pathspec is the paths that a git command is limited to, from the root.
type pathspec struct{ include, exclude []string }

// pathspec reads git's path arguments. An unknown one may be any path.
func (r *repo) pathspec(dir string, words []shell.Word) (p pathspec) {
	prefix, _ := relative(dir, r.root)
	for _, w := range words {
		text, list := w.Text, &p.include
		for _, magic := range [...]string{":!", ":^", ":(exclude)"} {
			if rest, ok := strings.CutPrefix(text, magic); ok {
				text, list = rest, &p.exclude
			}
		}
		switch rest, top := strings.CutPrefix(text, ":/"); {
		case !w.Known() || strings.HasPrefix(text, ":("):
			text = ""
		case top:
			text = rest
		case shell.IsAbs(text):
			text, _ = relative(path.Clean(text), r.root)
		default:
			text = path.Join(prefix, text)
		}
		*list = append(*list, strings.TrimSuffix(strings.TrimSuffix(text, "/"), "."))
	}
	if len(p.include) == 0 && len(p.exclude) > 0 {
		p.include = []string{prefix}
	}
	return p
}

func (p pathspec) has(rel string) bool {
	covers := func(spec string) bool {
		return spec == "" || within("/"+rel, "/"+spec) || strings.ContainsAny(spec, "*?[") && shell.Matcher(spec)(rel)
	}
	return slices.ContainsFunc(p.include, covers) && !slices.ContainsFunc(p.exclude, covers)
}
