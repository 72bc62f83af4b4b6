package differential

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// observation is what the real client did.
type observation struct {
	Name     string `json:"name"`
	Scenario string `json:"scenario"` // a hash, which shows a stale recording
	// Decisions has two where they look the same from outside.
	Decisions []string `json:"decisions"`
	Ran       []string `json:"ran"`
	Halt      bool     `json:"halt,omitempty"`
	Reasons   []string `json:"reasons,omitempty"`
	Context   []string `json:"context,omitempty"`
	Updates   []string `json:"updates,omitempty"`
}

func (s *scenario) hash() string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(marshal(s)))) }

var token = regexp.MustCompile(`\b[RCUO]\d{1,2}\b`)

// traces returns the tokens in texts that start with one of the letters.
func traces(letters string, texts ...string) (found []string) {
	for _, t := range token.FindAllString(strings.Join(texts, "\n"), -1) {
		if strings.Contains(letters, t[:1]) {
			found = append(found, t)
		}
	}
	return set(found)
}

func set(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

type verdict struct {
	Decision, Reason string
	Input            json.RawMessage `json:"updated_input"`
	Output           json.RawMessage `json:"updated_output"`
}

// compare checks the output of fire, and the hooks that it ran, against the client.
func compare(t *testing.T, s *scenario, seen observation, output string, ran []string) {
	t.Helper()
	var fired struct {
		verdict
		Races            []verdict
		Halt, Incomplete bool
		Context          []string
	}
	if err := json.Unmarshal([]byte(output), &fired); err != nil {
		t.Fatalf("%v in %s", err, output)
	}
	// A halted model hears nothing, and a call that does not run shows no input.
	agrees := func(v verdict) bool {
		refused := slices.Contains([]string{"deny", "block", "ask"}, v.Decision)
		called := v.Decision == "allow" || v.Decision == "none" && s.Mode == "bypassPermissions" || s.Event == "PostToolUse" && !seen.Halt
		return slices.Contains(seen.Decisions, v.Decision) &&
			(!refused || seen.Halt || slices.Equal(seen.Reasons, traces("R", v.Reason))) &&
			(!called || slices.Equal(seen.Updates, traces("UO", string(v.Input), string(v.Output))))
	}
	unheard := seen.Halt || fired.Decision == "defer"
	var faults []string
	for what, ok := range map[string]bool{
		"the hooks that ran": slices.Equal(seen.Ran, ran),
		"the verdict":        agrees(fired.verdict) || slices.ContainsFunc(fired.Races, agrees),
		"the halt":           seen.Halt == fired.Halt || fired.Races != nil && s.Event == "PermissionRequest" || !haltShows(s, seen),
		"the context":        unheard || slices.Equal(seen.Context, traces("C", fired.Context...)),
		"being complete":     !fired.Incomplete,
	} {
		if !ok {
			faults = append(faults, what)
		}
	}
	if faults != nil {
		t.Errorf("they differ on %s\nclient: %s\nfire ran %v: %s\nscenario: %s", strings.Join(faults, ", "), marshal(seen), ran, output, marshal(s))
	}
}

// haltShows reports whether the end of a turn can be told from outside. It
// cannot where the event ends the turn, or keeps it from starting, in any case;
// nor where it waits on a call that nobody is there to approve.
func haltShows(s *scenario, seen observation) bool {
	if s.Event == "PreToolUse" {
		return slices.Contains(seen.Decisions, "allow") || seen.Decisions[0] == "deny"
	}
	return !strings.HasPrefix(s.Event, "UserPrompt") && s.Event != "SubagentStop" && s.Event != "PreSkillShellCommand"
}

const recording = "testdata/client.jsonl"

func readRecording(t *testing.T) map[string]observation {
	t.Helper()
	data, err := os.ReadFile(recording)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]observation{}
	for line := range bytes.Lines(data) {
		var o observation
		if err := json.Unmarshal(line, &o); err != nil {
			t.Fatal(err)
		}
		seen[o.Name] = o
	}
	return seen
}
