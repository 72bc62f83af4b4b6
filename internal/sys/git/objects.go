package git

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Blobs returns the contents of the objects with these names, leaving out any
// that is missing, larger than each bytes or beyond total bytes in all.
func (r Repo) Blobs(ctx context.Context, names []string, each, total int64) (map[string][]byte, error) {
	blobs := map[string][]byte{}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.ContainsAny(name, "\r\n") })
	if len(names) == 0 {
		return blobs, nil
	}
	out, err := r.Pipe(ctx, asLines(names), "cat-file", "--batch-check")
	total = min(total, maxOutput/2)
	var wanted []string
	for i, line := range slices.Collect(strings.Lines(string(out))) {
		if size, ok := blobSize(line); ok && i < len(names) && size <= min(each, total) {
			wanted = append(wanted, names[i])
			total -= size
		}
	}
	if len(wanted) == 0 {
		return blobs, err
	}
	out, err = r.Pipe(ctx, asLines(wanted), "cat-file", "--batch")
	for _, name := range wanted {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, ok := blobSize(string(header))
		if !ok || size >= int64(len(rest)) {
			break
		}
		blobs[name] = rest[:size]
		out = rest[size+1:]
	}
	return blobs, err
}

// FilesAt returns those of some files that a commit has, as git stores them,
// leaving out any of more than limit bytes.
func (r Repo) FilesAt(ctx context.Context, commit string, paths []string, limit int64) map[string][]byte {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = commit + ":" + path
	}
	blobs, _ := r.Blobs(ctx, names, limit, maxOutput) // what git cannot find, the commit does not have
	files := map[string][]byte{}
	for name, blob := range blobs {
		files[strings.TrimPrefix(name, commit+":")] = blob
	}
	return files
}

// IsLFSPointer reports whether a stored file only stands for one that Git LFS keeps.
func IsLFSPointer(content []byte) bool {
	return bytes.HasPrefix(content, []byte("version https://git-lfs.github.com/spec/"))
}

// blobSize reads the line with which cat-file introduces a blob.
func blobSize(header string) (int64, bool) {
	_, rest, ok := strings.Cut(strings.TrimSpace(header), " blob ")
	size, err := strconv.ParseInt(rest, 10, 64)
	return size, ok && err == nil && size >= 0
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
