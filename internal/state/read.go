package state

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
)

// ReadFile is [os.ReadFile] that refuses pipes and devices, which may never end.
func ReadFile(path string) ([]byte, error) { return read(path, math.MaxInt64) }

// ReadSmall reads a file that a stranger may have planted. It opens nothing but
// a regular file of at most limit bytes: to open a device may already do harm.
func ReadSmall(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if err := checkFile(path, info, limit); err != nil {
		return nil, err
	}
	return read(path, limit)
}

// read takes no more than a file's stated size, since some under /proc never end.
func read(path string, limit int64) ([]byte, error) {
	f, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if err := checkFile(path, info, limit); err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	n, err := io.ReadFull(f, data)
	return data[:n], err
}

func checkFile(path string, info fs.FileInfo, limit int64) error {
	switch {
	case !info.Mode().IsRegular():
		return &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a regular file")}
	case info.Size() > limit:
		return &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("it is over %d KB", limit>>10)}
	}
	return nil
}
