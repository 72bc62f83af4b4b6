package install

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/settings"
)

// file is one of an agent's files for hooks, as it was read.
type file struct {
	*document // nil for a script
	snapshot
	agent    *agent.Agent
	scope    settings.Source
	examined []hook // what hooks returns, kept for a file that will not be edited
}

// open reads the agent's file for a layer. It returns no file if the agent has
// none. One that the agent would ignore is an error that names the line.
func open(a *agent.Agent, scope settings.Source, dir string) (*file, error) {
	path, err := hooksPath(a, scope, dir)
	if err != nil {
		return nil, err
	}
	f := &file{agent: a, scope: scope}
	return f, f.read(path)
}

func (f *file) read(path string) (err error) {
	f.snapshot, err = readSnapshot(path)
	if err != nil {
		return err
	}
	return f.parse()
}

func (f *file) parse() (err error) {
	format := f.agent.Format
	if format.Script != nil {
		if f.data != nil && f.hooks() == nil {
			return fmt.Errorf("%s was not written by snaphook; move it away", f.path)
		}
		return nil
	}
	if f.data != nil && format.Check != nil {
		if err := format.Check(f.scope, f.path, f.data); err != nil {
			return err
		}
	}
	f.document, err = parseDocument(f.data)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w; correct it", f.path, err)
	case f.data == nil || format.Check != nil:
		return nil
	}
	return cmp.Or(f.checkKeys(), f.checkComments(), f.checkExtensions())
}

// fault returns an error at an offset in the file as it was read.
func (f *file) fault(offset int, message, fix string) error {
	return fmt.Errorf("%s:%d: %s; %s", f.path, lineAt(f.data, offset), message, fix)
}

// lineAt returns the line of an offset that [parseDocument] gave.
func lineAt(data []byte, offset int) int {
	data = bytes.TrimPrefix(data, []byte(bom))
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

// expectArray checks that path leads through objects to an array, as far as it goes.
func (f *file) expectArray(path ...string) error {
	for i, key := range path {
		kind := hujson.Kind('{')
		name := "an object"
		if i == len(path)-1 {
			kind = '['
			name = "an array"
		}
		if v := lookup(&f.root, path[:i+1]...); v != nil && v.Value.Kind() != kind {
			return f.fault(v.StartOffset, fmt.Sprintf("%q is not %s", key, name), "make it one")
		}
	}
	return nil
}

func (f *file) checkKeys() error {
	allowed := f.agent.Format.Keys
	members, _ := contents(&f.root)
	for _, m := range members {
		if allowed != nil && !slices.Contains(allowed, m.key) {
			message := fmt.Sprintf("%s ignores a file that has the key %q", f.agent.Title, m.key)
			return f.fault(m.value.StartOffset, message, "remove it")
		}
	}
	return nil
}

func (f *file) checkComments() error {
	if f.agent.Format.Comments || f.bom {
		return nil
	}
	blanked := f.root.Clone()
	blanked.Standardize()
	for i, c := range blanked.Pack() {
		if i < len(f.data) && f.data[i] == '/' && c != '/' {
			return f.fault(i, "JSON has no comments", "remove the comment")
		}
	}
	return nil
}

// checkExtensions refuses a byte-order mark and trailing commas, which are fine
// by hujson but not by Node.js or Rust.
func (f *file) checkExtensions() error {
	if f.bom {
		return f.fault(0, "the file starts with a byte-order mark", "save it as plain UTF-8")
	}
	for v := range f.root.All() {
		items, _ := contents(v)
		if len(items) == 0 {
			continue
		}
		if last := items[len(items)-1].value; last.AfterExtra != nil {
			return f.fault(last.EndOffset, "JSON has no trailing commas", "remove the comma")
		}
	}
	return nil
}

// hook is one of snaphook's entries in a file.
type hook struct {
	agent.Placed
	launch.Parsed
	alone bool // in its group
}

// hooks returns snaphook's entries, in the file's order. A script is one entry,
// for every event.
func (f *file) hooks() []hook {
	if f.examined != nil {
		return f.examined
	}
	if f.document == nil {
		setup, ok := f.scriptSetup()
		if !ok {
			return nil
		}
		entry := agent.Entry{Command: setup.Handler, Args: []string{setup.Label}}
		return []hook{{Placed: agent.Placed{Entry: entry}, Parsed: launch.Parsed{Program: setup.Handler}}}
	}

	var hooks []hook
	events, _ := contents(lookup(&f.root, "hooks"))
	for _, event := range events {
		if lookup(&f.root, "hooks", event.key) != event.value {
			continue // a later member has the same key
		}
		groups, _ := contents(event.value)
		for i, group := range groups {
			entries := []item{group}
			if f.agent.Format.Grouped {
				entries, _ = contents(lookup(group.value, "hooks"))
			}
			for j, e := range entries {
				h, ok := readHook(e.value)
				if !ok {
					continue
				}
				h.Matcher = text(lookup(group.value, "matcher"))
				h.Placed = agent.Placed{Entry: h.Entry, Event: event.key, Group: i, Index: j}
				h.Line = lineAt(f.data, e.value.StartOffset)
				h.alone = len(entries) == 1
				hooks = append(hooks, h)
			}
		}
	}
	return hooks
}

// readHook reads an entry, and reports whether it is snaphook's.
func readHook(v *hujson.Value) (h hook, ours bool) {
	member := func(key string) string { return text(lookup(v, key)) }
	h.Entry = agent.Entry{Command: member("command"), Bash: member("bash"), PowerShell: member("powershell")}
	if lookup(v, "args") != nil {
		h.Args = []string{}
	}
	h.Parsed, ours = launch.Parse(cmp.Or(h.Command, h.Bash, h.PowerShell), h.Args != nil)
	h.Status = member("statusMessage")
	h.Timeout, _ = strconv.ParseFloat(cmp.Or(member("timeout"), "0"), 64) // without one, the agent's default holds
	h.TimeoutSec, _ = strconv.ParseFloat(cmp.Or(member("timeoutSec"), "0"), 64)
	return h, ours
}

// scriptSetup returns what install filled in, if the file is a script of snaphook's.
func (f *file) scriptSetup() (setup agent.ScriptSetup, ok bool) {
	_, rest, found := strings.Cut(string(f.data), agent.ScriptSetupStart)
	line, _, _ := strings.Cut(rest, "\n")
	return setup, found && json.Unmarshal([]byte(line), &setup) == nil
}

// mentionsHandler is true even of a file too broken to parse.
func (f *file) mentionsHandler() bool { return bytes.Contains(f.data, []byte(launch.Handler)) }
