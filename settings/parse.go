package settings

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Parse reads the text of one settings file. It always returns a file: what
// the client would drop is in its Problems. The path only labels the results.
// For a plugin, skill or subagent, only the "hooks" key counts.
func Parse(source Source, path string, data []byte) *File {
	f := &File{Source: source, Path: path}
	// The client takes settings, but not a plugin's hooks, as Windows PowerShell saves them.
	if source.isLayer() && bytes.HasPrefix(data, []byte("\xff\xfe")) {
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data) // it replaces what it cannot decode
	}
	if root := f.readTree(data); root != nil {
		if source.isLayer() {
			f.readOptions(root)
		}
		f.readMisplaced(root)
		f.readHooks(root.get("hooks"))
	}
	slices.SortStableFunc(f.Problems, func(a, b Problem) int { return a.Line - b.Line })
	return f
}

// readTree returns the object in data, or nil if there is none.
func (f *File) readTree(data []byte) *node {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	var r treeReader
	root, err := r.read(data)
	if err != nil {
		f.lose(WholeFile, syntaxFault(data[r.counted:], r.line, err))
		return nil
	}
	if !root.is('{') {
		f.lose(WholeFile, fault{root.line, "the file holds " + kindName(root.kind), "make it an object"})
		return nil
	}
	for _, n := range r.shadowed {
		if _, event := hook.Name(n.key).Rules(); event || n.key == "hooks" {
			f.lose(Entry, fault{n.line, `"` + n.key + `" is given again further down, and only the last counts`, "join the two"})
		}
	}
	return root
}

// syntaxFault explains err, which arose at the start of rest.
func syntaxFault(rest []byte, line int, err error) fault {
	next := bytes.TrimLeft(rest, ", \t\r\n")
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fault{line, "the JSON ends too soon", "close every bracket and quote"}
	case bytes.HasPrefix(next, []byte("/")), bytes.HasPrefix(next, []byte("#")):
		return fault{line + bytes.Count(rest[:len(rest)-len(next)], []byte("\n")), "JSON has no comments", "remove the comment"}
	case bytes.HasPrefix(rest, []byte(",")) && len(next) > 0 && (next[0] == '}' || next[0] == ']'):
		return fault{line, "JSON has no trailing commas", "remove the comma"}
	case bytes.IndexByte(rest, 0) >= 0:
		return fault{line, "the file is not UTF-8", "save it as UTF-8"}
	}
	return fault{line, "not valid JSON: " + err.Error(), "correct it"}
}

// lose records faults, and reports whether there were any.
func (f *File) lose(loss Loss, faults ...fault) bool {
	for _, x := range faults {
		f.Problems = append(f.Problems, Problem{Origin{f.Source, f.Path, x.line}, loss, x.message, x.fix})
	}
	return len(faults) > 0
}

func (f *File) readOptions(root *node) {
	loss := WholeFile
	if f.Source == Managed { // the rest of a policy stays in force
		loss = Entry
	}
	permissions := root.get("permissions")
	f.lose(loss, slices.Concat(check(root, topFields[:]), check(permissions, permissionFields[:]),
		check(root.get("sandbox"), sandboxFields[:]), check(root.get("statusLine"), statusLineFields[:]))...)
	if n := root.get("attribution"); n != nil && !n.is('t') {
		f.lose(loss, field{kind: '{'}.check(n)...)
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
	f.AllowManagedPermissionRulesOnly = switchOf(root.get("allowManagedPermissionRulesOnly"))
	f.AllowedHTTPHookURLs = root.get("allowedHttpHookUrls").strings()
	f.HTTPHookAllowedEnvVars = root.get("httpHookAllowedEnvVars").strings()
	f.disabledServers = root.get("disabledMcpjsonServers").strings()
	f.marketplaces = root.get("extraKnownMarketplaces")
	if plugins := root.get("enabledPlugins"); plugins.is('{') {
		f.EnabledPlugins = map[string]bool{}
		for _, p := range plugins.items {
			if !p.is('[') {
				f.lose(loss, field{kind: 't'}.check(p)...)
			}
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

// readMisplaced looks for events outside "hooks".
func (f *File) readMisplaced(root *node) {
	for _, n := range root.items {
		_, event := hook.Name(n.key).Rules()
		switch {
		case plain.Listed("hooks env enabledPlugins extraKnownMarketplaces pluginConfigs skillOverrides modelOverrides mcpServers", n.key):
		case f.loseMisplacedGate(n):
		case event && len(n.items) > 0:
			f.lose(Entry, fault{n.line, `"` + n.key + `" is outside "hooks"`, `move it into "hooks"`})
		case n.is('{') && root.get("hooks") == nil && strings.EqualFold(strings.TrimSuffix(n.key, "s"), "hook"):
			f.lose(Entry, fault{n.line, `there is no key "` + n.key + `"`, `write "hooks"`})
		}
	}
}

// loseMisplacedGate reports whether n, which is no place for one, is or holds a
// [hook.Gate] event. The client will not apply a file whose guard it cannot load.
func (f *File) loseMisplacedGate(n *node) bool {
	if rules, _ := hook.Name(n.key).Rules(); rules.Has(hook.Gate) && (len(n.items) > 0 || n.is('"')) {
		return f.lose(WholeFile, fault{n.line, `"` + n.key + `" is in the wrong place`, `put it directly under the top-level "hooks"`})
	}
	return slices.ContainsFunc(n.items, f.loseMisplacedGate)
}

func (f *File) readHooks(hooks *node) {
	if hooks != nil && !hooks.is('{') {
		loss := Entry
		if slices.ContainsFunc(hooks.items, func(n *node) bool { return len(n.items) > 0 }) {
			loss = WholeFile // it may have held a guard
		}
		f.lose(loss, fault{hooks.line, `"hooks" is ` + kindName(hooks.kind), `make it an object with a key for each event`})
		return
	}
	for _, event := range hooks.all() {
		if rules, known := hook.Name(event.key).Rules(); known {
			f.readEvent(rules, event)
		} else if !f.loseMisplacedGate(event) {
			f.lose(Entry, fault{event.line, `there is no event "` + event.key + `"`, SuggestEvent(event.key)})
		}
	}
}

// SuggestEvent says what to write in place of an unknown event's name.
func SuggestEvent(name string) string {
	names := hook.Names()
	if meant := plain.Nearest(name, names); meant != "" {
		return `write "` + meant + `"`
	}
	return "use one of " + strings.Join(names, ", ")
}

func (f *File) readEvent(rules hook.Rules, event *node) {
	loss := Entry
	if rules.Has(hook.Gate) && !event.is('n') {
		loss = WholeFile
	}
	if !event.is('[') {
		f.lose(loss, fault{event.line, `"` + event.key + `" is ` + kindName(event.kind), `make it an array: [{"hooks": [...]}]`})
		return
	}
	for _, group := range event.items {
		if group.get("hooks") == nil {
			if !f.loseMisplacedGate(group) {
				f.lose(loss, fault{group.line, `the entry has no "hooks" array`, `write {"hooks": [{"type": "command", "command": "..."}]}`})
			}
			continue
		}
		if f.lose(loss, check(group, groupFields[:])...) {
			continue
		}
		f.lose(Key, strays(group, groupFields[:], handlerFields[:], `into the hook, beside "type"`)...)
		for _, n := range group.get("hooks").items {
			if f.lose(loss, checkHandler(n)...) {
				continue
			}
			f.lose(Key, strays(n, handlerFields[:], groupFields[:], `up, beside "hooks"`)...)
			h := handlerOf(n)
			h.Origin, h.Event, h.Matcher = Origin{f.Source, f.Path, n.line}, rules.Event, group.get("matcher").str()
			h.entry = group
			f.Handlers = append(f.Handlers, h)
		}
	}
}

func checkHandler(n *node) []fault {
	if !n.is('{') {
		return []fault{{n.line, "the hook is " + kindName(n.kind), `write {"type": "command", "command": "..."}`}}
	}
	faults := check(n, handlerFields[:])
	if url := n.get("url"); len(faults) == 0 && Type(n.get("type").text) == HTTP && !isURL(url.text) {
		return []fault{{url.line, `"url" is not a URL`, "start it with http:// or https:// and a host"}}
	}
	return faults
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
		if m := n.get(key); m != nil && fieldFor(handlerFields[:], key).appliesTo(kind) {
			return m
		}
		return nil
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
