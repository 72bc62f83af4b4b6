package builtin

import (
	"context"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// Cursor and VS Code run commands in one shell, which stays in the folder where
// the last command left it, and they tell no hook which that is. So the session
// remembers where the guard saw each command end.

// shellDirFile holds that folder, or nothing if it is not known.
const shellDirFile = "shell-dir"

// LocateCall moves the event's call to the folder in which it really starts.
func (j *Job) LocateCall() {
	if !j.InheritsDir {
		return
	}
	dir, _ := j.State().Read(shellDirFile) // without it, the workspace is the best guess
	if len(dir) > 0 && fspath.Exists(string(dir)) {
		j.Call.Dir = string(dir)
	}
}

// noteShellDir keeps the folder in which the event has left the agent's shell.
func (j *Job) noteShellDir(ctx context.Context) {
	var dir string
	switch {
	case j.Kind == agent.AfterTool && j.LeavesDir && !j.Interrupted && j.claim(ctx).First:
		dir = j.Judge(ctx).EndDir
	case j.Kind == agent.SessionEnd && j.Agent.KeepsDir:
		dir = "" // a session that is resumed gets a new shell
	default:
		return
	}
	if noted, _ := j.State().Read(shellDirFile); string(noted) != dir {
		_ = j.State().Write(shellDirFile, []byte(dir)) // the user is told if the state folder cannot be written
	}
}
