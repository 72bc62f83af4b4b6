//go:build unix

package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The programs in testdata/v1 are the examples of the first release, which people have copied.
func TestLoopRunsTheHook(t *testing.T) {
	for _, folder := range []string{".", "./testdata/v1"} {
		t.Run(folder, func(t *testing.T) { testLoop(t, folder) })
	}
}

func testLoop(t *testing.T, folder string) {
	dir := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, folder+"/loop", folder+"/nopush").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	const hooks = `{"hooks": {
		"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./nopush"}]}],
		"Stop": [{"hooks": [{"type": "command", "command": "grep -q true || exit 2"}]}]}}`
	if err := os.WriteFile(filepath.Join(dir, "settings.json"), []byte(hooks), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("./loop", "git status", "git push")
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "CLAUDE_CONFIG_DIR=" + dir, "PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	const want = `ask the user, then run: git status
tell the model: PreToolUse:Bash hook error: Ask the user to push.
tell the model: Stop hook feedback:
[grep -q true || exit 2]: No stderr output
keep working
`
	if err != nil || string(out) != want {
		t.Errorf("%v:\n%s", err, out)
	}
}
