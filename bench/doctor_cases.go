package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// doctorWith gives a project a slow hook, and megabytes of transcripts
// with one record of it for every pace bytes of tool output.
func doctorWith(megabytes, pace int) func(*world) job {
	const fileSize = 32 * mb
	return func(w *world) job {
		w.write(".claude/settings.json", `{"hooks": {"PostToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}`)
		if megabytes == 0 {
			return w.snaphook("doctor")
		}
		output := `{"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":"` +
			strings.Repeat("the check has finished ", 100) + `"}]}}` + "\n"
		record := `{"attachment":{"type":"hook_success","hookName":"PostToolUse:Bash","hookEvent":"PostToolUse",` +
			`"stdout":"{}","command":"true","durationMs":1500},"type":"attachment","timestamp":"` +
			time.Now().Format(time.RFC3339) + "\"}\n"
		unit := strings.Repeat(output, pace/len(output)) + record
		folder := "../.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(w.project, "-")
		first := filepath.Join(w.project, folder, "0.jsonl")
		w.write(folder+"/0.jsonl", strings.Repeat(unit, fileSize/len(unit)))
		for i := 1; i < megabytes*mb/fileSize; i++ { // links, which are read like copies
			check(os.Link(first, filepath.Join(w.project, folder, fmt.Sprint(i, ".jsonl"))))
		}
		return w.snaphook("doctor").wants("usually takes 1.5 s")
	}
}

// doctorAgainstRelease holds doctor, with one hook and no transcripts, against the released one.
func doctorAgainstRelease(installed bool) func(*world) job {
	return func(w *world) job {
		releasedProgram(w.root, "snaphook-handler")
		old := doctorOf(w.another(), releasedProgram(w.root, "snaphook"), installed)
		j := doctorOf(w, w.snaphook().argv[0], installed)
		j.against = &old
		return j
	}
}

func doctorOf(w *world, snaphook string, installed bool) job {
	w.env = []string{"HOME=" + w.home, "PATH=/usr/bin:/bin"}
	if installed { // with no client to ask for its version, the entries start a shell: the slowest form
		job{world: w, argv: []string{snaphook, "install"}}.run()
	}
	j := doctorWith(0, 0)(w).wants("o faults")
	j.argv[0] = snaphook
	return j
}

var _ = add(
	benchmark{name: "cli/doctor, against the release", limit: 1, setup: doctorAgainstRelease(false)},
	benchmark{name: "cli/doctor, installed, against the release", limit: 1, setup: doctorAgainstRelease(true)},
	benchmark{name: "cli/doctor, no transcripts", limit: 10, setup: doctorWith(0, 0)},
	benchmark{name: "cli/doctor, 1 GB of transcripts", setup: doctorWith(1024, 100*kb)},
	benchmark{name: "cli/doctor, 1 GB of hook records", setup: doctorWith(1024, 0)},
	scaling("doctor, MB of transcripts", 32, func(w *world, n int) job { return doctorWith(n, 100*kb)(w) }),
)
