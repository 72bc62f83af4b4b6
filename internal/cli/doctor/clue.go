package doctor

import (
	"regexp"
	"strings"
	"sync"
)

const runsTests = `\b(?:(?:npm|pnpm|yarn|bun|go|cargo|make|just|mvn|dotnet) (?:run )?test|` +
	`node --test|-m unittest|pytest|vitest|jest|rspec|phpunit)\b`

// What a script's text shows, whether or not the script reader could follow it.
var (
	hasExitTwo = sign("2",
		`(?im)^[^#/\n]*(?:exit[ (]*2\b|return 2\s*(?:$|[;}#])|exit\(.*(?:\? 2 :|: 2\)|\b2 if |else 2\b)|`+
			`(?:code|status|(?:exit|block|deny)\w*|\b(?:rc|ret|result)) ?= ?2\b)`)
	answersNo = sign("deny block ask", `["'](?:deny|block|ask)\\?["']`)
	// exitsUnseen is for an exit code that is worked out.
	exitsUnseen = sign("xit", `\bexit "?\$|[eE]xit\([A-Za-z_]\w*[()]`)
	// knowsRepeat is for the event's own flag, and for the means to remember a round.
	knowsRepeat = sign("ctive CTIVE session touch rite ounter OUNTER ttempt TTEMPT",
		`(?i)stop_?hook_?active|session_id|\btouch\b|write_?(?:text|file)|counter|attempts?_?(?:file|count)`)
	knowsOthers = sign("ursor URSOR emini EMINI opilot OPILOT odex ODEX", `(?i)cursor_|\bis_?cursor|gemini|copilot|codex`)
)

func exitsTwo(text string) bool { return hasExitTwo(strings.ReplaceAll(text, "2>", ">")) }

// knowsContext reports whether a script's text has a key by which a message gets through.
func knowsContext(text string) bool {
	return strings.Contains(text, "additionalContext") || strings.Contains(text, "systemMessage")
}

// mayRefuse reports whether a script's text has exit 2 or a JSON refusal anywhere.
func mayRefuse(text string) bool {
	decides := strings.Contains(text, "ecision") || strings.Contains(text, "behavior")
	return decides && answersNo(text) || exitsTwo(text)
}

// What the conditions and messages on the way to an ending show.
var (
	isAside = lazy(`(?i)debug|verbose|isatty|--?(?:help|test|version)|\bargv\b|\bargs\b|` +
		`^(?:else of |! *)(?:command -v|which )`)
	isMishap = lazy(`(?im)\busage\b|^cd |command -v|\bwhich\b|\[ +(?:-z|! +-[a-z]) |^if ?(?:\(!|` +
		`not) ?[\w.]+(?:exists\w*\(.*)?$|` +
		`not (?:found|installed|available|(?:in )?a git repo)|` +
		`(?:invalid|pars\w+|no|not a|empty) (?:json|input|arg)|` +
		`corrupt|failed to|could ?n.t|unable to|tool_\w+["'] not in`)
	isJudgement = lazy(`(?i)danger|protect|prevent|do not|don't|never|\bgrep\b|=~|== *"?\*|\bif\b.* in |` +
		`\b(?:includes|match|search|test|some|startswith|endswith)\(|` + runsTests)
	onlyWarns = lazy(`(?i)\bwarn|⚠`)
	isTest    = lazy(runsTests)
	isCheck   = lazy(runsTests + `|\b(?:tsc|mypy|pyright|eslint|ruff check|cargo (?:check|clippy)|go vet|` +
		`golangci-lint|` +
		`(?:npm|pnpm|yarn|bun|make) (?:run )?(?:lint|type-?check|check|build))\b`)
)

// lazy defers a pattern's compilation, which most runs never need.
func lazy(pattern string) func(string) bool {
	re := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return text != "" && re().MatchString(text) }
}

// sign is [lazy] for a pattern that lies within a line, and only in one that has
// one of the clues. That spares most of a script the regular expression.
func sign(clues, pattern string) func(string) bool {
	matches := lazy(pattern)
	return func(text string) bool {
		for clue := range strings.FieldsSeq(clues) {
			for line := range strings.Lines(text) {
				if strings.Contains(line, clue) && matches(line) {
					return true
				}
			}
		}
		return false
	}
}
