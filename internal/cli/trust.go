package cli

import "github.com/snaphook/snaphook/internal/trust"

// hooksGrant returns the Claude Code hooks that the project brings to a
// session started in dir. They may run once the grant is approved.
func hooksGrant(dir string) (trust.Grant, error) {
	return trust.Grant{Subject: trust.Hooks, Repo: dir, Items: []trust.Item{{Text: "not read yet"}}}, nil
}
