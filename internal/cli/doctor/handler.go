package doctor

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
	layers *settings.Layers
	parser *script.Parser
	rules  hook.Rules
	env    []string
	// off is true if the settings keep it from running, and own if it is snaphook's.
	off, own bool

	// files are the programs and scripts that it names by a path.
	files  []string
	script *script.Script
	// roles are the ways in which its script is set as a hook, this one included.
	roles  []settings.Handler
	runs   []history.Run
	record *Record

	findings findings
	mend     mending
}

func newHandlers(l *settings.Layers, steps []engine.Step) []*handler {
	env := slices.Clip(client.Environ(l, nil))
	parser := new(script.Parser)
	handlers := make([]*handler, len(steps))
	for i, s := range steps {
		h := &handler{Handler: s.Handler, layers: l, parser: parser, env: append(env, s.Variables()...), off: s.Skip != ""}
		h.rules, _ = s.Event.Rules()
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

// checkReach checks that events reach the handler, and that it can start.
func (h *handler) checkReach() {
	if o := cmp.Or(client.Unreachable(h.Handler), client.Unsupported(h.Handler)); o != nil {
		f := h.dead(o.Key, o.Why, o.Fix)
		if o.Key == "if" && h.rules.Has(hook.Tool) {
			h.mendIfCase(f)
		}
	} else {
		h.checkMatcher()
		h.checkIf()
	}
	switch {
	case h.Type == settings.Command && !h.own:
		h.checkCommand()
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

const maxScript = 256 << 10

// Open implements [script.World]. It takes a relative path from the project's folder.
func (h *handler) Open(path string) (abs, text string, ok bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(h.layers.Dir, path)
	}
	data, err := state.ReadSmall(path, maxScript)
	return filepath.Clean(path), string(data), err == nil && bytes.IndexByte(data, 0) < 0
}

func (h *handler) readScript() {
	if h.Type != settings.Command || h.own || h.Shell == "powershell" {
		return
	}
	if argv, err := client.Argv(h.Handler, h.env); err == nil {
		h.script = script.Read(argv, h, h.parser)
		h.files = append(h.files, h.script.Files...)
	}
}

// shareScripts gives each handler its roles. A script that serves several events
// has code for each, so what is wrong for one may never run on it.
func shareScripts(handlers []*handler) {
	roles := map[string][]settings.Handler{}
	key := func(h *handler) string { return cmp.Or(slices.Concat(h.script.Files, []string{h.String()})...) }
	handlers = slices.DeleteFunc(slices.Clone(handlers), func(h *handler) bool { return h.script == nil })
	for _, h := range handlers {
		same := func(r settings.Handler) bool {
			return r.Event == h.Event && r.Matcher == h.Matcher && r.Background() == h.Background()
		}
		if !slices.ContainsFunc(roles[key(h)], same) {
			roles[key(h)] = append(roles[key(h)], h.Handler)
		}
	}
	for _, h := range handlers {
		h.roles = []settings.Handler{h.Handler}
		if !h.dispatches() {
			continue
		}
		h.roles = append(h.roles, roles[key(h)]...)
		for _, name := range hook.Names() { // which it may serve elsewhere
			if name != string(h.Event) && strings.Contains(h.script.Text, name) {
				h.roles = append(h.roles, settings.Handler{Event: hook.Name(name), Type: settings.Command})
			}
		}
	}
}

// dispatches reports whether the script may tell one event from another.
func (h *handler) dispatches() bool {
	s := h.script
	return s.Subcommand || strings.Contains(s.Text, "hook_event_name") || strings.Contains(s.Text, ".hookEventName")
}
