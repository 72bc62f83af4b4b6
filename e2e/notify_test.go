//go:build e2e

package e2e

import (
	"encoding/json"
	"html"
	"os/exec"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// desktop runs its arguments beside dunst on a private display and bus, and
// then writes what dunst showed to /tmp/shown.
const desktop = `#!/bin/sh -e
[ "$DISPLAY" ] || { Xvfb :7 -nolisten tcp >/dev/null 2>&1 & DISPLAY=:7 exec dbus-run-session --config-file=/tmp/bus.conf "$0" "$@"; }
await() { for i in $(seq 300); do "$@" && return; sleep 0.1; done; echo "gave up on $*" >&2; exit 1; }
up() { [ "$(dunstctl count displayed 2>/dev/null)" = "$1" ]; }
await test -S /tmp/.X11-unix/X7
dunst >/dev/null 2>&1 &
await up 0
"$@"
await up 1
dunstctl close-all
dunstctl history >/tmp/shown
`

const privateBus = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
<policy context="default"><allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/></policy></busconfig>`

func newDesktop(t *testing.T) *harness.Machine {
	t.Helper()
	for _, program := range []string{"Xvfb", "dbus-run-session", "dunst", "notify-send", "gdbus"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf("%v; install xvfb, dbus, dunst, libnotify-bin and libglib2.0-bin", err)
		}
	}
	m := harness.New(t)
	m.Write("/tmp/desktop", desktop)
	m.Write("/tmp/bus.conf", privateBus)
	m.Write("/etc/machine-id", strings.Repeat("1", 32))
	m.Write("~/.config/dunst/dunstrc", "[global]\nmarkup = full\n[urgency_normal]\ntimeout = 0\n")
	m.Mount("/etc/fonts", "/etc/fonts")
	return m
}

// shown returns the one notification as the user read it.
func shown(t *testing.T, m *harness.Machine) (title, body string) {
	t.Helper()
	var history struct {
		Data [][]struct{ Summary, Body struct{ Data string } }
	}
	if err := json.Unmarshal([]byte(m.Read("/tmp/shown")), &history); err != nil || len(history.Data[0]) != 1 {
		t.Fatalf("%s: %v", m.Read("/tmp/shown"), err)
	}
	n := history.Data[0][0]
	if strings.Contains(n.Body.Data, "<") {
		t.Errorf("markup reached the daemon: %s", n.Body.Data)
	}
	return n.Summary.Data, html.UnescapeString(n.Body.Data)
}

func TestNotificationStaysText(t *testing.T) {
	const message = `-u <b>"it's"</b> & $(touch pwned) C:\new\101 é %s`
	for _, program := range []string{"notify-send", "gdbus"} {
		t.Run(program, func(t *testing.T) {
			m := newDesktop(t)
			m.Sh("mkdir /tmp/only && ln -s $(command -v " + program + ") /tmp/only").OK()
			event, _ := json.Marshal(map[string]string{
				"hook_event_name": "Notification", "notification_type": "permission_prompt",
				"session_id": "s", "cwd": harness.Project, "message": message,
			})
			answer := m.Pipe(string(event), "/tmp/desktop", "env", "PATH=/tmp/only", harness.Bin+"/snaphook-handler").OK()
			if title, body := shown(t, m); title != "Agent in project" || body != message || answer != "" {
				t.Errorf("shown %q, %q; answered %q", title, body, answer)
			}
		})
	}
}

func TestNotifyDoesNotWaitForTheDesktop(t *testing.T) {
	m := harness.New(t)
	m.Write("/tmp/stuck/notify-send", "#!/bin/sh\ntouch /tmp/started\nexec sleep 3600\n")
	m.Path, m.Env = append(m.Path, "/tmp/stuck"), []string{"DISPLAY=:7"}
	event := `{"hook_event_name": "Notification", "notification_type": "idle_prompt", "session_id": "s", "cwd": "/tmp"}`
	answer := m.Pipe(event, "sh", "-c", "snaphook-handler 2>&1 | cat; until [ -e /tmp/started ]; do sleep 0.1; done").OK()
	if answer != "" {
		t.Errorf("the handler says %s", answer)
	}
}

// withTerminal adds /tmp/terminal, which starts Claude Code on a terminal that
// is recorded in /tmp/screen, and /tmp/await, which waits for a pattern there.
func withTerminal(m *harness.Machine) *harness.Machine {
	m.Snaphook("install").OK()
	m.Write("~/.claude.json", `{"hasCompletedOnboarding": true, "customApiKeyResponses": {"approved": ["made-up"]},
		"projects": {"`+harness.Project+`": {"hasTrustDialogAccepted": true}}}`)
	m.Write("/tmp/terminal", `#!/bin/sh
: >/tmp/screen
sleep 3600 | TERM=xterm-256color script -qfc 'claude --permission-mode default go' /tmp/screen >/dev/null 2>&1 &
`)
	m.Write("/tmp/await", `#!/bin/sh
for i in $(seq 300); do grep -qs "$1" /tmp/screen && exit; sleep 0.1; done; exit 1
`)
	return m
}

// Claude Code notifies only on a terminal, once a dialog has waited six seconds.
func TestNotifyFromClaudeCodesDialog(t *testing.T) {
	m := withTerminal(newDesktop(t))
	scenario := harness.Scenario{Turns: []harness.Turn{harness.Bash("touch new")}}
	if run := m.WithModel(scenario, "", "/tmp/desktop", "/tmp/terminal"); run.Code != 0 {
		t.Fatalf("%s\n%q", run, m.Read("/tmp/screen"))
	}
	if title, body := shown(t, m); title != "Agent in project" || !strings.Contains(body, "permission") {
		t.Errorf("shown %q, %q", title, body)
	}

	scenario.Env = []string{"SSH_TTY=/dev/pts/0"}
	if m.WithModel(scenario, "", "sh", "-c", "/tmp/terminal; /tmp/await '\x1b]9;Agent in project: '").Code != 0 {
		t.Errorf("over SSH the terminal got no sequence: %q", m.Read("/tmp/screen"))
	}
}

// After disableAllHooks no hook runs again, so this is snaphook's last word.
func TestNotifyWhenAllHooksGoOff(t *testing.T) {
	m := withTerminal(newDesktop(t))
	const disable = `/tmp/terminal; /tmp/await dunnock; sleep 2; echo '{"disableAllHooks": true}' >.claude/settings.json; `
	scenario := harness.Scenario{Turns: []harness.Turn{harness.Say("dunnock")}}
	m.Write(".claude/settings.json", "{}")
	m.WithModel(scenario, "", "/tmp/desktop", "sh", "-c", disable).OK()
	if _, body := shown(t, m); !strings.Contains(body, "now sets disableAllHooks") {
		t.Errorf("shown %q", body)
	}

	m.Write(".claude/settings.json", "{}")
	if m.WithModel(scenario, "", "sh", "-c", disable+"/tmp/await '\x1b]9;.*Hooks went off'").Code != 0 {
		t.Errorf("with no desktop the terminal got no sequence: %q", m.Read("/tmp/screen"))
	}
}
