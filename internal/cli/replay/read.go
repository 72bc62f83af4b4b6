package replay

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// File is a transcript.
type File struct {
	Path string
	Size int64
}

// Find returns the transcripts at or under some paths that changed since a time.
func Find(paths []string, since time.Time) ([]File, error) {
	var files []File
	for _, path := range paths {
		root, err := filepath.EvalSymlinks(path)
		if err != nil {
			return nil, err
		}
		err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || path != root && filepath.Ext(path) != ".jsonl" {
				return err
			}
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !info.ModTime().Before(since) {
				files = append(files, File{path, info.Size()})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

const (
	maxLine   = 8 << 20 // a model cannot write a call that long
	batchSize = 256 << 10
)

// reader passes on, in batches, the lines that may hold a tool call. Most of a
// transcript is tool output, which is never decoded.
type reader struct {
	in       *bufio.Reader
	batch    []byte
	batches  chan<- []byte
	progress func(read int64)
	read     int64
}

func (r *reader) file(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	r.in.Reset(f)
	for rest := false; ; {
		line, err := r.in.ReadSlice('\n')
		if before := r.read; (before+int64(len(line)))>>22 != before>>22 {
			r.progress(before)
		}
		r.read += int64(len(line))
		tooLong := errors.Is(err, bufio.ErrBufferFull)
		if !rest && bytes.Contains(line, []byte(`tool_use"`)) {
			if tooLong {
				line = []byte("{") // which is counted as unreadable
			}
			if r.batch = append(append(r.batch, line...), '\n'); len(r.batch) > batchSize {
				r.flush()
			}
		}
		if rest = tooLong; errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !tooLong {
			return err
		}
	}
}

func (r *reader) flush() {
	r.batches <- r.batch
	r.batch = make([]byte, 0, batchSize+batchSize/4)
}
