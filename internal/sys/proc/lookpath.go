package proc

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Getenv returns a variable of env, in which the last of two values counts.
func Getenv(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		key, value, _ := strings.Cut(pair, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// LookPath is [exec.LookPath] for a process that has env and starts in dir.
func LookPath(env []string, dir, name string) (string, error) {
	from := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	if filepath.Base(name) != name {
		return exec.LookPath(from(name))
	}
	for _, folder := range filepath.SplitList(Getenv(env, "PATH")) {
		if path, err := exec.LookPath(from(filepath.Join(folder, name))); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}
