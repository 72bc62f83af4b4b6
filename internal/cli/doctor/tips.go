package doctor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// replacement is one of snaphook's hooks, and how to tell a script that does no more than it.
type replacement struct {
	event     hook.Name
	name, job string
	// config returns the configuration that loses nothing, and whether there is one.
	// jobs are the programs that the script runs, but for plumbing.
	config func(h *handler, jobs []script.Call) (string, bool)
}

var replacements = [...]replacement{
	{hook.PreToolUse, "guard", "protects files", protectedPaths},
	{hook.PostToolUse, "format", "formats edited files", formatters},
	{hook.Stop, "gate", "runs a check before the agent stops", gateCheck},
	{hook.SessionStart, "context", "tells the model the state of git", gitContext},
	{hook.Notification, "notify", "shows a notification", plainNotification},
}

// suggestBuiltin gives a tip for a hook that is understood in full.
func (h *handler) suggestBuiltin() {
	if h.script == nil || h.script.Partial || h.Owner != "" || h.Source == settings.Managed {
		return
	}
	var jobs []script.Call
	for _, c := range h.script.Calls {
		// A file that it shows, or a folder that it enters, is a job too.
		hasFile := c.Words[0] == "cat" && len(c.Words) > 1 ||
			c.Words[0] == "cd" && c.Words[len(c.Words)-1] != h.layers.Dir
		if hasFile || !script.IsPlumbing(c.Words[0]) {
			jobs = append(jobs, c)
		}
	}
	for _, r := range replacements {
		if r.event != h.Event || h.If != "" {
			continue
		}
		config, ok := r.config(h, jobs)
		if !ok || writesFile(h.script.Text) {
			continue
		}
		fix := `run "snaphook install", then remove this hook`
		switch {
		case config != "" && h.Source == settings.User:
			fix = `run "snaphook install", add this to ~/.config/snaphook/config.toml, run "snaphook trust" ` +
				`in each project that asks for it, then remove the hook`
		case config != "":
			fix = `run "snaphook install", add this to .snaphook.toml, run "snaphook trust", then remove the hook`
		}
		h.note(tip, "built-in", "this hook only "+r.job,
			fmt.Sprintf("snaphook's built-in %q hook does that, with no script to keep", r.name), fix).Config = config
	}
}

var (
	writesFile = linePattern(">", `(?m)(?:>>|\s>) *["$\w.~]|>> *\/[^d]`)
	// branches is for a choice that is not a "case".
	branches    = pattern(`\b(?:if|grep|while|for)\b|\[ `)
	isFormatter = pattern(`\b(?:prettier|gofmt|goimports|gofumpt|black|ruff format|rustfmt|biome format|` +
		`clang-format|shfmt)\b`)
)

func tomlList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// commandLine returns words as a line, if all are known and need no quotes.
func commandLine(words []string) (string, bool) {
	line := strings.Join(words, " ")
	return line, !strings.ContainsAny(strings.Join(words, ""), script.Hole+" \t\n'\"\\$|&;<>()*?")
}

// pathGlobs turns the patterns of a "case" on a file's absolute path into globs that take as much.
func pathGlobs(patterns []string) (globs []string, ok bool) {
	for _, pattern := range patterns {
		rest, anywhere := strings.CutPrefix(pattern, "*")
		if rest == "" || !anywhere || strings.ContainsAny(strings.TrimSuffix(rest, "*"), script.Hole+"*?[{") {
			return nil, false
		}
		glob, wholeName := strings.CutPrefix(rest, "/")
		if !wholeName {
			glob = "*" + glob
		}
		if strings.HasSuffix(glob, "/*") {
			glob += "*"
		}
		if strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		globs = append(globs, glob)
	}
	return globs, len(globs) > 0
}

func (h *handler) readsOnlyPath() bool {
	other := func(f script.Field) bool { return f.Path != "tool_input.file_path" }
	return len(h.script.Fields) > 0 && !slices.ContainsFunc(h.script.Fields, other)
}

// makesExceptions reports whether a "case" singles out files beyond those of some patterns.
func (h *handler) makesExceptions(patterns []string) bool {
	other := func(pattern string) bool { return pattern != "*" && !slices.Contains(patterns, pattern) }
	return slices.ContainsFunc(h.script.Cases, other)
}

// saysMore reports whether the hook has words of its own, beyond a label.
func (h *handler) saysMore() bool {
	return slices.ContainsFunc(h.script.Endings, func(e script.Ending) bool {
		_, urgency := loudest(e.Stdout)
		return urgency >= advice || len(e.Stdout) > 80 || len(strings.Fields(e.Stderr)) > 3
	})
}

func protectedPaths(h *handler, jobs []script.Call) (string, bool) {
	tools := toolsOf(h.Handler)
	editsOnly := tools != nil && !slices.ContainsFunc(tools, func(tool string) bool { return !client.IsEdit(tool) })
	if jobs != nil || !editsOnly || !h.readsOnlyPath() {
		return "", false
	}
	var patterns []string
	for _, e := range h.script.Endings {
		switch {
		case e.Code == 2 && len(e.Conditions) == 1 && e.Globs != nil:
			patterns = append(patterns, e.Globs...)
		case e.Code != 0 || e.Stdout != "" || e.Conditions != nil && !isMishap(innermost(e)):
			return "", false
		}
	}
	globs, ok := pathGlobs(patterns)
	return "[paths]\nread_only = " + tomlList(globs), ok && !h.makesExceptions(patterns)
}

func formatters(h *handler, jobs []script.Call) (string, bool) {
	if jobs == nil || !h.readsOnlyPath() || branches(h.script.Text) {
		return "", false
	}
	config := "[format]"
	var patterns []string
	for _, job := range jobs {
		patterns = append(patterns, job.Globs...)
		words := job.Words[1:]
		takesFile := true
		if job.Words[0] != "xargs" {
			last := len(job.Words) - 1
			words = job.Words[:last]
			takesFile = job.Words[last] == script.Hole
		}
		line, known := commandLine(words)
		globs, ok := pathGlobs(job.Globs)
		if job.Globs == nil {
			globs = []string{"*"}
			ok = true
		}
		if !takesFile || !known || !ok || !isFormatter(line) {
			return "", false
		}
		for _, glob := range globs {
			key := "\n" + strconv.Quote(glob) + " = "
			if strings.Contains(config, key) { // a file has one formatter there
				return "", false
			}
			config += key + strconv.Quote(line)
		}
	}
	return config, !h.makesExceptions(patterns)
}

func gateCheck(h *handler, jobs []script.Call) (string, bool) {
	if len(jobs) != 1 || h.Background() || h.saysMore() {
		return "", false
	}
	line, known := commandLine(jobs[0].Words)
	gate := "[[gate]]\nrun = " + strconv.Quote(line)
	if h.Timeout > config.DefaultGateTimeout.Seconds() {
		gate += fmt.Sprintf("\ntimeout = \"%.0fs\"", h.Timeout)
	}
	return gate, known && isCheck(line)
}

func gitContext(h *handler, jobs []script.Call) (string, bool) {
	var lines []string
	for _, job := range jobs {
		line, known := commandLine(job.Words)
		if !known || !plain.HasPrefix(line, "git status", "git log", "git branch", "git diff") {
			return "", false
		}
		lines = append(lines, line)
	}
	// A pipe's cutting would be lost.
	return "[context]\nrun = " + tomlList(lines), lines != nil && !h.saysMore() && len(jobs) == len(h.script.Calls)
}

func plainNotification(h *handler, jobs []script.Call) (string, bool) {
	if len(jobs) != 1 || !plain.Listed("notify-send osascript terminal-notifier", jobs[0].Words[0]) {
		return "", false
	}
	return "", !strings.Contains(h.script.Text, "sound") && !strings.Contains(h.script.Text, "activate")
}
