package install

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/settings"
)

// home gives the test an empty home, with no agent on its PATH.
func home(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME", "PATH"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	return dir
}

type fataler interface {
	Fatalf(format string, args ...any)
}

func parse(t fataler, a *agent.Agent, text string) *file {
	d, err := parseDocument([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return &file{document: d, agent: a, scope: settings.User, snapshot: snapshot{data: []byte(text)}}
}

// jsonAgents returns the agents whose hooks are entries in a file of the user's.
func jsonAgents() []*agent.Agent {
	return slices.DeleteFunc(slices.Clone(agent.All), func(a *agent.Agent) bool { return a.Format.Entry == nil })
}

// roundTrip checks all that install promises of one file's text.
func roundTrip(t fataler, a *agent.Agent, original string) {
	var r receipt
	f := parse(t, a, original)
	where := f.target("/opt/it's here/snaphook-handler", false)
	if f.mentionsHandler() || f.checkKeys() != nil {
		return
	}
	installed, err := f.install(where, true, &r)
	if err != nil {
		return
	}

	f = &file{agent: a, scope: settings.User, snapshot: snapshot{data: installed}}
	if err := f.parse(); err != nil {
		t.Fatalf("%s would ignore (%v):\n%s", a.Title, err, installed)
	}
	if got, want := len(f.hooks()), len(registrations(a, where)); got != want {
		t.Fatalf("%d entries, want %d, in:\n%s", got, want, installed)
	}
	if again, err := f.install(where, true, &r); err != nil || !bytes.Equal(again, installed) {
		t.Fatalf("a second install (%v) made\n%s\nof\n%s", err, again, installed)
	}
	where.Handler = "/usr/bin/snaphook-handler"
	moved, err := f.install(where, true, &r)
	if err != nil {
		t.Fatalf("%v", err)
	}
	if got := parse(t, a, string(moved)).uninstall(r); got == nil || string(got) != original {
		t.Fatalf("%s: uninstall gave %q, want %q", a.Name, got, original)
	}
}

const theirs = `{"hooks": [{"type": "command", "command": "lint"}]}`

var samples = []string{
	"", "\n", "{}", "{ }\n", "{\n}\n", bom + "{}", `{"version": 1}`, `{"version":1,"hooks":{}}`,
	`{"hooks":{"Stop":[ ]},"permissions":{"deny":[]}}`,
	"{\r\n\t\"model\": \"caf\xe9\",\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [" + theirs + "]\r\n\t}\r\n}",
	`{"hooks": {"Stop": []}, "hooks": {"PreToolUse": [` + theirs + ` ]}}`,
	`{"permissions": {"deny": ["Read(**/.env)"]}, "n": 1.50, "s": "\u00e9<"}`,
	"// top\n{\n  \"a\": 1 // one\n  /* two */\n}\n// end\n",
	"{ // nothing yet  \r\n}",
	"{\n\"a\": 1 // one\n/* two */}",
	`{"a": "//" /* http://x */ , "hooks": { /* none */ }}`,
}

func FuzzRoundTrip(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, a := range jsonAgents() {
			if f := (&file{agent: a, scope: settings.User, snapshot: snapshot{data: []byte(text)}}); f.parse() == nil {
				roundTrip(t, a, text)
			}
		}
	})
}

func TestRoundTripOfAnyLayout(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number parses
	}
	rapid.Check(t, func(t *rapid.T) {
		spaces := []string{"", " ", "\n", "\n  ", "\r\n\t", " \n\n    "}
		a := rapid.SampledFrom(jsonAgents()).Draw(t, "agent")
		if a.Format.Comments {
			spaces = append(spaces, " // note\n", "/* note */", "\n  // note \r\n  ")
		}
		space := func() string { return rapid.SampledFrom(spaces).Draw(t, "space") }
		some := func(brackets string, items ...string) string {
			var kept []string
			for _, item := range items {
				if rapid.Bool().Draw(t, "keep") {
					kept = append(kept, space()+item+space())
				}
			}
			return brackets[:1] + strings.Join(kept, ",") + space() + brackets[1:]
		}
		member := func(key, value string) string { return fmt.Sprintf("%q%s:%s%s", key, space(), space(), value) }
		var events []string
		for _, r := range registrations(a, agent.Target{})[:3] {
			events = append(events, member(r.Name, some("[]", theirs, theirs)))
		}
		roundTrip(t, a, space()+some("{}",
			member("model", `"opus"`),
			member("hooks", some("{}", events...)),
			member("permissions", some("{}", member("deny", some("[]", `"WebFetch"`, `"Read(~/.netrc)"`)))),
		)+space())
	})
}

func TestEditsMadeSinceSurvive(t *testing.T) {
	var r receipt
	f := parse(t, agent.Claude, `{"model":"opus"}`)
	if _, err := f.install(f.target("/bin/snaphook-handler", false), false, &r); err != nil {
		t.Fatal(err)
	}
	const own = `{"type":"command","command":"tee /tmp/events | snaphook-handler"}`
	edited := strings.Replace(string(f.bytes()), `"Stop":[{"hooks":[`, `"Stop":[{"hooks":[`+own+",", 1)
	edited = strings.TrimSuffix(edited, "}") + `,"theme":"dark"}`

	want := `{"model":"opus","hooks":{"Stop":[{"hooks":[` + own + `]}]},"theme":"dark"}`
	if got := parse(t, agent.Claude, edited).uninstall(r); string(got) != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestWriteByAnotherProgramIsKept(t *testing.T) {
	path := filepath.Join(home(t), ".claude", "settings.json")
	change, err := Install(agent.Claude, Options{Scope: settings.User, Handler: "/bin/snaphook-handler"})
	if err != nil {
		t.Fatal(err)
	}
	if err := replaceFile(path, []byte(`{"model": "opus"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	err = change.Apply()
	if data, _ := os.ReadFile(path); err == nil || string(data) != `{"model": "opus"}` {
		t.Errorf("error %v, and the file holds %s", err, data)
	}
}
