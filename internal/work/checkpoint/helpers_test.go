//go:build unix

package checkpoint_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

var limits = checkpoint.Limits{File: 20 << 20, Total: 1 << 30, Age: 14 * 24 * time.Hour}

// project is a folder in which the session "s" works.
type project struct {
	t      gittest.T
	root   string
	limits checkpoint.Limits
}

func newProject(t testing.TB, committed ...string) *project {
	return &project{t, gittest.New(t, committed...), limits}
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// store opens the store anew, as each process does.
func (p *project) store() *checkpoint.Store {
	s, err := checkpoint.Open(p.limits)
	p.must(err)
	return s
}

func (p *project) write(files ...string) { gittest.Write(p.t, p.root, files...) }

func (p *project) path(rel string) string { return filepath.Join(p.root, rel) }

func (p *project) sh(script string) {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = p.root
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (p *project) saveAs(req checkpoint.Request) *checkpoint.Checkpoint {
	p.t.Helper()
	req.Root = p.root
	c, err := p.store().Save(context.Background(), req)
	p.must(err)
	return c
}

func (p *project) save(kind checkpoint.Kind, paths ...string) *checkpoint.Checkpoint {
	p.t.Helper()
	return p.saveAs(checkpoint.Request{Kind: kind, Session: "s", Paths: paths, Only: kind == checkpoint.Edit})
}

func (p *project) history() *checkpoint.History {
	h, err := p.store().History(context.Background(), p.root)
	p.must(err)
	return h
}

// restore restores a checkpoint, or with nil the latest loss, and returns the problems.
func (p *project) restore(from *checkpoint.Checkpoint, paths ...string) (backup *checkpoint.Checkpoint, problems []string) {
	p.t.Helper()
	ctx, h := context.Background(), p.history()
	var err error
	var plan *checkpoint.Plan
	if from == nil {
		plans := h.PlanLatest(ctx, nil)
		if len(plans) == 0 {
			return nil, nil
		}
		plan = plans[0]
	} else {
		from, h, err = h.ByID(ctx, from.ID())
		p.must(err)
		plan = h.Plan(ctx, from, paths, false)
	}
	backup, err = plan.Restore(ctx, "undo")
	p.must(err)
	for _, step := range plan.Steps {
		if step.Problem != nil {
			problems = append(problems, step.Path+": "+step.Problem.Error())
		}
	}
	return backup, problems
}

func (p *project) wantFile(rel, want string) {
	p.t.Helper()
	if got, err := os.ReadFile(p.path(rel)); err != nil || string(got) != want {
		p.t.Fatalf("%s holds %.80q, want %.80q (%v)", rel, got, want, err)
	}
}

// describe lists files, each with why it was left out.
func describe(files []checkpoint.File) string {
	var words []string
	for _, f := range files {
		words = append(words, strings.TrimSuffix(f.Path+":"+string(f.Gap), ":"))
	}
	slices.Sort(words)
	return strings.Join(words, " ")
}

// contents returns the mode and content of each file under dir, outside .git.
func contents(t gittest.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if target, err := os.Readlink(path); err == nil {
			files[path[len(dir)+1:]] = "link to " + target
			return nil
		}
		data, err := os.ReadFile(path)
		files[path[len(dir)+1:]] = fmt.Sprintf("%v %s", info.Mode(), data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func storeDir(t gittest.T) string {
	dir, err := state.Path("checkpoints", "v1")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// stored returns the bytes in the store.
func (p *project) stored() (size int64) {
	p.must(filepath.Walk(storeDir(p.t), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}
