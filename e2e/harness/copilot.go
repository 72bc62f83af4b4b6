//go:build e2e

package harness

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
)

// CopilotVersion is the Copilot CLI that the tests run.
const CopilotVersion = "1.0.102"

// UseCopilot puts Copilot CLI on the PATH, trusting the project.
func (m *Machine) UseCopilot() {
	m.t.Helper()
	m.UseNode()
	m.Use(NPM(m.t, "@github/copilot@"+CopilotVersion))
	m.Mount("/etc/ssl", "/etc/ssl") // it wants root certificates even for plain HTTP
	m.Write("~/.copilot/config.json", `{"trustedFolders": ["`+Project+`"]}`)
}

// Copilot runs `copilot -p`, approving every call. Call [Machine.UseCopilot] first.
func (m *Machine) Copilot(s Scenario) *Report {
	m.t.Helper()
	env := []string{
		"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=claude-sonnet-4.5",
		"COPILOT_PROVIDER_BASE_URL=http://" + Address + "/v1", "COPILOT_PROVIDER_API_KEY=made-up",
	}
	return m.play(s, chat, env, []string{"copilot", "--allow-all-tools", "--allow-all-paths", "-p", s.prompts()[0]}, feed(""))
}

// chat is OpenAI's Chat Completions API.
var chat = wire{"POST /v1/chat/completions", decodeChat, encodeChat}

func decodeChat(body []byte) (request, error) {
	var in struct {
		Tools    []struct{}
		Messages []struct {
			Role    string
			ID      string `json:"tool_call_id"`
			Content content
		}
	}
	err := json.Unmarshal(body, &in)
	req := request{Tools: len(in.Tools) > 0}
	for _, message := range in.Messages {
		switch message.Role {
		case "tool":
			req.Results = append(req.Results, Call{ID: message.ID, Result: message.Content.String()})
		case "system", "user":
			req.Texts = append(req.Texts, message.Content.String())
		}
	}
	return req, err
}

func encodeChat(w http.ResponseWriter, body []byte, turn Turn) {
	var in struct{ Stream bool }
	_ = json.Unmarshal(body, &in) // it has been decoded once already
	message, finish := object{"role": "assistant", "content": turn.Text}, "stop"
	var calls []object
	for i, c := range turn.Calls {
		calls = append(calls, object{"index": i, "id": c.ID, "type": "function", "function": object{"name": c.Tool, "arguments": marshal(c.Input)}})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	completion := func(kind, key string) object {
		return object{
			"id": "chatcmpl-" + rand.Text(), "object": kind, "created": 0, "model": "script",
			"choices": []object{{"index": 0, key: message, "finish_reason": finish}},
			"usage":   object{"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
		}
	}
	if in.Stream {
		stream(w, completion("chat.completion.chunk", "delta"))
		fmt.Fprint(w, "data: [DONE]\n\n")
		return
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, marshal(completion("chat.completion", "message")))
}
