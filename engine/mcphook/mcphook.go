// Package mcphook runs handlers of type "mcp_tool", which call a tool on one of
// the user's MCP servers.
package mcphook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/internal/sys/regex"
	"github.com/snaphook/snaphook/internal/sys/version"
	"github.com/snaphook/snaphook/settings"
)

const connectLimit = 30 * time.Second

// Runner is the [engine.Runner] for mcp_tool handlers. It connects to each
// server once, when a hook first needs it. The zero Runner is ready to use,
// and must be closed.
type Runner struct {
	mu       sync.Mutex
	sessions map[string]func() (*mcp.ClientSession, error)
}

// Connect starts or dials the handler's server.
func (r *Runner) Connect(ctx context.Context, c *engine.Call) error {
	_, err := r.session(ctx, c)
	return err
}

// Close ends every connection, and the servers that were started.
func (r *Runner) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	var errs []error
	for _, get := range r.sessions {
		if session, err := get(); err == nil {
			errs = append(errs, session.Close())
		}
	}
	r.sessions = nil
	return errors.Join(errs...)
}

// Run calls the tool. Its text counts as a command's standard output would.
func (r *Runner) Run(ctx context.Context, c *engine.Call) (engine.Output, error) {
	session, err := r.session(ctx, c)
	if err != nil {
		return engine.Output{}, err
	}
	input := map[string]any{}
	if c.Handler.Input != nil {
		if err := json.Unmarshal(c.Handler.Input, &input, jsontree.Lenient()); err != nil {
			return engine.Output{}, err
		}
	}
	result, err := session.CallTool(ctx,
		&mcp.CallToolParams{Name: c.Handler.Tool, Arguments: fill(input, jsontree.Of(c.Payload))})
	if err != nil {
		return engine.Output{}, err
	}
	var texts []string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			texts = append(texts, text.Text)
		}
	}
	text := strings.Join(texts, "\n")
	text = text[:min(len(text), engine.MaxOutput)]
	if result.IsError {
		return engine.Output{Stderr: text}, errors.New("the tool reported an error")
	}
	return engine.Output{Stdout: text}, nil
}

func (r *Runner) session(ctx context.Context, c *engine.Call) (*mcp.ClientSession, error) {
	r.mu.Lock()
	get := r.sessions[c.Handler.Server]
	if get == nil {
		get = sync.OnceValues(func() (*mcp.ClientSession, error) { return connect(ctx, c) })
		if r.sessions == nil {
			r.sessions = map[string]func() (*mcp.ClientSession, error){}
		}
		r.sessions[c.Handler.Server] = get
	}
	r.mu.Unlock()
	return get()
}

func connect(ctx context.Context, c *engine.Call) (*mcp.ClientSession, error) {
	name := c.Handler.Server
	server, ok := c.Settings.Server(name)
	switch {
	case !ok:
		return nil, fmt.Errorf("no MCP server is named %q", name)
	case server.FromProject && c.Settings.Untrusted:
		return nil, fmt.Errorf("%w: the project's MCP server %q is not trusted", engine.ErrNotRun, name)
	}
	transport, err := transportTo(server, c)
	if err != nil {
		return nil, err
	}
	// The session outlives the event that opens it, so ctx bounds only the handshake.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	defer time.AfterFunc(connectLimit, cancel).Stop()
	client := mcp.NewClient(&mcp.Implementation{Name: "snaphook", Version: version.String()}, nil)
	session, err := client.Connect(lasting, transport, nil)
	if err != nil {
		return nil, fmt.Errorf("connecting to the MCP server %q: %w", name, err)
	}
	return session, nil
}

func transportTo(s settings.Server, c *engine.Call) (mcp.Transport, error) {
	env := append(slices.Clip(c.Env), "CLAUDE_PLUGIN_ROOT="+s.Root)
	expand := func(text string) string {
		return placeholder().ReplaceAllStringFunc(text, func(ref string) string {
			name, fallback, _ := strings.Cut(ref[2:len(ref)-1], ":-")
			return cmp.Or(proc.Getenv(env, name), fallback)
		})
	}
	endpoint := expand(s.URL)
	sender := &headerTransport{header: http.Header{}}
	if u, err := url.Parse(endpoint); err == nil {
		sender.host = u.Host
	}
	for name, value := range s.Headers {
		sender.header.Set(name, expand(value))
	}
	switch s.Type {
	case "http", "streamable-http":
		return &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: sender},
			MaxRetries: -1, DisableStandaloneSSE: true}, nil
	case "sse":
		return &mcp.SSEClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: sender}}, nil
	case "stdio", "":
		program, err := proc.LookPath(env, c.Settings.Dir, expand(s.Command))
		if err != nil {
			return nil, err
		}
		cmd := exec.Command(program)
		cmd.Dir = c.Settings.Dir
		cmd.Env = env
		for _, arg := range s.Args {
			cmd.Args = append(cmd.Args, expand(arg))
		}
		for name, value := range s.Env {
			cmd.Env = append(cmd.Env, name+"="+expand(value))
		}
		return &mcp.CommandTransport{Command: cmd, TerminateDuration: 250 * time.Millisecond}, nil
	}
	return nil, fmt.Errorf("%w: MCP servers of type %q are not supported", engine.ErrNotRun, s.Type)
}

// headerTransport adds a server's headers, but not after a redirect to another host.
type headerTransport struct {
	host   string
	header http.Header
}

func (t *headerTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Host == t.host {
		req = req.Clone(req.Context())
		maps.Copy(req.Header, t.header)
	}
	return http.DefaultTransport.RoundTrip(req)
}

var placeholder = regex.Lazy(`\$\{[A-Za-z_][^}]*\}`)

// fill replaces each ${a.b} in the strings of v with that part of the event.
func fill(v any, event *jsontree.Node) any {
	switch v := v.(type) {
	case string:
		return placeholder().ReplaceAllStringFunc(v, func(ref string) string {
			return lookup(event, ref[2:len(ref)-1])
		})
	case []any:
		for i := range v {
			v[i] = fill(v[i], event)
		}
	case map[string]any:
		for key := range v {
			v[key] = fill(v[key], event)
		}
	}
	return v
}

func lookup(n *jsontree.Node, path string) string {
	for key := range strings.SplitSeq(path, ".") {
		i, err := strconv.ParseUint(key, 10, 31)
		if err == nil && n.Is(jsontree.Array) && int(i) < len(n.Items) {
			n = n.Items[i]
		} else {
			n = n.Get(key)
		}
	}
	switch {
	case n.Is(jsontree.String):
		return n.Text()
	case n.Is(jsontree.Null):
		return ""
	}
	return string(n.Raw())
}
