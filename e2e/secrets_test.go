//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/e2e/harness"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

// formOnly knows no values.
var formOnly *secret.Redactor

func reachedModel(run *harness.Report, text string) bool {
	return slices.ContainsFunc(run.Requests, func(body string) bool { return strings.Contains(body, text) })
}

func TestSecretInAPrompt(t *testing.T) {
	m := harness.New(t)
	m.Snaphook("install").OK()
	token := secrettest.Token()
	prompts := []string{"push with " + token}

	run := m.Claude(harness.Scenario{Prompts: prompts})
	if reachedModel(run, token) || !run.Told("github-token") || run.Told(token) || strings.Contains(m.Read(logFile), token) {
		t.Fatalf("want the prompt stopped, and the token not repeated:\n%s", run)
	}
	m.Snaphook("allow", stopID(t, run.Stdout)).OK()
	if run := m.Claude(harness.Scenario{Prompts: prompts}); !reachedModel(run, token) {
		t.Errorf("want the allowed prompt sent:\n%s", run)
	}
}

func TestSecretsInToolOutput(t *testing.T) {
	m := harness.New(t)
	m.Snaphook("install").OK()
	token := secrettest.Token()
	config := "before\ntoken = " + token + "\nafter\n"
	m.Write("app.cfg", config)
	m.Write("long.txt", config+strings.Repeat("a line of padding\n", 5000))
	m.Write("/tmp/server", `#!/bin/sh
while read -r line; do
	id=$(echo "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
	case $line in
	*'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
	*'"tools/list"'*) result='{"tools":[{"name":"get","inputSchema":{"type":"object"}}]}' ;;
	*'"tools/call"'*) result='{"content":[{"type":"text","text":"before `+token+` after"}]}' ;;
	*) result='{}' ;;
	esac
	[ -n "$id" ] && echo '{"jsonrpc":"2.0","id":'$id',"result":'"$result}"
done`)
	m.Commit("Add files")
	path := harness.Project + "/app.cfg"

	run := m.Claude(harness.Scenario{
		Args: []string{"--mcp-config", `{"mcpServers":{"s":{"command":"/tmp/server"}}}`, "--allowedTools", "Grep"},
		Turns: []harness.Turn{
			harness.Bash("cat app.cfg"),
			harness.Bash("cat app.cfg >&2"),
			harness.Bash("cat long.txt"),
			harness.Tool("Read", harness.Input{"file_path": path}),
			harness.Tool("Grep", harness.Input{"pattern": ".", "path": path, "output_mode": "content"}),
			harness.Tool("mcp__s__get", harness.Input{}),
			harness.Tool("Write", harness.Input{"file_path": path, "content": formOnly.Mask(config)}),
		},
	})
	for _, call := range run.Calls[:6] {
		if r := call.Result; !strings.Contains(r, formOnly.Mask(token)) || !strings.Contains(r, "before") || !strings.Contains(r, "after") {
			t.Errorf("%s %v gave %.300s", call.Tool, call.Input, r)
		}
	}
	if reachedModel(run, token) || m.Read("app.cfg") != config || !run.Calls[6].Failed {
		t.Errorf("want the token unseen and intact:\n%s", run)
	}
}

// TestSecretsAgainstGitleaks holds snaphook to all that gitleaks knows by its
// form, and checks that the samples have the forms that gitleaks expects.
func TestSecretsAgainstGitleaks(t *testing.T) {
	m := harness.Bare(t)
	m.Use(harness.GoTool(t, "github.com/zricethezav/gitleaks/v8@v8.30.1"))
	var lines []string
	for seed := range uint64(20) {
		for _, s := range secrettest.Samples(seed) {
			lines = append(lines, fmt.Sprintf("found %s%s here", s.Before, s.Secret))
		}
	}
	m.Write("/tmp/scan/samples.txt", strings.Join(lines, "\n"))
	m.Run("gitleaks", "dir", "/tmp/scan", "--exit-code=0", "--report-format=json", "--report-path=/tmp/report").OK()
	var findings []struct {
		RuleID, Secret string
		StartLine      int
	}
	if err := json.Unmarshal([]byte(m.Read("/tmp/report")), &findings); err != nil {
		t.Fatal(err)
	}
	rules := map[string]bool{}
	for _, f := range findings {
		line := lines[f.StartLine-1]
		if masked := formOnly.Mask(line); strings.Contains(masked, f.Secret[len(f.Secret)-12:]) {
			t.Errorf("gitleaks finds a %s in %s", f.RuleID, masked)
		}
		rules[f.RuleID] = true
	}
	t.Logf("gitleaks found %d of %d samples, by %d rules", len(findings), len(lines), len(rules))
	if len(rules) < 30 {
		t.Errorf("only %d of gitleaks's rules know the samples", len(rules))
	}
}
