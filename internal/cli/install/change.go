package install

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/settings"
)

// Options say where and how to register the handler.
type Options struct {
	Scope       settings.Source
	Dir         string // a folder of the project
	Handler     string // from [FindHandler]
	Required    bool   // a project's entries stop tool calls where snaphook is missing
	Permissions bool   // also write Claude Code's own deny rules for secret files

	goos   string
	claude release // zero if unknown
	file   string  // for messages
	flags  string  // that name this file to `snaphook install`
}

// Change is an edit to one file, planned and not yet made.
type Change struct {
	Agent *Agent
	Path  string
	Notes []string // what the user should know, or still has to do

	scope         settings.Source
	before, after []byte // nil where there is no file
	wide          bool   // see [readText]
	receipt       receipt
}

// receipt holds what uninstalling cannot tell from the file. Most installs need
// none, and without one every container that is left empty is removed.
type receipt struct {
	Format int               `json:"format"`
	Blank  *string           `json:"blank,omitzero"`   // the whole file, if it held no setting
	Hollow map[string]string `json:"hollow,omitempty"` // see document.hollow
	Rules  []string          `json:"rules,omitempty"`  // the deny rules that were added
}

// Install plans registering the handler with the agent.
func (a *Agent) Install(o Options) (*Change, error) {
	f, c, err := a.begin(o)
	if err != nil {
		return nil, err
	}
	o.goos, o.file, o.flags = runtime.GOOS, Abbreviate(f.path), a.flags(o.Scope)
	if a == &claude && !o.shared() {
		o.claude = installedClaude()
	}
	if err := f.install(o, &c.receipt); err != nil {
		return nil, leftAlone(err)
	}
	c.after = f.bytes()
	c.Notes = f.notes(o)
	return c, nil
}

// Uninstall plans taking out what [Agent.Install] put in.
func (a *Agent) Uninstall(o Options) (*Change, error) {
	f, c, err := a.begin(o)
	if err != nil {
		return nil, err
	}
	if a == &codex && f.shiftsOthers() {
		c.Notes = append(c.Notes, "Codex knows hooks by their place, so those that came after snaphook's need approving again: start codex and see /hooks.")
	}
	c.after, c.receipt = f.uninstall(c.receipt), receipt{}
	return c, nil
}

func (a *Agent) begin(o Options) (*file, *Change, error) {
	f, err := a.open(o.Scope, o.Dir)
	if f == nil {
		return nil, nil, err
	}
	if a == &claude {
		if problem := settings.Parse(o.Scope, f.path, f.data).Ignored(); problem != nil {
			err = problem
		}
	}
	if err != nil {
		return nil, nil, leftAlone(err)
	}
	c := &Change{Agent: a, Path: f.path, scope: o.Scope, before: f.data, wide: f.wide}
	if path, err := receiptPath(f.path); err == nil {
		if data, err := state.ReadFile(path); err == nil && json.Unmarshal(data, &c.receipt) != nil {
			c.receipt = receipt{} // damaged; at worst an empty container goes, or a deny rule stays
		}
	}
	return f, c, nil
}

func leftAlone(err error) error {
	return fmt.Errorf("%w\nThe file was left as it is. Mend it, then try again", err)
}

func (f *file) install(o Options, r *receipt) error {
	wanted := f.agent.registrations(o)
	for _, w := range wanted {
		if err := f.expectArray("hooks", w.Event); err != nil {
			return err
		}
	}
	if len(f.hooks()) == 0 {
		*r = receipt{Rules: r.Rules}
	}
	if r.Hollow != nil {
		f.hollow = r.Hollow
	}
	bare := f.bare()
	if bare && f.data != nil {
		r.Blank = new(string(f.data))
	}
	if bare && f.agent.versioned && lookup(&f.root, "version") == nil {
		f.put(nil, "version", 1)
	}
	f.register(wanted)
	if o.Permissions && f.agent == &claude {
		r.Rules = f.deny(r.Rules)
	}
	if bare {
		delete(f.hollow, pointer(nil))
	}
	r.Hollow = f.hollow
	return nil
}

// uninstall returns the file's new content, or nil if it can go.
func (f *file) uninstall(r receipt) []byte {
	if f.data == nil || len(f.hooks())+len(r.Rules) == 0 {
		return f.data
	}
	f.hollow = r.Hollow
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
	return plain == "{}" || f.agent.versioned && plain == `{"version":1}`
}

// Changed reports whether there is anything to do.
func (c *Change) Changed() bool {
	return !bytes.Equal(c.before, c.after) || (c.before == nil) != (c.after == nil)
}

// Diff returns the change as a unified diff.
func (c *Change) Diff() string {
	return udiff.Unified(c.Path, c.Path, string(c.before), string(c.after))
}

// Apply makes the change.
func (c *Change) Apply() error {
	err := c.apply()
	if errors.Is(err, fs.ErrPermission) && c.scope == settings.Managed {
		return fmt.Errorf("%w; only an administrator can change %s, so use sudo", err, c.Path)
	} else if err != nil {
		return fmt.Errorf("%s is unchanged: %w; mend that and try again", c.Path, err)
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
	needed := c.receipt.Blank != nil || len(c.receipt.Hollow)+len(c.receipt.Rules) > 0
	if needed {
		c.receipt.Format = 1
		data, _ := json.Marshal(c.receipt, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // strings cannot fail
		if err == nil {
			err = state.WriteFile(path, data)
		}
		if err != nil {
			return err
		}
	}
	if now, _, err := readText(c.Path); err != nil {
		return err
	} else if !bytes.Equal(now, c.before) {
		return errors.New("another program has just written to it")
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
	if c.after != nil {
		mode := fs.FileMode(0o644)
		if c.scope == settings.User {
			mode = 0o600 // people go on to put keys there
		}
		if c.wide {
			return replaceFile(c.Path, widen(c.after), mode)
		}
		return replaceFile(c.Path, c.after, mode)
	}
	if err := os.Remove(target(c.Path)); err != nil {
		return err
	}
	// Also remove the folders within the agent's that held only this file.
	for dir, name := filepath.Dir(c.Path), c.Agent.files[c.scope]; filepath.Dir(name) != "."; dir, name = filepath.Dir(dir), filepath.Dir(name) {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return nil
}

func receiptPath(file string) (string, error) {
	return state.Path("installs", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(target(file)))))
}
