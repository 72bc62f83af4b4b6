package state

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadSmall reads a file that a stranger may have planted. It opens nothing but
// a regular file of at most limit bytes, and reads no more than its stated
// size: a link may lead to a device, or to a file that never ends.
func ReadSmall(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a regular file")}
	case info.Size() > limit:
		return nil, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("it is over %d KB", limit>>10)}
	}
	f, err := Open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, err
}
