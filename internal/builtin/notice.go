package builtin

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
)

// tellLoss logs a loss and words it for the user.
func tellLoss(j *Job, loss *checkpoint.Loss, here, recorded bool) string {
	var held, gone, all []string
	for _, f := range loss.News {
		all = append(all, filepath.Join(loss.Root, f.Path))
		if f.Hash == "" {
			gone = append(gone, f.Path)
		} else {
			held = append(held, f.Path)
		}
	}
	j.Log(journal.Entry{Verdict: journal.Note, Message: "unsaved work was lost; checkpoint " + loss.ID() + " has the list", Paths: all})

	text := "snaphook: unsaved work vanished or went back to its committed state in this turn"
	if !here {
		text += ", in " + shown(loss.Root)
	}
	text += "."
	if len(held) > 0 {
		text += "\nLost: " + someOf(held) + "\nTo bring it back, run: snaphook undo"
		if recorded {
			text += " " + loss.ID()
		}
	}
	if len(gone) > 0 {
		text += "\nLost and in no checkpoint: " + someOf(gone)
	}
	return secret.Mask(text)
}

func someOf(paths []string) string {
	const most = 10
	var names []string
	for _, path := range paths[:min(len(paths), most)] {
		names = append(names, shown(path))
	}
	if len(paths) > most {
		return strings.Join(names, ", ") + " and " + strconv.Itoa(len(paths)-most) + " more"
	}
	return strings.Join(names, ", ")
}

// shown quotes a name that would not show as it is.
func shown(name string) string {
	if quoted := strconv.Quote(name); len(quoted) != len(name)+2+strings.Count(name, `\`) {
		return quoted
	}
	return name
}

// untoldFile keeps notices from events at which the agent would drop them.
const untoldFile = "untold"

// tellOrKeep answers with a notice and any kept before it, or keeps it for later.
func (j *Job) tellOrKeep(notice string) agent.Reply {
	if !j.CanTell() {
		if notice != "" {
			_ = j.State().Append(untoldFile, []byte(notice+"\n")) // the log has it too
		}
		return agent.Reply{}
	}
	kept, _ := j.State().Read(untoldFile)
	if kept != nil {
		_, _ = j.State().Remove(untoldFile) // at worst it is told twice
	}
	return agent.Reply{Notice: strings.TrimSpace(string(kept) + notice)}
}
