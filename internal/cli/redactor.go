package cli

import (
	"path/filepath"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/secret"
)

// redactors holds a redactor for each folder, for output that spans projects.
type redactors map[string]*secret.Redactor

// in returns the redactor for the project that holds dir.
func (all redactors) in(dir string) *secret.Redactor {
	if all[dir] == nil {
		abs, _ := filepath.Abs(dir) // without a working directory, the environment's values are still known
		all[dir] = config.Peek(abs).Redactor()
	}
	return all[dir]
}
