package settings

import (
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Server is an MCP server as configured. Its texts may hold ${VAR} and
// ${VAR:-default}, unexpanded.
type Server struct {
	Origin      `json:"-"`
	FromProject bool   `json:"-"`
	Root        string `json:"-"` // of the plugin that brings it

	Type    string            `json:"type,omitempty"` // "stdio" if empty, "http" or "sse"
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// Server finds the MCP server that an mcp_tool handler names. It looks where
// the client does: in managed-mcp.json, which rules out all others, then among
// the user's servers for this project, in .mcp.json here and above, among the
// user's other servers, and in plugins, as "plugin:NAME:SERVER".
func (l *Layers) Server(name string) (Server, bool) {
	managed := filepath.Join(l.ManagedDir, "managed-mcp.json")
	if only := readJSON(managed); only != nil {
		return serverIn(only.Get("mcpServers"), name, Origin{Managed, managed, 0})
	}
	path, profile := l.readProfile()
	here := profile.Get("projects", filepath.ToSlash(l.Root))
	if s, ok := serverIn(here.Get("mcpServers"), name, Origin{Local, path, 0}); ok {
		return s, true
	}
	disabled := slices.Contains(here.Get("disabledMcpjsonServers").Strings(), name)
	for f := range l.inForce() {
		disabled = disabled || slices.Contains(f.disabledServers, name)
	}
	for dir := l.Dir; !disabled && l.Loads(Project) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		file := filepath.Join(dir, ".mcp.json")
		if s, ok := serverIn(readJSON(file).Get("mcpServers"), name, Origin{Project, file, 0}); ok {
			s.FromProject = true
			return s, true
		}
	}
	if s, ok := serverIn(profile.Get("mcpServers"), name, Origin{User, path, 0}); ok {
		return s, true
	}
	for _, p := range l.Plugins {
		file := filepath.Join(p.Root, ".mcp.json")
		listed := readJSON(file)
		for _, n := range slices.Concat(listed.Get("mcpServers").All(), listed.All(),
			p.manifest.Get("mcpServers").All()) {
			if name == "plugin:"+p.Name+":"+n.Key {
				s := serverOf(n, Origin{Plugin, file, 0})
				s.FromProject = p.FromProject
				s.Root = p.Root
				return s, true
			}
		}
	}
	return Server{}, false
}

func serverIn(servers *jsontree.Node, name string, at Origin) (Server, bool) {
	if n := servers.Get(name); n != nil {
		return serverOf(n, at), true
	}
	return Server{}, false
}

func serverOf(n *jsontree.Node, at Origin) Server {
	at.Line = n.Line
	return Server{
		Origin:  at,
		Type:    n.Get("type").Text(),
		Command: n.Get("command").Text(),
		Args:    n.Get("args").Strings(),
		Env:     n.Get("env").StringMap(),
		URL:     n.Get("url").Text(),
		Headers: n.Get("headers").StringMap(),
	}
}
