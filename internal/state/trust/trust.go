// Package trust records what the user has allowed a project to run or loosen.
//
// An approval is an empty file in the state folder, named by a hash of what was
// approved, in a folder for its repository. No repository can bring its own.
package trust

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// Subject is one of the two things in a project that are approved apart.
type Subject string

// The subjects.
const (
	Config Subject = "config" // what .snaphook.toml runs, loosens or tells the model
	Hooks  Subject = "hooks"  // the project's own Claude Code hooks
)

// Grant is what one project asks to be allowed.
type Grant struct {
	Subject Subject `json:"subject"`
	Repo    string  `json:"-"` // see [Repo]
	Items   []Item  `json:"items"`
}

// What an item does.
const (
	Runs    = "runs"
	Loosens = "loosens"
	Reads   = "reads"
	Notes   = "notes"
)

// Item is one thing that would be run, loosened, read or told to the model.
type Item struct {
	Effect string `json:"effect"`
	Text   string `json:"text"`   // all of it; only this is hashed
	Origin string `json:"origin"` // file and line
}

// Repo names the repository whose working tree is at root: the git folder that
// its worktrees share. Any folder can claim to be a worktree of a trusted
// repository, so the claim counts only if that repository points back.
func Repo(root string) string {
	own := filepath.Join(fspath.Physical(root), ".git")
	repo, ok := git.At(root)
	if !ok || repo.GitDir == repo.CommonDir {
		return own
	}
	common := fspath.Physical(repo.CommonDir)
	text, err := state.ReadSmall(filepath.Join(repo.GitDir, "gitdir"), 4096)
	if err != nil || filepath.Dir(fspath.Physical(repo.GitDir)) != filepath.Join(common, "worktrees") {
		return own
	}
	back := strings.TrimSpace(string(text))
	if !filepath.IsAbs(back) {
		back = filepath.Join(repo.GitDir, back)
	}
	if fspath.Physical(filepath.Dir(back)) != filepath.Dir(own) {
		return own
	}
	return common
}

// Approved reports whether the user has approved exactly these items in this
// repository. Asking for nothing needs no approval.
func (g Grant) Approved() bool {
	if len(g.Items) == 0 {
		return true
	}
	path, err := g.path()
	if err != nil {
		return false
	}
	_, err = os.Lstat(path)
	return err == nil
}

// Approve records the approval. Earlier ones stay valid.
func (g Grant) Approve() error {
	if len(g.Items) == 0 {
		return nil
	}
	path, err := g.path()
	if err != nil {
		return err
	}
	return state.WriteFile(path, nil)
}

// Revoke withdraws every approval that a repository has had.
func Revoke(repo string) error {
	path, err := state.Path("trust", "v1", state.Name(repo))
	if err != nil {
		return err
	}
	return os.RemoveAll(path)
}

func (g Grant) path() (string, error) {
	texts := []string{string(g.Subject)}
	for _, item := range g.Items {
		texts = append(texts, item.Text)
	}
	return state.Path("trust", "v1", state.Name(g.Repo), state.Name(texts...))
}
