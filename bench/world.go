package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// world is a throw-away home with a small git project in it.
type world struct {
	root               string // holds the programs, and every world
	dir, home, project string
	env                []string
	others             []*world
}

func newWorld(root string) *world {
	w := &world{root: root, dir: must(os.MkdirTemp(root, "world"))}
	w.home = filepath.Join(w.dir, "home")
	w.project = filepath.Join(w.home, "app")
	w.env = []string{
		"HOME=" + w.home, "PATH=" + filepath.Join(root, "bin") + ":" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"SHELL=/bin/bash",
		"SSH_CONNECTION=bench", // so that notifications stay off the desktop
	}
	w.write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n")
	w.write(".gitignore", "node_modules/\n.env\n")
	w.write("go.mod", "module app\n")
	w.write("main.go", source(2000))
	w.git("init", "-q")
	w.commit()
	return w
}

// another returns a second world that lasts as long as this one.
func (w *world) another() *world {
	w.others = append(w.others, newWorld(w.root))
	return w.others[len(w.others)-1]
}

func (w *world) remove() {
	for _, w := range append(w.others, w) {
		check(os.RemoveAll(w.dir))
	}
}

// write creates a file, named from the project.
func (w *world) write(name, content string) {
	path := filepath.Join(w.project, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(content), 0o600))
}

// files creates n small files under dir, a hundred to a folder.
func (w *world) files(dir string, n int) {
	for i := range n {
		w.write(fmt.Sprintf("%s/d%d/f%d.go", dir, i/100, i), fmt.Sprintf("package p // %s %d\n", dir, i))
	}
}

func (w *world) git(args ...string) { w.system("git", args...).run() }

func (w *world) commit() {
	w.git("add", "-A")
	w.git("commit", "-qm", "Add files")
}

// output returns what the last process printed.
func (w *world) output() []byte { return must(os.ReadFile(filepath.Join(w.dir, "output"))) }

// program is a job for one of the programs that the benchmark builds.
func (w *world) program(name string, args ...string) job {
	return job{world: w, argv: append([]string{filepath.Join(w.root, "bin", name)}, args...)}
}

func (w *world) snaphook(args ...string) job { return w.program("snaphook", args...) }

// system is a job for a program on the PATH.
func (w *world) system(name string, args ...string) job {
	return job{world: w, argv: append([]string{must(exec.LookPath(name))}, args...)}
}

// tutorial is the tutorials' script on the input of j.
func (w *world) tutorial(j job) job {
	return job{world: w, argv: []string{must(filepath.Abs("bench/tutorial.sh"))}, stdin: j.stdin}
}

// repeat joins n copies of format, each with its number in place of %[1]d.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// source returns size bytes of program text, with the quotes, dollars and
// non-ASCII letters that make real text slow.
func source(size int) string {
	const function = "// Größe%[1]d returns the \"price\" in $, or `nil`.\nfunc Größe%[1]d(key string) error {\n\treturn fmt.Errorf(\"token %%q: can't\\n\", key)\n}\n\n"
	return strings.ToValidUTF8(repeat(size/100+1, function)[:size-1], "") + "\n"
}

// transcript returns a Claude Code transcript of n commands, about 1.2 KB each.
func transcript(n int) string {
	return repeat(n, `{"type":"assistant","cwd":"/app","sessionId":"s","timestamp":"2026-01-02T03:04:05Z","message":{"role":"assistant","content":[`+
		`{"type":"tool_use","id":"toolu_%[1]d","name":"Bash","input":{"command":"go test ./pkg%[1]d/... 2>&1 | tail -5"}}]}}`+"\n"+
		`{"type":"user","cwd":"/app","sessionId":"s","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_%[1]d","content":"`+
		strings.Repeat(`ok  \tapp/pkg%[1]d\t0.%[1]ds\n`, 25)+`"}]}}`+"\n")
}
