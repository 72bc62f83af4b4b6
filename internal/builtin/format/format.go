// Package format runs a project's formatter on a file that an agent has edited.
// Call [For] to learn whether a file has a formatter, then [File.Format].
package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

const maxFile = 4 << 20 // nobody writes more by hand

// ErrUnformatted means that a file was left as the agent wrote it, since the
// formatter would have changed lines that were already out of its style.
var ErrUnformatted = errors.New("it was not formatted before the edit")

// File is a file of a project, with its formatter.
type File struct {
	config.Formatter
	Path string // absolute, with no links in it
	Name string // relative to the project's root

	root         string
	mainWorktree string
}

// For returns the file at an absolute path, if it is in the project and has a formatter.
func For(c *config.Config, path string) (File, bool) {
	f := File{Path: fspath.Physical(path), root: fspath.Physical(c.Root), mainWorktree: filepath.Dir(c.Grant.Repo)}
	name, inside := fspath.Rel(f.root, f.Path)
	// On Windows npm's programs are batch files, which read arguments as script.
	if !inside || runtime.GOOS == "windows" && strings.ContainsAny(f.Path, "&^%!") {
		return File{}, false
	}
	f.Name = name
	for _, formatter := range slices.Backward(c.Formatters) {
		if glob.Match(formatter.Glob, name) {
			f.Formatter = formatter
			break
		}
	}
	return f, len(f.Args) > 0
}

// Read returns the file's content, unless it is too large to format.
func (f File) Read() ([]byte, error) { return state.ReadSmall(f.Path, maxFile) }

// Format formats the file, which held before until the edit. The formatter's
// work is kept whole or not at all, since a part of it need not be valid code.
// The error is [ErrUnformatted], [ErrMissing], a [*RejectionError] or a fault in running.
func (f File) Format(ctx context.Context, before []byte) error {
	edited, err := f.Read()
	if err != nil || generated(f.Name, edited) || disowned(ctx, f.root, f.Path) {
		return nil //nolint:nilerr // such a file is left alone
	}
	formatted, err := f.run(ctx, f.Path, edited)
	if bytes.Equal(formatted, edited) {
		return err
	}
	if err == nil && keepsUntouched(before, edited, formatted) {
		return nil
	}
	// It changed other lines, or failed halfway. The agent's version is the one to
	// have on the disk if this process should end while it looks further.
	if undo := os.WriteFile(f.Path, edited, 0o600); undo != nil || err != nil {
		return errors.Join(err, undo)
	}
	if !f.wasFormatted(ctx, before, edited, formatted) {
		return errors.Join(ErrUnformatted, ctx.Err())
	}
	return os.WriteFile(f.Path, formatted, 0o600)
}

// Check runs the formatter and puts the file back. Its errors are those of
// [File.Format], and [ErrUnformatted] means that the formatter changed something.
func (f File) Check(ctx context.Context) error {
	content, err := f.Read()
	if err != nil || generated(f.Name, content) || disowned(ctx, f.root, f.Path) {
		return nil //nolint:nilerr // such a file is left alone
	}
	formatted, err := f.run(ctx, f.Path, content)
	if bytes.Equal(formatted, content) {
		return err
	}
	return errors.Join(cmp.Or(err, ErrUnformatted), os.WriteFile(f.Path, content, 0o600))
}

// wasFormatted reports whether the formatter would have left before as it was.
// It asks with copies. A formatter may pass a copy over, or treat it differently
// for its name, so the copy of the edited file must come out as the file did.
func (f File) wasFormatted(ctx context.Context, before, edited, formatted []byte) bool {
	copies, ctx := errgroup.WithContext(ctx)
	copies.Go(func() error { return f.turnsCopy(ctx, before, before) })
	copies.Go(func() error { return f.turnsCopy(ctx, edited, formatted) })
	return copies.Wait() == nil
}

// turnsCopy fails unless the formatter turns a copy that holds from into one
// that holds to. The copy lies beside the file, under the same settings.
func (f File) turnsCopy(ctx context.Context, from, to []byte) error {
	file, err := os.CreateTemp(filepath.Dir(f.Path), ".snaphook-*-"+filepath.Base(f.Path))
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // it was made a moment ago
	_, err = file.Write(from)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	got, err := f.run(ctx, file.Name(), from)
	if err == nil && !bytes.Equal(got, to) {
		return ErrUnformatted
	}
	return err
}
