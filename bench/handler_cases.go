package main

import (
	"fmt"
	"path/filepath"

	"github.com/snaphook/snaphook/internal/agent"
)

const (
	kb = 1000
	mb = 1000 * kb

	pipeline = `git log --oneline -50 | grep -i "fix" | awk '{print $1}' | head -5`
)

// inTurn is a benchmark of an event in the middle of a turn.
func (s speaker) inTurn(name string, limit float64, setup func(*world) job) benchmark {
	return benchmark{name: s.Name + "/" + name, limit: limit, setup: func(w *world) job {
		s.begin(w)
		return setup(w)
	}}
}

// ordinary is a benchmark of an everyday tool call.
func (s speaker) ordinary(name string, setup func(*world) job) benchmark {
	b := s.inTurn(name, 1.8, setup)
	b.maxMB = 8
	return b
}

func heredoc(size int) string { return "cat > new.go <<'EOF'\n" + source(size) + "EOF" }

func rules(n int) string {
	return repeat(n, "[[rule]]\ncommand = \"tool%[1]d publish\"\nverdict = \"deny\"\nmessage = \"Releases of part %[1]d are cut by CI.\"\n\n")
}

func edit(w *world) object {
	return call("Edit", object{"file_path": filepath.Join(w.project, "main.go"), "old_string": "Größe1(", "new_string": "Size1("})
}

var _ = add(
	claude.ordinary("before pipeline", func(w *world) job { return claude.before(w, pipeline) }),
	claude.ordinary("before Edit", func(w *world) job { return editEvent(w, agent.BeforeTool) }),
	claude.ordinary("after Edit", func(w *world) job { return editEvent(w, agent.AfterTool) }),
	claude.ordinary("before Read", func(w *world) job {
		return claude.event(w, agent.BeforeTool, call("Read", object{"file_path": filepath.Join(w.project, "main.go")}))
	}),
	claude.ordinary("after failure", func(w *world) job {
		return claude.event(w, agent.AfterTool, call("Bash", object{"command": "ls api"}),
			object{"hook_event_name": "PostToolUseFailure", "error": "Exit code 2\nls: cannot access 'api'"})
	}),
	claude.ordinary("before skill command", func(w *world) job {
		return claude.event(w, agent.BeforeTool, call("Bash", object{"command": "git status"}), object{"hook_event_name": "PreSkillShellCommand"})
	}),
	claude.inTurn("before pipeline, 50 rules", 2, func(w *world) job {
		w.write(".snaphook.toml", rules(50))
		return claude.before(w, pipeline)
	}),
	claude.inTurn("before go test, with a checkpoint", 0, func(w *world) job { return claude.before(w, "go test ./... 2>&1 | tail -20") }),
	claude.inTurn("before denied command", 0, func(w *world) job { return claude.before(w, "git push origin +main").wants(`"deny"`) }),
	claude.inTurn("before reset of unsaved work", 0, func(w *world) job {
		w.write("main.go", source(3*kb))
		return claude.before(w, "git checkout -- .").wants(`"ask"`)
	}),
	claude.inTurn("before 100 KB heredoc", 4, func(w *world) job { return claude.before(w, heredoc(100*kb)) }),

	scaling("command bytes", 100*kb, func(w *world, n int) job { return claude.before(w, heredoc(n)) }),
	scaling("arguments", 1000, func(w *world, n int) job { return claude.before(w, "wc -l"+repeat(n, " src/file%[1]d.go")) }),
	scaling("statements", 200, func(w *world, n int) job {
		return claude.before(w, repeat(n, "f=file%[1]d.go; grep -n \"TODO\" $f | head -3\n"))
	}),
	scaling("rules", 50, func(w *world, n int) job {
		w.write(".snaphook.toml", rules(n))
		return claude.before(w, pipeline)
	}),
	scaling("backup, commands", 4000, func(w *world, n int) job { return claude.backup(w, agent.SessionEnd, n) }),
)

// backup is an event that keeps a transcript of n commands, which has grown
// since the last run.
func (s speaker) backup(w *world, kind agent.Kind, n int) job {
	j := s.event(w, kind, object{"trigger": "manual", "reason": "other"})
	j.before = func() {
		n++
		s.history(w, n)
	}
	return j
}

var _ = add(everyEvent()...)

// everyEvent times each event of each agent, on a small and a large input.
func everyEvent() (all []benchmark) {
	for _, s := range speakers {
		all = append(all,
			s.ordinary("before git status", func(w *world) job { return s.before(w, "git status") }),
			s.ordinary("after git status", func(w *world) job { return s.after(w, "git status", "On branch main\nnothing to commit\n") }),
			s.ordinary("before write", func(w *world) job { return s.writing(w, agent.BeforeTool, source(2*kb)) }),
			s.ordinary("after write", func(w *world) job { return s.writing(w, agent.AfterTool, source(2*kb)) }),
			s.inTurn("before 1 MB heredoc", 16, func(w *world) job { return s.before(w, heredoc(mb)) }),
			s.inTurn("before 1 MB write", 8, func(w *world) job { return s.writing(w, agent.BeforeTool, source(mb)) }),
			s.inTurn("after 1 MB of output", 0, func(w *world) job { return s.after(w, "cat main.go", source(mb)) }),
		)
		for _, e := range otherEvents {
			if !s.Sends(e.kind) {
				continue
			}
			for _, n := range e.sizes {
				all = append(all, s.inTurn(fmt.Sprintf(e.name, n), 0, func(w *world) job { return e.setup(s, w, n) }))
			}
		}
	}
	return all
}

// withUnsaved is an event in a project with n unsaved files.
func withUnsaved(kind agent.Kind, fields object) func(speaker, *world, int) job {
	return func(s speaker, w *world, n int) job {
		w.files("new", n)
		return s.event(w, kind, fields)
	}
}

var otherEvents = []struct {
	name  string
	kind  agent.Kind
	sizes [2]int
	setup func(s speaker, w *world, n int) job
}{
	{"start, %d unsaved", agent.SessionStart, [2]int{2, 2000}, withUnsaved(agent.SessionStart, object{"source": "startup", "session_id": fresh})},
	{"prompt, %d bytes", agent.Prompt, [2]int{100, mb}, func(s speaker, w *world, n int) job {
		return s.event(w, agent.Prompt, object{"prompt": source(n)})
	}},
	{"notification, %d bytes", agent.Notification, [2]int{40, 100 * kb}, func(s speaker, w *world, n int) job {
		return s.event(w, agent.Notification, object{"notification_type": "permission_prompt", "message": source(n)})
	}},
	{"stop, %d unsaved", agent.Stop, [2]int{2, 2000}, withUnsaved(agent.Stop, nil)},
	{"subagent stop, %d unsaved", agent.SubagentStop, [2]int{2, 2000}, withUnsaved(agent.SubagentStop, object{"agent_id": fresh, "agent_type": "general"})},
	{"config change, %d rules", agent.ConfigChange, [2]int{5, 2000}, func(s speaker, w *world, n int) job {
		const file = ".claude/settings.local.json"
		j := s.event(w, agent.ConfigChange, object{"source": "local_settings", "file_path": filepath.Join(w.project, file)})
		runs := 0
		j.before = func() {
			runs++
			w.write(file, fmt.Sprintf(`{"permissions": {"allow": [%s"Bash(new%d)"]}}`, repeat(n, `"Bash(tool%[1]d *)", `), runs))
		}
		return j
	}},
	{"compact, %d commands", agent.BeforeCompact, [2]int{20, 8000}, func(s speaker, w *world, n int) job { return s.backup(w, agent.BeforeCompact, n) }},
	{"end, %d commands", agent.SessionEnd, [2]int{20, 8000}, func(s speaker, w *world, n int) job { return s.backup(w, agent.SessionEnd, n) }},
}
