package checkpoint

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/fspath"
)

const (
	maxGuesses = 2_000   // pairs of files to compare in search of a move
	maxAlike   = 1 << 18 // bytes of a file that is compared line by line
)

// moves finds the content of a lost file under another name.
type moves struct {
	store   *Store
	now     *Checkpoint
	bySize  map[int64][]File           // the files that the turn changed
	lines   map[string]map[string]bool // of those that it made, by path
	packed  map[string]bool            // the paths of which it made a compressed copy
	targets []string                   // where its calls are known to have written
}

// withoutMoved drops the files that have turned up elsewhere since start.
func (s *Store) withoutMoved(ctx context.Context, gone []sighting, start, now *Checkpoint) []sighting {
	if start == nil || len(gone) == 0 {
		return gone
	}
	m := moves{store: s, now: now, bySize: map[int64][]File{}, lines: map[string]map[string]bool{}, packed: map[string]bool{}}
	changes, _ := s.Changes(ctx, start, now) // those that git could not add count as no move
	var made []File
	for _, f := range changes {
		if f = s.Probe(now, f); f.State == Deleted {
			continue
		}
		m.bySize[f.Size] = append(m.bySize[f.Size], f)
		if ext := path.Ext(f.Path); slices.Contains([]string{".gz", ".bz2", ".xz", ".zst"}, ext) {
			m.packed[strings.TrimSuffix(f.Path, ext)] = true
		}
		if _, existed := start.File(f.Path); !existed && f.Size <= maxAlike && f.Mode != fs.ModeSymlink {
			made = append(made, f)
		}
	}
	for _, f := range made[:min(len(made), maxGuesses/len(gone))] {
		content, _ := os.ReadFile(now.Abs(f.Path)) // what is unreadable is like nothing
		m.lines[f.Path] = map[string]bool{}
		for line := range bytes.Lines(content) {
			m.lines[f.Path][string(line)] = true
		}
	}
	for _, target := range readActivity(start.Session).targetsSince(start.Time) {
		if _, inside := fspath.Rel(now.Root, target); !inside && len(m.targets) <= maxGuesses/len(gone) {
			m.targets = append(m.targets, target)
		}
	}
	return slices.DeleteFunc(gone, func(v sighting) bool { return m.packed[v.Path] || m.renamed(v) || m.movedOut(v) || m.movedAndEdited(v) })
}

func (m moves) renamed(v sighting) bool {
	return slices.ContainsFunc(m.bySize[v.Size], func(f File) bool {
		twin, _ := v.in.File(f.Path)
		return f.Path != v.Path && (twin.Hash == "" || twin.Hash != v.Hash) && m.isAt(v, m.now, f.Path)
	})
}

// movedOut looks at each target, and for a folder at each end of v's path in it.
func (m moves) movedOut(v sighting) bool {
	return slices.ContainsFunc(m.targets, func(target string) bool {
		outside, name := &Checkpoint{Root: filepath.Dir(target)}, filepath.Base(target)
		for rest, more := v.Path, true; more; _, rest, more = strings.Cut(rest, "/") {
			if m.isAt(v, outside, path.Join(name, rest)) {
				return true
			}
		}
		return m.isAt(v, outside, name)
	})
}

func (m moves) isAt(v sighting, in *Checkpoint, rel string) bool {
	v.Path = rel
	is := m.store.Probe(in, v.File)
	is.Mode = v.Mode
	// One empty file is like any other, but a move keeps its time.
	return is.Same(v.File) && (v.Size > 0 || is.ModTime == v.ModTime)
}

// movedAndEdited guesses much as git does: a new file holds more than two thirds
// of the lines of one that vanished, by their length.
func (m moves) movedAndEdited(v sighting) bool {
	if len(m.lines) == 0 || v.Hash == "" || v.Size > maxAlike || m.store.Probe(m.now, v.File).State != Deleted {
		return false
	}
	content, err := m.store.Read(v.Hash)
	for rel, lines := range m.lines {
		shared := 0
		for line := range bytes.Lines(content) {
			if lines[string(line)] {
				shared += len(line)
			}
		}
		if _, older := v.in.File(rel); err == nil && !older && shared*3 > len(content)*2 {
			return true
		}
	}
	return false
}
