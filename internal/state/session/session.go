// Package session keeps the little that hooks remember between the events of
// one agent session, as files in a folder that is removed when it grows old.
package session

import (
	"context"
	"errors"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

// Session is an agent's session, by the id that the agent gave it.
type Session string

// Path returns the path of one of the session's files, which may not exist.
// The name may be any text.
func (s Session) Path(name string) (string, error) {
	return state.Path("sessions", fileName(string(s)), fileName(name))
}

// Read returns what was last written under name, or nil if nothing was.
func (s Session) Read(name string) ([]byte, error) {
	path, err := s.Path(name)
	if err != nil {
		return nil, err
	}
	data, err := state.ReadFile(path)
	if os.IsNotExist(err) {
		return nil, nil
	}
	return data, err
}

// Write atomically replaces what is kept under name.
func (s Session) Write(name string, data []byte) error {
	path, err := s.Path(name)
	if err != nil {
		return err
	}
	return state.WriteFile(path, data)
}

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

// Take returns what is kept under name, and forgets it. Of several processes that ask at once, one gets it.
func (s Session) Take(name string) []byte {
	data, _ := s.Read(name) // then it stays for the next
	if len(data) == 0 {
		return nil
	}
	if mine, err := s.Remove(name); !mine && err == nil {
		return nil
	}
	return data
}

// Lock takes the lock that guards name, for a Read followed by a Write.
// Closing the file releases it.
func (s Session) Lock(ctx context.Context, name string) (*os.File, error) {
	path, err := s.Path(name + ".lock")
	if err != nil {
		return nil, err
	}
	return state.Lock(ctx, path)
}

// Once reports whether the session sees key for the first time. When that
// cannot be recorded it reports true: a repeated notice beats a lost one.
func (s Session) Once(key string) bool {
	path, err := s.Path("once-" + key)
	if err == nil {
		err = create(path)
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		// That the state folder is unwritable is itself told only once.
		err = create(filepath.Join(os.TempDir(), "snaphook"+fileName(string(s)+"/"+key)))
	}
	return !errors.Is(err, fs.ErrExist)
}

func create(path string) error {
	f, err := state.Open(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	return f.Close()
}

// Prune removes the state of old sessions.
func Prune() error {
	dir, err := state.Path("sessions")
	if err != nil {
		return err
	}
	return state.Prune(dir, state.Limits{Age: 30 * 24 * time.Hour, Count: 1000})
}

// fileName returns text itself if that is a safe name on every system, else its hash.
func fileName(text string) string {
	unsafe := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != '.'
	}
	if text != "" && text[0] != '.' && len(text) <= 80 && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	return "=" + strconv.FormatUint(hash(text), 36)
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}
