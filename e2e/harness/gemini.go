//go:build e2e

package harness

import (
	"encoding/json"
	"net/http"
)

// GeminiVersion is the Gemini CLI that the tests run.
const GeminiVersion = "0.72.0"

// UseGemini puts Gemini CLI on the PATH, set up for the scripted model and
// trusting the project.
func (m *Machine) UseGemini() {
	m.t.Helper()
	m.UseNode()
	m.Use(NPM(m.t, "@google/gemini-cli@"+GeminiVersion))
	m.Write("~/.gemini/trustedFolders.json", `{"`+Project+`": "TRUST_FOLDER"}`)
	m.Write("~/.gemini/settings.json", `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  // Nothing may be sent anywhere.
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}
`)
}

// Gemini runs `gemini -p`, approving every call. Call [Machine.UseGemini] first.
func (m *Machine) Gemini(s Scenario) *Report {
	m.t.Helper()
	env := []string{"GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL=http://" + Address}
	argv := []string{"gemini", "-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", s.prompts()[0]}
	return m.play(s, generate, env, argv, feed(""))
}

// generate is the Gemini API.
var generate = wire{"POST /v1beta/models/gemini-2.5-pro:streamGenerateContent", decodeGenerate, encodeGenerate}

func decodeGenerate(body []byte) (request, error) {
	var in struct {
		Tools    []struct{}
		Contents []struct {
			Role  string
			Parts []struct {
				Text             string
				FunctionResponse *struct {
					ID       string
					Response struct{ Output, Error string }
				}
			}
		}
	}
	err := json.Unmarshal(body, &in)
	req := request{Tools: len(in.Tools) > 0}
	for _, message := range in.Contents {
		for _, part := range message.Parts {
			if r := part.FunctionResponse; r != nil {
				req.Results = append(req.Results, Call{ID: r.ID, Result: r.Response.Output + r.Response.Error, Failed: r.Response.Error != ""})
			} else if message.Role != "model" {
				req.Texts = append(req.Texts, part.Text)
			}
		}
	}
	return req, err
}

func encodeGenerate(w http.ResponseWriter, _ []byte, turn Turn) {
	var parts []object
	if len(turn.Calls) == 0 {
		parts = append(parts, object{"text": turn.Text})
	}
	for _, c := range turn.Calls {
		parts = append(parts, object{"functionCall": object{"id": c.ID, "name": c.Tool, "args": c.Input}})
	}
	stream(w, object{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}},
		"usageMetadata": object{"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
	})
}
