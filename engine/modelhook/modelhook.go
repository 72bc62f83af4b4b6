// Package modelhook runs handlers of type "prompt" and "agent", which ask a
// model whether a condition holds.
//
// It takes its key from ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN and its
// address from ANTHROPIC_BASE_URL, in the hook's environment. With no key a
// hook is reported as not run. The system prompts are this package's own, so a
// real model may judge a borderline case otherwise than it does in the client.
package modelhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/settings"
)

// Runner is the [engine.Runner] for both prompt and agent handlers.
type Runner struct{}

const instructions = `You judge one event for a coding agent's hook.
The user's message states a condition and gives the event as JSON.
Answer ok: true if the condition holds or the action may go ahead.
Otherwise answer ok: false, with a reason that tells the agent what to do.
If the agent wants to stop and the condition can never be met, add impossible: true.`

// verdictProperties describes a verdict in JSON Schema.
func verdictProperties() map[string]any {
	return map[string]any{"ok": property("boolean"), "reason": property("string"), "impossible": property("boolean")}
}

func property(kind string) map[string]string { return map[string]string{"type": kind} }

type verdict struct {
	OK         *bool          `json:"ok"`
	Reason     jsontext.Value `json:"reason"`
	Impossible bool           `json:"impossible"`
}

func parseVerdict(data []byte) (v verdict, err error) {
	if json.Unmarshal(data, &v, jsontree.Lenient()) != nil || v.OK == nil || v.Reason != nil && v.Reason.Kind() != '"' {
		return v, errors.New(`the model's reply is not {"ok": true or false, "reason": "..."}`)
	}
	return v, nil
}

// conversation is one hook's exchange with the model.
type conversation struct {
	service anthropic.MessageService
	request anthropic.MessageNewParams
}

func (c *conversation) send(ctx context.Context, blocks ...anthropic.ContentBlockParamUnion) (*anthropic.Message,
	error) {
	c.request.Messages = append(c.request.Messages, anthropic.NewUserMessage(blocks...))
	reply, err := c.service.New(ctx, c.request)
	if apiErr, ok := errors.AsType[*anthropic.Error](err); ok {
		return nil, fmt.Errorf("the model's API answered %d: %s", apiErr.StatusCode, apiErr.RawJSON())
	} else if err != nil {
		return nil, err
	}
	if reply == nil || len(reply.Content) == 0 {
		return nil, errors.New("the model's reply is empty")
	}
	c.request.Messages = append(c.request.Messages, reply.ToParam())
	return reply, nil
}

// Run asks the model, and puts its verdict as a command hook would.
func (Runner) Run(ctx context.Context, c *engine.Call) (engine.Output, error) {
	options := []option.RequestOption{option.WithBaseURL(cmp.Or(c.Getenv("ANTHROPIC_BASE_URL"),
		"https://api.anthropic.com/"))}
	if key := c.Getenv("ANTHROPIC_API_KEY"); key != "" {
		options = append(options, option.WithAPIKey(key))
	} else if token := c.Getenv("ANTHROPIC_AUTH_TOKEN"); token != "" {
		options = append(options, option.WithAuthToken(token))
	} else {
		return engine.Output{}, fmt.Errorf("%w: it needs a model; set ANTHROPIC_API_KEY", engine.ErrNotRun)
	}
	talk := &conversation{anthropic.NewMessageService(options...), anthropic.MessageNewParams{
		Model:     cmp.Or(c.Handler.Model, sessionModel(c)),
		MaxTokens: 4096,
		System:    []anthropic.TextBlockParam{{Text: instructions}},
	}}

	var out engine.Output
	ask := askOnce
	if c.Handler.Type == settings.Agent {
		ask = investigate
		out.Note = "the client also offers an agent hook Bash, Edit and Write; they are withheld here"
	}
	v, err := ask(ctx, talk, c)
	if err != nil || *v.OK {
		return out, err
	}
	var reason string
	_ = json.Unmarshal(v.Reason, &reason, jsontree.Lenient()) // there may be none
	answer := hook.Veto(reason)
	stop := c.Event.Name == hook.Stop || c.Event.Name == hook.SubagentStop
	switch {
	case c.Handler.Type == settings.Agent:
		answer.Reason = "Agent hook condition was not met: " + reason
	case stop && v.Impossible:
		out.Note = "the model finds the condition impossible, so the agent may stop"
		return out, nil
	case !stop && !c.Handler.ContinueOnBlock:
		answer.Continue = new(false)
		answer.StopReason = reason
	}
	text, err := json.Marshal(answer, jsontree.Lenient())
	out.Stdout = string(text)
	return out, err
}

// sessionModel returns the model of the session, which a hook uses unless it names one.
func sessionModel(c *engine.Call) anthropic.Model {
	switch name := strings.TrimSuffix(cmp.Or(c.Event.Field("model"), c.Getenv("ANTHROPIC_MODEL"), c.Settings.Model()),
		"[1m]"); name {
	case "", "default", "opus", "opusplan":
		return anthropic.ModelClaudeOpus5_5
	case "sonnet":
		return anthropic.ModelClaudeSonnet5_5
	case "haiku":
		return anthropic.ModelClaudeHaiku5_5
	default:
		return name
	}
}

// question puts the event in place of $ARGUMENTS, or else after the prompt.
func question(c *engine.Call) anthropic.ContentBlockParamUnion {
	prompt := c.Handler.Prompt
	if !strings.Contains(strings.ReplaceAll(prompt, `\$`, ""), "$ARGUMENTS") {
		prompt += "\n\nARGUMENTS: $ARGUMENTS"
	}
	return anthropic.NewTextBlock(strings.NewReplacer(`\$`, "$", "$ARGUMENTS", string(c.Payload)).Replace(prompt))
}

func askOnce(ctx context.Context, talk *conversation, c *engine.Call) (verdict, error) {
	talk.request.OutputConfig.Format.Schema = map[string]any{
		"type": "object", "properties": verdictProperties(), "required": []string{"ok",
			"reason"}, "additionalProperties": false,
	}
	var blocks []anthropic.ContentBlockParamUnion
	if c.Event.Name == hook.Stop || c.Event.Name == hook.SubagentStop {
		if text := history(cmp.Or(c.Event.Field("agent_transcript_path"), c.Event.Transcript)); text != "" {
			blocks = append(blocks, anthropic.NewTextBlock("The conversation so far:\n"+text))
		}
	}
	reply, err := talk.send(ctx, append(blocks, question(c))...)
	if err != nil {
		return verdict{}, err
	}
	var text string
	for _, block := range reply.Content {
		text += block.Text
	}
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "```") {
		text = strings.TrimPrefix(strings.Trim(text, "`"), "json")
	}
	return parseVerdict([]byte(text))
}

// history returns the latest messages of a transcript, one to a line.
func history(transcript string) string {
	const limit = 256 << 10
	data, _ := state.ReadFile(transcript) // an event made by hand has none
	var b bytes.Buffer
	for line := range bytes.Lines(data[max(0, len(data)-8*limit):]) {
		var entry struct {
			Message struct {
				Role    string         `json:"role"`
				Content jsontext.Value `json:"content"`
			} `json:"message"`
		}
		if json.Unmarshal(line, &entry, jsontree.Lenient()) == nil && entry.Message.Role != "" {
			fmt.Fprintf(&b, "%s: %s\n", entry.Message.Role, entry.Message.Content)
		}
	}
	return strings.ToValidUTF8(string(b.Bytes()[max(0, b.Len()-limit):]), "")
}
