package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/snaphook/snaphook/internal/state"
)

// This file keeps the contents of files, each under its hash.

// put stores what r yields and returns its hash and size. A failure of the
// store, as opposed to one of r, is an [unstoredError].
func (s *Store) put(r io.Reader) (string, int64, error) {
	draft, err := state.Create(s.path("objects"))
	if err != nil {
		return "", 0, unstoredError{err}
	}
	defer draft.Discard()
	hash, size, err := s.copy(storeWriter{draft}, r)
	if err != nil || s.has(hash, size) {
		return hash, size, err
	}
	if err := draft.Commit(s.path("objects", hash)); err != nil {
		return "", 0, unstoredError{err}
	}
	s.added += onDisk(size)
	return hash, size, nil
}

func (s *Store) putBytes(data []byte) (string, error) {
	if hash := sum(data); s.has(hash, int64(len(data))) {
		return hash, nil
	}
	hash, _, err := s.put(bytes.NewReader(data))
	return hash, err
}

// has goes by size, which finds the files that a power cut leaves empty.
func (s *Store) has(hash string, size int64) bool {
	info, err := os.Lstat(s.dir + "/objects/" + hash)
	return err == nil && info.Size() == size
}

// copy copies r to w and returns the hash and size of what passed.
func (s *Store) copy(w io.Writer, r io.Reader) (string, int64, error) {
	if s.buf == nil {
		s.buf = make([]byte, 64<<10)
	}
	h := sha256.New()
	// The wrapper hides a file's WriteTo, which would allocate its own buffer.
	size, err := io.CopyBuffer(io.MultiWriter(w, h), struct{ io.Reader }{r}, s.buf)
	if err != nil {
		return "", 0, err
	}
	return hex.EncodeToString(h.Sum(nil)), size, nil
}

// get writes a stored content to w. After [ErrDamaged], what w got is worthless.
func (s *Store) get(w io.Writer, hash string) error {
	f, err := state.Open(s.path("objects", hash), os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrDamaged
	} else if err != nil {
		return err
	}
	got, _, err := s.copy(w, f)
	_ = f.Close()
	if err == nil && got != hash {
		// Set aside, so that the next checkpoint of this content stores it afresh.
		_ = os.Rename(f.Name(), f.Name()+".damaged")
		return ErrDamaged
	}
	return err
}

func (s *Store) read(hash string) ([]byte, error) {
	var buf bytes.Buffer
	err := s.get(&buf, hash)
	return buf.Bytes(), err
}

type unstoredError struct{ error }

func (e unstoredError) Unwrap() error { return e.error }

type storeWriter struct{ io.Writer }

func (w storeWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil {
		return n, unstoredError{err}
	}
	return n, nil
}
