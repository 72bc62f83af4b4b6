// Package notify shows a message on the user's desktop or in their terminal, or
// hands it to their command. It travels as an argument, a variable or input, never
// as part of a script.
package notify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// MacPermission says what macOS needs. Without it, [Send] succeeds and nothing shows.
const MacPermission = "Allow notifications from Script Editor in System Settings > Notifications. " +
	"If it is not listed, run `display notification \"hello\"` in Script Editor once."

// ErrNoDesktop means that only a terminal can show the message; see [Sequence].
var ErrNoDesktop = errors.New("no desktop to notify")

const maxText = 200 // characters

// toast shows a Windows notification as PowerShell, which is a registered sender.
const toast = `$m = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ` +
	`ContentType = WindowsRuntime]; ` +
	`$x = $m::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02); ` +
	`$t = $x.GetElementsByTagName('text'); ` +
	`$null = $t.Item(0).AppendChild($x.CreateTextNode($env:SNAPHOOK_TITLE)); ` +
	`$null = $t.Item(1).AppendChild($x.CreateTextNode($env:SNAPHOOK_BODY)); ` +
	`$m::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe')` +
	`.Show([Windows.UI.Notifications.ToastNotification]::new($x))`

// Start begins to show a desktop notification and does not wait for it.
func Start(title, body string) error {
	c, err := command(runtime.GOOS, title, body)
	if err != nil {
		return err
	}
	return c.Detach()
}

// Send shows a desktop notification and waits to hear that it was taken.
func Send(ctx context.Context, title, body string) error {
	c, err := command(runtime.GOOS, title, body)
	if err != nil {
		return err
	}
	return wait(ctx, c, c.Args[0])
}

func command(goos, title, body string) (proc.Cmd, error) {
	title, body = flat(title), flat(body)
	markup := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
	c := proc.Cmd{Dir: os.TempDir()}
	switch {
	case os.Getenv("SSH_CONNECTION")+os.Getenv("SSH_TTY") != "":
		return c, fmt.Errorf("%w over SSH", ErrNoDesktop)
	case goos == "darwin":
		c.Args = []string{
			"osascript", "-e", "on run argv",
			"-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
			"--", title, body,
		}
	case goos == "windows", os.Getenv("WSL_DISTRO_NAME") != "" && installed("powershell.exe"):
		c.Args = []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", toast}
		c.Env = append(os.Environ(),
			"SNAPHOOK_TITLE="+title, "SNAPHOOK_BODY="+body, "WSLENV=SNAPHOOK_TITLE:SNAPHOOK_BODY")
	case os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "":
		return c, ErrNoDesktop
	case installed("notify-send"): // which reads C escapes in the body
		c.Args = []string{"notify-send", "--app-name=snaphook", "--", title, strings.ReplaceAll(markup, `\`, `\\`)}
	case installed("gdbus"):
		c.Args = []string{
			"gdbus", "call", "--session", "--dest=org.freedesktop.Notifications",
			"--object-path=/org/freedesktop/Notifications", "--method=org.freedesktop.Notifications.Notify", "--",
			"snaphook", "uint32 0", `""`, strconv.Quote(title), strconv.Quote(markup),
			"@as []", "@a{sv} {}", "int32 -1",
		}
	default:
		return c, fmt.Errorf("%w without notify-send; install libnotify", ErrNoDesktop)
	}
	return c, nil
}

func installed(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// Sequence returns what makes the user's terminal show the message. It ends in
// a bell, which marks the tab in a terminal that knows no notifications.
func Sequence(title, body string) string {
	title, body = strings.ReplaceAll(flat(title), ";", ","), strings.ReplaceAll(flat(body), ";", ",")
	if plain.HasPrefix(os.Getenv("TERM"), "rxvt", "foot") || os.Getenv("VTE_VERSION") != "" {
		return "\x1b]777;notify;" + title + ";" + body + "\a\a"
	}
	return "\x1b]9;" + title + ": " + body + "\a\a"
}

func flat(s string) string { return plain.Flat(s, maxText) }
