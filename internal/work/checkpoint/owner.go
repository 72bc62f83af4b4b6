package checkpoint

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

func (r Ref) whole() bool { return r.Kind != Edit && r.Kind != Lost && r.Kind != Undo }

// Tidy prunes the store if that is due.
func (s *Store) Tidy(context.Context) error {
	s.TidyLater()
	return nil
}

// Pending returns what the turns that have not stopped have lost.
func (s *Store) Pending(ctx context.Context, root string) []*Checkpoint {
	refs, _ := s.List(root)
	if len(refs) == 0 || refs[len(refs)-1].Kind == Stop || refs[len(refs)-1].Kind == Lost {
		return nil
	}
	turn := turnOf(refs, refs[len(refs)-1].session)
	if len(turn) == 0 {
		return nil
	}
	if c, _ := s.lost(ctx, refs, turn, s.Look(ctx, root), true); len(c.Files) > 0 {
		c.Taken = time.Now()
		return []*Checkpoint{c}
	}
	return nil
}

// clockLag is how far behind the clock a file's time can be: kernels take it
// from a coarser one.
const clockLag = int64(10 * time.Millisecond)

// Owner knows which files under one root are a session's own: absent or clean
// at its first checkpoint there, and in every version seen since written while
// one of its calls ran.
type Owner struct {
	Root string

	baseline  *Checkpoint // nil if there is none
	calls     spans
	edits     map[version]bool // what its edit tools wrote
	firstEdit map[string]time.Time
	seen      map[string][]sight
	claimed   map[string]bool // paths that another session's edit tools wrote
}

type version struct {
	path    string
	modTime int64
}

// sight is a version of a file, and when it was seen.
type sight struct{ modTime, at int64 }

// Owner reads what is known of a session's work under root.
func (s *Store) Owner(root, session string) *Owner {
	refs, _ := s.List(root) // with no baseline, nothing is its own
	o := s.owner(refs, session)
	o.Root = root
	return o
}

func (s *Store) owner(refs []Ref, session string) *Owner {
	o := &Owner{
		edits: map[version]bool{}, firstEdit: map[string]time.Time{},
		seen: map[string][]sight{}, claimed: map[string]bool{},
	}
	key := Key(session)
	first := slices.IndexFunc(refs, func(r Ref) bool { return r.session == key && r.whole() })
	if first < 0 {
		return o
	}
	if o.baseline, _ = s.Load(refs[first]); o.baseline == nil {
		return o
	}
	for _, ref := range refs[first+1:] {
		c, err := s.Load(ref)
		if err != nil {
			return new(Owner) // it may have shown someone else's change
		}
		for _, f := range c.Files {
			switch {
			case f.State == Deleted || c.Kind == Lost:
			case c.Kind == Edit && c.session == key:
				o.edits[version{f.Path, f.ModTime}] = true
				o.firstEdit[f.Path] = cmp.Or(o.firstEdit[f.Path], c.Time)
			case c.Kind == Edit:
				o.claimed[f.Path] = true
			default:
				o.see(f.Path, f.ModTime, c.Time.UnixNano())
			}
		}
	}

	o.readCalls(session)
	return o
}

// readCalls reads the session's calls, with their targets relative to the root.
// It also notes how each target stood before, since a call overwrites the trace
// of a change that came just ahead of it.
func (o *Owner) readCalls(session string) {
	moved := map[[2]int64]bool{} // the user's files are known under any name
	for _, f := range o.baseline.Files {
		moved[[2]int64{f.Size, f.ModTime}] = true
	}
	o.calls = readActivity(session)
	dirs := map[string]string{}
	for _, call := range o.calls {
		for i, f := range call.targets {
			dir, name := filepath.Split(f.Path)
			if dirs[dir] == "" {
				dirs[dir] = fspath.Physical(filepath.Clean(dir))
			}
			rel, _ := fspath.Rel(o.baseline.Root, filepath.Join(dirs[dir], name))
			call.targets[i].Path = rel
			if f.ModTime > o.baseline.Time.UnixNano() || f.ModTime != 0 && moved[[2]int64{f.Size, f.ModTime}] {
				o.see(rel, f.ModTime, call.from)
			}
		}
	}
}

func (o *Owner) see(rel string, modTime, at int64) {
	if seen := o.seen[rel]; len(seen) == 0 || seen[len(seen)-1].modTime != modTime {
		o.seen[rel] = append(seen, sight{modTime, at})
	}
}

// Owns reports whether the file at rel, or each file in that folder, is the
// session's own as it now stands.
func (o *Owner) Owns(rel string) bool {
	if o.baseline == nil {
		return false
	}
	if _, err := os.Lstat(o.baseline.Abs(rel)); fsinfo.Absent(err) {
		return o.made(rel)
	}
	now := time.Now().UnixNano()
	return filepath.WalkDir(o.baseline.Abs(rel), func(abs string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		rel, _ := fspath.Rel(o.baseline.Root, abs)
		info, err := entry.Info()
		if err != nil || !o.made(rel) || !o.wrote(rel, sight{info.ModTime().UnixNano(), now}) {
			return fs.ErrPermission
		}
		return nil
	}) == nil
}

// made reports whether the session wrote every version of a file on record.
func (o *Owner) made(rel string) bool {
	if _, unsaved := o.baseline.File(rel); o.baseline == nil || unsaved || !o.baseline.Covers(rel) || o.claimed[rel] {
		return false
	}
	return !slices.ContainsFunc(o.seen[rel], func(v sight) bool { return !o.wrote(rel, v) })
}

// mayLose reports whether the loss of a file is the session's own affair. It is
// not, if an edit tool wrote the file before the turn began, so that the user
// may count on it, and no call meant to remove it.
func (o *Owner) mayLose(f File, turn time.Time) bool {
	if !o.made(f.Path) {
		return false
	}
	first, edited := o.firstEdit[f.Path]
	return !edited || first.After(turn) || slices.ContainsFunc(o.calls, func(call span) bool {
		return call.from > turn.UnixNano() && slices.ContainsFunc(call.targets, func(target File) bool {
			if target.Path == f.Path {
				return target.ModTime == f.ModTime
			}
			return target.Path != "." && Under(f.Path, target.Path)
		})
	})
}

func (o *Owner) wrote(rel string, v sight) bool {
	return o.edits[version{rel, v.modTime}] || slices.ContainsFunc(o.calls, func(call span) bool {
		during := call.from < v.at && call.from-clockLag <= v.modTime && (call.to == 0 || v.modTime <= call.to)
		return during && (call.opaque || slices.ContainsFunc(call.targets, func(f File) bool { return Under(rel, f.Path) }))
	})
}
