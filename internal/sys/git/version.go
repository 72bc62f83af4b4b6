package git

import (
	"context"
	"errors"
	"fmt"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

// The oldest git that has every option in use here. An older one refuses them, and
// so runs nothing.
const minMajor, minMinor = 2, 26

// ErrTooOld is the error where git is older than snaphook needs.
var ErrTooOld = errors.New("git is older than 2.26; upgrade it")

// usageError is git's exit status for an option that it does not know.
const usageError = 129

// Check returns why the git on the PATH cannot be used, or nil if it can.
func Check(ctx context.Context) error {
	res, err := proc.Cmd{Args: []string{"git", "--version"}, Limit: maxOutput}.Run(ctx)
	if err != nil {
		return fmt.Errorf("git: %w", err)
	}
	var major, minor int
	if _, err := fmt.Sscanf(string(res.Stdout), "git version %d.%d", &major, &minor); err != nil {
		return fmt.Errorf("git --version prints %q", res.Stdout)
	}
	if major < minMajor || major == minMajor && minor < minMinor {
		return ErrTooOld
	}
	return nil
}
