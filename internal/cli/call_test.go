package cli_test

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// call has the agent run a shell command: the handler gets the event before it
// and, unless it denies the call, the one after. Both answers are left in stdout.
// Further fields go into both events, as for [event].
//
//	call 'echo bad >src/a.txt' agent_id=a1
func call(ts *testscript.TestScript, _ bool, args []string) {
	fields := slices.Concat([]string{"tool_name=Bash", "tool_input.command=" + args[0]}, args[1:])
	around(ts, fields, func() []string {
		if ts.Exec("sh", "-c", "exec 2>&1; "+args[0]) != nil {
			return []string{"PostToolUseFailure", "error=Exit code 1\n" + ts.ReadFile("stdout")}
		}
		return []string{"PostToolUse", "tool_response.stdout=" + ts.ReadFile("stdout")}
	})
}

// write is like [call], for the Write tool. The text gets a line end, and \n stands for one.
//
//	write src/a.txt 'the text'
func write(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	text := strings.ReplaceAll(args[1], `\n`, "\n") + "\n"
	fields := slices.Concat([]string{"tool_name=Write", "tool_input.file_path=" + path, "tool_input.content=" + text}, args[2:])
	around(ts, fields, func() []string {
		ts.Check(os.WriteFile(path, []byte(text), 0o644))
		return []string{"PostToolUse", "tool_response.type=update"}
	})
}

// around sends the events of one call. Its action returns the name and the further fields of the second.
func around(ts *testscript.TestScript, fields []string, action func() []string) {
	fields = append(fields, "tool_use_id=toolu_"+strconv.FormatInt(calls.Add(1), 10))
	event(ts, false, append([]string{"PreToolUse"}, fields...))
	answers := ts.ReadFile("stdout")
	if !strings.Contains(answers, `"permissionDecision":"deny"`) {
		event(ts, false, append(action(), fields...))
		answers += ts.ReadFile("stdout")
	}
	_, err := ts.Stdout().Write([]byte(answers))
	ts.Check(err)
}
