package install

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snaphook/snaphook/settings"
)

// home gives the test an empty home, with no agent on its PATH.
func home(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"XDG_STATE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "PATH"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	return dir
}

type fataler interface {
	Fatalf(format string, args ...any)
}

func parse(t fataler, a *Agent, text string) *file {
	d, err := parseDocument([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return &file{document: d, agent: a, data: []byte(text)}
}

// roundTrip checks all that install promises of one file's text.
func roundTrip(t fataler, a *Agent, original string) {
	o := Options{Scope: settings.User, Handler: "/opt/it's here/snaphook-handler", Permissions: true}
	var r receipt
	f := parse(t, a, original)
	if f.mentionsHandler() || f.install(o, &r) != nil {
		return
	}
	installed := string(f.bytes())
	if a == &claude && settings.Parse(o.Scope, "", []byte(installed)).Ignored() != nil {
		t.Fatalf("Claude Code would ignore:\n%s", installed)
	}

	f = parse(t, a, installed)
	if got, want := len(f.hooks()), len(a.registrations(o)); got != want {
		t.Fatalf("%d entries, want %d, in:\n%s", got, want, installed)
	}
	if err := f.install(o, &r); err != nil || string(f.bytes()) != installed {
		t.Fatalf("a second install (%v) made\n%s\nof\n%s", err, f.bytes(), installed)
	}
	o.Handler = "/usr/bin/snaphook-handler"
	if err := f.install(o, &r); err != nil {
		t.Fatalf("%v", err)
	}
	if got := parse(t, a, string(f.bytes())).uninstall(r); got == nil || string(got) != original {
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
		d, err := parseDocument([]byte(text))
		if err != nil {
			return
		}
		for _, a := range Agents {
			f := &file{document: d, agent: a, data: []byte(text)}
			// Byte-order marks are for Claude Code alone to allow.
			if a == &claude && settings.Parse(settings.User, "", f.data).Ignored() == nil || a != &claude && a.validate(f) == nil {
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
		a := rapid.SampledFrom(Agents).Draw(t, "agent")
		if a == &gemini {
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
		for _, r := range a.registrations(Options{})[:3] {
			events = append(events, member(r.Event, some("[]", theirs, theirs)))
		}
		roundTrip(t, a, space()+some("{}",
			member("model", `"opus"`),
			member("hooks", some("{}", events...)),
			member("permissions", some("{}", member("deny", some("[]", `"WebFetch"`, `"Read(~/.netrc)"`)))),
		)+space())
	})
}

func TestEditsMadeSinceSurvive(t *testing.T) {
	o, r := Options{Scope: settings.User, Handler: "/bin/snaphook-handler"}, receipt{}
	f := parse(t, &claude, `{"model":"opus"}`)
	if err := f.install(o, &r); err != nil {
		t.Fatal(err)
	}
	const own = `{"type":"command","command":"tee /tmp/events | snaphook-handler"}`
	edited := strings.Replace(string(f.bytes()), `"Stop":[{"hooks":[`, `"Stop":[{"hooks":[`+own+",", 1)
	edited = strings.TrimSuffix(edited, "}") + `,"theme":"dark"}`

	want := `{"model":"opus","hooks":{"Stop":[{"hooks":[` + own + `]}]},"theme":"dark"}`
	if got := parse(t, &claude, edited).uninstall(r); string(got) != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestProgramIsRecognised(t *testing.T) {
	for _, program := range []string{"", "/usr/bin/snaphook-handler", "/it's $a dir/snaphook-handler", `C:\Users\O'Neil\snaphook-handler.exe`} {
		want := program
		if want == "" {
			want = handlerName
		}
		l := launch{program: program, label: "local", missing: answer{stderr: "snaphook-handler is missing", code: 2}}
		for _, command := range []string{l.sh(), l.powershell()} {
			if got, ours := Program(command, false); !ours || got != want {
				t.Errorf("Program(%s) = %q, %t", command, got, ours)
			}
		}
	}
	for _, command := range []string{"lint", "time snaphook-handler", "snaphook-handler | tee log", "/bin/my-snaphook-handler"} {
		if _, ours := Program(command, false); ours {
			t.Errorf("%q is taken for snaphook's own", command)
		}
	}
}

func TestOtherSystems(t *testing.T) {
	t.Setenv("ProgramData", `D:\Data`)
	for _, c := range []struct {
		agent      *Agent
		goos, want string
	}{
		{&gemini, "darwin", "/Library/Application Support/GeminiCli"},
		{&gemini, "windows", `D:\Data\gemini-cli`},
		{&cursor, "darwin", "/Library/Application Support/Cursor"},
		{&copilot, "windows", `D:\Data\GitHub\Copilot`},
	} {
		if got := c.agent.managed(c.goos); got != c.want {
			t.Errorf("%s on %s: %s, want %s", c.agent.Name, c.goos, got, c.want)
		}
	}

	o := Options{Scope: settings.User, Handler: `C:\Program Files\snaphook\snaphook-handler.exe`, goos: "windows"}
	for _, a := range Agents {
		for _, r := range a.registrations(o) {
			var e entry
			a.shape(&e, r)
			direct := e.Command == o.Handler && e.Args != nil
			if a == &claude && !direct || a != &claude && !strings.Contains(e.Command, "& '"+o.Handler+"'") {
				t.Errorf("%s %s on Windows: %+v", a.Name, r.Event, e)
			}
		}
	}
}

func TestSkillEventNeedsAClientThatKnowsIt(t *testing.T) {
	for version, want := range map[release]bool{{}: false, {2, 1, 328}: false, {2, 1, 358}: true, {3, 0, 0}: true} {
		all := claude.registrations(Options{Scope: settings.User, claude: version})
		if got := slices.ContainsFunc(all, func(r registration) bool { return r.Event == "PreSkillShellCommand" }); got != want {
			t.Errorf("version %v: registered is %t", version, got)
		}
	}
}

func TestWriteByAnotherProgramIsKept(t *testing.T) {
	path := filepath.Join(home(t), ".claude", "settings.json")
	change, err := claude.Install(Options{Scope: settings.User, Handler: "/bin/snaphook-handler"})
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
