//go:build e2e

package harness

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// OpenCodeVersion is the OpenCode that the tests run.
const OpenCodeVersion = "1.19.5"

// UseOpenCode puts OpenCode on the PATH, set up for the scripted model.
func (m *Machine) UseOpenCode() {
	m.t.Helper()
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	m.Use(filepath.Join(NPM(m.t, "opencode-ai@"+OpenCodeVersion), "node_modules/opencode-linux-"+arch))
	m.Env = append(m.Env,
		"npm_config_offline=true", // beside any plugin it first tries to install a package of types
		"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1")
	m.Write("~/.config/opencode/opencode.json", `{
		"model": "script/script",
		"permission": "allow",
		"provider": {"script": {
			"npm": "@ai-sdk/openai-compatible",
			"options": {"baseURL": "http://`+Address+`/v1", "apiKey": "made-up"},
			"models": {"script": {}}
		}}
	}`)
}

// OpenCode runs `opencode run`. Call [Machine.UseOpenCode] first.
//
// That command ends when the model first stops. So if the script goes on after
// a plain reply, the session lives in a server, as it does in the terminal
// interface, until the script's last turn.
func (m *Machine) OpenCode(s Scenario) *Report {
	m.t.Helper()
	stops := slices.IndexFunc(s.Turns, func(t Turn) bool { return t.Calls == nil })
	if stops < 0 || stops == len(s.Turns)-1 {
		return m.play(s, chat, nil, []string{"opencode", "run", s.prompts()[0]}, feed(""))
	}
	s.Turns = slices.Clone(s.Turns)
	s.Turns[len(s.Turns)-1].Before = func() { _ = os.WriteFile(m.Host("/tmp/played"), nil, 0o644) } // else it times out
	s.Sidecar = "opencode serve --port 4096 2>&1 | grep --line-buffered listening"
	script := `opencode run --attach http://127.0.0.1:4096 "$0"; until rm /tmp/played; do sleep 0.2; done 2>/dev/null; sleep 1`
	return m.play(s, chat, nil, []string{"sh", "-c", script, s.prompts()[0]}, feed(""))
}
