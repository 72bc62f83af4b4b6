//go:build unix

package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestOthersHooks runs testdata/hooks/*.txtar: projects with hooks of their own,
// and what list, fire, test and doctor must say of them.
func TestOthersHooks(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/hooks",
		RequireExplicitExec: true,
		Setup:               setup,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":  status,
			"event":   event,
			"capture": capture,
		},
	})
}
