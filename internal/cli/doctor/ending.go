package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/regex"
	"github.com/snaphook/snaphook/settings"
)

// checkEffect checks that a handler which does run has the effect that it seems to want.
func (h *handler) checkEffect() {
	h.checkTimeout()
	if h.script == nil {
		return
	}
	for _, e := range h.script.Endings {
		h.checkEnding(e)
	}
	h.checkDelay()
	switch {
	case h.Event == hook.WorktreeCreate:
		h.checkWorktree()
	case h.Background() && h.FailClosed && isGuard(h.rules):
		h.findings.add(blocksInBackground())
	default:
		h.checkStopLoop()
		h.checkLostChecks()
	}
}

// isIncidental reports whether an ending is for a crash, a missing tool, another agent or a person at a terminal.
func isIncidental(e script.Ending) bool {
	if slices.Contains(e.Conditions, script.Rescue) || slices.ContainsFunc(e.Conditions, isAside) {
		return true
	}
	forOthers := func(condition string) bool {
		return knowsOthers(condition) && !strings.HasPrefix(condition, script.Else)
	}
	if slices.ContainsFunc(e.Conditions, forOthers) {
		return true
	}
	return isMishap(innermost(e)) && !strings.HasPrefix(e.Stdout, "{")
}

func innermost(e script.Ending) string {
	if len(e.Conditions) == 0 {
		return ""
	}
	return e.Conditions[len(e.Conditions)-1]
}

// checkEnding reports an ending that is wrong in every role of its script.
func (h *handler) checkEnding(e script.Ending) {
	if e.Code <= 0 && e.Stdout+e.Stderr == "" && !e.Swallowed {
		return
	}
	f := h.endingFlaw(h.Handler, e)
	if f == nil || isIncidental(e) || h.inAnyRole(func(role settings.Handler) bool {
		return h.endingFlaw(role, e) == nil
	}) {
		return
	}
	misplaced := f.Check == "ignored-key" || f.Check == "invalid-answer"
	if misplaced && knowsOthers(h.script.Text) && h.suitsOthers(e) {
		return
	}
	h.findings.add(f.at(e.Place))
}

// at returns f with the place in a script that shows it.
func (f *Finding) at(p script.Place) *Finding {
	if p.File != "" {
		f.Evidence = "See " + p.String() + "."
	}
	return f
}

// suitsOthers reports whether an answer is in another agent's words, or is not the script's only one.
func (h *handler) suitsOthers(e script.Ending) bool {
	return strings.Contains(e.Stdout, `{"permission`) || slices.ContainsFunc(h.script.Endings, func(e script.Ending) bool {
		out, ok := outputOf(e, h.Event)
		return ok && !readAnswer(h.Handler, out).isIdle()
	})
}

// endingFlaw judges an ending by what is sure of it.
func (h *handler) endingFlaw(role settings.Handler, e script.Ending) *Finding {
	out, ok := outputOf(e, role.Event)
	if !ok {
		return nil
	}
	a := readAnswer(role, out)
	f := cmp.Or(a.flaw(), a.misfit(toolsOf(role)))
	switch {
	case e.Swallowed && a.rules.Has(hook.Exit2) && !a.Detached && !a.refuses():
		return newFinding(fault, "lost-status", "the script ends with 2, but what runs it discards that",
			"the hook blocks nothing", `pass it on: remove a "|| true", a pipe or a later command, or exit with what main returns`)
	case e.Code == 1 && !a.refuses():
		return h.exitOneFlaw(a, e)
	case e.Code > 2 && isGuard(a.rules) && !a.refuses() && !a.Detached && refuses(e.Stderr):
		return refusesWith(e.Code)
	case f == nil:
		return nil
	}
	sure := true
	switch f.Check {
	case "no-reason":
		sure = !e.MoreStderr && strings.TrimSpace(e.Stdout) != ""
	case "lost-message":
		sure = e.Code == 0 && !isMishap(e.Stdout+e.Stderr) && !h.script.Subcommand && !h.mayBeLog(e)
		if a.rules.Has(hook.Again) && exitsTwo(h.script.Text) { // it has chosen to let the agent stop
			f.level = warning
		}
	case "ignored-key":
		sure = e.Code == 0
	case "worktree":
		sure = false // that takes all endings together
	}
	if !sure {
		return nil
	}
	return f
}

// mayBeLog reports whether an ending's message may be where it belongs on standard error:
// it is about the hook's own failure, or other code may yet pass it on.
func (h *handler) mayBeLog(e script.Ending) bool {
	if _, urgency := loudest(e.Stdout); urgency >= advice {
		return false
	}
	line, _ := loudest(e.Stderr)
	return e.HandsOver || knowsContext(h.script.Text) && !strings.HasPrefix(e.Stderr, "{") ||
		tellsOfFailure(line) && !namesCheck(line)
}

// exitOneFlaw reports an exit 1 that is a verdict on the event, rather than the
// end of a script that cannot do its work.
func (h *handler) exitOneFlaw(a answer, e script.Ending) *Finding {
	said := e.Stdout + e.Stderr
	text := h.script.Text
	knowsBetter := mayRefuse(text) || exitsUnseen(text)
	judges := isJudgement(innermost(e)+"\n"+said) || len(e.Globs) > 0 && !slices.Contains(e.Globs, "*") ||
		text == "exit 1\n"
	switch {
	case isMishap(said):
		return nil
	case a.rules.Event == hook.PostToolUse && !knowsBetter && !a.Detached:
		return reportsWithOne(e)
	case !isGuard(a.rules) && !a.rules.Has(hook.Again):
		return nil
	case !refuses(said) && (knowsBetter || !judges || onlyWarns(said)):
		return nil
	case a.Detached && isGuard(a.rules):
		return blocksInBackground()
	case a.Detached:
		return nil
	}
	return refusesWith(1)
}

// reportsWithOne reports a check after a call whose complaint the model never gets.
func reportsWithOne(e script.Ending) *Finding {
	const problem = "the hook reports what it finds with exit 1"
	if _, urgency := loudest(e.Stderr); urgency == alarm {
		return newFinding(warning, "exit-1", problem, "the user sees an error, but the model is not told", exitTwo)
	}
	if _, urgency := loudest(e.Stdout); urgency == alarm {
		return newFinding(fault, "exit-1", problem, "its standard output reaches neither the model nor the user",
			exitTwo)
	}
	return nil
}

// typedHole matches a key whose value is unknown, and cannot be just any text.
var typedHole = regex.Lazy(`"(hookEventName|decision|permissionDecision|behavior|action|continue|` +
	`suppressOutput|retry|` +
	`updatedInput|hookSpecificOutput|watchPaths|updatedPermissions|interrupt)"\s*:\s*"` + script.Hole + `"`)

// outputOf returns an ending as output that the engine can read, if enough of it is known.
func outputOf(e script.Ending, event hook.Name) (engine.Output, bool) {
	out := engine.Output{Code: max(e.Code, 0), Stdout: strings.TrimSpace(e.Stdout), Stderr: e.Stderr}
	inPieces := e.MoreStdout || strings.Count(out.Stdout, "{") != strings.Count(out.Stdout, "}")
	if inPieces && strings.HasPrefix(out.Stdout, "{") && jsontree.Of([]byte(quoteHoles(out.Stdout))) == nil {
		return out, false
	}
	if !strings.Contains(out.Stdout, script.Hole) || !strings.Contains(out.Stdout, `{`) {
		return out, true
	}
	if strings.HasPrefix(out.Stdout, script.Hole) { // which may be empty
		return out, false
	}
	known := true
	out.Stdout = typedHole().ReplaceAllStringFunc(quoteHoles(out.Stdout), func(member string) string {
		switch key := strings.Split(member, `"`)[1]; key {
		case "hookEventName":
			return fmt.Sprintf("%q:%q", key, event)
		case "permissionDecision", "behavior":
			return fmt.Sprintf(`%q:"allow"`, key)
		}
		known = false
		return member
	})
	return out, known && (out.Stdout[0] != '{' || jsontree.Of([]byte(out.Stdout)) != nil)
}

var bareHole = regex.Lazy(`("\s*:\s*)` + script.Hole + `(\s*[,}])`)

// quoteHoles makes a string of each value that is a Hole.
func quoteHoles(text string) string {
	return bareHole().ReplaceAllString(text, `$1"`+script.Hole+`"$2`)
}

var talksAfterPath = pattern(script.Hole + `\n[^/` + script.Hole + `]*\w[^/` + script.Hole + `]*$`)

func (h *handler) checkWorktree() {
	mayPrint := slices.ContainsFunc(h.script.Endings, func(e script.Ending) bool {
		return (e.Stdout != "" || e.MoreStdout) && !talksAfterPath(e.Stdout)
	})
	hasPartner := slices.ContainsFunc(h.layers.Hooks(), func(other settings.Hook) bool {
		return other.Event == h.Event && !other.Background() && other.String() != h.String()
	})
	if !hasPartner && (h.Background() || !mayPrint && !h.script.Partial) {
		h.findings.add(noWorktreePath())
	}
}

func (h *handler) checkStopLoop() {
	isStop := h.Event == hook.Stop || h.Event == hook.SubagentStop
	if !isStop || h.Background() || h.inAnyRole(func(role settings.Handler) bool { return role.Event != h.Event }) {
		return
	}
	refusesStop := func(e script.Ending) bool {
		out, _ := outputOf(e, h.Event) // what is not known of it reads as no refusal
		return readAnswer(h.Handler, out).refuses() && !slices.Contains(e.Conditions, script.Rescue)
	}
	if !h.script.Partial && !knowsRepeat(h.script.Text) && slices.ContainsFunc(h.script.Endings, refusesStop) {
		h.note(warning, "stop-loop", "the hook can refuse a stop, and never looks at stop_hook_active",
			"while its condition fails the agent cannot stop, for each tool call resets the client's limit of 8",
			"exit 0 when the event's stop_hook_active is true, or count the rounds")
	}
}

// checkLostChecks looks for tests or linters in a hook that has no way to pass on what they find.
func (h *handler) checkLostChecks() {
	expectsChecks := h.rules.Has(hook.Again) || h.Event == hook.PostToolUse || h.Event == hook.PreToolUse
	if !expectsChecks || h.Background() || knowsContext(h.script.Text) {
		return
	}
	for _, c := range h.script.Calls {
		line := strings.Join(c.Words, " ")
		if !c.Shown || script.IsPlumbing(c.Words[0]) || !isCheck(line) || strings.Contains(line, "fix") {
			continue
		}
		if h.script.Partial || mayRefuse(h.script.Text) || exitsUnseen(h.script.Text) {
			return
		}
		consequence := "the agent is never told that it failed"
		fix := "keep its status, and on failure " + exitTwo
		switch {
		case c.StatusLost:
			h.note(fault, "lost-status", "the exit code of "+quote(line)+" is lost", consequence, fix).at(c.Place)
		case c.Decides && isTest(line) && c.Words[0] != "make": // which exits 2
			h.note(fault, "exit-1", quote(line)+" fails with exit 1, which blocks nothing", consequence,
				fix).at(c.Place)
		}
	}
}
