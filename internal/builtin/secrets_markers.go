package builtin

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/state/journal"
)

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
	return j.block(ctx,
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
