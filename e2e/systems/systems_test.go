//go:build e2e && linux

// Package systems_test runs the tests of other packages in other surroundings: the
// Windows build under wine, the arm64 build under qemu, old and new gits, and a disk
// like a Mac's.
package systems_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// portable holds the tests that use the built programs.
const portable = "./e2e/portable"

// goCommand runs the go command in the checkout, for a system such as "windows/amd64".
func goCommand(t *testing.T, system string, args ...string) {
	t.Helper()
	goos, goarch, _ := strings.Cut(system, "/")
	cmd := exec.Command("go", args...)
	cmd.Dir = harness.Checkout()
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// buildTests compiles a package's tests for this machine, and returns the program.
func buildTests(t *testing.T, pkg string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), filepath.Base(pkg)+".test")
	goCommand(t, "", "test", "-c", "-o", program, pkg)
	return program
}

// portableMachine returns a machine on which portable.test uses the programs in a folder.
func portableMachine(t *testing.T, programs string) *harness.Machine {
	t.Helper()
	m := harness.New(t)
	m.Mount(buildTests(t, portable), "/opt/tests/portable.test")
	m.Path = append(m.Path, "/opt/tests")
	m.Env = append(m.Env, "SNAPHOOK_PROGRAMS="+programs)
	return m
}

// expectPassed fails the test unless the verbose output shows that each named test
// ran and passed, so that none is skipped unnoticed.
func expectPassed(t *testing.T, out string, tests ...string) {
	t.Helper()
	for _, test := range tests {
		if !strings.Contains(out, "--- PASS: "+test+" ") {
			t.Errorf("%s did not pass:\n%s", test, out)
		}
	}
}

var everydayTests = []string{"TestInstallAndUninstall", "TestGuard", "TestLossAndUndo", "TestGate"}

func TestGitVersions(t *testing.T) {
	// The oldest that snaphook supports, the last to ignore GIT_CONFIG_COUNT, and the newest.
	for _, version := range []string{"2.26.0", "2.30.2", "2.56.0"} {
		t.Run(version, func(t *testing.T) {
			m := portableMachine(t, harness.Bin)
			m.Use(harness.Conda(t, "git="+version))
			out := m.Run("portable.test", "-test.v").OK()
			expectPassed(t, out, append(everydayTests, "TestConcurrentLogWrites", "TestRepositoryRunsNothing")...)
		})
	}
	t.Run("too old", func(t *testing.T) {
		m := portableMachine(t, harness.Bin)
		m.Use(harness.Conda(t, "git=2.12.2"))
		out := m.Run("portable.test", "-test.v", "-test.run", "TestRepositoryRunsNothing").OK()
		expectPassed(t, out, "TestRepositoryRunsNothing")
		if r := m.Snaphook("check", "git reset --hard"); !strings.Contains(r.Stdout, "git is older than") {
			t.Errorf("the cause is not named:\n%s", r.Stdout)
		}
	})
}

func TestJujutsu(t *testing.T) {
	m := portableMachine(t, harness.Bin)
	m.Use(harness.Conda(t, "git=2.56.0"))
	m.Use(harness.Conda(t, "jujutsu=0.40.0"))
	expectPassed(t, m.Run("portable.test", "-test.v", "-test.run", "TestBesideJujutsu").OK(), "TestBesideJujutsu")
}

func TestArm64(t *testing.T) {
	built := t.TempDir()
	goCommand(t, "linux/arm64", "build", "-o", built, "./cmd/...")
	m := portableMachine(t, "/opt/emulated")
	m.Mount(built, "/opt/arm64")
	for _, name := range []string{"snaphook", "snaphook-handler"} {
		m.Write("/opt/emulated/"+name, "#!/bin/sh\nexec qemu-aarch64 /opt/arm64/"+name+` "$@"`)
	}
	// Install is left out: it starts the handler beside itself, which only qemu can run.
	out := m.Run("portable.test", "-test.v", "-test.run", "TestGuard|TestLossAndUndo|TestGate").OK()
	expectPassed(t, out, "TestGuard", "TestLossAndUndo", "TestGate")
}
