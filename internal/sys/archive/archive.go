// Package archive lists what an archive holds. It asks the program that would
// unpack it, which knows every compression that the user's archives have.
package archive

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

// A tar file has no index, so listing it takes as long as unpacking it.
const (
	maxSize = 64 << 20
	maxTime = 2 * time.Second
)

// List returns the names in a tar or zip file at an absolute path, and whether it could tell.
func List(ctx context.Context, file string) ([]string, bool) {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	for _, args := range [...][]string{{"tar", "-tf", file}, {"unzip", "-Z1", file}} {
		res, err := proc.Cmd{Args: args, Limit: 16 << 20}.Run(ctx)
		if err == nil && res.Code == 0 && !res.Truncated {
			return strings.FieldsFunc(string(res.Stdout), func(r rune) bool { return r == '\n' || r == '\r' }), true
		}
	}
	return nil, false
}
