package secret

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

func TestWriterMasksWhatComesInPieces(t *testing.T) {
	text := "first\n" + secrettest.PrivateKey("RSA PRIVATE KEY", 1200) + "\nlast " + secrettest.Token()
	var r *Redactor
	var out strings.Builder
	w := r.Writer(&out)
	if _, err := io.Copy(w, iotest.OneByteReader(strings.NewReader(text))); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(out.String(), "first\n") {
		t.Errorf("a whole line waits: %q", out.String())
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	if want := r.Mask(text); out.String() != want || len(Markers(want)) != 2 {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
