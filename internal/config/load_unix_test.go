//go:build unix

package config

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestFileInASharedFolderIsNobodysProject(t *testing.T) {
	gittest.Isolate(t)
	shared := t.TempDir()
	below := filepath.Join(shared, "mine")
	gittest.Write(t, shared, FileName, "[[rule]]\ncommand = 'x'")
	same(t, len(Peek(below).Policy.Rules), 1)

	if err := os.Chmod(shared, 0o777|os.ModeSticky); err != nil {
		t.Fatal(err)
	}
	c := Peek(below)
	same(t, []any{c.Root, len(c.Policy.Rules)}, []any{below, 0})
}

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
