package builtin

import (
	"context"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
)

// maskAdvice follows the news of a mask, for the model.
const maskAdvice = " in this output. The real value is still where it came from: " +
	"leave it there, and never write a snaphook-masked marker into a file."

func maskOutput(ctx context.Context, j *Job) agent.Reply {
	edits := j.Call.Kind == tool.Write || j.Call.Kind == tool.Edit
	if edits && j.Agent == agent.Claude {
		return agent.Reply{} // the result holds the file, but the model is not shown it
	}
	var found []secret.Match
	trapped := false
	masked := j.Output.Rewrite(secret.MinLength, func(text string) string {
		matches := j.Redactor().FindInOutput(j.Call.Command, text)
		found = append(found, matches...)
		trapped = trapped || j.Failed && len(secret.Markers(text)) > 0
		return secret.Replace(text, matches)
	})
	var reply agent.Reply
	what := "credentials"
	switch {
	case len(found) > 0 && !j.CanRewrite():
		return exposed(ctx, j, found, "the output of a "+j.Call.Name+" call")
	case len(found) > 0:
		what = credentials(found)
		reply.Output = masked
	case !trapped:
		return reply
	}
	j.note("masked " + what)
	if j.claim(ctx).First {
		reply.Context = "snaphook masked " + what + maskAdvice
	}
	return reply
}
