package gate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// Result is the outcome of one check.
type Result struct {
	Check
	Problem   string // why it failed: "exit status 1"; empty if it passed
	Unstarted bool   // it failed for want of a program or a folder, and so says nothing of the code
	Output    string // the end of what its command printed, masked
	Took      time.Duration
	Before    Record // how it ended when it last ran; set by a [Keeper] at a stop

	symptoms symptoms
}

// Failed reports whether the check ran and found fault.
func (r Result) Failed() bool { return r.Problem != "" && !r.Unstarted }

// Do runs the check. If echo is set, it gets the command's output as it comes.
func (c Check) Do(ctx context.Context, redactor *secret.Redactor, echo io.Writer) Result {
	r := Result{Check: c}
	if c.Run == "" {
		if len(c.Missing) > 0 {
			r.Problem = fmt.Sprintf("%q changed, but %s did not", c.Causes[0], strings.Join(c.Missing, " and "))
		}
		return r
	}
	if _, err := os.Stat(c.dir()); err != nil { // Start would blame the shell
		r.Problem = "there is no folder " + c.Folder
		r.Unstarted = true
		return r
	}

	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	output, code, err := c.execute(limited, echo)
	r.Took = time.Since(start)
	// Masked first, since a cut could leave half a credential.
	lines := screenLines(redactor.Mask(output))
	r.Output = usefulEnd(lines)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		r.Problem = "timed out after " + min(c.Timeout, r.Took.Round(time.Millisecond)).String()
	case err != nil:
		r.Problem = err.Error()
		r.Unstarted = true
	case code < 0:
		r.Problem = "killed by a signal"
	case code > 0:
		r.Problem = fmt.Sprint("exit status ", code)
		if complaint := missingProgram(code, lines); complaint != "" {
			r.Problem = complaint
			r.Unstarted = true
		}
	}
	if r.Failed() {
		r.symptoms = symptomsOf(lines)
	}
	return r
}

// execute runs the command, more than once if its files do not fit on one line.
func (c Check) execute(ctx context.Context, echo io.Writer) (output string, code int, err error) {
	batches := [][]string{nil}
	if c.takesFiles() {
		batches = inBatches(c.files())
	}
	for _, files := range batches {
		cmd := c.command(files)
		cmd.Echo = echo
		res, err := cmd.Run(ctx)
		output += string(res.Stdout)
		if err != nil {
			return output, res.Code, err
		}
		if res.Code != 0 {
			code = res.Code
		}
	}
	return output, code, nil
}

func inBatches(files []string) [][]string {
	room := 100_000
	if runtime.GOOS == "windows" {
		room = 4_000 // of the 8,191 characters that cmd.exe takes
	}
	batches := [][]string{nil}
	used := 0
	for _, name := range files {
		cost := max(len(name), 24) + 3
		if used += cost; used > room {
			batches = append(batches, nil)
			used = cost
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], name)
	}
	return batches
}

// command never lets the shell read a file's name: it passes them as parameters,
// or to cmd.exe, which has none, in variables.
func (c Check) command(files []string) proc.Cmd {
	cmd := proc.Cmd{
		Line: c.Run, Dir: c.dir(), Env: append(os.Environ(), "NO_COLOR=1", "PWD="+c.dir()),
		Combined: true, Tail: true, Limit: 256 << 10,
	}
	if !c.takesFiles() {
		return cmd
	}
	if runtime.GOOS != "windows" {
		cmd.Args = append([]string{"/bin/sh", "-c", withFiles(c.Run, `"$@"`), "sh"}, files...)
		return cmd
	}
	var references []string
	for i, name := range files {
		cmd.Env = append(cmd.Env, fmt.Sprintf("SNAPHOOK_FILE%d=%s", i, name))
		references = append(references, fmt.Sprintf(`"%%SNAPHOOK_FILE%d%%"`, i))
	}
	cmd.Line = withFiles(c.Run, strings.Join(references, " "))
	return cmd
}

// withFiles fills in the placeholder, whether or not it was written in quotes.
func withFiles(command, files string) string {
	const name = config.FilesPlaceholder
	return strings.NewReplacer(`"`+name+`"`, files, `'`+name+`'`, files, name, files).Replace(command)
}

// missingProgram returns a shell's complaint that it could not start a program, or "".
func missingProgram(code int, lines []string) string {
	const notRunnable, notFound, notFoundByCmd = 126, 127, 9009
	end := lines[max(0, len(lines)-6):]
	last := end[len(end)-1]
	// A make that has entered a folder, or that another started, says more afterwards.
	byMake := slices.ContainsFunc(end, func(line string) bool { return strings.HasSuffix(line, "] Error 127") })
	byShell := code == notRunnable || code == notFound || code == notFoundByCmd
	// Launchers have their own words for a tool that is not installed.
	launcher, _, noModule := strings.Cut(last, ": No module named ")
	if noModule && strings.HasPrefix(filepath.Base(launcher), "python") {
		return last
	}
	for _, line := range end {
		if strings.HasPrefix(line, "error: no such command: `") { // cargo
			return strings.TrimPrefix(line, "error: ")
		}
		if strings.Contains(line, "is not recognized as an internal or external command") {
			return strings.TrimSuffix(line, ",")
		}
		for _, complaint := range [...]string{"not found", "No such file or directory", "Permission denied"} {
			if (byShell || byMake) && strings.HasSuffix(line, complaint) {
				return withoutShell(line)
			}
		}
	}
	return ""
}

// withoutShell shortens "/bin/sh: 1: bun: not found" to "bun: not found".
func withoutShell(complaint string) string {
	parts := strings.Split(complaint, ": ")
	return strings.Join(parts[max(0, len(parts)-2):], ": ")
}
