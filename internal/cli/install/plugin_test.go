package install

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/settings"
)

var update = flag.Bool("update", false, "rewrite the plugin's hooks")

// TestPlugin holds the plugin to the registry from which install derives.
func TestPlugin(t *testing.T) {
	const path = "../../../plugin/hooks/hooks.json"
	f := parse(t, agent.Claude, "")
	f.scope = settings.Plugin
	f.register(registrations(agent.Claude, f.target("", false)))
	if *update {
		if err := os.WriteFile(path, f.bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, f.bytes()) {
		t.Errorf("%s is out of date (%v); run `make plugin`", path, err)
	}
}
