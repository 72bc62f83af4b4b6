package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/state/journal"
)

const logDir = "../.local/state/snaphook/log/"

// fillLog logs a denial, buries it under megabytes of later entries, and
// returns its id.
func fillLog(w *world, megabytes int) string {
	claude.before(w, "git push origin +main").wants(`"deny"`).run()
	first := string(must(os.ReadFile(filepath.Join(w.project, logDir, "current.jsonl"))))
	var denial journal.Entry
	check(json.NewDecoder(strings.NewReader(first)).Decode(&denial))

	entry := journal.Entry{
		Version: journal.Version, Time: denial.Time, Agent: "claude", Session: "bench", Project: w.project, Dir: w.project,
		Hook: "log", Verdict: journal.Pass, Tool: "Bash", ID: "%0" + fmt.Sprint(len(denial.ID)) + "[1]d", Command: "go test ./pkg%[1]d/...",
	}
	line := string(must(json.Marshal(entry))) + "\n"
	for i := 0; megabytes > 0; i, megabytes, first = i+1, megabytes-4, "" {
		name := denial.Time.Add(time.Duration(i)*time.Millisecond).UTC().Format("20060102T150405.000000Z") + ".jsonl"
		if megabytes <= 4 {
			name = "current.jsonl"
		}
		w.write(logDir+name, first+repeat(min(megabytes, 4)*mb/len(line), line))
	}
	return denial.ID
}

// ownHooks gives the user n hooks of their own, of which one is for Bash.
func ownHooks(w *world, n int) {
	w.write("../.claude/settings.json", `{"hooks": {"PreToolUse": [`+
		repeat(n-1, `{"matcher": "mcp__server%[1]d__.*", "hooks": [{"type": "command", "command": "echo %[1]d"}]},`+"\n")+
		`{"matcher": "Bash", "hooks": [{"type": "command", "command": "true"}]}]}}`)
}

// withHooks is a command on a machine with snaphook and n other hooks.
func withHooks(args ...string) func(*world, int) job {
	return func(w *world, n int) job {
		ownHooks(w, n)
		w.snaphook("install").run()
		return w.snaphook(args...)
	}
}

func withRules(args ...string) func(*world, int) job {
	return func(w *world, n int) job {
		w.trusted(rules(n) + "[context]\nnotes = [\"Releases are cut from main.\"]\n")
		return w.snaphook(args...)
	}
}

func withLog(args ...string) func(*world, int) job {
	return func(w *world, megabytes int) job {
		fillLog(w, megabytes)
		return w.snaphook(args...)
	}
}

func logEntry(w *world, megabytes int) job {
	return w.snaphook("log", fillLog(w, megabytes)).wants("git push")
}

func replay(w *world, n int) job {
	claude.history(w, n)
	return w.snaphook("replay")
}

func checkpoints(w *world, n int) job {
	claude.begin(w)
	for i := range n {
		w.write("notes.txt", source(100+i))
		claude.before(w, testRun).run()
	}
	return w.snaphook("checkpoints", "notes.txt").wants(testRun[:7])
}

// commandCases time each command on a small and a large input.
var commandCases = []struct {
	name  string
	limit float64
	sizes [2]int
	setup func(w *world, n int) job
}{
	{"check, %d rules", 10, [2]int{0, 50}, withRules("check", pipeline)},
	{"check, %d bytes", 10, [2]int{100, 100 * kb}, func(w *world, n int) job { return w.snaphook("check", heredoc(n)) }},
	{"rules, %d rules", 10, [2]int{0, 50}, withRules("rules")},
	{"trust, %d rules", 0, [2]int{0, 500}, withRules("trust", "--yes")},
	{"list, %d hooks", 10, [2]int{1, 100}, withHooks("list")},
	{"doctor, %d hooks", 10, [2]int{1, 100}, withHooks("doctor")},
	{"fire, %d hooks", 0, [2]int{1, 100}, withHooks("fire", "PreToolUse", "--bash", "git status")},
	{"install, %d hooks", 0, [2]int{1, 1000}, withHooks("install")},
	{"uninstall, %d hooks", 0, [2]int{1, 1000}, func(w *world, n int) job {
		j := withHooks("uninstall")(w, n).wants("removed")
		j.before = func() { w.snaphook("install").run() }
		return j
	}},
	{"test %d, against a shell loop", 0, [2]int{2, 200}, func(w *world, n int) job {
		ownHooks(w, 1)
		w.write("cases.toml", repeat(n, "[[test]]\nbash = \"echo %[1]d\"\ndecision = \"none\"\n"))
		j := w.snaphook("test", "cases.toml")
		j.against = new(w.system("sh", "-c", strings.Repeat("sh -c true; ", n)))
		return j
	}},
	{"log, %d MB", 25, [2]int{1, 20}, withLog("log")},
	{"log ID, %d MB", 25, [2]int{1, 20}, logEntry},
	{"log --summary, %d MB", 0, [2]int{1, 20}, withLog("log", "--summary")},
	{"allow, %d MB of log", 0, [2]int{1, 20}, func(w *world, n int) job { return w.snaphook("allow", fillLog(w, n)) }},
	{"replay, %d commands", 0, [2]int{20, 40_000}, replay},
	{"transcripts, %d kept", 0, [2]int{1, 100}, func(w *world, n int) job {
		claude.history(w, 200)
		for range n {
			claude.event(w, agent.SessionEnd, object{"session_id": fresh}).run()
		}
		return w.snaphook("transcripts")
	}},
	{"init, %d packages", 0, [2]int{1, 200}, func(w *world, n int) job {
		for i := range n {
			w.write(fmt.Sprintf("packages/p%d/package.json", i), `{"scripts": {"test": "vitest run"}}`)
		}
		return w.snaphook("init", "--dry-run")
	}},
	{"gate, %d changed", 0, [2]int{2, 2000}, func(w *world, n int) job {
		w.trusted("[[gate]]\nchanged = [\"**/*.go\"]\nrun = \"true\"\n")
		w.files("new", n)
		return w.snaphook("gate", "--since", "HEAD")
	}},
	{"checkpoints, %d kept", 0, [2]int{2, 200}, checkpoints},
	{"undo, %d files", 0, [2]int{2, 2000}, func(w *world, n int) job {
		w.files("new", n)
		j := w.snaphook("undo", "--yes").wants("Restored")
		j.before = func() {
			claude.begin(w)
			claude.before(w, "make clean").run()
			check(os.RemoveAll(filepath.Join(w.project, "new")))
			claude.event(w, agent.Stop).run()
		}
		return j
	}},
}

var _ = add(everyCommand()...)

func everyCommand() (all []benchmark) {
	for _, c := range commandCases {
		for _, n := range c.sizes {
			all = append(all, benchmark{name: "cli/" + fmt.Sprintf(c.name, n), limit: c.limit, setup: func(w *world) job { return c.setup(w, n) }})
		}
	}
	return append(all,
		scaling("log ID, MB", 2, logEntry), scaling("replay, commands", 4000, replay), scaling("checkpoints", 50, checkpoints))
}
