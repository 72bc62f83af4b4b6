package differential

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

const (
	block   = `{"decision":"block","reason":"R#"}`
	refuse  = "echo R# >&2; exit 2"
	inform  = `{"hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":"C#"}}`
	noVote  = `{"ok":false,"reason":"R#"}`
	shortly = 0.7 // seconds: a timeout that leaves a busy machine time to start the hook
)

type suite []*scenario

func (all *suite) add(event, name string, build func(*scenario)) {
	s := newScenario(event+" "+name, event)
	build(s)
	*all = append(*all, s)
}

// each adds a scenario for each script, which is the event's only hook.
func (all *suite) each(event string, scripts map[string]string, pairs ...any) {
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		all.add(event, name, func(s *scenario) { s.on(user, "", s.sh(scripts[name], pairs...)) })
	}
}

func written() []*scenario {
	var all suite
	all.results()
	all.events()
	all.combinations()
	all.ownChecks()
	all.matching()
	all.handlers()
	all.sources()
	all.rareEvents()
	all.surroundings()
	return all
}

func (all *suite) results() {
	all.each("PreToolUse", map[string]string{
		"exit 2 beside allow":          say(decide("allow")) + "\n" + refuse,
		"exit 1 with a deny":           say(decide("deny")) + "\nexit 1",
		"signal":                       "kill -9 $$",
		"greeting before a deny":       "echo hello\n" + say(decide("deny")),
		"byte-order mark":              say("\ufeff " + decide("deny")),
		"two objects":                  say(decide("deny") + "\n" + decide("deny")),
		"block with another event":     say(`{"decision":"block","reason":"R#","hookSpecificOutput":{"hookEventName":"Stop"}}`),
		"continue false":               say(`{"continue":false,"decision":"approve"}`),
		"async line":                   say(`{"async":true}`) + "\nexit 2",
		"input that lacks its command": say(specific(`"updatedInput":{"x":1}`)),
	})
	all.each("PreToolUse", map[string]string{
		"fails closed beside allow":   say(specific(`"permissionDecision":"allow","additionalContext":"C#"`)) + "\nexit 1",
		"fails closed beside a halt":  say(`{"continue":false}`) + "\nexit 1",
		"fails closed on broken JSON": say("{no}"),
		"fails closed on open JSON":   say(`{"decision":"block"`),
		"fails closed on async line":  say(`{"async":true}`) + "\n" + refuse,
	}, "onFailure", "block")
	all.each("PreToolUse", map[string]string{"timeout": say(decide("deny")) + "\nsleep 30"}, "timeout", shortly)
	all.each("PreToolUse", map[string]string{"fails closed on timeout": "sleep 30"}, "timeout", shortly, "onFailure", "block")
}

func (all *suite) events() {
	for event := range strings.FieldsSeq("Setup PreSkillShellCommand TaskCompleted PreCompact PreModelSwitch MessageDisplay SessionEnd") {
		all.each(event, map[string]string{"exit 2": refuse})
	}
	for _, event := range []string{"PreToolUse", "UserPromptSubmit", "TaskCompleted", "PreCompact"} {
		all.each(event, map[string]string{"exit 2 with another event's answer": say(`{"hookSpecificOutput":{"hookEventName":"Setup"}}`) + "\nexit 2"})
	}
	all.each("PreCompact", map[string]string{"fails closed": "exit 1"}, "onFailure", "block")
	all.each("PreModelSwitch", map[string]string{"timeout": "sleep 30"}, "timeout", shortly)
	all.each("Stop", map[string]string{
		"missing script":       `sh "$HOME/missing.sh"`,
		"block beside a halt":  say(`{"decision":"block","reason":"R#","continue":false}`),
		"context that goes on": say(inform),
	})
	all.each("PermissionRequest", map[string]string{
		"exit 2":    refuse,
		"interrupt": say(specific(`"decision":{"behavior":"deny","interrupt":true}`)),
	})
	all.each("SessionStart", map[string]string{"long context": `printf 'C1 %012000d C2' 0`})
}

func (all *suite) combinations() {
	all.add("PreToolUse", "two denials", func(s *scenario) { s.on(user, "", s.sh(say(decide("deny"))), s.sh("sleep 0.2\n"+refuse)) })
	all.add("PermissionRequest", "quick allow, slow deny", func(s *scenario) {
		s.on(user, "", s.sh("sleep 0.2\n"+say(specific(`"decision":{"behavior":"allow"}`))), s.sh("sleep 0.4\n"+say(specific(`"decision":{"behavior":"deny"}`))))
	})
	rewrite := say(specific(`"updatedInput":{"command":"touch U#"}`))
	all.add("PreToolUse", "a managed hook rewrites first", func(s *scenario) {
		s.on(managed, "", s.sh(rewrite))
		s.on(user, "", s.sh(refuse, "if", "Bash(touch made)"), s.sh("grep -q U1 && "+say(decide("allow")), "if", "Bash(touch U1)"))
	})
	all.add("PreToolUse", "a managed allow, then a rewrite", func(s *scenario) {
		s.on(managed, "", s.sh(say(decide("allow"))))
		s.on(user, "", s.sh(rewrite))
	})
	all.add("PostToolUse", "a managed hook rewrites last", func(s *scenario) {
		output := say(specific(`"updatedToolOutput":{"stdout":"O#","stderr":"","interrupted":false}`))
		s.on(user, "", s.sh("sleep 0.2\n"+output))
		s.on(managed, "", s.sh("grep -q O1 && "+output))
	})
	all.add("PreToolUse", "a managed denial with more to say", func(s *scenario) {
		s.on(managed, "", s.sh(say(inform)), s.sh("sleep 0.2\n"+say(specific(`"permissionDecision":"deny","additionalContext":"C#"`))))
	})
	for _, rule := range []string{"Write", "Edit(*.ts)"} {
		all.add("PreToolUse", "a managed hook against deny "+rule, func(s *scenario) {
			s.Tool, s.Input = "Write", object{"file_path": "{{home}}/project/a.ts", "content": "x"}
			s.file(user)["permissions"] = object{"deny": []string{rule}}
			s.on(managed, "", s.sh(say(inform)))
			s.on(user, "", s.sh(""))
		})
	}
	for _, command := range []string{"nice touch made", "echo made | xargs touch"} {
		all.add("PreToolUse", "ask under an if on "+command, func(s *scenario) {
			s.Mode, s.Input = "bypassPermissions", object{"command": command}
			s.on(user, "", s.sh(say(decide("ask")), "if", "Bash(touch *)"), s.sh(say(inform), "if", "Bash(touch *)"))
		})
	}
	all.add("PreToolUse", "a managed denial with a halt", func(s *scenario) {
		s.on(managed, "", s.sh(say(`{"continue":false,"decision":"block"}`)))
	})
	all.add("SessionStart", "a managed hook exits 2", func(s *scenario) {
		s.on(managed, "", s.sh(refuse))
		s.on(user, "", s.sh(say(inform)))
	})
	for _, c := range []struct{ kind, rule, command string }{
		{"deny", "Bash(touch *)", "env A=1 /usr/bin/touch made"},
		{"deny", "Bash(touch *)", "{ echo $(touch made); }"},
		{"deny", "Bash(touch *)", `sh -c "touch made"`},
		{"deny", "Read(README.md)", "cat README.md"},
		{"deny", "Edit(*.ts)", "echo > made.ts"},
		{"deny", "Read(~/ran)", "cp ~/ran made"},
		{"deny", "Edit(README.md)", "sed -i s/a/b/ README.md"},
		{"deny", "Bash( touch  *)", "touch made"},
		{"deny", "Bash(touch  made)", "touch made"},
		{"ask", "Bash(touch:*)", "touch made"},
	} {
		all.add("PreToolUse", fmt.Sprintf("allow against %s %s on %s", c.kind, c.rule, c.command), func(s *scenario) {
			s.Input = object{"command": c.command}
			s.file(user)["permissions"] = object{c.kind: []string{c.rule}}
			s.on(user, "", s.sh(say(decide("allow"))))
		})
	}
	for _, c := range []struct{ mode, file string }{{"default", ".git/config2"}, {"plan", "a.txt"}, {"dontAsk", "a.txt"}} {
		all.add("PreToolUse", "allow "+c.file+" in "+c.mode, func(s *scenario) {
			s.Mode, s.Tool, s.Input = c.mode, "Write", object{"file_path": "{{home}}/project/" + c.file, "content": "x"}
			s.on(user, "", s.sh(say(decide("allow"))))
		})
	}
}

// ownChecks has a hook allow what the client checks for itself.
func (all *suite) ownChecks() {
	for _, c := range [][2]string{
		{"plan", "git status 2>/dev/null | grep -c a"}, {"plan", "echo a > made"}, {"plan", "ls $(echo .)"},
		{"default", "echo a >> ~/.bashrc"}, {"default", "nice touch .git/made"}, {"bypassPermissions", "touch .git/made"},
		{"bypassPermissions", "rmdir /usr"}, {"default", "rm -f ./*"}, {"default", "rm -rf build/*"},
	} {
		all.add("PreToolUse", "allow "+c[1]+" in "+c[0], func(s *scenario) {
			s.Mode, s.Input = c[0], object{"command": c[1]}
			s.on(user, "", s.sh(say(decide("allow"))))
		})
	}
	all.each("PreToolUse", map[string]string{
		"input with a number in quotes": say(specific(`"permissionDecision":"allow","updatedInput":{"command":"touch U#","timeout":"5000"}`)),
		"input with a null":             say(specific(`"permissionDecision":"allow","updatedInput":{"command":"touch U#","description":null}`)),
	})
	all.each("PermissionRequest", map[string]string{"input that lacks its command": say(specific(`"decision":{"behavior":"allow","updatedInput":{"x":1}}`))})
	all.add("PermissionRequest", "input against an ask rule", func(s *scenario) {
		s.file(user)["permissions"] = object{"ask": []string{"Bash(touch U*)"}}
		s.on(user, "", s.sh(say(specific(`"decision":{"behavior":"allow","updatedInput":{"command":"touch U#"}}`))))
	})
}

// matching puts many matchers or rules to each call. One more hook denies it, so it never runs.
func (all *suite) matching() {
	grid := func(tool string, input object, key string, patterns ...string) {
		all.add("PreToolUse", fmt.Sprintf("%s on %s %s", key, tool, marshal(input)), func(s *scenario) {
			s.Tool, s.Input = tool, input
			s.on(user, "", s.sh(refuse))
			for _, pattern := range patterns {
				if key == "if" {
					s.on(user, "", s.sh("", "if", pattern))
				} else {
					s.on(user, pattern, s.sh(""))
				}
			}
		})
	}
	monitor := object{"command": "touch a", "description": "d", "timeout_ms": 5000}
	subagent := object{"description": "d", "prompt": "p", "subagent_type": "general-purpose"}
	grid("Bash", object{"command": "true"}, "matchers", "Bash ", "Bash,", "|", " ", "Ba-sh|Bash", "Bas", `\w+`, `[\w-]+sh`, "Bash(git *)", "(?<n>B)ash", "(?<=B)ash",
		"B++ash", "(?>B)ash", "Bash{", `Bas\h`, `\ABash`, `Bash\z`, "(?#x)Bash", "[^]ash", "(?i:bash)", "(?s).*", "(?P<n>B)", `\p{L}ash`, "[[:alpha:]]ash",
		`B\ash`, "Bash]", `\GBash`, "**", "*Bash", "Bash|*", `(B)as\1?h`, "Bash,Ed.t", `\x42ash`, `\u0042ash`, `\bBash\b`, "B{1,2}ash")
	grid("Monitor", monitor, "matchers", "Bash", "^Bash$", "Monitor", "Write")
	grid("Agent", subagent, "matchers", "Task", "^Task$", "Agent", "Tas")
	grid("Monitor", monitor, "if", "Bash", "Bash(touch *)", "Bash(rm *)", "Monitor(touch *)")
	grid("Agent", subagent, "if", "Agent", "Task", "Agent(*)", "Agent(general-purpose)", "*", "Agent|Bash", "agent", "Agent(")
	for _, command := range []string{
		"touch", `A=1 \touch "a" >f 2>&1`, "touchy; /usr/bin/touch a; bash -c 'touch a'", "if true; then (ls | xargs -n1 touch a); fi",
		"sudo -u x env A=1 timeout -s KILL 5 touch a", "c=touch; $c a", "git -C . push", `git "push" origin main`, "echo $(date)", "echo $X", "echo $X; ls",
		`echo "x $(touch a) $USER" $HOME '$(date)'`, `echo "$X"`, "{ echo; }", "cat <<EOF\nx\nEOF", "git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\"",
		"echo 'unclosed", "echo ) ((", "echo {a,b}", "for i in 1; do echo $i; done",
	} {
		grid("Bash", object{"command": command}, "if", "Bash(touch *)", "Bash(touch:*)", "Bash(touch)", "Bash(touch a)", "Bash(git push *)", "Bash(git * main)", "Bash(rm *)")
	}
	grid("Bash", object{"command": "touch 'a  b'"}, "if", "Bash(touch a b)", "Bash( touch:*)", "Bash(touch :*)", "Bash( touch * )", "Bash(touch  a:*)", "Bash( )")
	for _, file := range []string{"project/a.ts", "project/SRC/x/b.go", "project/x/src/a.ts", "a.ts"} {
		grid("Write", object{"file_path": "{{home}}/" + file, "content": "x"}, "if", "Write(*.ts)", "Write(*.TS)", "Write(*.{ts,go})", "Write(src/**)", "Write(/src/**)",
			"Write(src)", "Write(src/)", "Write(src/*)", "Write(./a.ts)", "Write(/a.ts)", "Write(**/src/**)", "Write(~/a.ts)", "Write(/{{home}}/project/**)",
			"Write({{home}}/project/**)", "Write({{home}}/a.ts)", "Write([ab].ts)", "Edit(*.ts)")
	}
}

// stdioServer is an MCP server whose tool blocks every event.
const stdioServer = `while read -r line; do
  id=$(printf %s "$line" | sed -n 's/.*"id":\("*[^,}]*\).*/\1/p')
  case $line in
  *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"s","version":"1"}}' ;;
  *'"tools/list"'*) reply='"result":{"tools":[{"name":"veto","inputSchema":{"type":"object"}}]}' ;;
  *'"tools/call"'*) echo "$MARK" >>"$HOME/ran"; reply='"result":{"content":[{"type":"text","text":"{\"decision\":\"block\"}"}]}' ;;
  *) reply='"error":{"code":-32601,"message":"unknown"}' ;;
  esac
  [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done
`

func (all *suite) handlers() {
	all.add("PreToolUse", "environment", func(s *scenario) {
		s.file(user)["env"], s.file(project)["env"] = object{"A": "user", "B": 1, "OTEL_X": "x"}, object{"A": "project"}
		s.on(user, "", s.sh(`[ "$A $B $OTEL_X $CLAUDECODE $CLAUDE_PROJECT_DIR" = "project 1  1 $PWD" ] && read -r line && ! read -r more && exit 2`))
	})
	all.add("PreToolUse", "arguments", func(s *scenario) {
		h := s.sh(`[ "$1 $2 $3" = "$PWD "'$CLAUDE_PROJECT_DIR ~' ] && exit 2`)
		s.on(user, "", with(h, "command", "sh", "args", []string{"{{home}}/hooks/1", "${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR", "~"}))
		h = s.sh("")
		s.on(user, "", with(h, "command", h["command"].(string)+" ${CLAUDE_PLUGIN_ROOT}"))
	})
	all.add("PreToolUse", "rewake", func(s *scenario) { s.on(user, "", s.sh("exit 2", "asyncRewake", true), s.sh("sleep 0.3")) })
	all.add("PreToolUse", "http failures", func(s *scenario) {
		s.on(user, "", s.http(307, block), s.http(204, ""), s.http(200, "no\n"+block), s.http(0, "", "timeout", shortly))
	})
	all.add("PreToolUse", "http headers", func(s *scenario) {
		f := s.file(user)
		f["env"], f["httpHookAllowedEnvVars"] = object{"A": "R11", "B": "R12", "C": "R13"}, []string{"A", "C"}
		s.on(user, "", s.http(200, `{"decision":"block","reason":"HEADER"}`, "headers", object{"X-Test": "${A} $B $C"}, "allowedEnvVars", []string{"A", "B"}))
	})
	all.add("PreToolUse", "http allowlist", func(s *scenario) {
		s.file(user)["allowedHttpHookUrls"], s.file(project)["allowedHttpHookUrls"] = []string{}, []string{"{{url}}/hook?*id=1&*"}
		s.on(user, "", s.http(200, ""), s.http(200, block, "onFailure", "block"))
	})
	all.add("PreToolUse", "mcp input", func(s *scenario) {
		s.Input = object{"command": "touch R7"}
		s.on(user, "", s.mcp(`{"decision":"block","reason":"${tool_input.command}${no.such}"}`, false))
	})
	all.add("PreToolUse", "mcp over stdio", func(s *scenario) {
		s.Files["~/server.sh"] = stdioServer
		s.file(".mcp.json")["mcpServers"] = object{"s": object{"command": "sh", "args": []string{"${HOME}/server.sh"}, "env": object{"MARK": "${UNSET:-7}"}}}
		s.on(project, "", object{"type": "mcp_tool", "server": "s", "tool": "veto"})
	})
	all.add("PreToolUse", "mcp with no server", func(s *scenario) {
		s.on(user, "", object{"type": "mcp_tool", "server": "gone", "tool": "x", "onFailure": "block"})
	})
	for _, event := range []string{"PreToolUse", "UserPromptSubmit", "PermissionRequest", "PreSkillShellCommand"} {
		all.add(event, "prompt", func(s *scenario) { s.on(user, "", s.prompt("```json\n"+noVote+"\n```")) })
	}
	all.add("Stop", "prompt impossible", func(s *scenario) { s.on(user, "", s.prompt(`{"ok":false,"reason":"R#","impossible":true}`)) })
	for _, event := range []string{"PreToolUse", "Stop", "PermissionRequest"} {
		all.add(event, "agent", func(s *scenario) { s.on(user, "", s.agent(false)) })
	}
}

func (all *suite) sources() {
	everywhere := func(s *scenario) {
		for _, file := range []string{user, project, local, flag, managed, dropIn, plugin} {
			s.on(file, "", s.sh(""))
		}
	}
	for _, c := range []struct {
		name   string
		change func(*scenario)
	}{
		{"every source", func(*scenario) {}},
		{"switched off by the project", func(s *scenario) { s.file(project)["disableAllHooks"] = true }},
		{"switched on again", func(s *scenario) { s.file(project)["disableAllHooks"], s.file(local)["disableAllHooks"] = true, false }},
		{"managed only", func(s *scenario) { s.file(dropIn)["allowManagedHooksOnly"] = true }},
		{"bare", func(s *scenario) { s.Args = append(s.Args, "--bare") }},
		{"in a subfolder", func(s *scenario) { s.Dir = "web"; s.on("web/"+project, "", s.sh("")); s.on("web/"+local, "", s.sh("")) }},
		{"broken managed file", func(s *scenario) { s.Files[managed] = "{,}" }},
		{"mistakes in the text", func(s *scenario) {
			s.Files[user] = "// mine\n" + marshal(s.Files[user])
			s.Files[project] = strings.TrimSuffix(marshal(s.Files[project]), "}") + ",}"
			s.Files[local] = "\ufeff" + marshal(s.Files[local]) + "\r\n"
		}},
		{"mistakes in other settings", func(s *scenario) {
			s.file(user)["sandbox"], s.file(project)["sandbox"] = object{"enabled": "yes"}, object{"network": true}
			s.file(local)["sandbox"], s.file(flag)["cleanupPeriodDays"] = object{"autoAllowBashIfSandboxed": 1}, 1.5
		}},
		{"mistakes in entries", func(s *scenario) {
			s.on(user, "", s.sh("", "timeout", "5"))
			s.group(project, "Stop", object{"matcher": nil, "hooks": []object{}})
			s.file(local)["PermissionRequest"] = []object{{"hooks": []object{}}}
			s.file(flag)["permissions"] = object{"defaultMode": "yolo"}
			s.file(managed)["model"] = 1
			s.on(plugin, "", object{"type": "http", "url": "nowhere"})
		}},
	} {
		all.add("PreToolUse", c.name, func(s *scenario) { everywhere(s); c.change(s) })
	}
	all.add("PreToolUse", "UTF-16", func(s *scenario) {
		for file, order := range map[string]unicode.Endianness{user: unicode.LittleEndian, local: unicode.BigEndian, plugin: unicode.LittleEndian} {
			s.on(file, "", object{"type": "command", "command": "echo " + path.Base(file) + " >>$HOME/ran"})
			s.Files[file], _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(marshal(s.Files[file]))
		}
	})
	all.add("PreToolUse", "copies", func(s *scenario) {
		h := s.sh("")
		for _, file := range []string{user, project, managed, dropIn, plugin} {
			s.on(file, "Bash", h, with(h, "shell", "bash", "timeout", 9))
		}
		s.on(local, "", with(h, "if", "Bash"), with(h, "command", h["command"].(string)+" "))
	})
	all.add("PreToolUse", "a copy that is shorter", func(s *scenario) {
		h := s.sh("sleep 3\n" + refuse)
		s.on(user, "", h)
		s.on(project, "Bash", with(h, "timeout", shortly))
	})
	all.add("PreToolUse", "installed plugins", func(s *scenario) {
		const cache = "~/.claude/plugins/cache/shop/"
		for _, root := range []string{cache + "on", cache + "off", "~/near/kit", "~/.claude/skills/mine"} {
			name := root[strings.LastIndex(root, "/")+1:]
			s.on(root+"/hooks/hooks.json", "", s.sh(`[ -d "$CLAUDE_PLUGIN_DATA" ] && [ -d "$CLAUDE_PLUGIN_ROOT/hooks" ] || exit 2`))
			s.on(root+"/more.json", "", s.sh(""))
			s.Files[root+"/.claude-plugin/plugin.json"] = object{"name": name, "hooks": []any{"./more.json", object{"PreToolUse": []object{{"hooks": []object{s.sh("")}}}}}}
		}
		market := func(name string, plugins ...string) object {
			var entries []object
			for _, p := range plugins {
				entries = append(entries, object{"name": p, "source": "./" + p})
			}
			return object{"name": name, "owner": object{"name": "o"}, "plugins": entries}
		}
		installed := func(name string) []object {
			return []object{{"scope": "user", "version": "1", "installPath": "{{home}}" + cache[1:] + name}}
		}
		s.Files["~/shop/.claude-plugin/marketplace.json"], s.Files["~/near/.claude-plugin/marketplace.json"] = market("shop", "on", "off"), market("near", "kit")
		s.Files["~/.claude/plugins/known_marketplaces.json"] = object{"shop": object{
			"source": object{"source": "github", "repo": "o/shop"}, "installLocation": "{{home}}/shop", "lastUpdated": "2027-01-01T00:00:00.000Z",
		}}
		s.Files["~/.claude/plugins/installed_plugins.json"] = object{"version": 2, "plugins": object{"on@shop": installed("on"), "off@shop": installed("off")}}
		s.file(user)["extraKnownMarketplaces"] = object{"near": object{"source": object{"source": "directory", "path": "{{home}}/near"}}}
		s.file(user)["enabledPlugins"] = object{"on@shop": true, "off@shop": true, "kit@near": true}
		s.file(project)["enabledPlugins"] = object{"off@shop": false}
	})

	markdown := func(s *scenario, name, event, script string) string {
		return fmt.Sprintf("---\nname: %s\ndescription: Use when: asked\nhooks:\n  %s:\n    - hooks:\n        - type: command\n          command: %s\n---\nWork.\n",
			name, event, s.sh(script)["command"])
	}
	all.add("PreToolUse", "skill", func(s *scenario) {
		s.Skill = "ship"
		s.Files[".claude/skills/ship/SKILL.md"] = strings.ReplaceAll(markdown(s, "ship", s.Event, refuse), "\n", "\r\n")
		s.Files[".claude/skills/idle/SKILL.md"] = markdown(s, "idle", s.Event, "")
	})
	for _, c := range []struct {
		name, event, declared, dir string
		trusted                    bool
	}{
		{"the user's subagent", "SubagentStop", "Stop", "~/", false},
		{"a subagent in a new folder", "PreToolUse", "PreToolUse", "", false},
		{"a subagent in a trusted folder", "PreToolUse", "PreToolUse", "", true},
	} {
		all.add(c.event, c.name, func(s *scenario) {
			s.Agent, s.Mode = "critic", "bypassPermissions"
			s.Files[c.dir+".claude/agents/a.md"] = markdown(s, "critic", c.declared, refuse)
			s.Files[c.dir+".claude/agents/b.md"] = markdown(s, "idle", c.declared, "")
			s.Files["~/.claude.json"] = object{"projects": object{"{{home}}/project": object{"hasTrustDialogAccepted": c.trusted}}}
		})
	}
}
