// Package replay judges the tool calls in Claude Code's transcripts by today's
// rules. It streams, so its memory does not grow with the transcripts.
package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
)

// Options say which calls to judge.
type Options struct {
	Since    time.Time
	Project  string // a project's root; empty for all
	Progress func(read int64)
}

// Report is what the guard would have done.
type Report struct {
	Transcripts int      `json:"transcripts"`
	Calls       int      `json:"calls"`
	Stopped     int      `json:"stopped"`
	Homeless    int      `json:"in_missing_folders"` // calls whose folder no longer exists
	Unreadable  int      `json:"unreadable_lines"`
	Rules       []*Group `json:"rules"` // the most frequent first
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

// What is remembered. A full table is emptied, which costs only repeated work.
const (
	maxSeen     = 1 << 19
	maxVerdicts = 1 << 17
	maxFolders  = 1 << 10
	maxExamples = 200
)

type run struct {
	Options
	seed maphash.Seed

	mu       sync.Mutex
	report   Report
	seen     map[uint64]struct{}       // a resumed or forked session repeats earlier lines
	verdicts map[uint64]*guard.Finding // nil for a pass
	folders  map[string]folder
}

type folder struct {
	config *config.Config
	gone   bool
}

// Run judges the calls in some transcripts. Beside the report, an error names
// those that could not be read.
func Run(ctx context.Context, files []File, o Options) (Report, error) {
	r := &run{
		Options: o, seed: maphash.MakeSeed(),
		seen: map[uint64]struct{}{}, verdicts: map[uint64]*guard.Finding{}, folders: map[string]folder{},
	}
	batches := make(chan []byte)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			for batch := range batches {
				for line := range bytes.Lines(batch) {
					r.line(ctx, line)
				}
			}
		})
	}
	in := reader{in: bufio.NewReaderSize(nil, maxLine), batches: batches, progress: o.Progress}
	var errs []error
	for _, file := range files {
		errs = append(errs, in.file(file.Path))
	}
	in.flush()
	close(batches)
	workers.Wait()

	r.report.Transcripts = len(files)
	slices.SortFunc(r.report.Rules, func(a, b *Group) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule), cmp.Compare(b.Verdict, a.Verdict))
	})
	for _, g := range r.report.Rules {
		slices.SortFunc(g.Examples, func(a, b *Example) int {
			return cmp.Or(b.Count-a.Count, b.Last.Compare(a.Last), cmp.Compare(a.Call, b.Call))
		})
	}
	return r.report, errors.Join(errs...)
}

// record is a line of a transcript that holds a message from the model.
type record struct {
	Dir     string    `json:"cwd"`
	Session string    `json:"sessionId"`
	Time    time.Time `json:"timestamp"`
	Message struct {
		Content []block `json:"content"`
	} `json:"message"`
}

type block struct {
	Type  string         `json:"type"`
	ID    string         `json:"id"`
	Name  string         `json:"name"`
	Input jsontext.Value `json:"input"`
}

func (r *run) line(ctx context.Context, line []byte) {
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
		return
	}
	var rec record
	err := json.Unmarshal(line, &rec, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if _, damaged := errors.AsType[*jsontext.SyntacticError](err); damaged {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.report.Unreadable++
		return
	}
	for _, b := range rec.Message.Content {
		if b.Type == "tool_use" && !rec.Time.Before(r.Since) {
			r.call(ctx, &rec, b)
		}
	}
}

func (r *run) call(ctx context.Context, rec *record, b block) {
	where := r.folder(rec.Dir)
	call, err := agent.ClaudeCall(b.Name, string(b.Input), cmp.Or(rec.Dir, where.config.Root))
	if err != nil || r.Project != "" && where.config.Root != r.Project {
		return // the client, too, refuses a call with faulty input
	}
	same := maphash.Comparable(r.seed, [...]string{call.Dir, call.Name, cmp.Or(call.Command, string(b.Input))})
	this := maphash.Comparable(r.seed, [...]uint64{same, maphash.String(r.seed, b.ID), uint64(rec.Time.UnixNano())})

	r.mu.Lock()
	defer r.mu.Unlock()
	if _, repeated := r.seen[this]; repeated {
		return
	}
	remember(r.seen, maxSeen, this, struct{}{})
	finding, known := r.verdicts[same]
	if !known {
		r.mu.Unlock()
		finding = judge(ctx, where.config, call)
		r.mu.Lock()
		remember(r.verdicts, maxVerdicts, same, finding)
	}
	r.report.Calls++
	if where.gone {
		r.report.Homeless++
	}
	if finding != nil {
		r.report.add(finding, call.Dir, rec)
	}
}

// judge returns the gravest finding, redacted, with Command set to describe the call.
func judge(ctx context.Context, c *config.Config, call tool.Call) *guard.Finding {
	ctx, cancel := context.WithTimeout(ctx, builtin.DefaultLimit)
	defer cancel()
	result := builtin.Judge(ctx, c, call)
	if result.Verdict == guard.Pass {
		return nil
	}
	f := result.Findings[0]
	text := cmp.Or(call.Command, strings.Join(append([]string{call.Name}, call.Paths...), " "))
	if len(text) > 200 {
		text = cmp.Or(f.Command, text)
	}
	return &guard.Finding{Rule: f.Rule, Verdict: f.Verdict, OnDisk: f.OnDisk, Command: secret.Excerpt(text, 300), Problem: secret.Excerpt(f.Problem, 200)}
}

func (r *run) folder(dir string) folder {
	r.mu.Lock()
	defer r.mu.Unlock()
	f, ok := r.folders[dir]
	if !ok {
		here, _ := os.Getwd()
		_, err := os.Stat(cmp.Or(dir, here))
		f = folder{config.Peek(cmp.Or(dir, here)), err != nil}
		remember(r.folders, maxFolders, dir, f)
	}
	return f
}

func remember[K comparable, V any](table map[K]V, limit int, key K, value V) {
	if len(table) >= limit {
		clear(table)
	}
	table[key] = value
}

func (r *Report) add(f *guard.Finding, dir string, rec *record) {
	r.Stopped++
	i := slices.IndexFunc(r.Rules, func(g *Group) bool { return g.Rule == f.Rule && g.Verdict == f.Verdict })
	if i < 0 {
		i, r.Rules = len(r.Rules), append(r.Rules, &Group{Rule: f.Rule, Verdict: f.Verdict})
	}
	g := r.Rules[i]
	g.Count++
	if f.OnDisk {
		g.OnDisk++
	}

	i = slices.IndexFunc(g.Examples, func(e *Example) bool { return e.Call == f.Command && e.Dir == dir })
	if i < 0 && len(g.Examples) == maxExamples {
		return
	} else if i < 0 {
		i, g.Examples = len(g.Examples), append(g.Examples, &Example{Call: f.Command, Dir: dir, Problem: f.Problem, OnDisk: f.OnDisk})
	}
	e := g.Examples[i]
	if e.Count++; !rec.Time.Before(e.Last) {
		e.Last, e.Session = rec.Time, rec.Session
	}
}
