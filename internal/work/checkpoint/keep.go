package checkpoint

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// This file decides what pruning keeps.

const (
	abandoned = 24 * time.Hour   // after which a turn with no end no longer runs
	settling  = 10 * time.Second // in which a turn that has stopped records its loss
)

// object is a content that a checkpoint needs.
type object struct {
	hash     string
	size     int64
	churning string // the file's path, if it [churns]
}

// needs is what one checkpoint takes up.
type needs struct {
	Ref
	own         int64 // bytes in its own file
	small, bulk []object
}

// needsOf leaves out the parts of a long list that are in seen, and adds the
// others to that. A large tree's checkpoints share nearly all of theirs.
func (s *Store) needsOf(ref Ref, seen map[string]bool) (*needs, error) {
	n := &needs{Ref: ref, own: sizeOf(s.path(ref.file()))}
	var fresh []string
	c, err := s.load(ref, func(hash string) ([]File, error) {
		if seen[ref.tree+hash] {
			return nil, nil
		}
		fresh = append(fresh, ref.tree+hash)
		n.small = append(n.small, object{hash: hash, size: sizeOf(s.object(hash))})
		defer delete(s.parts, hash) // all of them together may not fit in memory
		return s.part(hash)
	})
	if errors.Is(err, ErrDamaged) || fsinfo.Absent(err) {
		return n, nil
	} else if err != nil {
		return nil, err
	}
	for _, key := range fresh {
		seen[key] = true
	}
	add := func(o object, isBulk bool) {
		switch {
		case o.hash == "":
		case isBulk || o.size >= s.limits.large():
			n.bulk = append(n.bulk, o)
		default:
			n.small = append(n.small, o)
		}
	}
	for i, r := range s.limits.ranks(c.Files, nil) {
		f := c.Files[i]
		o := object{hash: f.Hash, size: f.Size}
		if ref.Kind == Call && churns(f) {
			o.churning = f.Path
		}
		add(o, r > light)
		add(object{hash: f.Staged.Hash, size: f.Staged.Size}, false)
	}
	for _, pack := range c.Packs {
		add(object{hash: pack.Hash, size: pack.Size}, false)
	}
	return n, nil
}

func sizeOf(path string) int64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return onDisk(info.Size())
}

// selection is what is kept.
type selection struct {
	store   *Store
	refs    map[string]bool // by place
	objects map[string]bool
	size    int64
}

func (k *selection) add(n *needs, lists ...[]object) {
	if !k.refs[n.place()] {
		k.refs[n.place()] = true
		k.size += n.own
	}
	for _, list := range lists {
		for _, o := range list {
			if !k.objects[o.hash] {
				k.objects[o.hash] = true
				k.size += sizeOf(k.store.object(o.hash)) // it may have gone at an earlier pruning
			}
		}
	}
}

// choose keeps, of the checkpoints that are not too old: the running turns and
// the losses that have not been restored, whatever they take; then as much of
// the others as fits, without their bulk; and last the bulk.
func (s *Store) choose(refs []Ref) (*selection, error) {
	keep := &selection{store: s, refs: map[string]bool{}, objects: map[string]bool{}}
	running := runningTurns(refs)
	var pinned, history []*needs
	// A shared part counts with a root's newest checkpoint, which is kept if any is.
	inPinned := map[string]bool{}
	inHistory := map[string]bool{}
	for _, ref := range slices.Backward(refs) {
		if time.Since(ref.Time) > s.limits.Age {
			break
		}
		list := &history
		seen := inHistory
		if running[ref.place()] || ref.Kind == Lost && s.unrestored(ref) != nil {
			list = &pinned
			seen = inPinned
		}
		n, err := s.needsOf(ref, seen)
		if err != nil {
			return nil, err
		}
		*list = append(*list, n)
	}
	slices.Reverse(pinned)

	// Stopping short of the limit leaves room to grow before the next pruning.
	room := s.limits.Total / 10 * 7
	for _, n := range pinned {
		keep.add(n, n.small)
	}
	// One busy project must not take the room of the others' last checkpoints.
	floor := keep.size + room/4
	for _, n := range fairly(history, func(n *needs) []object { return n.small }) {
		if keep.size > max(room, floor) {
			break
		}
		keep.add(n, n.small)
	}
	passing := passingVersions(pinned)
	maps.DeleteFunc(passing, func(o object, _ bool) bool { return fspath.Exists(s.path(pinsDir + o.hash)) })
	for _, n := range pinned {
		keep.add(n, slices.DeleteFunc(slices.Clone(n.bulk), func(o object) bool { return passing[o] }))
	}

	kept := slices.DeleteFunc(slices.Concat(history, pinned), func(n *needs) bool { return !keep.refs[n.place()] })
	for _, n := range fairly(kept, func(n *needs) []object { return n.bulk }) {
		for _, o := range n.bulk {
			if keep.size+onDisk(o.size) <= room {
				keep.add(n, []object{o})
			}
		}
	}
	return keep, nil
}

// fairly orders checkpoints so that each root's newest come first, and the roots
// take turns by the bytes that they have had.
func fairly(all []*needs, objects func(*needs) []object) []*needs {
	all = slices.SortedFunc(slices.Values(all), func(a, b *needs) int { return byTime(b.Ref, a.Ref) })
	spent := map[string]int64{} // by tree
	before := map[*needs]int64{}
	counted := map[string]bool{}
	for _, n := range all {
		before[n] = spent[n.tree]
		spent[n.tree] += n.own
		for _, o := range objects(n) {
			if !counted[o.hash] {
				counted[o.hash] = true
				spent[n.tree] += onDisk(o.size)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *needs) int { return cmp.Compare(before[a], before[b]) })
	return all
}

// runningTurns returns the places of the checkpoints of each session's last
// turn, unless that is over.
func runningTurns(refs []Ref) map[string]bool {
	running := map[string]bool{}
	inTurn := map[string]bool{} // by session, once its last checkpoint has been seen
	for _, ref := range slices.Backward(refs) {
		if ref.Kind == Undo {
			continue
		}
		if _, seen := inTurn[ref.session]; !seen {
			stopped := ref.Kind == Stop || ref.Kind == Lost
			age := time.Since(ref.Time)
			inTurn[ref.session] = age < settling || !stopped && age < abandoned
		}
		running[ref.place()] = inTurn[ref.session]
		if ref.Kind == Prompt {
			inTurn[ref.session] = false
		}
	}
	return running
}

// Pin keeps pruning from taking a file's version for one of the many that
// a running turn's programs write and replace.
func (s *Store) Pin(f File) {
	if f.Hash != "" && churns(f) {
		_ = state.Append(s.path(pinsDir+f.Hash), nil) // on a full disk there is no more to be done
	}
}

// churns reports whether programs may rewrite a file all day.
func churns(f File) bool {
	return f.State == Ignored || f.State == Companion || filekind.Database(f.Path)
}

// passingVersions returns the versions of churning files that a running turn
// can do without: all but the first, the last two, and any that was then
// deleted or shrank to half.
func passingVersions(pinned []*needs) map[object]bool {
	type file struct{ tree, path string }
	type version struct {
		object
		last int // the call at which it was last seen
	}
	versions := map[file][]version{}
	calls := map[string]int{} // by tree
	for _, n := range pinned {
		if n.Kind != Call {
			continue
		}
		calls[n.tree]++
		for _, o := range n.bulk {
			if o.churning == "" {
				continue
			}
			f := file{n.tree, o.churning}
			list := versions[f]
			if len(list) > 0 && list[len(list)-1].object == o {
				list = list[:len(list)-1]
			}
			versions[f] = append(list, version{o, calls[n.tree]})
		}
	}
	passing := map[object]bool{}
	needed := map[object]bool{}
	for _, list := range versions {
		for i, v := range list {
			inner := i > 0 && i < len(list)-2
			if inner && list[i+1].size > v.size/2 && list[i+1].last == v.last+1 {
				passing[v.object] = true
			} else {
				needed[v.object] = true
			}
		}
	}
	for o := range needed {
		delete(passing, o)
	}
	return passing
}
