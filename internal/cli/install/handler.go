package install

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

// FindHandler returns the path to register for the handler that came with this
// program. Package managers keep each version in a folder of its own and link
// to it, so a link that people use is preferred: it outlasts an upgrade.
func FindHandler() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	sibling, err := exec.LookPath(filepath.Join(filepath.Dir(target(self)), handlerName))
	if err != nil {
		if sibling, err = exec.LookPath(handlerName); err != nil {
			return "", fmt.Errorf("%s is neither beside %s nor on the PATH; put both programs in one folder, as `make install` does", handlerName, self)
		}
	}
	want, err := os.Stat(sibling)
	if err != nil {
		return "", err
	}
	started, _ := exec.LookPath(os.Args[0])
	for _, dir := range append([]string{filepath.Dir(started)}, filepath.SplitList(os.Getenv("PATH"))...) {
		path, _ := filepath.Abs(filepath.Join(dir, filepath.Base(sibling)))
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return path, nil
		}
	}
	return sibling, nil
}

// Sample is the command that [Try] puts to the handler. It is never run.
const Sample = "rm -rf ~/"

// Try returns the reason that the handler gives for stopping [Sample], or "" if
// it lets it pass. It is an error if the handler does not run. The trial stores
// nothing.
func Try(ctx context.Context, handler string) (reason string, err error) {
	if handler, err = filepath.Abs(handler); err != nil {
		return "", err
	}
	// No project's rules hold at the root, and nothing can be stored below a file.
	dir := filepath.VolumeName(handler) + string(filepath.Separator)
	env := append(os.Environ(), "XDG_STATE_HOME="+handler, "TMPDIR="+handler, "TMP="+handler)
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "install", "tool_use_id": "install", "cwd": dir,
		"tool_name": "Bash", "tool_input": map[string]string{"command": Sample},
	})
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	out, err := proc.Cmd{Args: []string{handler}, Dir: dir, Stdin: event, Env: env}.Run(ctx)
	if err == nil && out.Code != 0 {
		err = fmt.Errorf("exit status %d: %s", out.Code, bytes.TrimSpace(out.Stderr))
	}
	if err != nil {
		return "", fmt.Errorf("%s does not run: %w", handler, err)
	}
	var reply struct {
		Output struct {
			Reason string `json:"permissionDecisionReason"`
		} `json:"hookSpecificOutput"`
	}
	_ = json.Unmarshal(out.Stdout, &reply) // any other answer lets the call pass
	return reply.Output.Reason, nil
}
