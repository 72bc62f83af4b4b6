package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Limits bound a folder. A zero field sets no bound.
type Limits struct {
	Age   time.Duration
	Bytes int64 // of the files directly in it
	Count int
}

// Prune removes the least recently changed entries of dir, folders included,
// until the rest are within limits. The newest is never removed for its size.
func Prune(dir string, limits Limits) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	infos := make([]fs.FileInfo, 0, len(entries))
	for _, e := range entries {
		if info, err := e.Info(); err == nil { // else another process removed it
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })

	var count int
	var size int64
	for _, info := range infos {
		age := time.Since(info.ModTime())
		drop := age > time.Hour
		if !strings.HasPrefix(info.Name(), TempPrefix) {
			count, size = count+1, size+info.Size()
			drop = limits.Age > 0 && age > limits.Age ||
				limits.Count > 0 && count > limits.Count ||
				limits.Bytes > 0 && size > limits.Bytes && count > 1
		}
		if drop {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, info.Name())))
		}
	}
	return err
}
