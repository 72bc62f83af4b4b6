package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
)

var released = flag.String("released", "31175c1", "the `commit` that commands, turns and doctor are held against")

var _ = add(
	wholeTurn(100),
	wholeTurn(50_000),
	oneCommand("git status", "git status"),
	oneCommand("pipeline", pipeline),
	oneCommand("curl", "curl -s https://api.example.com/v1/items | jq .name"),
	oneCommand("grep", `cd api && grep -rn "func New" --include=*.go . | head -20`),
)

// oneCommand holds the handler's time before a shell command against the released handler's.
func oneCommand(name, command string) benchmark {
	return benchmark{name: "turn/before " + name + ", against the release", limit: 1, setup: func(w *world) job {
		before := func(w *world, handler []string) job {
			for _, kind := range []agent.Kind{agent.SessionStart, agent.Prompt} {
				opening := claude.event(w, kind, object{"source": "startup", "prompt": "Fix the failing test"})
				opening.argv = handler
				opening.run()
			}
			j := claude.before(w, command)
			j.argv = handler
			j.tutorial = false
			return j
		}
		j := before(asBuilt(w))
		j.against = new(before(asReleased(w)))
		return j
	}}
}

// asReleased returns the world with a state folder of the release's own, and the release's handler.
func asReleased(w *world) (*world, []string) {
	old := *w
	old.env = append(slices.Clone(w.env), "XDG_STATE_HOME="+filepath.Join(w.dir, "released-state"))
	return &old, installed(w, releasedProgram(w.root, "snaphook-handler"))
}

// asBuilt is [asReleased] for today's handler.
func asBuilt(w *world) (*world, []string) {
	return w, installed(w, w.program("snaphook-handler").argv[0])
}

// installed copies a program as `make install` does. The kernel caches what the linker
// wrote in pieces of any size, and that luck outweighs a small difference between two programs.
func installed(w *world, program string) []string {
	dir := must(os.MkdirTemp(w.dir, "bin"))
	w.system("cp", program, dir).run()
	return []string{filepath.Join(dir, filepath.Base(program))}
}

// wholeTurn holds the handler's total time for an ordinary turn, in a repository of
// n files, against that of the released handler in the same repository.
func wholeTurn(n int) benchmark {
	return benchmark{name: fmt.Sprintf("turn/%d files, against the release", n), limit: 1, setup: func(w *world) job {
		w.files("src", n)
		w.commit()
		w.git("update-ref", "refs/remotes/origin/main", "HEAD")
		w.files("node_modules", 1000)
		w.files("new", 5)
		w.write(".env", "PORT=3000\nAPI_TOKEN=k3Jx9QmZ7pLw2VnB8tRy\n")
		time.Sleep(time.Second) // until git trusts the times in its index
		w.git("status")

		j := ordinaryTurn(asBuilt(w))
		j.against = new(ordinaryTurn(asReleased(w)))
		return j
	}}
}

// ordinaryTurn is a prompt, twenty reads, five edits, two test runs and a stop.
func ordinaryTurn(w *world, handler []string) job {
	turns := 0
	event := func(kind agent.Kind, fields ...object) job {
		j := claude.event(w, kind, fields...)
		j.argv = handler
		return j
	}
	turn := event(agent.Prompt, object{"prompt": "Fix the failing test"})
	turn.before = func() { turns++ }

	// use adds the events of one call, whose id is the same in both and new in each turn.
	use := func(call, result object, effect func()) {
		id := fmt.Sprintf("call-%d-", len(turn.then))
		before := event(agent.BeforeTool, call, object{"tool_use_id": id})
		after := event(agent.AfterTool, call, result, object{"tool_use_id": id})
		after.before = effect
		for _, j := range []job{before, after} {
			payload := j.stdin
			j.stdin = func() []byte { return bytes.Replace(payload(), []byte(id), fmt.Append(nil, id, turns), 1) }
			turn.then = append(turn.then, j)
		}
	}
	file := func(i int) string { return fmt.Sprintf("src/d0/f%d.go", i) }
	for i := range 20 {
		read := call("Read", object{"file_path": filepath.Join(w.project, file(i))})
		use(read, object{"tool_response": object{"type": "text", "file": object{"content": source(4 * kb)}}}, nil)
	}
	for i := range 5 {
		edit := call("Edit", object{"file_path": filepath.Join(w.project, file(i)), "old_string": "p", "new_string": "q"})
		use(edit, object{"tool_response": object{"originalFile": source(4 * kb)}}, func() {
			w.write(file(i), fmt.Sprintln("package p // edit", time.Now().UnixNano()))
		})
		if i == 2 || i == 4 {
			use(call("Bash", object{"command": testRun}), claude.result("ok  \tapp\t0.01s\n"), nil)
		}
	}
	turn.then = append(turn.then, event(agent.Stop))
	event(agent.SessionStart, object{"source": "startup"}).run()
	return turn
}

// releasedProgram builds a program of the released commit, once.
func releasedProgram(root, name string) string {
	dir := filepath.Join(root, "released")
	program := filepath.Join(dir, "bin", name)
	if _, err := os.Stat(program); err == nil {
		return program
	}
	const script = `mkdir -p "$1" && git archive "$2" | tar -x -C "$1" && cd "$1" && go build -o bin/ "./cmd/$3"`
	build("sh", "-c", script, "sh", dir, *released, name)
	return program
}
