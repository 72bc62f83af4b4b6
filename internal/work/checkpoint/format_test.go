//go:build unix

package checkpoint_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// testdata/v1 was written by the first release. It must open for ever: never
// regenerate it, and add a sample beside it for a new version.
func TestSampleOfVersion1(t *testing.T) {
	p := newProject(t)
	p.must(os.CopyFS(storeDir(t), os.DirFS("testdata/v1")))
	refs, err := p.store().All()
	p.must(err)
	equal(t, "checkpoints", len(refs), 2)
	c, err := p.store().Load(refs[0])
	p.must(err)
	equal(t, "header", fmt.Sprintln(c.ID(), c.Kind, c.Root, c.Branch, c.Label, len(c.Head), c.Tips[0].Ref),
		"d8938e7c call /home/dev/app main git branch -D old 40 refs/heads/old\n")
	equal(t, "files", describe(c.Files), ".env big:too-large gone link node_modules/:build-output odd \"name\"\n run.sh")

	h := p.history()
	_, err = h.Plan(t.Context(), c, nil, false).Restore(t.Context(), "")
	p.must(err)
	want := map[string]string{
		".env": "-rw------- PORT=80\n", "link": "link to run.sh", "odd \"name\"\n": "-rw-r--r-- odd\n", "run.sh": "-rwxr-xr-x on the disk\n",
	}
	if got := contents(t, p.root); !maps.Equal(got, want) {
		t.Errorf("restored %q", got)
	}
	_, err = h.Plan(t.Context(), c, nil, true).Restore(t.Context(), "")
	p.must(err)
	p.wantFile("run.sh", "staged\n")

	inParts, err := p.store().Load(refs[1])
	p.must(err)
	equal(t, "files of a long list", len(inParts.Files), 256)
}

func sealed(body string) []byte {
	body = "snaphook checkpoint 1\n" + body + "\n"
	return fmt.Appendf(nil, "%ssum %x\n", body, sha256.Sum256([]byte(body)))
}

func TestDamagedListIsRefused(t *testing.T) {
	good := sealed(`file untracked 644 0 0 0 - - "a"`)
	if _, err := checkpoint.Unmarshal(good); err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{
		nil, good[:len(good)-2], []byte(strings.Replace(string(good), "644", "777", 1)),
		sealed(`file untracked 644 0 0 0 - - "../a"`), sealed(`file untracked 644 0 0 0 - - "/a"`),
		sealed(`file untracked 644 0 0 0 ../../x - "a"`), sealed(`head "--output=x"`),
	} {
		if _, err := checkpoint.Unmarshal(data); !errors.Is(err, checkpoint.ErrDamaged) {
			t.Errorf("%q gives %v", data, err)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	hash := strings.Repeat("a", 64)
	f.Add("root \"/a\"\ntip " + hash + " \"refs/stash\"\nfile tracked 755 1 2 f " + hash + " live \"d/a\"\nstaged 644 1 " + hash + " b")
	f.Add("taken 5\ndropped \"r\"\npack 1 " + hash + " -\nfile ignored 0 1 2 f - no-room \"a\"\nkind output\ninstead " + hash)
	f.Fuzz(func(t *testing.T, body string) {
		c, err := checkpoint.Unmarshal(sealed(body))
		if err != nil {
			return
		}
		for _, file := range c.Files {
			if !filepath.IsLocal(file.Path) {
				t.Errorf("accepted %q", file.Path)
			}
		}
		if again, err := checkpoint.Unmarshal(c.Marshal()); err != nil || !reflect.DeepEqual(again, c) {
			t.Errorf("wrote %+v, read %+v, %v", c, again, err)
		}
	})
}
