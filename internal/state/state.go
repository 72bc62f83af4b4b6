// Package state locates snaphook's private folder and writes to it safely.
package state

import (
	"os"
	"path/filepath"
)

// Path joins elem to the state folder, which may not exist yet.
func Path(elem ...string) (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(base, "snaphook", filepath.Join(elem...)), nil
}
