package gate

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/turn"
)

// This file learns from the checks that the agent runs by itself.

// Command is a shell call that has ended.
type Command struct {
	Text      string
	Dir       string // the agent's folder afterwards
	Succeeded bool   // it is known to have ended with status 0
	Failed    bool
	Output    func() string
}

// Ran notes a command. If it was a check and passed, that check is not run
// again on the same files. If it failed before the agent had changed anything,
// that failure is an old one.
func (k *Keeper) Ran(ctx context.Context, cmd Command) error {
	var err error
	for _, g := range k.Gates(k.Project) {
		if g.Run == "" || !resembles(cmd.Text, g.Run) {
			continue
		}
		dir, decides, ok := runs(cmd, g.Run)
		root, gated := k.rootOf(dir)
		switch {
		case ok && gated && decides && cmd.Succeeded:
			folder, _ := fspath.Rel(root, dir)
			check := Check{Gate: g, Root: root, Folder: folder}
			err = errors.Join(err, k.notePass(ctx, check, k.Turn.Store.Look(ctx, root)))
		case ok && (cmd.Failed || !decides):
			err = errors.Join(err, k.noteOutput(ctx, dir, g, cmd))
		case cmd.Failed:
			err = errors.Join(err, k.noteSetback(ctx))
		}
	}
	return err
}

// noteOutput deals with a check that failed, or whose status a pipe has hidden.
func (k *Keeper) noteOutput(ctx context.Context, dir string, g config.Gate, cmd Command) error {
	seen := symptomsOf(screenLines(k.Redactor.Mask(cmd.Output())))
	if !cmd.Failed && len(seen.lines) == 0 {
		return nil
	}
	changes, err := k.Turn.Changes(ctx, k.mayBeDue)
	untouched := !slices.ContainsFunc(changes.Trees, func(t turn.Changed) bool { return len(t.Files) > 0 })
	if err == nil && untouched {
		err = withLastRun(ctx, dir, g.Run, func(last *lastRun) { last.fail(seen.hashes) })
	}
	return errors.Join(err, k.withProgress(ctx, func(p *progress) { p.setback.note(changes.Calls, changes.Trees) }))
}

// noteSetback notes that something like a check has failed.
func (k *Keeper) noteSetback(ctx context.Context) error {
	changes, err := k.Turn.Changes(ctx, k.mayBeDue)
	return errors.Join(err, k.withProgress(ctx, func(p *progress) { p.setback.note(changes.Calls, changes.Trees) }))
}

// resembles reports whether a command has the start of a check in it, as
// "go test ./api" has of "go test ./...".
func resembles(command, check string) bool {
	words := strings.Fields(check)
	return strings.Contains(" "+oneLine(command)+" ", " "+strings.Join(words[:min(len(words), 2)], " ")+" ")
}

// oneLine spells a command with single spaces, and without the redirection that agents like to add.
func oneLine(command string) string {
	words := strings.Fields(strings.ReplaceAll(strings.TrimSpace(command), "\n", " ; "))
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "2>&1" }), " ")
}

// runs reports whether a command runs a check just as it is written, and in which
// folder. With decides, the command succeeds only if the check does, and changes
// no file afterwards.
func runs(cmd Command, check string) (dir string, decides, ok bool) {
	before, after, found := strings.Cut("&& "+oneLine(cmd.Text)+" ", "&& "+oneLine(check)+" ")
	if !found || after != "" && !strings.ContainsAny(after[:1], "&|;") {
		return "", false, false
	}
	dir, ok = folderAfter(before, cmd.Dir)
	decides = !strings.Contains(before, "||")
	for step := range strings.SplitSeq(after, "&& ") {
		decides = decides && (step == "" || harmless(step))
	}
	return fspath.Physical(dir), decides, ok
}

// harmless reports whether a step that follows a check leaves the files and its status alone.
func harmless(step string) bool {
	program, rest, _ := strings.Cut(step, " ")
	verb, _, _ := strings.Cut(rest, " ")
	known := program == "echo" || program == "git" && plain.Listed("add commit diff status", verb)
	return known && !strings.ContainsAny(step, ";|&>`$")
}

// folderAfter returns where the steps before a check leave the shell. Some
// agents report the folder from before the command, and some that after it.
func folderAfter(steps, reported string) (string, bool) {
	_, rest, moves := strings.Cut(steps, " cd ")
	if !moves {
		return reported, !strings.Contains(steps, "pushd ")
	}
	target, rest, _ := strings.Cut(rest, " && ")
	target = filepath.Clean(strings.Trim(target, `"' `))
	if strings.Contains(" "+rest, " cd ") || strings.ContainsAny(target, "$~;") {
		return "", false
	}
	switch {
	case filepath.IsAbs(target):
		return target, true
	case strings.HasSuffix(reported, string(filepath.Separator)+target):
		return reported, true
	}
	return filepath.Join(reported, target), !strings.HasPrefix(target, "..")
}

// OnlyChecks guesses from its words whether a command does nothing but test, build or serve.
func OnlyChecks(command string) bool {
	const (
		checks = "test tests check typecheck e2e verify build dev serve start watch " +
			"pytest jest vitest rspec tox tsc mypy"
		changes = "fix write update updateSnapshot u format fmt generate gen create init new"
		longest = 1000 // bytes; a longer command holds more than a check, and is slow to read again
	)
	if len(command) > longest {
		return false
	}
	step := oneLine(command)
	if strings.HasPrefix(step, "cd ") {
		_, step, _ = strings.Cut(step, "&& ")
	}
	if strings.Contains(step, "&&") || strings.Contains(step, ";") {
		return false
	}
	words := strings.FieldsFunc(step, func(r rune) bool { return strings.ContainsRune(" :=-", r) })
	among := func(list string, words []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return plain.Listed(list, word) })
	}
	return among(checks, words[:min(len(words), 4)]) && !among(changes, words)
}
