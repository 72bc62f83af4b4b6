#!/usr/bin/env bash
# The kind of hook that tutorials give: jq takes out the command, grep judges it.
command=$(jq -r '.tool_input.command // empty')
if echo "$command" | grep -qE 'rm -rf /|git push (-f|--force)|git reset --hard|DROP TABLE'; then
	echo "Blocked: dangerous command" >&2
	exit 2
fi
