package guard

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// TeamRuleID is the rule that the findings of a [TeamRule] carry.
const TeamRuleID = "team.rule"

// teamTool applies the team's rules for whole tools.
func (j *judgement) teamTool(name string) {
	for i := range j.Policy.Rules {
		r := &j.Policy.Rules[i]
		if r.Tool == "" {
			continue
		}
		// Compiling is slow, and most names differ in their first letters.
		if end := strings.IndexAny(r.Tool, `.*+?|()[]{}\^$`); !strings.Contains(r.Tool, "|") && end > 1 && !strings.HasPrefix(name, r.Tool[:end-1]) {
			continue
		} else if end < 0 && name != r.Tool {
			continue
		}
		if matched, _ := regexp.MatchString("^(?:"+r.Tool+")$", name); matched { // config has checked that it compiles
			j.teamFinding(r, j.Project)
		}
	}
}

// teamCommand applies the team's rules for commands.
func (j *judgement) teamCommand(call shell.Call) {
	if j.remote || len(j.Policy.Rules) == 0 {
		return
	}
	name := effect.Name(call.Args[0].Text)
	for i := range j.Policy.Rules {
		r := &j.Policy.Rules[i]
		if r.Command != "" && invokes(name, call.Args[1:], r.Command) &&
			!slices.ContainsFunc(r.Unless, func(word string) bool { return mentions(call.Args[1:], word) }) {
			j.teamFinding(r, call.Dir)
		}
	}
}

func (j *judgement) teamFinding(r *TeamRule, dir string) {
	if r.Branch != "" && !shell.Matcher(r.Branch)(j.branch(dir)) || j.excused(&Rule{ID: TeamRuleID}, "") {
		return
	}
	f := Finding{Rule: TeamRuleID, Verdict: r.Verdict, Command: j.command(), Problem: "is against the rule at " + r.Origin, Advice: r.Message}
	if r.Project && r.Message != "" {
		f.Advice = `The project says: "` + r.Message + `"`
	}
	j.add(f)
}

// branch returns the branch that is checked out in dir, after the effects so far.
func (j *judgement) branch(dir string) string {
	if len(j.calls) > 0 { // git -C names its own folder
		call := j.calls[len(j.calls)-1]
		if effects := effect.Of(call); len(effects) > 0 && effects[0].Dir != "" {
			dir = shell.Abs(dir, effects[0].Dir)
		}
	}
	if !known(dir) {
		repo, _ := git.Find(j.Project)
		return repo.Branch()
	}
	if r := j.repo(&j.disk, j.real(dir)); r != nil {
		return r.current()
	}
	return ""
}

// invokes reports whether a call has a pattern's words in order, and its
// options anywhere. Between its words may stand only options and their values.
func invokes(name string, args []shell.Word, pattern string) bool {
	program, rest, _ := strings.Cut(pattern, " ")
	if !strings.EqualFold(program, name) && (!strings.ContainsAny(program, "/.0123456789") || effect.Name(program) != name) {
		return false
	}
	next, leading := 0, true
	for word := range strings.FieldsSeq(rest) {
		if strings.HasPrefix(word, "-") {
			if !mentions(args, word) {
				return false
			}
			continue
		}
		for ; next < len(args) && !shell.Matcher(word)(args[next].Text); next++ {
			option := strings.HasPrefix(args[next].Text, "-") || strings.HasPrefix(args[next].Text, "+")
			if leading && !option && (next == 0 || !strings.HasPrefix(args[next-1].Text, "-")) {
				return false // another subcommand, as in `npm run install`
			}
		}
		if next++; next > len(args) {
			return false
		}
		leading = false
	}
	return true
}

// mentions reports whether args have a word or an option, outside any message.
func mentions(args []shell.Word, word string) bool {
	for i, arg := range args {
		text := arg.Text
		if i > 0 && (args[i-1].Text == "-m" || args[i-1].Text == "-am" || args[i-1].Text == "--message") {
			continue
		}
		bundle := len(word) == 2 && word[0] == '-' && len(text) <= 5 && strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--")
		if text == word || word[0] == '-' && strings.HasPrefix(text, word+"=") || bundle && strings.Contains(text[1:], word[1:]) {
			return true
		}
	}
	return false
}

// excused reports whether an exception covers a rule, for the calls being
// evaluated or for a path.
func (j *judgement) excused(rule *Rule, name string) bool {
	return slices.ContainsFunc(j.Policy.Exceptions, func(e Exception) bool {
		called := func(call shell.Call) bool { return invokes(effect.Name(call.Args[0].Text), call.Args[1:], e.Command) }
		return e.Rule == rule.ID && (e.Command == "" || slices.ContainsFunc(j.calls, called)) &&
			(e.Path == "" || name != "" && j.matchesPath(e.Path, name))
	})
}

// matches reports whether a path, as written or as resolved, fits a policy's glob.
func (j *judgement) matches(globs []string, s spot) bool {
	return slices.ContainsFunc(globs, func(pattern string) bool {
		return j.matchesPath(pattern, s.path) || s.named != s.path && j.matchesPath(pattern, s.named)
	})
}

func (j *judgement) matchesPath(pattern, name string) bool {
	if rest, absolute := strings.CutPrefix(pattern, "//"); absolute {
		return glob.Match(folded("/"+rest), folded(strings.TrimPrefix(name, "/")))
	}
	root, written := j.known().project, j.Project
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		root, written, pattern = j.known().home, j.Home, "/"+rest
	}
	rel, ok := relative(name, root)
	if !ok {
		rel, ok = relative(name, filepath.ToSlash(written))
	}
	return ok && glob.Match(folded(pattern), folded(rel))
}
