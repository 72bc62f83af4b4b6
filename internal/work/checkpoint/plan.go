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
	Tips     []TipStep
	Kept     []string // lost files that have been written anew since, and stay
	LeftOut  []File   // what the checkpoint does not hold, and is not known to be intact
	HeadGone bool     // the repository lacks the commit that was checked out

	// FallsShort is set if a file is known to differ, or was asked for, and is not held.
	FallsShort bool

	store *Store
}

// Step is the restoring of one file.
type Step struct {
	File
	Exists  bool   // it replaces what is there
	Problem error  // why it cannot be done, or was not
	Aside   string // where the file that it replaced was moved, if the store could not take that

	committed string // its hash, if it was as committed, so that git holds it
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
	p := &Plan{From: from, Root: h.Root, store: h.store}
	now := &Checkpoint{Root: h.Root, Scope: Named}
	if from.Whole() {
		now = h.look(ctx)
	}
	for _, f := range from.Files {
		if staged {
			f = f.asStaged()
		}
		if f.touches(paths) && f.State != Deleted && f.State != Companion {
			p.addFile(now, f, paths)
		}
	}
	repo, inGit := git.At(h.Root)
	p.HeadGone = from.Whole() && from.Head != "" && (!inGit || !repo.Has(ctx, from.Head))
	if inGit && !p.HeadGone && !staged {
		p.addCommitted(ctx, repo, now, paths)
	}
	if len(paths) == 0 && !staged {
		p.addTips(ctx)
	}
	slices.SortStableFunc(p.Steps, func(a, b Step) int { return strings.Compare(a.Path, b.Path) })
	p.pairProblems()
	return p
}

func (p *Plan) addFile(now *Checkpoint, f File, paths []string) {
	switch {
	case f.IsFolder():
		p.addFolder(f, paths)
	case p.store.Probe(now, f).Same(f) && !p.logDiffers(now, f.Path):
	case len(paths) == 0 && p.From.Kind == Lost && !p.store.stillLost(p.From, f, p.Root):
		p.Kept = append(p.Kept, f.Path)
	case f.Hash == "":
		p.leaveOut(f)
	default:
		p.add(Step{File: f})
		p.addLogs(f.Path)
	}
}

// addFolder notes a folder that was left out, and whether something in it was asked for.
func (p *Plan) addFolder(f File, paths []string) {
	p.LeftOut = append(p.LeftOut, f)
	for _, rel := range paths {
		held := slices.ContainsFunc(p.From.At(rel), func(g File) bool { return g.Hash != "" })
		if strings.HasPrefix(rel+"/", f.Path) && !held {
			p.FallsShort = true
		}
	}
}

func (p *Plan) leaveOut(f File) {
	p.LeftOut = append(p.LeftOut, f)
	p.FallsShort = true
}

// Empty reports whether there is nothing to do and nothing to tell.
func (p *Plan) Empty() bool {
	exposed := slices.ContainsFunc(p.LeftOut, func(f File) bool { return f.Gap.Exposes() })
	return len(p.Steps)+len(p.Kept)+len(p.Tips) == 0 && !exposed && !p.FallsShort
}

// Restores reports whether any of the plan can be done.
func (p *Plan) Restores() bool {
	files, tips := p.Doable()
	return files+tips > 0
}

// Doable counts the files, and the branches and stashes, that have no problem.
func (p *Plan) Doable() (files, tips int) {
	for _, step := range p.Steps {
		if step.Problem == nil {
			files++
		}
	}
	for _, step := range p.Tips {
		if step.Problem == nil {
			tips++
		}
	}
	return files, tips
}

// Complete reports whether all that the plan is for can be, or was, restored.
func (p *Plan) Complete() bool {
	files, tips := p.Doable()
	return files == len(p.Steps) && tips == len(p.Tips) && !p.FallsShort
}

// Knows reports whether the plan or its checkpoint has anything to say of a path.
func (p *Plan) Knows(rel string) bool {
	_, leftOut := p.From.folderOver(rel)
	planned := slices.ContainsFunc(p.Steps, func(s Step) bool { return under(s.Path, rel) })
	return len(p.From.At(rel)) > 0 || leftOut || planned
}

// touches reports whether the entry lies in one of paths or holds one. With no
// paths, every entry does.
func (f File) touches(paths []string) bool {
	name := strings.TrimSuffix(f.Path, "/")
	if len(paths) == 0 || under(name, paths...) {
		return true
	}
	return f.IsFolder() && slices.ContainsFunc(paths, func(p string) bool { return under(p, name) })
}

// asStaged returns the staged version, or with none a deleted file.
func (f File) asStaged() File {
	if f.Staged.Hash == "" {
		return File{Path: f.Path, State: Deleted}
	}
	return File{Path: f.Path, State: Tracked, Mode: f.Staged.Mode, Size: f.Staged.Size, Hash: f.Staged.Hash}
}

func (p *Plan) abs(rel string) string { return absolute(p.Root, rel) }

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
		_, listed := p.From.File(is.Path)
		changed := is.State == Tracked || is.State == Deleted
		if listed || !changed || !is.touches(paths) {
			continue
		}
		if modes == nil {
			modes, _ = repo.Modes(ctx, p.From.Head) // what git cannot list, it cannot give back
		}
		if mode, ok := modes[is.Path]; ok {
			p.addFromCommit(ctx, repo, is, gitMode(mode))
		}
	}
}

func (p *Plan) addFromCommit(ctx context.Context, repo git.Repo, is File, mode fs.FileMode) {
	const unrecorded = 0o677 // git records no other permission than the owner's x
	if is.State != Deleted && is.Mode&^unrecorded == mode&^unrecorded {
		mode = is.Mode
	}
	content, err := repo.Checkout(ctx, p.From.Head, is.Path)
	step := Step{File: File{Path: is.Path, State: Tracked, Mode: mode, Size: int64(len(content))}, committed: Sum(content)}
	if err == nil && is.Hash == step.committed && is.Mode == mode {
		return
	}
	step.Exists, step.Problem = p.obstacle(is.Path)
	if err != nil {
		step.Problem = err
	}
	p.Steps = append(p.Steps, step)
}

// Content returns what a step would write; for a link, its target.
func (p *Plan) Content(ctx context.Context, step Step) ([]byte, error) {
	if step.committed != "" {
		repo, _ := git.At(p.Root) // it was there for the plan
		return repo.Checkout(ctx, p.From.Head, step.Path)
	}
	if step.Hash == "" {
		return nil, nil
	}
	return p.store.Read(step.Hash)
}

// Current returns what a step would replace, if that is at most limit bytes.
func (p *Plan) Current(step Step, limit int64) ([]byte, error) {
	if !step.Exists {
		return nil, nil
	}
	f, exists := Describe(p.abs(step.Path))
	if !exists || f.Size > limit {
		return nil, fs.ErrInvalid
	}
	r, err := openContent(p.abs(step.Path), f.Mode)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
