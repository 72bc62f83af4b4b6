//go:build unix

package checkpoint_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

func many(p *project, dir string, n int) {
	p.write(dir+"/0", "x")
	for i := 1; i < n; i++ {
		p.must(os.Link(p.path(dir+"/0"), p.path(fmt.Sprint(dir, "/", i))))
	}
}

func TestWhatIsSaved(t *testing.T) {
	p := newProject(t, ".gitignore", ".env\n*.log\nnode_modules/\ndata/\ntmp/\nflood/\n", "clean", "1", "edited", "1")
	p.limits.File = 100
	p.write("edited", "2", "new/file", "", ".env", "A=1", "debug.log", "", "node_modules/a/b.js", "", "data/a/rows.csv", "",
		"tmp/dev.db", "", "tmp/junk", "", "big", strings.Repeat("x", 101), "inner/file", "")
	many(p, "flood", 20_001)
	many(p, "web/.venv/lib", 3)
	gittest.Run(t, p.path("inner"), "init", "-q")
	p.must(syscall.Mkfifo(p.path("data/pipe"), 0o600))

	before := contents(t, p.path(".git/refs"))
	index, _ := os.ReadFile(p.path(".git/index"))
	equal(t, "files", describe(p.save(checkpoint.Prompt).Files), ".env big:too-large data/a/rows.csv edited flood/:too-many "+
		"inner/:nested new/file node_modules/:build-output tmp/dev.db tmp/junk web/.venv/:build-output")
	p.wantFile(".git/index", string(index))
	equal(t, "refs untouched", maps.Equal(before, contents(t, p.path(".git/refs"))), true)

	// A file that a command names is saved, though its folder is too large.
	c := p.save(checkpoint.Call, "flood/1000")
	p.sh("rm flood/1000")
	p.restore(c, "flood/1000")
	p.wantFile("flood/1000", "x")

	p.must(filepath.WalkDir(storeDir(t), func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestHomeFolder(t *testing.T) {
	p := newProject(t)
	p.root = fspath.Physical(os.Getenv("HOME"))
	t.Setenv("HOME", p.root)
	p.write("notes/a.md", "", ".ssh/config", "", "code/app/.git/HEAD", "", "code/app/main.go", "")
	p.save(checkpoint.Prompt)
	equal(t, "files", describe(p.save(checkpoint.Prompt).Files), ".gitconfig .local/:personal .ssh/:personal code/app/:nested notes/a.md")
}

func TestOwnStateIsNeverSaved(t *testing.T) {
	p := newProject(t)
	link := filepath.Join(t.TempDir(), "link")
	p.must(os.Symlink(p.root, link))
	t.Setenv("XDG_STATE_HOME", link) // as when the home folder is a repository
	p.write("snaphook/sessions/s/roots", "", "notes", "")
	equal(t, "files", describe(p.save(checkpoint.Prompt).Files), "notes snaphook/:private")
}

func TestSubmoduleIsShownAsLeftOut(t *testing.T) {
	lib, p := newProject(t, "a", ""), newProject(t)
	p.sh("git -c protocol.file.allow=always submodule -q add " + lib.root + " 'third party'; git commit -qm add; echo >>'third party/a'")
	equal(t, "files", describe(p.save(checkpoint.Prompt).Files), "third party/:nested")
}

func TestOneCheckpointLeavesRoomForOthers(t *testing.T) {
	p := newProject(t, "tracked", "")
	p.limits.Total = 4 * 4096
	p.write("a", "1", "b", "2", "tracked", "3", "z", "4")
	equal(t, "files", describe(p.save(checkpoint.Call, "z").Files), "a:no-room b:no-room tracked z")
}

func TestChangeThatKeepsSizeAndTime(t *testing.T) {
	p := newProject(t)
	p.write("f", "one")
	time.Sleep(30 * time.Millisecond) // so that its stamp is trusted
	first := p.save(checkpoint.Prompt).Files[0]
	p.write("f", "two")
	p.must(os.Chtimes(p.path("f"), time.Time{}, time.Unix(0, first.ModTime)))
	time.Sleep(30 * time.Millisecond)
	equal(t, "same hash", p.save(checkpoint.Call).Files[0].Hash == first.Hash, false)
}

func TestBrokenGitSavesTheFolder(t *testing.T) {
	p := newProject(t, "clean", "1")
	p.write("new", "2")
	t.Setenv("PATH", "")
	c, err := p.store().Save(t.Context(), checkpoint.Request{Root: p.root, Kind: checkpoint.Prompt})
	equal(t, "an error", err != nil, true)
	equal(t, "files", describe(c.Files), "clean new")
}

func TestLongListsAreShared(t *testing.T) {
	p := newProject(t)
	many(p, "d", 3000)
	time.Sleep(30 * time.Millisecond)
	p.save(checkpoint.Prompt)
	first := p.stored()
	p.write("d/new", "")
	c := p.save(checkpoint.Call)
	second := p.stored()
	if grown := second - first; grown > first/2 {
		t.Errorf("one new file grew the store from %d to %d bytes", first, second)
	}
	p.must(p.store().Prune(t.Context()))
	loaded, err := p.store().Load(c.Ref)
	p.must(err)
	equal(t, "files", len(loaded.Files), 3001)
}

func BenchmarkSaveUnchanged(b *testing.B) {
	for _, n := range []int{20, 2_000, 20_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			p := newProject(b)
			for i := range n {
				p.write(fmt.Sprintf("d%d/f%d", i/100, i), fmt.Sprint(i))
			}
			time.Sleep(30 * time.Millisecond)
			p.save(checkpoint.Prompt)
			for b.Loop() {
				p.save(checkpoint.Call)
			}
		})
	}
}
