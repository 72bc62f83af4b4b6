//go:build e2e

package harness

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
)

// CodexVersion is the Codex CLI that the tests run.
const CodexVersion = "0.177.4"

// UseCodex puts Codex on the PATH, set up for the scripted model.
func (m *Machine) UseCodex() {
	m.t.Helper()
	m.UseNode()
	m.Use(NPM(m.t, "@openai/codex@"+CodexVersion))
	m.Env = append(m.Env, "MODEL_KEY=made-up")
	m.Write("~/.codex/config.toml", `model = "gpt-5.5"
model_provider = "script"
check_for_update_on_startup = false
model_providers.script = { name = "script", base_url = "http://`+Address+`/v1", wire_api = "responses", env_key = "MODEL_KEY" }
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
apps = false
`)
}

// Codex runs `codex exec` without its own sandbox. Call [Machine.UseCodex] first.
func (m *Machine) Codex(s Scenario) *Report {
	m.t.Helper()
	return m.play(s, responses, nil, []string{"codex", "exec", "-s", "danger-full-access", s.prompts()[0]}, feed(""))
}

// responses is OpenAI's Responses API.
var responses = wire{"POST /v1/responses", decodeResponses, encodeResponses}

func decodeResponses(body []byte) (request, error) {
	var in struct {
		Instructions string
		Tools        []struct{}
		Input        []struct {
			Role            string
			ID              string `json:"call_id"`
			Content, Output content
		}
	}
	err := json.Unmarshal(body, &in)
	req := request{System: in.Instructions, Tools: len(in.Tools) > 0}
	for _, item := range in.Input {
		switch {
		case item.Output != nil:
			req.Results = append(req.Results, Call{ID: item.ID, Result: item.Output.String()})
		case item.Role != "assistant":
			req.Texts = append(req.Texts, item.Content.String())
		}
	}
	return req, err
}

func encodeResponses(w http.ResponseWriter, _ []byte, turn Turn) {
	var items, events []object
	if len(turn.Calls) == 0 {
		items = append(items, object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": turn.Text}}})
	}
	for _, c := range turn.Calls {
		item := object{"type": "function_call", "call_id": c.ID, "name": c.Tool, "arguments": marshal(c.Input)}
		if c.Raw != "" {
			item = object{"type": "custom_tool_call", "call_id": c.ID, "name": c.Tool, "input": c.Raw}
		}
		items = append(items, item)
	}
	for _, item := range items {
		events = append(events, object{"type": "response.output_item.added", "item": item}, object{"type": "response.output_item.done", "item": item})
	}
	response := object{"id": "resp_" + rand.Text(), "output": items, "usage": object{"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}}
	stream(w, slices.Concat(
		[]object{{"type": "response.created", "response": object{"id": response["id"]}}},
		events,
		[]object{{"type": "response.completed", "response": response}})...)
}
