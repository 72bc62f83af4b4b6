package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"

	"github.com/snaphook/snaphook/internal/state"
)

// utf16 is how Windows PowerShell saves text. The byte-order mark stays part of it.
var utf16 = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)

// snapshot is a file as it was read, before an edit.
type snapshot struct {
	path string
	data []byte // as UTF-8; nil if there is no such file
	wide bool   // it is stored as UTF-16
}

func readSnapshot(path string) (snapshot, error) {
	s := snapshot{path: path}
	data, err := state.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return s, nil
	case err != nil:
		return s, err
	case !bytes.HasPrefix(data, []byte("\xff\xfe")):
		s.data = append([]byte{}, data...) // an empty file is not a missing one
		return s, nil
	}
	text, err := utf16.NewDecoder().Bytes(data)
	if err != nil || !bytes.Equal(widen(text), data) {
		return s, fmt.Errorf("%s is not valid UTF-16; save it as UTF-8", path)
	}
	return snapshot{path: path, data: text, wide: true}, nil
}

// overwrite gives the file new text in its own encoding, or removes it if text
// is nil. It fails if the file has changed since it was read.
func (s snapshot) overwrite(text []byte, mode fs.FileMode) error {
	now, err := readSnapshot(s.path)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(now.data, s.data):
		return errors.New("another program has just written to it")
	case text == nil:
		return os.Remove(target(s.path))
	case s.wide:
		text = widen(text)
	}
	return replaceFile(s.path, text, mode)
}

func widen(text []byte) []byte {
	data, _ := utf16.NewEncoder().Bytes(text) // it can encode any character
	return data
}

// replaceFile atomically gives path new content. Its mode, its owner and any
// links that lead to it stay. A new file and its folders get the modes given,
// whatever the umask.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	path = target(path)
	searchable := mode | mode&0o444>>2
	if err := makeDirs(filepath.Dir(path), searchable); err != nil {
		return err
	}
	draft, err := state.Create(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer draft.Discard()
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		keepOwner(draft.File, info)
	}
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if err := errors.Join(draft.Chmod(mode), draft.Sync()); err != nil {
		return err
	}
	return draft.Commit(path)
}

func makeDirs(dir string, mode fs.FileMode) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := makeDirs(filepath.Dir(dir), mode); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, mode); err != nil {
		return err
	}
	return os.Chmod(dir, mode)
}

// target follows links to the file that path stands for, which need not exist.
func target(path string) string {
	for range 40 { // as the kernel allows
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		if err != nil {
			return path
		}
		path = link
		if !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would resolve ".." before links
		}
	}
	return path
}
