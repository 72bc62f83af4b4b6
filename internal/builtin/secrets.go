package builtin

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

var secretsHook = Hook{
	Name:    secretsName,
	Summary: "Blocks a prompt that holds a credential, and masks credentials in tool output",
	Events:  []agent.Kind{agent.SessionStart, agent.Prompt, agent.BeforeTool, agent.AfterTool, agent.Stop},
	// Other tools fetch pages, and return what a command printed in the background.
	After: []tool.Kind{
		tool.Shell, tool.PowerShell, tool.Read, tool.Search, tool.Write, tool.Edit, tool.MCP, tool.Other,
	},
	EveryCopy: true,
	Run:       runSecrets,
}

const secretsName = "secrets"

func runSecrets(ctx context.Context, j *Job) (agent.Reply, error) {
	switch j.Kind {
	case agent.BeforeTool:
		steerTrap(j, false)
		return refuseMarkers(ctx, j), nil
	case agent.AfterTool:
		return maskOutput(ctx, j), nil
	}
	reply, err := checkTranscript(ctx, j)
	if j.Kind == agent.Prompt {
		reply.Merge(screenPrompt(ctx, j))
	}
	steerTrap(j, max(reply.Decision, j.Reply.Decision) == agent.Block)
	return reply, errors.Join(err, setTrap(j))
}

func screenPrompt(ctx context.Context, j *Job) agent.Reply {
	found := j.Redactor().Screen(j.Prompt)
	if len(found) == 0 {
		return screenMentions(ctx, j)
	}
	if j.Automatic { // dropping it would leave the agent waiting for ever
		return exposed(ctx, j, found, "a background task's notice")
	}
	holds := "holds " + credentials(found)
	if strings.Contains(j.Prompt, "\n") {
		holds += ", from line " + strconv.Itoa(1+strings.Count(j.Prompt[:found[0].Start], "\n"))
	}
	return blockPrompt(ctx, j, holds,
		"Put the value in an environment variable or a .env file, and give the agent its name.")
}

func blockPrompt(ctx context.Context, j *Job, problem, advice string) agent.Reply {
	return j.block(ctx,
		"snaphook did not send this prompt: it "+problem+".\n"+advice,
		journal.Entry{Message: "the prompt " + problem})
}

// exposed tells the user of credentials that no hook can keep from the model.
func exposed(ctx context.Context, j *Job, found []secret.Match, where string) agent.Reply {
	what := credentials(found) + " reached the model in " + where
	j.note(what)
	if !j.claim(ctx).First {
		return agent.Reply{}
	}
	return agent.Reply{Notice: "snaphook: " + what + ", which a hook cannot mask. Replace what was exposed."}
}

func (j *Job) note(message string) {
	call := &j.Call
	j.Log(journal.Entry{
		Verdict: journal.Note, Tool: call.Name, Command: call.Command, Paths: call.Paths, Message: message,
	})
}

// credentials returns "a credential (github-token)" or "3 credentials (jwt, DB_PASSWORD)".
func credentials(found []secret.Match) string {
	count := "a credential"
	if len(found) > 1 {
		count = strconv.Itoa(len(found)) + " credentials"
	}
	const most = 20
	var kinds []string
	for _, m := range found {
		kinds = plain.AppendNew(kinds, m.Kind)
	}
	if len(kinds) > most {
		kinds = append(kinds[:most], "and "+strconv.Itoa(len(kinds)-most)+" more")
	}
	return count + " (" + strings.Join(kinds, ", ") + ")"
}
