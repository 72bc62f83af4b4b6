package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// maxFile holds a thousand rules.
const maxFile = 128 << 10

// soundMark ends the copy of a file in which nothing was at fault. While the
// file equals that copy, events do not check its rules' patterns again, which is
// much of the cost of loading. Raise the number when such a check becomes stricter.
const soundMark = "\n# sound 1\n"

// A document is a file that parses, or the last good copy of one that does not.
type document struct {
	root *node

	// These are set only for an event, and a file that parses.
	data     []byte
	copyPath string
	copied   bool // the copy has the same text
	sound    bool // and the mark
}

// open reads a file, and reports whether it is there at all. Without a good copy, a broken one has no root.
func (m *merge) open(file string) (doc document, present bool) {
	var f *fault
	data, err := state.ReadSmall(file, maxFile)
	switch {
	case os.IsNotExist(err), errors.Is(err, syscall.ENOTDIR):
		return doc, false
	case errors.Is(err, fs.ErrPermission) && !fspath.Exists(file):
		return doc, false // behind a closed folder, as when HOME is another user's
	case err != nil:
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		f = &fault{0, "cannot be read: " + err.Error(), "Replace or remove it."}
	default:
		doc.root, f = parse(data)
	}
	if f == nil && !m.forEvent {
		return doc, true
	}

	path, _ := state.Path("config", state.Name(file)[:32]+".toml") // without one, no copy is kept
	good, err := state.ReadSmall(path, maxFile+int64(len(soundMark)))
	if f == nil {
		rest, starts := bytes.CutPrefix(good, data)
		doc.data = data
		doc.copyPath = path
		doc.sound = starts && string(rest) == soundMark
		doc.copied = doc.sound || err == nil && starts && len(rest) == 0
		return doc, true
	}
	problem := Problem{Kind: Unreadable, Place: Place{File: file, Line: f.line}, Fix: f.fix}
	problem.Text = f.text + ", so its rules are unknown"
	root, copyFault := parse(bytes.TrimSuffix(good, []byte(soundMark)))
	if err == nil && copyFault == nil {
		problem.Kind = Stale
		problem.Text = f.text + ", so its last good copy applies"
	} else {
		root = nil
	}
	m.Problems = append(m.Problems, problem)
	return document{root: root}, true
}

// keepCopy may fail unnoticed: without a copy, a broken file makes the guard ask.
func (doc document) keepCopy(sound bool) {
	upToDate := doc.sound || doc.copied && !sound
	if doc.copyPath == "" || upToDate {
		return
	}
	data := doc.data
	if sound {
		data = append(data, soundMark...)
	} else if bytes.HasSuffix(data, []byte(soundMark)) {
		data = append(data, '\n') // a file must not vouch for itself
	}
	_ = state.WriteFile(doc.copyPath, data)
	_ = state.Prune(filepath.Dir(doc.copyPath), state.Limits{Count: 500})
}
