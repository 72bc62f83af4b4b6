package replay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/state/transcript"
)

func TestLongLinesAndWindowsFiles(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	call := func(command string) string {
		return `{"message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"` + command + `"}}]}}`
	}
	long := strings.Repeat("x", 2*transcript.MaxLine)
	lines := []string{call("ls"), `{"result":"` + long + `"}`, call(long), call("cut off")[:20], "", call("git push -f")}
	text := "\ufeff" + strings.Join(lines, "\r\n")
	if err := os.WriteFile(filepath.Join(dir, "a.jsonl"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	files, _ := transcript.Find([]string{dir}, time.Time{})
	var read int64
	r, err := Run(t.Context(), files, Options{Progress: func(n int64) { read = n }})
	if err != nil || r.Calls != 2 || r.Stopped != 1 || r.Lines != 3 || read == 0 {
		t.Errorf("%+v after %d bytes, error %v", r, read, err)
	}
}

// FuzzRead reads a line as either agent's, and judges nothing.
func FuzzRead(f *testing.F) {
	f.Add(`{"data":{"message":{"message":{"content":[{"type":"tool_use","name":"Bash","input":{"command":"ls"}}]}}}}`)
	f.Add(`{"payload":{"type":"function_call","name":"shell","arguments":"{\"command\":[\"sh\",\"-c\",\"ls\"]}"}}`)
	f.Add(`{"payload":{"type":"item_completed","item":{"type":"CommandExecution","command":["ls"],"cwd":"file:///C:/a"}}}`)
	f.Fuzz(func(t *testing.T, line string) {
		var unread Unread
		if entries := claudeEntries("a.jsonl", []byte(line), &unread); unread.Lines > 0 && len(entries) > 0 {
			t.Errorf("a damaged line holds calls: %v", entries)
		}
		session := codexSession{reader: &reader{batches: make(chan batch, 1)}, called: map[string]bool{}}
		session.line([]byte(line))
	})
}
