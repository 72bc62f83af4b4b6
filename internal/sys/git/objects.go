package git

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Blobs returns the contents of the objects with these ids, leaving out any
// that is missing, larger than each bytes or beyond total bytes in all.
func (r Repo) Blobs(ctx context.Context, ids []string, each, total int64) (map[string][]byte, error) {
	out, err := r.Pipe(ctx, []byte(strings.Join(ids, "\n")+"\n"), "cat-file", "--batch-check")
	if err != nil {
		return nil, err
	}
	total = min(total, maxOutput/2)
	var wanted []byte
	for line := range strings.Lines(string(out)) {
		if id, size, ok := blobHeader(line); ok && size <= min(each, total) {
			wanted, total = append(append(wanted, id...), '\n'), total-size
		}
	}
	out, err = r.Pipe(ctx, wanted, "cat-file", "--batch")
	blobs := map[string][]byte{}
	for {
		line, rest, _ := bytes.Cut(out, []byte("\n"))
		id, size, ok := blobHeader(string(line))
		if !ok || size >= int64(len(rest)) {
			return blobs, err
		}
		blobs[id], out = rest[:size], rest[size+1:]
	}
}

func blobHeader(line string) (id string, size int64, ok bool) {
	id, rest, ok := strings.Cut(strings.TrimSpace(line), " blob ")
	size, err := strconv.ParseInt(rest, 10, 64)
	return id, size, ok && err == nil && size >= 0
}

// ErrFiltered is a file that cannot be checked out without the repository's
// own filter, which is never run.
var ErrFiltered = errors.New("it needs a filter of the repository's own; use git restore")

// Checkout returns a file of a commit as git would write it to the disk.
func (r Repo) Checkout(ctx context.Context, commit, path string) ([]byte, error) {
	blanks, err := r.blankFilters(ctx)
	if err != nil {
		return nil, err
	}
	if len(blanks) > 0 {
		out, err := r.In(r.Root).Output(ctx, "check-attr", "-z", "filter", "--", path)
		if err != nil {
			return nil, err
		}
		fields := splitNUL(out) // the path, "filter" and its value
		if len(fields) != 3 || slices.Contains(blanks, setting{"filter." + fields[2] + ".smudge", ""}) {
			return nil, ErrFiltered
		}
	}
	return r.Output(ctx, "cat-file", "--filters", commit+":"+path)
}

// Modes returns the mode, in octal, of each file of a commit.
func (r Repo) Modes(ctx context.Context, commit string) (map[string]string, error) {
	out, err := r.Output(ctx, "ls-tree", "-r", "-z", commit)
	modes := map[string]string{}
	for line := range strings.SplitSeq(string(out), "\x00") {
		meta, path, _ := strings.Cut(line, "\t")
		if mode, _, ok := strings.Cut(meta, " blob "); ok {
			modes[path] = mode
		}
	}
	return modes, err
}

// Has reports whether the repository holds a commit.
func (r Repo) Has(ctx context.Context, commit string) bool {
	_, err := r.Output(ctx, "cat-file", "-e", commit+"^{commit}")
	return err == nil
}

// Paths runs a git command that lists paths with -z.
func (r Repo) Paths(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.Output(ctx, args...)
	return splitNUL(out), err
}

func splitNUL(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
