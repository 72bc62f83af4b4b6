package install

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/settings"
)

// Options say where and how to register the handler.
type Options struct {
	Scope       settings.Source
	Dir         string // a folder of the project
	Handler     string // from [FindHandler]
	Required    bool   // a project's entries stop tool calls where snaphook is missing
	Permissions bool   // also write Claude Code's own deny rules for secret files
}

// Change is an edit to one file, planned and not yet made.
type Change struct {
	Path  string
	Notes []string // what the user should know, or still has to do

	scope   settings.Source
	name    string // the file's path within its agent's folder or the project
	before  snapshot
	after   []byte // nil if the file goes
	receipt receipt
}

// receipt holds what uninstalling cannot tell from the file. Most installs need
// none, and without one every container that is left empty is removed.
type receipt struct {
	Format   int               `json:"format"`
	Blank    *string           `json:"blank,omitzero"`   // the whole file, if it held no setting
	WasEmpty map[string]string `json:"hollow,omitempty"` // see document.wasEmpty
	Rules    []string          `json:"rules,omitempty"`  // the deny rules that were added
}

// Install plans registering the handler with an agent.
func Install(a *agent.Agent, o Options) (*Change, error) {
	f, c, err := begin(a, o)
	if err != nil {
		return nil, err
	}
	t := f.target(o.Handler, o.Required)
	if !t.Shared() {
		t.Client = clientVersion(f.agent)
	}
	c.after, err = f.install(t, o.Permissions, &c.receipt)
	if err != nil {
		return nil, leftAlone(err)
	}
	c.Notes = f.notes(a, o)
	return c, nil
}

// Uninstall plans taking out what [Install] put in.
func Uninstall(a *agent.Agent, o Options) (*Change, error) {
	f, c, err := begin(a, o)
	if err != nil {
		return nil, err
	}
	if a.Format.Approves && f.shiftsOthers() {
		c.Notes = append(c.Notes, a.Title+" knows hooks by their place, so those that came after snaphook's "+
			"need approving again: start "+a.Programs[0]+" and see /hooks.")
	}
	c.after = f.uninstall(c.receipt)
	c.receipt = receipt{}
	return c, nil
}

func begin(a *agent.Agent, o Options) (*file, *Change, error) {
	f, err := open(a.Owner(), o.Scope, o.Dir)
	if f == nil {
		return nil, nil, err
	}
	if err != nil {
		return nil, nil, leftAlone(err)
	}
	c := &Change{Path: f.path, scope: o.Scope, name: f.agent.HooksFile(o.Scope), before: f.snapshot}
	if path, err := receiptPath(f.path); err == nil {
		if data, err := state.ReadFile(path); err == nil && json.Unmarshal(data, &c.receipt) != nil {
			c.receipt = receipt{} // damaged; at worst an empty container goes, or a deny rule stays
		}
	}
	return f, c, nil
}

func leftAlone(err error) error {
	return fmt.Errorf("%w\nThe file was left as it is. Fix it, then try again", err)
}

// install returns the file's new content, and notes in r what uninstall will need.
func (f *file) install(t agent.Target, permissions bool, r *receipt) ([]byte, error) {
	if script := f.agent.Format.Script; script != nil {
		return []byte(script(t)), nil
	}
	wanted := registrations(f.agent, t)
	for _, w := range wanted {
		if err := f.expectArray("hooks", w.Name); err != nil {
			return nil, err
		}
	}
	if len(f.hooks()) == 0 {
		*r = receipt{Rules: r.Rules}
	}
	if r.WasEmpty != nil {
		f.wasEmpty = r.WasEmpty
	}
	bare := f.bare()
	if bare && f.data != nil {
		r.Blank = new(string(f.data))
	}
	if bare && f.agent.Format.Versioned && lookup(&f.root, "version") == nil {
		f.put(nil, "version", 1)
	}
	f.register(wanted)
	if permissions {
		r.Rules = f.deny(r.Rules)
	}
	if bare {
		delete(f.wasEmpty, pointer(nil))
	}
	r.WasEmpty = f.wasEmpty
	return f.bytes(), nil
}

// uninstall returns the file's new content, or nil if it can go.
func (f *file) uninstall(r receipt) []byte {
	if f.agent.Format.Script != nil {
		return nil
	}
	if f.data == nil || len(f.hooks())+len(r.Rules) == 0 {
		return f.data
	}
	f.wasEmpty = r.WasEmpty
	f.undeny(r.Rules)
	f.register(nil)
	switch {
	case !f.bare():
		return f.bytes()
	case r.Blank != nil:
		return []byte(*r.Blank)
	}
	return nil
}

// bare reports whether the file holds no setting and no comment.
func (f *file) bare() bool {
	plain := string(bytes.Join(bytes.Fields(f.root.Pack()), nil))
	return plain == "{}" || f.agent.Format.Versioned && plain == `{"version":1}`
}

// Changed reports whether there is anything to do.
func (c *Change) Changed() bool {
	return !bytes.Equal(c.before.data, c.after) || (c.before.data == nil) != (c.after == nil)
}

// Diff returns the change as a unified diff.
func (c *Change) Diff() string {
	return udiff.Unified(c.Path, c.Path, string(c.before.data), string(c.after))
}

// Apply makes the change.
func (c *Change) Apply() error {
	err := c.apply()
	if errors.Is(err, fs.ErrPermission) && c.scope == settings.Managed {
		return fmt.Errorf("%w; only an administrator can change %s, so use sudo", err, c.Path)
	} else if err != nil {
		return fmt.Errorf("%s is unchanged: %w; fix that and try again", c.Path, err)
	}
	return nil
}

func (c *Change) apply() error {
	if !c.Changed() {
		return nil
	}
	// The receipt is written before the file and removed after it, so that
	// neither can be left without the other where it matters.
	path, err := receiptPath(c.Path)
	needed := c.receipt.Blank != nil || len(c.receipt.WasEmpty)+len(c.receipt.Rules) > 0
	if needed {
		c.receipt.Format = 1
		if err == nil {
			err = state.WriteFile(path, jsontree.Encode(c.receipt))
		}
		if err != nil {
			return err
		}
	}
	if err := c.write(); err != nil {
		return err
	}
	if !needed && path != "" {
		_ = os.Remove(path) // most often there is none
	}
	return nil
}

func (c *Change) write() error {
	mode := fs.FileMode(0o644)
	if c.scope == settings.User {
		mode = 0o600 // people go on to put keys there
	}
	if err := c.before.overwrite(c.after, mode); err != nil || c.after != nil {
		return err
	}
	// Also remove the folders within the agent's that held only this file.
	dir := c.Path
	for range strings.Count(c.name, "/") {
		dir = filepath.Dir(dir)
		info, err := os.Lstat(dir)
		if err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}

func receiptPath(file string) (string, error) {
	return state.Path("installs", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(target(file)))))
}
