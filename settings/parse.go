package settings

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Parse reads the text of one settings file. It always returns a file: what
// the client would drop is in its Problems. The path only labels the results.
// For a plugin, skill or subagent, only the "hooks" key counts.
func Parse(source Source, path string, data []byte) *File {
	f := &File{Source: source, Path: path}
	// The client takes settings, but not a plugin's hooks, as Windows PowerShell saves them.
	if source.isLayer() && bytes.HasPrefix(data, []byte("\xff\xfe")) {
		data, _ = unicode.UTF16(unicode.LittleEndian,
			unicode.UseBOM).NewDecoder().Bytes(data) // it replaces what it cannot decode
	}
	if root := f.readTree(data); root != nil {
		if source.isLayer() {
			f.readOptions(root)
		} else if source == Plugin {
			f.lose(WholeFile, jsontree.Check(root, hookFileFields)...)
		}
		f.readMisplaced(root)
		f.readHooks(root.Get("hooks"))
	}
	slices.SortStableFunc(f.Problems, func(a, b Problem) int { return a.Line - b.Line })
	return f
}

// readTree returns the object in data, or nil if there is none.
func (f *File) readTree(data []byte) *jsontree.Node {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	root, err := jsontree.Parse(data)
	if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
		f.lose(WholeFile, syntaxFault(data[syntax.Offset:], syntax.Line, err))
		return nil
	}
	if !root.Is(jsontree.Object) {
		f.lose(WholeFile, fault(root.Line, "the file holds "+root.Kind.String(), "make it an object"))
		return nil
	}
	for _, n := range shadowed(root) {
		if isEvent(n) || n.Key == "hooks" {
			f.lose(Entry, fault(n.Line, `"`+n.Key+`" is given again further down, and only the last counts`,
				"join the two"))
		}
	}
	return root
}

// shadowed returns the members of the top object and of its "hooks" that a
// later one of the same name replaced.
func shadowed(root *jsontree.Node) []*jsontree.Node {
	if hooks := root.Get("hooks"); hooks != nil {
		return slices.Concat(root.Shadowed, hooks.Shadowed)
	}
	return root.Shadowed
}

// syntaxFault explains err, which arose at the start of rest.
func syntaxFault(rest []byte, line int, err error) jsontree.Mismatch {
	next := bytes.TrimLeft(rest, ", \t\r\n")
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fault(line, "the JSON ends too soon", "close every bracket and quote")
	case bytes.HasPrefix(next, []byte("/")), bytes.HasPrefix(next, []byte("#")):
		return fault(line+bytes.Count(rest[:len(rest)-len(next)], []byte("\n")), "JSON has no comments",
			"remove the comment")
	case bytes.HasPrefix(rest, []byte(",")) && len(next) > 0 && (next[0] == '}' || next[0] == ']'):
		return fault(line, "JSON has no trailing commas", "remove the comma")
	case bytes.IndexByte(rest, 0) >= 0:
		return fault(line, "the file is not UTF-8", "save it as UTF-8")
	}
	return fault(line, "not valid JSON: "+err.Error(), "correct it")
}

// lose records faults, and reports whether there were any.
func (f *File) lose(loss Loss, faults ...jsontree.Mismatch) bool {
	for _, x := range faults {
		f.Problems = append(f.Problems, Problem{Origin{f.Source, f.Path, x.Line}, loss, x.Problem, x.Fix})
	}
	return len(faults) > 0
}

func (f *File) readOptions(root *jsontree.Node) {
	loss := WholeFile
	if f.Source == Managed { // the rest of a policy stays in force
		loss = Entry
	}
	permissions := root.Get("permissions")
	f.lose(loss, jsontree.Check(root, topFields)...)
	f.Permissions = Permissions{
		Allow:                 permissions.Get("allow").Strings(),
		Ask:                   permissions.Get("ask").Strings(),
		Deny:                  permissions.Get("deny").Strings(),
		DefaultMode:           permissions.Get("defaultMode").Text(),
		AdditionalDirectories: permissions.Get("additionalDirectories").Strings(),
	}
	f.Env = root.Get("env").StringMap()
	f.Model = root.Get("model").Text()
	f.DisableAllHooks = switchOf(root.Get("disableAllHooks"))
	f.AllowManagedHooksOnly = switchOf(root.Get("allowManagedHooksOnly"))
	f.AllowManagedPermissionRulesOnly = switchOf(root.Get("allowManagedPermissionRulesOnly"))
	f.AllowedHTTPHookURLs = root.Get("allowedHttpHookUrls").Strings()
	f.HTTPHookAllowedEnvVars = root.Get("httpHookAllowedEnvVars").Strings()
	f.disabledServers = root.Get("disabledMcpjsonServers").Strings()
	f.marketplaces = root.Get("extraKnownMarketplaces")
	if plugins := root.Get("enabledPlugins"); plugins.Is(jsontree.Object) {
		f.EnabledPlugins = map[string]bool{}
		for _, p := range plugins.Items {
			f.EnabledPlugins[p.Key] = p.True() || p.Is(jsontree.Array)
		}
	}
}

func switchOf(n *jsontree.Node) Switch {
	if !n.Is(jsontree.Bool) {
		return Switch{}
	}
	return Switch{Set: true, On: n.True(), Line: n.Line}
}

func isEvent(n *jsontree.Node) bool {
	_, known := hook.Name(n.Key).Rules()
	return known
}

// readMisplaced looks for events outside "hooks".
func (f *File) readMisplaced(root *jsontree.Node) {
	for _, n := range root.Items {
		switch {
		case plain.Listed("hooks env enabledPlugins extraKnownMarketplaces pluginConfigs skillOverrides "+
			"modelOverrides mcpServers", n.Key):
		case f.loseMisplacedGate(n):
		case isEvent(n) && len(n.Items) > 0:
			f.lose(Entry, fault(n.Line, `"`+n.Key+`" is outside "hooks"`, `move it into "hooks"`))
		case slices.ContainsFunc(n.Get("hooks").All(), isEvent):
			f.lose(Entry, fault(n.Get("hooks").Line, `"hooks" is inside "`+n.Key+`"`, "move it to the top level"))
		case n.Is(jsontree.Object) && root.Get("hooks") == nil &&
			strings.EqualFold(strings.TrimSuffix(n.Key, "s"), "hook"):
			f.lose(Entry, fault(n.Line, `there is no key "`+n.Key+`"`, `write "hooks"`))
		}
	}
}

// loseMisplacedGate reports whether n, which is no place for one, is or holds a
// [hook.Gate] event. The client will not apply a file whose guard it cannot load.
func (f *File) loseMisplacedGate(n *jsontree.Node) bool {
	if rules, _ := hook.Name(n.Key).Rules(); rules.Has(hook.Gate) && (len(n.Items) > 0 || n.Is(jsontree.String)) {
		return f.lose(WholeFile, fault(n.Line, `"`+n.Key+`" is in the wrong place`,
			`put it directly under the top-level "hooks"`))
	}
	return slices.ContainsFunc(n.Items, f.loseMisplacedGate)
}

func (f *File) readHooks(hooks *jsontree.Node) {
	if hooks != nil && !hooks.Is(jsontree.Object) {
		loss := Entry
		if slices.ContainsFunc(hooks.Items, func(n *jsontree.Node) bool { return len(n.Items) > 0 }) {
			loss = WholeFile // it may have held a guard
		}
		f.lose(loss, fault(hooks.Line, `"hooks" is `+hooks.Kind.String(),
			`make it an object with a key for each event`))
		return
	}
	for _, event := range hooks.All() {
		if rules, known := hook.Name(event.Key).Rules(); known {
			f.readEvent(rules, event)
		} else if !f.loseMisplacedGate(event) {
			f.lose(Entry, fault(event.Line, `there is no event "`+event.Key+`"`, SuggestEvent(event.Key)))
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

func (f *File) readEvent(rules hook.Rules, event *jsontree.Node) {
	loss := Entry
	if rules.Has(hook.Gate) && !event.Is(jsontree.Null) {
		loss = WholeFile
	}
	if !event.Is(jsontree.Array) {
		f.lose(loss, fault(event.Line, `"`+event.Key+`" is `+event.Kind.String(),
			`make it an array: [{"hooks": [...]}]`))
		return
	}
	f.Handlers = slices.Grow(f.Handlers, len(event.Items))
	for _, group := range event.Items {
		if group.Get("hooks") == nil {
			if !f.loseMisplacedGate(group) {
				f.lose(loss, fault(group.Line, `the entry has no "hooks" array`,
					`write {"hooks": [{"type": "command", "command": "..."}]}`))
			}
			continue
		}
		if f.lose(loss, jsontree.Check(group, groupFields)...) {
			continue
		}
		f.lose(Key, strays(group, groupFields, handlerFields, `into the hook, beside "type"`)...)
		for _, n := range group.Get("hooks").Items {
			if f.lose(loss, checkHandler(n)...) {
				continue
			}
			f.lose(Key, strays(n, handlerFields, groupFields, `up, beside "hooks"`)...)
			h := handlerOf(n)
			h.Origin = Origin{f.Source, f.Path, n.Line}
			h.Event = rules.Event
			h.Matcher = group.Get("matcher").Text()
			h.entry = group
			f.Handlers = append(f.Handlers, h)
		}
	}
}

func checkHandler(n *jsontree.Node) []jsontree.Mismatch {
	if !n.Is(jsontree.Object) {
		return []jsontree.Mismatch{fault(n.Line, "the hook is "+n.Kind.String(),
			`write {"type": "command", "command": "..."}`)}
	}
	return jsontree.Check(n, handlerFields)
}

func handlerOf(n *jsontree.Node) Handler {
	// Keys of another type of handler are unknown keys, which the client ignores.
	get := func(key string) *jsontree.Node {
		if m := n.Get(key); m != nil && jsontree.Find(handlerFields, key).Applies(n) {
			return m
		}
		return nil
	}
	return Handler{
		Type:            Type(n.Get("type").Text()),
		If:              get("if").Text(),
		Timeout:         get("timeout").Number(),
		StatusMessage:   get("statusMessage").Text(),
		Once:            get("once").True(),
		FailClosed:      get("onFailure").Text() == "block",
		Command:         get("command").Text(),
		Args:            get("args").Strings(),
		Shell:           get("shell").Text(),
		Async:           get("async").True(),
		AsyncRewake:     get("asyncRewake").True(),
		RewakeMessage:   get("rewakeMessage").Text(),
		RewakeSummary:   get("rewakeSummary").Text(),
		URL:             get("url").Text(),
		Headers:         get("headers").StringMap(),
		AllowedEnvVars:  get("allowedEnvVars").Strings(),
		Server:          get("server").Text(),
		Tool:            get("tool").Text(),
		Input:           get("input").Raw(),
		Prompt:          get("prompt").Text(),
		Model:           get("model").Text(),
		ContinueOnBlock: get("continueOnBlock").True(),
	}
}
