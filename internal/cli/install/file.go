package install

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/snaphook/snaphook/settings"
)

// file is one of an agent's settings files, as it was read.
type file struct {
	*document
	agent *Agent
	scope settings.Source
	path  string
	data  []byte // as UTF-8; nil if there is no such file
	wide  bool   // it is stored as UTF-16
}

// open reads the agent's file for a layer. One that the agent would ignore is
// an error that names the line, though for Claude Code package settings knows more.
func (a *Agent) open(scope settings.Source, dir string) (*file, error) {
	path, err := a.path(scope, dir)
	if err != nil {
		return nil, err
	}
	f := &file{agent: a, scope: scope, path: path}
	if f.data, f.wide, err = readText(path); err != nil {
		return f, err
	}
	if f.document, err = parseDocument(f.data); err != nil {
		return f, fmt.Errorf("%s: %w; correct it", path, err)
	}
	if f.data == nil || a.validate == nil {
		return f, nil
	}
	return f, a.validate(f)
}

// fault returns an error at v, which must not have been edited.
func (f *file) fault(v *hujson.Value, message, fix string) error {
	return fmt.Errorf("%s:%d: %s; %s", f.path, f.line(v.StartOffset), message, fix)
}

func (f *file) line(offset int) int {
	data := bytes.TrimPrefix(f.data, []byte(bom))
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

// expectArray checks that path leads through objects to an array, as far as it goes.
func (f *file) expectArray(path ...string) error {
	for i, key := range path {
		kind, name := hujson.Kind('{'), "an object"
		if i == len(path)-1 {
			kind, name = '[', "an array"
		}
		if v := lookup(&f.root, path[:i+1]...); v != nil && v.Value.Kind() != kind {
			return f.fault(v, fmt.Sprintf("%q is not %s", key, name), "make it one")
		}
	}
	return nil
}

// noComments refuses comments, and all that [file.noExtensions] does.
func (f *file) noComments() error {
	blanked := f.root.Clone()
	blanked.Standardize()
	for i, c := range blanked.Pack() {
		if !f.bom && i < len(f.data) && f.data[i] == '/' && c != '/' {
			return fmt.Errorf("%s:%d: JSON has no comments; remove the comment", f.path, f.line(i))
		}
	}
	return f.noExtensions()
}

// noExtensions refuses a byte-order mark and trailing commas, which are fine
// by hujson but not by Node.js or Rust.
func (f *file) noExtensions() error {
	if f.bom {
		return f.fault(&f.root, "the file starts with a byte-order mark", "save it as plain UTF-8")
	}
	for v := range f.root.All() {
		if items, _ := contents(v); len(items) > 0 && items[len(items)-1].value.AfterExtra != nil {
			return fmt.Errorf("%s:%d: JSON has no trailing commas; remove the comma", f.path, f.line(items[len(items)-1].value.EndOffset))
		}
	}
	return nil
}

// hook is one of snaphook's entries in a file.
type hook struct {
	event   string
	index   int // in the event's array
	inner   int // in its group
	alone   bool
	matcher string
	program string
	value   *hujson.Value
}

// hooks returns snaphook's entries, in the file's order.
func (f *file) hooks() []hook {
	var ours []hook
	events, _ := contents(lookup(&f.root, "hooks"))
	for _, event := range events {
		if lookup(&f.root, "hooks", event.key) != event.value {
			continue // a later member has the same key
		}
		items, _ := contents(event.value)
		for i, it := range items {
			entries := []item{it}
			if f.agent.grouped {
				entries, _ = contents(lookup(it.value, "hooks"))
			}
			for j, e := range entries {
				if program, ok := programOf(e.value); ok {
					ours = append(ours, hook{event.key, i, j, len(entries) == 1, text(lookup(it.value, "matcher")), program, e.value})
				}
			}
		}
	}
	return ours
}

// register makes snaphook's entries those wanted. One that is there already
// keeps its place, by which Codex knows what was approved.
func (f *file) register(wanted []registration) {
	stale := f.hooks()
	for _, r := range wanted {
		path := []string{"hooks", r.Event}
		if i := slices.IndexFunc(stale, func(h hook) bool { return h.event == r.Event && h.alone }); i >= 0 {
			items, _ := contents(lookup(&f.root, path...))
			f.replace(items[stale[i].index], f.agent.item(r))
			stale = slices.Delete(stale, i, i+1)
		} else {
			f.add(path, f.agent.item(r))
		}
	}
	for _, h := range slices.Backward(stale) {
		path := []string{"hooks", h.event}
		array := lookup(&f.root, path...)
		items, _ := contents(array)
		group := lookup(items[h.index].value, "hooks")
		if entries, _ := contents(group); f.agent.grouped && len(entries) > 1 {
			remove(group, h.inner)
			continue
		}
		remove(array, h.index)
		f.prune(path)
	}
}

// mentionsHandler is true even of a file too broken to parse.
func (f *file) mentionsHandler() bool { return bytes.Contains(f.data, []byte(handlerName)) }
