package filekind

import (
	"io/fs"
	"path"
	"strings"
)

// role is what the evidence says of a folder.
type role uint8

const (
	ordinary     role = iota
	toolMade          // all of it is generated
	environment       // a virtual environment, at whose top people also keep code
	built             // a build's output, into which a person may have dropped something
	buildLike         // named like that, with no proof
	scratch           // named like a place for logs or temporary files
	dependencies      // ignored and named like a place for others' code, with no proof
)

type folder struct {
	dir     string
	ignored bool
}

func (t *Tree) role(dir string, ignored bool) role {
	if dir == "." || dir == "/" {
		return ordinary
	}
	key := folder{dir, ignored}
	r, known := t.roles[key]
	if !known {
		r = t.examine(dir, ignored)
		t.roles[key] = r
	}
	return r
}

func (t *Tree) examine(dir string, ignored bool) role {
	parent := path.Dir(dir)
	above := t.role(parent, ignored)
	name := strings.ToLower(path.Base(dir))
	parentName := strings.ToLower(path.Base(parent))
	switch {
	case above == toolMade:
		return toolMade
	case toolFolder(parentName, name) && t.bearsOut(dir, ignored):
		return toolMade
	case above == environment && environmentPart(name):
		return toolMade
	case above == built && (uploadFolder("", name) || t.sample(dir).mostlyDocuments()):
		return buildLike
	case above == built:
		return toolMade
	case t.has(dir, "pyvenv.cfg"):
		return environment
	case buildFolder(name) && t.has(dir, "CACHEDIR.TAG"):
		return built
	case t.hasAny(dir, "CACHEDIR.TAG conda-meta .last-run.json"):
		return toolMade
	case t.hasAny(dir, "CMakeCache.txt meson-info project.assets.json") && !t.has(dir, "CMakeLists.txt"):
		return built
	case above != ordinary && above != environment:
		return above
	case ignored:
		return t.examineIgnored(dir, name)
	case sourceFolder(parentName):
		return ordinary
	case (buildFolder(name) || toolFolder(parentName, name)) && !t.tracks(dir):
		return buildLike
	case scratchFolder(name) && !t.tracks(dir):
		return scratch
	}
	return ordinary
}

// bearsOut reports whether all in a folder with a tool's name is that tool's.
// People give a few of these names too, but then do not have git ignore them.
func (t *Tree) bearsOut(dir string, ignored bool) bool {
	name := strings.ToLower(path.Base(dir))
	if strings.HasSuffix(name, "venv") && t.has(dir, "pyvenv.cfg") {
		return false
	}
	if ignored || !sharedName(strings.ToLower(path.Base(path.Dir(dir))), name) {
		return true
	}
	return t.has(dir, "workspace-state.json") || t.sample(dir).showsBuild(false) // the former is Swift's
}

// examineIgnored judges a folder in which git ignores something.
func (t *Tree) examineIgnored(dir, name string) role {
	parent := path.Dir(dir)
	switch {
	case scratchFolder(name):
		return scratch
	case dependencyFolder(name) && t.hasAny(parent, installers(name)) && !t.tracks(dir):
		return toolMade
	case dependencyFolder(name):
		return dependencies
	case !buildFolder(name) && !productFolder(name):
		return ordinary
	case t.sample(dir).showsBuild(t.hasAny(parent, builders(name))) && !t.tracks(dir):
		return built
	}
	return buildLike
}

func (t *Tree) tracks(dir string) bool { return t.Tracks != nil && t.Tracks(dir) }

// sample counts the types of the first files in a folder.
type sample struct{ files, compiled, products, documents int }

const (
	sampleFiles   = 64
	sampleFolders = 16
)

func (s sample) mostlyDocuments() bool { return s.documents*2 > s.files }

// showsBuild reports whether the files are a build's. Scripts and pages may be
// written by hand, so they count only beside a tool's manifest or in numbers.
func (s sample) showsBuild(besideManifest bool) bool {
	made := s.compiled
	if besideManifest || s.files >= sampleFiles {
		made += s.products
	}
	if besideManifest {
		return made > s.documents
	}
	return made*2 > s.files
}

// sample looks depth first, as builds keep their files far down.
func (t *Tree) sample(top string) sample {
	var s sample
	stack := []string{top}
	for visited := 0; len(stack) > 0 && visited < sampleFolders && s.files < sampleFiles; visited++ {
		dir := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, entry := range t.firstEntries(dir) {
			if entry.IsDir() {
				stack = append(stack, path.Join(dir, entry.Name()))
			} else {
				s.count(strings.ToLower(entry.Name()))
			}
		}
	}
	return s
}

func (s *sample) count(name string) {
	s.files++
	switch {
	case toolFile(name):
		s.compiled++
	case product(name):
		s.products++
	case document(name) || database(name):
		s.documents++
	}
}

func (t *Tree) firstEntries(dir string) []fs.DirEntry {
	info, err := fs.Lstat(t.disk, dir)
	if err != nil || !info.IsDir() {
		return nil
	}
	f, err := t.disk.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	listable, ok := f.(fs.ReadDirFile)
	if !ok {
		return nil
	}
	entries, _ := listable.ReadDir(sampleFiles) // what cannot be read proves nothing
	return entries
}
