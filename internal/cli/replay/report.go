package replay

import (
	"cmp"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/guard"
)

// Report is what the guard would have done.
type Report struct {
	Transcripts int `json:"transcripts"`
	Calls       int `json:"calls"`
	Stopped     int `json:"stopped"`
	Homeless    int `json:"in_missing_folders"` // calls whose folder no longer exists
	Unread
	Rules []*Group `json:"rules"` // the most frequent first
}

// Unread is what could not be judged.
type Unread struct {
	Lines   int      `json:"unreadable_lines"`   // damaged, or too long
	Calls   int      `json:"unreadable_calls"`   // whose input is faulty
	Scripts int      `json:"unreadable_scripts"` // Codex's, with no record of the tools that they called
	Files   []string `json:"unreadable_files"`   // neither Claude Code's nor Codex's
}

func (u *Unread) add(more Unread) {
	u.Lines += more.Lines
	u.Calls += more.Calls
	u.Scripts += more.Scripts
	u.Files = append(u.Files, more.Files...)
}

// Group is the calls that one rule would have stopped with one verdict.
type Group struct {
	Rule     string        `json:"rule"`
	Verdict  guard.Verdict `json:"verdict"`
	Count    int           `json:"count"`
	OnDisk   int           `json:"on_disk"`  // of Count, judged by files as they are now
	Examples []*Example    `json:"examples"` // the most frequent first
}

// Example is one call that would have been stopped, however often it was made.
type Example struct {
	Call    string    `json:"call"`
	Dir     string    `json:"dir"`
	Problem string    `json:"problem"`
	OnDisk  bool      `json:"on_disk"`
	Count   int       `json:"count"`
	Last    time.Time `json:"last"`
	Session string    `json:"session"` // of the last
}

const maxExamples = 200

func (r *Report) stop(o objection, e entry) {
	if o.Verdict != guard.Note { // a note is listed, but stops nothing
		r.Stopped++
	}
	g := r.group(o.Rule, o.Verdict)
	g.Count++
	if o.OnDisk {
		g.OnDisk++
	}
	i := slices.IndexFunc(g.Examples, func(x *Example) bool { return x.Call == o.Command && x.Dir == e.call.Dir })
	if i < 0 && len(g.Examples) == maxExamples {
		return
	}
	if i < 0 {
		i = len(g.Examples)
		first := Example{Call: o.Command, Dir: e.call.Dir, Problem: o.Problem, OnDisk: o.OnDisk}
		g.Examples = append(g.Examples, &first)
	}
	x := g.Examples[i]
	x.Count++
	if !e.time.Before(x.Last) {
		x.Last = e.time
		x.Session = e.session
	}
}

func (r *Report) group(rule string, verdict guard.Verdict) *Group {
	for _, g := range r.Rules {
		if g.Rule == rule && g.Verdict == verdict {
			return g
		}
	}
	g := &Group{Rule: rule, Verdict: verdict}
	r.Rules = append(r.Rules, g)
	return g
}

func (r *Report) sort() {
	slices.SortFunc(r.Rules, func(a, b *Group) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule), cmp.Compare(b.Verdict, a.Verdict))
	})
	for _, g := range r.Rules {
		slices.SortFunc(g.Examples, func(a, b *Example) int {
			return cmp.Or(b.Count-a.Count, b.Last.Compare(a.Last), cmp.Compare(a.Call, b.Call))
		})
	}
}
