package turn

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// This file looks for a text that is gone from its file: in a commit, in a
// stash, and under another name.

const (
	// mostKept is the share of a text that another file must exceed to stand for it.
	mostKept = 2.0 / 3
	// leastPart is the share that each must have, if there are several.
	leastPart = 1.0 / 6
	// maxGuesses bounds the pairs of files whose words are compared in search of a move.
	maxGuesses = 2_000
)

// places are where the files of an inquiry can have gone.
type places struct {
	commits []git.Made
	texts   map[string]map[string][]byte // by commit, then by path
	files   []string                     // that have changed, absolute
	byStamp map[[2]int64]string          // by size and time
	bySize  map[int64][]string           // those not yet hashed
	byHash  map[string]string
	phrases map[string]phrases // of those read so far
}

// survivor reports whether a version of a file still exists, and in which file
// if not in git.
func (inq *inquiry) survivor(ctx context.Context, was checkpoint.File) (movedTo string, found bool) {
	if inq.places == nil {
		inq.places = inq.findPlaces(ctx)
	}
	if inq.inGit(ctx, was) || inq.inJujutsu(ctx, was) {
		return "", true
	}
	for _, find := range []func(checkpoint.File) string{inq.renamed, inq.compressed, inq.movedAndEdited} {
		if movedTo := find(was); movedTo != "" {
			return movedTo, true
		}
	}
	return "", false
}

func (inq *inquiry) findPlaces(ctx context.Context) *places {
	t := inq.tree
	p := &places{
		texts: map[string]map[string][]byte{}, phrases: map[string]phrases{},
		byStamp: map[[2]int64]string{}, bySize: map[int64][]string{}, byHash: map[string]string{},
	}
	changed := t.writtenIn(inq.turn)
	if repo, ok := git.At(t.root); ok {
		p.commits = repo.MadeSince(ctx, time.Unix(0, inq.since), inq.before.Head)
		for _, commit := range p.commits {
			changed = append(changed, commit.Paths...)
		}
	}
	if inq.call != nil && inq.call.Reach != Named && inq.before.Scope != checkpoint.Named {
		for _, f := range inq.present(ctx, t).Files {
			if was, listed := inq.before.File(f.Path); !listed || versionOf(was) != versionOf(f) {
				changed = append(changed, f.Path)
			}
		}
	}
	if inq.call != nil {
		p.files = filesIn(inq.call.targets)
	}
	for _, rel := range changed {
		p.files = append(p.files, t.abs(rel))
	}
	candidates := distinct(p.files)
	p.files = nil
	for _, abs := range candidates {
		if v := versionAt(abs); !v.missing() {
			p.files = append(p.files, abs)
			p.bySize[v.size] = append(p.bySize[v.size], abs)
			p.byStamp[[2]int64{v.size, v.modTime}] = abs
		}
	}
	return p
}

// inGit reports whether a commit or a stash that was made since has the file's unsaved work.
func (inq *inquiry) inGit(ctx context.Context, was checkpoint.File) bool {
	return slices.ContainsFunc(inq.places.commits, func(commit git.Made) bool {
		if !commit.Has(was.Path) {
			return false
		}
		old, ok := inq.heldText(was)
		if !ok {
			return true
		}
		texts, read := inq.places.texts[commit.ID]
		if !read {
			texts = committedTexts(ctx, inq.tree.root, commit.ID, inq.paths)
			inq.places.texts[commit.ID] = texts
		}
		text, readable := texts[was.Path]
		if !readable || !isText(text) || git.IsLFSPointer(text) { // a filter has been at work
			return true
		}
		return inq.kept(ctx, was, inq.workIn(ctx, was, old), inq.phrases(text)) >= leastKept
	})
}

// inJujutsu reports whether jj has committed the file since, as "jj new" does.
func (inq *inquiry) inJujutsu(ctx context.Context, was checkpoint.File) bool {
	repo, ran := git.Jujutsu(inq.tree.root, time.Unix(0, inq.since-clockLag))
	if !ran || was.Hash == "" || was.Size > maxText {
		return false
	}
	content, err := inq.Store.Read(was.Hash)
	return err == nil && repo.HasContent(ctx, content)
}

// renamed returns another file with the very same content, or "".
func (inq *inquiry) renamed(was checkpoint.File) string {
	p := inq.places
	if was.Hash == "" || was.Size == 0 { // with no content to go by: a move keeps a file's time
		return p.byStamp[[2]int64{was.Size, was.ModTime}]
	}
	for _, abs := range p.bySize[was.Size] {
		p.byHash[inq.Store.HashAt(abs)] = abs
	}
	delete(p.bySize, was.Size)
	return p.byHash[was.Hash]
}

// compressed returns the file that gzip or the like has made of a file, or "".
func (inq *inquiry) compressed(was checkpoint.File) string {
	for ext := range strings.FieldsSeq(".gz .bz2 .xz .zst") {
		abs := inq.tree.abs(was.Path + ext)
		if _, changed := slices.BinarySearch(inq.places.files, abs); changed {
			return abs
		}
	}
	return ""
}

// movedAndEdited returns a file that has most of another's text, or the first of
// several over which that was split, or "".
func (inq *inquiry) movedAndEdited(was checkpoint.File) string {
	p := inq.places
	candidates := p.files[:min(len(p.files), maxGuesses/len(inq.paths))]
	if len(candidates) == 0 {
		return ""
	}
	old, _ := inq.heldText(was)
	text := inq.phrases(old)
	total := float64(text.size())
	var movedTo string
	rest := text
	for _, abs := range candidates {
		if p.phrases[abs] == nil {
			p.phrases[abs] = inq.phrases(textAt(abs))
		}
		// Any two files in one language share a little.
		if left := rest.without(p.phrases[abs]); float64(rest.size()-left.size()) > leastPart*total {
			rest = left
			if abs != inq.tree.abs(was.Path) {
				movedTo = cmp.Or(movedTo, abs)
			}
		}
	}
	found := text.without(rest)
	if movedTo == "" || text.shareIn(found) <= mostKept {
		return ""
	}
	// A copy of the committed text lacks just what matters.
	committed := inq.phrases(inq.texts[was.Path])
	if text.without(committed).shareIn(found.without(committed)) < leastKept {
		return ""
	}
	return movedTo
}
