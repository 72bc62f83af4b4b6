package main

import (
	"os"
	"path/filepath"

	"github.com/snaphook/snaphook/internal/agent"
)

// afterProgram is the end of a program that does something to a folder of n unsaved files.
func afterProgram(w *world, n int, act func(dir string)) job {
	command := call("Bash", object{"command": "make tidy"})
	id := object{"tool_use_id": "tidy"}
	j := claude.event(w, agent.AfterTool, command, id, claude.result("ok")).wants("")
	j.before = func() {
		check(os.RemoveAll(filepath.Join(w.project, "moved")))
		check(os.RemoveAll(filepath.Join(w.home, ".local/state/snaphook/sessions")))
		w.files("new", n)
		claude.event(w, agent.BeforeTool, command, id).run()
		act(filepath.Join(w.project, "new"))
	}
	return j
}

var _ = add(
	claude.ordinary("before git status, with a gate", func(w *world) job {
		w.write(".snaphook.toml", "[[gate]]\nchanged = [\"*.go\"]\nalso = [\"CHANGELOG.md\"]\n")
		return claude.before(w, "git status")
	}),
	scaling("files that a program leaves", 200, func(w *world, n int) job { return afterProgram(w, n, func(string) {}) }),
	scaling("files that a program deletes", 200, func(w *world, n int) job {
		return afterProgram(w, n, func(dir string) { check(os.RemoveAll(dir)) }).wants("destroyed unsaved work")
	}),
	scaling("files that a program moves", 200, func(w *world, n int) job {
		return afterProgram(w, n, func(dir string) { check(os.Rename(dir, filepath.Join(w.project, "moved"))) })
	}),
)
