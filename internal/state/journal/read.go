package journal

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// lineStart begins every line, and cannot occur in a string, where quotes are escaped.
const lineStart = `{"v":`

// Filter selects entries. A zero field selects all.
type Filter struct {
	ID       string // or its start
	Session  string // or its start
	Project  string // with any project inside it, as a worktree may be
	Hook     string
	Verdicts []Verdict
	Since    time.Time
	Until    time.Time

	// Redactor, if set, returns a project's redactor, which masks its entries
	// again: a value may have become known since they were written.
	Redactor func(project string) *secret.Redactor
}

// clues returns, for each field that is set, texts of which a selected line
// holds one. Searching for them is a hundred times as fast as decoding.
func (f *Filter) clues() [][][]byte {
	var all [][][]byte
	add := func(name string, values ...string) {
		var clues [][]byte
		for _, value := range values {
			if value != "" {
				clue, _ := jsontext.AppendQuote([]byte(name+`":`), value)
				clues = append(clues, bytes.TrimSuffix(clue, []byte(`"`)))
			}
		}
		if clues != nil {
			all = append(all, clues)
		}
	}
	add("id", f.ID)
	add("session", f.Session)
	verdicts := make([]string, len(f.Verdicts))
	for i, v := range f.Verdicts {
		verdicts[i] = string(v)
	}
	add("verdict", verdicts...)
	add("hook", f.Hook)
	add("project", f.Project)
	return all
}

func (f *Filter) selects(e *Entry) bool {
	return strings.HasPrefix(e.ID, f.ID) && strings.HasPrefix(e.Session, f.Session) &&
		(f.Project == "" || fspath.Holds(f.Project, e.Project)) && (f.Hook == "" || e.Hook == f.Hook) &&
		(len(f.Verdicts) == 0 || slices.Contains(f.Verdicts, e.Verdict)) &&
		!e.Time.Before(f.Since) && (f.Until.IsZero() || e.Time.Before(f.Until))
}

// decode returns the entry on a line if it is selected. Damage is passed over.
func (f *Filter) decode(line []byte, clues [][][]byte) (e Entry, ok bool) {
	for _, alternatives := range clues {
		if !holdsAny(line, alternatives) {
			return e, false
		}
	}
	err := unmarshal(line, &e)
	if cut := bytes.LastIndex(line, []byte(lineStart)); err != nil && cut > 0 {
		e = Entry{} // a crash left half a line in front of a whole one
		err = unmarshal(line[cut:], &e)
	}
	ok = err == nil && e.Version > 0 && f.selects(&e)
	if ok && f.Redactor != nil {
		e.redact(f.Redactor(e.Project))
	}
	return e, ok
}

func holdsAny(text []byte, clues [][]byte) bool {
	return slices.ContainsFunc(clues, func(clue []byte) bool { return bytes.Contains(text, clue) })
}

func unmarshal(line []byte, e *Entry) error {
	return json.Unmarshal(line, e, jsontext.AllowInvalidUTF8(true))
}

// files returns the log's files, oldest first.
func files() ([]string, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, e := range entries {
		if e.Type().IsRegular() && strings.HasSuffix(e.Name(), ".jsonl") {
			paths = append(paths, filepath.Join(dir, e.Name()))
		}
	}
	return paths, err
}

// Backward yields the selected entries, newest first. It reads only as far
// back as the caller goes.
func Backward(filter Filter) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		paths, err := files()
		clues := filter.clues()
		// Handlers that run at once write a little out of order.
		horizon := filter.Since.Add(-time.Hour)
		more := true
		each := func(block []byte) bool {
			if len(clues) > 0 && !holdsAny(block, clues[0]) {
				return true
			}
			for _, line := range slices.Backward(bytes.Split(block, []byte("\n"))) {
				e, ok := filter.decode(line, clues)
				if ok && !yield(e, nil) || !e.Time.IsZero() && e.Time.Before(horizon) {
					more = false
					break
				}
			}
			return more
		}
		buf := make([]byte, 64<<10)
		for i := len(paths) - 1; i >= 0 && more && err == nil; i-- {
			err = blocksBackward(paths[i], buf, each)
		}
		if err != nil && more {
			yield(Entry{}, err)
		}
	}
}

// blocksBackward calls each on blocks of whole lines, from the file's end,
// until it returns false.
func blocksBackward(path string, buf []byte, each func([]byte) bool) error {
	f, err := state.Open(path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) { // pruned since it was listed
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	end, err := f.Seek(0, io.SeekEnd)
	for end > 0 && err == nil {
		start := max(0, end-int64(len(buf)))
		block := buf[:end-start]
		if _, err := f.ReadAt(block, start); err != nil {
			return err
		}
		if start > 0 {
			cut := bytes.IndexByte(block, '\n')
			if cut < 0 { // a line longer than the buffer
				buf = make([]byte, 2*len(buf))
				continue
			}
			block = block[cut:]
			start += int64(cut)
		}
		end = start
		if !each(block) {
			break
		}
	}
	return err
}

// Tail is a place in the log, from which to follow it.
type Tail struct{ read []place }

// place is how far one file has been read. A file is known by its identity, as
// its name changes when it is set aside.
type place struct {
	file   fs.FileInfo
	offset int64
}

// End returns the place at which the log now ends.
func End() (*Tail, error) {
	t := new(Tail)
	return t, t.advance(nil)
}

// Follow calls each on the selected entries from t on, until ctx ends.
func (t *Tail) Follow(ctx context.Context, filter Filter, each func(Entry)) error {
	clues := filter.clues()
	for tick := time.Tick(200 * time.Millisecond); ; {
		err := t.advance(func(line []byte) {
			if e, ok := filter.decode(line, clues); ok {
				each(e)
			}
		})
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}

// advance moves to the end of the log, calling each, if given, on the lines it
// passes. It keeps no file open, which would stop rotation on Windows.
func (t *Tail) advance(each func(line []byte)) error {
	paths, err := files()
	if err != nil {
		return err
	}
	for _, path := range paths {
		if err := t.advanceIn(path, each); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (t *Tail) advanceIn(path string, each func(line []byte)) error {
	f, err := state.Open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(t.read, func(p place) bool { return os.SameFile(p.file, info) })
	if i < 0 {
		i = len(t.read)
		t.read = append(t.read, place{file: info})
	}
	at := &t.read[i].offset
	if each == nil {
		*at = info.Size()
	} else if info.Size() < *at {
		*at = 0 // a new file, with the identity of one that was pruned
	}
	data, err := io.ReadAll(io.NewSectionReader(f, *at, info.Size()-*at))
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	*at += int64(len(data))
	for line := range bytes.Lines(data) {
		each(line)
	}
	return err
}
