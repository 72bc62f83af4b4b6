// Package audit says what changed in Claude Code's settings and skills, without
// keeping or repeating a value that may be secret.
package audit

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/settings"
)

const maxFile = 1 << 20

// Facts is what one file says. An absent file says nothing.
type Facts struct {
	// Values maps a fact, such as `env PATH`, to a hash of what is left unsaid.
	Values  map[string]string `json:"values,omitempty"`
	Ignored string            `json:"ignored,omitempty"` // why the client ignores the file

	managed bool
}

// Read returns the facts of a settings file, a skill or a command.
func Read(path string) Facts {
	f := Facts{Values: map[string]string{}, managed: strings.HasPrefix(path, settings.ManagedDir())}
	data, err := state.ReadSmall(path, maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err == nil && filepath.Ext(path) == ".json":
		f.settings(path, data)
	case err == nil:
		f.skill(strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"))
	default:
		f.Ignored = err.Error()
	}
	return f
}

func (f *Facts) add(fact, hidden string) {
	fact = secret.Excerpt(fact, 300)
	f.Values[fact] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.Values[fact]+hidden)))
}

func (f *Facts) settings(path string, data []byte) {
	file := settings.Parse(settings.User, path, data)
	if p := file.Ignored(); p != nil {
		// The message could quote a value.
		f.Ignored = "line " + strconv.Itoa(p.Line) + " is not valid"
	}
	for _, h := range file.Handlers {
		f.handler(h)
	}
	p := file.Permissions
	for list, rules := range map[string][]string{"allow": p.Allow, "ask": p.Ask, "deny": p.Deny, "additionalDirectories": p.AdditionalDirectories} {
		for _, rule := range rules {
			f.add("permissions."+list+" "+rule, rule)
		}
	}
	if p.DefaultMode != "" {
		f.add("permissions.defaultMode "+p.DefaultMode, "")
	}
	for name, value := range file.Env {
		f.add("env "+name, value)
	}
	for name, on := range file.EnabledPlugins {
		if on {
			f.add("plugin "+name, "")
		}
	}
	var keys map[string]jsontext.Value
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &keys, jsontext.AllowDuplicateNames(true)) // Parse has judged it
	for key, value := range keys {
		_ = value.Canonicalize() // so that a new layout is no change
		switch kind := value.Kind(); {
		case slices.Contains([]string{"hooks", "permissions", "env", "enabledPlugins"}, key):
		case kind == 't' || kind == 'f':
			f.add(key+": "+string(value), "")
		default:
			f.add("setting "+key, string(value))
		}
	}
}

func (f *Facts) handler(h settings.Handler) {
	runs := h.String()
	if scheme, rest, ok := strings.Cut(h.URL, "://"); ok { // a webhook's path is its password
		host, _, _ := strings.Cut(strings.NewReplacer("?", "/", "#", "/").Replace(rest), "/")
		runs = scheme + "://" + host[strings.LastIndexByte(host, '@')+1:]
	}
	fact := "hook " + string(h.Event)
	if h.Matcher != "" {
		fact += "(" + h.Matcher + ")"
	}
	if h.Background() {
		fact += " async"
	}
	h.Origin = settings.Origin{}
	whole, _ := json.Marshal([]any{h, h.Headers}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // it came from JSON
	f.add(fact+" "+runs, string(whole))
}

// skill reads front matter by its lines, as the handler links no YAML parser.
func (f *Facts) skill(text string) {
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		var front, key string
		front, text, _ = strings.Cut(rest, "\n---")
		for line := range strings.Lines(front) {
			value := strings.TrimSpace(line)
			if name, after, ok := strings.Cut(line, ":"); ok && !strings.ContainsAny(line[:1], " \t-#") {
				key, value = name, after
			}
			value = strings.TrimSpace(strings.TrimPrefix(value, "- "))
			command, isCommand := strings.CutPrefix(value, "command:")
			switch {
			case value == "":
			case key == "allowed-tools":
				f.add("permissions.allow "+value, value)
			case key == "hooks" && isCommand:
				f.add("skill hook"+command, value)
			default:
				f.add("front matter "+key, value)
			}
		}
	}
	for _, rest := range strings.Split(text, "!`")[1:] {
		command, _, _ := strings.Cut(rest, "`")
		f.add("inline command "+command, command)
	}
	f.add("text", text)
}

// Changes lists how the facts differ from earlier ones, a line each.
func (f Facts) Changes(before Facts) []string {
	if f.Ignored != "" {
		if f.Ignored == before.Ignored {
			return nil
		}
		return []string{"the whole file is ignored: " + f.Ignored}
	}
	var lines []string
	if before.Ignored != "" {
		lines = append(lines, "the file is valid again")
	}
	for _, fact := range slices.Sorted(maps.Keys(before.Values)) {
		if _, kept := f.Values[fact]; !kept {
			lines = append(lines, "removed "+fact+widens(fact, "deny", "ask"))
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(f.Values)) {
		if old, was := before.Values[fact]; !was {
			lines = append(lines, "added "+fact+widens(fact, "allow", "additionalDirectories", "defaultMode bypass", "defaultMode accept", "defaultMode auto"))
		} else if old != f.Values[fact] {
			lines = append(lines, "changed "+fact)
		}
	}
	return lines
}

func widens(fact string, lists ...string) string {
	if slices.ContainsFunc(lists, func(list string) bool { return strings.HasPrefix(fact, "permissions."+list) }) {
		return " (widens permissions)"
	}
	return ""
}

// TurnsHooksOff says how the change from before does so, or is empty.
func (f Facts) TurnsHooksOff(before Facts) string {
	if f.Ignored != "" {
		if before.Ignored == "" && before.count("hook ", "") > 0 {
			return "is now ignored with all its hooks, as " + f.Ignored
		}
		return ""
	}
	// Whatever is known of before: no event reports the change that turns hooks back on.
	if f.Values["disableAllHooks: true"] != "" {
		return "now sets disableAllHooks"
	}
	if only := "allowManagedHooksOnly: true"; f.managed && f.Values[only] != "" && before.Values[only] == "" {
		return "now sets allowManagedHooksOnly"
	}
	var how string
	if lost := before.count("hook ", "") - f.count("hook ", ""); lost > 0 {
		how = fmt.Sprintf("lost %d of its hooks", lost)
	}
	if before.count("hook ", "snaphook-handler") > f.count("hook ", "snaphook-handler") || before.count("plugin snaphook", "") > f.count("plugin snaphook", "") {
		how = cmp.Or(how, "no longer runs snaphook as it did")
	}
	return how
}

func (f Facts) count(prefix, holding string) (n int) {
	for fact := range f.Values {
		if strings.HasPrefix(fact, prefix) && strings.Contains(fact, holding) {
			n++
		}
	}
	return n
}
