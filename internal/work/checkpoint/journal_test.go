//go:build unix

package checkpoint

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// desk is a store, and a folder with one file that is edited.
type desk struct {
	*testing.T
	dir, root string
	saved     map[Ref]string
}

func newDesk(t *testing.T) desk { return desk{t, t.TempDir(), t.TempDir(), map[Ref]string{}} }

func (d desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d desk) store() *Store { return OpenAt(d.dir, Limits{Total: 1 << 30, Age: time.Hour}) }

func (d desk) save(kind Kind, text string) Ref {
	d.Helper()
	d.must(os.WriteFile(filepath.Join(d.root, "f"), []byte(text), 0o600))
	c, err := d.store().Save(d.Context(), Request{Root: d.root, Kind: kind, Paths: []string{"f"}, Only: true})
	d.must(err)
	d.saved[c.Ref] = text
	return c.Ref
}

func (d desk) journal() []byte {
	data, err := os.ReadFile(d.store().path(journalFile))
	d.must(err)
	return data
}

func (d desk) setJournal(data []byte) { d.must(os.WriteFile(d.store().path(journalFile), data, 0o600)) }

// wantAll checks that the store lists just what was saved, and gives it back.
func (d desk) wantAll() {
	d.Helper()
	s := d.store()
	refs, err := s.List(d.root)
	d.must(err)
	if len(refs) != len(d.saved) {
		d.Fatalf("%d checkpoints, want %d", len(refs), len(d.saved))
	}
	for _, ref := range refs {
		c, err := s.Load(ref)
		d.must(err)
		var streamed strings.Builder
		d.must(s.get(&streamed, c.Files[0].Hash))
		text, err := s.Read(c.Files[0].Hash)
		if want := d.saved[ref]; err != nil || string(text) != want || streamed.String() != want {
			d.Fatalf("%s holds %.40q, want %.40q (%v)", ref.Name(), text, want, err)
		}
	}
}

func TestEditsGetFilesOfTheirOwnAtTheStop(t *testing.T) {
	d := newDesk(t)
	for i := range maxWaiting {
		d.save(Write, strings.Repeat("x", i))
		if objects, _ := readNames(d.store().path(objectsDir)); len(objects) != (i+1)/(maxWaiting/2)*(maxWaiting/2) {
			t.Fatalf("%d objects after %d edits", len(objects), i+1)
		}
	}
	d.save(Write, "the last")
	d.wantAll()
	d.save(Stop, "done")
	d.must(os.Remove(d.store().path(journalFile)))
	d.wantAll()
}

func TestHalfWrittenEntryCostsNoOther(t *testing.T) {
	d := newDesk(t)
	d.save(Write, "first")
	before := len(d.journal())
	torn := d.save(Write, string(d.journal())) // with lines that look like its own
	delete(d.saved, torn)
	whole := d.journal()
	for end := before; end < len(whole); end += 7 {
		d.setJournal(whole[:end])
		d.wantAll()
		next := d.save(Write, "next")
		d.wantAll()
		delete(d.saved, next)
	}
	d.setJournal(append(whole[:before+20:before+20], make([]byte, 1<<16)...)) // as after a power cut
	d.save(Stop, "done")
	d.wantAll()
}

func TestUnpackingMayBeCutShort(t *testing.T) {
	d := newDesk(t)
	d.save(Write, "first")
	d.save(Write, "second")
	packed := d.journal()
	d.must(d.store().Prune(t.Context()))
	d.setJournal(packed)
	d.wantAll()
	d.save(Stop, "done")
	d.wantAll()
}

func TestWhatCannotBeUnpackedStaysReadable(t *testing.T) {
	d := newDesk(t)
	d.must(os.Symlink("nowhere", filepath.Join(d.dir, "trees")))
	d.save(Write, "first")
	d.save(Stop, "done")
	d.wantAll()
}

func TestTimeNeverGoesBack(t *testing.T) {
	d := newDesk(t)
	ahead := time.Now().Add(time.Hour)
	j, err := d.store().lockJournal(t.Context())
	d.must(errors.Join(err, d.store().unpack(&j, tally{last: ahead.UnixNano(), pruned: time.Now().Unix()}), j.Close()))
	for i, kind := range []Kind{Write, Stop, Write, Write} {
		ref := d.save(kind, fmt.Sprint(i))
		if !ref.Time.After(ahead) {
			t.Fatalf("checkpoint %d is not the latest", i)
		}
		ahead = ref.Time
		if kind == Stop {
			d.must(os.Remove(d.store().path(journalFile)))
		}
	}
}

func FuzzLastEntry(f *testing.F) {
	f.Add("text\n@ 0 4 1 1 5 6 7 named objects/a\nrest")
	f.Fuzz(func(t *testing.T, text string) {
		e, found := lastEntry(text, 0)
		if found && (e.from > e.to || !strings.HasPrefix(text[e.to:], e.line) || !filepath.IsLocal(e.name)) {
			t.Errorf("accepted %+v", e)
		}
	})
}
