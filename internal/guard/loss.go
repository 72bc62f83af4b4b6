package guard

import (
	"path/filepath"
	"slices"
	"strings"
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
	all := func(actual spot) []string { return j.files(actual, func(spot) bool { return true }) }
	for _, name := range j.holdings(s, all) {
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
