package settings_test

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/settings"
)

func under(event, handler string) string {
	return "{\"hooks\": {\n\"" + event + "\": [\n{\"hooks\": [\n" + handler + ",\n{\"type\": \"command\", \"command\": \"ok\"}]}]}}"
}

func TestParseProblems(t *testing.T) {
	for _, c := range []struct {
		text     string
		loses    settings.Loss
		line     int
		message  string
		handlers int
	}{
		{"{\n\"a\": 1,\n// note\n\"b\": 2}", settings.WholeFile, 3, "comments", 0},
		{"{\n\"a\": [1,\n]}", settings.WholeFile, 2, "trailing comma", 0},
		{"{\r\n\"a\": 1,\r\n}", settings.WholeFile, 2, "trailing comma", 0},
		{"{\n\"a\": 1\n\"b\": 2}", settings.WholeFile, 3, "not valid JSON", 0},
		{"{\n\"a\": {", settings.WholeFile, 2, "too soon", 0},
		{"{}\n{}", settings.WholeFile, 2, "after the closing", 0},
		{"[]", settings.WholeFile, 1, "an array", 0},
		{"{\n\"disableAllHooks\": \"yes\"}", settings.WholeFile, 2, "is a string", 0},
		{under("PreToolUse", `{"type": "command"}`), settings.WholeFile, 4, `"command" is missing`, 1},
		{under("Stop", `{"type": "command"}`), settings.Entry, 4, `"command" is missing`, 1},
		{under("Stop", `{"type": "shell", "command": "x"}`), settings.Entry, 4, `cannot be "shell"`, 1},
		{under("Stop", `{"type": "command", "command": "x", "timeout": 0}`), settings.Entry, 4, "timeout", 1},
		{under("Stop", `{"type": "http", "url": "example.com/x"}`), settings.Entry, 4, "URL", 1},
		{under("PreTooluse", `{"type": "command", "command": "x"}`), settings.Entry, 2, "no event", 0},
		{"{\"hooks\": {\n\"Stop\": [],\n\"Stop\": []}}", settings.Entry, 2, "given again", 0},
	} {
		f := settings.Parse(settings.User, "s.json", []byte(c.text))
		if len(f.Problems) != 1 {
			t.Errorf("%q: problems %v, want one", c.text, f.Problems)
			continue
		}
		if p := f.Problems[0]; p.Loses != c.loses || p.Line != c.line || !strings.Contains(p.Message, c.message) || len(f.Handlers) != c.handlers {
			t.Errorf("%q: %v (loses %s, %d handlers), want line %d, %q (loses %s, %d handlers)",
				c.text, p, p.Loses, len(f.Handlers), c.line, c.message, c.loses, c.handlers)
		}
	}
}

func TestParseHandlers(t *testing.T) {
	text := "\ufeff" + under("PreToolUse", `{"type": "command", "command": "a", "args": [], "onFailure": "block", "url": 1, "x": 2}`)
	f := settings.Parse(settings.Project, "s.json", []byte(text))
	if len(f.Problems) != 0 || len(f.Handlers) != 2 {
		t.Fatalf("problems %v, handlers %v", f.Problems, f.Handlers)
	}
	if h := f.Handlers[0]; h.Origin.String() != "s.json:4" || h.Args == nil || !h.FailClosed || h.URL != "" {
		t.Errorf("got %#v", h)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(under("PreToolUse", `{"type": "mcp_tool", "server": "s", "tool": "t", "input": {"a": [1, null]}}`))
	f.Add(under("Stop", `{"type": "http", "url": "http://[::1]:80/x", "headers": {"a": "b"}}`))
	f.Fuzz(func(t *testing.T, text string) {
		for _, p := range settings.Parse(settings.User, "s.json", []byte(text)).Problems {
			if p.Line < 1 || p.Line > 1+strings.Count(text, "\n") || p.Fix == "" {
				t.Errorf("bad problem %#v", p)
			}
		}
	})
}
