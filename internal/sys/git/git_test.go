//go:build unix

package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func find(t *testing.T, dir string) Repo {
	t.Helper()
	r, ok := Find(dir)
	if !ok {
		t.Fatalf("no repository at %s", dir)
	}
	return r
}

func status(t *testing.T, r Repo, paths ...string) (Status, []string) {
	t.Helper()
	s, err := r.Status(t.Context(), paths...)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, e := range s.Entries {
		lines = append(lines, string(e.Index)+string(e.Worktree)+" "+e.Path)
	}
	return s, lines
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFind(t *testing.T) {
	dir := gittest.New(t, "a/b/c", "")
	linked := filepath.Join(t.TempDir(), "linked")
	gittest.Run(t, dir, "worktree", "add", "-qb", "topic/x", linked)
	must(t, os.Mkdir(filepath.Join(dir, "a/.git"), 0o755)) // empty, so no repository

	main := find(t, filepath.Join(dir, "a/b/absent"))
	if main.Root != dir || main.CommonDir != main.GitDir || main.Branch() != "main" {
		t.Errorf("main worktree: %+v on %q", main, main.Branch())
	}
	if r := find(t, linked); r.Root != linked || r.CommonDir != main.GitDir || r.Branch() != "topic/x" {
		t.Errorf("linked worktree: %+v on %q", r, r.Branch())
	}
	gittest.Run(t, dir, "checkout", "-q", "--detach")
	if b := main.Branch(); b != "" {
		t.Errorf("detached HEAD is on %q", b)
	}

	piped := t.TempDir()
	must(t, syscall.Mkfifo(filepath.Join(piped, ".git"), 0o600))
	if r, ok := At(piped); ok {
		t.Errorf("a named pipe is the repository %+v", r)
	}
}

func TestStatus(t *testing.T) {
	dir := gittest.New(t, ".gitignore", "out/\n*.db\n", "edit me", "1", "old", "moved text", "gone", "2")
	gittest.Run(t, dir, "branch", "base")
	gittest.Run(t, dir, "branch", "-u", "base")
	gittest.Commit(t, dir)
	gittest.Run(t, dir, "mv", "old", "new")
	must(t, os.Remove(filepath.Join(dir, "gone")))
	gittest.Write(t, dir, "edit me", "changed", "d/*", "", "d/x\ny", "", "out/a/b", "", "a.db", "")
	t.Setenv("GIT_DIR", t.TempDir())
	t.Setenv("GIT_INDEX_FILE", filepath.Join(t.TempDir(), "index"))

	r := find(t, dir)
	s, got := status(t, r)
	if want := []string{".M edit me", ".D gone", "R. new", "?? d/*", "?? d/x\ny", "!! a.db", "!! out/"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if len(s.Head) != 40 || s.Branch != "main" || s.Upstream != "base" || s.Ahead != 1 || s.Behind != 0 {
		t.Errorf("headers: %+v", s)
	}
	if _, got := status(t, r, "d/*", filepath.Join(dir, "gone")); !slices.Equal(got, []string{".D gone", "?? d/*"}) {
		t.Errorf("literal paths: %q", got)
	}
	if out, err := r.In(filepath.Join(dir, "d")).Output(t.Context(), "ls-files", "--", "../e*"); string(out) != "../edit me\n" {
		t.Errorf("pathspec: %q, %v", out, err)
	}
	if _, err := r.Output(t.Context(), "rev-parse", "--verify", "absent"); !errors.As(err, new(*ExitError)) {
		t.Errorf("a failure gives %v", err)
	}
}

// Each setting is first shown to make plain git run the program.
func TestRepositoryRunsNothing(t *testing.T) {
	for _, tt := range []struct{ name, file, config, command string }{
		{"fsmonitor", "config", "[core]\nfsmonitor = PROG", "status"},
		{"filter", "config", "[FILTER \"a.b\"]\nclean = PROG\nrequired", "status"},
		{"filter with an = in its name", "config", "[filter \"x=y\"]\nclean = PROG", "status"},
		{"process filter", "config", "[filter \"a.b\"]\nprocess = PROG", "status"},
		{"included filter", "included", "[filter \"a.b\"]\nclean = PROG", "status"},
		{"worktree filter", "config.worktree", "[filter \"a.b\"]\nclean = PROG", "status"},
		{"submodule filter", "../sub/.git/config", "[filter \"a.b\"]\nclean = PROG", "status"},
		{"hook", "config", "[core]\nhooksPath = .git", "status"},
		{"textconv", "config", "[diff \"d\"]\ntextconv = PROG", "show"},
		{"external diff", "config", "[diff]\nexternal = PROG", "diff"},
		{"signature", "config", "[log]\nshowSignature\n[gpg]\nprogram = PROG", "log"},
		{"pretty", "config", "[format]\npretty = %G?\n[gpg]\nprogram = PROG", "log"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			files := []string{".gitattributes", "* filter=a.b diff=d\nodd filter=x=y\n", "file", "1", "touched", "1", "odd", "1"}
			dir := gittest.New(t, files...)
			sub := filepath.Join(dir, "sub")
			gittest.Write(t, sub, files...)
			gittest.Run(t, sub, "init", "-q")
			gittest.Commit(t, sub)
			gittest.Run(t, dir, "add", "sub")
			gittest.Write(t, dir, ".git/signed", "tree "+gittest.Run(t, dir, "write-tree")+
				"\nauthor T <t> 1 +0000\ncommitter T <t> 1 +0000\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\nSigned\n")
			gittest.Run(t, dir, "update-ref", "HEAD", gittest.Run(t, dir, "hash-object", "-wt", "commit", ".git/signed"))
			gittest.Run(t, dir, "config", "extensions.worktreeConfig", "true")
			if tt.file == "included" {
				gittest.Run(t, dir, "config", "include.path", "included")
			}
			gittest.Write(t, dir, "file", "2", "odd", "2", "sub/file", "2")
			must(t, os.Chtimes(filepath.Join(dir, "touched"), time.Time{}, time.Unix(1e9, 0)))

			mark, prog := filepath.Join(t.TempDir(), "ran"), filepath.Join(dir, ".git", "post-index-change")
			must(t, os.WriteFile(prog, []byte("#!/bin/sh\n: >"+mark+"\n"), 0o755))
			config := filepath.Join(dir, ".git", tt.file)
			old, _ := os.ReadFile(config)
			must(t, os.WriteFile(config, append(old, strings.ReplaceAll(tt.config, "PROG", "'"+prog+"'")+"\n"...), 0o644))
			if tt.command == "log" { // gpg.program is no shell line
				gittest.Run(t, dir, "config", "gpg.program", prog)
			}

			_, err := find(t, dir).Output(t.Context(), tt.command)
			if refused := strings.Contains(tt.config, "x=y"); refused != (err != nil) {
				t.Errorf("got the error %v", err)
			}
			if _, err := os.Stat(mark); err == nil {
				t.Fatal("the repository's program ran")
			}
			_ = exec.Command("git", "-C", dir, tt.command).Run()
			if _, err := os.Stat(mark); err != nil {
				t.Error("plain git does not run it either")
			}
		})
	}
}

func TestHangingGitIsEnded(t *testing.T) {
	r := find(t, gittest.New(t))
	bin := t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\nsleep 600\n"), 0o755))
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	ctx, cancel := context.WithTimeout(t.Context(), 2*fairTime)
	defer cancel()
	if _, err := r.Status(ctx); !errors.Is(err, ErrHangs) {
		t.Errorf("got %v", err)
	}
	ctx, cancel = context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	if _, err := r.Status(ctx); !errors.Is(err, ErrHangs) || ctx.Err() != nil {
		t.Errorf("it was waited for again: %v", err)
	}
}

func FuzzParseStatus(f *testing.F) {
	f.Add("# branch.ab +1 -2\x002 R. N... 100644 100644 100644 a b R100 new\x00old\x00? a b\x00")
	f.Fuzz(func(t *testing.T, out string) {
		s, _ := parseStatus(out)
		for _, e := range s.Entries {
			if !strings.Contains(out, e.Path) {
				t.Errorf("made up the path %q", e.Path)
			}
		}
	})
}
