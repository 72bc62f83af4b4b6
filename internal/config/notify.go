package config

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state/trust"
)

var occasionNames = []string{"waiting", "done"}

// notify reads [notify]. Each key that it has replaces an earlier layer's.
func (l *layer) notify(n *node) {
	// The user's own command runs beside their file, where no project's code is within reach.
	command := Command{Dir: filepath.Dir(l.file), Origin: l.origin(n)}
	if l.ofProject() {
		command.Dir = l.Root
	}
	var occasions []string
	var after time.Duration
	sound := l.whole(n, func() {
		l.table(n, "notify")
		command.Line = strings.TrimSpace(l.text(n.get("run")))
		occasions = l.someOf(n.get("on"), "occasion to notify", occasionNames)
		if wait := n.get("after"); wait != nil && wait.text != "0s" {
			after = l.duration(wait)
		}
	})
	if !sound || len(n.kids) == 0 {
		return
	}
	l.set(n, change{
		Setting: Setting{Key: "notify", Value: inline(n, keys("notify")...)},
		effect:  trust.Runs,
		safe:    true,
		apply: func() {
			if n.get("run") != nil {
				l.Notify.Command = command
			}
			if n.get("on") != nil {
				l.Notify.Waiting = slices.Contains(occasions, "waiting")
				l.Notify.Done = slices.Contains(occasions, "done")
			}
			if n.get("after") != nil {
				l.Notify.After = after
			}
		},
	})
}
