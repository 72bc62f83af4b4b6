package checkpoint

import (
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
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

// ledger is the open file. One that could not be opened reads as empty.
type ledger struct {
	*os.File
	length int64
}

// entry is a line of the ledger.
type entry struct {
	size  int64
	scope Scope
	ref   Ref // zero if pruning left no checkpoint
}

// onDisk rounds a size up to the blocks that most file systems spend on it.
func onDisk(size int64) int64 { return (size + 4095) &^ 4095 }

func (s *Store) openLedger(flag int) (ledger, error) {
	f, err := state.Open(s.path(ledgerFile), flag)
	length, _ := f.Seek(0, io.SeekEnd) // then nothing is read
	return ledger{f, length}, err
}

func (l ledger) text(from, to int64) string {
	text := make([]byte, min(to, l.length)-from)
	n, _ := l.ReadAt(text, from) // what cannot be read is worked out without it
	return string(text[:n])
}

// latest yields the entries in the ledger's last bytes, newest first.
func (l ledger) latest(bytes int64) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		// The first line is cut short, or is the heading.
		lines := strings.Split(l.text(max(0, l.length-bytes), l.length), "\n")[1:]
		for _, line := range slices.Backward(lines) {
			r := reader{rest: line}
			e := entry{size: r.integer(), scope: Scope(r.word())}
			tree, name, _ := strings.Cut(r.word(), "/")
			if ref, ok := parseRef(tree, name); ok {
				e.ref = ref
			}
			if !r.bad && !yield(e) {
				return
			}
		}
	}
}

// end returns the bytes in the store and its latest checkpoint, as far as the ledger knows.
func (l ledger) end() (size int64, last Ref) {
	for e := range l.latest(ledgerLine) {
		size = max(size, e.size)
		if e.ref.Time.After(last.Time) {
			last = e.ref
		}
	}
	return size, last
}

// lastPruning returns when the store was pruned, and the size that was left.
func (l ledger) lastPruning() (when time.Time, size int64) {
	first, second, _ := strings.Cut(l.text(0, 64), "\n")
	seconds, _ := strconv.ParseInt(strings.TrimPrefix(first, "pruned "), 10, 64) // a damaged heading reads as long ago
	r := reader{rest: second}
	size = r.integer()
	if r.bad { // as is the first release's, whose lines had a number alone
		seconds = 0
	}
	return time.Unix(seconds, 0), size
}

func appendHeading(out []byte, pruned time.Time) []byte {
	return append(strconv.AppendInt(append(out, "pruned "...), pruned.Unix(), 10), '\n')
}

func (e entry) appendTo(out []byte) []byte {
	return append(strconv.AppendInt(out, e.size, 10), " "+string(e.scope)+" "+e.ref.place()+"\n"...)
}

// enter adds a line to the ledger, which it starts if that is empty, and notes
// whether pruning is due.
func (s *Store) enter(l ledger, e entry) error {
	var text []byte
	if l.length == 0 {
		pruned := time.Now()
		if all, _ := s.All(); len(all) > 1 {
			pruned = time.Unix(0, 0) // the store has to be measured
		}
		text = appendHeading(text, pruned)
	}
	n, err := l.Write(e.appendTo(text))
	l.length += int64(n)
	s.untidy = s.pruningIsDue(l, e.size)
	return err
}

// size returns the bytes in the store, as far as the ledger knows.
func (s *Store) size() int64 {
	l, _ := s.openLedger(os.O_RDONLY)
	defer l.Close()
	size, _ := l.end()
	return size + s.added
}

// nextTime returns the present, or a time just after the latest checkpoint if that
// lies ahead. It is given the latest that the ledger knows.
func (s *Store) nextTime(last Ref) time.Time {
	if !fspath.Exists(s.path("trees", last.place())) {
		last = Ref{}
		if all, _ := s.All(); len(all) > 0 { // what cannot be listed has no order
			last = all[len(all)-1]
		}
	}
	if now := time.Now().Round(0); now.After(last.Time) {
		return now
	}
	// The random part keeps apart the names of two that are written at once.
	return last.Time.Add(1 + rand.N(time.Millisecond))
}

// previous returns a root's last checkpoint of all unsaved work, or with none
// its last of any files, or nil. It spares reading the files that are unchanged.
func (s *Store) previous(root string) *Checkpoint {
	tree := Key(root)
	l, _ := s.openLedger(os.O_RDONLY)
	defer l.Close()
	for e := range l.latest(ledgerTail) {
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
