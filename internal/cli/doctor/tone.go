package doctor

import (
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/regex"
)

// The client drops a note of progress just as it drops a warning. Only the words
// tell which was meant to be read.

var (
	alarms = pattern(`(?i)[⚠❌✗🚫🛑⛔🚨❗💡]|警告|注意|提醒|` +
		`\b(?:warn(?:ing)?s?|remind(?:er)?|remember|please|should|must|consider|` +
		`don'?t|do not|never|make sure|avoid|careful|caution|attention|important|forgot|instead|violations?|` +
		`block(?:ed)?|den(?:y|ied)|forbidden|not allowed|errors?|fail(?:s|ed|ing|ures?)?|detected)\b`)
	reassures = pattern(`(?i)[✅✓✔]|\w[/.]errors?\b|\berrors?[/.]\w|\b(?:no|0|zero|without) (?:\w+ )?(?:errors?|` +
		`issues|warnings|fail|problems|violations)|` +
		`\b(?:skip\w*|success\w*|debug|non-?(?:blocking|fatal|critical))\b|(?:\.\.\.|…)\W*$|"\s*:|` +
		`^\W*(?:\[[^\]]*\]\W*)?(?:running|checking|starting|scanning)\b`)
	reportsProgress = pattern(`(?i)\b(?:passed|complete\w*|done|ok|clean|\w+ed)\W*$|` +
		`^\W*(?:\[[^\]]*\]|\w+:)?\W*(?:auto-?)?\w+(?:ing|ed)\b|\b(?:was|were|has been) \w+ed\b`)
	speaksToReader = pattern(`(?i)\b(?:the|this|these|that|your?|run|use|before|after)\b`)
	speaksToModel  = pattern(`(?i)^\W*(?:claude|assistant)[:,] .*\b(?:you|must|please)\b|\b(?:tell|ask|inform|remind) the user\b|` +
		`\b(?:use|invoke|call) the \S+ (?:tool|skill|subagent)\b|\bbefore (?:you )?(?:respond|answer|repl)`)
	tellsOfFailure = pattern(`(?i)\bfail(?:ed|ure)\b|\berror\b|exit code`)
	namesCheck     = pattern(`(?i)test|lint|build|type|syntax|compil|\b(?:fix|run|must|please)\b`)

	refuses = pattern(`(?i)\bblock(?:ed|ing)\b|\bden(?:y|ied)\b|forbid|not (?:allowed|permitted)|refus|reject|` +
		`prohibit|🚫|⛔`)
	isException = pattern(`^\w*Error\b`)
	// crashes is what shells and interpreters say when a hook itself is broken.
	crashes = pattern(`(?m)Traceback \(most|^\s*\w*(?:Syntax|Reference|Type|Name|Import|ModuleNotFound|Key)Error\b|` +
		`Cannot find module|: (?:command )?not found$|[Nn]o such device or address|executable file not found|` +
		`[Ss]yntax error(?::| near)|` +
		`Bad substitution|^ +at .*:\d+:\d+\)?$|` +
		`unbound variable|^jq: (?:error|\d+ compile)|(?:can't|cannot) open .*No such file|^panic: |` +
		`bad interpreter|ENOENT|ENXIO|^(?:jq: )?parse error: |: unexpected operator$|: Illegal option|` +
		`^fatal error: |^flag provided but not defined|: error: (?:the following|unrecognized) arguments`)
)

// tone says how much a line of output asks to be read.
type tone int

const (
	progress tone = iota
	neutral
	advice
	alarm
)

func toneOf(line string) tone {
	words := 0
	for field := range strings.FieldsSeq(line) {
		if !strings.ContainsAny(field, "/_=0123456789") && strings.ContainsFunc(field, unicode.IsLetter) {
			words++
		}
	}
	switch {
	case words == 0 || reassures(line) && !plain.HasPrefix(strings.ToLower(line), "blocked:", "denied:"):
		return progress
	case alarms(line):
		return alarm
	case words < 3 || reportsProgress(line):
		return progress
	case words >= 4 && speaksToReader(line):
		return advice
	}
	return neutral
}

var colours = regex.Lazy(`(?:\x1b|\\033|\\x1b|\\e)\[[0-9;]*m`)

// loudest returns the line of text that most asks to be read.
func loudest(text string) (loudest string, level tone) {
	const most = 40
	if strings.TrimSpace(text) == "" {
		return "", progress
	}
	lines := strings.SplitN(text, "\n", most+1)
	for _, line := range lines[:min(len(lines), most)] {
		line = strings.TrimSpace(colours().ReplaceAllString(line, ""))
		if t := toneOf(line[:min(len(line), 500)]); t > level {
			loudest = line
			level = t
		}
	}
	return loudest, level
}

// errorLine returns the line of a failure's output that says most about it.
func errorLine(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if strings.Contains(text, "Traceback (most") {
		return lines[len(lines)-1]
	}
	for _, fits := range []func(string) bool{isException, crashes, alarms} {
		for _, line := range lines {
			if fits(line[:min(len(line), 500)]) {
				return strings.TrimSpace(line)
			}
		}
	}
	return lines[0]
}

// quote returns a line for a finding. Mask it first: this cuts it short.
func quote(line string) string {
	const most = 160
	return `"` + term.Clip(strings.ReplaceAll(line, script.Hole, "…"), most) + `"`
}
