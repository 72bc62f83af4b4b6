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
printf 'clean:\n\t@git clean -qfdx\n' >Makefile
git init -q && git add . && git -c user.name=dev -c user.email=dev@example.com commit -qm Start
mkdir node_modules && echo 1 >node_modules/a.js
echo '// Work in progress.' >>main.go
echo 'An idea.' >notes.md
echo 'TOKEN=made-up' >.env

say "The guard looks at what would be lost."
run "snaphook check 'rm -rf node_modules'"
run "snaphook check 'git reset --hard'"

say "It cannot see inside the agent's \`make clean\`. Undo can mend that."
event UserPromptSubmit ',"prompt":"Tidy up"'
event PreToolUse ',"tool_name":"Bash","tool_input":{"command":"make clean"}'
make clean
event Stop
echo
run "snaphook undo --yes"
