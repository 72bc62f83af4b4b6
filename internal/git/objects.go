package git

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"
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
var ErrFiltered = errors.New("the repository has filters of its own")

// Checkout returns a file of a commit as git would write it to the disk.
func (r Repo) Checkout(ctx context.Context, commit, path string) ([]byte, error) {
	if blanks, err := r.blankFilters(ctx); err != nil {
		return nil, err
	} else if len(blanks) > 0 {
		return nil, ErrFiltered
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

// Made is a commit or a stash that was made here.
type Made struct {
	ID    string
	Time  time.Time // to the second
	Stash bool
	Paths map[string]bool // that it adds or changes
}

// MadeSince returns the commits made in this working tree, newest first, and
// then the stashes that still exist. It goes by reflogs, so what was fetched,
// or made in another working tree, is not among them; nor what git cannot tell.
func (r Repo) MadeSince(ctx context.Context, since time.Time) []Made {
	var made []Made
	var ids []byte
	paths := map[string]map[string]bool{}
	for _, ref := range []string{"HEAD", "refs/stash"} {
		out, _ := r.Output(ctx, "log", "--walk-reflogs", "-1000", "--date=unix", "--format=%H %P;%gd;%gs", ref, "--")
		for line := range strings.Lines(string(out)) {
			commits, rest, _ := strings.Cut(line, ";")
			_, rest, _ = strings.Cut(rest, "@{")
			when, subject, _ := strings.Cut(rest, "};")
			seconds, err := strconv.ParseInt(when, 10, 64)
			family := strings.Fields(commits)
			if err != nil || seconds < since.Unix() || len(family) == 0 {
				continue
			}
			m := Made{ID: family[0], Time: time.Unix(seconds, 0), Stash: ref != "HEAD", Paths: map[string]bool{}}
			switch {
			case m.Stash && len(family) > 2:
				// After the commit that it was made on come its index and its untracked files.
				family = append(family[2:], m.ID)
			case strings.HasPrefix(subject, "commit") || strings.Contains(subject, "(continue)"):
				family = family[:1]
			default:
				continue
			}
			made = append(made, m)
			for _, id := range family {
				if paths[id] == nil {
					ids = append(append(ids, id...), '\n')
				}
				paths[id] = m.Paths
			}
		}
	}
	if len(made) == 0 {
		return nil
	}
	out, _ := r.Pipe(ctx, ids, "diff-tree", "--stdin", "--root", "-r", "-c", "-z", "--name-only", "--diff-filter=d")
	current := map[string]bool{}
	for field := range strings.SplitSeq(string(out), "\x00") {
		if next, ok := paths[field]; ok {
			current = next
		} else {
			current[field] = true
		}
	}
	return made
}

// RemoteURL returns the first remote address in the repository's configuration,
// as it is written there. It starts no git.
func (r Repo) RemoteURL() string {
	config, _ := readSmall(filepath.Join(r.CommonDir, "config"))
	_, remotes, _ := strings.Cut(config, `[remote "`)
	_, url, _ := strings.Cut(remotes, "url = ")
	url, _, _ = strings.Cut(url, "\n")
	return strings.TrimSpace(url)
}
