package checkpoint

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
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
	d := newDigest(draft)
	err = fill(d)
	if d.err != nil {
		return "", 0, unstoredError{d.err}
	} else if err != nil {
		return "", 0, err
	}
	return s.admit(draft.Name(), d, draft.Commit)
}

// admit seals a draft and has commit make it an object, unless the store has that.
func (s *Store) admit(draft string, d *digest, commit func(to string) error) (string, int64, error) {
	hash := d.sum()
	if s.has(hash, d.size) {
		return hash, d.size, nil
	}
	err := os.Chtimes(draft, time.Time{}, time.Unix(sealedAt, 0))
	if err == nil {
		err = commit(s.object(hash))
	}
	if err != nil {
		return "", 0, unstoredError{err}
	}
	s.added += onDisk(d.size)
	return hash, d.size, nil
}

func (s *Store) putBytes(data []byte) (string, error) {
	hash := Sum(data)
	if s.has(hash, int64(len(data))) {
		return hash, nil
	}
	err := s.WithReserve(func() (err error) {
		hash, _, err = s.put(func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
		return err
	})
	return hash, err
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
	d := newDigest(io.Discard)
	if err := s.copy(ctx, d, clone); err != nil {
		return "", 0, err
	}
	return s.admit(draft, d, func(to string) error { return os.Rename(draft, to) })
}

// copy copies r to w until ctx ends.
func (s *Store) copy(ctx context.Context, w io.Writer, r io.Reader) error {
	if s.buf == nil {
		s.buf = make([]byte, 64<<10)
	}
	const stretch = 256 << 10
	for ctx.Err() == nil {
		if n, err := io.CopyBuffer(w, io.LimitReader(r, stretch), s.buf); err != nil || n < stretch {
			return err
		}
	}
	return ctx.Err()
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
	defer r.Close()
	d := newDigest(w)
	err = s.copy(context.Background(), d, r)
	if err == nil && d.sum() != hash {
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

// digest hashes and counts what it passes on, and keeps its own failure apart from a reader's.
type digest struct {
	to   io.Writer
	hash hash.Hash
	size int64
	err  error
}

func newDigest(to io.Writer) *digest { return &digest{to: to, hash: sha256.New()} }

func (d *digest) sum() string { return hex.EncodeToString(d.hash.Sum(nil)) }

func (d *digest) Write(p []byte) (int, error) {
	d.size += int64(len(p))
	d.hash.Write(p)
	n, err := d.to.Write(p)
	d.err = cmp.Or(d.err, err)
	return n, err
}
