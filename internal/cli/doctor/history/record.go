package history

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/regex"
)

// record is a line of a transcript.
type record struct {
	ID         string     `json:"uuid"`
	Dir        string     `json:"cwd"`
	Time       time.Time  `json:"timestamp"`
	Type       string     `json:"type"`
	Subtype    string     `json:"subtype"`
	Attachment attachment `json:"attachment"`
	Content    any        `json:"content"`
	Message    struct {
		Content any `json:"content"`
	} `json:"message"`
	// Of a stop's summary.
	Infos []struct {
		Command    string  `json:"command"`
		DurationMs float64 `json:"durationMs"`
	} `json:"hookInfos"`
	Errors    []string `json:"hookErrors"`
	Sidechain bool     `json:"isSidechain"`
}

type attachment struct {
	Type       string    `json:"type"`
	Name       string    `json:"hookName"` // such as "PreToolUse:Bash"
	Event      hook.Name `json:"hookEvent"`
	Command    string    `json:"command"`
	Stdout     string    `json:"stdout"`
	Stderr     string    `json:"stderr"`
	ExitCode   int       `json:"exitCode"`
	DurationMs float64   `json:"durationMs"`
	TimedOut   bool      `json:"timedOut"`
	TimeoutMs  float64   `json:"timeoutMs"`
	Blocking   struct {
		Text    string `json:"blockingError"`
		Command string `json:"command"`
	} `json:"blockingError"`
}

const (
	toolRefusal   = " hook error: "
	promptRefusal = " operation blocked by hook:\n"
	noWorktree    = "WorktreeCreate hook failed: hook succeeded but"
	compacted     = "<local-command-stdout>Compacted"
)

// headSize is how far into a record it tells its kind.
const headSize = 768

// isAboutHooks spares most lines their decoding.
func isAboutHooks(text []byte) bool {
	head := text[:min(len(text), headSize)]
	has := func(clue string) bool { return bytes.Contains(head, []byte(clue)) }
	if !has("hook") {
		return has(compacted)
	}
	clues := []string{`"hook_`, `"async_hook_`, `"stop_hook_summary"`, toolRefusal + "[", "blocked by hook:",
		noWorktree, compacted}
	return slices.ContainsFunc(clues, has)
}

// decode returns the runs that a line records, and whether it could be read.
func decode(text []byte) (line, bool) {
	if text[0] != '{' || text[len(text)-1] != '}' {
		return line{}, false
	}
	if !isAboutHooks(text) {
		return line{}, true
	}
	var r record
	if json.Unmarshal(text, &r, jsontree.Lenient()) != nil {
		return line{}, false
	}
	runs := r.runs()
	for i := range runs {
		runs[i].Time = r.Time
	}
	return line{r.ID, r.Dir, runs}, true
}

func (r *record) runs() []Run {
	switch {
	case r.Type == "attachment":
		return r.Attachment.runs()
	case r.Subtype == "stop_hook_summary":
		return r.stopRuns()
	case r.Type == "system":
		text, _ := r.Content.(string)
		return refusal(text, promptRefusal, "\n\nOriginal prompt: ")
	case r.Type != "user":
		return nil
	}
	if text, ok := r.Message.Content.(string); ok {
		return compactionRuns(text)
	}
	var runs []Run
	blocks, _ := r.Message.Content.([]any)
	for _, b := range blocks {
		if result, _ := b.(map[string]any); result["is_error"] == true {
			text, _ := result["content"].(string)
			runs = append(runs, failedCall(text)...)
		}
	}
	return runs
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

func (a *attachment) runs() []Run {
	_, subject, _ := strings.Cut(a.Name, ":")
	run := Run{
		Event:   a.Event,
		Subject: subject,
		Output:  engine.Output{Code: a.ExitCode, Stdout: a.Stdout, Stderr: a.Stderr},
		Elapsed: milliseconds(a.DurationMs),
		label:   a.Command,
	}
	switch a.Type {
	case "hook_success":
		run.Outcome = Answered
	case "async_hook_response":
		run.background = true
	case "hook_non_blocking_error":
		run.Outcome = Failed
		run.Output = ownOutput(run.Output, a.Command)
	case "hook_blocking_error":
		run.label = a.Blocking.Command
		if strings.HasPrefix(a.Blocking.Text, "[") {
			run.Output.Code = 2
			run.quoted = a.Blocking.Text
		}
	case "hook_cancelled":
		if !a.TimedOut { // but interrupted by the user
			return nil
		}
		run.Outcome = TimedOut
		run.Limit = milliseconds(a.TimeoutMs)
	default:
		return nil
	}
	return []Run{run}
}

// ownOutput takes the client's words out of a failure, and leaves what the hook gave.
func ownOutput(out engine.Output, label string) engine.Output {
	if _, answer, ok := strings.Cut(out.Stderr, ". Full stdout: "); ok &&
		strings.HasPrefix(out.Stderr, "Failed to run: ") {
		return engine.Output{Stdout: answer}
	}
	if _, rest, ok := strings.Cut(out.Stderr, "The hook's output was: "); ok &&
		strings.HasPrefix(out.Stderr, "Hook JSON") {
		answer, _, _ := strings.Cut(rest, "\n\nExpected schema")
		return engine.Output{Code: out.Code, Stdout: answer}
	}
	if strings.HasPrefix(out.Stderr, "Hook output looks like") {
		out.Stderr = ""
	}
	for _, prefix := range []string{"Failed with non-blocking status code: ", "[" + label + "]: ", noStderr} {
		out.Stderr = strings.TrimPrefix(out.Stderr, prefix)
	}
	return out
}

func (r *record) stopRuns() (runs []Run) {
	event := hook.Stop
	if r.Sidechain {
		event = hook.SubagentStop
	}
	for _, info := range r.Infos {
		if info.Command != "" {
			runs = append(runs, Run{Event: event, Outcome: Counted, Elapsed: milliseconds(info.DurationMs),
				label: info.Command})
		}
	}
	for _, text := range r.Errors {
		if strings.HasPrefix(text, "[") {
			runs = append(runs, Run{Event: event, Output: engine.Output{Code: 2}, quoted: text})
		}
	}
	return runs
}

func failedCall(text string) []Run {
	if strings.HasPrefix(text, noWorktree) {
		return []Run{{Event: hook.WorktreeCreate}}
	}
	return refusal(text, toolRefusal, "\x00")
}

// refusal reads "EVENT:SUBJECT", middle and "[LABEL]: STDERR", up to end.
func refusal(text, middle, end string) []Run {
	name, rest, _ := strings.Cut(text, middle)
	event, subject, _ := strings.Cut(name, ":")
	if _, known := hook.Name(event).Rules(); !known || !strings.HasPrefix(rest, "[") {
		return nil
	}
	quoted, _, _ := strings.Cut(rest, end)
	return []Run{{Event: hook.Name(event), Subject: subject, Output: engine.Output{Code: 2}, quoted: quoted}}
}

var compactionReport = regex.Lazy(`(PreCompact|PostCompact) \[(.*?)\] (failed|completed successfully):? ?`)

// compactionRuns reads the output of /compact, which reports on each hook in turn.
func compactionRuns(text string) (runs []Run) {
	if !plain.HasPrefix(text, compacted) {
		return nil
	}
	text = strings.TrimSuffix(text, "</local-command-stdout>")
	reports := compactionReport().FindAllStringSubmatchIndex(text, -1)
	for i, at := range reports {
		end := len(text)
		if i+1 < len(reports) {
			end = reports[i+1][0]
		}
		said := strings.TrimSpace(text[at[1]:end])
		run := Run{Event: hook.Name(text[at[2]:at[3]]), label: text[at[4]:at[5]], Output: engine.Output{Stdout: said}}
		if text[at[6]:at[7]] == "failed" {
			run.Outcome = Failed
			run.Output = ownOutput(engine.Output{Stderr: said}, run.label)
		}
		runs = append(runs, run)
	}
	return runs
}
