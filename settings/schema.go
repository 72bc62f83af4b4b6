package settings

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// field is a key that the client knows, and so checks.
type field struct {
	key      string
	kind     jsontext.Kind
	of       jsontext.Kind // of the items of an array or object, if checked
	oneOf    string        // the values allowed, between spaces
	required bool
	types    string // the handler types that have the key; empty for all
}

// topFields are the keys outside "hooks" whose wrong type costs the file.
var topFields = [...]field{
	{key: "hooks", kind: '{'},
	{key: "permissions", kind: '{'},
	{key: "env", kind: '{'},
	{key: "model", kind: '"'},
	{key: "disableAllHooks", kind: 't'},
	{key: "allowManagedHooksOnly", kind: 't'},
	{key: "allowedHttpHookUrls", kind: '[', of: '"'},
	{key: "httpHookAllowedEnvVars", kind: '[', of: '"'},
	{key: "enabledPlugins", kind: '{'},
}

var permissionFields = [...]field{
	{key: "allow", kind: '['},
	{key: "ask", kind: '['},
	{key: "deny", kind: '['},
	{key: "additionalDirectories", kind: '[', of: '"'},
	{key: "defaultMode", kind: '"'},
}

var groupFields = [...]field{
	{key: "matcher", kind: '"'},
	{key: "hooks", kind: '[', required: true},
}

var handlerFields = [...]field{
	{key: "type", kind: '"', required: true, oneOf: "command http mcp_tool prompt agent"},
	{key: "if", kind: '"'},
	{key: "timeout", kind: '0'},
	{key: "statusMessage", kind: '"'},
	{key: "once", kind: 't'},
	{key: "onFailure", kind: '"', oneOf: "continue block", types: "command http mcp_tool"},
	{key: "command", kind: '"', required: true, types: "command"},
	{key: "args", kind: '[', of: '"', types: "command"},
	{key: "shell", kind: '"', oneOf: "bash powershell", types: "command"},
	{key: "async", kind: 't', types: "command"},
	{key: "asyncRewake", kind: 't', types: "command"},
	{key: "url", kind: '"', required: true, types: "http"},
	{key: "headers", kind: '{', of: '"', types: "http"},
	{key: "allowedEnvVars", kind: '[', of: '"', types: "http"},
	{key: "server", kind: '"', required: true, types: "mcp_tool"},
	{key: "tool", kind: '"', required: true, types: "mcp_tool"},
	{key: "input", kind: '{', types: "mcp_tool"},
	{key: "prompt", kind: '"', required: true, types: "prompt agent"},
	{key: "model", kind: '"', types: "prompt agent"},
	{key: "continueOnBlock", kind: 't', types: "prompt"},
}

// fault is a problem that has yet to learn its file and its cost.
type fault struct {
	line         int
	message, fix string
}

func among(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func (f field) appliesTo(handlerType string) bool {
	return f.types == "" || among(f.types, handlerType)
}

// check returns the first way in which the object n departs from fields.
func check(n *node, fields []field) *fault {
	for _, f := range fields {
		if !f.appliesTo(n.get("type").str()) {
			continue
		}
		m, name := n.get(f.key), `"`+f.key+`"`
		switch {
		case m == nil && f.required:
			return &fault{n.line, name + " is missing", "add it, as " + f.wants()}
		case m == nil:
		case m.kind != f.kind:
			return &fault{m.line, name + " is " + kindName(m.kind), "make it " + f.wants()}
		case f.oneOf != "" && !among(f.oneOf, m.text):
			return &fault{m.line, name + ` cannot be "` + m.text + `"`, "make it " + f.wants()}
		case f.of != 0:
			for _, item := range m.items {
				if item.kind != f.of {
					return &fault{item.line, name + " holds " + kindName(item.kind), "make that " + kindName(f.of)}
				}
			}
		}
	}
	return nil
}

func (f field) wants() string {
	if f.oneOf != "" {
		return "one of " + strings.ReplaceAll(f.oneOf, " ", ", ")
	}
	return kindName(f.kind)
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case '0':
		return "a number"
	case 't':
		return "true or false"
	}
	return "null"
}
