package record

import (
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
)

type sample struct {
	count    int64
	done     bool
	names    []string
	children []*sample
}

func (s *sample) Fields(c *Codec) {
	Int(c, &s.count)
	Bool(c, &s.done)
	List(c, &s.names, Text)
	Pointers(c, &s.children)
}

func update(t *testing.T, path string, change func(*sample)) sample {
	t.Helper()
	var s sample
	f, err := Open(t.Context(), path, &s)
	if err != nil {
		t.Error(err)
		return s
	}
	defer f.Close()
	change(&s)
	if err := f.Save(); err != nil {
		t.Error(err)
	}
	return s
}

func TestValueComesBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	leaf := sample{names: []string{}, children: []*sample{}}
	long := sample{names: make([]string, 2*slack), children: []*sample{}}
	for _, want := range []sample{{-1 << 62, true, []string{"", "not \xff text\n"}, []*sample{&leaf}}, leaf, long, leaf} {
		update(t, path, func(s *sample) { *s = want })
		if got := update(t, path, func(*sample) {}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestDamageIsForgotten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	data := encode((&sample{count: 7, names: []string{"a"}}).Fields, 0)
	data[headerSize]++
	if err := os.WriteFile(path, append(data, "and much more"...), 0o600); err != nil {
		t.Fatal(err)
	}
	for want := range int64(2) {
		if got := update(t, path, func(s *sample) { s.count++ }); got.count != want+1 {
			t.Errorf("count %d, want %d", got.count, want+1)
		}
	}
}

func TestChangesDoNotOverlap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() { update(t, path, func(s *sample) { s.count++ }) })
	}
	writers.Wait()
	if got := update(t, path, func(*sample) {}); got.count != 20 {
		t.Errorf("count %d, want 20", got.count)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode((&sample{3, true, []string{"a"}, []*sample{{}}}).Fields, 0)[headerSize:])
	f.Add([]byte{0, 0, 0xfe, 0xff, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, body []byte) {
		var first, second sample
		if _, ok := decode(encode(func(c *Codec) { c.data = append(c.data, body...) }, 0), first.Fields); !ok {
			return
		}
		if _, ok := decode(encode(first.Fields, 0), second.Fields); !ok || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v came back as %+v", first, second)
		}
	})
}
