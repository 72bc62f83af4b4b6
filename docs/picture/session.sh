#!/bin/sh
# Plays the session in the README's picture. `make picture` runs it in a sandbox.
set -eu

say() { printf '# %s\n' "$1"; }
run() {
	printf '$ %s\n' "$1"
	sh -c "$1" 2>&1 || true
	echo
}
# event NAME FIELDS sends the handler an event and prints what the user is told.
event() {
	printf '{"session_id":"demo","cwd":"%s","hook_event_name":"%s"%s}' "$PWD" "$1" "${2:-}" |
		snaphook-handler | jq -r '.systemMessage // empty'
}

mkdir app && cd app
echo 'package main' >main.go
printf '.env\nnode_modules/\n' >.gitignore
printf 'tidy:\n\t@git clean -qfdx\n' >Makefile
git init -q && git add . && git -c user.name=dev -c user.email=dev@example.com commit -qm Start
mkdir node_modules && echo 1 >node_modules/a.js
echo '// Work in progress.' >>main.go
echo 'An idea.' >notes.md
echo 'PORT=3000' >.env

say "The guard looks at what would be lost."
run "snaphook check 'rm -rf node_modules'"
run "snaphook check 'git reset --hard'"

say "It cannot see inside the agent's \`make tidy\`. Undo can mend that."
event UserPromptSubmit ',"prompt":"Tidy up"'
call=',"tool_use_id":"1","tool_name":"Bash","tool_input":{"command":"make tidy"}'
event PreToolUse "$call"
make tidy
event PostToolUse "$call"
event Stop
echo
run "snaphook undo --yes"
