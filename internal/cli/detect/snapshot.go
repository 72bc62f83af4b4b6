package detect

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// snapshot is how a project's files stood before a trial.
type snapshot struct {
	root    string
	files   []string
	info    map[string]fs.FileInfo
	unsaved map[string][]byte // the content of those that git cannot give back
}

const maxUnsaved = 4 << 20

func lookAt(ctx context.Context, root string) *snapshot {
	s := &snapshot{
		root:    root,
		files:   listFiles(ctx, root),
		info:    map[string]fs.FileInfo{},
		unsaved: map[string][]byte{},
	}
	committed := map[string]bool{}
	if repo, ok := git.At(root); ok && repo.Has(ctx, "HEAD") {
		for _, file := range committedFiles(ctx, root) {
			committed[file] = true
		}
	}
	for _, file := range s.files {
		info, err := os.Lstat(filepath.Join(root, file))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if !committed[file] {
			content, err := state.ReadSmall(filepath.Join(root, file), maxUnsaved)
			if err != nil {
				continue // too large to be source code
			}
			s.unsaved[file] = content
		}
		s.info[file] = info
	}
	return s
}

// restore undoes what has been written since, but for caches and output. The
// user may have written it, so it is set aside in a new folder, not dropped.
func (s *snapshot) restore(ctx context.Context) (changed []string, aside string, err error) {
	originals := map[string][]byte{}
	for _, file := range s.files {
		if original, differs := s.original(ctx, file); differs {
			originals[file] = original
			changed = append(changed, file)
		}
	}
	tree := filekind.NewTree(os.DirFS(s.root))
	for _, file := range listFiles(ctx, s.root) {
		_, isOld := slices.BinarySearch(s.files, file)
		if !isOld && path.Ext(file) != ".lock" && !tree.File(file, false).Disposable() {
			changed = append(changed, file)
		}
	}
	if len(changed) == 0 {
		return nil, "", nil
	}
	if aside, err = os.MkdirTemp("", "snaphook-init-"); err != nil {
		return nil, "", err
	}
	for _, file := range changed {
		name := filepath.Join(s.root, file)
		if err := setAside(name, filepath.Join(aside, file)); err != nil {
			return nil, "", err
		}
		if original, existed := originals[file]; existed {
			mode := s.info[file].Mode().Perm()
			err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, original, mode))
		} else {
			err = os.Remove(name)
		}
		if err != nil {
			return nil, "", err
		}
	}
	return changed, aside, nil
}

// original returns what a file held, if it now holds something else.
func (s *snapshot) original(ctx context.Context, file string) (content []byte, differs bool) {
	was := s.info[file]
	now, err := os.Lstat(filepath.Join(s.root, file))
	if was == nil || err == nil && now.ModTime().Equal(was.ModTime()) && now.Size() == was.Size() {
		return nil, false
	}
	content, isUnsaved := s.unsaved[file]
	if repo, ok := git.At(s.root); ok && !isUnsaved {
		if content, err = repo.Checkout(ctx, "HEAD", file); err != nil {
			return nil, false // git still has it
		}
	}
	current, err := state.ReadFile(filepath.Join(s.root, file))
	return content, err != nil || !bytes.Equal(current, content)
}

func setAside(from, to string) error {
	content, err := state.ReadFile(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return state.WriteFile(to, content)
}
