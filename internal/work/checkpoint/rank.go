package checkpoint

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/work/filekind"
)

// rank is a file's place in the queue for time and room. The first in is the last out.
type rank uint8

const (
	handWritten rank = iota // small, and tracked, source or named by the call
	light                   // small, in a folder of few such files
	inDanger                // bulk in a folder that the call names
	bulk                    // large, or one of a mass
	disposable              // probably generated
)

// large returns the size from which a file is bulk.
func (l Limits) large() int64 { return min(1<<20, max(l.Total/64, 16<<10)) }

// ranks returns the rank of each file.
func (l Limits) ranks(files []File, named map[string]bool) []rank {
	weights := map[string]int64{} // of the small files under each folder at the top
	for _, f := range files {
		if f.Size < l.large() && !f.Kind.Disposable() {
			weights[topFolder(f.Path)] += onDisk(f.Size)
		}
	}
	ranks := make([]rank, len(files))
	for i, f := range files {
		small := f.Size < l.large()
		source := f.State == Tracked || f.State != Ignored && filekind.Source(f.Path)
		switch {
		case f.Kind.Disposable():
			ranks[i] = disposable
		case small && (source || named[f.Path]):
			ranks[i] = handWritten
		case small && weights[topFolder(f.Path)] <= 4*l.large():
			ranks[i] = light
		case within(f.Path, named):
			ranks[i] = inDanger
		default:
			ranks[i] = bulk
		}
	}
	return ranks
}

// queue returns the indexes of files in the order in which they are stored.
func (l Limits) queue(files []File, ranks []rank) []int {
	order := make([]int, len(files))
	weights := make([]int64, len(files))
	for i, f := range files {
		order[i] = i
		weights[i] = int64(strings.Count(f.Path, "/")) // the shallowest of the small, and then the smallest
		if f.Size >= l.large() {
			weights[i] = f.Size
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(ranks[a], ranks[b]), cmp.Compare(weights[a], weights[b]), a-b)
	})
	return order
}

func topFolder(rel string) string { return rel[:strings.IndexByte(rel, '/')+1] }

// within is [under] for many paths.
func within(rel string, paths map[string]bool) bool {
	for ; len(paths) > 0 && rel != "."; rel = path.Dir(rel) {
		if paths[rel] {
			return true
		}
	}
	return paths["."]
}
