package settings

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/hook"
)

// Parse reads the text of one settings file. It always returns a file: what
// the client would drop is in its Problems. The path only labels the results.
func Parse(source Source, path string, data []byte) *File {
	f := &File{Source: source, Path: path}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return f
	}
	var r treeReader
	root, err := r.read(data)
	if err != nil {
		f.lose(WholeFile, syntaxFault(data[r.counted:], r.line, err))
		return f
	}
	if !root.is('{') {
		f.lose(WholeFile, &fault{root.line, "the file holds " + kindName(root.kind), "make it an object"})
		return f
	}
	for _, n := range r.shadowed {
		if _, event := hook.Name(n.key).Rules(); event || n.key == "hooks" {
			f.lose(Entry, &fault{n.line, `"` + n.key + `" is given again further down, and only the last one counts`, "join the two"})
		}
	}
	f.readOptions(root)
	if hooks := root.get("hooks"); hooks.is('{') {
		for _, event := range hooks.items {
			f.readEvent(event)
		}
	}
	slices.SortStableFunc(f.Problems, func(a, b Problem) int { return a.Line - b.Line })
	return f
}

// syntaxFault explains err, which arose at the start of rest.
func syntaxFault(rest []byte, line int, err error) *fault {
	next := bytes.TrimLeft(rest, ", \t\r\n")
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return &fault{line, "the JSON ends too soon", "close every bracket and quote"}
	case bytes.HasPrefix(next, []byte("/")), bytes.HasPrefix(next, []byte("#")):
		return &fault{line + bytes.Count(rest[:len(rest)-len(next)], []byte("\n")), "JSON has no comments", "remove the comment"}
	case bytes.HasPrefix(rest, []byte(",")) && len(next) > 0 && (next[0] == '}' || next[0] == ']'):
		return &fault{line, "JSON has no trailing commas", "remove the comma"}
	}
	return &fault{line, "not valid JSON: " + err.Error(), "correct it"}
}

// lose records a fault, if there is one, and reports whether there was.
func (f *File) lose(loss Loss, x *fault) bool {
	if x != nil {
		f.Problems = append(f.Problems, Problem{Origin{f.Source, f.Path, x.line}, loss, x.message, x.fix})
	}
	return x != nil
}

func (f *File) readOptions(root *node) {
	permissions := root.get("permissions")
	f.lose(WholeFile, check(root, topFields[:]))
	if permissions.is('{') {
		f.lose(WholeFile, check(permissions, permissionFields[:]))
	}
	f.Permissions = Permissions{
		Allow:                 permissions.get("allow").strings(),
		Ask:                   permissions.get("ask").strings(),
		Deny:                  permissions.get("deny").strings(),
		DefaultMode:           permissions.get("defaultMode").str(),
		AdditionalDirectories: permissions.get("additionalDirectories").strings(),
	}
	f.Env = root.get("env").stringMap()
	f.Model = root.get("model").str()
	f.DisableAllHooks = switchOf(root.get("disableAllHooks"))
	f.AllowManagedHooksOnly = switchOf(root.get("allowManagedHooksOnly"))
	f.AllowedHTTPHookURLs = root.get("allowedHttpHookUrls").strings()
	f.HTTPHookAllowedEnvVars = root.get("httpHookAllowedEnvVars").strings()
	if plugins := root.get("enabledPlugins"); plugins.is('{') {
		f.EnabledPlugins = map[string]bool{}
		for _, p := range plugins.items {
			f.EnabledPlugins[p.key] = p.on() || p.is('[')
		}
	}
}

func switchOf(n *node) Switch {
	if !n.is('t') {
		return Switch{}
	}
	return Switch{Set: true, On: n.on(), Line: n.line}
}

func (f *File) readEvent(event *node) {
	rules, known := hook.Name(event.key).Rules()
	if !known {
		f.lose(Entry, &fault{event.line, `there is no event "` + event.key + `"`, "correct its name"})
		return
	}
	loss := Entry
	if rules.Has(hook.Gate) {
		loss = WholeFile
	}
	if !event.is('[') {
		f.lose(loss, &fault{event.line, `"` + event.key + `" is ` + kindName(event.kind), `make it an array: [{"hooks": [...]}]`})
		return
	}
	for _, group := range event.items {
		if f.lose(loss, checkGroup(group)) {
			continue
		}
		for _, n := range group.get("hooks").items {
			if !f.lose(loss, checkHandler(n)) {
				h := handlerOf(n)
				h.Origin, h.Event, h.Matcher = Origin{f.Source, f.Path, n.line}, rules.Event, group.get("matcher").str()
				f.Handlers = append(f.Handlers, h)
			}
		}
	}
}

func checkGroup(n *node) *fault {
	if !n.is('{') || n.get("hooks") == nil {
		return &fault{n.line, `the entry has no "hooks" array`, `write {"hooks": [{"type": "command", "command": "..."}]}`}
	}
	return check(n, groupFields[:])
}

func checkHandler(n *node) *fault {
	if !n.is('{') {
		return &fault{n.line, "the hook is " + kindName(n.kind), `write {"type": "command", "command": "..."}`}
	}
	if x := check(n, handlerFields[:]); x != nil {
		return x
	}
	if timeout := n.get("timeout"); timeout != nil && timeout.number() <= 0 {
		return &fault{timeout.line, `"timeout" is ` + timeout.text, "give seconds above 0, or leave it out"}
	}
	if url := n.get("url"); Type(n.get("type").text) == HTTP && !isURL(url.text) {
		return &fault{url.line, `"url" is not a URL`, "start it with http:// or https:// and a host"}
	}
	return nil
}

// isURL approximates JavaScript's URL parser, which takes any scheme but wants
// a host after http. The net/url package is too heavy for programs that start
// on every tool call.
func isURL(s string) bool {
	scheme, rest, ok := strings.Cut(strings.ToLower(strings.TrimSpace(s)), ":")
	if !ok || scheme == "" || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return false
	}
	if scheme != "http" && scheme != "https" {
		return true
	}
	host := strings.TrimLeft(rest, "/")
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	host = host[strings.LastIndexAny(host, "@]")+1:]
	name, port, _ := strings.Cut(host, ":")
	return (name != "" || strings.Contains(rest, "]")) && !strings.ContainsAny(name, " <>^|") && strings.Trim(port, "0123456789") == ""
}

func handlerOf(n *node) Handler {
	kind := n.get("type").text
	// Keys of another type of handler are unknown keys, which the client ignores.
	get := func(key string) *node {
		i := slices.IndexFunc(handlerFields[:], func(f field) bool { return f.key == key })
		if !handlerFields[i].appliesTo(kind) {
			return nil
		}
		return n.get(key)
	}
	h := Handler{
		Type:            Type(kind),
		If:              get("if").str(),
		Timeout:         get("timeout").number(),
		StatusMessage:   get("statusMessage").str(),
		Once:            get("once").on(),
		FailClosed:      get("onFailure").str() == "block",
		Command:         get("command").str(),
		Args:            get("args").strings(),
		Shell:           get("shell").str(),
		Async:           get("async").on(),
		AsyncRewake:     get("asyncRewake").on(),
		URL:             get("url").str(),
		Headers:         get("headers").stringMap(),
		AllowedEnvVars:  get("allowedEnvVars").strings(),
		Server:          get("server").str(),
		Tool:            get("tool").str(),
		Prompt:          get("prompt").str(),
		Model:           get("model").str(),
		ContinueOnBlock: get("continueOnBlock").on(),
	}
	if input := get("input"); input != nil {
		h.Input = input.raw
	}
	return h
}
