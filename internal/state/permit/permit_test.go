package permit

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

func TestStopsAndPermitsLapse(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		stop := Stop{Fingerprint: state.Name("a", "b"), Time: time.Now()}
		if err := Record("0a", stop); err != nil {
			t.Fatal(err)
		}
		for wait, want := range map[time.Duration]bool{Life - time.Second: true, Life + time.Second: false} {
			if _, err := stop.Grant(); err != nil {
				t.Fatal(err)
			}
			time.Sleep(wait)
			if Use(t.Context(), state.Name("ab", ""), "1") || Use(t.Context(), stop.Fingerprint, "1") != want {
				t.Errorf("wrong after %v", wait)
			}
		}
		if _, err := Find("0a"); err != nil {
			t.Error(err)
		}
		time.Sleep(StopLife)
		if _, err := Find("0a"); !errors.Is(err, ErrUnknown) {
			t.Errorf("a day later: %v", err)
		}
	})
}
