package checkpoint

import (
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

// The ledger spares each checkpoint from measuring the store. Its first line is
// "pruned" and the time of the last pruning; each other adds a number of bytes.
const ledger = "ledger"

// onDisk rounds a size up to the blocks that most file systems spend on it.
func onDisk(size int64) int64 { return (size + 4095) &^ 4095 }

func (s *Store) account() error {
	line := fmt.Appendln(nil, s.added)
	s.added = 0
	return state.Append(s.path(ledger), line)
}

// Tidy prunes the store if it has outgrown its size, and otherwise once a day,
// or more often for a short age. A store in use is left for the next time.
func (s *Store) Tidy(ctx context.Context) error {
	text, _ := state.ReadFile(s.path(ledger)) // without one, pruning is due
	var pruned, size int64
	for line := range strings.Lines(string(text)) {
		number, isTime := strings.CutPrefix(strings.TrimSpace(line), "pruned ")
		if n, _ := strconv.ParseInt(number, 10, 64); isTime {
			pruned = n
		} else {
			size += n
		}
	}
	if size <= s.limits.Total && time.Since(time.Unix(pruned, 0)).Abs() < min(24*time.Hour, s.limits.Age/4) {
		return nil
	}
	wait, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	lock, err := state.Lock(wait, s.path("lock"))
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Close()
	return s.prune()
}

// prune keeps the newest checkpoints that fit. Checkpoints go before their
// contents, so that being killed midway leaves only litter for the next time.
func (s *Store) prune() error {
	refs, err := s.All()
	if err != nil {
		return err
	}
	// Stopping short of the limit leaves room to grow before the next pruning.
	room := s.limits.Total / 5 * 4
	keep := map[string]bool{}
	var size int64
	full := false
	for _, ref := range slices.Backward(refs) {
		if !full && time.Since(ref.Time) <= s.limits.Age {
			objects, cost, err := s.needs(ref, keep)
			if err != nil {
				return err
			}
			if full = size > 0 && size+cost > room; !full {
				size += cost
				for hash := range objects {
					keep[hash] = true
				}
				continue
			}
		}
		if err := os.Remove(s.path("trees", ref.tree, ref.name())); err != nil {
			return err
		}
	}

	sweep(s.path("objects"), func(name string) bool { return !keep[name] })
	trees, _ := readNames(s.path("trees")) // it was readable a moment ago
	for _, tree := range trees {
		sweep(s.path("trees", tree), func(name string) bool { return strings.HasPrefix(name, state.TempPrefix) })
		_ = os.Remove(s.path("trees", tree)) // if it is empty
	}
	return state.WriteFile(s.path(ledger), fmt.Appendf(nil, "pruned %d\n%d\n", time.Now().Unix(), size))
}

// needs returns the contents that a checkpoint needs besides those kept
// already, and the space that it and they take.
func (s *Store) needs(ref Ref, kept map[string]bool) (map[string]bool, int64, error) {
	objects := map[string]bool{}
	cost := sizeOf(s.path("trees", ref.tree, ref.name()))
	need := func(hash string, size int64) {
		if hash != "" && !kept[hash] && !objects[hash] {
			objects[hash], cost = true, cost+onDisk(size)
		}
	}
	c, err := s.load(ref, func(hash string) ([]File, error) {
		if kept[hash] {
			return nil, nil
		}
		need(hash, sizeOf(s.path("objects", hash)))
		defer delete(s.parts, hash) // all of them together may not fit in memory
		return s.part(hash)
	})
	if errors.Is(err, ErrDamaged) {
		return nil, cost, nil
	} else if err != nil {
		return nil, 0, err
	}
	for _, f := range c.Files {
		need(f.Hash, f.Size)
		need(f.Staged.Hash, f.Staged.Size)
	}
	return objects, cost, nil
}

func sizeOf(path string) int64 {
	info, err := os.Lstat(path)
	if err != nil {
		return 0
	}
	return onDisk(info.Size())
}

// sweep removes litter. What it cannot remove, the next pruning tries again.
func sweep(dir string, litter func(name string) bool) {
	names, _ := readNames(dir)
	for _, name := range names {
		if litter(name) {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}
