package journal

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/secret/secrettest"
	"github.com/snaphook/snaphook/internal/state"
)

// start makes a log whose current file holds text, and returns that file.
func start(t testing.TB, text string) string {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	dir, _ := Dir()
	path := filepath.Join(dir, currentName)
	if err := state.WriteFile(path, []byte(text)); err != nil {
		t.Fatal(err)
	}
	return path
}

func add(t testing.TB, e Entry) {
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	if err := Append(t.Context(), nil, e); err != nil {
		t.Error(err)
	}
}

func read(t testing.TB, f Filter) []Entry {
	var entries []Entry
	for e, err := range Backward(f) {
		if err != nil {
			t.Fatal(err)
		}
		entries = append(entries, e)
	}
	slices.Reverse(entries)
	return entries
}

func TestVersion1(t *testing.T) {
	sample, _ := os.ReadFile("testdata/v1.jsonl")
	start(t, string(sample))
	entries := read(t, Filter{})
	for field, value := range reflect.ValueOf(entries[0]).Fields() {
		if value.IsZero() {
			t.Errorf("the sample lacks %s", field.Name)
		}
	}
	path := start(t, "")
	if err := Append(t.Context(), nil, entries...); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(path); string(got) != string(sample) {
		t.Errorf("written again, it is\n%s", got)
	}
}

func TestDamageIsPassedOver(t *testing.T) {
	start(t, "junk\n"+strings.Repeat("\x00", 200_000)+"\n"+`{"v":2,"id":"new","more":{"v":1}}`+"\n"+`{"v":1,"id":"ha`)
	add(t, Entry{ID: "whole"})
	if got := read(t, Filter{}); len(got) != 2 || got[0].ID != "new" || got[1].ID != "whole" {
		t.Errorf("read %+v", got)
	}
}

func TestNoCredentialIsLogged(t *testing.T) {
	path := start(t, "")
	token := secrettest.Token()
	list := []string{token}
	add(t, Entry{
		Command: strings.Repeat(token+" ", 9999), Paths: list, Message: token, Details: list,
		Findings: []guard.Finding{{Command: token, Path: token, Problem: token, Lost: list, Advice: token}},
	})
	if got, _ := os.ReadFile(path); strings.Contains(string(got), token[:5]) || len(got) > 2*maxText || len(read(t, Filter{})) != 1 {
		t.Errorf("logged %s", got)
	}
}

func TestManyWritersAcrossRotations(t *testing.T) {
	const writers, each = 50, 50
	start(t, "")
	tail, _ := End()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	followed := map[string]int{}
	var all sync.WaitGroup
	all.Go(func() {
		_ = tail.Follow(ctx, Filter{}, func(e Entry) {
			if followed[e.ID]++; len(followed) == writers*each {
				stop()
			}
		})
	})
	for w := range writers {
		all.Go(func() {
			for i := range each {
				add(t, Entry{ID: strconv.Itoa(w*each + i), Dir: strings.Repeat("x", 4000)})
			}
		})
	}
	all.Wait()
	stop()
	if paths, _ := files(); len(paths) != 3 || len(read(t, Filter{})) != writers*each || len(followed) != writers*each {
		t.Errorf("%d entries in %v, %d followed", len(read(t, Filter{})), paths, len(followed))
	}
}

func TestBounds(t *testing.T) {
	path := start(t, "")
	for range 7 {
		add(t, Entry{ID: "a"})
		if err := os.Truncate(path, fileSize); err != nil {
			t.Fatal(err)
		}
		add(t, Entry{ID: "b"})
	}
	if paths, _ := files(); len(paths) != keptSize/fileSize {
		t.Errorf("kept %v", paths)
	}

	add(t, Entry{ID: "old", Time: time.Now().Add(-fileAge - time.Hour)})
	if err := Tidy(t.Context()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err == nil || len(read(t, Filter{ID: "old"})) != 1 {
		t.Error("an old file was not set aside")
	}
}

func BenchmarkFullLog(b *testing.B) {
	start(b, "")
	for i := range (keptSize + fileSize - 1<<20) / 250 {
		add(b, Entry{ID: strconv.Itoa(1e7 + i), Session: "s", Dir: strings.Repeat("/dir", 30), Hook: "log", Verdict: Pass, Command: "go test ./..."})
	}
	for b.Loop() {
		read(b, Filter{ID: "abcdef12"})
	}
}
