// Package gittest builds real repositories for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// T is what the helpers need of a test, a benchmark or a property test.
type T interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

// Isolate gives the test a home, a state folder and a git identity of its own.
func Isolate(t testing.TB) {
	home := t.TempDir()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "XDG_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name) // Setenv has arranged to put it back
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("SHELL", "/bin/bash")
	t.Setenv("USERPROFILE", home)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	Write(t, home, ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n")
}

// New isolates the test and returns a repository in which the given files,
// pairs of a path and its content, are committed. With none it has no commits.
func New(t testing.TB, files ...string) string {
	t.Helper()
	Isolate(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	Run(t, dir, "init", "-q", "--template=")
	if len(files) > 0 {
		Write(t, dir, files...)
		Commit(t, dir)
	}
	return dir
}

// Commit commits everything in dir.
func Commit(t T, dir string) {
	t.Helper()
	Run(t, dir, "add", "-A")
	Run(t, dir, "commit", "-qm", "Save", "--allow-empty")
}

// Run runs plain git in dir and returns its output, trimmed.
func Run(t T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write writes pairs of a path and its content under dir.
func Write(t T, dir string, files ...string) {
	t.Helper()
	for ; len(files) > 0; files = files[2:] {
		path := filepath.Join(dir, files[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
