package install

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/settings"
)

// notes returns what is left for the user of the agent a to do once the edited
// file is saved.
func (f *file) notes(a *agent.Agent, o Options) []string {
	var notes []string
	for _, p := range f.installation(a, settings.Load(settings.Options{Dir: o.Dir})).Obstacles() {
		notes = append(notes, fmt.Sprintf("%s: %s.", p.Message, p.Fix))
	}
	_, notOnPath := lookHandler(launch.Handler)
	switch {
	case o.Scope == settings.Project && notOnPath != nil:
		notes = append(notes, fmt.Sprintf("A project's entries look for %s on the PATH: add %s to yours.",
			launch.Handler, filepath.Dir(o.Handler)))
	case o.Scope == settings.Project && a.Format.Trust != "":
		notes = append(notes, a.Format.Trust)
	case o.Scope == settings.Local && wouldCommit(f.path):
		notes = append(notes, "This file holds a path of your machine: add "+
			f.agent.HooksFile(o.Scope)+" to .gitignore.")
	case o.Scope == settings.Managed && Abbreviate(o.Handler) != o.Handler:
		notes = append(notes, "The handler is in a home folder, where its owner can replace it and others may not "+
			"reach it: install snaphook for all users, then run this again.")
	}
	return notes
}

// wouldCommit reports whether path is in a repository that does not ignore it.
func wouldCommit(path string) bool {
	repo, ok := git.Find(filepath.Dir(path))
	if !ok {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return !repo.Ignores(ctx, path)
}
