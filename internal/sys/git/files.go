package git

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// This file asks which files git tracks and ignores.

// ListFiles returns the paths that git ls-files prints for its options and pathspecs.
func (r Repo) ListFiles(ctx context.Context, args ...string) ([]string, error) {
	return r.paths(ctx, append([]string{"ls-files", "-z"}, args...)...)
}

// Others returns the untracked paths, the ignored ones, or both. A folder with
// no tracked file is listed alone, with a slash at its end.
func (r Repo) Others(ctx context.Context, untracked, ignored bool) ([]string, error) {
	args := []string{"--others", "--directory", "--full-name"}
	if !untracked {
		args = append(args, "--ignored", "--exclude-standard")
	} else if !ignored {
		args = append(args, "--exclude-standard")
	}
	return r.ListFiles(ctx, args...)
}

// Ignores reports whether git ignores the file at path.
func (r Repo) Ignores(ctx context.Context, path string) bool {
	_, err := r.Output(ctx, "check-ignore", "--quiet", "--", path)
	return err == nil
}

// Marks reports whether .gitattributes gives the file at path an attribute that is set or true.
func (r Repo) Marks(ctx context.Context, path, attribute string) bool {
	out, _ := r.Output(ctx, "check-attr", attribute, "--", path) // without git nothing is marked
	return strings.HasSuffix(string(out), ": set\n") || strings.HasSuffix(string(out), ": true\n")
}

// VisibleFiles returns the files that git tracks or would offer to add, relative to the root.
func (r Repo) VisibleFiles(ctx context.Context) ([]string, error) {
	files, err := r.In(r.Root).ListFiles(ctx, "--cached", "--others", "--exclude-standard")
	slices.Sort(files)
	return slices.Compact(files), err // a conflicted file is listed for each side
}

// singleQuestions is how many folders git is asked about one by one. Most calls
// have one or two, and then listing a large index would take longer.
const singleQuestions = 2

// Tracker returns a function that reports whether the index has a file in a
// folder, relative to the root. However many it is given, git starts only a few times.
func (r Repo) Tracker(ctx context.Context) func(dir string) bool {
	answers := map[string]bool{}
	index := sync.OnceValues(func() ([]string, error) { return r.ListFiles(ctx) })
	return func(dir string) bool {
		if tracked, asked := answers[dir]; asked {
			return tracked
		}
		if len(answers) >= singleQuestions {
			if paths, err := index(); err == nil {
				return hasAtOrUnder(paths, dir)
			}
		}
		paths, _ := r.ListFiles(ctx, "--", ":(literal)"+dir) // no output, no file
		answers[dir] = len(paths) > 0
		return answers[dir]
	}
}

// hasAtOrUnder searches paths, which are sorted by their bytes as in the index.
func hasAtOrUnder(paths []string, dir string) bool {
	if _, isSubmodule := slices.BinarySearch(paths, dir); isSubmodule {
		return true
	}
	i, _ := slices.BinarySearch(paths, dir+"/")
	return i < len(paths) && strings.HasPrefix(paths[i], dir+"/")
}
