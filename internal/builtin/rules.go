package builtin

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/state/journal"
)

// This file is the guard hook's part in the team's notes, and in its rules for prompts.

// The session's files.
const (
	heldNotesFile  = "held-notes" // for an agent that passes on nothing before a call
	compactionFile = "compaction" // changes whenever the model may have forgotten its notes
)

// runGuard decides on a call or a prompt, and passes on the notes that go with it.
func runGuard(ctx context.Context, j *Job) (agent.Reply, error) {
	rules := j.Config.Policy.Rules
	isNote := func(r guard.TeamRule) bool { return r.Verdict == guard.Note }
	if j.Kind == agent.AfterTool {
		j.noteApproval()
	}
	switch {
	case j.Kind == agent.BeforeTool:
		result := j.Judge(ctx)
		reply := j.enforce(ctx, result)
		if reply.Decision != agent.Block {
			reply.Merge(agent.Reply{Context: j.noteOnce(result.Notes)})
		}
		return reply, nil
	case j.Kind == agent.Prompt && len(rules) > 0 && j.startsTurn():
		return j.enforceOnPrompt(ctx, JudgePrompt(ctx, j.Config, j.Dir, j.Prompt)), nil
	case j.Kind == agent.AfterTool && j.CanInform() && slices.ContainsFunc(rules, isNote):
		return agent.Reply{Context: j.take(heldNotesFile)}, nil
	case j.Kind == agent.BeforeCompact && slices.ContainsFunc(rules, isNote):
		return agent.Reply{}, j.State().Write(compactionFile, strconv.AppendInt(nil, time.Now().UnixNano(), 10))
	}
	return agent.Reply{}, nil
}

// JudgePrompt applies the rules for prompts to one that is typed in dir.
func JudgePrompt(ctx context.Context, c *config.Config, dir, prompt string) guard.Result {
	g := guard.Guard{Policy: c.Policy, Project: c.Root}
	return g.JudgePrompt(ctx, dir, prompt)
}

// enforceOnPrompt blocks a prompt for an ask too, as no agent has a dialog for one.
func (j *Job) enforceOnPrompt(ctx context.Context, result guard.Result) agent.Reply {
	var reply agent.Reply
	if result.Verdict != guard.Pass {
		f := result.Findings[0]
		reason := strings.TrimSpace("snaphook: this prompt " + f.Problem + ". " + f.Advice)
		reply = j.block(ctx, j.Redactor().Redact(reason), journal.Entry{Findings: result.Findings})
	}
	if reply.Decision != agent.Block && len(result.Notes) > 0 && j.claim(ctx).First {
		reply.Context = j.inform(result.Notes)
	}
	return reply
}

// noteOnce tells those notes that the model, or this subagent, has not been
// told since it last lost its memory.
func (j *Job) noteOnce(notes []guard.Finding) string {
	if len(notes) == 0 {
		return ""
	}
	compaction, _ := j.State().Read(compactionFile) // there may have been none
	return j.inform(slices.DeleteFunc(slices.Clone(notes), func(f guard.Finding) bool {
		return !j.State().Once(strings.Join([]string{"note", string(compaction), j.Subagent, f.Advice}, " "))
	}))
}

// inform logs notes and returns them as context, or holds them until the end of a call.
func (j *Job) inform(notes []guard.Finding) string {
	if len(notes) == 0 {
		return ""
	}
	var lines []string
	for _, f := range notes {
		lines = append(lines, "A note from the team: "+j.Redactor().Redact(f.Advice))
		j.Log(journal.Entry{Verdict: journal.Note, Tool: j.Call.Name, Message: "told the note at " + f.SetAt.Origin()})
	}
	text := shorten(strings.Join(lines, "\n"), contextCap)
	if j.CanInform() {
		return text
	}
	_ = j.State().Append(heldNotesFile, []byte(text+"\n")) // a note is not worth stopping a call for
	return ""
}
