package builtin

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/journal"
)

var secretsHook = Hook{
	Name:      "secrets",
	Summary:   "Blocks a prompt that holds a credential, and masks credentials in tool output",
	Events:    []agent.Kind{agent.Prompt, agent.BeforeTool, agent.AfterTool},
	After:     []tool.Kind{tool.Shell, tool.PowerShell, tool.Read, tool.Search, tool.MCP},
	EveryCopy: true,
	Run: func(ctx context.Context, j *Job) (agent.Reply, error) {
		switch j.Kind {
		case agent.Prompt:
			return screenPrompt(ctx, j), nil
		case agent.BeforeTool:
			return refuseMarkers(ctx, j), nil
		default:
			return maskOutput(ctx, j), nil
		}
	},
}

func screenPrompt(ctx context.Context, j *Job) agent.Reply {
	found := secret.Find(j.Prompt)
	if len(found) == 0 {
		return agent.Reply{}
	}
	if j.Automatic { // dropping it would leave the agent waiting for ever
		return exposed(ctx, j, found, "a background task's notice")
	}
	holds := "holds " + credentials(found)
	if strings.Contains(j.Prompt, "\n") {
		holds += ", from line " + strconv.Itoa(1+strings.Count(j.Prompt[:found[0].Start], "\n"))
	}
	return j.stop(ctx, agent.Block,
		"snaphook did not send this prompt: it "+holds+".\n"+
			"Put the value in an environment variable or a .env file, and give the agent its name.",
		journal.Entry{Message: "the prompt " + holds})
}

func maskOutput(ctx context.Context, j *Job) agent.Reply {
	var found []secret.Match
	masked := j.Output.Rewrite(secret.MinLength, func(text string) string {
		matches := secret.Find(text)
		found = append(found, matches...)
		return secret.Replace(text, matches)
	})
	switch {
	case len(found) == 0:
		return agent.Reply{}
	case !j.CanRewrite():
		return exposed(ctx, j, found, "the output of a "+j.Call.Name+" call")
	}
	j.note("masked " + credentials(found))
	reply := agent.Reply{Output: masked}
	if j.claim(ctx).First {
		reply.Context = "snaphook masked " + credentials(found) + " in this output. The real value is still " +
			"where it came from: leave it there, and never write a snaphook-masked marker into a file."
	}
	return reply
}

// exposed tells the user of credentials that no hook can keep from the model.
func exposed(ctx context.Context, j *Job, found []secret.Match, where string) agent.Reply {
	what := credentials(found) + " reached the model in " + where
	j.note(what)
	if !j.claim(ctx).First {
		return agent.Reply{}
	}
	return agent.Reply{Notice: "snaphook: " + what + ", which a hook cannot mask. Consider replacing what was exposed."}
}

func (j *Job) note(message string) {
	j.Log(journal.Entry{Verdict: journal.Note, Tool: j.Call.Name, Command: j.Call.Command, Paths: j.Call.Paths, Message: message})
}

// credentials returns "a credential (github-token)" or "3 credentials (jwt, npm-token)".
func credentials(found []secret.Match) string {
	count := "a credential"
	if len(found) > 1 {
		count = strconv.Itoa(len(found)) + " credentials"
	}
	return count + " (" + strings.Join(secret.Kinds(found), ", ") + ")"
}

// refuseMarkers stops a call that would write a marker over the credential for
// which it stands, as rewriting a file that was read masked does.
func refuseMarkers(ctx context.Context, j *Job) agent.Reply {
	markers := secret.Markers(written(&j.Call))
	if len(markers) == 0 || j.Reply.Decision == agent.Block {
		return agent.Reply{}
	}
	result := j.Judge(ctx)
	targets := result.Changed
	switch j.Call.Kind {
	case tool.Write, tool.Edit:
		targets = j.edited()
	case tool.Patch, tool.MCP:
	default:
		if !result.Writes {
			return agent.Reply{}
		}
	}
	// A marker that the files hold already is their own text, as in a test of snaphook.
	markers = slices.DeleteFunc(markers, func(marker string) bool {
		return len(targets) > 0 && !slices.ContainsFunc(targets, func(path string) bool { return !holds(path, marker) })
	})
	if len(markers) == 0 {
		return agent.Reply{}
	}
	return j.stop(ctx, agent.Block,
		"snaphook stopped this: it would write "+markers[0]+" into a file. That marker stands for a credential "+
			"which was hidden from you, and the real one would be lost.\n"+
			"Make small edits that leave the credential's line alone, or copy the file with cp.",
		journal.Entry{Message: "would write a mask marker into a file"})
}

// written returns the text that a call may put into a file.
func written(call *tool.Call) string {
	if call.Kind != tool.Patch && call.Kind != tool.MCP {
		return call.Command + call.Content
	}
	if call.Kind == tool.Patch && len(secret.Markers(call.Command)) == 0 {
		return "" // which spares copying its added lines
	}
	var text strings.Builder
	for line := range strings.Lines(call.Command) {
		if line[0] == '+' {
			text.WriteString(line)
		}
	}
	for _, arg := range call.Args {
		if sought := arg.Key == "query" || arg.Key == "pattern" || strings.HasPrefix(arg.Key, "old"); !sought {
			text.WriteString(arg.Value)
		}
	}
	return text.String()
}

func holds(path, text string) bool {
	data, err := state.ReadSmall(path, 64<<20)
	return err == nil && bytes.Contains(data, []byte(text))
}
