// Package permit lets the user pass one stopped call or prompt, once.
//
// Each stop is recorded under its id. Granting it files a permit under the
// fingerprint of what was stopped, where the handler finds it on the retry.
package permit

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/state"
)

// How long a stop can be granted, and how long a permit then lasts.
const (
	StopLife = 24 * time.Hour
	Life     = 10 * time.Minute
)

// Stop is a call or prompt that a hook stopped.
type Stop struct {
	Fingerprint string    `json:"fingerprint"` // a [state.Name]
	Time        time.Time `json:"time"`
	Session     string    `json:"session"`
	Dir         string    `json:"dir"`
	What        string    `json:"what"` // for the user, without credentials

	// Managed names the administrator's file, if that forbids granting the stop.
	Managed string `json:"managed,omitzero"`
}

// Record keeps a stop, so that the user can grant it by its id.
func Record(id string, stop Stop) error {
	path, err := state.Path("stops", id)
	if err != nil {
		return err
	}
	data, err := json.Marshal(stop, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return state.WriteFile(path, data)
}

// ErrUnknown is the error for an id under which nothing was stopped lately.
var ErrUnknown = errors.New("no such stop")

// Find returns the stop with an id.
func Find(id string) (stop Stop, err error) {
	if !isHex(id) {
		return stop, ErrUnknown
	}
	path, err := state.Path("stops", id)
	if err != nil {
		return stop, err
	}
	data, err := state.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return stop, err
	}
	if json.Unmarshal(data, &stop) != nil || !isHex(stop.Fingerprint) || time.Since(stop.Time) > StopLife {
		return stop, ErrUnknown
	}
	return stop, nil
}

func isHex(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

// Grant lets the next call that is just like the stopped one through, and
// returns when that lapses.
func (s Stop) Grant() (time.Time, error) {
	path, err := state.Path("permits", s.Fingerprint)
	if err != nil {
		return time.Time{}, err
	}
	lapses := time.Now().Add(Life)
	return lapses, state.WriteFile(path, []byte(lapses.UTC().Format(time.RFC3339)+"\n"))
}

// Use spends the permit for a fingerprint on the event with an id, and reports
// whether there was one. It stays good for that event, which each registered
// copy of the handler is asked about.
func Use(ctx context.Context, fingerprint, id string) bool {
	path, err := state.Path("permits", fingerprint)
	if err != nil {
		return false
	}
	if _, err := os.Stat(path); err != nil {
		return false
	}
	f, err := state.Lock(ctx, path)
	if err != nil {
		return false
	}
	defer f.Close()
	data, err := io.ReadAll(f)
	when, spentOn, _ := strings.Cut(string(data), "\n")
	if lapses, badTime := time.Parse(time.RFC3339, when); err != nil || badTime != nil || time.Now().After(lapses) {
		return false
	}
	if spentOn != "" {
		return spentOn == id
	}
	_, err = f.WriteString(id)
	return err == nil
}

// Prune removes old stops and permits.
func Prune() error {
	var errs []error
	for _, name := range [...]string{"stops", "permits"} {
		dir, err := state.Path(name)
		if err != nil {
			return err
		}
		errs = append(errs, state.Prune(dir, state.Limits{Age: StopLife, Count: 1000}))
	}
	return errors.Join(errs...)
}
