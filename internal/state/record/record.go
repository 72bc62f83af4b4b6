// Package record keeps a small value in a file that hooks read and change at
// tool calls. It uses no reflection and makes no new file for a change, since
// both cost more than the rest of an ordinary event.
package record

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io"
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
	if !decode(stored, v.Fields) {
		*v = *new(T)
		stored = encode(v.Fields)
	}
	return &File{file: file, fields: v.Fields, stored: stored, length: length}, nil
}

// Save writes the value, if it has changed.
func (f *File) Save() error {
	data := encode(f.fields)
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

func encode(fields func(*Codec)) []byte {
	c := Codec{data: make([]byte, sumSize, 256)}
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

func sum(data []byte) uint64 {
	h := fnv.New64a()
	h.Write(data)
	return h.Sum64()
}
