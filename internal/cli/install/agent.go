// Package install registers snaphook's handler with each coding agent, takes it
// out again, and says whether an agent would really run it.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/settings"
)

// Agent is a coding agent's way of being configured.
type Agent struct {
	Name  string // as --agent spells it
	Title string

	dialect  *agent.Dialect
	programs []string                   // any of them on the PATH shows that it is installed
	home     func(user string) string   // its folder in a user's home
	files    map[settings.Source]string // within that folder, the project or the administrator's
	managed  func(goos string) string   // the folder of the administrator's file

	grouped   bool // an event lists groups of hooks, not hooks
	versioned bool // a file starts with "version": 1
	shape     func(*entry, registration)
	validate  func(*file) error
	inspect   func(f *file, dir string) []Problem // the agent's own reasons not to run the file's hooks in dir
}

// Agents lists the agents that snaphook can be registered with.
var Agents = []*Agent{&claude, &codex, &gemini, &copilot, &cursor}

// Select returns the agent of that name or, for "all", those on this machine
// that have such a layer.
func Select(name string, scope settings.Source) ([]*Agent, error) {
	picked := slices.DeleteFunc(slices.Clone(Agents), func(a *Agent) bool {
		return a.Name != name && (name != "all" || !a.Found() || a.files[scope] == "")
	})
	switch {
	case len(picked) > 0:
		return picked, nil
	case name == "all":
		return nil, errors.New("found no coding agent on this machine; name one, as in --agent claude")
	}
	return nil, fmt.Errorf("there is no agent %q; use claude, codex, gemini, copilot, cursor or all", name)
}

// Found reports whether the agent is on the PATH or has a folder in the home.
func (a *Agent) Found() bool {
	for _, program := range a.programs {
		if _, err := exec.LookPath(program); err == nil {
			return true
		}
	}
	_, err := os.Stat(a.userDir())
	return err == nil
}

// userDir returns the agent's folder, or "" if there is no home to hold it.
func (a *Agent) userDir() string {
	if dir := a.home(homeDir()); homeDir() != "" || filepath.IsAbs(dir) {
		return dir
	}
	return ""
}

// homeDir returns the user's home folder, or "" if there is none.
func homeDir() string {
	home, _ := os.UserHomeDir()
	return home
}

// Abbreviate writes the home folder at the start of path as "~".
func Abbreviate(path string) string {
	home := filepath.Clean(homeDir())
	if rest, ok := strings.CutPrefix(path, home+string(filepath.Separator)); ok {
		return filepath.Join("~", rest)
	}
	return path
}

// path returns the agent's file for a layer, as seen from the folder dir.
func (a *Agent) path(scope settings.Source, dir string) (string, error) {
	if a.files[scope] == "" {
		return "", fmt.Errorf("%s has no %s settings; use --user or --project", a.Title, scope)
	}
	switch scope {
	case settings.User:
		if dir = a.userDir(); dir == "" {
			return "", fmt.Errorf("cannot find the settings of %s without a home folder; set HOME", a.Title)
		}
	case settings.Managed:
		dir = a.managed(runtime.GOOS)
	default:
		dir = projectRoot(dir)
		if target(filepath.Join(dir, a.files[scope])) == target(filepath.Join(a.userDir(), a.files[settings.User])) {
			return "", fmt.Errorf("in %s the project's settings are your own; use --user, or change to a project", dir)
		}
	}
	return filepath.Abs(filepath.Join(dir, a.files[scope]))
}

func projectRoot(dir string) string {
	if repo, ok := git.Find(dir); ok {
		return repo.Root
	}
	return dir
}

// homeIn returns a home function for a folder that a variable can move.
func homeIn(variable, folder string) func(string) string {
	return func(user string) string { return cmp.Or(os.Getenv(variable), filepath.Join(user, folder)) }
}

// systemDirs returns a managed function.
func systemDirs(linux, darwin, programData string) func(string) string {
	return func(goos string) string {
		switch goos {
		case "darwin":
			return darwin
		case "windows":
			return cmp.Or(os.Getenv("ProgramData"), `C:\ProgramData`) + `\` + programData
		}
		return linux
	}
}

// flags returns what follows `snaphook install` to name one of the agent's files.
func (a *Agent) flags(scope settings.Source) string {
	flags := ""
	if scope != settings.User {
		flags += " --" + string(scope)
	}
	if a.Name != "claude" {
		flags += " --agent " + a.Name
	}
	return flags
}
