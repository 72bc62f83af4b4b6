package doctor

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/regex"
)

const runsTests = `\b(?:(?:npm|pnpm|yarn|bun|go|cargo|make|just|mvn|dotnet) (?:run )?test|` +
	`node --test|-m unittest|pytest|vitest|jest|rspec|phpunit)\b`

// What a script's text shows, whether or not the script reader could follow it.
var (
	hasExitTwo = linePattern("2",
		`(?im)^[^#/\n]*(?:exit[ (]*2\b|return 2\s*(?:$|[;}#])|exit\(.*(?:\? 2 :|: 2\)|\b2 if |else 2\b)|`+
			`(?:code|status|(?:exit|block|deny)\w*|\b(?:rc|ret|result)) ?= ?2\b)`)
	answersNo = linePattern("deny block ask", `["'](?:deny|block|ask)\\?["']`)
	// exitsUnseen is for an exit code that is worked out.
	exitsUnseen = linePattern("xit", `\bexit "?\$|[eE]xit\([A-Za-z_]\w*[()]`)
	// knowsRepeat is for the event's own flag, and for the means to remember a round.
	knowsRepeat = linePattern("ctive CTIVE session touch rite ounter OUNTER ttempt TTEMPT",
		`(?i)stop_?hook_?active|session_id|\btouch\b|write_?(?:text|file)|counter|attempts?_?(?:file|count)`)
	knowsOthers = linePattern("ursor URSOR emini EMINI opilot OPILOT odex ODEX Execution", `(?i)cursor_|\bis_?cursor|gemini|copilot|codex|beforeShellExecution`)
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
	isAside = pattern(`(?i)debug|verbose|isatty|--?(?:help|test|version)|\bargv\b|\bargs\b|` +
		`^(?:else of |! *)(?:command -v|which )`)
	isMishap = pattern(`(?im)\busage\b|^cd |command -v|\bwhich\b|\[ +(?:-z|! +-[a-z]) |^if ?(?:\(!|` +
		`not) ?[\w.]+(?:exists\w*\(.*)?$|` +
		`not (?:found|installed|available|(?:in )?a git repo)|` +
		`(?:invalid|pars\w+|no|not a|empty) (?:json|input|arg)|` +
		`corrupt|failed to|could ?n.t|unable to|tool_\w+["'] not in`)
	isJudgement = pattern(`(?i)danger|protect|prevent|do not|don't|never|\bgrep\b|=~|== *"?\*|\bif\b.* in |` +
		`\b(?:includes|match|search|test|some|startswith|endswith)\(|` + runsTests)
	onlyWarns = pattern(`(?i)\bwarn|⚠`)
	isTest    = pattern(runsTests)
	isCheck   = pattern(runsTests + `|\b(?:tsc|mypy|pyright|eslint|ruff check|cargo (?:check|clippy)|go vet|` +
		`golangci-lint|` +
		`(?:npm|pnpm|yarn|bun|make) (?:run )?(?:lint|type-?check|check|build))\b`)
)

// pattern returns a test for a regular expression, which is compiled when first needed.
func pattern(expr string) func(string) bool {
	re := regex.Lazy(expr)
	return func(text string) bool { return text != "" && re().MatchString(text) }
}

// linePattern is [pattern] for one that lies within a line, and only in a line that has
// one of the clues. That spares most of a script the regular expression.
func linePattern(clues, expr string) func(string) bool {
	matches := pattern(expr)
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
