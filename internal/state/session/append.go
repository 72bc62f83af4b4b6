package session

import (
	"os"

	"github.com/snaphook/snaphook/internal/state"
)

// Append adds a record to what is kept under name. It needs no lock.
func (s Session) Append(name string, record []byte) error {
	path, err := s.Path(name)
	if err != nil {
		return err
	}
	return state.Append(path, record)
}

// Has reports whether anything is kept under name.
func (s Session) Has(name string) bool {
	path, err := s.Path(name)
	if err == nil {
		_, err = os.Lstat(path)
	}
	return err == nil
}

// Remove forgets what is kept under name, and reports whether anything was.
func (s Session) Remove(name string) (bool, error) {
	path, err := s.Path(name)
	if err == nil {
		err = os.Remove(path)
	}
	if os.IsNotExist(err) {
		return false, nil
	}
	return err == nil, err
}
