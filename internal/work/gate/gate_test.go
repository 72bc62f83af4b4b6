//go:build unix

package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/gate"
)

func TestReasonHasTheUsefulEnd(t *testing.T) {
	token := "ghp_" + "R7kQ2mZx9LbV4nTc8WyH1dFs6JpA3uEg5Ko0"
	dir := t.TempDir()
	gittest.Write(t, dir, "out", strings.Repeat("noise\n", 1e5)+"10%\r\x1b[1;31mthe cause\x1b[0m "+token+"\r\n"+strings.Repeat("ok  \tpkg\n", 200))
	r := gate.Check{Gate: config.Gate{Run: "cat out; exit 3", Timeout: time.Minute}, Root: dir, Folder: "."}.Do(t.Context(), nil)
	reason := gate.Reason(dir, []gate.Result{r}, 1)
	if !strings.Contains(reason, "\nthe cause ") || !strings.Contains(reason, "exit status 3") ||
		strings.Contains(reason, token) || len(reason) > 2000 || !gate.IsReason(reason) {
		t.Error(reason)
	}
}

func TestChangeDuringTheChecksStaysDue(t *testing.T) {
	dir := gittest.New(t, "a", "")
	store, _ := checkpoint.Open(checkpoint.Limits{File: 1 << 20, Total: 1 << 20})
	event := func(during func()) *gate.Turn {
		now := store.Look(t.Context(), dir)
		return &gate.Turn{
			Session: "s", Root: dir, Store: store,
			Look: func(string) *checkpoint.Checkpoint { return now },
			Gates: func(string) []config.Gate {
				during()
				return []config.Gate{{Run: "true", Timeout: time.Minute}}
			},
		}
	}
	idle := func() {}
	write := func(name string) {
		if err := event(idle).Edit(dir, name, false); err != nil {
			t.Fatal(err)
		}
		gittest.Write(t, dir, name, "changed")
	}
	for i, step := range []struct {
		before, during func()
		checks         int
	}{
		{func() { write("a") }, func() { write("by-a-background-task") }, 1},
		{idle, idle, 1},
		{idle, idle, 0},
	} {
		if err := event(idle).Begin(); err != nil {
			t.Fatal(err)
		}
		step.before()
		if out, err := event(step.during).Stop(t.Context()); err != nil || len(out.Results) != step.checks {
			t.Errorf("turn %d: %+v, %v", i, out, err)
		}
	}
}
