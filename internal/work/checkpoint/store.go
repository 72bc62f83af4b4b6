package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
)

// Store holds checkpoints and, once each, the contents of their files.
// Whoever counts on an object holds a shared lock or the journal's, and whoever
// removes objects both, exclusively. It is not safe for concurrent use, but any
// number may be open on one folder.
type Store struct {
	dir    string
	limits Limits
	added  int64             // bytes written and not yet entered in the journal
	parts  map[string][]File // by hash
	untidy bool              // the last write found pruning due
	buf    []byte
}

// Open returns the user's store, which is made when first written to.
func Open(limits Limits) (*Store, error) {
	dir, err := state.Path("checkpoints", "v1")
	return OpenAt(dir, limits), err
}

// OpenAt returns the store in a folder. With no room in its limits, its
// checkpoints list files and hold none.
func OpenAt(dir string, limits Limits) *Store {
	return &Store{dir: dir, limits: limits, parts: map[string][]File{}}
}

// Holds reports whether the store's checkpoints hold files, and do not just list them.
func (s *Store) Holds() bool { return s.limits.Total > 0 }

// The store's folders.
const (
	objectsDir = "objects/"
	treesDir   = "trees/"
	scansDir   = "scans/"
	pinsDir    = "pins/"
)

// path returns the place on the disk of one of the store's files.
func (s *Store) path(name string) string { return s.dir + filepath.FromSlash("/"+name) }

func (s *Store) share(ctx context.Context) (*os.File, error) {
	return state.LockShared(ctx, s.path("lock"))
}

// List returns the checkpoints of one root, oldest first.
func (s *Store) List(root string) ([]Ref, error) { return s.list(Key(root)) }

// Since returns the checkpoints of one root from first on.
func (s *Store) Since(root string, first Ref) []Ref {
	refs, _ := s.List(root) // what cannot be listed is as good as pruned
	return slices.DeleteFunc(refs, func(r Ref) bool { return r.Time.Before(first.Time) })
}

// All returns the checkpoints of every root, oldest first.
func (s *Store) All() ([]Ref, error) {
	waiting := s.waiting()
	trees, err := readNames(s.path(treesDir))
	all, listErr := s.addFiles(waiting, trees...)
	return all, errors.Join(err, listErr)
}

func (s *Store) list(tree string) ([]Ref, error) {
	return s.addFiles(slices.DeleteFunc(s.waiting(), func(r Ref) bool { return r.tree != tree }), tree)
}

// waiting returns the checkpoints in the journal. Ask before listing the others,
// among which they may be at any moment.
func (s *Store) waiting() []Ref {
	j := s.openJournal()
	defer j.Close()
	var refs []Ref
	for e := range j.entries() {
		if ref, ok := e.ref(); ok && !e.isNote() {
			refs = append(refs, ref)
		}
	}
	return refs
}

// addFiles adds to refs the checkpoints in some folders, and sorts them.
func (s *Store) addFiles(refs []Ref, trees ...string) ([]Ref, error) {
	var failed error
	for _, tree := range trees {
		names, err := readNames(s.path(treesDir + tree))
		failed = errors.Join(failed, err)
		for _, name := range names {
			if ref, ok := parseRef(tree, name); ok {
				refs = append(refs, ref)
			}
		}
	}
	slices.SortFunc(refs, byTime)
	return slices.Compact(refs), failed
}

// readNames lists a folder, in no order. Where none is, there are no names.
func readNames(dir string) ([]string, error) {
	f, err := state.Open(dir, os.O_RDONLY)
	if fsinfo.Absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	names, err := f.Readdirnames(0)
	if fsinfo.Absent(err) {
		return nil, nil
	}
	return names, err
}

// readFile reads one of the store's files, which may still be in the journal.
func (s *Store) readFile(name string) ([]byte, error) {
	if data, err := state.ReadFile(s.path(name)); !os.IsNotExist(err) {
		return data, err
	}
	j := s.openJournal()
	defer j.Close()
	for e := range j.entries() {
		if e.name == name && !e.isNote() {
			if data, ok := j.read(e); ok {
				return data, nil
			}
		}
	}
	return state.ReadFile(s.path(name)) // it may just have been moved there
}

// Load reads a checkpoint.
func (s *Store) Load(ref Ref) (*Checkpoint, error) { return s.load(ref, s.part) }

// Find reads the checkpoint of a root that has a [Ref.Name].
func (s *Store) Find(root, name string) (*Checkpoint, error) {
	ref, ok := parseRef(Key(root), name)
	if !ok {
		return nil, fmt.Errorf("%q names no checkpoint", name)
	}
	return s.Load(ref)
}

func (s *Store) load(ref Ref, part partLoader) (*Checkpoint, error) {
	data, err := s.readFile(ref.file())
	var c *Checkpoint
	if err == nil {
		c, err = decode(data, part)
	}
	if err != nil {
		return nil, fmt.Errorf("checkpoint %s: %w", ref.ID(), err)
	}
	c.Ref = ref
	if c.Taken.IsZero() {
		c.upgrade()
	}
	return c, nil
}

// upgrade fills in what the first release did not write.
func (c *Checkpoint) upgrade() {
	c.old = true
	c.Taken = c.Time
	for _, tip := range c.Tips {
		c.Dropped = append(c.Dropped, tip.Ref) // it noted no other tips
	}
	for i := range c.Files {
		c.Files[i].stamp = 0 // so that each is classified at the next checkpoint
	}
}

func (s *Store) part(hash string) ([]File, error) {
	if files, ok := s.parts[hash]; ok {
		return files, nil
	}
	text, err := s.Read(hash)
	if errors.Is(err, ErrPruned) {
		return nil, ErrDamaged
	} else if err != nil {
		return nil, err
	}
	c, err := decodeLines(string(text), noParts)
	if err != nil {
		return nil, err
	}
	s.parts[hash] = c.Files
	return c.Files, nil
}

// previous returns a root's last checkpoint of all unsaved work, or with none
// its last of any files, or nil. It spares reading the files that are unchanged.
func (s *Store) previous(root string) *Checkpoint {
	tree := Key(root)
	j := s.openJournal()
	defer j.Close()
	for e := range j.entries() {
		if ref, ok := e.ref(); ok && ref.tree == tree && e.scope != Named {
			if c, err := s.Load(ref); err == nil {
				return c
			}
		}
	}

	refs, _ := s.list(tree) // without it, every file is read again
	refs = slices.DeleteFunc(refs, func(r Ref) bool { return r.Kind != Call && r.Kind != Stop && r.Kind != Write })
	var named *Checkpoint
	left := 50 // to read
	for _, ref := range slices.Backward(refs) {
		if left == 0 || named != nil && ref.Kind == Write {
			continue
		}
		left--
		c, _ := s.Load(ref) // as said
		if c != nil && c.Whole() {
			return c
		}
		named = cmp.Or(named, c)
	}
	return named
}
