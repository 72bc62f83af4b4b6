//go:build e2e && linux

package systems_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hanwen/go-fuse/v2/fuse"
	"github.com/hanwen/go-fuse/v2/fuse/nodefs"
	"github.com/hanwen/go-fuse/v2/fuse/pathfs"
	"golang.org/x/text/unicode/norm"

	"github.com/snaphook/snaphook/e2e/harness"
)

// TestMacDisk runs the guard's and undo's tests with all of their files on a disk
// that keeps, but ignores, letter case and Unicode normalisation, as APFS does.
func TestMacDisk(t *testing.T) {
	disk := mountFolding(t)
	for _, c := range []struct {
		pkg   string
		tests []string // FUSE is slow, so those that make thousands of files are left out
	}{
		{portable, append(everydayTests, "TestConcurrentLogWrites", "TestFoldingDisk")},
		{"./internal/guard", []string{"TestLabelledCases", "TestSpellingsOfOneFile", "TestEarlierEffectsCount"}},
		{"./internal/work/checkpoint", []string{"TestRestoresExactly", "TestNeverWritesIntoGit", "TestNeverWritesThroughALink"}},
		{"./internal/work", []string{"TestNothingIsLost", "TestCommitsAndStashes", "TestUndoOfAPathGoesBackOneTurn"}},
	} {
		t.Run(filepath.Base(c.pkg), func(t *testing.T) {
			dir := filepath.Join(disk, filepath.Base(c.pkg))
			if err := os.CopyFS(dir, os.DirFS(filepath.Join(harness.Checkout(), c.pkg))); err != nil {
				t.Fatal(err)
			}
			// A shell enters the folder. With cmd.Dir, the child would wait for the disk while
			// this process, which serves it, may be waiting for the child to start.
			cmd := exec.Command("sh", "-c", `cd "$0" && exec "$@"`, dir,
				buildTests(t, c.pkg), "-test.v", "-test.short", "-test.run", strings.Join(c.tests, "|"))
			cmd.Env = []string{
				"PATH=" + os.Getenv("PATH"),
				"HOME=" + t.TempDir(),
				"TMPDIR=" + filepath.Join(disk, "tmp"),
				"SNAPHOOK_PROGRAMS=" + harness.Programs(t),
			}
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			expectPassed(t, string(out), c.tests...)
		})
	}
}

func mountFolding(t *testing.T) string {
	t.Helper()
	backing := t.TempDir()
	mount := t.TempDir()
	if err := os.Mkdir(filepath.Join(backing, "tmp"), 0o700); err != nil {
		t.Fatal(err)
	}
	disk := pathfs.NewPathNodeFs(foldingDisk{pathfs.NewLoopbackFileSystem(backing), backing}, nil)
	// The kernel may remember names but nothing about them, so a change shows under every spelling.
	connector := nodefs.NewFileSystemConnector(disk.Root(), &nodefs.Options{EntryTimeout: time.Second})
	server, err := fuse.NewServer(connector.RawFS(), mount, &fuse.MountOptions{DirectMount: true, DisableXAttrs: true})
	if err != nil {
		t.Fatalf("this test needs FUSE: %v", err)
	}
	go server.Serve()
	if err := server.WaitMount(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Unmount(); err != nil {
			t.Error(err)
		}
	})
	return mount
}

// foldingDisk shows a folder under every spelling of its names. It uses the library's
// older interface, the one that goes by path: the newer allows a folder only one name.
type foldingDisk struct {
	pathfs.FileSystem
	root string
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// stored returns a path with each part that exists spelled as it was created.
func (d foldingDisk) stored(path string) string {
	if _, err := os.Lstat(filepath.Join(d.root, path)); err == nil {
		return path
	}
	dir := d.stored(filepath.Dir(path))
	name := filepath.Base(path)
	entries, _ := os.ReadDir(filepath.Join(d.root, dir)) // with none, the name is new
	for _, entry := range entries {
		if fold(entry.Name()) == fold(name) {
			name = entry.Name()
		}
	}
	return filepath.Join(dir, name)
}

func (d foldingDisk) Rename(from, to string, c *fuse.Context) fuse.Status {
	from = d.stored(from)
	if target := d.stored(to); target != from {
		return d.FileSystem.Rename(from, target, c)
	}
	return d.FileSystem.Rename(from, filepath.Join(filepath.Dir(from), filepath.Base(to)), c)
}

func (d foldingDisk) GetAttr(path string, c *fuse.Context) (*fuse.Attr, fuse.Status) {
	return d.FileSystem.GetAttr(d.stored(path), c)
}

func (d foldingDisk) Chmod(path string, mode uint32, c *fuse.Context) fuse.Status {
	return d.FileSystem.Chmod(d.stored(path), mode, c)
}

func (d foldingDisk) Utimens(path string, accessed, modified *time.Time, c *fuse.Context) fuse.Status {
	return d.FileSystem.Utimens(d.stored(path), accessed, modified, c)
}

func (d foldingDisk) Truncate(path string, size uint64, c *fuse.Context) fuse.Status {
	return d.FileSystem.Truncate(d.stored(path), size, c)
}

func (d foldingDisk) Access(path string, mode uint32, c *fuse.Context) fuse.Status {
	return d.FileSystem.Access(d.stored(path), mode, c)
}

func (d foldingDisk) Mkdir(path string, mode uint32, c *fuse.Context) fuse.Status {
	return d.FileSystem.Mkdir(d.stored(path), mode, c)
}

func (d foldingDisk) Mknod(path string, mode, device uint32, c *fuse.Context) fuse.Status {
	return d.FileSystem.Mknod(d.stored(path), mode, device, c)
}

func (d foldingDisk) Rmdir(path string, c *fuse.Context) fuse.Status {
	return d.FileSystem.Rmdir(d.stored(path), c)
}

func (d foldingDisk) Unlink(path string, c *fuse.Context) fuse.Status {
	return d.FileSystem.Unlink(d.stored(path), c)
}

func (d foldingDisk) Open(path string, flags uint32, c *fuse.Context) (nodefs.File, fuse.Status) {
	return d.FileSystem.Open(d.stored(path), flags, c)
}

func (d foldingDisk) Create(path string, flags, mode uint32, c *fuse.Context) (nodefs.File, fuse.Status) {
	return d.FileSystem.Create(d.stored(path), flags, mode, c)
}

func (d foldingDisk) OpenDir(path string, c *fuse.Context) ([]fuse.DirEntry, fuse.Status) {
	return d.FileSystem.OpenDir(d.stored(path), c)
}

func (d foldingDisk) Symlink(target, path string, c *fuse.Context) fuse.Status {
	return d.FileSystem.Symlink(target, d.stored(path), c)
}

func (d foldingDisk) Readlink(path string, c *fuse.Context) (string, fuse.Status) {
	return d.FileSystem.Readlink(d.stored(path), c)
}
