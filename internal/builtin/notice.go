package builtin

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/state/journal"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/checkpoint"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// This file words what was lost, and what could be.

// The session's files that keep words until an event can carry them.
const (
	forUser  = "untold"
	forModel = "untold-model"
)

// reportLosses logs what a turn lost, and keeps a notice of it for the turn's end.
func (j *Job) reportLosses(losses []turn.Loss) {
	if !j.saves() {
		return
	}
	for _, loss := range losses {
		if len(loss.Files)+len(loss.Tips) == 0 {
			continue
		}
		entry := journal.Entry{Hook: checkpointName, Verdict: journal.Note, Message: "unsaved work was lost"}
		if loss.Recorded {
			entry.Message += "; checkpoint " + loss.ID() + " has the list"
		}
		for _, f := range loss.Files {
			entry.Paths = append(entry.Paths, loss.Abs(f.Path))
		}
		j.Log(entry)
		j.keep(forUser, j.lossNotice(loss))
		if loss.Untold {
			j.keep(forModel, j.lossWarning(loss, "your last turn"))
		}
	}
}

func (j *Job) lossNotice(loss turn.Loss) string {
	held, gone := j.lostNames(loss)
	var lines []string
	if len(held) > 0 {
		undo := "snaphook undo --yes"
		if loss.Recorded {
			undo += " " + loss.ID()
		}
		lines = append(lines, "snaphook: unsaved work was lost in this turn: "+someOf(held))
		lines = append(lines, "To bring it back, run: "+undo)
	}
	if len(gone) > 0 {
		lines = append(lines, "snaphook: unsaved work was lost, and no checkpoint holds it: "+someOf(gone))
	}
	return strings.Join(lines, "\n")
}

// warnModel tells the model what its call has just lost.
func (j *Job) warnModel(losses []turn.Loss) {
	for _, loss := range losses {
		if j.saves() && len(loss.Files) > 0 {
			j.keep(forModel, j.lossWarning(loss, "this call"))
		}
	}
}

func (j *Job) lossWarning(loss turn.Loss, cause string) string {
	held, gone := j.lostNames(loss)
	text := "snaphook: " + cause + " destroyed unsaved work: " + someOf(append(held, gone...)) + ". " +
		"Unless the user asked for that, do not build on what is there now, " +
		"and do not write it anew from memory. Tell the user"
	if len(held) > 0 {
		text += ", who can bring it back with `snaphook undo --yes`"
	}
	return text + "."
}

// lostNames names what a checkpoint holds of a loss, and what none does.
func (j *Job) lostNames(loss turn.Loss) (held, gone []string) {
	for _, f := range loss.Files {
		name := j.short(loss.Abs(f.Path))
		if f.Fate != turn.Deleted {
			name += " (" + f.Fate.String() + ")"
		}
		if f.Hash == "" {
			gone = append(gone, name)
		} else {
			held = append(held, name)
		}
	}
	for _, tip := range loss.Tips {
		held = append(held, plain.Line(tip.String()))
	}
	return held, gone
}

// reportExposed puts a call to the user if no copy could be made of what it
// destroys, and tells once of anything else that it could destroy for good.
func (j *Job) reportExposed(ctx context.Context, saved checkpoint.Protection) {
	if len(saved.Unheld) > 0 && j.Reply.Decision == agent.Abstain && !j.allowed {
		finding := guard.Finding{
			Rule: unheldRule, Verdict: guard.Ask, Command: j.Call.Command, OnDisk: true,
			Problem: "would destroy work of which no copy could be made (" + saved.Unheld[0].Gap.Explain() + ")",
			Advice:  "Leave it, or ask the user first.",
		}
		for _, u := range saved.Unheld[:min(len(saved.Unheld), maxNames+1)] {
			finding.Lost = append(finding.Lost, j.short(u.Path))
		}
		if j.Config.On(GuardName) {
			j.Reply.Merge(j.enforce(ctx, guard.Result{Verdict: guard.Ask, Findings: []guard.Finding{finding}}))
		}
	}
	var names []string
	for _, u := range saved.Unprotected {
		if !j.stateless && j.State().Once("unprotected "+u.Path) {
			names = append(names, j.short(u.Path)+" ("+u.Gap.Explain()+")")
		}
	}
	if len(names) > 0 {
		j.Reply.Merge(j.tellOrKeep("snaphook: undo cannot bring back " + someOf(names) + "."))
	}
}

// short spells a path as the user would, from the project.
func (j *Job) short(abs string) string {
	if rel, inside := fspath.Rel(fspath.Physical(j.Config.Root), abs); inside && rel != "." {
		abs = filepath.FromSlash(rel)
	}
	return plain.Line(abs)
}

const maxNames = 10

func someOf(names []string) string { return plain.FirstFew(names, maxNames) }

// tellOrKeep answers with a notice, or keeps it if the agent would drop it here.
func (j *Job) tellOrKeep(notice string) agent.Reply {
	if j.CanTell() {
		return agent.Reply{Notice: notice}
	}
	j.keep(forUser, notice)
	return agent.Reply{}
}

// keep sets words aside for [Job.deliver]. They are written down at once, since
// the user may interrupt the checks that come first.
func (j *Job) keep(file, text string) {
	text = j.Redactor().Mask(text) + "\n"
	if err := j.State().Append(file, []byte(text)); err != nil && file == forUser {
		j.Reply.Merge(agent.Reply{Notice: strings.TrimSpace(text)})
	}
}

// deliver returns the words that were kept, if this event is the one for them.
// A notice waits while the gate sends the model back, so that it ends the turn.
func (j *Job) deliver() (reply agent.Reply) {
	if j.Kind == agent.BeforeTool || j.interrupted || j.Reply.Decision == agent.Block {
		return reply
	}
	if j.CanTell() {
		reply.Notice = j.take(forUser)
	}
	if j.CanInform() && j.Kind != agent.Stop {
		reply.Context = j.take(forModel)
	}
	return reply
}

// take returns the words that a session's file has kept for this event.
func (j *Job) take(file string) string { return strings.TrimSpace(string(j.State().Take(file))) }
