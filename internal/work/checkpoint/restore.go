package checkpoint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

var errUnsaved = errors.New("the file that is there now could not be saved first")

// Restore saves the files that the plan replaces, and returns that checkpoint.
// Then it takes each step that has no problem, and notes in it any that arises.
func (p *Plan) Restore(ctx context.Context, label string) (*Checkpoint, error) {
	lock, err := p.store.share(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	req := Request{Root: p.Root, Kind: Undo, Label: label, Only: true}
	for _, step := range p.Steps {
		if step.Problem == nil {
			req.Paths = append(req.Paths, step.Path)
		}
	}
	backup, err := p.store.Save(ctx, req)
	if err != nil {
		return nil, fmt.Errorf("nothing was restored, since the present state could not be saved first: %w", err)
	}
	if err := os.MkdirAll(p.Root, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	for i, step := range p.Steps {
		if f, _ := backup.File(step.Path); f.Gap != "" && step.Problem == nil {
			p.Steps[i].Problem = errUnsaved
		}
	}
	p.pairProblems()
	for i, step := range p.Steps {
		if step.Problem == nil {
			p.Steps[i].Problem = p.take(ctx, root, step)
		}
	}
	return backup, nil
}

// take writes beside the file and renames, so that a file is never half
// restored, and a link that stands in its place is replaced, not followed.
func (p *Plan) take(ctx context.Context, root *os.Root, step Step) error {
	if _, err := p.obstacle(step.Path); err != nil { // the preview may have waited long
		return err
	}
	content, err := p.Content(ctx, step)
	if err != nil {
		return err
	}
	name := filepath.FromSlash(step.Path)
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(name), ".snaphook-"+strconv.FormatUint(rand.Uint64(), 36))
	if step.Mode == fs.ModeSymlink {
		err = root.Symlink(string(content), draft)
	} else if err = root.WriteFile(draft, content, 0o600); err == nil {
		err = root.Chmod(draft, step.Mode)
	}
	if info, statErr := root.Lstat(name); err == nil && statErr == nil && info.IsDir() {
		err = root.Remove(name) // it is empty
	}
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err
}
