//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDebuggingGuide follows the guide: it saves each block that has a title,
// and compares each command's output, in which "..." stands for anything.
func TestDebuggingGuide(t *testing.T) {
	guide, err := os.ReadFile("../../docs/debugging.md")
	if err != nil {
		t.Fatal(err)
	}
	home, commands := t.TempDir(), 0
	dir := filepath.Join(home, "app")
	if err := os.MkdirAll(filepath.Join(dir, ".claude"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?ms)^```\\w+(?: title=(\\S+))?\n(.*?)^```").FindAllStringSubmatch(string(guide), -1) {
		if file := block[1]; file != "" {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(block[2]), 0o600); err != nil {
				t.Fatal(err)
			}
			continue
		}
		session, hasOutput := strings.CutPrefix(block[2], "$ ")
		if !hasOutput {
			continue
		}
		line, shown, _ := strings.Cut(session, "\n")
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = dir
		// Without GOCOVERDIR, a program that is built for coverage prints a warning.
		cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GOCOVERDIR=" + t.TempDir()}
		out, _ := cmd.CombinedOutput() // some are meant to fail
		if !regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`, ".*") + `$`).Match(out) {
			t.Errorf("$ %s\n%s\nThe guide shows:\n%s", line, out, shown)
		}
		commands++
	}
	if commands == 0 {
		t.Error("found no commands in the guide")
	}
}
