// Package settings reads Claude Code's settings as the client does.
//
// Call [Load] to find every layer and plugin of a session, and [Layers.Hooks] for
// their handlers, each with its file and line and the reason why it would not
// run. [Parse] validates one file, and says what the client would drop from it.
//
// What a repository brings is withheld until the caller clears
// [Layers.Untrusted].
//
// Skills and subagents declare hooks in YAML, which this package leaves to its
// frontmatter subpackage so as to stay small. A program that runs hooks should
// start from engine.New, which loads both.
package settings

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Source is a kind of file that can declare hooks.
type Source string

// The sources. From User to Managed, each overrules the ones before it.
const (
	User     Source = "user"
	Project  Source = "project"
	Local    Source = "local"
	Flag     Source = "flag" // claude --settings
	Managed  Source = "managed"
	Plugin   Source = "plugin"
	Skill    Source = "skill"
	Subagent Source = "subagent"
)

// isLayer reports whether the source is a settings file, which can set more than hooks.
func (s Source) isLayer() bool { return s != Plugin && s != Skill && s != Subagent }

// Origin is a place in a settings file.
type Origin struct {
	Source Source `json:"source,omitempty"`
	Path   string `json:"file"`
	Line   int    `json:"line,omitzero"`
}

// String returns "path:line".
func (o Origin) String() string {
	if o.Line == 0 {
		return o.Path
	}
	return o.Path + ":" + strconv.Itoa(o.Line)
}

// File is what one settings file declares. If it is [File.Ignored], the fields
// hold what could be read, and the client uses none of it.
type File struct {
	Source   Source
	Path     string
	Problems []Problem
	// FromProject is true if a repository brought or switched on the file.
	FromProject bool

	Handlers    []Handler
	Permissions Permissions
	Env         map[string]string
	Model       string

	DisableAllHooks                 Switch
	AllowManagedHooksOnly           Switch
	AllowManagedPermissionRulesOnly Switch
	// The allowlists for http handlers are nil if unset; an empty one allows nothing.
	AllowedHTTPHookURLs    []string
	HTTPHookAllowedEnvVars []string
	// EnabledPlugins is keyed by "name@marketplace".
	EnabledPlugins map[string]bool

	disabledServers []string
	marketplaces    *jsontree.Node
	policy          bool // a plugin that managed settings switch on
}

// Ignored returns the problem for which the client ignores the whole file, or nil.
func (f *File) Ignored() *Problem {
	for i := range f.Problems {
		if loss := f.Problems[i].Loses; loss == WholeFile || loss == WholePlugin {
			return &f.Problems[i]
		}
	}
	return nil
}

// Own marks the file's handlers as those of a plugin, skill or subagent.
func (f *File) Own(owner, root, data string) {
	for i := range f.Handlers {
		h := &f.Handlers[i]
		h.Owner = owner
		h.Root = root
		h.Data = data
	}
}

// Switch is a boolean setting.
type Switch struct {
	Set, On bool
	Line    int
}

// Permissions holds a file's permission rules, such as "Bash(git push *)".
type Permissions struct {
	Allow, Ask, Deny      []string
	DefaultMode           string
	AdditionalDirectories []string
}

// Loss says how much a problem costs.
type Loss string

// The losses.
const (
	Key         Loss = "key"    // the client ignores a key that looks meant for it
	Entry       Loss = "entry"  // the client drops one entry and keeps the rest
	WholeFile   Loss = "file"   // the client ignores the file, its deny rules too
	WholePlugin Loss = "plugin" // the client rejects the plugin whose manifest this is
)

// Problem is something in a file that the client drops.
type Problem struct { //nolint:errname // most are listed, not returned
	Origin
	Loses   Loss   `json:"loses"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// Error returns the place, the problem and its fix.
func (p Problem) Error() string { return p.what() + "; " + p.Fix }

func (p Problem) what() string { return fmt.Sprintf("%s: %s", p.Origin, p.Message) }

// Type is a kind of handler.
type Type string

// The handler types.
const (
	Command Type = "command"
	HTTP    Type = "http"
	MCPTool Type = "mcp_tool"
	Prompt  Type = "prompt"
	Agent   Type = "agent"
)

// Handler is one hook as configured.
type Handler struct {
	Origin
	Event   hook.Name `json:"event"`
	Matcher string    `json:"matcher,omitempty"`
	// Owner names the plugin, skill or subagent that brings the handler, and Root is its folder.
	Owner string `json:"owner,omitempty"`
	Root  string `json:"-"`
	// Data is the folder in which a plugin keeps its state.
	Data string `json:"-"`

	Type          Type    `json:"type"`
	If            string  `json:"if,omitempty"`
	Timeout       float64 `json:"timeout,omitzero"` // seconds; see [Handler.Limit]
	StatusMessage string  `json:"statusMessage,omitempty"`
	Once          bool    `json:"once,omitzero"`
	FailClosed    bool    `json:"failClosed,omitzero"` // "onFailure": "block"

	Command     string   `json:"command,omitempty"`
	Args        []string `json:"args,omitzero"` // not nil, even if empty, means no shell
	Shell       string   `json:"shell,omitempty"`
	Async       bool     `json:"async,omitzero"`
	AsyncRewake bool     `json:"asyncRewake,omitzero"`
	// RewakeMessage and RewakeSummary introduce what an AsyncRewake hook tells the model.
	RewakeMessage string `json:"-"`
	RewakeSummary string `json:"-"`

	URL            string            `json:"url,omitempty"`
	Headers        map[string]string `json:"-"` // often credentials
	AllowedEnvVars []string          `json:"allowedEnvVars,omitempty"`

	Server string       `json:"server,omitempty"`
	Tool   string       `json:"tool,omitempty"`
	Input  hook.RawJSON `json:"input,omitzero"`

	Prompt          string `json:"prompt,omitempty"`
	Model           string `json:"model,omitempty"`
	ContinueOnBlock bool   `json:"continueOnBlock,omitzero"`

	entry *jsontree.Node // the group that holds it
}

// String returns what the handler runs: its command line, URL, tool or prompt.
func (h Handler) String() string {
	switch h.Type {
	case HTTP:
		return h.URL
	case MCPTool:
		return h.Server + "/" + h.Tool
	case Prompt, Agent:
		return h.Prompt
	}
	return strings.Join(append([]string{h.Command}, h.Args...), " ")
}

// Background reports whether the client goes on without waiting for the handler.
func (h Handler) Background() bool { return h.Async || h.AsyncRewake }

// Limit returns how long the handler may run.
func (h Handler) Limit() time.Duration {
	const longest = 1 << 31 * time.Millisecond
	set := time.Duration(min(h.Timeout, longest.Seconds()) * float64(time.Second))
	switch {
	case h.Timeout > 0 && h.Event == hook.SessionEnd:
		return min(set, time.Minute)
	case h.Timeout > 0:
		return set
	case h.Type == Prompt:
		return 30 * time.Second
	case h.Type == Agent:
		return time.Minute
	}
	rules, _ := h.Event.Rules()
	return rules.Timeout
}

// Variables returns what the handler's plugin or skill adds to its environment.
func (h Handler) Variables() (env []string) {
	if h.Root != "" {
		env = append(env, "CLAUDE_PLUGIN_ROOT="+h.Root)
	}
	if h.Data != "" {
		env = append(env, "CLAUDE_PLUGIN_DATA="+h.Data)
	}
	return env
}
