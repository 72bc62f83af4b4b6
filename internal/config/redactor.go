package config

import (
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/secret/known"
)

// Redactor returns a redactor that knows the credentials of the project and of
// the environment. Keep it: its first use looks for the project's secret files.
func (c *Config) Redactor() *secret.Redactor {
	return known.Project{Root: c.Root, Secret: c.Policy.Secret}.Redactor()
}
