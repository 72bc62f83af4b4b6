// Package scan is git status with a memory. It keeps git's last answer beside a
// stamp for each file, and asks again only about the paths that have changed.
// Comparing stamps takes a fraction of the time of git status, and where nothing
// has changed no git starts.
package scan

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/snaphook/snaphook/internal/state/record"
	"github.com/snaphook/snaphook/internal/sys/cores"
	"github.com/snaphook/snaphook/internal/sys/deadline"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// maxPaths is how many paths git can match against a large index in less time
// than it takes to look at everything.
const maxPaths = 32

// maxWait is how long another process may keep the memory from this one.
const maxWait = 500 * time.Millisecond

// Result is the state of a working tree.
type Result struct {
	Head, Branch string
	Entries      []git.Entry // with edits that the index hides from git status; without other repositories
	Tips         []git.Tip

	controls fsinfo.Stamp // of the index, the refs and the like
	hidden   []git.Entry
	folders  []folder // all that git does not ignore
}

// Status returns the state of a working tree, and keeps it in the file memory
// for the next time. It does without one that is missing, damaged or unwritable.
func Status(ctx context.Context, repo git.Repo, memory string) (*Result, error) {
	r := new(Result)
	// Whoever has the memory open is finding the same answer, unless git hangs for them.
	waiting, cancel := deadline.After(ctx, maxWait)
	defer cancel()
	file, err := record.Open(waiting, memory, r)
	remembers := err == nil
	if remembers {
		defer file.Close()
	}
	start := time.Now()
	controls := stampControls(repo, start)
	settled := controls.Same(r.controls)
	r.controls = controls

	// Stamps are read before git looks, so that a change in between shows next time.
	askAll := !settled || repo.Watched()
	changes, moved := r.compare(repo.Root, !askAll, start)
	changed := []string{"."}
	if !askAll {
		changed = r.worthAsking(ctx, repo, changes)
	}
	if !canAsk(changed) {
		changed = []string{"."}
	}
	if len(changed) > 0 {
		if err := r.ask(ctx, repo, changed, settled); err != nil {
			return nil, err
		}
		r.extend(repo.Root, start)
	}
	if remembers && (moved || len(changed) > 0) {
		_ = file.Save() // then git is asked again
	}
	return r, nil
}

// stampControls folds the stamps of git's own files into one.
func stampControls(repo git.Repo, start time.Time) fsinfo.Stamp {
	paths, refs := repo.Controls()
	for _, top := range refs {
		// Git replaces a ref by renaming, which changes its folder.
		_ = filepath.WalkDir(top, func(dir string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				paths = append(paths, dir)
			}
			return nil
		})
	}
	return fsinfo.StampAll(paths, start)
}

// worthAsking returns the paths of which git may now say something else. It
// enters the files that are plainly modified itself, as most changes are edits.
func (r *Result) worthAsking(ctx context.Context, repo git.Repo, changes []change) []string {
	if len(changes) == 0 {
		return nil
	}
	known := make(map[string]int, len(r.Entries))
	for i, e := range r.Entries {
		known[e.Path] = i
	}
	var paths, edited []string
	for _, c := range changes {
		name := path.Base(c.path)
		i, listed := known[c.path]
		switch {
		case name == ".gitignore" || name == ".gitattributes":
			paths = append(paths, path.Dir(c.path))
		case !c.content:
			paths = append(paths, c.path)
		case !listed || !isLoose(r.Entries[i]):
			edited = append(edited, c.path)
		}
	}
	if len(paths) == 0 && len(edited) > 0 { // else git has to start anyway
		slices.Sort(edited)
		modified := map[string]bool{}
		for _, e := range repo.Modified(ctx, edited, r.Head) {
			modified[e.Path] = true
			if i, listed := known[e.Path]; listed {
				r.Entries[i].Worktree = e.Worktree
			} else {
				r.Entries = append(r.Entries, e)
			}
		}
		edited = slices.DeleteFunc(edited, func(rel string) bool { return modified[rel] })
	}
	paths = append(paths, edited...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

func isLoose(e git.Entry) bool { return e.Index == git.Untracked || e.Index == git.Ignored }

// canAsk reports whether git can be asked about just these paths.
func canAsk(paths []string) bool {
	if len(paths) > maxPaths || slices.Contains(paths, ".") {
		return false
	}
	// There git may spell a name beyond ASCII otherwise than the disk does.
	beyondASCII := func(r rune) bool { return r >= utf8.RuneSelf }
	return !strings.ContainsFunc(strings.Join(paths, ""), beyondASCII) || !fspath.FoldsCase()
}

// ask replaces what is known at and under paths with git's answer. Unless the
// index and the refs are settled, it reads those anew as well.
func (r *Result) ask(ctx context.Context, repo git.Repo, paths []string, settled bool) error {
	var others sync.WaitGroup
	var hiddenErr, tipsErr error
	if !settled {
		cores.All()
		others.Go(func() { r.hidden, hiddenErr = repo.Hidden(ctx) })
		others.Go(func() { r.Tips, tipsErr = repo.Tips(ctx) })
	}
	pathspecs := paths
	if slices.Contains(paths, ".") {
		pathspecs = nil
	}
	status, err := repo.Unsaved(ctx, pathspecs...)
	others.Wait()
	if err != nil {
		return err
	}
	if err := errors.Join(hiddenErr, tipsErr); err != nil {
		return err
	}

	asked := func(e git.Entry) bool {
		rel := fspath.Fold(e.Path)
		return slices.ContainsFunc(paths, func(dir string) bool { return fspath.Holds(fspath.Fold(dir), rel) })
	}
	hidden := slices.DeleteFunc(slices.Clone(r.hidden), func(e git.Entry) bool { return !asked(e) })
	edited, _ := repo.Edited(ctx, hidden) // a file that git cannot read counts as edited

	r.Head = status.Head
	r.Branch = status.Branch
	r.Entries = slices.Concat(slices.DeleteFunc(r.Entries, asked), slices.DeleteFunc(status.Entries, isRepo), edited)
	return nil
}

// isRepo recognises the entry of another repository. Git leaves it out when
// also asked about a path in it, so [Result.Repos] goes by the disk.
func isRepo(e git.Entry) bool {
	return e.Submodule || e.Index == git.Untracked && strings.HasSuffix(e.Path, "/")
}

// Links returns the symbolic links outside ignored folders.
func (r *Result) Links() []string {
	var links []string
	for i := range r.folders {
		f := &r.folders[i]
		if !strings.Contains(f.names, linkEnd) {
			continue
		}
		for name, kind := range f.entries() {
			if kind == isLink {
				links = append(links, path.Join(f.path, name))
			}
		}
	}
	return links
}

// Repos returns the submodules and other repositories outside ignored folders. A
// submodule may have lost its .git, and git lists none of its files even then.
func (r *Result) Repos() []string {
	var repos []string
	for _, f := range r.folders {
		if f.nested {
			repos = append(repos, f.path)
		}
	}
	for _, e := range r.hidden {
		if e.Submodule && !slices.Contains(repos, e.Path) {
			repos = append(repos, e.Path)
		}
	}
	return repos
}

// Tracks reports whether git tracks a file under dir, placeholders such as
// .gitkeep aside.
func (r *Result) Tracks(dir string) bool {
	loose := map[string]bool{}
	for _, e := range r.Entries {
		if isLoose(e) && fspath.Holds(dir, e.Path) {
			loose[e.Path] = true
		}
	}
	for i := range r.folders {
		f := &r.folders[i]
		if !fspath.Holds(dir, f.path) {
			continue
		}
		for name, kind := range f.entries() {
			if kind != isFolder && name[0] != '.' && !loose[path.Join(f.path, name)] {
				return true
			}
		}
	}
	return false
}
