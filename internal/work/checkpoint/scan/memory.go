package scan

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"strings"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// The memory is a cache, so another version's is simply not read. After the
// magic come numbers, and texts after their lengths, and last a checksum.
const magic = "snaphook scan 1\n"

const (
	nestedFlag = 1 << iota
	unseenFlag
)

type writer []byte

func (w *writer) number(n uint64) { *w = binary.AppendUvarint(*w, n) }

func (w *writer) count(n int) { w.number(uint64(n)) }

func (w *writer) texts(texts ...string) {
	for _, text := range texts {
		w.count(len(text))
		*w = append(*w, text...)
	}
}

func (w *writer) entries(entries []git.Entry) {
	w.count(len(entries))
	for _, e := range entries {
		w.texts(e.Path, e.IndexMode, e.IndexID)
		w.number(uint64(e.Index))
		w.number(uint64(e.Worktree))
		w.number(flag(e.Submodule, 1))
	}
}

func flag(set bool, value uint64) uint64 {
	if set {
		return value
	}
	return 0
}

// remember overwrites the memory in place. Replacing a file makes ext4 wait for
// the disk, and the checksum shows a write that was torn.
func (r *Result) remember(memory string) {
	f, err := state.Open(memory, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return
	}
	defer f.Close()
	if n, err := f.Write(r.encode()); err == nil {
		_ = f.Truncate(int64(n))
	}
}

func (r *Result) encode() []byte {
	size := 4096
	for _, f := range r.folders {
		size += len(f.path) + len(f.names) + len(f.stamps) + 20
	}
	w := append(make(writer, 0, size), magic...)
	w.number(uint64(r.controls))
	w.texts(r.Head, r.Branch)
	w.entries(r.Entries)
	w.entries(r.hidden)
	w.count(len(r.Tips))
	for _, tip := range r.Tips {
		w.texts(tip.Ref, tip.Commit)
	}
	w.count(len(r.folders))
	for _, f := range r.folders {
		w.texts(f.path, f.names)
		w.count(len(f.stamps))
		w = append(w, f.stamps...)
		w.number(uint64(f.stamp))
		w.number(flag(f.nested, nestedFlag) | flag(f.unseen, unseenFlag))
	}
	return binary.LittleEndian.AppendUint32(w, crc32.ChecksumIEEE(w))
}

type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.bad = true
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// count reads a number of things, each of which takes at least a byte.
func (r *reader) count() int {
	n := r.number()
	if n > uint64(len(r.rest)) {
		r.bad = true
		return 0
	}
	return int(n)
}

func (r *reader) bytes() []byte {
	n := r.count()
	data := r.rest[:n:n]
	r.rest = r.rest[n:]
	return data
}

func (r *reader) text() string { return string(r.bytes()) }

func (r *reader) entries() []git.Entry {
	entries := make([]git.Entry, r.count())
	for i := range entries {
		entries[i] = git.Entry{
			Path: r.text(), IndexMode: r.text(), IndexID: r.text(),
			Index: git.State(r.number()), Worktree: git.State(r.number()), Submodule: r.number() != 0,
		}
	}
	return entries
}

func (r *reader) folder() folder {
	f := folder{path: r.text(), names: r.text(), stamps: r.bytes(), stamp: fsinfo.Stamp(r.number())}
	flags := r.number()
	f.nested = flags&nestedFlag != 0
	f.unseen = flags&unseenFlag != 0
	if 8*strings.Count(f.names, "\x00") != len(f.stamps) {
		r.bad = true
	}
	return f
}

// decode returns an empty result for anything but a whole memory.
func decode(data []byte) *Result {
	end := len(data) - crc32.Size
	if end < len(magic) || !bytes.HasPrefix(data, []byte(magic)) {
		return new(Result)
	}
	if binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return new(Result)
	}
	in := &reader{rest: data[len(magic):end]}
	r := &Result{controls: fsinfo.Stamp(in.number()), Head: in.text(), Branch: in.text()}
	r.Entries = in.entries()
	r.hidden = in.entries()
	r.Tips = make([]git.Tip, in.count())
	for i := range r.Tips {
		r.Tips[i] = git.Tip{Ref: in.text(), Commit: in.text()}
	}
	r.folders = make([]folder, in.count())
	for i := range r.folders {
		r.folders[i] = in.folder()
	}
	if in.bad {
		return new(Result)
	}
	return r
}
