package main

import (
	"fmt"

	"github.com/snaphook/snaphook/internal/agent"
)

// trusted gives the project a configuration, and approves it.
func (w *world) trusted(config string) {
	w.write(".snaphook.toml", config)
	w.snaphook("trust", "--yes").run()
}

// teamCases time what a team's file makes an event do, on a small and a large
// input. Their commands do nothing, so the time is the handler's and a shell's.
var teamCases = []struct {
	name  string
	sizes [2]int
	setup func(w *world, n int) job
}{
	{"after Edit, %d gates", [2]int{1, 10}, func(w *world, n int) job {
		w.trusted(repeat(n, "[[gate]]\non = \"edit\"\nrun = \": %[1]d {files}\"\n"))
		return editEvent(w, agent.AfterTool)
	}},
	{"before a gated commit of %d files", [2]int{2, 2000}, func(w *world, n int) job {
		w.trusted("[[gate]]\non = \"commit\"\nrun = \"echo broken; false {files}\"\n")
		w.files("new", n)
		w.git("add", "new")
		j := claude.before(w, "git commit -m Add").wants("broken")
		j.tutorial = false
		j.before = func() { claude.event(w, agent.Prompt, object{"prompt": "Commit it"}).run() }
		return j
	}},
	{"start, context of %d bytes", [2]int{100, 200 * kb}, func(w *world, n int) job {
		w.write("status.md", source(n))
		w.trusted("[context]\nfiles = [\"status.md\"]\nrun = [\"cat status.md\"]\n")
		return claude.event(w, agent.SessionStart, object{"source": "startup", "session_id": fresh}).wants("Output of")
	}},
	{"notification by command, %d bytes", [2]int{40, 100 * kb}, func(w *world, n int) job {
		w.trusted("[notify]\nrun = \"true\"\n")
		return claude.event(w, agent.Notification, object{"notification_type": "permission_prompt", "message": source(n)})
	}},
	{"prompt with a note, %d bytes", [2]int{100, mb}, func(w *world, n int) job {
		w.trusted("[[rule]]\nprompt = '(?i)invoice'\nverdict = \"note\"\nmessage = \"Money is in cents.\"\n")
		return claude.event(w, agent.Prompt, object{"prompt": source(n) + "Invoice"}).wants("cents")
	}},
}

var _ = add(everyTeamCase()...)

func everyTeamCase() (all []benchmark) {
	for _, c := range teamCases {
		for _, n := range c.sizes {
			all = append(all, claude.inTurn(fmt.Sprintf(c.name, n), 0, func(w *world) job { return c.setup(w, n) }))
		}
	}
	return all
}
