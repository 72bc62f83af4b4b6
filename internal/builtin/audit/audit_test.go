package audit

import (
	"os"
	"path/filepath"
	"testing"
)

// No file differs from itself, however the maps in it happen to be ordered.
func FuzzRead(f *testing.F) {
	f.Add(`{"env": {"A": "1", "B": "2"}, "hooks": {"Stop": [{"hooks": [{"type": "http", "url": "http://a@b/c", "headers": {"A": "1", "B": "2"}}]}]}}`)
	f.Add("---\nallowed-tools:\n  - Bash\nhooks:\n  command: x\n---\n!`date`")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"settings.json", "SKILL.md"} {
			path := filepath.Join(dir, name)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if changes := Read(path, nil).Changes(Read(path, nil)); len(changes) > 0 {
				t.Errorf("%s: %q", name, changes)
			}
		}
	})
}

func TestChangingAnotherHookTurnsNothingOff(t *testing.T) {
	runs := func(command string) Facts {
		r := reader{Facts: Facts{Values: map[string]Fact{}}}
		r.settings("settings.json", []byte(`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "`+command+`"}]}]}}`))
		return r.Facts
	}
	for before, off := range map[string]bool{"report --token abc": false, "snaphook gate": false, "/bin/snaphook-handler": true} {
		if how := runs("true").TurnsHooksOff(runs(before)); (how != "") != off {
			t.Errorf("replacing %s: %q", before, how)
		}
	}
}
