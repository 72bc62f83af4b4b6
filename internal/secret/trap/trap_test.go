//go:build unix

package trap

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

// TestMain plays the handler, which leaves a file in its folder to show that it ran.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == Flag {
		_ = os.WriteFile(filepath.Join(os.Args[2], "ran"), nil, 0o600)
		_ = Mask(os.Stdin, nil)
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// run runs a command as Claude Code does, and returns its output and its exit code.
func run(t *testing.T, shell, dir, handler, command string) (string, int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "output")
	output, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	script := Script(handler, filepath.Join(dir, "always"))
	twice := script + script // as with the plugin and an installed copy
	cmd := exec.Command(shell, "-c", twice+": && eval '"+strings.ReplaceAll(command, "'", `'"'"'`)+"' && pwd >| cwd")
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "T=" + secrettest.Token()}
	cmd.Stdout = output
	cmd.Stderr = output
	_ = cmd.Run() // the exit code tells
	text, _ := os.ReadFile(path)
	return string(text), cmd.ProcessState.ExitCode()
}

func TestTrap(t *testing.T) {
	handler, _ := os.Executable()
	mask := "[snaphook-masked:github-token]\n"
	token := secrettest.Token() + "\n"
	for _, c := range []struct {
		name, command, want string
		code                int
	}{
		{"success", "echo $T", token, 0},
		{"exit 0", "echo $T; exit 0", token, 0},
		{"exit 0 in a function", "f() { echo $T; exit $1; }; f 0", token, 0},
		{"failure", "echo $T; echo $T >&2; false", mask + mask, 1},
		{"exit", "echo $T; exit 7", mask, 7},
		{"bare exit", "echo $T; (exit 4); exit", mask, 4},
		{"exit in a function", "f() { echo $T; exit 3; }; f", mask, 3},
		{"strict", "set -eu; echo $T; PATH=; cd /; exit 4", mask, 4},
		{"strict function", "set -e; f() { echo $T; false; }; f", mask, 1},
		{"own trap", "trap 'echo bye $? $T' EXIT; echo $T; exit 5", mask + "bye 5 " + mask, 5},
		{"own trap, success", "trap 'echo bye' EXIT; echo ok", "ok\nbye\n", 0},
		{"own trap that fails", "trap 'echo $T; exit 6' EXIT", mask, 6},
		{"exec", "echo $T && exec sh -c 'exit 8'", mask, 8},
		{"signal", "echo $T; kill $$; echo on", mask, -1},
		{"signal from a program", "echo $T; sh -c 'kill $PPID; sleep 0.2'; echo on", mask, -1},
		{"signal in a subshell", "(echo $T; kill $$; sleep 0.2; exit 0); exit 0", mask, -1},
		{"signal after a subshell's exit", "(exit 0); echo $T; kill $$; exit 0", mask, -1},
		{"own trap for a signal", "trap 'echo $T; exit 3' TERM; kill $$; echo on", mask, 3},
		{"subshell", "(echo $T; exit 2); echo on", token + "on\n", 0},
		{"redirected", "echo $T; { echo $T; exit 9; } >kept", mask, 9},
	} {
		for _, shell := range []string{"bash", "zsh"} {
			t.Run(shell+"/"+c.name, func(t *testing.T) {
				required := os.Getenv("CI") != "" && runtime.GOOS == "linux"
				if _, err := exec.LookPath(shell); err != nil && !required {
					t.Skip(err)
				}
				dir := t.TempDir()
				if got, code := run(t, shell, dir, handler, c.command); got != c.want || code != c.code {
					t.Errorf("exit %d: %q", code, got)
				}
				if _, err := os.Stat(filepath.Join(dir, "ran")); (err == nil) != (c.code != 0) {
					t.Errorf("the handler must run just for a failure: %v", err)
				}
				if kept, err := os.ReadFile(filepath.Join(dir, "kept")); err == nil && string(kept) != token {
					t.Errorf("the user's file holds %q", kept)
				}
				unmasked := strings.ReplaceAll(c.want, mask, token)
				if got, code := run(t, shell, dir, "/no such/handler's", c.command); got != unmasked || code != c.code {
					t.Errorf("with no handler, exit %d: %q", code, got)
				}
			})
		}
	}
}

func TestTraceShowsNoTrap(t *testing.T) {
	for _, shell := range []string{"bash", "zsh"} {
		if _, err := exec.LookPath(shell); err != nil {
			continue
		}
		if got, _ := run(t, shell, t.TempDir(), "/bin/true", "set -x; false"); strings.Contains(got, "snaphook") {
			t.Errorf("%s shows %q", shell, got)
		}
	}
}

func TestInstallKeepsOtherText(t *testing.T) {
	file := filepath.Join(t.TempDir(), "env.sh")
	if err := os.WriteFile(file, []byte("export A=1"), 0o600); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := Install(file, Script("/bin/handler", "")); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(file); string(got) != "export A=1\n"+Script("/bin/handler", "") {
		t.Errorf("got %q", got)
	}
}

func TestSuccessIsMaskedOnRequest(t *testing.T) {
	handler, _ := os.Executable()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "always"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got, code := run(t, "bash", dir, handler, "echo $T"); got != "[snaphook-masked:github-token]\n" || code != 0 {
		t.Errorf("exit %d: %q", code, got)
	}
}
