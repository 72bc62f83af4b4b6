package state

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

func names(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func TestDraft(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	path := filepath.Join(dir, "file")
	if err := WriteFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	d, err := Create(dir)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = d.WriteString("new")
	d.Discard()
	if got, _ := ReadFile(path); string(got) != "old" || len(names(dir)) != 1 {
		t.Errorf("a discarded draft left %q in %v", got, names(dir))
	}
	for _, path := range []string{path, dir, filepath.Dir(dir)} {
		if info, _ := os.Stat(path); info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	first, err1 := LockShared(ended, path)
	second, err2 := LockShared(ended, path)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	if _, err := Lock(ended, path); !errors.Is(err, context.Canceled) {
		t.Fatalf("locked beside readers: %v", err)
	}
	time.AfterFunc(time.Millisecond, func() { _, _ = first.Close(), second.Close() })
	f, err := Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, err := LockShared(ended, path); err == nil {
		t.Fatal("shared beside a writer")
	}
}

func TestPrune(t *testing.T) {
	const day = 24 * time.Hour
	live := TempPrefix + "live"
	for limits, want := range map[Limits][]string{
		{}:                     {live, "a", "b", "c"},
		{Age: day + time.Hour}: {live, "a", "b"},
		{Count: 1}:             {live, "a"},
		{Bytes: 25}:            {live, "a", "b"},
		{Bytes: 1}:             {live, "a"},
	} {
		dir := t.TempDir()
		for name, age := range map[string]time.Duration{"a": time.Minute, "b": day, "c": 2 * day, live: 0, TempPrefix + "dead": day} {
			path, when := filepath.Join(dir, name), time.Now().Add(-age)
			if err := errors.Join(os.WriteFile(path, make([]byte, 10), 0o600), os.Chtimes(path, when, when)); err != nil {
				t.Fatal(err)
			}
		}
		if err := Prune(dir, limits); err != nil || !slices.Equal(names(dir), want) {
			t.Errorf("%+v left %v, error %v", limits, names(dir), err)
		}
	}
}
