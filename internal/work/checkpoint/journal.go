package checkpoint

import (
	"context"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/state"
)

// The journal is an archive of the store's newest files, since one append costs
// a fraction of a new file. Each is followed by a line that describes it, so
// that the newest are found first. Writers hold the journal's lock; readers need none.
const (
	journalFile = "journal"
	journalHead = "snaphook journal 1\n"
	lineStart   = "\n@ "
	maxLine     = 256
)

// journal is the open file. One that could not be opened reads as empty.
type journal struct {
	*os.File
	length int64
}

// entry is a file in the journal.
type entry struct {
	name  string // its path in the store
	scope Scope  // of a checkpoint
	data  []byte // only for writing; none if the entry is just a note

	from, to int64 // where its data lies
	line     string
	tally    tally
}

// tally spares each event from measuring and listing the store. Every line has
// the figures as they then stood.
type tally struct {
	size    int64 // bytes outside the journal
	waiting int64 // files in it
	last    int64 // the time of the latest checkpoint, in nanoseconds
	pruned  int64 // when the store was pruned, in seconds
	left    int64 // the size that it had then
}

func (e *entry) numbers() [7]*int64 {
	t := &e.tally
	return [...]*int64{&e.from, &e.to, &t.size, &t.waiting, &t.last, &t.pruned, &t.left}
}

// ref returns the checkpoint that the entry names, if it names one.
func (e entry) ref() (Ref, bool) {
	place, isCheckpoint := strings.CutPrefix(e.name, treesDir)
	tree, name, _ := strings.Cut(place, "/")
	ref, ok := parseRef(tree, name)
	return ref, isCheckpoint && ok
}

func (e entry) isNote() bool { return e.from == e.to && !strings.HasPrefix(e.name, objectsDir) }

func (s *Store) openJournal() journal {
	f, _ := state.Open(s.path(journalFile), os.O_RDONLY) // as said
	return newJournal(f)
}

func (s *Store) lockJournal(ctx context.Context) (journal, error) {
	f, err := state.Lock(ctx, s.path(journalFile))
	return newJournal(f), err
}

func newJournal(f *os.File) journal {
	length, _ := f.Seek(0, io.SeekEnd) // then nothing is read
	return journal{f, length}
}

func (j journal) bytes(from, to int64) []byte {
	data := make([]byte, to-from)
	n, _ := j.ReadAt(data, from) // the caller finds it short
	return data[:n]
}

// entries yields the entries, newest first. It passes over what is damaged or half written.
func (j journal) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for end, reach := j.length, int64(maxLine); end > int64(len(journalHead)); {
			start := max(0, end-reach)
			e, found := lastEntry(string(j.bytes(start, end)), start)
			switch {
			case found && yield(e):
				end = e.from
				reach = maxLine
			case found || start == 0:
				return
			default:
				reach *= 16
			}
		}
	}
}

// lastEntry searches the part of a journal that begins at offset. A line says
// where it stands, which tells it from a look-alike in a saved file.
func lastEntry(text string, offset int64) (entry, bool) {
	for {
		at := strings.LastIndex(text, lineStart)
		if at < 0 {
			return entry{}, false
		}
		fields, _, complete := strings.Cut(text[at+len(lineStart):], "\n")
		r := reader{rest: fields}
		var e entry
		for _, n := range e.numbers() {
			*n = r.integer()
		}
		e.scope = Scope(r.word())
		e.name = r.word()
		inPlace := 0 <= e.from && e.from <= e.to && e.to == offset+int64(at)
		if complete && !r.bad && inPlace && filepath.IsLocal(e.name) {
			e.line = text[at : at+len(lineStart)+len(fields)]
			return e, true
		}
		text = text[:at]
	}
}

// read returns an entry's data, unless the journal has been emptied since the entry was found.
func (j journal) read(e entry) ([]byte, bool) {
	data := j.bytes(e.from, e.to+int64(len(e.line)))
	size := min(e.to-e.from, int64(len(data)))
	return data[:size], string(data[size:]) == e.line
}

// add appends entries in one write, all with one tally.
func (j *journal) add(entries []entry, t tally) error {
	size := len(journalHead)
	for _, e := range entries {
		size += len(e.data) + maxLine
	}
	out := make([]byte, 0, size)
	if j.length == 0 {
		out = append(out, journalHead...)
	}
	for _, e := range entries {
		e.from = j.length + int64(len(out))
		e.to = e.from + int64(len(e.data))
		e.tally = t
		out = append(append(out, e.data...), lineStart...)
		for _, n := range e.numbers() {
			out = append(strconv.AppendInt(out, *n, 10), ' ')
		}
		out = append(out, string(e.scope)+" "+e.name+"\n"...)
	}
	if _, err := j.WriteAt(out, j.length); err != nil {
		_ = j.Truncate(j.length) // what stays is passed over
		return err
	}
	j.length += int64(len(out))
	return nil
}

// reset removes all entries. The heading stays, because ext4 takes a file that
// is cut to nothing for one being replaced, and writes it to the disk at once.
func (j *journal) reset() error {
	j.length = min(j.length, int64(len(journalHead)))
	return j.Truncate(j.length)
}
