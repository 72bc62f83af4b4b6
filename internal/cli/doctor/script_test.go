//go:build unix

package doctor_test

import (
	"fmt"
	"strings"
	"testing"
)

// scriptCase is a hook whose script is in the language that its first line names.
type scriptCase struct{ event, matcher, script, want string }

const (
	bash   = "#!/usr/bin/env bash\n"
	python = "#!/usr/bin/env python3\nimport json, os, sys\n"
	node   = "#!/usr/bin/env node\n"
)

func checkScripts(t *testing.T, cases []scriptCase) {
	t.Helper()
	for _, c := range cases {
		got := examine(t, ".", map[string]string{
			".claude/settings.json": file(c.event, c.matcher, command(`"$CLAUDE_PROJECT_DIR"/hook`)),
			"hook":                  strings.ReplaceAll(c.script, "´", "`"),
			"lib.sh":                "refuse() { echo \"$1\"; exit 2; }\nexplain() { echo \"$1\" >&2; }\nget() { jq -r \"$@\"; }\n",
			"lib.py":                "def emit(v):\n    json.dump(v, sys.stdout)\n",
			"lib.mjs":               "export async function run(f) { const r = await f(JSON.parse(readFileSync(0))); if (r) console.log(JSON.stringify(r)) }",
			"../bin/jq":             "",
			"../bin/node":           "",
			"../bin/ruby":           "",
		})
		if got != c.want {
			t.Errorf("%s %s: %q, want %q, for\n%s", c.event, c.matcher, got, c.want, c.script)
		}
	}
}

func TestAnswersInShell(t *testing.T) {
	checkScripts(t, []scriptCase{
		{"PreToolUse", "Bash", bash + `warn() { echo "$*" >&2; }; grep -q x && warn Warning: do not`, "lost-message"},
		{"Stop", "", bash + `sync || echo 'Warning: the push failed' >&2`, ""},
		{"Stop", "", bash + "n=$(cat \"$COUNTER\")\n[ $n -lt 3 ] && { echo $((n+1)) >\"$COUNTER\"; echo More >&2; exit 2; }", ""},
		{"PreToolUse", "Bash", bash + `jq -n --arg r "$x" '{hookSpecificOutput: {permissionDecision: "deny", permissionDecisionReason: $r}}'`, "invalid-answer"},
		{"PreToolUse", "Bash", bash + `jq -n --arg r "$x" '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: $r}}'`, ""},
		{"PreToolUse", "Bash", bash + "cat <<END\n{\"decision\": \"deny\", \"reason\": $(why)}\nEND", "invalid-answer"},
		{"PreToolUse", "Bash", bash + `say() { printf '{"decision":"%s"}\n' "$1"; }; grep -q x && say allow`, "invalid-answer"},
		{"PreToolUse", "Bash", bash + `d=approve; grep -q x && d=block; echo "{\"decision\": \"$d\", \"reason\": \"No\"}"`, ""},
		{"PreToolUse", "Bash", bash + `echo '{"systemMessage": "No", "permissionDecision": "deny"}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `echo '{"decision": "block", "message": "No"}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `echo '{"continue": false, "stopReason": "No"}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `echo '{"continue": true, "allow": true}'`, ""},
		{"PreToolUse", "Bash", bash + `echo Checking; grep -q x && echo '{"decision": "block", "reason": "No"}'`, "mixed-output"},
		{"PreToolUse", "Bash", bash + `echo Checking >>log; grep -q x && echo '{"decision": "block", "reason": "No"}'`, ""},
		{"PreToolUse", "Bash", bash + `grep -q x && echo '{"decision": "block", "reason": "Blocked"}' >&2`, "lost-message"},
		{"PreToolUse", "Bash", bash + `. "$(dirname "$0")/lib.sh"; grep -q x && refuse "Not that."`, "no-reason"},
		{"PreToolUse", "Bash", bash + `. "$(dirname "$0")/lib.sh"; grep -q x && { echo No; explain No; exit 2; }`, ""},
		{"PreToolUse", "Bash", bash + "exec >&2\nif grep -q x; then echo No; exit 2; fi", ""},
		{"PreToolUse", "Bash", bash + "if ! make lint; then echo 'Lint failed'; exit 2; fi", ""},
		{"PreToolUse", "Bash", bash + "cat | while read -r l; do echo No >&2; exit 2; done\nexit 0", "lost-status"},
		{"PreToolUse", "Bash", bash + "cat | while read -r l; do echo No >&2; exit 2; done\nexit $?", ""},
		{"PreToolUse", "Bash", bash + "grep -q x && { echo 'Warning: x' >&2; n=1; }\n[ $n = 1 ] && exit 2", ""},
		{"PreToolUse", "Bash", bash + "grep -q a && { echo No >&2; exit 2; }\nif [[ $x ]]; then echo 'Blocked: b' >&2; exit 1; fi", "exit-1"},
		{"PreToolUse", "Bash", bash + "grep -q x && { echo 'Warning: slow' >&2; exit 1; }", ""},
		{"PreToolUse", "Bash", bash + "command -v jq >/dev/null || { echo 'Warning: no jq' >&2; exit 0; }", ""},
		{"PostToolUse", "Edit", bash + "echo 'Running the formatter...'; echo \"Formatted $f\"; echo '✓ No errors found'", ""},
		{"PostToolUse", "Edit", bash + "npx tsc --noEmit 2>&1 | head -20", "lost-status"},
		{"PostToolUse", "Edit", bash + "out=$(npx tsc --noEmit 2>&1) || { echo \"$out\" >&2; exit 2; }", ""},
		{"PostToolUse", "Edit", bash + "set -ue\nnpx tsc --noEmit\ntrue", ""},
		{"PostToolUse", "Edit", bash + "npx eslint --fix . || true", ""},
		{"SessionStart", "", bash + "echo 'Remember: you must run the tests.'", ""},
		{"SessionStart", "", bash + `echo '{"additionalContext": "Use pnpm."}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `printf '{"decision": "block", "reason": "No.\nNever."}'`, "invalid-answer"},
		{"PostToolUse", "Edit", bash + "grep -q x && echo 'Error: the tests failed' >&2", "lost-message"},
		{"SessionEnd", "", bash + "echo 'Warning: the log is large'", ""},
		{"Stop", "", bash + `echo '{"hookSpecificOutput": {"hookEventName": "Stop", "decision": "block"}}' # stop_hook_active`, "ignored-key"},
		{"WorktreeCreate", "", bash + `git worktree add "$d" >&2; echo "$d"`, ""},
		{"WorktreeCreate", "", bash + `git worktree add "$d" >&2`, "worktree"},
	})
}

func TestAnswersInCode(t *testing.T) {
	checkScripts(t, []scriptCase{
		{"PostToolUse", "Edit", node + `try { execSync('tsc') } catch (e) { console.error('Type errors: ' + e.stdout) }`, "lost-message"},
		{"PostToolUse", "Edit", node + `try { execSync('tsc') } catch (e) { console.error('Type errors: ' + e.message) }`, ""},
		{"PreToolUse", "Bash", python + `
def deny(reason):
    out = {"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": f"No: {reason}"}}
    print(json.dumps(out))
if bad():
    deny("x")`, "invalid-answer"},
		{"PreToolUse", "Bash", python + `
out = {"hookSpecificOutput": {}}
out["hookSpecificOutput"]["hookEventName"] = "PreToolUse"
json.dump(out, sys.stdout)`, ""},
		{"PreToolUse", "Bash", python + `
def main() -> int:
    if bad():
        print("Not that")
        return 2
    return 0
if __name__ == "__main__":
    sys.exit(main())`, "no-reason"},
		{"PreToolUse", "Bash", python + "if bad():\n    print('Not that', file=sys.stderr)\n    sys.exit(2)", ""},
		{"PreToolUse", "Bash", python + "if bad():\n    print('No')\n    logging.error('No')\n    sys.exit(2)", ""},
		{"PostToolUse", "Edit", python + `
def advice(path):
    return f"Reminder: update the docs of {path}"
print(advice(x))`, "lost-message"},
		{"PostToolUse", "Edit", python + "if r.returncode:\n    print(f'Type errors: {r.stdout}')\n    sys.exit(1)", "exit-1"},
		{"PostToolUse", "Edit", python + "try:\n    go()\nexcept Exception as e:\n    print(f'Error: {e}', file=sys.stderr)", ""},
		{"PostToolUse", "Edit", python + "with open(p) as log, redirect_stdout(log):\n    print('Warning: x')", ""},
		{"PostToolUse", "Edit", python + "with redirect_stdout(log):\n    go()\nprint('Warning: x')", "lost-message"},
		{"PreToolUse", "Bash", python + "sys.stdout = sys.stderr\nif bad():\n    print('No')\n    sys.exit(2)", ""},
		{"Stop", "", python + "if not mark.exists():\n    mark.touch()\n    print('Sum up.', file=sys.stderr)\n    sys.exit(2)", ""},
		{"PostToolUse", "Edit", python + `"""print("Warning: in a docstring")"""`, ""},
		{"UserPromptSubmit", "", python + `print(json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart"}}))`, "invalid-answer"},
		{"PreToolUse", "Bash", node + `
let text = ''
process.stdin.on('data', c => text += c)
process.stdin.on('end', () => {
  const { tool_input: { command } } = JSON.parse(text)
  if (/rm [/"]/.test(command)) {
    console.log(´Not ${command}´)
    process.exit(2)
  }
})`, "no-reason"},
		{"PreToolUse", "Bash", node + `
const answer = (o: object): void => { process.stdout.write(JSON.stringify(o)) }
switch (kind) {
  case 'a': answer({ decision: 'ask' }); break
  default: answer({})
}`, "invalid-answer"},
		{"PreToolUse", "Bash", node + "if (bad) { console.error('Blocked: x'); process.exitCode = 2 }", ""},
		{"PreToolUse", "Bash", node + "main().catch(e => { console.error('Error:', e); process.exit(1) })", ""},
		{"PreToolUse", "Bash", node + "if (c.includes('x')) { console.error('No'); process.exit(1); }", "exit-1"},
		{"SessionStart", "", node + `
if (process.env.COPILOT_CLI) console.log(JSON.stringify({ additionalContext: t }))
else console.log(t)`, ""},
		{"PreToolUse", "Bash", "#!/usr/bin/env ruby\nif c =~ /x/\n  warn 'No'\n  exit 1\nend", "exit-1"},
	})
}

func TestInput(t *testing.T) {
	checkScripts(t, []scriptCase{
		{"PreToolUse", "Bash", bash + `in=$(cat); c=$(echo "$in" | jq -r '.command // empty')`, "field"},
		{"PreToolUse", "Bash", bash + `c=$(jq -r '.tool_input.command // .command // .toolArgs.command')`, ""},
		{"PostToolUseFailure", "Bash", bash + `e=$(jq -r .tool_response.error)`, "field"},
		{"PreToolUse", "Edit", bash + `args=$(jq .tool_input); file_path=$(jq -r .path <<<"$args")`, "field"},
		{"PreToolUse", "mcp__fs__write", bash + `jq -r .tool_input.path`, ""},
		{"PreToolUse", "Edit", bash + `jq -r .command package.json; cat a.json | jq .path`, ""},
		{"PreToolUse", "Edit|Write", bash + `t=$(jq -r .tool_input.content)`, "field"},
		{"PostToolUse", "Bash", bash + `c=$(jq -r .tool_response.exit_code)`, "field"},
		{"PreToolUse", "Bash", bash + `a=$(jq -r .tool_name); b=$(jq -r .tool_input.command)`, "stdin"},
		{"PreToolUse", "Bash", bash + `if a; then b=$(cat); else b=$(jq -r .cwd); fi`, ""},
		{"PreToolUse", "Bash", bash + "python3 - <<'END'\nimport json, sys\njson.load(sys.stdin)\nEND", "stdin"},
		{"PreToolUse", "Bash", bash + `python3 -c "import json,sys; print(json.load(sys.stdin).get('input', {}))" >>log`, "field"},
		{"PreToolUse", "Bash", bash + `in=$(cat /dev/stdin)`, "stream"},
		{"PreToolUse", "Bash", bash + `in=$(cat); echo "$in" | grep -f /dev/stdin a >>log`, ""},
		{"PreToolUse", "Bash", bash + `c="$1"; [[ $c == *x* ]] && { echo No >&2; exit 2; }`, "variable"},
		{"PreToolUse", "Bash", bash + `c="${TOOL_INPUT:-$(cat)}"`, ""},
		{"PreToolUse", "Bash", bash + `TOOL_NAME=$(jq -r .tool_name); echo "$TOOL_NAME" >>log`, ""},
		{"PreToolUse", "Bash", python + `c = os.environ.get("CLAUDE_TOOL_INPUT", "{}")`, "variable"},
		{"PreToolUse", "Bash", python + `c = sys.stdin.read() or os.getenv("CLAUDE_TOOL_INPUT")`, ""},
		{"UserPromptSubmit", "", python + `
def read():
    try:
        return json.loads(sys.stdin.read())
    except ValueError:
        return {}
text = read().get("user_prompt", "")`, "field"},
		{"UserPromptSubmit", "", python + "d = json.load(sys.stdin)\nt = d.get('prompt') or d.get('message')", ""},
		{"UserPromptSubmit", "", python + "d = json.load(sys.stdin)\nd = json.load(open('a'))\nt = d['message']", ""},
		{"PostToolUse", "Write", node + `const e = JSON.parse(fs.readFileSync(0, 'utf8')); go(e.tool_input?.filePath)`, "field"},
		{"PostToolUse", "Write", node + `const e = JSON.parse(await Bun.stdin.text()); go(e.tool_input.file_path.length)`, ""},
		{"PostToolUse", "Write", node + `const e = JSON.parse(fs.readFileSync('/dev/stdin', 'utf8'))`, "stream"},
		{"PostToolUse", "Write", node + `const file = process.argv[2]`, "variable"},
		{"PostToolUse", "Write", node + `const root = process.argv[2] || process.cwd()`, ""},
		// Its Stop code may be for an entry elsewhere.
		{"PreToolUse", "Bash", python + "d = json.load(sys.stdin)\nif d['hook_event_name'] == 'Stop':\n    d['stop_hook_active']", ""},
	})
}

func TestTips(t *testing.T) {
	const path = bash + "f=$(jq -r .tool_input.file_path)\n"
	checkScripts(t, []scriptCase{
		{"PostToolUse", "Edit|Write", path + `case $f in *.go) gofmt -w "$f" ;; *.py) black -q "$f" ;; esac`, "tip"},
		{"PostToolUse", "Edit|Write", path + `case $f in */gen/*) ;; *.go) gofmt -w "$f" ;; esac`, ""},
		{"PostToolUse", "Edit|Write", path + `case $f in *.pb.go) exit 0 ;; esac; gofmt -w "$f"`, ""},
		{"PreToolUse", "Edit|Write", path + `case $f in */gen/keep) ;; */gen/*) echo No >&2; exit 2 ;; esac`, ""},
		{"PostToolUse", "Edit|Write", path + `gofmt -w "$f"; git add "$f"`, ""},
		{"PostToolUse", "Edit|Write", path + `if [[ $f == *.go ]]; then gofmt -w "$f"; fi`, ""},
		{"PreToolUse", "Edit|Write", path + `case $f in */gen/keep) exit 0 ;; */gen/*) echo No >&2; exit 2 ;; esac`, ""},
		{"PreToolUse", "Read|Edit", path + `case $f in */gen/*) echo No >&2; exit 2 ;; esac`, ""},
		{"SessionStart", "", bash + `echo "Branch: $(git branch --show-current)"`, "tip"},
		{"SessionStart", "", bash + `git status; echo "Read the plan before you start."`, ""},
		{"Notification", "", bash + `notify-send Claude Waiting`, "tip"},
		{"Notification", "", bash + `notify-send Claude Waiting; date >>log`, ""},
	})
}

func TestWaysToTheEvent(t *testing.T) {
	checkScripts(t, []scriptCase{
		{"UserPromptSubmit", "", node + "let s = ''\nfor await (const c of process.stdin) s += c\nconst { user_message: m = '' } = JSON.parse(s)", "field"},
		{"UserPromptSubmit", "", node + "let s = ''\nprocess.stdin.on('data', (c) => (s += c)).on('end', () => go(JSON.parse(s).message))", "field"},
		{"UserPromptSubmit", "", node + "let s = ''\nprocess.stdin.on('data', (c) => (s += c)).on('end', () => { const e = JSON.parse(s); go(e.prompt || e.tool_input.prompt) })", ""},
		{"UserPromptSubmit", "", node + "const all = []\nprocess.stdin.on('data', c => all.push(c))\nprocess.stdin.on('end', () => go(JSON.parse(Buffer.concat(all)).text))", "field"},
		{"UserPromptSubmit", "", node + `
const read = () => new Promise(resolve => {
  let s = ''
  process.stdin.on('data', c => { s += c })
  process.stdin.on('end', () => resolve(JSON.parse(s)))
})
read().then(event => go(event.userPrompt))`, "field"},
		{"UserPromptSubmit", "", python + "for line in sys.stdin:\n    go(json.loads(line)['promt'])", "field"},
		{"UserPromptSubmit", "", python + "json.load(sys.stdin)['prompt']\nfor line in open('log'):\n    go(json.loads(line)['message'])", ""},
		{"PreToolUse", "Bash", bash + `read -r in; c=$(echo "$in" | jq -r .command)`, "field"},
		{"PreToolUse", "Bash", bash + `in=$(timeout 2 cat); c=$(echo "$in" | jq -r .params.command)`, "field"},
		{"PreToolUse", "Bash", bash + `c=$(jq -r '.["tool_input"]["cmd"]')`, "field"},
		{"PreToolUse", "Bash", bash + `c=$(jq -r '.tool_input | .cmd')`, "field"},
		{"PreToolUse", "Bash", bash + `c=$(jq -r '.tool_input | .command | length')`, ""},
		{"PreToolUse", "Bash", python + "raw = sys.stdin.read()\ntry:\n    d = json.load(sys.stdin)\nexcept Exception:\n    pass", "stdin"},
		{"PreToolUse", "Bash", python + "if a:\n    raw = sys.stdin.read()\nelse:\n    d = json.load(sys.stdin)", ""},
		{"PreToolUse", "Bash", python + "c = json.loads(input())['command']", "field"},
		{"PreToolUse", "Bash", node + "readline.createInterface({input: process.stdin}).on('line', l => go(JSON.parse(l).command))", "field"},
		{"PreToolUse", "Bash", node + "const e = await Bun.stdin.json(); go(e.command)", "field"},
		{"PostToolUse", "Write", bash + `f=$(jq -r .tool_response.file_path)`, "field"},
		{"PostToolUse", "Edit", bash + `prettier --write "$FILE"`, "variable"},
		{"PostToolUse", "Edit", bash + `for FILE in *.js; do prettier --write "$FILE"; done`, ""},
		{"PostToolUse", "Write", bash + `[ "$(jq .tool_response.success)" = true ] || exit 0`, "field"},
		{"StopFailure", "", bash + "jq -r .error_type >>log", "field"},
		{"Stop", "", python + "name = options.event or json.load(sys.stdin).get('event')", ""},
		{"PreToolUse", "Bash", node + "if (event.tool_response || !event.tool_input.command) process.exit(0)", ""},
		{"PreToolUse", "Bash", python + "f = json.load(sys.stdin)['tool_input'].get('file_path')", "field"},
		{"PreToolUse", "Bash", python + "i = json.load(sys.stdin)['tool_input']\nf = i.get('command') or i.get('file_path')", ""},
		{"PreToolUse", "Bash", bash + "jq -r '.tool_name, .tool_response.stdout' >>log", "field"},
		{"PostToolUseFailure", "Bash", bash + "jq -r '.tool_name, .tool_response.stderr' >>log", "field"},
		{"PreToolUse", "Bash", node + "try { s = fs.readFileSync('/dev/stdin') } catch { s = fs.readFileSync(0) }", ""},
		{"PreToolUse", "Bash", node + "try { s = fs.readFileSync('/dev/stdin') } catch { s = '{}' }", "stream"},
		{"PreToolUse", "Bash", bash + "in=$(cat /dev/stdin 2>/dev/null || cat)", ""},
		{"PreToolUse", "Bash", bash + "in=$(cat /dev/stdin 2>/dev/null || echo '{}')", "stream"},
		{"Stop", "", bash + `printf '\a' >/dev/tty`, "stream"},
		{"Stop", "", bash + `[ -w /dev/tty ] && printf '\a' >/dev/tty`, ""},
		{"UserPromptSubmit", "", bash + `[ -n "$CLAUDE_ENV_FILE" ] && echo 'export A=1' >>"$CLAUDE_ENV_FILE"`, "variable"},
		{"SessionStart", "", bash + `echo 'export A=1' >>"$CLAUDE_ENV_FILE"`, ""},
	})
}

func TestAScriptThatHooksShare(t *testing.T) {
	entry := `{"matcher": %q, "hooks": [` + command(`"$CLAUDE_PROJECT_DIR"/hook`) + `]}`
	got := examine(t, ".", map[string]string{
		".claude/settings.json": fmt.Sprintf(`{"hooks": {"PreToolUse": [`+entry+`,`+entry+`]}}`, "Edit", "Bash"),
		"hook":                  python + "e = json.load(sys.stdin)\nif e['tool_name'] == 'Bash':\n    go(e['tool_input']['command'])",
	})
	if got != "" {
		t.Error(got)
	}
}

func TestHooksThatLeaveNoTrace(t *testing.T) {
	const (
		field   = bash + "in=$(cat)\nfield() { jq -r \"$1 // empty\" <<<\"$in\"; }\n"
		waits   = node + "async function main() { for await (const part of process.stdin) check(part) }\n"
		defines = python + "LIMIT = 3\ndef main():\n    check(json.load(sys.stdin))\n"
	)
	checkScripts(t, []scriptCase{
		{"PreToolUse", "Edit", field + `f=$(field .tool_input.file_path); case $f in infra/*) no ;; esac`, "comparison"},
		{"PreToolUse", "Edit", field + `f=$(field .tool_input.file_path); [[ $f =~ ^src/.*\.go$ ]] && no`, "comparison"},
		{"PreToolUse", "Edit", field + `f=$(field .tool_input.file_path); [[ $f =~ ^.*/src/ || $f =~ ^a|b ]] && no`, ""},
		{"PreToolUse", "", field + `[ "$(field .tool_name)" = "Edit|Write" ] && no`, "comparison"},
		{"Stop", "", field + `[ "$(field .stop_hook_active)" = True ] && exit 0`, "comparison"},
		{"Stop", "", bash + `[ "$(jq .stop_hook_active)" = true ] && exit 0`, ""},
		{"Stop", "", bash + `[ "$(jq -r 'if .stop_hook_active then "y" else "n" end')" = y ] && exit 0`, ""},
		{"Stop", "", python + "if json.load(sys.stdin)['stop_hook_active'] == 'true':\n    sys.exit(0)", "comparison"},
		{"Stop", "", python + "if json.load(sys.stdin)['stop_hook_active'] == True:\n    sys.exit(0)", ""},
		{"PostToolUse", "Read", field + `t=$(field .tool_response.content)`, "field"},
		{"PostToolUse", "Read", field + `t=$(field .tool_response.file.content)`, ""},

		{"PreToolUse", "Bash", waits + "main()\nprocess.exit(0)", "stdin"},
		{"PreToolUse", "Bash", waits + "await main()\nprocess.exit(0)", ""},
		{"PreToolUse", "Bash", node + "process.stdin.on('end', () => check())\nprocess.exit(0)", "stdin"},
		{"PreToolUse", "Bash", waits + "module.exports = { main }", "no-effect"},
		{"PreToolUse", "Bash", waits + "const done = main()", ""},
		{"PreToolUse", "Bash", defines, "no-effect"},
		{"PreToolUse", "Bash", defines + "if __name__ == 'main':\n    main()", "no-effect"},
		{"PreToolUse", "Bash", defines + "if __name__ == '__main__':\n    main()", ""},

		{"PreToolUse", "Bash", python + "def main():\n    return 2\nmain()", "lost-status"},
		{"PreToolUse", "Bash", node + "if (worker) { setTimeout(go, 3000) }", ""},
		{"PostToolBatch", "", python + "paths = [call['tool_input'] for call in calls]", ""},
		{"Stop", "", python + "for e in read(event['transcript_path']):\n    use(e.get('role'))", "field"},
		{"Stop", "", python + "for e in read(event['transcript_path']):\n    use(e['message'].get('role'))", ""},

		{"SessionStart", "", bash + "export STAGE=dev\nexit 0\n", "variable"},
		{"SessionStart", "", bash + "export STAGE=dev\nnpm ci\n", ""},
		{"WorktreeCreate", "", bash + `d=$(mktemp -d); echo "$d"; echo Done`, "worktree"},
		{"WorktreeCreate", "", bash + `d=$(mktemp -d); echo Done; echo "$d"`, ""},
		{"Notification", "", bash + `printf '\a'`, "lost-message"},
		{"PostToolUse", "Edit", bash + `echo '{"systemMessage": "Tell the user to restart."}'`, "ignored-key"},
		{"PostToolUse", "Edit", bash + `echo '{"systemMessage": "You must restart the server."}'`, ""},
	})
}

func TestImportedFunctions(t *testing.T) {
	const (
		run  = node + "import { run } from './lib.mjs'\n"
		emit = python + "from lib import emit\n"
	)
	checkScripts(t, []scriptCase{
		{"PreToolUse", "Agent", run + `await run(({ tool_name: tool }) => { if (tool === 'Task') no() })`, "comparison"},
		{"PreToolUse", "Agent", run + `await run(({ tool_name: tool }) => { if (tool === 'Agent') no() })`, ""},
		{"SessionEnd", "", run + `await run(() => { if (a) return; return { decision: 'block', reason: 'No' } })`, "ignored-key"},
		{"PreToolUse", "Bash", run + `await run(() => ({ decision: 'block', message: 'No' }))`, "ignored-key"},
		{"PreToolUse", "Bash", run + `await run(() => ({ decision: 'block', reason: 'No' }))`, ""},
		{"PreToolUse", "Bash", emit + `emit({"permission": "deny"})`, "ignored-key"},
		{"PreToolUse", "Bash", emit + "if event == 'beforeShellExecution':\n    emit({'permission': 'deny'})", ""},
		{"Stop", "", bash + `. "$(dirname "$0")/lib.sh"; f=$(get '.tool_input.file_path // empty')`, "field"},
	})
}

func TestComparisons(t *testing.T) {
	const (
		path  = bash + "f=$(jq -r .tool_input.file_path)\n"
		event = python + "e = json.load(sys.stdin)\nf = e['tool_input'].get('file_path', '')\n"
	)
	checkScripts(t, []scriptCase{
		{"PreToolUse", "Read", path + `case $f in .env|secrets/*) no ;; *) ;; esac`, "comparison"},
		{"PreToolUse", "Read", path + `case $f in .env|*/.env) no ;; esac`, ""},
		{"PreToolUse", "Read", node + `const f = e.tool_input.file_path; if (typeof f !== "string") process.exit(0)`, ""},
		{"PreToolUse", "Read", path + `f=${f#$PWD/}; [[ $f == src/* ]] && no`, ""},
		{"PreToolUse", "Read", path + `g=${f##*/}; [ "$g" = .env ] && no`, ""},
		{"PreToolUse", "Read", path + `[ "$f" = "$CLAUDE_PROJECT_DIR/.env" ] && no`, ""},
		{"PreToolUse", "Read", event + "for p in ['gen/', 'dist/']:\n    if f.startswith(p):\n        no()", "comparison"},
		{"PreToolUse", "Read", event + "if f in ('.env', 'key.pem'):\n    no()", "comparison"},
		{"PreToolUse", "Read", event + "if '.env' in f or f == 'key.pem':\n    no()", ""},
		{"PreToolUse", "Read", event + "if isabs(f):\n    f = relpath(f)\nif f == '.env':\n    no()", ""},
		{"PreToolUse", "Read", node + `if (e.tool_input.file_path === '.env' || /\/\.env$/.test(e.tool_input.file_path)) no()`, ""},
		{"SessionStart", "", bash + `[ "$(jq -r .source)" = compaction ] && cat notes`, "comparison"},
		{"SessionStart", "", bash + `[ "$(jq -r .source)" = compact ] && cat notes`, ""},
		{"PreToolUse", "Bash", bash + `t=$(jq .tool_name); [ "$t" = Bash ] || exit 0`, "comparison"},
		{"PreToolUse", "Bash", bash + `t=$(jq .tool_name | tr -d '"'); [ "$t" = Bash ] || exit 0`, ""},
		{"PreToolUse", "Bash", bash + `[ "$(jq -r .tool_name)" = bash ] || exit 0`, "comparison"},
		{"PreToolUse", "Read", event + "if e['tool_name'] != 'Bash':\n    sys.exit(0)", "comparison"},
		{"PreToolUse", "Read", event + "if e['tool_name'].lower() != 'read':\n    sys.exit(0)", ""},
		{"PreToolUse", "Read", event + "if e['tool_name'] not in ['read', 'Read']:\n    sys.exit(0)", ""},
	})
}

func TestAnswersThatDoNothing(t *testing.T) {
	specific := func(event, rest string) string {
		return bash + `echo '{"hookSpecificOutput": {"hookEventName": "` + event + `", ` + rest + `}}'`
	}
	checkScripts(t, []scriptCase{
		{"PreToolUse", "Bash", bash + `echo '{"HookSpecificOutput": {"PermissionDecision": "deny"}}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `echo '{"hook_specific_output": {"additional_context": "Use pnpm."}}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `echo '{"proceed": false}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `echo '{"proceed": true, "stats": {"blocked": true}}'`, ""},
		{"PreToolUse", "Bash", bash + `echo '{"updatedInput": {"command": "ls"}}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `echo '[{"decision": "block", "reason": "No"}]'`, "mixed-output"},
		{"PreToolUse", "Write", specific("PreToolUse", `"updatedInput": {"content": "x"}`), "misfit"},
		{"PreToolUse", "Bash", specific("PreToolUse", `"updatedInput": {"command": "ls"}`), ""},
		{"PostToolUse", "Bash", specific("PostToolUse", `"updatedToolOutput": "hidden"`), "misfit"},
		{"PostToolUse", "mcp__db__query", specific("PostToolUse", `"updatedToolOutput": "hidden"`), ""},
		{"Stop", "", bash + `echo '{"continue": true, "reason": "The tests fail."}'`, "ignored-key"},
		{"Stop", "", bash + `echo '{"decision": "approve", "reason": "Do not wait for this."}'`, ""},
		{"Stop", "", bash + `echo '{"decision": "block", "reason": "No", "continue": false}' # stop_hook_active`, "ignored-key"},
		{"SessionStart", "", bash + "on_main && { echo 'Refusing to start on main' >&2; exit 2; }", "exit-2"},
		{"SessionStart", "", bash + "on_main && { echo 'You are on main' >&2; exit 2; }", ""},
		{"SessionStart", "", bash + "echo " + strings.Repeat("a", 10_001), "long-context"},
		{"PermissionRequest", "Bash", bash + `echo '{"decision": "approve"}'`, "ignored-key"},
		{"PermissionRequest", "Bash", bash + `echo '{"behavior": "allow"}'`, "ignored-key"},
		{"PreToolUse", "Bash", bash + `grep -q rm && { echo Blocked >&2; exit 3; }`, "exit-1"},
		{"PermissionRequest", "Bash", node + "if (bad) { console.error('No'); process.exitCode = 2 }", "exit-2"},
		{"PreToolUse", "Bash", node + "if (bad) { console.error('Blocked: x'); process.exitCode = 1 }", "exit-1"},
		{"PreToolUse", "Bash", node + "if (bad) { console.error('Blocked: x'); n++ }\nif (n) process.exitCode = 2", ""},
		{"PreToolUse", "Bash", node + "const h = { run(e) { try { go() } catch (e) { console.error('Error: x') } } }", ""},
	})
}

func TestSleeps(t *testing.T) {
	const timer = node + "setTimeout(() => process.exit(0), 3000)\n"
	checkScripts(t, []scriptCase{
		{"PreToolUse", "", bash + "sleep 2; date >>log", "slow"},
		{"PreToolUse", "", bash + "(sleep 2; date >>log) &", ""},
		{"PreToolUse", "", bash + "grep -q push || exit 0\nsleep 2", ""},
		{"PostToolUse", "", python + "time.sleep(1.5)", "slow"},
		{"PreToolUse", "", timer + "process.stdin.on('end', () => log())", "slow"},
		{"PreToolUse", "", timer + "process.stdin.on('end', () => process.exit(0))", ""},
		{"PreToolUse", "", node + "setTimeout(() => process.exit(0), 3000).unref()", ""},
		{"Stop", "", bash + "sleep 2", ""},
		{"SessionEnd", "", bash + "sleep 2; upload", "timed-out"},
	})
}

func TestWaysToTheEnvironment(t *testing.T) {
	checkScripts(t, []scriptCase{
		{"UserPromptSubmit", "", node + "const { CLAUDE_USER_PROMPT: prompt = '' } = process.env; console.log(prompt)", "variable"},
		{"UserPromptSubmit", "", node + "const env = process.env; console.log(env.CLAUDE_USER_PROMPT)", "variable"},
		{"UserPromptSubmit", "", node + "const { CLAUDE_PROJECT_DIR, TEAM = 'core' } = process.env; console.log(TEAM)", ""},
	})
}
