#!/bin/sh
# Uses the first release in the sandbox, as its manual says to. What that leaves
# in the home folder is home.tar.gz. See TestUpgrade for how to make it again.
set -eu

mkdir -p ~/.claude/projects/p ~/.codex ~/.gemini ~/.cursor ~/.config/snaphook .claude
printf '{\n\t"model": "opus",\n\t"hooks": {"Stop": [ ]},\n\t"permissions": {"deny": []}\n}\n' >~/.claude/settings.json
printf '{\r\n  "theme": "dark" // mine\r\n}' >~/.gemini/settings.json
printf '{ }\n' >~/.codex/hooks.json
printf '{"version":1,"hooks":{"stop":[{"command":"true"}]}}' >~/.cursor/hooks.json
printf '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo own hook ran"}]}]}}\n' >.claude/settings.json
tar -cf ~/originals.tar -C ~ .claude/settings.json .gemini/settings.json .codex/hooks.json .cursor/hooks.json \
	project/.claude/settings.json

cat >~/.config/snaphook/config.toml <<'TOML'
off = "notify"

[verdicts]
"git.force-push" = "ask"

[checkpoint]
max_file  = "20 MB"
max_total = "1GB"
max_age   = "36500d"
TOML
cat >.snaphook.toml <<'TOML'
ask_in_bypass = false

[paths]
secret    = "*.vault"
read_only = ["vendor/**", "*.{lock,sum}"]
add_only  = ["db/migrations/**"]
except    = [".env.test"]

[verdicts]
"path.startup" = "deny"
"git.clean"    = "off"

[format]
"*.txt"    = "./upper"
"keep.txt" = ""

[context]
notes = ["Money is in cents."]

[[rule]]
command = "git commit"
branch  = "main"
message = "Make a branch first: git switch -c NAME."

[[rule]]
command = "git push --no-verify"
branch  = "release/*"
message = "Fix what the push hooks report."

[[rule]]
command = "npm install"
unless  = ["--global", "-g"]
verdict = "ask"
message = "This project uses pnpm."

[[rule]]
tool    = "mcp__prod_db__.*"
verdict = "ask"
message = "This is the production database."

[[exception]]
rule    = "db.reset"
command = "prisma migrate reset"

[[exception]]
rule = "paths.read-only"
path = "vendor/patches/**"

[[gate]]
changed = ["src/**"]
also    = ["CHANGELOG.md"]

[[gate]]
changed = "*.txt"
run     = "echo checked >>~/gate.log"
dir     = "src"
timeout = "1m"
TOML
mkdir -p src vendor/patches db/migrations
printf '#!/bin/sh\nsed -i y/abc/ABC/ "$1"\n' >upper
chmod +x upper
printf '.env*\n' >.gitignore
for file in src/app.js vendor/lib.js db/migrations/a.sql CHANGELOG.md go.sum; do echo 1 >$file; done

snaphook install --permissions
snaphook install --project
for agent in codex gemini copilot cursor; do snaphook install --agent $agent; done
git add -A
git commit -qm 'Add snaphook'
snaphook trust --yes

# A turn in which a program deletes the user's notes, and sets an edit back.
transcript=~/.claude/projects/p/5e55.jsonl
echo '{"type":"user","sessionId":"5e55","cwd":"/home/dev/project","message":{"role":"user","content":"Tidy up"}}' >$transcript
event() {
	printf '{"hook_event_name":"%s","session_id":"5e55","cwd":"%s","transcript_path":"%s"%s}' "$1" "$PWD" $transcript "${2-}" |
		snaphook-handler
}
call() { event "$1" ',"tool_name":"Bash","tool_use_id":"'"$2"'","tool_input":{"command":"'"$2"'"}'; }
echo 'unsaved notes' >notes.md
echo 'unsaved edit' >src/app.js
printf 'TOKEN=made-up-value-1234\n' | tee .env >.env.test
event SessionStart ',"source":"startup"'
event UserPromptSubmit ',"prompt":"Tidy up"'
call PreToolUse 'rm -rf ~/'
call PreToolUse 'make tidy'
rm notes.md
git checkout -q src/app.js
call PostToolUse 'make tidy'
event Stop
event SessionEnd ',"reason":"other"'
mv $transcript ~/transcript.jsonl

# What the configuration means: a verdict and a rule for each command.
echo draft >draft.md
while read -r command; do
	printf '{"command": "%s", "result": %s}\n' "$command" "$(snaphook check --json "$command" | tr -d '\n' || true)"
done >~/verdicts.jsonl <<'COMMANDS'
git push --force
git commit -m x
git switch -c topic && git commit -m x
git push --no-verify
cd src && CI=1 npm install left-pad
npm install -g left-pad
echo npm install
cat keys.vault
echo 2 > vendor/lib.js
echo 2 > vendor/patches/a.diff
sed -i s/1/2/ go.sum
echo 2 > db/migrations/a.sql
echo 2 > db/migrations/b.sql
cat .env
cat .env.test
echo x >> ~/.bashrc
git clean -fd
npx prisma migrate reset
COMMANDS
rm -rf .git/hooks draft.md
