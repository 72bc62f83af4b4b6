// Package replay judges the tool calls in the transcripts of Claude Code and
// Codex by today's rules. It streams, so its memory does not grow with them.
package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/snaphook/snaphook/internal/builtin"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state/transcript"
	"github.com/snaphook/snaphook/internal/sys/git"
)

// Options say which calls to judge.
type Options struct {
	Since    time.Time
	Project  string // a project's root; empty for all
	Progress func(read int64)
}

// What is remembered. A full table is emptied, which costs only repeated work.
const (
	maxSeen     = 1 << 19
	maxVerdicts = 1 << 17
	maxFolders  = 1 << 10
)

type run struct {
	Options
	seed maphash.Seed

	mu         sync.Mutex
	report     Report
	seen       map[uint64]struct{}    // a resumed or forked session repeats earlier lines
	objections map[uint64][]objection // nil for a pass
	folders    map[string]folder
}

type folder struct {
	config   *config.Config
	redactor *secret.Redactor
	gone     bool
}

// objection is a finding that may be shown, with Command set to describe the call.
type objection struct {
	guard.Finding
	migration bool      // it is about a migration that is pushed by now
	committed time.Time // when that was first committed
}

// Run judges the calls in some transcripts. Beside the report, an error names
// those that could not be read.
func Run(ctx context.Context, files []transcript.File, o Options) (Report, error) {
	r := &run{
		Options: o, seed: maphash.MakeSeed(),
		seen: map[uint64]struct{}{}, objections: map[uint64][]objection{}, folders: map[string]folder{},
	}
	batches := make(chan batch)
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			for b := range batches {
				r.batch(ctx, b)
			}
		})
	}
	in := reader{batches: batches, progress: o.Progress}
	var errs []error
	for _, file := range files {
		errs = append(errs, in.file(file.Path))
	}
	close(batches)
	workers.Wait()

	r.report.Transcripts = len(files) - len(in.unread.Files)
	r.report.add(in.unread)
	r.report.sort()
	return r.report, errors.Join(errs...)
}

func (r *run) batch(ctx context.Context, b batch) {
	var unread Unread
	for line := range bytes.Lines(b.lines) {
		b.entries = append(b.entries, claudeEntries(b.file, line, &unread)...)
	}
	for _, e := range b.entries {
		if !e.time.Before(r.Since) {
			r.entry(ctx, e)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.add(unread)
}

func (r *run) entry(ctx context.Context, e entry) {
	where := r.folder(e.call.Dir)
	if r.Project != "" && where.config.Root != r.Project {
		return
	}
	e.call.Dir = cmp.Or(e.call.Dir, where.config.Root)
	same := maphash.Comparable(r.seed, [...]string{e.call.Dir, e.call.Name, e.input})
	this := maphash.Comparable(r.seed, [...]uint64{same, maphash.String(r.seed, e.id), uint64(e.stamp)})

	r.mu.Lock()
	_, repeated := r.seen[this]
	remember(r.seen, maxSeen, this, struct{}{})
	objections, known := r.objections[same]
	r.mu.Unlock()
	if repeated {
		return
	}
	if !known {
		objections = judge(ctx, where, e.call)
	}
	gravest, stopped := e.gravest(objections)

	r.mu.Lock()
	defer r.mu.Unlock()
	remember(r.objections, maxVerdicts, same, objections)
	r.report.Calls++
	if where.gone {
		r.report.Homeless++
	}
	if stopped {
		r.report.stop(gravest, e)
	}
}

// gravest returns the first objection that would have held at the time. A
// migration that is pushed today was nothing of the kind while it was being written.
func (e entry) gravest(objections []objection) (objection, bool) {
	for _, o := range objections {
		wasNew := o.migration && (e.time.Before(o.committed) || e.call.Kind == tool.Write && e.created())
		if !wasNew {
			return o, true
		}
	}
	return objection{}, false
}

func judge(ctx context.Context, where folder, call tool.Call) []objection {
	ctx, cancel := context.WithTimeout(ctx, builtin.DefaultLimit)
	defer cancel()
	result := builtin.Judge(ctx, where.config, call)
	var objections []objection
	for _, f := range slices.Concat(result.Findings, result.Notes) {
		text := cmp.Or(call.Command, strings.Join(append([]string{call.Name}, call.Paths...), " "))
		if len(text) > 200 {
			text = cmp.Or(f.Command, text)
		}
		o := objection{migration: f.Rule == guard.MigrationRuleID, Finding: guard.Finding{
			Rule: f.Rule, Verdict: f.Verdict, OnDisk: f.OnDisk,
			Command: where.redactor.Excerpt(text, 300), Problem: where.redactor.Excerpt(f.Problem, 200),
		}}
		objections = append(objections, o)
		if !o.migration {
			break
		}
		objections[len(objections)-1].committed = firstCommitted(ctx, where.config.Root, f.Path)
	}
	return objections
}

func firstCommitted(ctx context.Context, project, path string) time.Time {
	path = filepath.Join(project, path)
	repo, ok := git.Find(filepath.Dir(path))
	rel, err := filepath.Rel(repo.Root, path)
	if !ok || err != nil {
		return time.Time{}
	}
	return repo.Added(ctx, filepath.ToSlash(rel))
}

func (r *run) folder(dir string) folder {
	r.mu.Lock()
	defer r.mu.Unlock()
	f, ok := r.folders[dir]
	if !ok {
		here, _ := os.Getwd()
		_, err := os.Stat(cmp.Or(dir, here))
		c := config.Peek(cmp.Or(dir, here))
		f = folder{config: c, redactor: c.Redactor(), gone: err != nil}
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
