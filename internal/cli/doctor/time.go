package doctor

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/history"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/cli/term"
)

// slow is how long a hook may take on every call before that is reported.
const slow = time.Second

func (h *handler) checkTimeout() {
	if h.Timeout < 1000 || math.Mod(h.Timeout, 500) != 0 || h.Background() {
		return
	}
	f := h.note(warning, "timeout", fmt.Sprintf(`"timeout" is in seconds, and %.0f looks like milliseconds`, h.Timeout),
		fmt.Sprintf("a hook that hangs holds the agent up for %v", h.Limit()), fmt.Sprintf("divide it by 1000, as in %g", h.Timeout/1000))
	f.cause = "milliseconds"
	if !h.mayOutlast(time.Duration(h.Timeout) * time.Millisecond) {
		f.Fixable = h.substitute("timeout", fmt.Sprintf("%.0f", h.Timeout), fmt.Sprintf("%g", h.Timeout/1000))
	}
}

// mayOutlast reports whether there is a sign that a limit would cut the hook short, and so switch it off.
func (h *handler) mayOutlast(limit time.Duration) bool {
	const usualCheck = 30 * time.Second
	if slices.ContainsFunc(h.runs, func(r history.Run) bool { return r.Elapsed >= limit }) {
		return true
	}
	sleeps := func(e script.Ending) bool { return e.Delay >= limit }
	checks := func(c script.Call) bool { return limit < usualCheck && isCheck(strings.Join(c.Words, " ")) }
	return h.script != nil && (slices.ContainsFunc(h.script.Endings, sleeps) || slices.ContainsFunc(h.script.Calls, checks))
}

func (h *handler) timesOut(limit time.Duration) *Finding {
	return newFinding(fault, "timed-out", fmt.Sprintf("the hook runs into its timeout of %v", limit),
		h.failureMeans(), `make it faster, or raise "timeout", which is in seconds`)
}

// slowness reports a hook that usually takes so long, if the agent waits for it on every call or prompt.
func (h *handler) slowness(usual time.Duration) *Finding {
	occasion := "prompt"
	if h.rules.Has(hook.Tool) {
		occasion = "call that it matches"
	}
	frequent := h.rules.Has(hook.Tool) || h.Event == hook.UserPromptSubmit
	if !frequent || usual < slow {
		return nil
	}
	return newFinding(warning, "slow", fmt.Sprintf("the hook usually takes %.1f s", usual.Seconds()),
		"the agent waits that long on every "+occasion,
		`narrow it with "matcher" or "if", or make it "async" if it decides nothing`)
}

// checkDelay looks for a sleep that every run goes through.
func (h *handler) checkDelay() {
	endings := slices.DeleteFunc(slices.Clone(h.script.Endings), func(e script.Ending) bool {
		return e.Code > 0 || isIncidental(e)
	})
	if len(endings) == 0 || h.Background() {
		return
	}
	delay := slices.MinFunc(endings, func(a, b script.Ending) int { return cmp.Compare(a.Delay, b.Delay) }).Delay
	if delay >= h.Limit() {
		h.findings.add(h.timesOut(h.Limit()))
	} else if f := h.slowness(delay); f != nil {
		h.findings.add(f)
	}
}

// checkCalls looks for the one hook that can be why calls which take no time were all slow.
func checkCalls(handlers []*handler, calls []history.Call) {
	const enough = 3
	if len(calls) < enough {
		return
	}
	fastest := map[*handler]history.Call{}
	counts := map[*handler]int{}
	for _, h := range handlers {
		changed := slices.MaxFunc([]time.Time{h.changed(), modified(h.Path)}, time.Time.Compare)
		for _, call := range calls {
			if call.Elapsed == 0 || !h.delays(call.Tool) || call.Time.Before(changed) {
				continue
			}
			if counts[h] == 0 || call.Elapsed < fastest[h].Elapsed {
				fastest[h] = call
			}
			counts[h]++
		}
	}
	for _, h := range handlers {
		call := fastest[h]
		maybeToBlame := func(other *handler) bool {
			cleared := other.If == "" && counts[other] > 0 && fastest[other].Elapsed < slow
			return other != h && other.delays(call.Tool) && !cleared
		}
		untimed := h.record == nil || h.record.MedianMs == 0
		f := h.slowness(call.Elapsed)
		if f != nil && untimed && counts[h] >= enough && !slices.ContainsFunc(handlers, maybeToBlame) {
			f.Evidence = fmt.Sprintf("Transcripts show %s that took no less.", term.Count(counts[h], "call"))
			h.findings.add(f)
		}
	}
}

// delays reports whether a call of a tool may wait for the hook.
func (h *handler) delays(tool string) bool {
	aroundCall := h.Event == hook.PreToolUse || h.Event == hook.PostToolUse
	return aroundCall && !h.off && !h.Background() && h.matcher.Matches(tool)
}
