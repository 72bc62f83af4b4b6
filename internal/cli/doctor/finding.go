package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/settings"
)

// Finding is one thing that is wrong. Its texts are whole sentences.
type Finding struct {
	settings.Origin
	Check       string `json:"check"` // a stable name for the kind
	Problem     string `json:"problem"`
	Consequence string `json:"consequence"`
	Fix         string `json:"fix"`
	// Evidence says where a script shows it, or how often transcripts do.
	Evidence string `json:"evidence,omitempty"`
	// Config is the TOML that a tip proposes.
	Config string `json:"config,omitempty"`
	// Fixable is true if "doctor --fix" fixes it.
	Fixable bool `json:"fixable,omitzero"`

	level level
	cause string // which findings share if one change fixes them all; by default the problem
}

type level int

const (
	dead    level = iota // the hook does nothing at all
	fault                // something is broken now
	warning              // something may break
	tip
)

func newFinding(l level, check, problem, consequence, fix string) *Finding {
	return &Finding{
		Check: check, Problem: sentence(problem), Consequence: sentence(consequence), Fix: sentence(fix), level: l,
	}
}

// graver returns the graver of two findings, or the first of equals. Either may be nil.
func graver(f, g *Finding) *Finding {
	if f == nil || g != nil && g.level < f.level {
		return g
	}
	return f
}

// sentence ends a clause, and capitalises it if it begins with a word of ours
// rather than with a name, whose case matters.
func sentence(clause string) string {
	first, _, _ := strings.Cut(clause, " ")
	isWord := first != "" && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz,") == ""
	if isWord && first != "snaphook" {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	if !strings.HasSuffix(clause, ".") && !strings.HasSuffix(clause, "?") {
		clause += "."
	}
	return clause
}

// ByCause groups the findings that have one cause, in the order of the first of each.
func ByCause(findings []Finding) [][]Finding {
	var groups [][]Finding
	index := map[[2]string]int{}
	for _, f := range findings {
		key := [2]string{f.Check, cmp.Or(f.cause, f.Problem+f.Config)}
		i, seen := index[key]
		if !seen {
			i = len(groups)
			index[key] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// findings is what is wrong with one hook.
type findings []*Finding

// add keeps f, unless a finding of its kind that is as grave is there already.
func (list *findings) add(f *Finding) {
	i := slices.IndexFunc(*list, func(g *Finding) bool { return g.Check == f.Check })
	switch {
	case i < 0:
		*list = append(*list, f)
	case f.level < (*list)[i].level:
		(*list)[i] = f
	}
}
