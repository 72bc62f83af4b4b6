package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

// Store holds checkpoints and, once each, the contents of their files.
// Whoever adds to it holds a shared lock, and whoever prunes an exclusive one.
// It is not safe for concurrent use, but any number may be open on one folder.
type Store struct {
	dir    string
	limits Limits
	added  int64             // bytes written and not yet entered in the ledger
	parts  map[string][]File // by hash
	buf    []byte
}

// Open returns the user's store, which is made when first written to.
func Open(limits Limits) (*Store, error) {
	dir, err := state.Path("checkpoints", "v1")
	return &Store{dir: dir, limits: limits, parts: map[string][]File{}}, err
}

func (s *Store) path(elem ...string) string { return filepath.Join(s.dir, filepath.Join(elem...)) }

func (s *Store) share(ctx context.Context) (*os.File, error) {
	return state.LockShared(ctx, s.path("lock"))
}

// Ref is what a checkpoint's file name says of it.
type Ref struct {
	Time          time.Time
	Kind          Kind
	tree, session string // short hashes of the root and of the session's id
}

const idLength = 8

// ID returns the name by which people know the checkpoint.
func (r Ref) ID() string { return sum([]byte(r.tree + "/" + r.name()))[:idLength] }

// IsID reports whether text has the form of a checkpoint's ID.
func IsID(text string) bool {
	return len(text) == idLength && strings.Trim(text, "0123456789abcdef") == ""
}

func (r Ref) name() string {
	return strconv.FormatInt(r.Time.UnixNano(), 10) + "-" + r.session + "-" + string(r.Kind)
}

// whole reports whether checkpoints of this kind look at all unsaved work.
func (r Ref) whole() bool { return r.Kind != Edit && r.Kind != Lost && r.Kind != Undo }

// Key returns a short name for a root or a session, fit for a file.
func Key(text string) string { return sum([]byte(text))[:16] }

// List returns the checkpoints of one root, oldest first.
func (s *Store) List(root string) ([]Ref, error) { return s.list(Key(root)) }

// All returns the checkpoints of every root, oldest first.
func (s *Store) All() ([]Ref, error) {
	trees, err := readNames(s.path("trees"))
	var all []Ref
	for _, tree := range trees {
		refs, listErr := s.list(tree)
		all, err = append(all, refs...), errors.Join(err, listErr)
	}
	slices.SortFunc(all, byTime)
	return all, err
}

func (s *Store) list(tree string) ([]Ref, error) {
	names, err := readNames(s.path("trees", tree))
	refs := make([]Ref, 0, len(names))
	for _, name := range names {
		when, rest, _ := strings.Cut(name, "-")
		session, kind, ok := strings.Cut(rest, "-")
		if ns, err := strconv.ParseInt(when, 10, 64); ok && err == nil {
			refs = append(refs, Ref{time.Unix(0, ns), Kind(kind), tree, session})
		}
	}
	slices.SortFunc(refs, byTime)
	return refs, err
}

func byTime(a, b Ref) int { return a.Time.Compare(b.Time) }

// readNames lists a folder, in no order. Where none is, there are no names.
func readNames(dir string) ([]string, error) {
	f, err := state.Open(dir, os.O_RDONLY)
	if err == nil {
		defer f.Close()
		var names []string
		if names, err = f.Readdirnames(0); err == nil {
			return names, nil
		}
	}
	if absent(err) {
		return nil, nil
	}
	return nil, err
}

// Load reads a checkpoint.
func (s *Store) Load(ref Ref) (*Checkpoint, error) { return s.load(ref, s.part) }

func (s *Store) load(ref Ref, part func(string) ([]File, error)) (*Checkpoint, error) {
	data, err := state.ReadFile(s.path("trees", ref.tree, ref.name()))
	var c *Checkpoint
	if err == nil {
		c, err = decode(data, part)
	}
	if err != nil {
		return nil, fmt.Errorf("checkpoint %s: %w", ref.ID(), err)
	}
	c.Ref = ref
	return c, nil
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

// latest returns the last readable checkpoint of all unsaved work, or nil.
func (s *Store) latest(refs []Ref) *Checkpoint {
	for _, ref := range slices.Backward(refs) {
		if ref.whole() {
			if c, err := s.Load(ref); err == nil {
				return c
			}
		}
	}
	return nil
}

func (s *Store) part(hash string) ([]File, error) {
	if files, ok := s.parts[hash]; ok {
		return files, nil
	}
	text, err := s.read(hash)
	if err != nil {
		return nil, err
	}
	c, err := decodeLines(string(text), func(string) ([]File, error) { return nil, ErrDamaged })
	if err != nil {
		return nil, err
	}
	s.parts[hash] = c.Files
	return c.Files, nil
}

// write adds a checkpoint whose contents are stored already.
func (s *Store) write(c *Checkpoint) error {
	c.tree, c.session = Key(c.Root), Key(c.Session)
	data, err := c.encode(s.putBytes)
	if err == nil {
		err = state.WriteFile(s.path("trees", c.tree, c.name()), data)
	}
	s.added += onDisk(int64(len(data)))
	return cmp.Or(err, s.account())
}
