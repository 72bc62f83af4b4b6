package world

import (
	"path/filepath"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestBranchesDoNotSeeEachOthersRemovals(t *testing.T) {
	dir := t.TempDir()
	gittest.Write(t, dir, "a", "text")
	dir = filepath.ToSlash(dir)
	w := NewLocal(t.Context(), User{})
	exists := func() bool { return w.Find(dir, "a", NoFollow).Exists() }
	w.Branches(
		func() { w.Remove(w.Find(dir, "a", NoFollow)) },
		func() {
			if !exists() {
				t.Error("the second branch sees what the first did")
			}
		},
	)
	if exists() {
		t.Error("what comes after does not see what the first did")
	}
}

func TestHoldsEdit(t *testing.T) {
	for _, c := range []struct {
		text, before, after string
		want                bool
	}{
		{"x\na\nb\n", "a\n", "a\nb\n", true},
		{"a\r\nb\r\n", "a\n", "a\nb\n", true},
		{"a\n", "a\n", "a\nb\n", false},
		{"first line\nsecond line\nC\n", "", "first line\nsecond line\nc\n", true},
		{"{\n}\n", "", "{\nthe real work\n}\n", false},
		{"a\n", "a\n", "a\na\n", false},
		{"a\nx\n", "a\nb\n", "a\n", true},
		{"a\nb\n", "a\nb\n", "a\n", false},
		{"a\nb\n", "a\nb\n", "b\na\n", false},
	} {
		if got := holdsEdit(c.text, c.before, c.after); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
