package checkpoint

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fsinfo"
)

// This file keeps the contents of files, each under its hash.

// ErrPruned is a file whose copy is no longer in the store.
var ErrPruned = errors.New("its copy was removed to make room, or found damaged")

// sealedAt is the modification time of every object, in Unix seconds, so that a
// later write to one shows without reading it.
const sealedAt = 1_600_000_000

func (s *Store) object(hash string) string { return s.path(objectsDir + hash) }

// onDisk rounds a size up to the blocks that most file systems spend on it.
func onDisk(size int64) int64 { return (size + 4095) &^ 4095 }

// has reports whether an object looks as it was written. Its size finds those
// that a power cut leaves empty.
func (s *Store) has(hash string, size int64) bool {
	info, err := os.Lstat(s.object(hash))
	return err == nil && info.Size() == size && info.ModTime().Unix() == sealedAt
}

// put stores what fill writes, and returns its hash and size. A failure of the
// store, as opposed to one of fill, is an [unstoredError].
func (s *Store) put(fill func(io.Writer) error) (string, int64, error) {
	draft, err := state.Create(s.path(objectsDir))
	if err != nil {
		return "", 0, unstoredError{err}
	}
	defer draft.Discard()
	h := sha256.New()
	w := &storeWriter{to: draft}
	err = fill(io.MultiWriter(w, h))
	if w.err != nil {
		return "", 0, unstoredError{w.err}
	} else if err != nil {
		return "", 0, err
	}
	hash := hex.EncodeToString(h.Sum(nil))
	if s.has(hash, w.size) {
		return hash, w.size, nil
	}
	return hash, w.size, s.admit(draft.Name(), hash, w.size, draft.Commit)
}

// admit seals a draft and has commit make it an object.
func (s *Store) admit(draft, hash string, size int64, commit func(to string) error) error {
	err := os.Chtimes(draft, time.Time{}, time.Unix(sealedAt, 0))
	if err == nil {
		err = commit(s.object(hash))
	}
	if err != nil {
		return unstoredError{err}
	}
	s.added += onDisk(size)
	return nil
}

func (s *Store) putBytes(data []byte) (string, error) {
	hash := Sum(data)
	size := int64(len(data))
	if s.has(hash, size) {
		return hash, nil
	}
	err := s.withReserve(func() error {
		draft, err := state.Create(s.path(objectsDir))
		if err != nil {
			return err
		}
		defer draft.Discard()
		if _, err := draft.Write(data); err != nil {
			return err
		}
		return s.admit(draft.Name(), hash, size, draft.Commit)
	})
	if err != nil {
		return "", unstoredError{err}
	}
	return hash, nil
}

// putLarge stores a file as a clone where the disk can, and otherwise as a copy.
func (s *Store) putLarge(ctx context.Context, file *os.File, limit int64) (string, int64, error) {
	draft := s.object(state.TempPrefix + strconv.FormatUint(rand.Uint64(), 36))
	if os.MkdirAll(s.path(objectsDir), 0o700) != nil || fsinfo.Clone(file, draft) != nil {
		return s.put(func(w io.Writer) error { return s.copy(ctx, w, io.LimitReader(file, limit)) })
	}
	defer func() { _ = os.Remove(draft) }() // unless it has become the object
	clone, err := os.Open(draft)
	if err != nil {
		return "", 0, unstoredError{err}
	}
	defer clone.Close()
	hash, size, err := s.hash(ctx, clone)
	if err != nil || s.has(hash, size) {
		return hash, size, err
	}
	return hash, size, s.admit(draft, hash, size, func(to string) error { return os.Rename(draft, to) })
}

// copy copies r to w until ctx ends.
func (s *Store) copy(ctx context.Context, w io.Writer, r io.Reader) error {
	if s.buf == nil {
		s.buf = make([]byte, 64<<10)
	}
	for ctx.Err() == nil {
		n, readErr := r.Read(s.buf)
		if _, err := w.Write(s.buf[:n]); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
	return ctx.Err()
}

// hash returns the hash and size of what r yields.
func (s *Store) hash(ctx context.Context, r io.Reader) (string, int64, error) {
	h := sha256.New()
	w := &storeWriter{to: h}
	if err := s.copy(ctx, w, r); err != nil {
		return "", 0, err
	}
	return hex.EncodeToString(h.Sum(nil)), w.size, nil
}

// open opens a stored content, without checking it.
func (s *Store) open(hash string) (io.ReadCloser, error) {
	if f, err := state.Open(s.object(hash), os.O_RDONLY); !os.IsNotExist(err) {
		return f, err
	}
	data, err := s.readFile(objectsDir + hash)
	if os.IsNotExist(err) {
		return nil, ErrPruned
	}
	return io.NopCloser(bytes.NewReader(data)), err
}

// get writes a stored content to w. After an error, what w got is worthless.
func (s *Store) get(w io.Writer, hash string) error {
	r, err := s.open(hash)
	if err != nil {
		return err
	}
	got, _, err := s.hash(context.Background(), io.TeeReader(r, w))
	_ = r.Close()
	if err == nil && got != hash {
		return s.damaged(hash)
	}
	return err
}

// Read returns the stored content that has a hash.
func (s *Store) Read(hash string) ([]byte, error) {
	data, err := s.readFile(objectsDir + hash)
	switch {
	case os.IsNotExist(err):
		return nil, ErrPruned
	case err == nil && Sum(data) != hash:
		return nil, s.damaged(hash)
	}
	return data, err
}

// damaged unseals an object, so that the next checkpoint of its content replaces it.
func (s *Store) damaged(hash string) error {
	_ = os.Chtimes(s.object(hash), time.Time{}, time.Now())
	return ErrDamaged
}

type unstoredError struct{ error }

func (e unstoredError) Unwrap() error { return e.error }

// storeWriter counts what passes, and keeps its own failure apart from a reader's.
type storeWriter struct {
	to   io.Writer
	size int64
	err  error
}

func (w *storeWriter) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := w.to.Write(p)
	w.size += int64(n)
	if err != nil {
		w.err = err
	}
	return n, err
}
