package format

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// ErrMissing means that the formatter is not installed.
var ErrMissing = errors.New("it is not installed")

// RejectionError is a formatter's failure, as on a syntax error.
type RejectionError struct {
	Output string // with paths relative to the project's root; not masked
}

func (*RejectionError) Error() string { return "the formatter failed" }

// offline keeps the launchers that would fetch a missing formatter from doing so.
var offline = []string{
	"npm_config_offline=true", "npm_config_yes=false", "COREPACK_ENABLE_NETWORK=0", "YARN_ENABLE_NETWORK=0",
	"UV_OFFLINE=1", "PIP_NO_INDEX=1", "GOPROXY=off", "RUSTUP_AUTO_INSTALL=0", "NO_COLOR=1",
}

// run runs the formatter on the file or on a copy beside it, and returns what
// is then at path in place of was.
func (f File) run(ctx context.Context, path string, was []byte) ([]byte, error) {
	result, err := f.command(path).Run(ctx)
	content, readErr := state.ReadSmall(path, 4*maxFile)
	const cannotExecute, notFound = 126, 127
	switch {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return content, ErrMissing
	case result.Code == cannotExecute, result.Code == notFound:
		return content, ErrMissing
	case err != nil:
		return content, fmt.Errorf("%s: %w", f.Args[0], err)
	case result.Code != 0:
		output := strings.ReplaceAll(string(result.Stdout), f.root+string(filepath.Separator), "")
		return content, &RejectionError{Output: strings.TrimSpace(output)}
	}
	if alike := savedLike(was, content); readErr == nil && !bytes.Equal(alike, content) {
		return alike, os.WriteFile(path, alike, 0o600)
	}
	return content, readErr
}

// savedLike gives formatted text back the byte-order mark and the CRLFs that it had.
// rustfmt drops them, but only from a file that it changes anyway, so no trial shows it.
func savedLike(was, formatted []byte) []byte {
	const mark = "\ufeff"
	if bytes.HasPrefix(was, []byte(mark)) && !bytes.HasPrefix(formatted, []byte(mark)) {
		formatted = append([]byte(mark), formatted...)
	}
	first, _, _ := bytes.Cut(was, []byte("\n"))
	if bytes.HasSuffix(first, []byte("\r")) && !bytes.Contains(formatted, []byte("\r\n")) {
		formatted = bytes.ReplaceAll(formatted, []byte("\n"), []byte("\r\n"))
	}
	return formatted
}

func (f File) command(path string) proc.Cmd {
	var folders []string // from the file's own up to the root
	for dir := path; dir != f.root; dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Dir(dir))
	}
	args := slices.Clone(f.Args)
	if f.Trusted {
		// A new worktree has nothing installed, but the main one has.
		args[0] = nearestProgram(args[0], append(folders, f.mainWorktree))
	}
	if f.uses("rustfmt") {
		args = append(args, "--config", "skip_children=true") // or it formats every module that the file declares
	}
	return proc.Cmd{
		Args:     append(args, path),
		Dir:      cmp.Or(f.home(folders), f.root),
		Env:      append(os.Environ(), offline...),
		Limit:    16 << 10,
		Combined: true,
	}
}

// uses reports whether the command names a program, by itself or behind a launcher.
func (f File) uses(program string) bool {
	return slices.ContainsFunc(f.Args, func(arg string) bool { return filepath.Base(arg) == program })
}

// startFiles are those that a formatter looks for only in the folder in which it starts.
var startFiles = []struct{ program, file string }{
	{"prettier", ".prettierignore"},
	{"biome", "biome.json"},
	{"biome", "biome.jsonc"},
	{"oxfmt", ".oxfmtrc.json"},
	{"dprint", "dprint.json"},
	{"bundle", "Gemfile"},
	{"pint", "composer.json"},
	{"php-cs-fixer", "composer.json"},
}

// home returns the nearest folder with one of the formatter's [startFiles], or "".
func (f File) home(folders []string) string {
	for _, folder := range folders {
		for _, start := range startFiles {
			if !f.uses(start.program) {
				continue
			}
			if _, err := os.Stat(filepath.Join(folder, start.file)); err == nil {
				return folder
			}
		}
	}
	return ""
}

var programFolders = []string{
	"node_modules/.bin", ".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts", "vendor/bin",
}

// nearestProgram looks for a program among what is installed in each folder,
// and otherwise leaves it to PATH.
func nearestProgram(program string, folders []string) string {
	if strings.ContainsAny(program, `/\`) {
		return program
	}
	for _, folder := range folders {
		for _, bin := range programFolders {
			if found, err := exec.LookPath(filepath.Join(folder, bin, program)); err == nil {
				return found
			}
		}
	}
	return program
}
