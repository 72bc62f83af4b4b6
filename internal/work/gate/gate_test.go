//go:build unix

package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func do(t *testing.T, dir, command string, files ...string) Result {
	t.Helper()
	check := Check{Gate: config.Gate{Run: command, Timeout: time.Minute}, Root: dir, Folder: ".", Causes: files}
	return check.Do(t.Context(), nil, nil)
}

func TestLongOutputIsCutToWhatMatters(t *testing.T) {
	token := "ghp_" + "R7kQ2mZx9LbV4nTc8WyH1dFs6JpA3uEg5Ko0"
	dir := t.TempDir()
	gittest.Write(t, dir, "out", strings.Repeat("noise\n", 1e5)+"10%\r\x1b[1;31merror: the cause\x1b[0m "+token+"\r\n"+
		strings.Repeat("more noise\n", 20)+strings.Repeat("ok  \tpkg\n", 200))
	failed := []Result{do(t, dir, "cat out; exit 3")}
	reason, whole := Reason(dir, failed, 1)
	for _, text := range []string{reason, Details(dir, failed)} {
		if !strings.Contains(text, "error: the cause ") || !strings.Contains(text, "exit status 3") {
			t.Errorf("the cause is missing: %s", text)
		}
		if strings.Contains(text, token) || len(text) > 2000 {
			t.Errorf("it says too much: %s", text)
		}
	}
	if whole || strings.Count(reason, "\n") > 2 || !IsReason(reason) {
		t.Error(reason)
	}
}

func TestEveryFileReachesTheCommand(t *testing.T) {
	dir := t.TempDir()
	var files []string
	for i := range 600 {
		files = append(files, fmt.Sprintf("%0200d", i))
		gittest.Write(t, dir, files[i], "")
	}
	r := do(t, dir, "count() { echo $#; test $# -lt 400; }; count {files}", files...)
	if r.Output != "492\n108" || !r.Failed() {
		t.Errorf("%q, %s", r.Output, r.Problem)
	}
}

func TestCheckThatCannotStart(t *testing.T) {
	dir := t.TempDir()
	gittest.Write(t, dir, "Makefile", "test:\n\t@no-such-runner\n", "plain.sh", "")
	for _, tt := range []struct {
		command             string
		unstarted, foreseen bool
	}{
		{"no-such-runner test", true, true},
		{"CI=1 true && no-such-runner", true, true},
		{"./plain.sh", true, true},
		{"make test", true, false},
		{"make -C . test", true, false},
		{"cd . && true", false, false},
		{"no-such-runner() { :; }; no-such-runner", false, false},
		{"echo user not found; false", false, false},
		{"cat missing.txt", false, false},
	} {
		r := do(t, dir, tt.command)
		if why := CannotStart(dir, r.Gate); r.Unstarted != tt.unstarted || (why != "") != tt.foreseen {
			t.Errorf("%s: %q, foreseen as %q", tt.command, r.Problem, why)
		}
	}
}

func TestNewFailureIsToldFromOld(t *testing.T) {
	const (
		goTest = "--- FAIL: TestOld (0.00s)\n    a_test.go:9: got 1, want 2\nFAIL\nFAIL\tapp\t0.004s\n"
		pytest = "tests/test_a.py F.   [100%]\nE   assert 1 == 2\ntests/test_a.py:3: AssertionError\n" +
			"FAILED tests/test_a.py::test_1 - assert 1 == 2\n==== 1 failed, 1 passed in 0.02s ====\n"
		lint = "src/a.ts(3,1): error TS2304: Cannot find name 'x'.\n"
		jest = " FAIL  a.test.js\n  ● adds\n    Expected: 2\nTests: 1 failed, 4 passed, 5 total\nTime: 0.5 s\n"
	)
	swap := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	for _, tt := range []struct {
		before, now string
		old         bool
	}{
		{goTest, "ok  \tapp/new\t0.1s\n" + swap(goTest, "0.00s", "1.25s", ":9:", ":14:", "0.004s", "2s"), true},
		{goTest, "--- FAIL: TestNew (0.00s)\n" + goTest, false},
		{goTest, "./a.go:3:1: missing return\nFAIL\tapp [build failed]\n", false},
		{pytest, "tests/test_b.py ...   [ 60%]\n" + swap(pytest, "1 passed", "4 passed, 1 skipped"), true},
		{pytest, swap(pytest, "test_1", "test_2"), false},
		{pytest, "tests/test_error.py .\ntests/test_b.py::test_fails_well PASSED [ 50%]\n" + pytest, true},
		{"not ok 1 - old\n", "# Subtest: an error\nok 1 - an error\nnot ok 2 - old\n", true},
		{"test old ... FAILED\n", "warning: unused\n --> src/lib.rs:2:4\ntest old ... FAILED\n", true},
		{lint + lint, swap(lint, "(3,1)", "(30,5)"), true},
		{lint, lint + lint, false},
		{jest, swap(jest, "4 passed, 5", "9 passed, 10", "0.5 s", "1.2 s"), true},
		{jest, swap(jest, "adds", "subtracts"), false},
		{"error: open /tmp/x1/a: gone", "error: open /tmp/y2/a: gone", true},
		{"a.go\n", "a.go\nb.go\n", false},
		{"", "", true},
		{goTest, "", false},
	} {
		var last lastRun
		last.fail(symptomsOf(screenLines(tt.before)).hashes)
		if old := last.compare(symptomsOf(screenLines(tt.now))) == FailedAlike; old != tt.old {
			t.Errorf("old is %t for\n%s\nafter\n%s", old, tt.now, tt.before)
		}
	}
}

func FuzzOutput(f *testing.F) {
	f.Add("--- FAIL: x\n\x1b[31ma.go:1: é\r\n", "cd a && sh check.sh 2>&1 | tail")
	f.Fuzz(func(t *testing.T, output, command string) {
		lines := screenLines(output)
		missingProgram(127, lines)
		runs(Command{Text: command, Dir: "/app"}, "sh check.sh")
		tallyOf("/app/a_test.go", "a_test.go", []byte(output))
		if s := symptomsOf(lines); !s.within(s.hashes) {
			t.Error("a failure differs from itself")
		}
	})
}
