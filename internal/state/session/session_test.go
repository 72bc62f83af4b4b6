package session

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestNamesStayInside(t *testing.T) {
	base := t.TempDir()
	t.Setenv("XDG_STATE_HOME", base)
	for _, text := range []string{"", "..", "../../x", `a\b`, strings.Repeat("x", 999)} {
		path, _ := Session(text).Path(text)
		if filepath.Dir(filepath.Dir(path)) != filepath.Join(base, "snaphook", "sessions") {
			t.Errorf("%q leads to %s", text, path)
		}
	}
}

func TestOnce(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, base := range []string{t.TempDir(), filepath.Join(os.DevNull, "unwritable")} {
		t.Setenv("XDG_STATE_HOME", base)
		if a, b := Session("a"), Session("b"); !a.Once("k") || a.Once("k") || !a.Once("l") || !b.Once("k") {
			t.Errorf("wrong with state in %s", base)
		}
	}
}

func TestClaim(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	var last Claim
	for i, step := range []struct {
		Delivery
		first bool
	}{
		{Delivery{Fingerprint("call"), true, "user"}, true},
		{Delivery{Fingerprint("call"), true, "user"}, false},
		{Delivery{Fingerprint("stop"), false, "user"}, true},
		{Delivery{Fingerprint("stop"), false, "plugin"}, false},
		{Delivery{Fingerprint("stop"), false, "plugin"}, true}, // a second stop, with the copies in another order
		{Delivery{Fingerprint("stop"), false, "user"}, false},
		{Delivery{Fingerprint("stop"), false, "user"}, true},
	} {
		got, err := Session("s").Claim(t.Context(), step.Delivery)
		if err != nil || got.First != step.first || (got.ID != last.ID) != step.first || len(got.ID) != 8 {
			t.Errorf("step %d: %+v after %+v, error %v", i, got, last, err)
		}
		last = got
	}
}

func TestClaimsAreBoundedAndOutliveDamage(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	s := Session("s")
	if err := s.Write("claims", []byte(strings.Repeat("damage", 600))); err != nil {
		t.Fatal(err)
	}
	var won atomic.Int32
	for event := range 2 * maxClaims {
		var copies sync.WaitGroup
		for range 3 {
			copies.Go(func() {
				if c, _ := s.Claim(t.Context(), Delivery{Event: Fingerprint(strconv.Itoa(event)), Unique: true}); c.First {
					won.Add(1)
				}
			})
		}
		copies.Wait()
	}
	if data, _ := s.Read("claims"); won.Load() != 2*maxClaims || len(data) > maxClaims*recordSize {
		t.Errorf("%d claims won, %d bytes kept", won.Load(), len(data))
	}
}

// Some agents run the copies side by side, and deliver a look-alike while the first is still at work.
func TestClaimHoldsWhileItsWinnerRuns(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	s := Session("s")
	stop := Delivery{Event: Fingerprint("stop"), Copy: "user"}
	for _, tt := range []struct {
		name  string
		pid   int
		age   time.Duration
		first bool
	}{
		{"its winner runs", os.Getppid(), 0, false},
		{"its winner has ended", 0, 0, true},
		{"it is too old for that to be its winner", os.Getppid(), 2 * claimLife, true},
		{"it lies far in the future", os.Getppid(), -2 * claimLife, true},
	} {
		earlier := record{
			event: stop.Event, copies: uint64(uint16(hash(stop.Copy)) | 1),
			time: time.Now().Add(-tt.age).UnixNano(), pid: uint32(tt.pid),
		}
		if err := s.Write("claims", earlier.bytes()); err != nil {
			t.Fatal(err)
		}
		if got, err := s.Claim(t.Context(), stop); err != nil || got.First != tt.first {
			t.Errorf("%s: %+v, %v", tt.name, got, err)
		}
	}
}
