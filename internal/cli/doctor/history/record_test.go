package history

import (
	"bytes"
	"os"
	"testing"
)

func FuzzDecode(f *testing.F) {
	session, err := os.ReadFile("../testdata/session.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for text := range bytes.Lines(session) {
		f.Add(bytes.TrimSpace(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if len(text) == 0 {
			return
		}
		if l, ok := decode(text); !ok && l.runs != nil {
			t.Errorf("an unreadable line gave %+v", l.runs)
		}
	})
}
