package audit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

const (
	maxFile  = 1 << 20
	maxWords = 300
)

// Read returns the facts of a settings file, a skill or a command.
func Read(path string, redactor *secret.Redactor) Facts {
	r := reader{Facts{Values: map[string]Fact{}}, redactor}
	data, err := state.ReadSmall(path, maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return r.Facts
	case err != nil:
		r.Ignored = err.Error()
	case filepath.Ext(path) == ".json":
		r.settings(path, data)
	default:
		r.skill(strings.ReplaceAll(string(plain.Decode(data)), "\r\n", "\n"))
	}
	return r.Facts
}

// reader gathers the facts of one file.
type reader struct {
	Facts
	redactor *secret.Redactor
}

func (r *reader) add(kind Kind, words, hidden string) {
	words = r.redactor.Excerpt(words, maxWords)
	r.Values[words] = Fact{kind, fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.Values[words].Hash+hidden)))}
}

func (r *reader) settings(path string, data []byte) {
	file := settings.Parse(settings.User, path, data)
	if p := file.Ignored(); p != nil {
		// The message could quote a value.
		r.Ignored = "line " + strconv.Itoa(p.Line) + " is not valid"
	}
	for _, h := range file.Handlers {
		r.handler(h)
	}
	r.permissions(file.Permissions)
	for name, value := range file.Env {
		r.add(other, "env "+name, value)
	}
	for name, on := range file.EnabledPlugins {
		if on {
			r.add(ownPlugin.when(strings.HasPrefix(name, "snaphook@")), "plugin "+name, "")
		}
	}
	for _, member := range jsontree.Of(plain.Decode(data)).All() {
		if !plain.Listed("hooks permissions env enabledPlugins", member.Key) {
			r.setting(path, member)
		}
	}
}

// when returns k if a fact has what that takes.
func (k Kind) when(holds bool) Kind {
	if holds {
		return k
	}
	return other
}

func (r *reader) permissions(p settings.Permissions) {
	for _, list := range []struct {
		name  string
		kind  Kind
		rules []string
	}{
		{"allow", grant, p.Allow},
		{"ask", limit, p.Ask},
		{"deny", limit, p.Deny},
		{"additionalDirectories", grant, p.AdditionalDirectories},
	} {
		for _, rule := range list.rules {
			r.add(list.kind, "permissions."+list.name+" "+rule, rule)
		}
	}
	if mode := p.DefaultMode; mode != "" {
		r.add(grant.when(plain.Listed("bypassPermissions acceptEdits auto", mode)), "permissions.defaultMode "+mode, "")
	}
}

func (r *reader) setting(path string, member *jsontree.Node) {
	if !member.Is(jsontree.Bool) {
		value := jsontext.Value(member.Raw()).Clone()
		_ = value.Canonicalize() // so that a new layout is no change
		r.add(other, "setting "+member.Key, string(value))
		return
	}
	on := member.Text() == "true"
	kind := other
	switch member.Key {
	case "disableAllHooks":
		kind = allOff.when(on)
	case "allowManagedHooksOnly":
		kind = managedOnly.when(on && fspath.Holds(settings.ManagedDir(), path))
	}
	r.add(kind, member.Key+": "+member.Text(), "")
}

func (r *reader) handler(h settings.Handler) {
	kind := hook
	runs := h.String()
	if parsed, ours := launch.Parse(h.Command, h.Args != nil); ours {
		kind = ownHook
		runs = parsed.Program
	}
	if scheme, rest, ok := strings.Cut(h.URL, "://"); ok { // a webhook's path is its password
		host, _, _ := strings.Cut(strings.NewReplacer("?", "/", "#", "/").Replace(rest), "/")
		runs = scheme + "://" + host[strings.LastIndexByte(host, '@')+1:]
	}
	words := "hook " + string(h.Event)
	if h.Matcher != "" {
		words += "(" + h.Matcher + ")"
	}
	if h.Background() {
		words += " async"
	}
	h.Origin = settings.Origin{}
	r.add(kind, words+" "+runs, string(jsontree.Encode([]any{h, h.Headers})))
}

// skill reads front matter by its lines, as the handler links no YAML parser.
func (r *reader) skill(text string) {
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		var front string
		front, text, _ = strings.Cut(rest, "\n---")
		r.frontMatter(front)
	}
	for _, rest := range strings.Split(text, "!`")[1:] {
		command, _, _ := strings.Cut(rest, "`")
		r.add(other, "inline command "+command, command)
	}
	r.add(other, "text", text)
}

func (r *reader) frontMatter(text string) {
	var key string
	for line := range strings.Lines(text) {
		value := strings.TrimSpace(line)
		if name, after, ok := strings.Cut(line, ":"); ok && !strings.ContainsAny(line[:1], " \t-#") {
			key = name
			value = after
		}
		value = strings.TrimSpace(strings.TrimPrefix(value, "- "))
		command, isCommand := strings.CutPrefix(value, "command:")
		switch {
		case value == "":
			continue
		case key == "allowed-tools":
			r.add(grant, "permissions.allow "+value, value)
		case key == "hooks" && isCommand:
			r.add(other, "skill hook"+command, value)
		default:
			r.add(other, "front matter "+key, value)
		}
	}
}
