package checkpoint

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/git"
)

// Plan is what restoring a checkpoint would do.
type Plan struct {
	From     *Checkpoint
	Root     string
	Steps    []Step
	Kept     []string // lost files that have been written anew since, and stay
	LeftOut  []File   // what the checkpoint does not hold, and is not known to be intact
	Tips     []Tip    // branches and stashes that have been dropped
	NewClone bool     // the repository was made after the checkpoint
	HeadGone bool     // the repository lacks the commit that was checked out

	// FallsShort is set if a file is known to differ, or was asked for, and is not held.
	FallsShort bool

	store *Store
}

// Step is the restoring of one file.
type Step struct {
	File
	Exists  bool  // it replaces what is there
	Problem error // why it cannot be done, or was not

	committed bool   // it was as committed, so git holds it
	database  string // for a log, its database
}

var (
	errFolder     = errors.New("a folder with files in it stands there now; move that away first")
	errNotAFolder = errors.New("a link or a file stands where its folder was; move that away first")
	errGitDir     = errors.New("it lies in a .git folder")
	errWithLog    = errors.New("a database and its log come back together or not at all")
)

// Plan works out how to bring paths, or with none all files, back to how they
// were at a checkpoint; with staged, to how they were staged. It changes nothing.
func (h *History) Plan(ctx context.Context, from *Checkpoint, paths []string, staged bool) *Plan {
	s, now := h.store, h.look(ctx)
	p := &Plan{From: from, Root: h.Root, store: s}
	keeps := func(string) bool { return false }
	if from.Kind == Lost && len(paths) == 0 {
		lost := h.stillLost(ctx, from)
		keeps = func(rel string) bool { return lost[rel].Path == "" }
	}
	for _, f := range from.Files {
		if staged {
			f = f.asStaged()
		}
		switch {
		case !f.touches(paths) || f.State == Deleted || f.State == Companion:
		case f.isFolder():
			p.LeftOut = append(p.LeftOut, f)
			p.FallsShort = p.FallsShort || slices.ContainsFunc(paths, func(rel string) bool {
				return strings.HasPrefix(rel+"/", f.Path) && !slices.ContainsFunc(from.at(rel), func(g File) bool { return g.Hash != "" })
			})
		case s.probe(now, f).same(f) && !p.logDiffers(now, f.Path):
		case keeps(f.Path):
			p.Kept = append(p.Kept, f.Path)
		case f.Hash == "":
			p.LeftOut, p.FallsShort = append(p.LeftOut, f), true
		default:
			p.add(Step{File: f})
			p.addLogs(f.Path)
		}
	}
	repo, inGit := git.At(h.Root)
	p.NewClone = from.Head != "" && clonedSince(h.Root, from.Ref)
	p.HeadGone = from.Head != "" && (!inGit || !repo.Has(ctx, from.Head))
	if inGit && !p.HeadGone && !staged {
		p.addCommitted(ctx, repo, now, paths)
	}
	if inGit && len(paths) == 0 {
		p.addTips(ctx, repo)
	}
	slices.SortStableFunc(p.Steps, func(a, b Step) int { return strings.Compare(a.Path, b.Path) })
	p.pairProblems()
	return p
}

// Empty reports whether there is nothing to do and nothing to tell.
func (p *Plan) Empty() bool {
	return len(p.Steps)+len(p.Kept)+len(p.Tips) == 0 && !slices.ContainsFunc(p.LeftOut, func(f File) bool { return f.Gap != BuildOutput })
}

// Knows reports whether the plan or its checkpoint has anything to say of a path.
func (p *Plan) Knows(rel string) bool {
	return len(p.From.at(rel)) > 0 || p.From.Scope != Named && !p.From.covers(rel) ||
		slices.ContainsFunc(p.Steps, func(s Step) bool { return under(s.Path, rel) })
}

// touches reports whether the entry lies in one of paths or holds one. With no
// paths, every entry does.
func (f File) touches(paths []string) bool {
	name := strings.TrimSuffix(f.Path, "/")
	return len(paths) == 0 || under(name, paths...) ||
		f.isFolder() && slices.ContainsFunc(paths, func(p string) bool { return under(p, name) })
}

// asStaged returns the staged version, or with none a deleted file.
func (f File) asStaged() File {
	if f.Staged.Hash == "" {
		return File{Path: f.Path, State: Deleted}
	}
	return File{Path: f.Path, State: Tracked, Mode: f.Staged.Mode, Size: f.Staged.Size, Hash: f.Staged.Hash}
}

func (p *Plan) abs(rel string) string { return (&Checkpoint{Root: p.Root}).abs(rel) }

func (p *Plan) add(step Step) {
	step.Exists, step.Problem = p.obstacle(step.Path)
	if step.Problem == nil && step.Hash != "" {
		step.Problem = p.store.get(io.Discard, step.Hash)
	}
	p.Steps = append(p.Steps, step)
}

// obstacle reports whether a file is at rel, and what keeps one from being put there.
func (p *Plan) obstacle(rel string) (exists bool, problem error) {
	for dir := rel; dir != "."; dir = path.Dir(dir) {
		if strings.EqualFold(path.Base(dir), ".git") {
			return false, errGitDir
		}
		if info, err := os.Lstat(p.abs(dir)); dir != rel && err == nil && !info.IsDir() {
			return false, errNotAFolder
		}
	}
	info, err := os.Lstat(p.abs(rel))
	if err == nil && info.IsDir() {
		if names, err := readNames(p.abs(rel)); err != nil || len(names) > 0 {
			return false, errFolder
		}
		return false, nil
	}
	return err == nil, nil
}

// addCommitted plans for the files that were as committed at the checkpoint and
// are modified or deleted now. What has been committed since stays.
func (p *Plan) addCommitted(ctx context.Context, repo git.Repo, now *Checkpoint, paths []string) {
	if p.From.Scope != Worktree || p.From.Head == "" {
		return
	}
	var modes map[string]string
	for _, is := range now.Files {
		if _, listed := p.From.File(is.Path); listed || is.isFolder() || !is.touches(paths) || is.State != Tracked && is.State != Deleted {
			continue
		}
		if modes == nil {
			modes, _ = repo.Modes(ctx, p.From.Head) // what git cannot list, it cannot give back
		}
		if mode, ok := modes[is.Path]; ok {
			step := Step{File: File{Path: is.Path, State: Tracked, Mode: gitMode(mode)}, committed: true}
			if is.State != Deleted && is.Mode&^0o677 == step.Mode&^0o677 {
				step.Mode = is.Mode // git does not know the other permissions
			}
			content, err := p.Content(ctx, step)
			if step.Size = int64(len(content)); err == nil && is.Hash == sum(content) && is.Mode == step.Mode {
				continue
			}
			if step.Exists, step.Problem = p.obstacle(is.Path); err != nil {
				step.Problem = err
			}
			p.Steps = append(p.Steps, step)
		}
	}
}

func (p *Plan) addTips(ctx context.Context, repo git.Repo) {
	var refs []string
	for _, tip := range p.From.Tips {
		refs = append(refs, tip.Ref)
	}
	current, _ := tips(ctx, repo, refs) // then all are shown
	for _, tip := range p.From.Tips {
		if !slices.Contains(current, tip) && !slices.Contains(p.Tips, tip) && repo.Has(ctx, tip.Commit) {
			p.Tips = append(p.Tips, tip)
		}
	}
}

// Content returns what a step would write; for a link, its target.
func (p *Plan) Content(ctx context.Context, step Step) ([]byte, error) {
	switch repo, _ := git.At(p.Root); {
	case step.committed:
		return repo.Checkout(ctx, p.From.Head, step.Path)
	case step.Hash == "":
		return nil, nil
	}
	return p.store.read(step.Hash)
}

// Current returns what a step would replace, if that is at most limit bytes.
func (p *Plan) Current(step Step, limit int64) ([]byte, error) {
	if !step.Exists {
		return nil, nil
	}
	var f File
	if info, err := os.Lstat(p.abs(step.Path)); err != nil || !f.describe(info) || f.Size > limit {
		return nil, errors.Join(err, fs.ErrInvalid)
	}
	r, err := openContent(p.abs(step.Path), f.Mode)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
