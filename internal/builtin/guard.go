package builtin

import (
	"context"
	"os"
	"slices"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/journal"
)

var guardHook = Hook{
	Name:      GuardName,
	Summary:   "Stops destructive commands, writes to protected paths and reads of secrets",
	Events:    []agent.Kind{agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.BeforeCompact},
	After:     []tool.Kind{tool.Shell, tool.PowerShell, tool.Write, tool.Edit, tool.Patch, tool.MCP},
	EveryCopy: true,
	Run:       runGuard,
}

// GuardName is the name of the one hook whose failure stops a call.
const GuardName = "guard"

// Judge decides on a call as the guard hook does, but outside any session.
func Judge(ctx context.Context, c *config.Config, call tool.Call) guard.Result {
	return judge(ctx, c, call, nil)
}

func judge(ctx context.Context, c *config.Config, call tool.Call, owns func(string) bool) guard.Result {
	// Without a home the guard has less to protect, and still guards.
	home, _ := os.UserHomeDir()
	own, _ := state.Path()
	g := guard.Guard{Policy: c.Policy, Home: home, Project: c.Root, State: own, Config: c.Files}
	g.Settings = agent.SettingsFiles()
	g.Variables = agent.Variables()
	g.Scratch = agent.IsScratch
	g.Owner = func(path string) guard.Ownership {
		if owns != nil && owns(path) {
			return guard.EarlierTurn
		}
		return guard.Foreign
	}
	result := g.Judge(ctx, call)
	if p := c.Blind(); p != nil {
		result = unjudged(result, "could not be judged, as "+p.Origin()+" cannot be read: "+p.Text, p.Fix)
		result.Findings[len(result.Findings)-1].SetAt = p.Place
	}
	return result
}

// unjudged adds to a result that the call is put to the user for want of a judgement.
func unjudged(r guard.Result, problem, advice string) guard.Result {
	r.Verdict = max(r.Verdict, guard.Ask)
	r.Findings = append(slices.Clip(r.Findings), guard.Finding{Rule: "unjudged", Verdict: guard.Ask, Problem: problem, Advice: advice})
	r.Opaque, r.Writes = true, true
	return r
}

// enforce turns the guard's result into a reply.
func (j *Job) enforce(ctx context.Context, result guard.Result) agent.Reply {
	if result.Verdict == guard.Pass {
		return agent.Reply{}
	}
	decision := agent.Block
	// With permission prompts off, a dialog would stall a run that nobody watches.
	if result.Verdict == guard.Ask && j.CanAsk() && (!j.Bypass || j.Config.AskInBypass) {
		decision = agent.Ask
	}
	result.Findings = journal.Redact(result.Findings)
	return j.stop(ctx, decision, "snaphook: "+result.Message(), journal.Entry{Findings: result.Findings})
}
