// Package differential puts the same hooks to the real Claude Code and to
// "snaphook fire", and checks that they agree on which ran and on the outcome.
//
// With the e2e tag, TestClient runs both; RECORD=1 has it rewrite
// testdata/client.jsonl, and SEED=n generates other scenarios. Without the tag,
// TestReplay checks fire against that recording.
package differential

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"strconv"
	"strings"
)

type object = map[string]any

// Where settings go, by source.
const (
	user    = "~/.claude/settings.json"
	project = ".claude/settings.json"
	local   = ".claude/settings.local.json"
	flag    = "~/flag.json"
	managed = "/etc/claude-code/managed-settings.json"
	dropIn  = "/etc/claude-code/managed-settings.d/10-team.json"
	plugin  = "~/kit/hooks/hooks.json"
)

// scenario is a machine's files and one event on it. In its texts, {{home}} and
// {{url}} stand for the home folder and the test's server.
//
// Every hook has a number, and leaves it in a file or with the server when it
// runs. Its reason is R and the number, its context C, its new input U and its
// new output O, so that each can be traced to where it arrives.
type scenario struct {
	Name   string
	Event  string
	Tool   string
	Input  object
	Mode   string
	Dir    string         // below the project
	Files  map[string]any // text, or a value to write as JSON
	Args   []string       // for both programs
	Skill  string         // invoked first
	Agent  string         // in which the event happens
	Judges []judge

	hooks int
}

// judge is the model's reply to a prompt or agent hook.
type judge struct {
	When    string
	Text    string
	Verdict object // given through StructuredOutput
}

func newScenario(name, event string) *scenario {
	s := &scenario{Name: name, Event: event, Mode: "default", Files: map[string]any{}}
	switch event {
	case "PreToolUse", "PermissionRequest":
		s.Tool, s.Input = "Bash", object{"command": "touch made"}
	case "PostToolUse", "PreSkillShellCommand":
		s.Tool, s.Input, s.Mode = "Bash", object{"command": "touch made"}, "bypassPermissions"
	case "PostToolUseFailure":
		s.Tool, s.Input, s.Mode = "Bash", object{"command": "exit 3"}, "bypassPermissions"
	}
	if event == "PreSkillShellCommand" {
		s.Files[".claude/skills/inline/SKILL.md"] = "---\ndescription: d\n---\n!`touch made`\n"
	}
	if event == "UserPromptExpansion" {
		s.Files["~/.claude/commands/hello.md"] = "Say hello.\n"
	}
	s.prepare()
	return s
}

// number gives the next hook its number, in place of each # in text.
func (s *scenario) number(text string) (id, numbered string) {
	s.hooks++
	id = strconv.Itoa(s.hooks)
	return id, strings.NewReplacer("#", id, "EVENT", s.Event).Replace(text)
}

// with returns h with more keys, given as key, value, key, value.
func with(h object, pairs ...any) object {
	out := maps.Clone(h)
	for i := 0; i < len(pairs); i += 2 {
		out[pairs[i].(string)] = pairs[i+1]
	}
	return out
}

// sh returns a command hook. Its script is in a file, since the client quotes commands.
func (s *scenario) sh(script string, pairs ...any) object {
	id, script := s.number(script)
	s.Files["~/hooks/"+id] = "echo " + id + ` >>"$HOME/ran"` + "\n" + script + "\n"
	return with(object{"type": "command", "command": "sh {{home}}/hooks/" + id}, pairs...)
}

// say returns a script that prints text.
func say(text string) string { return "cat <<'END'\n" + text + "\nEND" }

// specific returns an answer with these members in its hookSpecificOutput.
func specific(members string) string {
	return `{"hookSpecificOutput":{"hookEventName":"EVENT",` + members + `}}`
}

func decide(decision string) string {
	return specific(`"permissionDecision":"` + decision + `","permissionDecisionReason":"R#"`)
}

func (s *scenario) http(status int, body string, pairs ...any) object {
	id, body := s.number(body)
	// Encoded, since the client quotes URLs.
	query := url.Values{"id": {id}, "status": {strconv.Itoa(status)}, "body": {fmt.Sprintf("%x", body)}}
	return with(object{"type": "http", "url": "{{url}}/hook?" + query.Encode()}, pairs...)
}

func (s *scenario) mcp(text string, fails bool, pairs ...any) object {
	id, text := s.number(text)
	s.file("~/.claude.json")["mcpServers"] = object{"notes": object{"type": "http", "url": "{{url}}/mcp"}}
	return with(object{"type": "mcp_tool", "server": "notes", "tool": "echo", "input": object{"id": id, "text": text, "fails": fails}}, pairs...)
}

func (s *scenario) prompt(reply string, pairs ...any) object {
	id, reply := s.number(reply)
	s.Judges = append(s.Judges, judge{When: "JUDGE-" + id + ".", Text: reply})
	return with(object{"type": "prompt", "prompt": "JUDGE-" + id + ". $ARGUMENTS"}, pairs...)
}

func (s *scenario) agent(ok bool) object {
	id, reason := s.number("R#")
	s.Judges = append(s.Judges, judge{When: "JUDGE-" + id + ".", Verdict: object{"ok": ok, "reason": reason}})
	return object{"type": "agent", "prompt": "JUDGE-" + id + "."}
}

// file returns the JSON object in a file, and passes the file to the client if need be.
func (s *scenario) file(name string) object {
	if s.Files[name] == nil {
		s.Files[name] = object{}
		switch name {
		case flag:
			s.Args = append(s.Args, "--settings", "{{home}}/flag.json")
		case plugin:
			s.Args = append(s.Args, "--plugin-dir", "{{home}}/kit")
		}
	}
	return s.Files[name].(object)
}

// group adds an entry under an event.
func (s *scenario) group(file, event string, entry any) {
	f := s.file(file)
	if f["hooks"] == nil {
		f["hooks"] = object{}
	}
	events := f["hooks"].(object)
	entries, _ := events[event].([]any)
	events[event] = append(entries, entry)
}

// on adds hooks for the scenario's event.
func (s *scenario) on(file, matcher string, hooks ...object) {
	s.group(file, s.Event, object{"matcher": matcher, "hooks": hooks})
}

func marshal(v any) string {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return strings.TrimSpace(b.String())
}

// texts returns the scenario's files, filled in.
func (s *scenario) texts(fill *strings.Replacer) map[string]string {
	texts := map[string]string{"~/ran": ""}
	for name, content := range s.Files {
		text, ok := content.(string)
		if !ok {
			text = marshal(content)
		}
		texts[name] = fill.Replace(text)
	}
	return texts
}

func (s *scenario) args(fill *strings.Replacer) (args []string) {
	for _, arg := range s.Args {
		args = append(args, fill.Replace(arg))
	}
	return args
}

// fire returns the arguments with which snaphook fires the scenario's event.
func (s *scenario) fire(fill *strings.Replacer) []string {
	args := append([]string{"fire", s.Event, "--json", "--trust", "--mode", s.Mode}, s.args(fill)...)
	if s.Tool != "" {
		args = append(args, "--tool", s.Tool, "--input", fill.Replace(marshal(s.Input)))
	}
	if s.Skill != "" {
		args = append(args, "--skill", s.Skill)
	}
	if s.Agent != "" {
		args = append(args, "--set", "agent_type="+s.Agent)
	}
	if s.Event == "SessionEnd" {
		args = append(args, "--set", "reason=other")
	}
	return args
}

// all returns the written scenarios, and as many again from the seed.
func all() []*scenario {
	seed, _ := strconv.ParseUint(os.Getenv("SEED"), 10, 64)
	scenarios := written()
	generated := make([]*scenario, len(scenarios))
	for i := range generated {
		generated[i] = generate(cmp.Or(seed, 1), i)
	}
	return append(scenarios, generated...)
}
