package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
)

const testRun = "go test ./..."

// amongManyFiles holds a job in a repository of 50,000 files against one git status there.
func amongManyFiles(name string, limit float64, setup func(*world) job) benchmark {
	return benchmark{name: "store/" + name, limit: limit, setup: func(w *world) job {
		w.files("src", 50_000)
		w.commit()
		w.git("update-ref", "refs/remotes/origin/main", "HEAD")
		w.files("node_modules", 1000)
		w.files("new", 20)
		time.Sleep(time.Second) // until git trusts the times in its index
		w.git("status")
		claude.begin(w)
		j := setup(w)
		if j.against == nil {
			j.against = new(w.system("git", "status"))
		}
		j.tutorial = false
		return j
	}}
}

// editing returns a function that changes a file anew each time.
func editing(w *world, name string) func() {
	edits := 0
	return func() {
		edits++
		w.write(name, fmt.Sprintln("package p // edit", edits))
	}
}

// editEvent is one of the two events of an Edit that really changes its file. The
// other is sent between the runs.
func editEvent(w *world, kind agent.Kind) job {
	edits := 0
	event := func(kind agent.Kind) job {
		result := object{"tool_response": object{"originalFile": source(2 * kb)}}
		if kind == agent.BeforeTool {
			result = nil
		}
		return claude.event(w, kind, edit(w), result, object{"tool_use_id": fmt.Sprint("edit", edits)})
	}
	j := event(kind)
	j.stdin = func() []byte { return event(kind).stdin() }
	j.before = func() {
		if kind == agent.AfterTool {
			edits++
			event(agent.BeforeTool).run()
		}
		w.write("main.go", source(2*kb)+fmt.Sprintln("//", time.Now().UnixNano()))
		if kind == agent.BeforeTool {
			event(agent.AfterTool).run()
			edits++
		}
	}
	return j
}

// stopAfter is the stop of a turn with one program, in a session of n such calls.
func stopAfter(w *world, n int) job {
	claude.begin(w)
	edit := editing(w, "main.go")
	call := func() {
		edit()
		id := object{"tool_use_id": fmt.Sprint(time.Now().UnixNano())}
		command := call("Bash", object{"command": testRun})
		claude.event(w, agent.BeforeTool, command, id).run()
		claude.event(w, agent.AfterTool, command, id, claude.result("ok")).run()
	}
	for range n {
		call()
	}
	j := claude.event(w, agent.Stop)
	j.run()
	j.before = func() {
		claude.event(w, agent.Prompt, object{"prompt": "Go on"}).run()
		call()
	}
	return j
}

var _ = add(
	amongManyFiles("turn of three reads", 0.2, func(w *world) job {
		j := claude.event(w, agent.Prompt, object{"prompt": "What does this do?"})
		read := call("Read", object{"file_path": filepath.Join(w.project, "main.go")})
		for range 3 {
			j.then = append(j.then, claude.event(w, agent.BeforeTool, read))
		}
		j.then = append(j.then, claude.event(w, agent.Stop))
		return j
	}),
	amongManyFiles("before a program", 1, func(w *world) job { return claude.before(w, testRun) }),
	amongManyFiles("before a program, after an edit", 1, func(w *world) job {
		j := claude.before(w, testRun)
		j.before = editing(w, "src/d7/f700.go")
		return j
	}),
	amongManyFiles("before a program, after git add", 0, func(w *world) job {
		j := claude.before(w, testRun)
		edit := editing(w, "src/d7/f700.go")
		j.before = func() {
			edit()
			w.git("add", "src/d7/f700.go")
		}
		return j
	}),
	amongManyFiles("before a program, stale index", 1, func(w *world) job {
		// The git status to compare with has an index of its own, which it may refresh.
		index := filepath.Join(w.project, ".git", "index")
		check(os.WriteFile(index+"-fresh", must(os.ReadFile(index)), 0o600))
		w.files("src", 50_000)
		j := claude.before(w, testRun)
		j.against = new(w.system("env", "GIT_INDEX_FILE="+index+"-fresh", "git", "status"))
		return j
	}),
	benchmark{name: "store/stop, 500 checkpoints against 5", limit: 1.2, setup: func(w *world) job {
		j := stopAfter(w, 500)
		j.against = new(stopAfter(w.another(), 5))
		return j
	}},
	benchmark{name: "store/before a program, pruning due", limit: 1.5, setup: func(w *world) job {
		calls := func(w *world) job {
			w.files("new", 200)
			claude.begin(w)
			j := claude.before(w, testRun)
			j.tutorial = false
			for range 200 {
				j.run()
			}
			return j
		}
		j := calls(w)
		j.against = new(calls(w.another()))
		j.before = func() {
			time.Sleep(300 * time.Millisecond) // for the last pruning to end
			journal := must(os.OpenFile(filepath.Join(w.home, ".local/state/snaphook/checkpoints/v1/journal"), os.O_WRONLY|os.O_APPEND, 0))
			const prunedLongAgo = "\n@ %[1]d %[1]d 0 0 %[2]d 1000000000 0 named journal\n"
			must(fmt.Fprintf(journal, prunedLongAgo, must(journal.Stat()).Size(), time.Now().UnixNano()))
			check(journal.Close())
		}
		j.against.before = func() { time.Sleep(300 * time.Millisecond) }
		return j
	}},
	scaling("unsaved files", 200, func(w *world, n int) job {
		w.files("new", n)
		return claude.before(w, testRun)
	}),
	scaling("bytes of a changed file", 2*mb, func(w *world, n int) job {
		content := source(n)
		j := claude.before(w, testRun)
		j.before = func() { w.write("data.bin", time.Now().String()+content) }
		return j
	}),
)
