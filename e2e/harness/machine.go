//go:build e2e

// Package harness runs real coding agents against a scripted model, offline.
//
// Each test gets a [Machine]: a throw-away root folder that every command sees
// through bubblewrap, with no network and with the host's system folders
// read-only. Scripted tool calls really run there.
//
//	m := harness.New(t)
//	m.Write(".env", "KEY=1\n")
//	m.Snaphook("install").OK()
//	run := m.Claude(harness.Scenario{Turns: []harness.Turn{harness.Bash("cat .env")}})
//	if !run.Calls[0].Failed { ... }
package harness

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Where things are, as seen from inside a [Machine].
const (
	Home    = "/home/dev"
	Project = Home + "/project"
	Bin     = "/opt/snaphook/bin" // snaphook and snaphook-handler
)

// Machine is a sandbox whose files last for one test. Its methods take paths as
// seen from inside: absolute (/etc and /tmp are the machine's own), starting
// with "~/", or relative to [Project].
type Machine struct {
	Dir     string        // where commands start; Project at first
	Env     []string      // more NAME=value pairs for every command
	Path    []string      // folders searched before the system's
	Root    bool          // commands run as root, who then owns the machine's files
	Timeout time.Duration // for each command; passing it fails the test

	t      testing.TB
	root   string
	mounts []string
}

// New returns a machine with snaphook built but not registered, Claude Code on
// its PATH, and a git repository at [Project] with README.md committed on main.
func New(t testing.TB) *Machine {
	t.Helper()
	m := Bare(t)
	for _, name := range []string{"snaphook", "snaphook-handler"} {
		m.Mount(filepath.Join(Programs(t), name), path.Join(Bin, name))
	}
	m.Path = append(m.Path, Bin)
	return m
}

// Bare is like [New] without snaphook.
func Bare(t testing.TB) *Machine {
	t.Helper()
	m := &Machine{Dir: Project, Timeout: 5 * time.Minute, t: t, root: t.TempDir()}
	for _, dir := range []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"} {
		m.mounts = append(m.mounts, "--ro-bind-try", dir, dir)
	}
	m.Mount(claudeProgram(t), "/opt/claude/bin/claude")
	m.Path = []string{"/opt/claude/bin"}
	check(t, os.Mkdir(m.Host("/tmp"), 0o777))
	m.Write("/etc/passwd", "dev:x:1000:1000::"+Home+":/bin/bash\n")
	m.Write("/etc/hosts", "127.0.0.1 localhost\n")
	m.Write("/etc/gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	m.Write("README.md", "# project\n")
	m.Sh("git init -q && git add -A && git commit -qm 'First commit'").OK()
	return m
}

// Mount shows a file or folder of the host, read-only, at a path inside.
func (m *Machine) Mount(host, inside string) {
	m.mounts = append(m.mounts, "--ro-bind", host, abs(inside))
}

// Use mounts a folder from [NPM], [Conda] or [GoTool] at its own path, and puts
// its programs first on the PATH.
func (m *Machine) Use(dir string) {
	if slices.Contains(m.Path, dir+"/bin") {
		return
	}
	m.Mount(dir, dir)
	m.Path = slices.Insert(m.Path, 0, dir+"/bin", dir+"/node_modules/.bin")
}

// UseNode puts the host's Node.js on the PATH, wherever it is installed.
func (m *Machine) UseNode() {
	m.t.Helper()
	node, err := exec.Command("node", "--print", "process.execPath").Output()
	check(m.t, err)
	if prefix := filepath.Join(strings.TrimSpace(string(node)), "..", ".."); prefix != "/usr" {
		m.Use(prefix)
	}
}

// UseGo puts the host's go and gofmt on the PATH. Machines share a build cache
// of their own, so that the standard library is compiled once.
func (m *Machine) UseGo() {
	m.t.Helper()
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	check(m.t, err)
	m.Use(strings.TrimSpace(string(goroot)))
	cache, err := locked("gocache", func(dir string) error { return os.MkdirAll(dir, 0o755) })
	check(m.t, err)
	m.mounts = append(m.mounts, "--bind", cache, "/var/cache/go")
	m.Env = append(m.Env, "GOCACHE=/var/cache/go", "GOTOOLCHAIN=local", "GOPROXY=off", "CGO_ENABLED=0")
}

// Build compiles a package of the checkout, such as "./e2e/testdata/server", to
// a path inside.
func (m *Machine) Build(pkg, inside string) {
	m.t.Helper()
	check(m.t, run(goBuild(m.Host(inside), pkg)))
}

func abs(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return path.Join(Home, rest)
	}
	if path.IsAbs(name) {
		return name
	}
	return path.Join(Project, name)
}

// Host returns where the test's own process finds a path of the machine.
func (m *Machine) Host(name string) string { return filepath.Join(m.root, abs(name)) }

// Write creates a file and its folders. One that starts with "#!" is executable.
func (m *Machine) Write(name, content string) {
	m.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	check(m.t, os.MkdirAll(filepath.Dir(m.Host(name)), 0o755))
	check(m.t, os.WriteFile(m.Host(name), []byte(content), mode))
}

// Read returns a file's content. The test fails if there is no such file.
func (m *Machine) Read(name string) string {
	m.t.Helper()
	data, err := os.ReadFile(m.Host(name))
	check(m.t, err)
	return string(data)
}

// Exists reports whether there is a file, folder or link at name.
func (m *Machine) Exists(name string) bool {
	_, err := os.Lstat(m.Host(name))
	return err == nil
}

// Commit commits everything in the project.
func (m *Machine) Commit(message string) {
	m.t.Helper()
	m.Run("sh", "-c", `git add -A && git commit -qm "$0"`, message).OK()
}

// Result is how a command ended.
type Result struct {
	Code           int
	Stdout, Stderr string

	t    testing.TB
	argv []string
}

// OK fails the test unless the command succeeded, and returns its output.
func (r Result) OK() string {
	r.t.Helper()
	if r.Code != 0 {
		r.t.Fatalf("%q: exit %d\n%s%s", r.argv, r.Code, r.Stdout, r.Stderr)
	}
	return r.Stdout
}

// Snaphook runs the snaphook command.
func (m *Machine) Snaphook(args ...string) Result {
	m.t.Helper()
	return m.Run(append([]string{"snaphook"}, args...)...)
}

// Sh runs a shell script.
func (m *Machine) Sh(script string) Result {
	m.t.Helper()
	return m.Run("sh", "-ec", script)
}

// Run runs a program.
func (m *Machine) Run(argv ...string) Result {
	m.t.Helper()
	return m.Pipe("", argv...)
}

// Pipe runs a program with stdin as its input.
func (m *Machine) Pipe(stdin string, argv ...string) Result {
	m.t.Helper()
	return m.exec(nil, argv, feed(stdin))
}

func feed(stdin string) func(*exec.Cmd) error {
	return func(cmd *exec.Cmd) error {
		cmd.Stdin = strings.NewReader(stdin)
		return cmd.Run()
	}
}

// exec has drive run argv in the sandbox, given more options for bubblewrap.
func (m *Machine) exec(options, argv []string, drive func(*exec.Cmd) error) Result {
	m.t.Helper()
	id := "1000"
	if m.Root {
		id = "0"
	}
	args := slices.Concat([]string{
		"--unshare-all", "--unshare-user", "--uid", id, "--gid", id, "--die-with-parent", "--new-session",
		"--bind", m.root, "/", "--proc", "/proc", "--dev", "/dev", "--chdir", abs(m.Dir), "--clearenv",
	}, m.mounts, setenv(
		"HOME="+Home, "USER=dev", "SHELL=/bin/bash", "LANG=C.UTF-8",
		"PATH="+strings.Join(append(slices.Clone(m.Path), "/usr/bin", "/bin"), ":"),
	), setenv(m.Env...), options, []string{"--"}, argv)

	ctx, cancel := context.WithTimeout(context.Background(), m.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "bwrap", args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := drive(cmd); cmd.ProcessState == nil {
		m.t.Fatalf("these tests need Linux and bubblewrap: %v", err)
	}
	if ctx.Err() != nil {
		m.t.Fatalf("%q: still running after %v\n%s%s", argv, m.Timeout, &stdout, &stderr)
	}
	return Result{Code: cmd.ProcessState.ExitCode(), Stdout: stdout.String(), Stderr: stderr.String(), t: m.t, argv: argv}
}

func setenv(pairs ...string) (options []string) {
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		options = append(options, "--setenv", name, value)
	}
	return options
}
