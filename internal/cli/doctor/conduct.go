package doctor

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// lazy defers a pattern's compilation, which most runs never need.
func lazy(pattern string) func(string) bool {
	re := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return re().MatchString(text) }
}

// sign is [lazy] for a pattern that counts only in a text with one of the clues.
func sign(clues, pattern string) func(string) bool {
	matches := lazy(pattern)
	return func(text string) bool {
		for clue := range strings.FieldsSeq(clues) {
			if strings.Contains(text, clue) {
				return matches(text)
			}
		}
		return false
	}
}

const runsTests = `\b(?:(?:npm|pnpm|yarn|go|cargo|make) (?:run )?test|pytest)\b`

// What a script's text shows, in any of the usual languages.
var (
	exitsTwo = sign("2", `(?im)exit[ (]*2\b|return 2\s*(?:$|[;}#])|exit\(.*(?:\? 2 :|: 2\)|\b2 if |else 2\b)|`+
		`(?:code|status|(?:exit|block|deny)\w*|\b(?:rc|ret|result)) ?= ?2\b`)
	answersNo = sign("ecision behavior", `["'](?:deny|block|ask)\\?["']`)
	// exitsUnseen is for an exit code that is worked out, or is in another file.
	exitsUnseen = sign("xit . source", `(?m)\bexit "?\$|[eE]xit\([A-Za-z_]\w*[()]|^\s*(?:source|\.) `)
	// Given a text, Python prints it and exits 1.
	exitsOne    = sign("xit", `(?i)(?:\b|system)exit(?:[ (]+1\b|\(f?["']|\(.*\? 1 :|code ?= ?1\b)`)
	knowsRepeat = sign("ctive CTIVE", `(?i)stop_?hook_?active`)
)

// What the lines that lead to an exit show.
var (
	opensBranch = lazy(`^\W*(?:if|elif|else if|unless|except|catch|rescue)\b|^[^(]*\)(?:\s|$)`)
	isMishap    = lazy(`(?im)\b(?:except|catch|rescue|usage|argv)\b|^\s*cd |command -v|\bwhich \w+ *[>&]|\[ +(?:-z|! +-[a-z]) |` +
		`not (?:found|installed)|(?:invalid|parse) (?:json|input)|tool_\w+["'] not in`)
	isJudgement = lazy(`(?i)block|den(?:y|ied)|forbid|not allowed|refus|reject|danger|protect|prevent|do not|don't|never|` +
		`\bgrep\b|=~|== *"?\*|^\s*\S*(?:\*[^\s)]\S*|\S\*)\)|\bif\b.* in |\b(?:includes|match|search|test|startswith|endswith)\(|` + runsTests)
)

// refusesWithOne reports whether an exit 1 in source is a verdict on the event,
// rather than the end of a script that cannot do its work.
func refusesWithOne(source string) bool {
	const reach = 8 // lines from a condition to its exit
	lines := strings.Split(source, "\n")
	for i, line := range lines {
		if !exitsOne(line) {
			continue
		}
		start := i
		for start > max(0, i-reach) && !strings.Contains(line, "||") && !opensBranch(lines[start]) {
			start--
		}
		branch := strings.Join(lines[start:i+1], "\n")
		if source == "exit 1" || isJudgement(branch) && !isMishap(branch) {
			return true
		}
	}
	return false
}

// conduct checks that a handler which does run has the effect that it seems to want.
func (p *patient) conduct() {
	if p.Timeout >= 1000 && math.Mod(p.Timeout, 500) == 0 {
		p.risk(p.Origin, "timeout", fmt.Sprintf(`"timeout" is in seconds, and %.0f looks like milliseconds`, p.Timeout),
			fmt.Sprintf("a hook that hangs holds the agent up for %v", p.Limit()), fmt.Sprintf("write %g", p.Timeout/1000))
	}
	if p.source == "" {
		return
	}
	if p.rules.Blocking != "" {
		p.checkBlocking()
	}
	i := slices.IndexFunc(builtins, func(b builtin) bool { return plain.Listed(b.events, string(p.Event)) && b.shows(p.source) })
	if i >= 0 && p.Source != settings.Plugin {
		b := builtins[i]
		p.tip(p.Origin, "built-in", "this hook seems to "+b.job, fmt.Sprintf("snaphook's built-in %q hook does that, with no script to keep", b.name), b.how)
	}
}

func (p *patient) checkBlocking() {
	two, json := exitsTwo(p.source), answersNo(p.source)
	guards := p.rules.Has(hook.Gate) || p.Event == hook.UserPromptSubmit
	onlyOne := !two && !json && (guards || p.rules.Has(hook.Again)) && refusesWithOne(p.source) && !exitsUnseen(p.source)
	switch {
	case p.Background() && guards && (two || json || onlyOne || p.FailClosed), p.Async && !p.AsyncRewake && (two || json):
		p.find(p.Origin, "async", "the hook tries to block, but runs in the background", "the client does not wait for it, and it blocks nothing", `remove "async" and "asyncRewake"`)
	case p.Background():
	case onlyOne && (!p.FailClosed || p.rules.Has(hook.Again)):
		p.find(p.Origin, "exit-1", "the hook refuses with exit 1", "the client takes that for a crash, and carries on", "exit 2, with the reason on stderr")
	case two && !json && p.Event == hook.PermissionRequest:
		p.find(p.Origin, "exit-2", "PermissionRequest ignores exit 2", "the hook blocks nothing", "move it to PreToolUse")
	case (two || json) && (p.Event == hook.Stop || p.Event == hook.SubagentStop) && !knowsRepeat(p.source):
		p.risk(p.Origin, "stop-loop", "the hook can refuse a stop, and never looks at stop_hook_active",
			"while its condition fails the agent cannot stop, for each tool call resets the client's limit of 8",
			"exit 0 when the event's stop_hook_active is true, or count the rounds")
	}
}

const (
	installIt = `run "snaphook install", then remove this hook`
	initIt    = `run "snaphook install" and "snaphook init", then remove this hook`
)

// builtin is one of snaphook's hooks, and the script from tutorials that it replaces.
type builtin struct {
	name, events, job, how string
	shows                  func(string) bool
}

var builtins = []builtin{
	{"guard", "PreToolUse", "stop dangerous commands or protect files by matching text", installIt, sign("rm push .env", `rm(?: |\\s)[^\n]{0,12}-[^\n]{0,12}[rf]|push[^\n]{0,12}-(?:f|-force)|(?:^|\W)\.env\b`)},
	{"log", "PreToolUse PostToolUse", "log commands", installIt, sign(">>", `tool_input\.command[^\n]*>>`)},
	{"format", "PostToolUse", "format edited files", initIt, lazy(`\b(?:prettier|gofmt|goimports|black|ruff format|rustfmt|biome format|clang-format)\b`)},
	{"gate", "Stop", "run tests before the agent stops", initIt, sign("test", runsTests)},
	{"notify", "Notification", "show a notification", installIt, lazy(`osascript|notify-send|terminal-notifier|MessageBox`)},
	{"context", "SessionStart", "tell the model the state of git", installIt, sign("git", `\bgit (?:status|log|branch)\b`)},
	{"backup", "PreCompact SessionEnd", "keep the transcript", installIt, sign("transcript_path", `(?s)transcript_path.*\b(?:cp|copy2?|copyfile|gzip)\b|\bcp\b.*transcript_path`)},
	{"audit", "ConfigChange", "log changes to settings", installIt, lazy(`>>`)},
	{"secrets", "UserPromptSubmit", "look for credentials in prompts", installIt, lazy(`AKIA|ghp_|\bsk-|PRIVATE KEY`)},
}
