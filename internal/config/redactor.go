package config

import (
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/secret/known"
)

// Redactor returns a redactor that knows the credentials of the project and of
// the environment, with any further NAME=value. Keep it: its first use looks for
// the project's secret files.
func (c *Config) Redactor(variables ...string) *secret.Redactor {
	return known.Project{Root: c.Root, Secret: c.Policy.Secret, Variables: variables}.Redactor()
}
