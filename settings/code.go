package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Code is something of a project's that running hooks would set in motion.
type Code struct {
	Origin
	// Text describes it in full: if anything about what runs changes, so does Text.
	Text string
}

// ProjectCode lists what a person should see before hooks are run in a
// repository: its own hooks, the variables and allowlists that it gives to
// everyone's, and its MCP servers that some hook calls.
func (l *Layers) ProjectCode() []Code {
	var code []Code
	for _, f := range l.Files {
		for _, h := range f.Handlers {
			if f.FromProject {
				code = append(code, Code{h.Origin, h.describe()})
			}
			if h.Type != MCPTool {
				continue
			}
			if s, _ := l.Server(h.Server); s.FromProject {
				code = append(code, Code{s.Origin, "MCP server " + h.Server + ": " + jsonText(s)})
			}
		}
		if !f.FromProject {
			continue
		}
		at := Origin{f.Source, f.Path, 0}
		for _, name := range slices.Sorted(maps.Keys(f.Env)) {
			code = append(code, Code{at, "hooks get " + name + "=" + strconv.Quote(f.Env[name])})
		}
		if allowed := slices.Concat(f.AllowedHTTPHookURLs, f.HTTPHookAllowedEnvVars); len(allowed) > 0 {
			code = append(code, Code{at, "http hooks may use " + jsonText(allowed)})
		}
	}
	return code
}

func (h Handler) describe() string {
	words := []string{string(h.Event)}
	note := func(given bool, label string, v any) {
		if given {
			words = append(words, label+" "+jsonText(v))
		}
	}
	note(h.Matcher != "", "on", h.Matcher)
	note(h.If != "", "if", h.If)
	note(h.Shell != "", "in", h.Shell)
	note(h.Headers != nil, "with headers", h.Headers)
	note(h.AllowedEnvVars != nil, "from", h.AllowedEnvVars)
	note(h.Input != nil, "with", h.Input)
	what := h.String()
	if h.Args != nil {
		what = jsonText(append([]string{h.Command}, h.Args...))
		words = append(words, "with no shell")
	}
	return strings.Join(words, " ") + ", " + string(h.Type) + ": " + what
}

func jsonText(v any) string { return string(jsontree.Encode(v)) }
