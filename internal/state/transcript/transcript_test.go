package transcript

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// conversation writes a transcript that compresses about as badly as a real one.
func conversation(t testing.TB, size int) (path string, content []byte) {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	random := rand.New(rand.NewPCG(1, 2))
	for len(content) < size {
		content = fmt.Appendf(content, `{"type":"user","uuid":"%x%x","message":{"content":"line %d"}}`+"\n", random.Uint64(), random.Uint64(), random.Uint64())
	}
	path = filepath.Join(t.TempDir(), "s.jsonl")
	must(t, os.WriteFile(path, content[:size], 0o600))
	return path, content[:size]
}

func only(t *testing.T) Backup {
	t.Helper()
	backups, err := List()
	if err != nil || len(backups) != 1 {
		t.Fatalf("backups: %+v, %v", backups, err)
	}
	return backups[0]
}

func TestRoundTrip(t *testing.T) {
	for _, size := range []int{1, chunkSize, 2*chunkSize + 1} {
		path, want := conversation(t, size)
		must(t, Save(t.Context(), "s", "/app", path))
		must(t, os.Remove(path))
		_, err := only(t).Restore(t.Context())
		if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%d bytes come back as %d: %v", size, len(got), err)
		}
	}
}

func TestDamageIsNotRestored(t *testing.T) {
	path, _ := conversation(t, 50_000)
	must(t, Save(t.Context(), "s", "/app", path))
	must(t, os.Remove(path))
	b := only(t)
	data, err := os.ReadFile(b.file)
	must(t, err)
	data[len(data)/2] ^= 1
	must(t, os.WriteFile(b.file, data, 0o600))
	_, err = b.Restore(t.Context())
	if left, _ := os.ReadDir(filepath.Dir(path)); err == nil || len(left) > 0 {
		t.Errorf("restoring left %v: %v", left, err)
	}
}

func TestInterruptedSaveKeepsTheEarlierCopy(t *testing.T) {
	path, content := conversation(t, 1000)
	must(t, Save(t.Context(), "s", "/app", path))
	must(t, os.WriteFile(path, append(content, '\n'), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Save(ctx, "s", "/app", path); err == nil || only(t).Size != 1000 {
		t.Errorf("%+v: %v", only(t), err)
	}
}

func TestFormatVersion1(t *testing.T) {
	backups, err := list("testdata", "")
	if err != nil || len(backups) != 1 {
		t.Fatalf("backups: %+v, %v", backups, err)
	}
	b := backups[0]
	prompt, dir := b.Opening()
	id, err := b.sum(bytes.NewReader([]byte(`{"type":"user","cwd":"/app","message":{"content":"Hello"}}` + "\n")))
	if b.Session != "s1" || b.Project != "/app" || b.Time.IsZero() || prompt != "Hello" || dir != "/app" || id != b.ID {
		t.Errorf("%+v opens with %q in %q: %v", b, prompt, dir, err)
	}
}

func BenchmarkSave(b *testing.B) {
	for _, megabytes := range []int{5, 50} {
		b.Run(fmt.Sprint(megabytes, " MB"), func(b *testing.B) {
			path, _ := conversation(b, megabytes<<20)
			for b.Loop() {
				b.Setenv("XDG_STATE_HOME", b.TempDir())
				must(b, Save(b.Context(), "s", "/app", path))
			}
		})
	}
}
