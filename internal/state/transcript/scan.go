package transcript

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// File is a transcript where its agent keeps it.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

// Find returns the transcripts at or under some paths that changed since a
// time. Beside them, an error names what could not be searched.
func Find(paths []string, since time.Time) ([]File, error) {
	var files []File
	var errs []error
	for _, path := range paths {
		root, err := filepath.EvalSymlinks(path)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error { // which returns no error
			if err != nil {
				errs = append(errs, err)
				return nil
			}
			if path != root && filepath.Ext(path) != ".jsonl" {
				return nil
			}
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() && !info.ModTime().Before(since) {
				files = append(files, File{Path: path, Size: info.Size(), Modified: info.ModTime()})
			}
			return nil
		})
	}
	return files, errors.Join(errs...)
}

const (
	// MaxLine is the length in bytes of the longest line that [Scan] hands over.
	MaxLine = 8 << 20

	firstBuffer = 64 << 10
)

// Scan calls each with the lines of a transcript that hold clue, and counts
// those of them that are too long. A line is valid only during the call.
//
// Most of a transcript is tool output, so Scan searches whole buffers for the
// clue and looks for the ends of a line only around it.
func Scan(r io.Reader, clue []byte, each func(line []byte)) (tooLong int, err error) {
	r = plain.Reader(r)
	buffer := make([]byte, 0, firstBuffer)
	skipping := false // the rest of a line that is too long
	for {
		n, err := io.ReadFull(r, buffer[len(buffer):cap(buffer)])
		text := buffer[:len(buffer)+n]
		if skipping {
			var ended bool
			_, text, ended = bytes.Cut(text, []byte("\n"))
			skipping = !ended
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			search(text, clue, each)
			return tooLong, nil
		}
		if err != nil {
			return tooLong, err
		}

		whole := bytes.LastIndexByte(text, '\n') + 1
		search(text[:whole], clue, each)
		rest := text[whole:]
		switch {
		case len(rest) >= MaxLine:
			if bytes.Contains(rest, clue) {
				tooLong++
			}
			skipping = true
			buffer = buffer[:0]
		case len(rest) == cap(buffer):
			buffer = append(make([]byte, 0, 2*cap(buffer)), rest...)
		default:
			buffer = append(buffer[:0], rest...)
		}
	}
}

// search hands over the lines of text that hold clue, but for blank ones.
func search(text, clue []byte, each func(line []byte)) {
	for len(text) > 0 {
		before, _, found := bytes.Cut(text, clue)
		if !found {
			return
		}
		var line []byte
		line, text, _ = bytes.Cut(text[bytes.LastIndexByte(before, '\n')+1:], []byte("\n"))
		line = bytes.TrimSpace(line)
		if len(line) > 0 {
			each(line)
		}
	}
}
