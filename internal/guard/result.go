package guard

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/report"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

type (
	// Verdict is the guard's answer.
	Verdict = report.Verdict
	// Finding is one rule's objection.
	Finding = report.Finding
)

// The verdicts.
const (
	Pass = report.Pass
	Note = report.Note
	Ask  = report.Ask
	Deny = report.Deny
)

// Result is the judgement of one call.
type Result struct {
	Verdict  Verdict
	Findings []Finding // gravest first
	Notes    []Finding // the team's, for the model; they stop nothing and are no part of Verdict

	Destroys  bool     // it may delete, overwrite or discard
	Opaque    bool     // it runs a program whose effects are unknown
	Writes    bool     // it may change files; both of the above imply it
	Changed   []string // absolute paths that it is known to write or delete
	Destroyed []string // real paths whose content it may destroy, to be held first
	Dirs      []string // folders in which it runs opaque programs or has git discard, and those of its scripts
	Mentioned []string // paths among those programs' arguments that lead out of the project
	Temp      []string // like Changed, but in temp folders; a file moved there is not lost
	Dropped   []string // refs that it may drop: "refs/heads/x", "refs/stash"

	EndDir    string   // the folder in which a command leaves its shell, if that is known
	Detaches  bool     // it starts a program with &
	Unstashes bool     // it applies a stash
	Commits   []string // folders in which it runs git commit
	Pushes    []string // folders in which it runs git push

	effects []string
}

// Message explains a result that is not a pass, for the model and the user.
func (r Result) Message() string { return report.Message(r.Findings) }

// Effects describes what the call would do, a line each: "delete notes".
func (r Result) Effects() []string { return r.effects }

const maxEffects = 100

// note records an effect for [Result.Effects].
func (c *check) note(verb, object string) {
	if len(c.result.effects) == maxEffects || len(object) >= maxCommand {
		return
	}
	line := world.Readable(verb + " " + object)
	if !slices.Contains(c.result.effects, line) {
		c.result.effects = append(c.result.effects, line)
	}
}

// noteChange records that a path changes.
func (c *check) noteChange(verb, name string) {
	c.note(verb, c.world.Short(name))
	if c.world.Place(name) == world.InTemp {
		c.result.Temp = append(c.result.Temp, filepath.FromSlash(name))
		return
	}
	c.result.Writes = true
	c.result.Changed = append(c.result.Changed, filepath.FromSlash(name))
}

// noteOpaque records that the call may change files which it does not name.
func (c *check) noteOpaque() {
	c.result.Opaque = true
	c.world.Unsettle()
}

// noteDir records a folder in which such files may be, so that a checkpoint can
// follow a cd or git -C into another tree.
func (c *check) noteDir(dir string) { addFolder(&c.result.Dirs, dir) }

// noteArguments records where outside the project an opaque program may have
// been told to write, as by "--out=../site" or "OUT=../site".
func (c *check) noteArguments(call shell.Call) {
	const mostFiles, most = 16, 256
	given := slices.Clip(call.Args[min(1, len(call.Args)):])
	call.Env.ExportedSince(c.inherited, func(name string, value shell.Word) {
		locatesTool := plain.Listed("HOME PATH ROOT", name[max(0, len(name)-4):])
		if !locatesTool {
			given = append(given, value)
		}
	})
	for _, arg := range given {
		name := arg.Text[strings.IndexByte(arg.Text, '=')+1:]
		abs := path.Clean(shell.Abs(call.Dir, name))
		if len(c.result.Mentioned) == most || world.Within(abs, path.Clean(call.Dir)) {
			continue
		}
		if len(c.result.Mentioned) >= mostFiles && arg.Glob != "" {
			abs = path.Dir(abs) // which stands for all the other matches
		}
		if !world.Within(abs, c.world.Project()) {
			addFolder(&c.result.Mentioned, abs)
		}
	}
}

// addFolder adds a folder to one of a result's lists, if it is known and new.
func addFolder(list *[]string, dir string) {
	name := filepath.FromSlash(dir)
	if world.Known(dir) && !slices.Contains(*list, name) {
		*list = append(*list, name)
	}
}

func (c *check) finish() Result {
	r := c.result
	r.Writes = r.Writes || r.Destroys || r.Opaque
	r.Verdict = c.findings.Verdict()
	if r.Verdict != Pass {
		r.Findings = c.findings.Findings()
	}
	return r
}
