//go:build unix

package config

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWhatIsNoFileIsNotOpened(t *testing.T) {
	for name, create := range map[string]func(string) error{
		"named pipe":     func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"link to device": func(path string) error { return os.Symlink("/dev/zero", path) },
		"link loop":      func(path string) error { return os.Symlink(path, path) },
		"folder":         func(path string) error { return os.Mkdir(path, 0o700) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, "", "", "")
			if err := create(filepath.Join(m.root, FileName)); err != nil {
				t.Fatal(err)
			}
			same(t, kinds(m.load()), "unreadable:0")
		})
	}
}
