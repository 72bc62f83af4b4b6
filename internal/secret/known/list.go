package known

import (
	"io"
	"os"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/state"
)

// listLife is how long a list serves while none of its folders changes. A secret
// file may also appear in a folder that had none.
const listLife = time.Minute

// files returns the project's secret files, from its list if that is current.
func (p Project) files() *files {
	if p.List == "" {
		return p.search()
	}
	subject := strings.Join(append([]string{p.Root}, p.Secret...), "\n")
	if !p.Renew {
		if found := readList(p.List, subject); found != nil {
			return found
		}
	}
	found := p.search()
	_ = state.WriteFile(p.List, []byte(found.encode(subject))) // without it, the next event searches again
	return found
}

func (f *files) kinds() [4]*[]string {
	return [...]*[]string{&f.secret, &f.settings, &f.templates, &f.folders}
}

// encode lists the subject and then each kind of path. NULs part them, and line
// breaks part the paths: one with a line break in it is lost.
func (f *files) encode(subject string) string {
	parts := []string{subject}
	for _, paths := range f.kinds() {
		parts = append(parts, strings.Join(*paths, "\n"))
	}
	return strings.Join(parts, "\x00")
}

// readList returns what a list holds, or nil if it is missing, of another subject or out of date.
func readList(path, subject string) *files {
	f, err := state.Open(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || time.Since(info.ModTime()).Abs() > listLife {
		return nil
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(f, data); err != nil {
		return nil
	}
	parts := strings.Split(string(data), "\x00")
	found := new(files)
	kinds := found.kinds()
	if len(parts) != 1+len(kinds) || parts[0] != subject {
		return nil
	}
	for i, paths := range kinds {
		*paths = strings.FieldsFunc(parts[1+i], func(r rune) bool { return r == '\n' })
	}
	for _, folder := range found.folders {
		// The same time may be a later one, as the clock for files is coarse.
		if now, err := os.Stat(folder); err != nil || !now.ModTime().Before(info.ModTime()) {
			return nil
		}
	}
	return found
}
