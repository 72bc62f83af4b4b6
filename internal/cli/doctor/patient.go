package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/settings"
)

// patient is one handler under examination.
type patient struct {
	*Report
	settings.Handler
	layers *settings.Layers
	rules  hook.Rules
	env    []string
	// source is the command and the text of the scripts that it names.
	source string
	// adrift is true once a relative path has been reported.
	adrift bool
}

func newPatient(r *Report, l *settings.Layers, env []string, h settings.Handler) *patient {
	rules, _ := h.Event.Rules()
	return &patient{Report: r, Handler: h, layers: l, rules: rules, env: append(slices.Clip(env), h.Variables()...)}
}

// never begins the consequence of every fault that leaves a hook doing nothing.
const never = "the hook never does its job"

func (p *patient) dead(check, problem, fix string) { p.find(p.Origin, check, problem, never, fix) }

// risk reports what may go wrong one day. In a plugin, which the user did not
// write and cannot mend, that is only a tip.
func (p *patient) risk(at settings.Origin, check, problem, consequence, fix string) {
	if p.Source == settings.Plugin {
		p.tip(at, check, problem, consequence, fix)
	} else {
		p.find(at, check, problem, consequence, fix)
	}
}

// reach checks that events reach the handler, and that it can start.
func (p *patient) reach() {
	if o := cmp.Or(client.Unreachable(p.Handler), client.Unsupported(p.Handler)); o != nil {
		p.dead(o.Key, o.Why, o.Fix)
	} else {
		p.checkMatcher()
		if p.If != "" {
			p.checkIf()
		}
	}

	switch p.Type {
	case settings.Command:
		if _, ours := install.Program(p.Command, p.Args != nil); !ours {
			p.checkCommand()
		}
	case settings.HTTP:
		p.checkHTTP()
	case settings.MCPTool:
		if _, ok := p.layers.Server(p.Server); !ok {
			p.dead("mcp", fmt.Sprintf("no MCP server is named %q", p.Server), `add it with "claude mcp add", or correct the name`)
		}
	}
}

func (p *patient) checkHTTP() {
	urls, variables := p.layers.HTTPAllowlists()
	if !client.AllowsURL(urls, p.URL) {
		p.dead("http", "allowedHttpHookUrls does not list this hook's URL", "add a pattern for it")
	}
	for _, header := range slices.Sorted(maps.Keys(p.Headers)) {
		client.ExpandHeader(p.Headers[header], func(name string) string {
			if list := `"allowedEnvVars"`; !slices.Contains(p.AllowedEnvVars, name) || variables != nil && !slices.Contains(variables, name) {
				if slices.Contains(p.AllowedEnvVars, name) {
					list = `"httpHookAllowedEnvVars"`
				}
				p.find(p.Origin, "http", fmt.Sprintf("the header %s uses $%s, which is not allowed", header, name), "it is sent empty", "add "+name+" to "+list)
			}
			return ""
		})
	}
}
