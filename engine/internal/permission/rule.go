// Package permission imitates the checks that Claude Code makes of a tool call:
// a hook's "if", the deny and ask rules, and those that hold whatever hooks say.
// Make a [Call] with [NewCall], and ask it.
//
// An "if" and a rule are written alike, but read differently. In doubt an "if"
// runs its hook, whereas a rule leaves the call alone.
package permission

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/settings"
)

// Folders are what the paths in rules are relative to.
type Folders struct{ Cwd, Project, Home string }

// Call is a use of a tool, as rules see it.
type Call struct {
	*hook.Event
	Folders
	script func() *script // of a shell tool
}

// NewCall returns the call of a tool with an input.
func NewCall(tool string, input hook.RawJSON, in Folders) *Call {
	c := &Call{Event: &hook.Event{Tool: tool, ToolInput: input}, Folders: in}
	c.script = sync.OnceValue(func() *script { return analyse(c.Input("command"), in.Home) })
	return c
}

func (c *Call) is(tool string) bool {
	return tool == c.Tool || tool == "Bash" && c.Tool == "Monitor" || slices.Contains(client.FormerNames(c.Tool), tool)
}

func (c *Call) file() string {
	if c.Tool == "NotebookEdit" {
		return c.Input("notebook_path")
	}
	return c.Input("file_path")
}

// MeetsWrapped reports whether a command behind a wrapper satisfies an "if".
func (c *Call) MeetsWrapped(text string) bool {
	rule, _ := client.ParseRule(text)
	return c.is(rule.Tool) && client.IsShell(c.Tool) && anyMatches(c.script().wrapped, rule.Pattern, false)
}

// Meets reports whether the call satisfies an "if".
func (c *Call) Meets(text string) bool {
	rule, ok := client.ParseRule(text)
	pattern := rule.Pattern
	switch {
	case !ok || !c.is(rule.Tool):
		return false
	case pattern == "":
		return true
	case client.IsShell(c.Tool):
		s := c.script()
		// A pattern for one program is decided even where its arguments are unknown.
		program := strings.TrimRight(pattern, " :*")
		forProgram := strings.HasSuffix(pattern, "*") && !strings.ContainsAny(program, " *")
		return s.opaque || s.vagueArguments && !forProgram || anyMatches(s.commands, pattern, false)
	case c.Tool == "Grep" || c.Tool == "Glob":
		return client.Wildcard(pattern, c.Input("pattern"))
	}
	whole := filepath.ToSlash(c.file())
	return c.pathMatches(pattern, c.file(), c.Project) || pattern == whole ||
		pattern[0] == '*' && client.Wildcard(pattern, whole)
}

// pathMatches matches a gitignore-style pattern, whatever the letter case. One
// that starts with a single slash is relative to top.
func (f Folders) pathMatches(pattern, file, top string) bool {
	if file == "" {
		return false
	}
	base := f.Cwd
	switch {
	case strings.HasPrefix(pattern, "//"):
		base = filepath.VolumeName(file) + string(filepath.Separator)
		pattern = pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		base = f.Home
		pattern = pattern[1:]
	case strings.HasPrefix(pattern, "/"):
		base = top
	}
	pattern = strings.TrimPrefix(pattern, "./")
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(f.Cwd, file)
	}
	rel, inside := fspath.Rel(base, file)
	if !inside {
		return false
	}
	rel = strings.ToLower(rel)
	if strings.HasSuffix(pattern, "/") {
		rel = path.Dir(rel)
	}
	pattern = strings.NewReplacer("{", `\{`, "}", `\}`).Replace(strings.ToLower(strings.Trim(pattern, "/")))
	for ; rel != "."; rel = path.Dir(rel) { // a folder covers what it holds
		if doublestar.MatchUnvalidated(pattern, rel) {
			return true
		}
	}
	return false
}

// covers reports whether the pattern of a permission rule takes in any of files.
func (f Folders) covers(r settings.Rule, pattern string, files ...string) bool {
	top := f.Project
	if r.Source == settings.User || r.Source == settings.Flag && filepath.IsAbs(r.Path) {
		top = filepath.Dir(r.Path)
	}
	// Unlike an "if", a rule finds a folder of that name at any depth.
	if folder, ok := strings.CutSuffix(strings.TrimPrefix(pattern, "./"), "/**"); ok && folder != "" && folder != "~" &&
		!strings.Contains(folder, "/") {
		pattern = folder + "/"
	}
	return slices.ContainsFunc(files, func(file string) bool { return f.pathMatches(pattern, file, top) })
}

// MayRead reports whether the rules let a model read a file unasked.
func (f Folders) MayRead(rules []settings.Rule, file string) bool {
	return !slices.ContainsFunc(rules, func(r settings.Rule) bool {
		rule, _ := client.ParseRule(r.Text)
		return rule.Tool == "Read" && (rule.Pattern == "" || f.covers(r, rule.Pattern, file))
	})
}

// Refusal returns the deny rule, if any, by which the client refuses the call
// before a stage of hooks. One that removes the tool comes before both stages,
// and one that covers its file between them.
func (c *Call) Refusal(rules []settings.Rule, second bool) *settings.Rule {
	for _, r := range rules {
		rule, _ := client.ParseRule(r.Text)
		removes := rule.Pattern == "" && (rule.Tool != "Read" || c.Tool == "Read")
		onFile := c.Tool == "Read" || client.IsEdit(c.Tool)
		comesFirst := removes || second && onFile
		if r.Deny && comesFirst && c.Breaks(r) {
			return &r
		}
	}
	return nil
}

// Breaks reports whether a deny or ask rule applies to the call.
func (c *Call) Breaks(r settings.Rule) bool {
	rule, ok := client.ParseRule(r.Text)
	tool := rule.Tool
	pattern := rule.Pattern
	edits := client.IsEdit(c.Tool)
	shell := client.IsShell(c.Tool)
	switch {
	case !ok:
		return false
	case pattern == "":
		server := strings.HasPrefix(tool, "mcp__") && strings.HasPrefix(c.Tool, tool+"__")
		return c.is(tool) || server || client.Wildcard(tool, c.Tool) || tool == "Read" && edits && r.Deny
	case tool == "Edit" && edits, tool == "Read" && (c.Tool == "Read" || edits && r.Deny):
		return c.covers(r, pattern, c.file())
	case tool == "Read" && (c.Tool == "Grep" || c.Tool == "Glob"):
		return c.covers(r, pattern, c.Input("path"))
	case tool == "Edit" && shell && r.Deny:
		return c.covers(r, pattern, c.script().writes...)
	case tool == "Read" && shell && r.Deny:
		return c.covers(r, pattern, c.script().reads...)
	case !c.is(tool):
		return false
	case shell: // with no star, a rule is taken to the letter
		return (strings.Contains(pattern, "*") || pattern == strings.TrimSpace(squeeze(pattern))) &&
			anyMatches(slices.Concat(c.script().commands, c.script().wrapped), pattern, true)
	case c.Tool == "WebFetch":
		u, err := url.Parse(c.Input("url"))
		return err == nil && client.Wildcard(pattern, "domain:"+u.Hostname())
	case c.Tool == "Agent":
		return pattern == c.Input("subagent_type")
	case c.Tool == "Skill":
		return commandMatches(pattern, c.Input("skill"))
	}
	return false
}

// commandMatches matches one command against a pattern such as "git push *",
// which also takes the bare "git push". A run of spaces counts as one.
func commandMatches(pattern, command string) bool {
	pattern = squeeze(pattern)
	command = squeeze(command)
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		return command == prefix || strings.HasPrefix(command, prefix+" ")
	}
	pattern = strings.TrimSpace(pattern)
	prefix, ok := strings.CutSuffix(pattern, " *")
	return client.Wildcard(pattern, command) || ok && command == prefix
}

func squeeze(text string) string {
	for strings.Contains(text, "  ") {
		text = strings.ReplaceAll(text, "  ", " ")
	}
	return text
}
