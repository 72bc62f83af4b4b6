package doctor

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/history"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

// handler is one hook under examination.
type handler struct {
	settings.Handler
	layers  *settings.Layers
	rules   hook.Rules
	matcher client.Matcher
	env     []string
	// off is true if the settings keep it from running, and own if it is snaphook's.
	off, own bool

	// files are the programs and scripts that it names by a path.
	files  []string
	script *script.Script
	// sharers are the hooks that run its script, this one included.
	sharers []*handler
	runs    []history.Run
	record  *Record

	findings findings
	repairs  Repairs
	edits    []udiff.Edit // to its shell command
}

func newHandlers(l *settings.Layers, steps []engine.Step) []*handler {
	env := slices.Clip(client.Environ(l, nil))
	handlers := make([]*handler, len(steps))
	for i, s := range steps {
		h := &handler{Handler: s.Handler, layers: l, env: append(env, s.Variables()...), off: s.Skip != ""}
		h.rules, _ = s.Event.Rules()
		h.matcher = matcherOf(s.Matcher)
		h.own = isOwn(s.Handler)
		handlers[i] = h
	}
	return handlers
}

const never = "the hook never does its job"

func (h *handler) note(l level, check, problem, consequence, fix string) *Finding {
	f := newFinding(l, check, problem, consequence, fix)
	h.findings.add(f)
	return f
}

func (h *handler) dead(check, problem, fix string) *Finding {
	return h.note(dead, check, problem, never, fix)
}

// deadFor returns the finding for which the hook does nothing at all, or nil.
func (h *handler) deadFor() *Finding {
	if i := slices.IndexFunc(h.findings, func(f *Finding) bool { return f.level == dead }); i >= 0 {
		return h.findings[i]
	}
	return nil
}

// checkReach checks that events reach the handler, and that it can start. It reads the scripts that w opens.
func (h *handler) checkReach(w script.World) {
	if o := cmp.Or(client.Unreachable(h.Handler), client.Unsupported(h.Handler)); o != nil {
		f := h.dead(o.Key, o.Why, o.Fix)
		if o.Key == "if" && h.rules.Has(hook.Tool) {
			h.fixIfCase(f)
		}
	} else {
		h.checkMatcher()
		h.checkIf()
	}
	if h.Once && h.Source != settings.Skill {
		h.note(fault, "dropped-key", `"once" counts only in a skill`, "the hook runs every time",
			"remove it, and let the hook remember the session_id")
	}
	switch {
	case h.Type == settings.Command && !h.own:
		h.checkCommand(w)
	case h.Type == settings.HTTP:
		h.checkHTTP()
	case h.Type == settings.MCPTool:
		if _, ok := h.layers.Server(h.Server); !ok {
			h.dead("mcp", fmt.Sprintf("no MCP server is named %q", h.Server),
				`add it with "claude mcp add", or correct the name`)
		}
	}
}

func (h *handler) checkHTTP() {
	urls, variables := h.layers.HTTPAllowlists()
	if !client.AllowsURL(urls, h.URL) {
		h.dead("http", "allowedHttpHookUrls does not list this hook's URL", "add a pattern for it")
	}
	for _, header := range slices.Sorted(maps.Keys(h.Headers)) {
		client.ExpandHeader(h.Headers[header], func(name string) string {
			problem := fmt.Sprintf("the header %s uses $%s, which is not allowed", header, name)
			switch {
			case !slices.Contains(h.AllowedEnvVars, name):
				h.note(fault, "http", problem, "it is sent empty", "add "+name+` to "allowedEnvVars"`)
			case variables != nil && !slices.Contains(variables, name):
				h.note(fault, "http", problem, "it is sent empty", "add "+name+` to "httpHookAllowedEnvVars"`)
			}
			return ""
		})
	}
}

// Getenv implements [script.World].
func (h *handler) Getenv(name string) string { return proc.Getenv(h.env, name) }

// Repository implements [script.World].
func (h *handler) Repository() string { return h.layers.Root }

const maxScript = 256 << 10

// Open implements [script.World]. It takes a relative path from the project's folder.
func (h *handler) Open(path string) (abs, text string, ok bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.layers.Dir, path)
	}
	data, err := state.ReadSmall(path, maxScript)
	return filepath.Clean(path), string(data), err == nil && bytes.IndexByte(data, 0) < 0
}

// commandOnly is a hook's world without its scripts.
type commandOnly struct{ *handler }

func (commandOnly) Open(string) (abs, text string, ok bool) { return "", "", false }

// shareScripts tells each handler where else its script is set.
func shareScripts(handlers []*handler) {
	byScript := map[string][]*handler{}
	for _, h := range handlers {
		if h.script != nil {
			key := cmp.Or(slices.Concat(h.script.Files, []string{h.String()})...)
			byScript[key] = append(byScript[key], h)
		}
	}
	for _, sharers := range byScript {
		for _, h := range sharers {
			h.sharers = sharers
		}
	}
}

// inAnyRole reports whether something holds for one of the ways in which the script is set as a hook. A script
// that serves several events has code for each, so what is wrong for one may never run on it.
func (h *handler) inAnyRole(holds func(settings.Handler) bool) bool {
	if !h.dispatches() {
		return holds(h.Handler)
	}
	mayServe := func(event string) bool { // in other settings than these
		return event != string(h.Event) && strings.Contains(h.script.Text, event) &&
			holds(settings.Handler{Event: hook.Name(event), Type: settings.Command})
	}
	return slices.ContainsFunc(h.sharers, func(s *handler) bool { return holds(s.Handler) }) ||
		slices.ContainsFunc(hook.Names(), mayServe)
}

// dispatches reports whether the script may tell one event from another.
func (h *handler) dispatches() bool {
	s := h.script
	return s.Subcommand || strings.Contains(s.Text, "hook_event_name") || strings.Contains(s.Text, ".hookEventName")
}
