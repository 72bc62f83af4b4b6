package git

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/snaphook/snaphook/internal/state"
)

// This file reads git's index, as gitformat-index(5) describes it.

// Modified returns those of some sorted paths that certainly differ from the
// index. It takes a fraction of the time of [Repo.Unsaved], which has to be asked
// about the others. The id of any commit tells how long this repository's ids are.
func (r Repo) Modified(ctx context.Context, paths []string, commit string) []Entry {
	f, err := state.Open(filepath.Join(r.GitDir, "index"), os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer f.Close()
	var resized, doubtful []Entry
	for _, was := range lookup(bufio.NewReader(f), paths, len(commit)/2) {
		info, err := os.Lstat(filepath.Join(r.Root, was.Path))
		switch {
		case err != nil || !info.Mode().IsRegular():
		case was.size != 0 && was.size != uint32(info.Size()): // git itself looks no further
			resized = append(resized, was.Entry)
		default:
			doubtful = append(doubtful, was.Entry)
		}
	}
	edited, err := r.Edited(ctx, doubtful)
	if err != nil {
		return resized
	}
	return append(resized, edited...)
}

// indexed is a regular file as the index has it.
type indexed struct {
	Entry
	size uint32 // its low bits; 0 if git has to compare the content
}

// The offsets of an entry's fields. Its flags follow the id.
const (
	modeAt = 24
	sizeAt = 36
	idAt   = 40
)

const (
	extendedFlag = 0x4000 // two more bytes of flags follow
	specialFlags = 0xf000 // assume-unchanged, that flag, and the stage of a conflict
)

// lookup leaves out a link, a conflict, a file with a flag such as skip-worktree,
// and one in the shared part of a split index.
func lookup(in *bufio.Reader, paths []string, idSize int) []indexed {
	var header [12]byte
	if _, err := io.ReadFull(in, header[:]); err != nil || string(header[:4]) != "DIRC" || idSize == 0 {
		return nil
	}
	index := indexReader{in: in, version: binary.BigEndian.Uint32(header[4:]), fields: make([]byte, idAt+idSize+2)}
	if index.version < 2 || index.version > 4 {
		return nil
	}
	var found []indexed
	for range binary.BigEndian.Uint32(header[8:]) {
		if len(paths) == 0 || !index.next() {
			break
		}
		for len(paths) > 0 && paths[0] < string(index.path) {
			paths = paths[1:]
		}
		if len(paths) > 0 && paths[0] == string(index.path) && index.isPlainFile() {
			found = append(found, index.entry())
		}
	}
	return found
}

// indexReader holds one entry at a time.
type indexReader struct {
	in      *bufio.Reader
	version uint32
	fields  []byte // all that precede the path
	path    []byte
}

// next reads an entry, and reports whether it could.
func (r *indexReader) next() bool {
	length, err := io.ReadFull(r.in, r.fields)
	if err != nil {
		return false
	}
	if r.flags()&extendedFlag != 0 {
		skipped, _ := r.in.Discard(2) // if the file ends here, it has no path either
		length += skipped
	}
	shared := 0 // bytes of the last path with which this one starts
	if r.version == 4 {
		dropped, err := r.in.ReadByte()
		if err != nil || dropped >= 0x80 || int(dropped) > len(r.path) { // a longer number is too rare to matter
			return false
		}
		shared = len(r.path) - int(dropped)
	}
	rest, err := r.in.ReadSlice(0)
	r.path = append(r.path[:shared], bytes.TrimSuffix(rest, []byte{0})...)
	if err == nil && r.version < 4 {
		_, err = r.in.Discard(-(length + len(rest)) & 7) // padding
	}
	return err == nil
}

func (r *indexReader) flags() uint16 { return binary.BigEndian.Uint16(r.fields[len(r.fields)-2:]) }

func (r *indexReader) mode() uint32 { return binary.BigEndian.Uint32(r.fields[modeAt:]) }

func (r *indexReader) isPlainFile() bool {
	return r.flags()&specialFlags == 0 && (r.mode() == 0o100644 || r.mode() == 0o100755)
}

func (r *indexReader) entry() indexed {
	return indexed{
		Entry: Entry{
			Path: string(r.path), Index: Unchanged, Worktree: Modified,
			IndexMode: strconv.FormatUint(uint64(r.mode()), 8),
			IndexID:   hex.EncodeToString(r.fields[idAt : len(r.fields)-2]),
		},
		size: binary.BigEndian.Uint32(r.fields[sizeAt:]),
	}
}
