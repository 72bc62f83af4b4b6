package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
)

// Store holds checkpoints and, once each, the contents of their files.
// Whoever adds to it holds a shared lock, and whoever removes contents an
// exclusive one. It is not safe for concurrent use, but any number may be open
// on one folder.
type Store struct {
	dir    string
	limits Limits
	added  int64             // bytes written and not yet entered in the ledger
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

func (s *Store) path(elem ...string) string { return filepath.Join(s.dir, filepath.Join(elem...)) }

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
	trees, err := readNames(s.path("trees"))
	var all []Ref
	for _, tree := range trees {
		refs, listErr := s.list(tree)
		all = append(all, refs...)
		err = errors.Join(err, listErr)
	}
	slices.SortFunc(all, byTime)
	return all, err
}

func (s *Store) list(tree string) ([]Ref, error) {
	names, err := readNames(s.path("trees", tree))
	refs := make([]Ref, 0, len(names))
	for _, name := range names {
		if ref, ok := parseRef(tree, name); ok {
			refs = append(refs, ref)
		}
	}
	slices.SortFunc(refs, byTime)
	return refs, err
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
	data, err := state.ReadFile(s.path("trees", ref.place()))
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

// loadAll reads those of refs that have been neither pruned nor damaged.
func (s *Store) loadAll(refs []Ref) []*Checkpoint {
	var all []*Checkpoint
	for _, ref := range refs {
		if c, err := s.Load(ref); err == nil {
			all = append(all, c)
		}
	}
	return all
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

// write adds a checkpoint whose contents are stored already, after all others.
func (s *Store) write(c *Checkpoint) error {
	data, err := c.encode(s.putBytes)
	l, ledgerErr := s.openLedger(os.O_RDWR | os.O_APPEND | os.O_CREATE)
	if ledgerErr == nil {
		defer l.Close()
	}
	size, last := l.end()
	c.Ref = Ref{Time: s.nextTime(last), Kind: c.Kind, tree: Key(c.Root), session: Key(c.Session)}
	if err == nil {
		err = s.withReserve(func() error { return state.WriteFile(s.path("trees", c.place()), data) })
	}
	if err = cmp.Or(err, ledgerErr); err != nil {
		s.untidy = s.pruningIsDue(l, size)
		return s.blame(err)
	}
	size += s.added + onDisk(int64(len(data)))
	s.added = 0
	return s.blame(s.enter(l, entry{size, c.Scope, c.Ref}))
}

// blame names the store in place of one of its drafts, so that a lasting fault
// reads the same each time, and is told once.
func (s *Store) blame(err error) error {
	if onDisk, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write to", Path: s.dir, Err: onDisk.Err}
	}
	return err
}
