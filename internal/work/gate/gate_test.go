//go:build unix

package gate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/gate"
)

func TestReasonHasTheUsefulEnd(t *testing.T) {
	token := "ghp_" + "R7kQ2mZx9LbV4nTc8WyH1dFs6JpA3uEg5Ko0"
	dir := t.TempDir()
	gittest.Write(t, dir, "out", strings.Repeat("noise\n", 1e5)+"10%\r\x1b[1;31mthe cause\x1b[0m "+token+"\r\n"+strings.Repeat("ok  \tpkg\n", 200))
	r := gate.Check{Gate: config.Gate{Run: "cat out; exit 3", Timeout: time.Minute}, Root: dir, Folder: "."}.Do(t.Context(), nil, nil)
	reason := gate.Summary([]gate.Result{r}, 1) + gate.Advice(dir, []gate.Result{r})
	if !strings.Contains(reason, "\nthe cause ") || !strings.Contains(reason, "exit status 3") ||
		strings.Contains(reason, token) || len(reason) > 2000 || !gate.IsReason(reason) {
		t.Error(reason)
	}
}
