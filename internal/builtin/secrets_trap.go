package builtin

import (
	"cmp"
	"os"
	"runtime"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret/known"
	"github.com/snaphook/snaphook/internal/secret/trap"
)

// maskAlways is the session's file that has the trap mask a command that succeeds too.
// It names the agent that asked for that.
const maskAlways = "secrets-always"

// setTrap has the agent's shell call [MaskFile] for output that no hook can replace.
func setTrap(j *Job) error {
	if j.ShellInit == "" || runtime.GOOS == "windows" {
		return nil
	}
	handler, err := os.Executable()
	if err != nil {
		return err
	}
	always, _ := j.State().Path(maskAlways) // with no state folder, only failures are masked
	return trap.Install(j.ShellInit, trap.Script(handler, always))
}

// steerTrap tells the trap whether the commands to come may be ones that no
// event reports: a skill's, or the user's own, which run between two turns.
// The log reports a state folder that cannot be written.
func steerTrap(j *Job, blocked bool) {
	const mainAgent = "main"
	switch {
	case j.Unreported || j.Attended && j.Source != "compact":
		asker := cmp.Or(j.Subagent, mainAgent)
		if askedBy, _ := j.State().Read(maskAlways); askedBy == nil {
			_ = j.State().Append(maskAlways, []byte(asker))
		} else if string(askedBy) != asker { // replacing a file has ext4 write it to the disk at once
			_ = j.State().Write(maskAlways, []byte(asker))
		}
	case j.Agent != agent.Claude || blocked:
		return
	case j.Kind == agent.Prompt:
		_, _ = j.State().Remove(maskAlways)
	case j.Call.Kind == tool.Shell && j.Subagent == "":
		// A turn is under way that began with no prompt, or has gone on after a
		// skill or a stop. Only a subagent's skill can be running beside it.
		if askedBy, _ := j.State().Read(maskAlways); string(askedBy) == mainAgent {
			_, _ = j.State().Remove(maskAlways)
		}
	}
}

// MaskFile masks the file that holds the output of a command which started
// in dir. It writes nothing else, as it may run in a sandbox.
func MaskFile(output *os.File, dir string) error {
	cfg := config.Peek(dir)
	if !cfg.On(secretsName) {
		return nil
	}
	project := known.Project{Root: cfg.Root, Secret: cfg.Policy.Secret, Dir: dir}
	return trap.Mask(output, project.Redactor())
}
