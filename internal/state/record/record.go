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
	"slices"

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
	if !decode(stored, v.Fields) {
		*v = *new(T)
		stored = encode(v.Fields)
	}
	return &File{file: file, fields: v.Fields, stored: stored, length: length}, nil
}

// Save writes the value, if it has changed.
func (f *File) Save() error {
	data := encodeIn(make([]byte, 0, len(f.stored)+256), f.fields)
	if bytes.Equal(data, f.stored) {
		return nil
	}
	if _, err := f.file.WriteAt(data, 0); err != nil {
		return err
	}
	shrinks := int64(len(data)) < f.length
	f.stored = data
	f.length = int64(len(data))
	if shrinks {
		return f.file.Truncate(f.length)
	}
	return nil
}

// Close releases the lock. It does not save.
func (f *File) Close() error { return f.file.Close() }

const sumSize = 8

func encode(fields func(*Codec)) []byte { return encodeIn(make([]byte, 0, 256), fields) }

func encodeIn(buffer []byte, fields func(*Codec)) []byte {
	c := Codec{data: buffer[:sumSize]}
	fields(&c)
	binary.LittleEndian.PutUint64(c.data, sum(c.data[sumSize:]))
	return c.data
}

func decode(data []byte, fields func(*Codec)) bool {
	if len(data) < sumSize || binary.LittleEndian.Uint64(data) != sum(data[sumSize:]) {
		return false
	}
	c := Codec{data: data[sumSize:], reading: true}
	fields(&c)
	return !c.bad && len(c.data) == 0
}

// sum is FNV-1a on eight bytes at a time, since a value may have megabytes.
func sum(data []byte) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	h := offset + uint64(len(data))
	for chunk := range slices.Chunk(data, 8) {
		var word [8]byte
		copy(word[:], chunk)
		h = bits.RotateLeft64((h^binary.LittleEndian.Uint64(word[:]))*prime, 29)
	}
	return h
}
