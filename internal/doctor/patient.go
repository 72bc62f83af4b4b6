package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/httphook"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/install"
	"github.com/snaphook/snaphook/internal/spell"
	"github.com/snaphook/snaphook/settings"
)

// patient is one handler under examination.
type patient struct {
	*Report
	settings.Handler
	layers *settings.Layers
	rules  hook.Rules
	env    []string
	// source is the command and the text of the scripts that it names.
	source string
}

func newPatient(r *Report, l *settings.Layers, env []string, h settings.Handler) *patient {
	rules, _ := h.Event.Rules()
	return &patient{Report: r, Handler: h, layers: l, rules: rules, env: append(slices.Clip(env), h.Variables()...)}
}

// never begins the consequence of every fault that leaves a hook doing nothing.
const never = "the hook never does its job"

func (p *patient) dead(check, problem, fix string) { p.find(p.Origin, check, problem, never, fix) }

// risk reports what may go wrong one day. In a plugin, which the user did not
// write and cannot mend, that is only a tip.
func (p *patient) risk(at settings.Origin, check, problem, consequence, fix string) {
	if p.Source == settings.Plugin {
		p.tip(at, check, problem, consequence, fix)
	} else {
		p.find(at, check, problem, consequence, fix)
	}
}

// reach checks that events reach the handler, and that it can start.
func (p *patient) reach() {
	_, badMatcher := engine.Compile(p.Matcher)
	switch why := cmp.Or(engine.Unreachable(p.Handler), engine.Unsupported(p.Handler)); {
	case why == "":
		if p.checkMatcher(); p.If != "" {
			p.checkIf()
		}
	case strings.HasPrefix(why, `"if"`) && p.rules.Has(hook.Tool):
		p.dead("if", why, `write one rule, such as "Bash(git push *)" or "Edit(*.ts)"`)
	case strings.HasPrefix(why, `"if"`):
		p.dead("if", why, `remove "if"`)
	case badMatcher != nil:
		p.dead("matcher", why, `list names, as in "Edit|Write", or use ".*" for any text`)
	default:
		p.dead("type", why, "use a command hook")
	}

	switch p.Type {
	case settings.Command:
		if _, ours := install.Program(p.Command, p.Args != nil); !ours {
			p.checkCommand()
		}
	case settings.HTTP:
		p.checkHTTP()
	case settings.MCPTool:
		if _, ok := p.layers.Server(p.Server); !ok {
			p.dead("mcp", fmt.Sprintf("no MCP server is named %q", p.Server), `add it with "claude mcp add", or correct the name`)
		}
	}
}

func (p *patient) checkHTTP() {
	urls, variables := p.layers.HTTPAllowlists()
	if !httphook.Allowed(urls, p.URL) {
		p.dead("http", "allowedHttpHookUrls does not list this hook's URL", "add a pattern for it")
	}
	for _, header := range slices.Sorted(maps.Keys(p.Headers)) {
		httphook.Expand(p.Headers[header], func(name string) string {
			if list := `"allowedEnvVars"`; !slices.Contains(p.AllowedEnvVars, name) || variables != nil && !slices.Contains(variables, name) {
				if slices.Contains(p.AllowedEnvVars, name) {
					list = `"httpHookAllowedEnvVars"`
				}
				p.find(p.Origin, "http", fmt.Sprintf("the header %s uses $%s, which is not allowed", header, name), "it is sent empty", "add "+name+" to "+list)
			}
			return ""
		})
	}
}

// lazy defers a pattern's compilation, which most runs never need.
func lazy(pattern string) func(string) bool {
	re := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return re().MatchString(text) }
}

// What a script's text shows, in any of the usual languages.
var (
	exitsTwo  = lazy(`(?i)\b(?:exit|return|exitCode =)[ (]*2\b|\? 2 :|\b2 if |=2\b`)
	answersNo = lazy(`["'](?:deny|block|ask)\\?["']`)
	exitsAsIs = lazy(`\bexit "?\$`)
	// exitsOne leaves out "cd x || exit 1", which is no verdict.
	exitsOne    = lazy(`(?im)(?:^|&&|;|:|\{|\)|then|else)\s*(?:\w+\.)?exit[ (]+1\b|grep.*\|\| *exit 1\b`)
	seemsAGuard = lazy(`(?i)block|den(?:y|ied)|forbid|not allowed|refus|reject|danger|protect|prevent|\bgrep\b|=~|\bcase\b`)
	knowsRepeat = lazy(`(?i)stop_?hook_?active`)
)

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
	for _, b := range builtins {
		if p.Source != settings.Plugin && spell.Among(b.events, string(p.Event)) && b.shows(p.source) {
			p.tip(p.Origin, "built-in", "this hook seems to "+b.job, fmt.Sprintf("snaphook's built-in %q hook does that, with no script to keep", b.name), b.how)
			return
		}
	}
}

func (p *patient) checkBlocking() {
	two, json := exitsTwo(p.source), answersNo(p.source)
	guards := p.rules.Has(hook.Gate) || p.Event == hook.UserPromptSubmit
	onlyOne := !two && !json && (guards || p.rules.Has(hook.Again)) && exitsOne(p.source) && !exitsAsIs(p.source) && seemsAGuard(p.source)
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

// builtins are the scripts that tutorials hand out, by the hook that replaces them.
var builtins = []struct {
	name, events, job, how string
	shows                  func(string) bool
}{
	{"guard", "PreToolUse", "stop dangerous commands or protect files by matching text", installIt, lazy(`rm(?: |\\s)[^\n]{0,12}-[^\n]{0,12}[rf]|push[^\n]{0,12}-(?:f|-force)|\.env\b`)},
	{"log", "PreToolUse PostToolUse", "log commands", installIt, lazy(`tool_input\.command[^\n]*>>`)},
	{"format", "PostToolUse", "format edited files", initIt, lazy(`\b(?:prettier|gofmt|goimports|black|ruff format|rustfmt|biome format|clang-format)\b`)},
	{"gate", "Stop", "run tests before the agent stops", initIt, lazy(`\b(?:(?:npm|pnpm|yarn|go|cargo|make) (?:run )?test|pytest)\b`)},
	{"notify", "Notification", "show a notification", installIt, lazy(`osascript|notify-send|terminal-notifier|MessageBox`)},
	{"context", "SessionStart", "tell the model the state of git", installIt, lazy(`\bgit (?:status|log|branch)\b`)},
	{"backup", "PreCompact SessionEnd", "keep the transcript", installIt, lazy(`(?s)transcript_path.*\b(?:cp|copy2?|copyfile|gzip)\b|\bcp\b.*transcript_path`)},
	{"audit", "ConfigChange", "log changes to settings", installIt, lazy(`>>`)},
	{"secrets", "UserPromptSubmit", "look for credentials in prompts", installIt, lazy(`AKIA|ghp_|\bsk-|PRIVATE KEY`)},
}
