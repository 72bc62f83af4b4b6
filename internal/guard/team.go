package guard

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/regex"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// TeamRuleID is the rule that the findings of a [TeamRule] carry.
const TeamRuleID = "team.rule"

// JudgePrompt applies the team's rules for prompts to one that is typed in dir.
func (g *Guard) JudgePrompt(ctx context.Context, dir, prompt string) Result {
	c := &check{Guard: g, ctx: ctx, world: world.NewLocal(ctx, world.User{Home: g.Home, Project: g.Project})}
	for i := range c.Policy.Rules {
		r := &c.Policy.Rules[i]
		if r.Prompt != "" && regex.Match(r.Prompt, prompt) && r.fits(prompt) && onBranch(c, r, filepath.ToSlash(dir)) {
			reportTeamRule(c, r, "")
		}
	}
	return c.finish()
}

// judgeTeamTool applies the team's rules for whole tools.
func judgeTeamTool(c *check, call tool.Call) {
	for i := range c.Policy.Rules {
		r := &c.Policy.Rules[i]
		if r.Tool == "" || !matchesTool(r.Tool, call.Name) {
			continue
		}
		if r.fits(toolInput(call)...) && onBranch(c, r, filepath.ToSlash(c.Project)) {
			reportTeamRule(c, r, "")
		}
	}
}

func matchesTool(pattern, name string) bool {
	special := strings.IndexAny(pattern, `.*+?()[]{}\^$`)
	if special < 0 {
		return slices.Contains(strings.Split(pattern, "|"), name)
	}
	// Most names differ in their first letters, which saves reading the expression.
	outside := pattern
	if pattern[special] == '(' { // alternatives in this group share the first letters
		_, rest, _ := strings.Cut(pattern, ")")
		outside = pattern[:special] + rest
	}
	if special > 1 && !strings.Contains(outside, "|") && !strings.HasPrefix(name, pattern[:special-1]) {
		return false
	}
	return regex.Match(`\A(?:`+pattern+`)\z`, name)
}

// toolInput returns the texts that a tool is given, but not the text that an edit removes.
func toolInput(call tool.Call) []string {
	texts := append([]string{call.Command, call.Content, call.Query.Pattern, call.Query.Glob}, call.Paths...)
	for _, arg := range call.Args {
		texts = append(texts, arg.Value)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// judgeTeamCommand applies the team's rules for commands.
func judgeTeamCommand(c *check, call shell.Call) {
	if len(c.Policy.Rules) == 0 {
		return
	}
	name := effect.Name(call.Args[0].Text)
	exempts := func(pattern string) bool {
		launches := func(outer shell.Call) bool { return invokes(effect.Name(outer.Args[0].Text), outer, pattern) }
		return mentions(call.Args[1:], pattern) || slices.ContainsFunc(c.calls, launches)
	}
	for i := range c.Policy.Rules {
		r := &c.Policy.Rules[i]
		if r.Command == "" || !invokes(name, call, r.Command) || slices.ContainsFunc(r.Unless, exempts) {
			continue
		}
		if r.readsText() && !r.fits(commandInput(c, call)...) {
			continue
		}
		effects := effect.Of(call)
		dir := call.Dir
		if len(effects) > 0 && effects[0].Dir != "" { // git -C names its own folder
			dir = shell.Abs(dir, effects[0].Dir)
		}
		if inFolder(c, r, dir) && (onBranch(c, r, dir) || pushesToBranch(c, r, dir, effects)) {
			reportTeamRule(c, r, "")
		}
	}
}

// commandInput returns a call's arguments, together and one by one, its input,
// and the file from which it takes a message.
func commandInput(c *check, call shell.Call) []string {
	var texts, messages []string
	for i, arg := range call.Args[1:] {
		texts = append(texts, arg.Text)
		option, file, joined := strings.Cut(arg.Text, "=")
		if !joined {
			option, file = call.Args[i].Text, arg.Text
		}
		if plain.Listed("-F --file --body-file --notes-file", option) && file != "-" {
			messages = append(messages, cmp.Or(textOf(c.world.Find(call.Dir, file, world.Follow)), shell.Hole))
		}
	}
	return slices.Concat(texts, messages, []string{strings.Join(texts, " "), call.Stdin.Read(shell.Quick).Text})
}

// inFolder reports whether a rule for commands holds in the folder in which one runs.
func inFolder(c *check, r *TeamRule, dir string) bool {
	holds := func(pattern string) bool { return world.Known(dir) && matchesPath(c, pattern, c.world.Real(dir)) }
	return (len(r.Dirs) == 0 || slices.ContainsFunc(r.Dirs, holds)) && !slices.ContainsFunc(r.UnlessDirs, holds)
}

// judgeTeamChange applies the team's rules for any change to a path.
func judgeTeamChange(c *check, n world.Node, how change) {
	for i := range c.Policy.Rules {
		r := &c.Policy.Rules[i]
		if r.readsText() || !coversPath(c, r, n) {
			continue
		}
		// A rule for "*.lock" is not about those that go with node_modules.
		anyDepth := !strings.Contains(strings.TrimPrefix(r.Path, "**/"), "/")
		folder, _ := world.Relative(path.Dir(n.Path), c.world.Project())
		if how == removing && anyDepth && filekind.Disposable(folder) {
			continue
		}
		if onBranch(c, r, path.Dir(n.Path)) {
			reportTeamRule(c, r, n.Path)
		}
	}
}

// judgeTeamWrite applies the team's rules for the lines that a write adds.
func judgeTeamWrite(c *check, n world.Node, e *effect.Effect, data shell.Stream) {
	var added *string
	for i := range c.Policy.Rules {
		r := &c.Policy.Rules[i]
		if !r.readsText() || !coversPath(c, r, n) {
			continue
		}
		if added == nil {
			added = new(strings.ReplaceAll(addedLines(n, e, data), "\r\n", "\n"))
		}
		lines := *added
		if source := data.From.File(); source != "" && source != n.Path {
			// Lines that move or are copied within the rule's reach are not new to it.
			if from := c.world.Find("/", source, world.Follow); coversPath(c, r, from) {
				lines = withoutLinesOf(textOf(from), lines)
			}
		}
		if lines != "" && r.fits(lines) && onBranch(c, r, path.Dir(n.Path)) {
			reportTeamRule(c, r, n.Path)
		}
	}
}

// coversPath reports whether a rule is about a file. A link in the project does
// not bring a file outside it into reach.
func coversPath(c *check, r *TeamRule, n world.Node) bool {
	if r.Path == "" || !matchesAny(c, []string{r.Path}, n) || matchesAny(c, r.Unless, n) {
		return false
	}
	return matchesPath(c, r.Path, n.Path) || world.Within(n.Path, c.world.Project())
}

func (r *TeamRule) readsText() bool { return r.Contains != "" || r.Lacks != "" }

// fits reports whether texts have what the rule contains, and are known not to have what it lacks.
func (r *TeamRule) fits(texts ...string) bool {
	if r.Contains != "" && !regex.Match(r.Contains, texts...) {
		return false
	}
	if r.Lacks == "" {
		return true
	}
	unknown := func(text string) bool { return strings.Contains(text, shell.Hole) }
	return !slices.ContainsFunc(texts, unknown) && !regex.Match(r.Lacks, texts...)
}

// reportTeamRule records that a rule holds, for a path if it is about one.
func reportTeamRule(c *check, r *TeamRule, name string) {
	if excused(c, TeamRuleID, name) {
		return
	}
	f := Finding{
		Rule:    TeamRuleID,
		Verdict: r.Verdict,
		Command: c.command(),
		Problem: "is against the rule at " + r.Place.Origin(),
		Advice:  r.Message,
		SetAt:   r.Place,
	}
	if name != "" {
		f.Path = world.Readable(c.world.Short(name))
		f.Problem = "would change " + f.Path + " against the rule at " + r.Place.Origin()
	}
	c.markExemptible(&f, name)
	if r.Verdict == Note {
		f.Problem = "gets the note at " + r.Place.Origin()
		same := func(g Finding) bool { return g.SetAt == f.SetAt && g.Advice == f.Advice }
		if !slices.ContainsFunc(c.result.Notes, same) {
			c.result.Notes = append(c.result.Notes, f)
		}
		return
	}
	if r.Project && r.Message != "" {
		f.Advice = `The project says: "` + r.Message + `"`
	}
	c.findings.Add(f)
}
