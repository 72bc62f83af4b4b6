package state

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// TempPrefix begins the name of a [Draft] until it is committed. Code that
// lists a folder skips such names; [Prune] removes those that were abandoned.
const TempPrefix = ".tmp-"

// Draft is a private file being written, which appears whole or not at all.
// Call its Sync before Commit if it must also outlast a power cut.
type Draft struct {
	*os.File
	done bool
}

// Create starts a draft in dir, which it makes if need be.
func Create(dir string) (*Draft, error) {
	name := filepath.Join(dir, TempPrefix+strconv.FormatUint(rand.Uint64(), 36))
	f, err := Open(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return nil, err
	}
	return &Draft{File: f}, nil
}

// Commit puts the draft at path, in place of any file there.
func (d *Draft) Commit(path string) error {
	if err := d.Close(); err != nil {
		return err
	}
	err := os.Rename(d.Name(), path)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		err = os.Rename(d.Name(), path)
	}
	d.done = err == nil
	return err
}

// Discard removes the draft unless it was committed. Defer it.
func (d *Draft) Discard() {
	if !d.done {
		_ = d.Close()
		_ = os.Remove(d.Name())
	}
}

// WriteFile atomically replaces path with a private file that holds data.
func WriteFile(path string, data []byte) error {
	d, err := Create(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer d.Discard()
	if _, err := d.Write(data); err != nil {
		return err
	}
	return d.Commit(path)
}

// Append adds data to a private file in one write, so that records from
// processes which append at once do not mix.
func Append(path string, data []byte) error {
	f, err := Open(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
