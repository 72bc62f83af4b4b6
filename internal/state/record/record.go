// Package record keeps a small value in a file that hooks read and change at
// tool calls. It uses no reflection and makes no new file for a change, since
// both cost more than the rest of an ordinary event.
package record

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"os"

	"github.com/snaphook/snaphook/internal/state"
)

// Value is a pointer to what a file holds. Its one method serves for both
// reading and writing, by passing each field to the codec in a fixed order.
// When the fields change, give the file a new name.
type Value[T any] interface {
	*T
	Fields(*Codec)
}

// File is a value's file, locked against other processes.
type File struct {
	file   *os.File
	fields func(*Codec)
	stored []byte
	length int64 // of the file
}

// Open locks the file at path and reads it into v. A file that is missing or
// damaged leaves the zero value.
func Open[T any, P Value[T]](ctx context.Context, path string, v P) (*File, error) {
	file, err := state.Lock(ctx, path)
	if err != nil {
		return nil, err
	}
	length, _ := file.Seek(0, io.SeekEnd) // then it reads as damaged
	stored := make([]byte, length)
	_, err = file.ReadAt(stored, 0)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	stored, ok := decode(stored, v.Fields)
	if !ok {
		*v = *new(T)
		stored = encode(v.Fields, 0)
	}
	return &File{file: file, fields: v.Fields, stored: stored, length: length}, nil
}

// Update lets change read and change the value at path, under its lock.
func Update[T any, P Value[T]](ctx context.Context, path string, change func(P)) error {
	v := P(new(T))
	file, err := Open(ctx, path, v)
	if err != nil {
		return err
	}
	change(v)
	return errors.Join(file.Save(), file.Close())
}

// Save writes the value, if it has changed.
func (f *File) Save() error {
	data := encode(f.fields, len(f.stored))
	if bytes.Equal(data, f.stored) {
		return nil
	}
	if _, err := f.file.WriteAt(data, 0); err != nil {
		_, _ = f.file.WriteAt(f.stored, 0) // a full disk has room for what was there
		return err
	}
	f.stored = data
	f.length = max(f.length, int64(len(data)))
	if f.length-int64(len(data)) < slack {
		return nil
	}
	f.length = int64(len(data))
	return f.file.Truncate(f.length)
}

// Close releases the lock. It does not save.
func (f *File) Close() error { return f.file.Close() }

// A file has a checksum, its own size and the value. Up to slack bytes of an
// earlier value may follow, since cutting them off costs as much as the write.
const (
	sumSize    = 8
	headerSize = sumSize + 4
	slack      = 1 << 10
)

// encode is given the size that the value had last.
func encode(fields func(*Codec), size int) []byte {
	c := Codec{data: make([]byte, headerSize, size+256)}
	fields(&c)
	binary.LittleEndian.PutUint32(c.data[sumSize:], uint32(len(c.data)))
	binary.LittleEndian.PutUint64(c.data, sum(c.data[sumSize:]))
	return c.data
}

// decode returns the part of data that holds the value.
func decode(data []byte, fields func(*Codec)) ([]byte, bool) {
	if len(data) < headerSize {
		return nil, false
	}
	size := int(binary.LittleEndian.Uint32(data[sumSize:]))
	if size < headerSize || size > len(data) || binary.LittleEndian.Uint64(data) != sum(data[sumSize:size]) {
		return nil, false
	}
	c := Codec{data: data[headerSize:size], reading: true}
	fields(&c)
	return data[:size], !c.bad && len(c.data) == 0
}

// sum is FNV-1a on eight bytes at a time, since a value may have megabytes.
func sum(data []byte) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	h := offset + uint64(len(data))
	for ; len(data) >= 8; data = data[8:] {
		h = bits.RotateLeft64((h^binary.LittleEndian.Uint64(data))*prime, 29)
	}
	for _, b := range data {
		h = (h ^ uint64(b)) * prime
	}
	return h
}
