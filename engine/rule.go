package engine

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// An "if" and a permission rule are both written Tool or Tool(pattern), but the
// client reads them differently. In doubt an "if" runs its hook, whereas a rule
// leaves the call alone.

// folders are what the paths in rules are relative to.
type folders struct{ cwd, project, home string }

// toolCall is a use of a tool, as rules see it.
type toolCall struct {
	*hook.Event
	folders
	script func() *script // of a shell tool
}

func (p *Plan) callWith(input jsontext.Value) *toolCall {
	c := &toolCall{Event: &hook.Event{Tool: p.Event.Tool, ToolInput: input}, folders: p.folders}
	c.script = sync.OnceValue(func() *script { return analyse(c.Input("command"), c.home) })
	return c
}

// splitRule returns a rule's parts. The pattern is empty if it is for the whole tool.
func splitRule(rule string) (tool, pattern string, ok bool) {
	tool, pattern, open := strings.Cut(rule, "(")
	pattern, closed := strings.CutSuffix(pattern, ")")
	if pattern == "*" {
		pattern = ""
	}
	return tool, strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(pattern), open == closed
}

const (
	shellTools = "Bash Monitor PowerShell"
	editTools  = "Write Edit NotebookEdit"
)

// checkIf returns why an "if" can match no call at all.
func checkIf(rule string) error {
	tool, pattern, ok := splitRule(rule)
	switch {
	case !ok:
		return errors.New(`it must end in its ")"`)
	case tool == "" || strings.ContainsFunc(tool, func(r rune) bool { return !isWordChar(r) && r != '-' }):
		return errors.New("it must name exactly one tool")
	case strings.HasPrefix(tool, "mcp__") && strings.Count(tool, "__") < 2:
		return errors.New("it must name a tool, not a whole server")
	case !strings.HasPrefix(tool, "mcp__") && tool[:1] != strings.ToUpper(tool[:1]):
		return errors.New("tool names begin with a capital")
	case pattern != "" && !plain.Listed(shellTools+" "+editTools+" Read Grep Glob", tool):
		return fmt.Errorf("only shell and file tools take a pattern, not %s", tool)
	}
	return nil
}

func (c *toolCall) is(tool string) bool {
	return tool == c.Tool || tool == "Bash" && c.Tool == "Monitor" || slices.Contains(formerNames(c.Tool), tool)
}

func (c *toolCall) file() string {
	if c.Tool == "NotebookEdit" {
		return c.Input("notebook_path")
	}
	return c.Input("file_path")
}

// meetsWrapped reports whether a command behind a wrapper satisfies an "if".
func (c *toolCall) meetsWrapped(rule string) bool {
	tool, pattern, _ := splitRule(rule)
	return c.is(tool) && plain.Listed(shellTools, c.Tool) && anyMatches(c.script().wrapped, pattern, false)
}

// meets reports whether the call satisfies an "if".
func (c *toolCall) meets(rule string) bool {
	tool, pattern, ok := splitRule(rule)
	switch {
	case !ok || !c.is(tool):
		return false
	case pattern == "":
		return true
	case plain.Listed(shellTools, c.Tool):
		s := c.script()
		// A pattern for one program is decided even where its arguments are unknown.
		program := strings.TrimRight(pattern, " :*")
		forProgram := strings.HasSuffix(pattern, "*") && !strings.ContainsAny(program, " *")
		return s.opaque || s.vagueArguments && !forProgram || anyMatches(s.commands, pattern, false)
	case c.Tool == "Grep" || c.Tool == "Glob":
		return Wildcard(pattern, c.Input("pattern"))
	}
	whole := filepath.ToSlash(c.file())
	return c.pathMatches(pattern, c.file(), c.project) || pattern == whole || pattern[0] == '*' && Wildcard(pattern, whole)
}

// pathMatches matches a gitignore-style pattern, whatever the letter case. One
// that starts with a single slash is relative to top.
func (f folders) pathMatches(pattern, file, top string) bool {
	if file == "" {
		return false
	}
	base := f.cwd
	switch {
	case strings.HasPrefix(pattern, "//"):
		base, pattern = filepath.VolumeName(file)+string(filepath.Separator), pattern[1:]
	case strings.HasPrefix(pattern, "~/"):
		base, pattern = f.home, pattern[1:]
	case strings.HasPrefix(pattern, "/"):
		base = top
	}
	pattern = strings.TrimPrefix(pattern, "./")
	if !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		pattern = "**/" + pattern
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(f.cwd, file)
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
func (f folders) covers(r settings.Rule, pattern string, files ...string) bool {
	top := f.project
	if r.Source == settings.User || r.Source == settings.Flag && filepath.IsAbs(r.Path) {
		top = filepath.Dir(r.Path)
	}
	// Unlike an "if", a rule finds a folder of that name at any depth.
	if folder, ok := strings.CutSuffix(strings.TrimPrefix(pattern, "./"), "/**"); ok && folder != "" && folder != "~" && !strings.Contains(folder, "/") {
		pattern = folder + "/"
	}
	return slices.ContainsFunc(files, func(file string) bool { return f.pathMatches(pattern, file, top) })
}

// refusal returns the deny rule, if any, by which the client refuses the call
// before a stage of hooks. One that removes the tool comes before both stages,
// and one that covers its file between them.
func (c *toolCall) refusal(rules []settings.Rule, second bool) *settings.Rule {
	for _, r := range rules {
		tool, pattern, _ := splitRule(r.Text)
		removes := pattern == "" && (tool != "Read" || c.Tool == "Read")
		if r.Deny && (removes || second && plain.Listed("Read "+editTools, c.Tool)) && c.breaks(r) {
			return &r
		}
	}
	return nil
}

// breaks reports whether a deny or ask rule applies to the call.
func (c *toolCall) breaks(r settings.Rule) bool {
	tool, pattern, ok := splitRule(r.Text)
	edits, shell := plain.Listed(editTools, c.Tool), plain.Listed(shellTools, c.Tool)
	switch {
	case !ok:
		return false
	case pattern == "":
		server := strings.HasPrefix(tool, "mcp__") && strings.HasPrefix(c.Tool, tool+"__")
		return c.is(tool) || server || Wildcard(tool, c.Tool) || tool == "Read" && edits && r.Deny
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
		return err == nil && Wildcard(pattern, "domain:"+u.Hostname())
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
	pattern, command = squeeze(pattern), squeeze(command)
	if prefix, ok := strings.CutSuffix(pattern, ":*"); ok {
		return command == prefix || strings.HasPrefix(command, prefix+" ")
	}
	pattern = strings.TrimSpace(pattern)
	prefix, ok := strings.CutSuffix(pattern, " *")
	return Wildcard(pattern, command) || ok && command == prefix
}

func squeeze(text string) string {
	for strings.Contains(text, "  ") {
		text = strings.ReplaceAll(text, "  ", " ")
	}
	return text
}
