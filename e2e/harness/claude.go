//go:build e2e

package harness

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// ClaudeVersion is the Claude Code that the tests run.
const ClaudeVersion = "2.1.358"

func claudeProgram(t testing.TB) string {
	t.Helper()
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	return filepath.Join(NPM(t, "@anthropic-ai/claude-code@"+ClaudeVersion), "node_modules/@anthropic-ai/claude-code-linux-"+arch, "claude")
}

// Message is one line of Claude Code's stream-json output.
type Message struct {
	JSON    string `json:"-"` // the whole line
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Session string `json:"session_id"`

	Name     string `json:"hook_name"` // such as "PreToolUse:Bash"
	Event    string `json:"hook_event"`
	Outcome  string `json:"outcome"`
	ExitCode int    `json:"exit_code"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`

	Content string `json:"content"` // of a notice

	Result         string `json:"result"`
	IsError        bool   `json:"is_error"`
	TerminalReason string `json:"terminal_reason"`
}

// Told reports whether Claude Code showed the user a notice that holds text.
func (r *Report) Told(text string) bool {
	return slices.ContainsFunc(r.Notices, func(m Message) bool { return strings.Contains(m.Content, text) })
}

// modelEnv points Anthropic's clients and SDKs at the scripted model.
var modelEnv = []string{
	"ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL=http://" + Address,
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
}

// Claude runs the real Claude Code as `claude -p`. Grep and Glob exist only if
// the scenario's Args name them in --allowedTools.
func (m *Machine) Claude(s Scenario) *Report {
	m.t.Helper()
	argv := []string{
		"claude", "-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--include-hook-events", "--permission-mode", cmp.Or(s.Mode, "bypassPermissions"),
	}
	var messages []Message
	r := m.play(s, anthropic, modelEnv, argv, func(cmd *exec.Cmd) (err error) {
		messages, err = converse(cmd, s.prompts(), s.Escape)
		return err
	})
	r.Messages = messages
	for _, msg := range messages {
		kind, _, _ := strings.Cut(msg.Subtype, "_")
		switch {
		case msg.Type == "result":
			r.Final = msg
		case msg.Subtype == "hook_response":
			r.Hooks = append(r.Hooks, msg)
		case msg.Type == "system" && kind != "init" && kind != "hook" && kind != "ui":
			r.Notices = append(r.Notices, msg)
		}
	}
	return r
}

// WithModel runs any program with the scenario's model, sidecar and HTTP
// handler in reach, and ANTHROPIC_BASE_URL and a made-up key set.
func (m *Machine) WithModel(s Scenario, stdin string, argv ...string) *Report {
	m.t.Helper()
	return m.play(s, anthropic, modelEnv, argv, feed(stdin))
}

// converse sends each prompt once the previous one has its result.
func converse(cmd *exec.Cmd, prompts []string, escape <-chan struct{}) (messages []Message, err error) {
	record := cmd.Stdout
	cmd.Stdout = nil
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	sendNext := func() {
		if len(prompts) > 0 {
			fmt.Fprintln(stdin, marshal(object{"type": "user", "message": object{"role": "user", "content": prompts[0]}}))
			prompts = prompts[1:]
		}
		if len(prompts) == 0 {
			_ = stdin.Close() // perhaps again
		}
	}
	sendNext()
	if escape != nil {
		go func() {
			for range escape {
				interrupt := object{"type": "control_request", "request_id": rand.Text(), "request": object{"subtype": "interrupt"}}
				fmt.Fprintln(stdin, marshal(interrupt))
			}
		}()
	}
	lines := bufio.NewScanner(io.TeeReader(stdout, record))
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		msg := Message{JSON: lines.Text()}
		_ = json.Unmarshal(lines.Bytes(), &msg) // a field of another type stays empty
		messages = append(messages, msg)
		if msg.Type == "result" {
			sendNext()
		}
	}
	return messages, cmd.Wait()
}

var anthropic = wire{"POST /v1/messages", decodeAnthropic, encodeAnthropic}

type block struct {
	Type, Text string
	ID         string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    content
}

// content is a list of blocks, or a string in place of one text block.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) String() string {
	var texts []string
	for _, b := range c {
		texts = append(texts, b.Text)
	}
	return strings.Join(texts, "\n")
}

func decodeAnthropic(body []byte) (request, error) {
	var in struct {
		System   content
		Tools    []struct{}
		Messages []struct {
			Role    string
			Content content
		}
	}
	err := json.Unmarshal(body, &in)
	req := request{System: in.System.String(), Tools: len(in.Tools) > 0}
	for _, message := range in.Messages {
		for _, b := range message.Content {
			switch {
			case b.Type == "tool_result":
				req.Results = append(req.Results, Call{ID: b.ID, Result: b.Content.String(), Failed: b.IsError})
			case b.Type == "text" && message.Role != "assistant":
				req.Texts = append(req.Texts, b.Text)
			}
		}
	}
	return req, err
}

func encodeAnthropic(w http.ResponseWriter, body []byte, turn Turn) {
	var in struct {
		Model  string
		Stream bool
	}
	_ = json.Unmarshal(body, &in) // it has been decoded once already
	var blocks, events []object
	add := func(whole, start, delta object) {
		i := len(blocks)
		blocks = append(blocks, whole)
		events = append(events,
			object{"type": "content_block_start", "index": i, "content_block": start},
			object{"type": "content_block_delta", "index": i, "delta": delta},
			object{"type": "content_block_stop", "index": i})
	}
	stop := "end_turn"
	if turn.Text != "" || len(turn.Calls) == 0 {
		add(object{"type": "text", "text": turn.Text}, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": turn.Text})
	}
	for _, c := range turn.Calls {
		stop = "tool_use"
		add(object{"type": "tool_use", "id": c.ID, "name": c.Tool, "input": c.Input},
			object{"type": "tool_use", "id": c.ID, "name": c.Tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": marshal(c.Input)})
	}
	usage := object{"input_tokens": 100, "output_tokens": 10}
	message := object{"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": in.Model, "content": []object{}, "usage": usage}
	if !in.Stream {
		message["content"], message["stop_reason"] = blocks, stop
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, marshal(message))
		return
	}
	stream(w, slices.Concat([]object{{"type": "message_start", "message": message}}, events, []object{
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	})...)
}
