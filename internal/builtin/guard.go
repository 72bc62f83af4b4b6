package builtin

import (
	"context"
	"os"
	"slices"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

var guardHook = Hook{
	Name:      GuardName,
	Summary:   "Stops destructive commands, writes to protected paths and reads of secrets",
	Events:    []agent.Kind{agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.BeforeCompact},
	After:     writingTools,
	EveryCopy: true,
	Run:       runGuard,
}

// GuardName is the name of the one hook whose failure stops a call.
const GuardName = "guard"

// Judge decides on a call as the guard hook does, but outside any session.
func Judge(ctx context.Context, c *config.Config, call tool.Call) guard.Result {
	return judge(ctx, c, c.Redactor(), call, nil)
}

func judge(
	ctx context.Context, c *config.Config, r *secret.Redactor, call tool.Call, owner func(string) guard.Ownership,
) guard.Result {
	// Without a home the guard has less to protect, and still guards.
	home, _ := os.UserHomeDir()
	own, _ := state.Path()
	g := guard.Guard{Policy: c.Policy, Home: home, Project: c.Root, State: own, Config: c.Files}
	g.Settings = agent.SettingsFiles
	g.Variables = agent.Variables()
	g.Scratch = agent.IsScratch
	g.Owner = owner
	g.Redactor = r
	if c.On(checkpointName) {
		g.Unheld = func(ctx context.Context, paths []string) []string {
			store, err := checkpoint.Open(checkpoint.Limits(c.Checkpoint))
			if err != nil {
				return paths
			}
			return store.Unheld(ctx, paths)
		}
	}
	result := g.Judge(ctx, call)
	if p := c.Blind(); p != nil {
		result = unjudged(result, "could not be judged, as "+p.Origin()+" cannot be read: "+p.Text, p.Fix)
		result.Findings[len(result.Findings)-1].SetAt = p.Place
	}
	return result
}

const unjudgedRule = "unjudged"

// unjudged adds to a result that the call is put to the user for want of a judgement.
func unjudged(r guard.Result, problem, advice string) guard.Result {
	r.Verdict = max(r.Verdict, guard.Ask)
	finding := guard.Finding{Rule: unjudgedRule, Verdict: guard.Ask, Problem: problem, Advice: advice}
	r.Findings = append(slices.Clip(r.Findings), finding)
	r.Opaque = true
	r.Writes = true
	return r
}

// enforce turns the guard's result into a reply.
func (j *Job) enforce(ctx context.Context, result guard.Result) agent.Reply {
	if result.Verdict == guard.Pass {
		return agent.Reply{}
	}
	findings := result.Findings
	if result.Verdict == guard.Ask {
		if findings = j.unapproved(findings); len(findings) == 0 {
			return agent.Reply{}
		}
	}
	decision := agent.Block
	// With permission prompts off, a dialog would stall a run that nobody watches.
	if result.Verdict == guard.Ask && j.CanAsk() && (!j.Bypass || j.Config.AskInBypass) {
		decision = agent.Ask
		j.noteQuestions(findings)
	}
	findings = journal.RedactFindings(j.Redactor(), findings)
	return j.object(ctx, decision, objectionTo(findings), journal.Entry{Findings: findings})
}

// objectionTo words findings. What the team or snaphook's own settings have to
// say is for the user too; the rest of the advice is for the model.
func objectionTo(findings []guard.Finding) objection {
	const maxCommand = 60 // so that the first line has room for what would be lost
	var advice []string
	findings = slices.Clone(findings)
	for i, f := range findings {
		if short := plain.Flat(f.Command, maxCommand); short != f.Command {
			findings[i].Command = short + "…"
		}
		if f.Rule == unjudgedRule || f.Rule == guard.TeamRuleID {
			continue
		}
		if !slices.Contains(advice, f.Advice) && len(advice) < 3 {
			advice = append(advice, f.Advice)
		}
		findings[i].Advice = ""
	}
	return objection{what: report.Message(findings), advice: lines(advice...)}
}
