package git

import (
	"context"
	"slices"
	"strings"
	"sync"
)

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
