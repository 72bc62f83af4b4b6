package transcript_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/snaphook/snaphook/internal/state/transcript"
)

func scan(t *testing.T, text, clue string) (lines []string, tooLong int) {
	t.Helper()
	tooLong, err := transcript.Scan(iotest.HalfReader(strings.NewReader(text)), []byte(clue), func(line []byte) {
		lines = append(lines, string(line))
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines, tooLong
}

func TestScanOfLongLinesAndWindowsFiles(t *testing.T) {
	long := strings.Repeat("x", 2*transcript.MaxLine)
	large := "call " + long[:transcript.MaxLine/2]
	text := "\ufeff" + strings.Join([]string{"call 1", "output " + long, "call " + long, "", large, "a call, a call"}, "\r\n")
	lines, tooLong := scan(t, text, "call")
	if !slices.Equal(lines, []string{"call 1", large, "a call, a call"}) || tooLong != 1 {
		t.Errorf("got %.20q, and %d too long", lines, tooLong)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("a\nb a\n\nb", "a", uint16(30000))
	f.Add("a\r\nb", "", uint16(1))
	f.Fuzz(func(t *testing.T, part, clue string, times uint16) {
		if strings.Contains(clue, "\n") || len(part)*int(times) > 1<<20 {
			t.Skip()
		}
		text := "start" + strings.Repeat(part, int(times))
		var want []string
		for line := range strings.Lines(text) {
			if strings.Contains(line, clue) && strings.TrimSpace(line) != "" {
				want = append(want, strings.TrimSpace(line))
			}
		}
		if got, _ := scan(t, text, clue); !slices.Equal(got, want) {
			t.Errorf("got %d lines, want %d", len(got), len(want))
		}
	})
}

func TestFindGoesOnPastWhatIsMissing(t *testing.T) {
	dir := t.TempDir()
	subagents := filepath.Join(dir, "session", "subagents")
	if err := os.MkdirAll(subagents, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"agent.jsonl", "agent.json"} {
		if err := os.WriteFile(filepath.Join(subagents, name), []byte("{}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, err := transcript.Find([]string{filepath.Join(dir, "missing"), dir}, time.Time{})
	if len(files) != 1 || files[0].Size != 3 || err == nil {
		t.Errorf("got %v and the error %v", files, err)
	}
	if files, _ := transcript.Find([]string{dir}, time.Now().Add(time.Hour)); len(files) != 0 {
		t.Errorf("got %v from the future", files)
	}
}
