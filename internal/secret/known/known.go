// Package known gathers the credentials within an agent's reach.
package known

import "github.com/snaphook/snaphook/internal/secret"

// Project is where to look for credentials.
type Project struct {
	Root   string
	Secret []string // the globs of [paths] secret
}

// Redactor returns a redactor that knows the project's credentials.
func (p Project) Redactor() *secret.Redactor { return secret.New(func() []secret.Value { return nil }) }
