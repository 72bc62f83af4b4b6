package replay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestLongLinesAndWindowsFiles(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	call := func(command string) string {
		return `{"message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"` + command + `"}}]}}`
	}
	long := strings.Repeat("x", 2*maxLine)
	text := "\ufeff" + strings.Join([]string{call("ls"), `{"result":"` + long + `"}`, call(long), call("git push -f")}, "\r\n")
	if err := os.WriteFile(filepath.Join(dir, "a.jsonl"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	files, _ := Find([]string{dir}, time.Time{})
	var read int64
	r, err := Run(t.Context(), files, Options{Progress: func(n int64) { read = n }})
	if err != nil || r.Calls != 2 || r.Stopped != 1 || r.Unreadable != 1 || read == 0 {
		t.Errorf("%+v after %d bytes, error %v", r, read, err)
	}
}
