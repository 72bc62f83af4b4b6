package agent

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/settings"
)

func TestSamplesAreTheirAgents(t *testing.T) {
	for _, a := range All {
		e := decode(t, a.Sample("ls", "/app"))
		if e.Agent != a || e.Kind != BeforeTool || e.Call.Command != "ls" || e.Call.Dir != "/app" {
			t.Errorf("%s's sample is %s's %s", a.Name, e.Agent.Name, describe(e))
		}
		if !e.Answer(Reply{Decision: Ask, Reason: "R"}).Stops() || e.Answer(Reply{Notice: `:"deny"`}).Stops() {
			t.Errorf("%s's answers are misread", a.Name)
		}
	}
}

func TestClaudeFoldersAgreeWithSettings(t *testing.T) {
	for _, moved := range []string{"", t.TempDir()} {
		t.Setenv("CLAUDE_CONFIG_DIR", moved)
		got := [2]string{Claude.Folder(settings.User, ""), Claude.Folder(settings.Managed, "")}
		if want := [2]string{settings.UserDir(), settings.ManagedDir()}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOtherSystems(t *testing.T) {
	t.Setenv("ProgramData", `D:\Data`)
	for _, c := range []struct {
		agent      *Agent
		goos, want string
	}{
		{Claude, "windows", `C:\Program Files\ClaudeCode`},
		{Gemini, "darwin", "/Library/Application Support/GeminiCli"},
		{Gemini, "windows", `D:\Data\gemini-cli`},
		{Cursor, "darwin", "/Library/Application Support/Cursor"},
		{Copilot, "windows", `D:\Data\GitHub\Copilot`},
	} {
		if got := c.agent.managed.path(c.goos); got != c.want {
			t.Errorf("%s on %s: %s, want %s", c.agent.Name, c.goos, got, c.want)
		}
	}

	windows := Target{Scope: settings.User, Handler: `C:\Program Files\snaphook\snaphook-handler.exe`, GOOS: "windows"}
	for _, a := range All {
		if a.Format.Entry == nil {
			continue
		}
		e := a.Format.Entry(a.Register(windows, Need{Event: BeforeTool})[0])
		parsed, ours := launch.Parse(e.Command, e.Args != nil)
		if !ours || parsed.Program != windows.Handler || a.Pastes && parsed.NeedsStdin || strings.Contains(e.Command, "exec") {
			t.Errorf("%s on Windows: %+v", a.Name, e)
		}
	}
}

func TestSkillEventNeedsAClientThatKnowsIt(t *testing.T) {
	for version, want := range map[Version]bool{{}: false, {2, 1, 328}: false, {2, 1, 358}: true, {3, 0, 0}: true} {
		all := Claude.Register(Target{Client: version}, Need{Event: BeforeTool})
		if got := slices.ContainsFunc(all, func(r Registration) bool { return r.Name == "PreSkillShellCommand" }); got != want {
			t.Errorf("version %v: registered is %t", version, got)
		}
	}
}

// Cursor translates the names between a matcher's bars, one by one.
func TestClaudesMatcherHoldsInCursor(t *testing.T) {
	kinds := []tool.Kind{tool.Shell, tool.PowerShell, tool.Read, tool.Search, tool.Write, tool.Edit, tool.MCP}
	names := strings.Split(Claude.Register(Target{}, Need{Event: AfterTool, Tools: kinds})[0].Matcher, "|")
	for i, name := range names {
		if parts := strings.SplitN(name, "__", 3); parts[0] == "mcp" && len(parts) == 3 {
			names[i] = "MCP:" + parts[2]
		} else if name == "Bash" {
			names[i] = "Shell"
		}
	}
	matcher := regexp.MustCompile(strings.Join(names, "|"))
	for _, name := range []string{"Shell", "Read", "Grep", "Write", "MCP:query"} {
		if !matcher.MatchString(name) {
			t.Errorf("%s does not match %s", matcher, name)
		}
	}
}

func TestIsScratch(t *testing.T) {
	home := t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	for name, want := range map[string]bool{
		"plans/a.md": true, "jobs/1/tmp/x/y": true, "plans": false, "jobs/1/state": false, "projects/tmp/x": false,
	} {
		if got := IsScratch(filepath.Join(home, name)); got != want {
			t.Errorf("%s: %t", name, got)
		}
	}
}
