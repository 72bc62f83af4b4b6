package checkpoint

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

// The ledger spares each event from measuring and listing the store, and nothing
// is lost with it. Its first line is "pruned" and the time of the last pruning.
// Each other has the store's size so far, and a checkpoint's scope and place.
// Two that are written at once count the store short until it is next pruned,
// which a long ledger brings about.
const (
	ledgerFile = "ledger"
	ledgerTail = 16 << 10 // bytes that are searched for a tree's last checkpoint
	ledgerLine = 256      // bytes that hold the longest line twice
)

// entry is a line of the ledger.
type entry struct {
	size  int64
	scope Scope
	ref   Ref // zero in the line that pruning writes
}

// onDisk rounds a size up to the blocks that most file systems spend on it.
func onDisk(size int64) int64 { return (size + 4095) &^ 4095 }

// lastEntries returns the entries in the ledger's last bytes, newest first.
func (s *Store) lastEntries(bytes int64) []entry {
	f, err := state.Open(s.path(ledgerFile), os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer f.Close()
	end, _ := f.Seek(0, io.SeekEnd) // then nothing is read
	tail := make([]byte, min(bytes, end))
	n, _ := f.ReadAt(tail, end-int64(len(tail)))
	_, lines, _ := strings.Cut(string(tail[:n]), "\n") // the first is cut short, or is the heading

	var entries []entry
	for line := range strings.Lines(lines) {
		r := reader{rest: strings.TrimSuffix(line, "\n")}
		e := entry{size: r.integer(), scope: Scope(r.word())}
		tree, name, _ := strings.Cut(r.word(), "/")
		if ref, ok := parseRef(tree, name); ok {
			e.ref = ref
		}
		if !r.bad {
			entries = append(entries, e)
		}
	}
	slices.Reverse(entries)
	return entries
}

// size returns the bytes in the store, as far as the ledger knows.
func (s *Store) size() int64 {
	var size int64
	for _, e := range s.lastEntries(ledgerLine) {
		size = max(size, e.size)
	}
	return size + s.added
}

// enter adds a checkpoint to the ledger, which it starts if there is none.
func (s *Store) enter(c *Checkpoint) error {
	line := fmt.Appendln(nil, s.size(), c.Scope, c.place())
	s.added = 0
	f, err := state.Open(s.path(ledgerFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	defer f.Close()
	if end, _ := f.Seek(0, io.SeekEnd); end == 0 {
		pruned := time.Now()
		if all, _ := s.All(); len(all) > 1 {
			pruned = time.Unix(0, 0) // the store has to be measured
		}
		line = append(heading(pruned), line...)
	}
	_, err = f.Write(line)
	return err
}

func heading(pruned time.Time) []byte { return fmt.Appendln(nil, "pruned", pruned.Unix()) }

// pruning is what the ledger's start says of the last pruning.
type pruning struct {
	when   time.Time
	size   int64 // that it left
	length int64 // of the ledger now
}

// lastPruning reports false if nothing has been stored.
func (s *Store) lastPruning() (pruning, bool) {
	f, err := state.Open(s.path(ledgerFile), os.O_RDONLY)
	if err != nil {
		return pruning{}, false
	}
	defer f.Close()
	start := make([]byte, 64)
	n, _ := f.Read(start) // a damaged heading reads as long ago
	first, second, _ := strings.Cut(string(start[:n]), "\n")
	seconds, _ := strconv.ParseInt(strings.TrimPrefix(first, "pruned "), 10, 64)
	r := reader{rest: second}
	size := r.integer()
	if r.bad { // as is the first release's, whose lines had a number alone
		seconds = 0
	}
	length, _ := f.Seek(0, io.SeekEnd)
	return pruning{when: time.Unix(seconds, 0), size: size, length: length}, true
}

// lastTime returns the time of the store's latest checkpoint.
func (s *Store) lastTime() time.Time {
	if entries := s.lastEntries(ledgerLine); len(entries) > 0 {
		last := slices.MaxFunc(entries, func(a, b entry) int { return byTime(a.ref, b.ref) }).ref
		if _, err := os.Lstat(s.path("trees", last.place())); err == nil {
			return last.Time
		}
	}
	all, _ := s.All() // what cannot be listed has no order
	if len(all) == 0 {
		return time.Time{}
	}
	return all[len(all)-1].Time
}

// previous returns a root's last checkpoint of all unsaved work, or with none
// its last of any files, or nil. It spares reading the files that are unchanged.
func (s *Store) previous(root string) *Checkpoint {
	tree := Key(root)
	for _, e := range s.lastEntries(ledgerTail) {
		if e.ref.tree != tree || e.scope == Named {
			continue
		}
		if c, err := s.Load(e.ref); err == nil {
			return c
		}
	}

	refs, _ := s.list(tree) // without it, every file is read again
	var named *Checkpoint
	const most = 50 // to read
	tried := 0
	for _, ref := range slices.Backward(refs) {
		mayBeWhole := ref.Kind == Call || ref.Kind == Stop
		if !mayBeWhole && (named != nil || ref.Kind != Write) {
			continue
		}
		c, err := s.Load(ref)
		if err == nil && c.Whole() {
			return c
		}
		if err == nil && named == nil {
			named = c
		}
		tried++
		if tried == most {
			break
		}
	}
	return named
}
