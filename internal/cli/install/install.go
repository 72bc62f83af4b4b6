// Package install registers snaphook's handler with each coding agent, takes it
// out again, and says whether an agent would really run it.
//
// [Install] and [Uninstall] plan a [Change], which [Change.Apply] makes.
// [Examine] is the one answer to whether snaphook is on. All that differs
// between agents comes from package agent.
package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/settings"
)

// Names returns what --agent takes.
func Names() []string {
	var names []string
	for _, a := range agent.All {
		names = append(names, a.Name)
	}
	return append(names, "all")
}

// Select returns the agent of that name or, for "all", those on this machine
// that have such a layer.
func Select(name string, scope settings.Source) ([]*agent.Agent, error) {
	var picked []*agent.Agent
	for _, a := range agent.All {
		switch {
		case name == a.Name && !a.Installs(scope):
			return nil, fmt.Errorf("%s has no %s settings; use --user or --project", a.Title, scope)
		case name == a.Name:
			return []*agent.Agent{a}, nil
		case name != "all" || slices.Contains(picked, a.Owner()):
			continue
		case a.Installs(scope) && found(a):
			picked = append(picked, a)
		}
	}
	switch {
	case len(picked) > 0:
		return picked, nil
	case name == "all":
		return nil, errors.New("found no coding agent on this machine; name one, as in --agent claude")
	}
	return nil, fmt.Errorf("there is no agent %q; use %s", name, strings.Join(Names(), ", "))
}

// found reports whether the agent is on the PATH or has a folder in the home.
func found(a *agent.Agent) bool {
	if _, err := os.Stat(a.Folder(settings.User, "")); err == nil {
		return true
	}
	return slices.ContainsFunc(a.Programs, func(program string) bool {
		_, err := exec.LookPath(program)
		return err == nil
	})
}

// Program returns the handler that a hook starts, if it is one that snaphook
// registered: an absolute path, or a bare name to be looked for. A hook that
// has "args" is direct, and starts no shell.
func Program(command string, direct bool) (string, bool) {
	parsed, ok := launch.Parse(command, direct)
	return parsed.Program, ok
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

// hooksPath returns the agent's file for a layer, as seen from the folder dir.
func hooksPath(a *agent.Agent, scope settings.Source, dir string) (string, error) {
	name := a.HooksFile(scope)
	if name == "" {
		return "", fmt.Errorf("%s has no %s settings", a.Title, scope)
	}
	project := projectRoot(dir)
	folder := a.Folder(scope, project)
	if folder == "" {
		return "", fmt.Errorf("cannot find the settings of %s without a home folder; set HOME", a.Title)
	}
	path := filepath.Join(folder, name)
	users := filepath.Join(a.Folder(settings.User, ""), a.HooksFile(settings.User))
	if fromProject(scope) && target(path) == target(users) {
		return "", fmt.Errorf("in %s the project's settings are your own; use --user, or change to a project", project)
	}
	return filepath.Abs(path)
}

// fromProject reports whether a repository may have brought the files of a scope.
func fromProject(scope settings.Source) bool {
	return scope != settings.User && scope != settings.Managed
}

func projectRoot(dir string) string {
	if repo, ok := git.Find(dir); ok {
		return repo.Root
	}
	return dir
}
