package checkpoint

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state/session"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// Activity is a session's record of when its calls ran and what they were
// known to write. It is only appended to, since every such call pays for it.
type Activity session.Session

const (
	activityFile = "activity"
	maxTargets   = 200
)

// Begin notes a call that is about to write, and how its targets stand before
// it does. An opaque call may write anywhere.
func (a Activity) Begin(callID string, opaque bool, targets []string) error {
	record := fmt.Appendf(nil, "begin %d %t %q\n", time.Now().UnixNano(), opaque, callID)
	for _, abs := range targets[:min(len(targets), maxTargets)] {
		var f File
		if info, err := os.Lstat(abs); err != nil || !f.describe(info) {
			f = File{}
		}
		record = fmt.Appendf(record, "target %d %d %q\n", f.Size, f.ModTime, abs)
	}
	return a.add(record)
}

// End notes that a call has run.
func (a Activity) End(callID string) error {
	return a.add(fmt.Appendf(nil, "end %d %q\n", time.Now().UnixNano(), callID))
}

// Pause notes a prompt or a stop, at which no call is running.
func (a Activity) Pause(kind Kind) error {
	return a.add(fmt.Appendf(nil, "%s %d\n", kind, time.Now().UnixNano()))
}

func (a Activity) add(record []byte) error { return session.Session(a).Append(activityFile, record) }

// span is the time in which one call ran.
type span struct {
	from, to int64 // to is 0 while it runs
	opaque   bool
	targets  []File // with absolute paths, as they were before the call
}

type spans []span

// readActivity skips what it cannot read: a call that is not known owns nothing.
func readActivity(id string) spans {
	data, _ := session.Session(id).Read(activityFile)
	var all spans
	running := map[string]int{}
	for line := range strings.Lines(string(data)) {
		r := reader{rest: strings.TrimSuffix(line, "\n")}
		word, number := r.word(), r.integer()
		if r.bad {
			continue
		}
		last := len(all) - 1
		if word != "target" && last >= 0 && all[last].to == 0 {
			// Some agents report no end of a call that fails, and none reports
			// one that the user interrupts, who may then work for hours.
			all[last].to = number
			if word == string(Prompt) {
				all[last].to = all[last].from
			}
		}
		switch word {
		case "begin":
			opaque, _ := strconv.ParseBool(r.word())
			running[r.quoted()], all = len(all), append(all, span{from: number, opaque: opaque})
		case "target":
			if f := (File{Size: number, ModTime: r.integer(), Path: r.quoted()}); !r.bad && last >= 0 {
				all[last].targets = append(all[last].targets, f)
			}
		case "end":
			id := r.quoted()
			if i, ok := running[id]; ok {
				all[i].to = number
				delete(running, id)
			}
		case string(Prompt):
			clear(running)
		}
	}
	return all
}

func (all spans) targetsSince(t time.Time) []string {
	var paths []string
	for _, sp := range all {
		if sp.from >= t.UnixNano() {
			for _, f := range sp.targets {
				paths = append(paths, fspath.Place(f.Path))
			}
		}
	}
	return paths
}
