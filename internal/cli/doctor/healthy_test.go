//go:build unix

package doctor_test

import "testing"

// TestHealthyScripts holds hooks that work, and look as if they did not.
func TestHealthyScripts(t *testing.T) {
	const (
		deny    = `'{"decision": "block", "reason": "No"}'`
		command = bash + "in=$(cat); c=$(jq -r .tool_input.command <<<\"$in\")\n"
		path    = bash + "f=$(jq -r .tool_input.file_path)\n"
		pyEvent = python + "e = json.load(sys.stdin)\n"
		jsEvent = node + "const e = JSON.parse(fs.readFileSync(0, 'utf8'))\n"
	)
	for name, scripts := range map[string][]string{
		"streams": {
			bash + "exec 3>&1 1>&2\necho Checking\ngrep -q x && echo " + deny + " >&3",
			bash + "exec 3>&2\ngrep -q x && { echo No; echo No >&3; exit 2; }",
			bash + "exec {fd}>&2\ngrep -q x && { echo No; echo No >&$fd; exit 2; }",
			bash + "quiet() { exec >&2; }\nquiet\ngrep -q x && { echo No; exit 2; }",
			bash + "exec > >(tee -a log >&2)\ngrep -q x && { echo No; exit 2; }",
			bash + "exec 2> >(tee -a log >&2)\ngrep -q x && { echo No; echo No >&2; exit 2; }",
			bash + "grep -q x && { { echo No; echo Never; } >&2; exit 2; }",
			bash + "grep -q x && { echo No; echo No | tee -a log >&2; exit 2; }",
			bash + "main() { grep -q x && { echo No; exit 2; }; }\nmain >&2",
			bash + "warn() { echo \"Warning: $1\"; }\nm=$(warn x); jq -n --arg m \"$m\" '{systemMessage: $m}'",
			bash + "echo 'Warning: do not do that' | jq -Rs '{systemMessage: .}'",
			bash + "printf -v m 'Warning: %s' x; jq -n --arg m \"$m\" '{systemMessage: $m}'",
			bash + "grep -q x && echo 'Warning: x' >&2\necho '{\"systemMessage\": \"Checked\"}'",
			bash + "echo -n '{\"decision\": \"block\", '; echo '\"reason\": \"No\"}'",
			bash + "echo '{'; echo '\"decision\": \"block\",'; for a in b; do echo '\"reason\": \"No\"'; done; echo '}'",
			bash + "printf '{\"decision\": \"block\", \"reason\": '; jq -Rs . <why; printf '}'",
			bash + "printf '{\\n  \"decision\": \"block\",\\n  \"reason\": \"No\"\\n}\\n'",
			bash + "echo -e '{\\n  \"decision\": \"block\",\\n  \"reason\": \"No\"\\n}'",
			bash + "if grep -q a; then echo " + deny + "; else echo '{}'; fi",
			bash + "r=$(why | jq -Rs .); echo \"{\\\"decision\\\": \\\"block\\\", \\\"reason\\\": $r$more}\"",
			bash + "cat <<'END'\n{\"systemMessage\": \"Use \\\"$HOME\\\" and \\\\ here\"}\nEND",
			python + "print('Warning: do not', file=log)",
			python + "out = sys.stderr\nprint('No')\nprint('No', file=out)\nsys.exit(2)",
			python + "from sys import stderr\nif bad():\n    print('No', file=stderr)\n    sys.exit(2)",
			python + "def print(m):\n    log.write(m)\nprint('Warning: do not')",
			python + "print = partial(print, file=sys.stderr)\nif bad():\n    print('No')\n    sys.exit(2)",
			python + "print('{\"systemMessage\": \"%s\"}' % m)",
			python + "print('{{\"systemMessage\": \"{}\"}}'.format(m))",
			python + "print('Warning: do not', file=sys.stderr)\nemit({'systemMessage': m})",
			node + "console.error('Warning: do not'); respond({ systemMessage: m })",
			node + "if (bad) { console.log('No'); fs.writeSync(2, 'No'); process.exit(2) }",
		},
		"exits": {
			bash + "trap 'exit 2' ERR\ngrep -q x && { echo 'Blocked: x' >&2; false; }",
			bash + "trap '[ $? = 0 ] || exit 2' EXIT\ngrep -q x && { echo 'Blocked: x' >&2; exit 1; }",
			bash + "( grep -q x && { echo 'Blocked: x' >&2; exit 1; } ) || exit 2",
			bash + "check() { grep -q x && { echo 'Blocked: x' >&2; return 1; }; return 0; }\ncheck || exit 2",
			bash + "grep -q x && { echo 'Blocked: x' >&2; code=2; }\nexit \"${code:-0}\"",
			bash + "grep -q x && echo 'Blocked: x' >&2 && exit 2\nexit 0",
			bash + "if grep -q x; then echo 'Blocked: x' >&2; refuse; fi",
			bash + ". \"$LIB\"/common.sh\nif grep -q x; then echo 'Blocked: x' >&2; refuse; fi\nexit 0",
			python + "if bad():\n    print('Blocked: x', file=sys.stderr)\n    hooks.refuse()",
			python + "try:\n    if bad():\n        print('Blocked: x', file=sys.stderr)\n        raise No()\nexcept No:\n    sys.exit(2)",
			python + "def main():\n    if bad():\n        print('Blocked: x', file=sys.stderr)\n        return 2\n    return 0\ncode = main()\nsys.exit(code)",
			python + "def main():\n    if bad():\n        print('Blocked: x', file=sys.stderr)\n        return 2\n    return 0\nrun_hook(main)",
			python + "def main():\n    if bad():\n        print('Blocked: x', file=sys.stderr)\n        return 2\nraise SystemExit(main())",
			node + "function main() { if (bad) { console.error('Blocked: x'); return 2 } return 0 }\nprocess.exitCode = main()",
			node + "async function main() { if (bad) { console.error('Blocked: x'); return 2 } return 0 }\nmain().then(process.exit)",
			node + "async function main() { if (bad) { console.error('Blocked: x'); throw new No() } }\nmain().catch(() => process.exit(2))",
			node + "const { exit } = process\nif (bad) { console.error('Blocked: x'); exit(2) }",
		},
		"logs": {
			bash + "echo 'Running: types (blocking), lint (warnings)' >&2",
			command + "save \"$c\" || echo 'WARN: the write to the log failed' >&2",
			pyEvent + "if send(e) != 200:\n    print('Error: the server is down', file=sys.stderr)",
		},
		"input": {
			command + "grep -qE -- '-----BEGIN' \"$file\" && exit 2",
			command + "grep -q -e rm <<<\"$c\" && exit 2",
			command + "git diff | while read -r l; do grep -q x; done",
			command + "while read -r l; do cat; done < <(git diff) >>log",
			command + "jq -r .name \"${files[@]}\" >>log",
			command + "jq -f filter.jq data.json >>log; jq -cn --args '$ARGS' a >>log",
			command + "cat >>log <<<\"$c\"",
			bash + "cat >saved; exec <saved; c=$(jq -r .tool_input.command)",
			bash + "HOOK_INPUT=$(cat) python3 - <<'END'\nimport os\ngo(os.environ['HOOK_INPUT'])\nEND",
			bash + "env TOOL_INPUT=\"$(</dev/null)\" python3 -c 'import os; go(os.environ[\"TOOL_INPUT\"])'",
			bash + "eval \"$(jq -r '@sh \"CLAUDE_FILE=\\(.cwd)\"')\"; go \"$CLAUDE_FILE\"",
			bash + ". \"$LIB\"/event.sh; go \"$CLAUDE_TOOL_NAME\"",
			bash + "id=${CLAUDE_SESSION_ID:-$PPID}; date >>\"$id\"",
			bash + "mode=${1:-quick}; date >>\"$mode\"",
			bash + "if [ -f a ]; then f() { touch \"$1\"; }; f x; fi",
			bash + "set -- $(ls); touch \"$1\"",
			python + "from lib import event\ne = event()\nname = e.get('tool') or os.environ.get('CLAUDE_TOOL_NAME')",
			python + "from lib import event\nif len(sys.argv) > 1:\n    go(sys.argv[1])\nelse:\n    go(event())",
			python + "for line in fileinput.input():\n    go(line or os.getenv('TOOL_INPUT'))",
			node + "const e = require('./lib').event(); go(e.tool_name || process.env.TOOL_NAME)",
		},
		"fields": {
			pyEvent + "e['command'] = find(e)\ngo(e['command'])",
			pyEvent + "e = normalize(e)\ngo(e['command'])",
			pyEvent + "e.update(e['tool_input'])\ngo(e['command'])",
			pyEvent + "i = e.get('tool_input', e)\ngo(i.get('command'))",
			pyEvent + "def go(e):\n    return e['command']\ngo(load())",
			pyEvent + "for e in read_log():\n    go(e['tool'])",
			pyEvent + "go([e['tool'] for e in read_log()])",
			pyEvent + "with open('log') as f:\n    e, n = json.load(f), 1\ngo(e['tool'])",
			pyEvent + "go(sorted(log, key=lambda e: e['tool']))",
			jsEvent + "log.filter(e => e.tool === 'a')",
			jsEvent + "try { go() } catch (e) { save(e.message, e.path) }",
			jsEvent + "e.command = find(e); go(e.command)",
			jsEvent + "if (a) { const e = load(); go(e.tool) }",
			command + "jq '{tool: .tool_name} | .tool' <<<\"$in\" >>log",
			command + "in=$(cat state.json); jq .tool <<<\"$in\" >>log",
			command + "jq -c '.tool = .tool_name' <<<\"$in\" >>log",
			command + "jq -c 'del(.output)' <<<\"$in\" >>log",
			command + "jq -c . <<<\"$in\" | jq -r .tool_name >>log",
			bash + "f=$(jq -r '.tool_input.command // empty'); [ \"$f\" = ls ] && exit 0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, script := range scripts {
				checkScripts(t, []scriptCase{{"PreToolUse", "Bash", script, ""}})
			}
		})
	}
	checkScripts(t, []scriptCase{
		{"PreToolUse", "^(?:Edit|Write)$", path + `[[ $f == "$PWD"/gen/* ]] && exit 2`, ""},
		{"PreToolUse", "^(?i:edit|write)$", path + `for p in .env key; do [[ $f == *$p ]] && exit 2; done`, ""},
		{"PreToolUse", "^(Edit)|(Write)$", path + `case $f in [!/]*) exit 0 ;; esac`, ""},
		{"PostToolUse", "Edit", bash + `echo '{"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "No"}}'; exit 2`, ""},
		{"WorktreeCreate", "", bash + "exec 3>&1 1>&2\necho Making it\npwd >&3", ""},
		{"Stop", "", python + "for task in tasks:\n    if task().get('decision') == 'block':\n        out = task\nprint(json.dumps(out))", ""},
		{"Stop", "", bash + "npm test >log 2>&1 || notify-send failed", ""},
	})
}

func TestHealthyMatchers(t *testing.T) {
	for _, matcher := range []string{
		"^(?!Read$|Grep$).*", "(Edit|Write)", "(?:Edit|Write)", `^(Edit|Write|mcp__fs__\w+)$`, "Web(Fetch|Search)",
		`mcp__[\w-]+__.*`, "^mcp_", "^mcp", "mcp_.+", "^(Multi)?Edit$", `^\w+$`, "Edit|Write|.*__write_file",
		"(Multi|Notebook|)Edit", "Bash|Shell|run_terminal_cmd", "Edit|Write|apply_patch|write_file|replace",
		"Bash|terminal|execute", "Edit|Write|editFiles|createFile", "Task|Agent", "TaskCreate|TaskUpdate", "Skill",
		"EnterPlanMode|ExitPlanMode", "SendMessage|TeamDelete", "CronCreate", "LSP", "ToolSearch", "mcp__a-b_c__d.e",
		".*(send|post)_message", "^[A-Z]", "Read|ReadMcpResourceTool|ListMcpResourcesTool", "KillShell|KillBash",
	} {
		files := map[string]string{".claude/settings.json": file("PreToolUse", matcher, command("true"))}
		if got := examine(t, ".", files); got != "" {
			t.Errorf("%s: %s", matcher, got)
		}
	}
}

func TestHealthyCommands(t *testing.T) {
	const hook = `"$CLAUDE_PROJECT_DIR"/hook`
	for _, line := range []string{
		`cd "${CLAUDE_PROJECT_DIR:-.}" && ./hook`,
		`cd "$CLAUDE_PROJECT_DIR" || exit 0; ./hook`,
		`bash -c 'pushd "$CLAUDE_PROJECT_DIR" >/dev/null; ./hook'`,
		`bash -c '[[ -x ~/mine ]] && ~/mine'`,
		`bash -c 'shopt -s nullglob; declare a=1; mapfile b; builtin true; disown'`,
		`bash -lc mytool`,
		`cd tools && /bin/sh run.sh`,
		`gh issue list 2>/dev/null || echo none`,
		`bash -euo pipefail ` + hook,
		`bash -euc 'true'`,
		`bash -o pipefail -c 'grep a/b.txt'`,
		`python3 -X utf8 -W ignore::a.b ` + hook + `.py`,
		`python3 -Im my.hooks`,
		`python3 -uc 'import a.b'`,
		`env PATH=/opt/bin mytool`,
		`env -C "$CLAUDE_PROJECT_DIR" ./hook`,
		`d=$CLAUDE_PROJECT_DIR; "$d"/hook`,
		`[ "$(grep -c a)" = 1 ] && open a; true`,
		`for f in ~/a ~/b; do [ -x "$f" ] && "$f"; done`,
		`test -d ~/tools || exit 0; ~/tools/run`,
		`grep -q Darwin /etc/os && afplay a`,
		`grep -q dart && command -v flutter && flutter doctor >log || true`,
		hook + ` >>"$CLAUDE_PROJECT_DIR"/.claude/log`,
		`~/app/hoo\k`,
		`npm run -s check --prefix "$CLAUDE_PROJECT_DIR" >&2 || exit 2`,
		`sh -c '"$0"' ` + hook,
		`{ ` + hook + ` || true; } >/dev/null 2>&1`,
	} {
		got := examine(t, ".", map[string]string{
			".claude/settings.json": file("PreToolUse", "", command(line)),
			"hook":                  "#!/bin/sh\n",
			"hook.py":               "",
			"../bin/env":            "",
		})
		if got != "" {
			t.Errorf("%s: %s", line, got)
		}
	}
}
