package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
)

// Restore saves the files that the plan replaces, and returns that checkpoint.
// Then it takes each step that has no problem, and notes in it any that arises.
// A file that the store cannot take, as on a full disk, is moved aside instead.
func (p *Plan) Restore(ctx context.Context, label string) (*Checkpoint, error) {
	// Without the lock the worst is a copy that is pruned meanwhile, and reported.
	if lock, err := p.store.share(ctx); err == nil {
		defer lock.Close()
	}
	req := Request{Root: p.Root, Kind: Undo, Label: label, Only: true, instead: map[string]Hashes{}}
	for _, step := range p.Steps {
		if step.Problem == nil {
			req.Paths = append(req.Paths, step.Path)
			req.instead[step.Path] = Hashes(cmp.Or(step.Hash, step.committed))
		}
	}
	backup, _ := p.store.Save(ctx, req) // each file says whether it is held
	if err := os.MkdirAll(p.Root, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	for i := range p.Steps {
		if step := &p.Steps[i]; step.Problem == nil {
			step.Problem = p.take(ctx, root, step, backup)
		}
	}
	p.restoreTips(ctx)
	return backup, nil
}

// take writes beside the file and renames, so that a file is never half
// restored, and a link that stands in its place is replaced, not followed.
func (p *Plan) take(ctx context.Context, root *os.Root, step *Step, backup *Checkpoint) error {
	exists, err := p.obstacle(step.Path) // the preview may have waited long
	if err != nil {
		return err
	}
	name := filepath.FromSlash(step.Path)
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(name), ".snaphook-"+strconv.FormatUint(rand.Uint64(), 36))
	defer func() { _ = root.Remove(draft) }()
	err = p.writeDraft(ctx, root, draft, *step)
	moved := false
	if fsinfo.Full(err) && step.Hash != "" && step.Mode != fs.ModeSymlink {
		// The stored copy itself can become the file, which takes no room.
		_ = root.Remove(draft)
		moved = os.Link(p.store.object(step.Hash), filepath.Join(p.Root, draft)) == nil
		if moved {
			err = errors.Join(root.Chmod(draft, step.Mode), root.Chtimes(draft, time.Time{}, time.Now()))
		}
	}
	if err != nil {
		return err
	}

	if saved, _ := backup.File(step.Path); exists && saved.Hash == "" {
		step.Aside = step.Path + ".before-undo-" + backup.Taken.Format("20060102-150405")
		err = root.Rename(name, filepath.FromSlash(step.Aside))
	} else if info, statErr := root.Lstat(name); statErr == nil && info.IsDir() {
		err = root.Remove(name) // it is empty
	}
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err == nil && moved {
		_ = os.Remove(p.store.object(step.Hash)) // an edit of the file would change it
	}
	return err
}

func (p *Plan) writeDraft(ctx context.Context, root *os.Root, draft string, step Step) error {
	if step.Mode != fs.ModeSymlink && step.Hash != "" {
		f, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		return errors.Join(p.store.get(f, step.Hash), f.Close(), root.Chmod(draft, step.Mode))
	}
	content, err := p.Content(ctx, step)
	if err != nil {
		return err
	}
	if step.Mode == fs.ModeSymlink {
		return root.Symlink(string(content), draft)
	}
	if err := root.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return root.Chmod(draft, step.Mode)
}
