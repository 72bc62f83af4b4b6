// Package history reads what Claude Code's transcripts record of a project's
// hooks. Call [Load], then [Run.Of] to tell whose each run is.
//
// A hook that succeeds in silence leaves no record, except at a stop. Its time
// still shows in that of a [Call].
package history

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/transcript"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

const (
	// window is as long as the client keeps transcripts by default.
	window = 30 * 24 * time.Hour
	// Reading goes from new to old, and stops after enough runs or too long a time.
	enoughRuns = 20_000
	patience   = 600 * time.Millisecond
	partSize   = 4 << 20
)

// History is the recorded runs of a project's hooks.
type History struct {
	Runs        []Run  `json:"-"` // the newest first
	Calls       []Call `json:"-"`
	Transcripts int    `json:"transcripts"`
	// Unreadable counts the lines and files that could not be read.
	Unreadable int `json:"unreadable"`
	// Partial is true if older transcripts were left unread.
	Partial bool `json:"partial,omitzero"`
}

// Load reads the recent transcripts of sessions that started in dir. userDir is
// the client's folder, such as ~/.claude.
func Load(userDir, dir string) *History {
	deadline := time.Now().Add(patience)
	files, _ := transcript.Find(folders(userDir, dir), time.Now().Add(-window)) // a new project has none
	h := &History{Transcripts: len(files)}
	seen := map[string]bool{}
	for wave := range slices.Chunk(partsOf(files), runtime.GOMAXPROCS(0)) {
		if len(h.Runs) >= enoughRuns || time.Now().After(deadline) {
			h.Partial = true
			break
		}
		var wg sync.WaitGroup
		for _, p := range wave {
			wg.Go(p.read)
		}
		wg.Wait()
		for _, p := range wave {
			h.add(p, dir, seen)
		}
	}
	slices.SortStableFunc(h.Runs, func(a, b Run) int { return b.Time.Compare(a.Time) })
	return h
}

// add takes a part's runs and calls, but for the old ones, a namesake project's, and those that a forked session has copied.
func (h *History) add(p *part, dir string, seen map[string]bool) {
	h.Unreadable += p.unreadable
	if p.dir != "" && !fspath.Holds(dir, p.dir) && strings.HasPrefix(folderName(p.dir), folderName(dir)) {
		return
	}
	h.Calls = append(h.Calls, p.stopwatch.calls...)
	for _, line := range p.lines {
		if (line.id == "" || !seen[line.id]) && time.Since(line.runs[0].Time) < window {
			h.Runs = append(h.Runs, line.runs...)
		}
		seen[line.id] = true
	}
}

// folderName returns the client's name for the folder of a project's transcripts. Projects can share one.
func folderName(dir string) string {
	var name []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		if 'a' <= unit|0x20 && unit|0x20 <= 'z' || '0' <= unit && unit <= '9' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	return string(name)
}

// folders returns where the client keeps the transcripts of dir, and of the worktrees that it has made there.
func folders(userDir, dir string) (found []string) {
	const longest = 200 // a longer name is cut, and ends in a hash
	name := folderName(dir)
	prefix := name + "--claude-worktrees-"
	projects := filepath.Join(userDir, "projects")
	entries, _ := os.ReadDir(projects) // a new user has none
	for _, e := range entries {
		if userDir != "" && (e.Name() == name || strings.HasPrefix(e.Name(), prefix[:min(len(prefix), longest)])) {
			found = append(found, filepath.Join(projects, e.Name()))
		}
	}
	return found
}

// part is the lines of a file that start within a range of bytes.
type part struct {
	transcript.File
	from, to int64

	dir        string // of its first record of a hook
	lines      []line
	stopwatch  stopwatch
	unreadable int
}

type line struct {
	id, dir string
	runs    []Run
}

// partsOf cuts files into parts, the newest first.
func partsOf(files []transcript.File) (parts []*part) {
	slices.SortFunc(files, func(a, b transcript.File) int { return b.Modified.Compare(a.Modified) })
	for _, f := range files {
		for to := f.Size; to > 0; to -= partSize {
			parts = append(parts, &part{File: f, from: max(0, to-partSize), to: to})
		}
	}
	for _, p := range parts[:min(len(parts), timedParts)] {
		p.stopwatch.started = map[string]Call{}
	}
	return parts
}

func (p *part) read() {
	f, err := state.Open(p.Path, os.O_RDONLY)
	if err != nil {
		p.unreadable++
		return
	}
	defer f.Close()
	from := lineStart(f, p.from, p.to)
	if from == p.to {
		return
	}
	tooLong, err := transcript.Scan(io.NewSectionReader(f, from, lineStart(f, p.to, p.Size)-from), nil, p.take)
	p.unreadable += tooLong
	if err != nil {
		p.unreadable++
	}
}

func (p *part) take(text []byte) {
	if p.stopwatch.started != nil {
		p.stopwatch.take(text)
	}
	l, ok := decode(text)
	if !ok {
		p.unreadable++
	}
	if len(l.runs) > 0 {
		p.dir = cmp.Or(p.dir, l.dir)
		p.lines = append(p.lines, l)
	}
}

// lineStart returns where the first line starts at or after offset, or limit if none does before that.
func lineStart(f *os.File, offset, limit int64) int64 {
	if offset == 0 || offset == limit {
		return offset
	}
	buffer := make([]byte, 16<<10)
	for at := offset - 1; at < limit; at += int64(len(buffer)) {
		n, _ := f.ReadAt(buffer, at) // what cannot be read holds no line
		if i := bytes.IndexByte(buffer[:n], '\n'); i >= 0 {
			return min(at+int64(i)+1, limit)
		}
	}
	return limit
}
