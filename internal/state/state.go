// Package state locates snaphook's private folder and writes to it safely.
package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Path returns a path in the state folder, which may not exist yet, by the names of its elements.
func Path(names ...string) (string, error) {
	base, folder := os.Getenv("XDG_STATE_HOME"), "snaphook"
	if !filepath.IsAbs(base) {
		base, _ = os.UserHomeDir() // its error does not say what to do
		folder = ".local/state/snaphook"
	}
	if !filepath.IsAbs(base) {
		return "", &fs.PathError{Op: "find", Path: "~", Err: errors.New("there is no home folder; set HOME or XDG_STATE_HOME")}
	}
	// Names need no cleaning, which an event would pay for several times.
	elements := append(make([]string, 0, 8), filepath.Join(base, folder))
	return strings.Join(append(elements, names...), string(filepath.Separator)), nil
}

// Open is [os.OpenFile] for private files. With O_CREATE it also makes missing
// folders. It does not wait on a named pipe that stands where a file should.
func Open(path string, flag int) (*os.File, error) {
	f, err := openFile(path, flag)
	if flag&os.O_CREATE == 0 || !os.IsNotExist(err) {
		return f, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return openFile(path, flag)
}
