package launch

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	programs := []string{"", "/usr/bin/snaphook-handler", "/it's $a dir/snaphook-handler", `C:\O'Neil’s\snaphook-handler.exe`}
	for _, program := range programs {
		c := Command{Program: program, Label: "local", Missing: Answer{Stderr: "snaphook-handler is missing", Code: 2}}
		lines := map[string]bool{c.Sh(): false, c.PowerShell(): true, c.Piped(): false}
		if program == "" {
			program = Handler
			lines = map[string]bool{c.Sh(): false, c.PowerShell(): true, c.Portable(): false}
		}
		for line, needsStdin := range lines {
			if got, ours := Parse(line, false); !ours || got != (Parsed{program, needsStdin}) {
				t.Errorf("Parse(%s) = %+v, %t", line, got, ours)
			}
		}
	}
	for _, line := range []string{"lint", "time snaphook-handler", "snaphook-handler | tee log", "/bin/my-snaphook-handler"} {
		if _, ours := Parse(line, false); ours {
			t.Errorf("%q is taken for snaphook's own", line)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("/it's here/", "a'b")
	f.Fuzz(func(t *testing.T, folder, text string) {
		Parse(text, false)
		c := Command{Program: "/" + folder + "/" + Handler, Missing: Answer{Stderr: text}}
		if got, _ := Parse(c.Sh(), false); got.Program != c.Program && !strings.Contains(folder+text, " ] ") {
			t.Errorf("Parse(%s) = %+v", c.Sh(), got)
		}
	})
}

// Each command gets the event, on stdin or as a here-document, in each shell.
func TestShells(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	const event = `{"command":"echo '$HOME' \"\\\""}`
	home := filepath.Join(t.TempDir(), "it's a $home")
	program := filepath.Join(home, ".local", "bin", Handler)
	if err := os.MkdirAll(filepath.Dir(program), 0o700); err != nil {
		t.Fatal(err)
	}
	missing := Answer{JSON: map[string]any{"a": "it's"}, Stderr: "gone", Code: 3}
	own := Command{Program: program, Label: "label", Missing: missing}
	shared := Command{Label: "label", Missing: missing}

	check := func(want string, code int) {
		for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
			path, err := exec.LookPath(shell)
			if err != nil {
				continue
			}
			for _, line := range []string{own.Sh(), shared.Sh(), shared.Portable()} {
				for script, stdin := range map[string]string{line: event + "\n", line + " <<'EOF'\n" + event + "\nEOF": ""} {
					if shell == "fish" && stdin == "" {
						continue // it has no here-documents
					}
					cmd := exec.Command(path, "-c", script)
					cmd.Env = []string{"HOME=" + home, "PATH=" + t.TempDir()}
					cmd.Stdin = strings.NewReader(stdin)
					out, _ := cmd.CombinedOutput() // the exit code is checked
					if !bytes.Equal(out, []byte(want)) || cmd.ProcessState.ExitCode() != code {
						t.Errorf("%s -c %s\n%v: %s", shell, script, cmd.ProcessState, out)
					}
				}
			}
		}
	}
	check(`{"a":"it's"}`+"\ngone\n", 3)
	script := "#!/bin/sh\nread -r event; printf '%s %s' \"$1\" \"$event\"; exit 2\n"
	if err := os.WriteFile(program, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	check("label "+event, 2)
}
