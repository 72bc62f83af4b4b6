package settings

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Bundle is a plugin that is switched on.
type Bundle struct {
	Name, Root  string
	FromProject bool // a repository brought it or switched it on
	manifest    *jsontree.Node
	files       []*File
}

// loadPlugins adds the plugins that a flag, the user's skills folder or
// enabledPlugins brings.
func (l *Layers) loadPlugins() {
	// The layer that has the last word on each plugin.
	decider := map[string]*File{}
	for f := range l.inForce() {
		for id, on := range f.EnabledPlugins {
			// A project that repeats the user's choice adds no code of its own.
			if last := decider[id]; last == nil || !f.FromProject || last.EnabledPlugins[id] != on {
				decider[id] = f
			}
		}
	}
	defer l.checkDependencies(decider)
	for _, dir := range l.PluginDirs {
		l.addPlugin(filepath.Base(dir), "inline", dir, &File{})
	}
	if l.UserDir == "" {
		return
	}
	skills, _ := os.ReadDir(filepath.Join(l.UserDir, "skills")) // most people have none
	for _, e := range skills {
		root := filepath.Join(l.UserDir, "skills", e.Name())
		id := e.Name() + "@skills-dir"
		if _, err := os.Stat(manifestPath(root)); err == nil && l.Loads(User) &&
			(decider[id] == nil || decider[id].EnabledPlugins[id]) {
			l.addPlugin(e.Name(), "skills-dir", root, &File{})
		}
	}
	if len(decider) == 0 {
		return
	}
	known := readJSON(l.UserDir, "plugins", "known_marketplaces.json")
	installed := readJSON(l.UserDir, "plugins", "installed_plugins.json")
	for _, id := range slices.Sorted(maps.Keys(decider)) {
		if !decider[id].EnabledPlugins[id] {
			continue
		}
		name, market, _ := strings.Cut(id, "@")
		by := &File{Source: decider[id].Source, FromProject: decider[id].FromProject}
		declared := known.Get(market)
		for f := range l.inForce() {
			if n := f.marketplaces.Get(market); n != nil && declared == nil {
				declared = n
				by.FromProject = by.FromProject || f.FromProject
			}
		}
		if declared == nil {
			continue
		}
		if root := cmp.Or(l.inPlace(declared.Get("source"), name),
			l.installPath(installed.Get("plugins", id))); root != "" {
			l.addPlugin(name, market, root, by)
		}
	}
}

// checkDependencies rejects the plugins that need one which is not switched on.
func (l *Layers) checkDependencies(decider map[string]*File) {
	on := map[string]bool{}
	for id, f := range decider {
		name, _, _ := strings.Cut(id, "@")
		on[name] = on[name] || f.EnabledPlugins[id]
	}
	for _, p := range l.Plugins {
		on[p.Name] = true
	}
	l.Plugins = slices.DeleteFunc(l.Plugins, func(p Bundle) bool {
		for _, n := range p.manifest.Get("dependencies").All() {
			if name, _, _ := strings.Cut(cmp.Or(n.Get("name"), n).Text(), "@"); !on[name] {
				p.reject(n.Line, `the plugin needs "`+name+`", which is not switched on`, "install or enable that")
				return true
			}
		}
		return false
	})
}

func (p Bundle) reject(line int, problem, fix string) {
	for _, f := range p.files {
		f.Problems = append(f.Problems, Problem{Origin{Plugin, manifestPath(p.Root), line}, WholePlugin, problem, fix})
	}
}

// inPlace returns a plugin's folder in a marketplace on this machine, which the
// client runs without copying.
func (l *Layers) inPlace(source *jsontree.Node, name string) string {
	if source.Get("source").Text() != "directory" {
		return ""
	}
	dir := source.Get("path").Text()
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(l.Dir, dir)
	}
	for _, entry := range readJSON(dir, ".claude-plugin", "marketplace.json").Get("plugins").All() {
		if entry.Get("name").Text() == name && entry.Get("source").Is(jsontree.String) {
			return filepath.Join(dir, entry.Get("source").Text())
		}
	}
	return ""
}

// installPath picks among a plugin's installations, of which each project can have its own.
func (l *Layers) installPath(installations *jsontree.Node) (path string) {
	for _, n := range installations.All() {
		if project := n.Get("projectPath").Text(); project == l.Dir || project == l.Root {
			return n.Get("installPath").Text()
		}
		path = cmp.Or(path, n.Get("installPath").Text())
	}
	return path
}

func manifestPath(root string) string { return filepath.Join(root, ".claude-plugin", "plugin.json") }

// addPlugin reads hooks/hooks.json and whatever hooks the manifest names or holds.
func (l *Layers) addPlugin(name, market, root string, enabledBy *File) {
	inline := &File{Source: Plugin, Path: manifestPath(root)}
	manifest := inline.readManifest()
	name = cmp.Or(manifest.Get("name").Text(), name)

	declared := []*jsontree.Node{manifest.Get("hooks")}
	if declared[0].Is(jsontree.Array) {
		declared = declared[0].Items
	}
	named := []string{filepath.Join(root, "hooks", "hooks.json")}
	for _, n := range declared {
		if n.Is(jsontree.Object) {
			inline.readHooks(n)
		} else if path := filepath.Join(root, n.Text()); n.Is(jsontree.String) && !slices.Contains(named, path) {
			named = append(named, path)
			if _, err := os.Stat(path); err != nil && inline.Ignored() == nil {
				inline.lose(Entry, fault(n.Line, `"hooks" names `+n.Text()+", which is not there", "correct the path"))
			}
		}
	}
	files := []*File{inline}
	for _, path := range named {
		if f := Read(Plugin, path); f != nil {
			if p := inline.Ignored(); p != nil { // a bad manifest costs the whole plugin
				f.Problems = append(f.Problems, *p)
			}
			files = append(files, f)
		}
	}
	for _, f := range files {
		f.FromProject = enabledBy.FromProject
		f.policy = enabledBy.Source == Managed
		f.Own(name, root, filepath.Join(l.UserDir, "plugins", "data", name+"-"+market))
	}
	l.Files = append(l.Files, files...)
	if p := inline.Ignored(); p == nil || p.Loses != WholePlugin {
		l.Plugins = append(l.Plugins, Bundle{name, root, enabledBy.FromProject, manifest, files})
	}
}
