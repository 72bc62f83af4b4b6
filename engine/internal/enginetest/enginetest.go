// Package enginetest sets up an engine for the tests of the engine and its runners.
package enginetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

// New returns an engine in an empty folder, which is also its home. Its one
// settings file has these handlers, written as JSON, under the event.
func New(t testing.TB, event hook.Name, handlers string) *engine.Engine {
	t.Helper()
	dir := t.TempDir()
	l := settings.Load(settings.Options{Dir: dir, Home: dir, ManagedDir: dir,
		Settings: `{"hooks": {"` + string(event) + `": [{"hooks": [` + handlers + `]}]}}`})
	if problems := l.Problems(); problems != nil {
		t.Fatal(problems)
	}
	return &engine.Engine{Settings: l, Env: []string{"PATH=" + os.Getenv("PATH")},
		Runners: map[settings.Type]engine.Runner{}}
}

// Write creates a file in the engine's folder.
func Write(t testing.TB, e *engine.Engine, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(e.Settings.Dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Push returns an event about the command "git push".
func Push() *hook.Event {
	return &hook.Event{Name: hook.PreToolUse, Tool: "Bash", ToolInput: []byte(`{"command":"git push"}`)}
}
