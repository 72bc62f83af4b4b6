// Package transcript keeps compressed copies of agents' transcripts.
//
// A copy is an ordinary gzip file. Its first member is empty, and carries a
// [Backup] as JSON in the header's extra field.
package transcript

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/cores"
)

const (
	version   = 1
	suffix    = ".jsonl.gz"
	subfield  = "SH" // names our part of the extra field
	chunkSize = 1 << 20
	maxSize   = 1 << 30
)

var limits = state.Limits{Age: 90 * 24 * time.Hour, Bytes: 1 << 30, Count: 1000}

// Backup is one copy of a transcript.
type Backup struct {
	Version int       `json:"v"`
	ID      string    `json:"id"` // the CRC-32 of Path and the content, in hex
	Session string    `json:"session"`
	Project string    `json:"project"`
	Path    string    `json:"path"` // where the agent keeps the transcript
	Size    int64     `json:"size"`
	Time    time.Time `json:"time"`

	file string
}

// Save copies the transcript at path, unless there is none yet. Agents only
// append, so the copy replaces earlier ones that it begins with, and no others.
func Save(ctx context.Context, session, project, path string) error {
	f, size, err := openRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	if size == 0 {
		return nil
	}
	if size > maxSize {
		return fmt.Errorf("%s is over 1 GB; copy it by hand", path)
	}
	dir, err := state.Path("transcripts")
	if err != nil {
		return err
	}
	b := Backup{Version: version, Session: session, Project: project, Path: path, Size: size, Time: time.Now()}
	if b.ID, err = b.sum(f); err != nil {
		return err
	}
	family := fmt.Sprintf("%08x-", crc32.ChecksumIEEE([]byte(path)))
	b.file = filepath.Join(dir, family+b.ID+suffix)
	earlier, _ := list(dir, family) // one that cannot be read is left to age
	if slices.ContainsFunc(earlier, func(old Backup) bool { return old.file == b.file && old.Size == size }) {
		return nil
	}
	if err := b.write(ctx, io.NewSectionReader(f, 0, size)); err != nil {
		return err
	}
	for _, old := range earlier {
		if old.file != b.file && old.Path == path && old.begins(f) {
			_ = os.Remove(old.file) // or else it ages
		}
	}
	return state.Prune(dir, limits)
}

func openRegular(path string) (*os.File, int64, error) {
	f, err := state.Open(path, os.O_RDONLY)
	if err != nil {
		return nil, 0, err
	}
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, errors.Join(fmt.Errorf("%s is not a regular file", path), f.Close())
	}
	return f, info.Size(), nil
}

// sum returns the ID that the first b.Size bytes of r would have.
func (b Backup) sum(r io.Reader) (string, error) {
	h := crc32.NewIEEE()
	h.Write([]byte(b.Path))
	_, err := io.CopyN(h, r, b.Size)
	return fmt.Sprintf("%08x", h.Sum32()), err
}

// begins reports whether r starts with the backup's content.
func (b Backup) begins(r io.ReaderAt) bool {
	id, err := b.sum(io.NewSectionReader(r, 0, b.Size))
	return err == nil && id == b.ID
}

func (b Backup) write(ctx context.Context, content *io.SectionReader) error {
	draft, err := state.Create(filepath.Dir(b.file))
	if err != nil {
		return err
	}
	defer draft.Discard()
	about, err := json.Marshal(b)
	if err != nil {
		return err
	}
	header, _ := gzip.NewWriterLevel(draft, gzip.NoCompression) // the level is valid
	header.Extra = append(binary.LittleEndian.AppendUint16([]byte(subfield), uint16(len(about))), about...)
	if err := header.Close(); err != nil {
		return err
	}
	if err := compress(ctx, draft, content); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil { // since earlier copies are about to go
		return err
	}
	return draft.Commit(b.file)
}

// compress writes a gzip member for each chunk, several at a time: an agent
// that is quitting gives its hooks a second and a half.
func compress(ctx context.Context, w io.Writer, content *io.SectionReader) error {
	workers := make([]struct {
		zip *gzip.Writer
		out bytes.Buffer
		err error
	}, min(int64(cores.All()), 8, 1+content.Size()/chunkSize))
	for offset := int64(0); offset < content.Size(); {
		var round sync.WaitGroup
		for i := 0; i < len(workers) && offset < content.Size(); i, offset = i+1, offset+chunkSize {
			worker, chunk := &workers[i], io.NewSectionReader(content, offset, chunkSize)
			round.Go(func() {
				if worker.zip == nil {
					worker.zip, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
				}
				worker.zip.Reset(&worker.out)
				_, err := io.Copy(worker.zip, chunk)
				worker.err = errors.Join(err, worker.zip.Close())
			})
		}
		round.Wait()
		for i := range workers {
			_, err := workers[i].out.WriteTo(w)
			if err := errors.Join(err, workers[i].err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// List returns the backups, newest first. Beside them, an error names those
// that cannot be read.
func List() ([]Backup, error) {
	dir, err := state.Path("transcripts")
	if err != nil {
		return nil, err
	}
	return list(dir, "")
}

func list(dir, prefix string) (backups []Backup, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), suffix) {
			continue
		}
		b := Backup{file: filepath.Join(dir, entry.Name())}
		if e := b.read(b.decode); e != nil {
			err = errors.Join(err, e)
			continue
		}
		backups = append(backups, b)
	}
	slices.SortFunc(backups, func(a, b Backup) int { return b.Time.Compare(a.Time) })
	return backups, err
}

func (b *Backup) decode(zip *gzip.Reader) error {
	if len(zip.Extra) < 4 || string(zip.Extra[:2]) != subfield {
		return gzip.ErrHeader
	}
	if err := json.Unmarshal(zip.Extra[4:], b); err != nil {
		return err
	}
	if b.Version != version {
		return fmt.Errorf("its format is version %d, which needs a newer snaphook", b.Version)
	}
	return nil
}

func (b Backup) read(use func(*gzip.Reader) error) error {
	f, _, err := openRegular(b.file)
	if err != nil {
		return err
	}
	defer f.Close()
	zip, err := gzip.NewReader(f)
	if err == nil {
		err = use(zip)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", b.file, err)
	}
	return nil
}
