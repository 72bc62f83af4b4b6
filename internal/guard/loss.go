package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/filekind"
	"github.com/snaphook/snaphook/internal/shell"
)

// lose reports the unsaved work that goes when s does.
func (j *judgement) lose(rule *Rule, s spot) {
	if lost := j.holdings(s, j.unsaved); len(lost) > 0 {
		j.reportLoss(rule, s.path, lost, true)
	}
}

// reportLoss reports real paths as lost, but for those that the policy excuses
// and, if they were named, those that are the agent's own.
func (j *judgement) reportLoss(rule *Rule, target string, lost []string, byName bool) {
	var names []string
	for _, name := range lost {
		if len(names) < maxLost && !j.excused(rule, name) && (!byName || !j.owns(name)) {
			names = append(names, j.short(name))
		}
	}
	if len(names) > 0 {
		j.report(rule, offence{path: target, lost: names})
	}
}

func (j *judgement) owns(name string) bool { return j.Owns != nil && j.Owns(filepath.FromSlash(name)) }

// contents names the files in s that are not the agent's own.
func (j *judgement) contents(s spot) (names []string) {
	for _, name := range j.holdings(s, func(actual spot) []string { return j.files(actual, func(string) bool { return true }) }) {
		if !j.owns(name) {
			names = append(names, j.short(name))
		}
	}
	return names
}

// holdings returns the real files, as judge picks them, that are at or under s
// after the effects so far: those moved in, and not those moved out.
func (j *judgement) holdings(s spot, judge func(actual spot) []string) []string {
	var held []string
	var gather func(f *file, expected string)
	gather = func(f *file, expected string) {
		if f.origin != "" && f.origin != expected && !f.copied {
			for _, name := range judge(j.actual.find("/", f.origin, nofollow)) {
				if rel, _ := relative(name, f.origin); f.keeps(rel) {
					held = append(held, name)
				}
			}
		}
		for name, child := range f.children {
			if child.changed {
				gather(child, join(f.origin, name))
			}
		}
	}
	gather(s.file, "")
	slices.Sort(held)
	return held
}

// keeps reports whether the real file at rel is still there under f.
func (f *file) keeps(rel string) bool {
	for name := range strings.SplitSeq(rel, "/") {
		child := f.children[name]
		if child == nil || !child.changed {
			return true
		}
		if child.origin != join(f.origin, name) {
			return false
		}
		f = child
	}
	return true
}

// files returns the first files at or under s that keep selects. If there are
// too many to look through, s itself stands for the rest.
func (j *judgement) files(s spot, keep func(name string) bool) (names []string) {
	done := j.walk(s, thoroughWalk/10, func(s spot, rel string) bool {
		if s.kind == shell.File && len(names) < maxLost && keep(s.path) {
			names = append(names, s.path)
		}
		return len(names) < maxLost && !filekind.Generated(rel)
	})
	if !done {
		names = append(names, s.path)
	}
	return names
}

// unsaved returns the real files at or under s that nothing could give back.
func (j *judgement) unsaved(s spot) []string {
	if j.place(s.path) == inTemp || s.kind == shell.File && filekind.Generated(path.Base(s.path)) {
		return nil
	}
	disposable := filekind.Disposable(j.short(s.path))
	j.result.Destroys = j.result.Destroys || !disposable
	r := j.repo(&j.actual, s.path)
	if r == nil || r.load(j.ctx) != nil { // without git's word, all of it may be unsaved
		if disposable {
			return nil
		}
		return j.files(s, func(name string) bool { return !filekind.Disposable(j.short(name)) })
	}
	var lost []string
	rel, _ := relative(s.path, r.root)
	for _, e := range r.under(rel) {
		at := s
		if name := join(r.root, e.Path); within(name, s.path) {
			at = j.actual.find("/", strings.TrimSuffix(name, "/"), nofollow)
		}
		switch st := r.state(e); {
		case !at.exists():
		case st.ignored || st.untracked:
			lost = append(lost, j.untracked(r, at, st.ignored)...)
		case st.staged || st.unstaged:
			lost = append(lost, at.path)
		}
	}
	return lost
}

// untracked returns what matters of a file or folder that git does not track.
func (j *judgement) untracked(r *repo, s spot, ignored bool) []string {
	inRepo := func(name string) string {
		rel, _ := relative(name, r.root)
		return rel
	}
	if filekind.Disposable(inRepo(s.path)) {
		return nil
	}
	return j.files(s, func(name string) bool {
		if ignored {
			return filekind.Precious(inRepo(name))
		}
		return !filekind.Disposable(inRepo(name)) && !j.trivial(name)
	})
}

// trivial recognises a link or a compiled program.
func (j *judgement) trivial(name string) bool {
	s := j.actual.find("/", name, nofollow)
	if s.link != "" {
		return true
	}
	if path.Ext(name) != "" {
		return false
	}
	magic, _ := s.head(4)
	return magic == "\x7fELF" || magic == "\xcf\xfa\xed\xfe"
}
