package builtin

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestEachHookIsDocumentedAndCanBeSwitchedOff(t *testing.T) {
	gittest.Isolate(t)
	page, err := os.ReadFile("../../docs/hooks.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range Hooks {
		gittest.Write(t, os.Getenv("HOME"), ".config/snaphook/config.toml", fmt.Sprintf("off = [%q]", h.Name))
		if c := config.Peek(t.TempDir()); c.On(h.Name) {
			t.Errorf("%s stays on: %v", h.Name, c.Problems)
		}
		if !strings.Contains(string(page), "\n| [`"+h.Name+"`](") {
			t.Errorf("docs/hooks.md has no row for %s", h.Name)
		}
	}
}
