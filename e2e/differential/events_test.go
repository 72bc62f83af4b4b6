package differential

import "fmt"

// elicitingServer is an MCP server whose tool asks the user, and returns what came of that.
const elicitingServer = `while read -r line; do
  id=$(printf %s "$line" | sed -n 's/.*"id":\("*[^,}]*\).*/\1/p')
  case $line in
  *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
  *'"tools/list"'*) reply='"result":{"tools":[{"name":"ask","inputSchema":{"type":"object"}}]}' ;;
  *'"tools/call"'*)
    echo '{"jsonrpc":"2.0","id":"q","method":"elicitation/create","params":{"message":"Which?","requestedSchema":{"type":"object","properties":{}}}}'
    read -r answer
    case $answer in *decline*) answer=declined ;; *) answer=other ;; esac
    reply='"result":{"content":[{"type":"text","text":"'$answer'"}]}' ;;
  *) reply='"error":{"code":-32601,"message":"unknown"}' ;;
  esac
  [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done
`

// prepare adds what a rare event needs in order to happen.
func (s *scenario) prepare() {
	switch s.Event {
	case "PermissionDenied": // the scripted model is no classifier
		s.Tool = "Bash"
		s.Input = object{"command": "awk 1 /dev/null >../made"}
		s.Mode = "auto"
	case "Elicitation", "ElicitationResult", "Notification":
		s.Files["~/server.sh"] = elicitingServer
		s.file("~/.claude.json")["mcpServers"] = object{"s": object{"command": "sh", "args": []string{"{{home}}/server.sh"}}}
		s.Mode = "bypassPermissions"
	case "InstructionsLoaded":
		s.Files["CLAUDE.md"] = "Be brief.\n"
	case "FileChanged", "ConfigChange", "CwdChanged", "Interrupt", "WorktreeCreate", "WorktreeRemove":
		s.Files[".envrc"] = ""
		s.file(local)
		s.Mode = "bypassPermissions"
	}
}

const makeWorktree = `mkdir -p "$HOME/tree"; echo "$HOME/tree"`

// rareEvents covers the events that an ordinary turn does not have.
func (all *suite) rareEvents() {
	for _, event := range []string{
		"PostCompact", "PostModelSwitch", "StopFailure", "PermissionDenied", "ConfigChange", "InstructionsLoaded",
		"CwdChanged", "Elicitation", "ElicitationResult", "Notification", "Interrupt",
	} {
		all.each(event, map[string]string{"exit 2": "exit 2"})
	}
	all.each("ConfigChange", map[string]string{"block": say(`{"decision":"block"}`)})
	all.each("Elicitation", map[string]string{"decline": say(specific(`"action":"decline"`)), "exit 1": "exit 1"})
	all.each("PostModelSwitch", map[string]string{"context": say(inform)})
	for _, event := range []string{"PreCompact", "PostCompact"} {
		all.each(event, map[string]string{"JSON as text": say(`{"note":"C#"}`)})
	}
	all.add("FileChanged", "matchers", func(s *scenario) {
		s.on(user, ".envrc", s.sh("exit 2"))
		s.on(user, "other", s.sh(""))
	})
	all.add("WorktreeRemove", "exit 2", func(s *scenario) {
		s.group(user, "WorktreeCreate", object{"hooks": []object{{"type": "command", "command": makeWorktree}}})
		s.on(user, "", s.sh("exit 2"))
	})
	all.each("WorktreeCreate", map[string]string{
		"path after a greeting": "echo hello; " + makeWorktree,
		"no path":               "",
		"path that is not made": `echo "$HOME/tree"`,
		"path as JSON":          `mkdir "$HOME/tree"; ` + say(specific(`"worktreePath":"{{home}}/tree"`)),
		"path with exit 1":      makeWorktree + "; exit 1",
	})
	all.add("WorktreeCreate", "one path is enough", func(s *scenario) { s.on(user, "", s.sh("exit 1"), s.sh(""), s.sh(makeWorktree)) })
	all.add("WorktreeCreate", "async", func(s *scenario) { s.on(user, "", s.sh("", "async", true), s.sh("sleep 0.3", "async", false)) })
}

// surroundings covers what a hook finds around it, and what keeps it from loading.
func (all *suite) surroundings() {
	all.each("PreToolUse", map[string]string{
		"opening stdin on Linux":  "grep -q touch </dev/stdin && exit 2; exit 0",
		"opening stderr on Linux": "echo R# >/dev/stderr; exit 2",
	})
	all.each("Stop", map[string]string{
		"transcript": `f=$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/'); grep -q '"role":"user"' "$f" && exit 2`,
	})
	all.add("PreToolUse", "plugin manifests", func(s *scenario) {
		for i, manifest := range []object{
			{}, {"name": "a b"}, {"name": "a:b"}, {"version": 1}, {"author": "me", "keywords": 1}, {"agents": "./agents/"},
			{"agents": []string{"./gone.md"}}, {"commands": "commands"}, {"skills": "."}, {"hooks": "hooks/hooks.json"},
			{"mcpServers": ".mcp.json"}, {"userConfig": object{"a": object{"type": "string"}}},
		} {
			root := fmt.Sprint("kit", i)
			if _, named := manifest["name"]; !named && i > 0 {
				manifest["name"] = root
			}
			s.Files["~/"+root+"/.claude-plugin/plugin.json"] = manifest
			s.on("~/"+root+"/hooks/hooks.json", "", s.sh(""))
			s.Args = append(s.Args, "--plugin-dir", "{{home}}/"+root)
		}
	})
	all.add("PreToolUse", "nested settings", func(s *scenario) {
		s.file(user)["attribution"] = object{"commit": false}
		s.file(project)["sandbox"] = object{"network": object{"allowedDomains": []int{1}}}
		s.file(local)["worktree"] = object{"location": 1} // which is forgiven
		s.file(flag)["spinnerVerbs"] = object{"verbs": []string{"a"}}
		for _, file := range []string{user, project, local, flag} {
			s.on(file, "", s.sh(""))
		}
	})
}
