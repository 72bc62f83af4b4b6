//go:build unix

package checkpoint_test

import (
	"cmp"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// TestRestoresExactly builds random trees, destroys them in random ways and
// restores them. -rapid.checks and -rapid.seed make it try others.
func TestRestoresExactly(t *testing.T) {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.checks": "40", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if !given[name] {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	gittest.Isolate(t)
	names := []string{"a", "b.txt", "with space", "-dash", "new\nline", `quo"te`, `back\slash`, "ünï", "*", ":(top)x", " edge ", "\x1b[31m", "x.local", ".env"}
	if os.WriteFile(filepath.Join(t.TempDir(), "\xff"), nil, 0o600) == nil { // macOS refuses
		names = append(names, "not\xffutf8")
	}
	place := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "d/", "d/e f/", "data/"}).Draw(t, "dir") + rapid.SampledFrom(names).Draw(t, "name")
	})

	rapid.Check(t, func(rt *rapid.T) {
		p := &project{rt, fspath.Physical(t.TempDir()), limits}
		git := func(args ...string) {
			gittest.Run(rt, p.root, append([]string{"--literal-pathspecs"}, args...)...)
		}
		put := func(rel string) {
			p.must(os.RemoveAll(p.path(rel)))
			p.must(os.MkdirAll(filepath.Dir(p.path(rel)), 0o755))
			if rapid.IntRange(0, 5).Draw(rt, "link") == 5 {
				p.must(os.Symlink(rapid.SampledFrom([]string{"a", "..", "/absent", "d"}).Draw(rt, "target"), p.path(rel)))
				return
			}
			p.must(os.WriteFile(p.path(rel), rapid.SliceOf(rapid.Byte()).Draw(rt, "content"), 0o600))
			p.must(os.Chmod(p.path(rel), rapid.SampledFrom([]fs.FileMode{0o644, 0o755, 0o600, 0o444}).Draw(rt, "mode")))
		}
		existing := func() string {
			files := contents(rt, p.root)
			delete(files, ".gitignore")
			if len(files) == 0 {
				put("a")
				return "a"
			}
			return rapid.SampledFrom(slices.Sorted(maps.Keys(files))).Draw(rt, "file")
		}
		change := func(inGit bool) {
			switch rel, how := existing(), rapid.IntRange(0, 5).Draw(rt, "change"); {
			case how == 0:
				put(rel)
			case how == 1:
				p.must(os.Remove(p.path(rel)))
			case how == 2:
				to := p.path(place.Draw(rt, "to"))
				p.must(os.MkdirAll(filepath.Dir(to), 0o755))
				p.must(os.Rename(p.path(rel), to))
			case how == 3 && inGit:
				git("add", "-A")
			default:
				put(place.Draw(rt, "new"))
			}
		}

		setting := rapid.SampledFrom([]string{"committed", "committed", "committed", "no commits", "no git"}).Draw(rt, "setting")
		p.write(".gitignore", ".env\n*.local\ndata/\n")
		for _, rel := range rapid.SliceOfN(place, 0, 8).Draw(rt, "files") {
			put(rel)
		}
		if setting != "no git" {
			git("init", "-q", "--template=")
		}
		if setting == "committed" {
			gittest.Commit(rt, p.root)
		}
		for range rapid.IntRange(1, 10).Draw(rt, "changes") {
			change(setting != "no git")
		}
		want := contents(rt, p.root)
		c := p.save(checkpoint.Prompt)

		for range rapid.IntRange(1, 4).Draw(rt, "blows") {
			switch how := rapid.IntRange(0, 5).Draw(rt, "blow"); {
			case how == 0 && setting == "committed":
				git("reset", "-q", "--hard")
			case how == 1 && setting != "no git":
				git("clean", "-qfdx")
			case how == 2 && setting == "committed":
				git("stash", "-qa")
				git("stash", "clear")
				git("gc", "-q", "--prune=now")
			case how == 3:
				p.must(os.RemoveAll(p.path(rapid.SampledFrom([]string{"d", "data"}).Draw(rt, "folder"))))
			default:
				change(false)
			}
		}
		ruins := contents(rt, p.root)

		backup, problems := p.restore(c)
		if problems != nil {
			rt.Fatal(problems)
		}
		got := contents(rt, p.root)
		for rel := range maps.Keys(mergeMaps(want, ruins)) {
			is, was := got[rel], cmp.Or(want[rel], ruins[rel]) // what was made since stays
			if _, held := c.File(rel); !held && want[rel] != "" && is != "" && is[0] == '-' && was[0] == '-' {
				is, was = is[3:4]+is[10:], was[3:4]+was[10:] // of a committed file's mode git keeps one bit
			}
			if is != was {
				rt.Fatalf("%q is %q, want %q", rel, is, was)
			}
		}
		p.restore(backup)
		got = contents(rt, p.root)
		for rel, was := range ruins {
			if got[rel] != was {
				rt.Fatalf("after undoing the undo %q is %q, want %q", rel, got[rel], was)
			}
		}
	})
}

func mergeMaps(a, b map[string]string) map[string]string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

func TestNeverWritesThroughALink(t *testing.T) {
	p, outside := newProject(t), t.TempDir()
	gittest.Write(t, outside, "f", "theirs")
	p.write("d/f", "1", "hooks/config", "2", "f", "3", "was-a-file", "4")
	c := p.save(checkpoint.Prompt)
	p.sh(fmt.Sprintf("rm -r d hooks f was-a-file; ln -s %s d; ln -s .git hooks; ln -s %[1]s/f f", outside))
	p.write("was-a-file/new", "5")

	_, problems := p.restore(c)
	equal(t, "problems", len(problems), 3)
	p.wantFile("f", "3")
	p.wantFile("d/f", "theirs")
	p.wantFile("was-a-file/new", "5")
	gittest.Run(t, p.root, "status")
}

func TestDamageIsDetected(t *testing.T) {
	p := newProject(t)
	p.write("a", "good a", "b", "good b")
	c := p.save(checkpoint.Prompt)
	gittest.Write(t, storeDir(t), "objects/"+c.Files[0].Hash, "evil a")
	p.sh("echo now >a; rm b")
	_, problems := p.restore(c)
	equal(t, "problems", strings.Join(problems, ";"), "a: "+checkpoint.ErrDamaged.Error())
	p.wantFile("a", "now\n")
	p.wantFile("b", "good b")

	// Saving the same content again mends every checkpoint that holds it.
	p.write("a", "good a")
	p.save(checkpoint.Call)
	p.sh("rm a")
	p.restore(c)
	p.wantFile("a", "good a")
}

func TestSQLiteComesBackWithItsLog(t *testing.T) {
	const db = "SQLite format 3\x00"
	p := newProject(t, ".gitignore", "app.*\n")
	p.write("app.db", db+"1", "app.db-wal", "log 1", "app.db-shm", "index")
	open := p.save(checkpoint.Prompt)
	equal(t, "files", describe(open.Files), "app.db app.db-wal")
	equal(t, "flagged", open.Files[0].Live, true)

	p.write("app.db", db+"2")
	p.sh("rm app.db-*")
	closed := p.save(checkpoint.Prompt)
	equal(t, "flagged once closed", closed.Files[0].Live, false)

	p.restore(open, "app.db")
	p.wantFile("app.db", db+"1")
	p.wantFile("app.db-wal", "log 1")
	p.save(checkpoint.Stop)
	p.sh("rm app.db*")
	p.restore(nil)
	p.wantFile("app.db-wal", "log 1")

	p.restore(closed)
	p.wantFile("app.db", db+"2")
	p.wantFile("app.db-wal", "") // it would be replayed onto the wrong database
}
