package settings

import (
	"cmp"
	"iter"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Layers is all the settings of one session. Its methods may be called
// concurrently once its fields are set.
type Layers struct {
	Options
	// Root is the root of the repository that holds Dir, or else Dir.
	Root string
	// Files holds the settings files, each overruling the ones before it, and
	// then the files of plugins, skills and subagents.
	Files   []*File
	Plugins []Bundle
	// Skipped is Root's own settings.json if the client starts below Root, and
	// therefore does not read it.
	Skipped *File
	// Untrusted withholds what [Layers.ProjectCode] lists. [Load] sets it. Clear
	// it once the user has approved that list.
	Untrusted bool

	profile struct { // .claude.json, which can be large
		sync.Once
		path string
		root *jsontree.Node
	}
}

// Hook is a handler and whether the settings let it run.
type Hook struct {
	Handler
	// Off says why the client never runs the handler, if it does not.
	Off string `json:"off,omitempty"`
	// Withheld is true if the client would run it, but [Layers.Untrusted] forbids.
	Withheld bool `json:"withheld,omitzero"`
}

// Hooks returns every handler of every file, in the order of the files.
func (l *Layers) Hooks() []Hook {
	var hooks []Hook
	for _, f := range l.Files {
		if len(f.Handlers) == 0 {
			continue
		}
		off := l.Off(f)
		hooks = slices.Grow(hooks, len(f.Handlers))
		for _, h := range f.Handlers {
			off := cmp.Or(off, l.inManaged(h))
			hooks = append(hooks, Hook{h, off, off == "" && l.withholds(f)})
		}
	}
	return hooks
}

// inManaged says where managed settings repeat the whole entry that holds h.
// The client keeps only theirs. Copies in entries that differ at all both run.
func (l *Layers) inManaged(h Handler) string {
	if h.Source == Managed || !h.Source.isLayer() {
		return ""
	}
	for _, f := range l.Files {
		for i := 0; f.Source == Managed && i < len(f.Handlers); i++ {
			if m := f.Handlers[i]; m.Event == h.Event && sameEntry(m.entry, h.entry) {
				return "its copy at " + m.Origin.String() + " runs in its place"
			}
		}
	}
	return ""
}

func sameEntry(a, b *jsontree.Node) bool {
	if a.Get("matcher").Is(jsontree.String) != b.Get("matcher").Is(jsontree.String) {
		return false
	}
	return a.Get("matcher").Text() == b.Get("matcher").Text() &&
		slices.EqualFunc(a.Get("hooks").All(), b.Get("hooks").All(), sameHandler)
}

func sameHandler(a, b *jsontree.Node) bool {
	if a.Get("command").Text() != b.Get("command").Text() { // which spares most pairs the rest
		return false
	}
	return checkHandler(a) == nil && checkHandler(b) == nil && reflect.DeepEqual(handlerOf(a), handlerOf(b))
}

func (l *Layers) withholds(f *File) bool { return l.Untrusted && f.FromProject }

// Off says why none of a file's hooks run, or returns "" if they do.
func (l *Layers) Off(f *File) string {
	if p := f.Ignored(); p != nil {
		return "the client ignores the whole " + string(p.Loses) + " (" + p.what() + ")"
	}
	if p := l.Fatal(); p != nil {
		return "the client refuses to start (" + p.what() + ")"
	}
	if key, at := l.SwitchedOff(f); key != "" {
		return key + " is set at " + at.String()
	}
	if l.Bare && f.Source != Managed {
		return "--bare runs only managed hooks"
	}
	if f.Source == Subagent && f.FromProject && !l.folderAccepted() {
		return "a project's subagent has no hooks until the folder is trusted in Claude Code"
	}
	return ""
}

// SwitchedOff returns the setting that stops a file's hooks, and where it is set.
func (l *Layers) SwitchedOff(f *File) (key string, at Origin) {
	policy := f.Source == Managed || f.policy
	if at, on := l.highest(func(f *File) Switch { return f.DisableAllHooks }); on && (at.Source == Managed || !policy) {
		return "disableAllHooks", at
	}
	if at, on := l.highest(func(f *File) Switch {
		return f.AllowManagedHooksOnly
	}); on && at.Source == Managed && !policy {
		return "allowManagedHooksOnly", at
	}
	return "", Origin{}
}

// Fatal returns the problem in managed settings, if any, over which the client
// refuses to start.
func (l *Layers) Fatal() *Problem {
	for _, f := range l.Files {
		if p := f.Ignored(); p != nil && f.Source == Managed {
			return p
		}
	}
	return nil
}

// inForce yields the settings files that the client applies, the lowest first.
func (l *Layers) inForce() iter.Seq[*File] {
	return func(yield func(*File) bool) {
		for _, f := range l.Files {
			if f.Source.isLayer() && f.Ignored() == nil && !yield(f) {
				return
			}
		}
	}
}

// highest returns a switch as the highest layer that sets it has it.
func (l *Layers) highest(of func(*File) Switch) (at Origin, on bool) {
	for f := range l.inForce() {
		if s := of(f); s.Set {
			at = Origin{f.Source, f.Path, s.Line}
			on = s.On
		}
	}
	return at, on
}

// Env returns the variables that the settings give to every hook.
func (l *Layers) Env() map[string]string {
	env := map[string]string{}
	for f := range l.inForce() {
		if !l.withholds(f) {
			maps.Copy(env, f.Env)
		}
	}
	return env
}

// Model returns the model that the settings choose, or "".
func (l *Layers) Model() (model string) {
	for f := range l.inForce() {
		if f.Model != "" {
			model = f.Model
		}
	}
	return model
}

// HTTPAllowlists returns the URL patterns that http handlers may call and the
// variables that their headers may hold. A nil list sets no limit.
func (l *Layers) HTTPAllowlists() (urls, variables []string) {
	join := func(all, more []string) []string {
		if all == nil {
			return slices.Clone(more)
		}
		return append(all, more...)
	}
	for f := range l.inForce() {
		if !l.withholds(f) {
			urls = join(urls, f.AllowedHTTPHookURLs)
			variables = join(variables, f.HTTPHookAllowedEnvVars)
		}
	}
	return urls, variables
}

// Rule is a permission rule that can overrule a hook.
type Rule struct {
	Origin
	Text string // such as "Bash(git push *)"
	Deny bool   // or else ask
}

// Rules returns the deny and ask rules in force, the deny rules first.
func (l *Layers) Rules() []Rule {
	var deny, ask []Rule
	at, only := l.highest(func(f *File) Switch { return f.AllowManagedPermissionRulesOnly })
	for f := range l.inForce() {
		if only && at.Source == Managed && f.Source != Managed {
			continue
		}
		for _, text := range f.Permissions.Deny {
			deny = append(deny, Rule{Origin{f.Source, f.Path, 0}, text, true})
		}
		for _, text := range f.Permissions.Ask {
			ask = append(ask, Rule{Origin{f.Source, f.Path, 0}, text, false})
		}
	}
	return append(deny, ask...)
}

// readProfile returns the file in which the client keeps MCP servers and the
// folders that the user trusts.
func (l *Layers) readProfile() (path string, root *jsontree.Node) {
	l.profile.Do(func() {
		dir := l.UserDir
		if dir == filepath.Join(l.Home, ".claude") {
			dir = l.Home
		}
		if dir != "" {
			l.profile.path = filepath.Join(dir, ".claude.json")
			l.profile.root = readJSON(l.profile.path)
		}
	})
	return l.profile.path, l.profile.root
}

// folderAccepted reports whether the user has answered the client's trust dialog.
func (l *Layers) folderAccepted() bool {
	_, profile := l.readProfile()
	return slices.ContainsFunc([]string{l.Dir, l.Root}, func(dir string) bool {
		return profile.Get("projects", filepath.ToSlash(dir)).Get("hasTrustDialogAccepted").True()
	})
}

// Problems returns what the client drops from all the files.
func (l *Layers) Problems() []Problem {
	var problems []Problem
	seen := map[Problem]bool{} // a plugin's files share its manifest's
	for _, f := range l.Files {
		for _, p := range f.Problems {
			if !seen[p] {
				problems = append(problems, p)
				seen[p] = true
			}
		}
	}
	return problems
}
