package doctor

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/cli/install"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// Repairs are the mechanical changes that "doctor --fix" makes.
type Repairs struct {
	Values  []install.Substitution
	RunBits []string // the files to make executable
}

// SetRunBit lets those who may read a file run it.
func SetRunBit(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Chmod(path, info.Mode()|info.Mode()&0o444>>2)
}

// isEditable reports whether a file is JSON that the user keeps, and not a plugin's or an administrator's.
func isEditable(at settings.Origin) bool {
	own := []settings.Source{settings.User, settings.Project, settings.Local, settings.Flag}
	return slices.Contains(own, at.Source) && filepath.IsAbs(at.Path)
}

// addRepairs takes a handler's, with the edits of its command as one.
func (r *Report) addRepairs(h *handler) {
	if command, err := udiff.Apply(h.Command, h.edits); err == nil {
		h.substitute("command", h.Command, command)
	}
	r.Repairs.Values = append(r.Repairs.Values, h.repairs.Values...)
	r.Repairs.RunBits = plain.AppendNew(r.Repairs.RunBits, h.repairs.RunBits...)
}

// substitute plans to change one of the hook's values, and reports whether it can.
func (h *handler) substitute(key, before, after string) bool {
	if !isEditable(h.Origin) || before == after {
		return false
	}
	h.repairs.Values = append(h.repairs.Values, install.Substitution{
		Path: h.Path, Event: string(h.Event), Command: h.Command, Key: key, Old: before, New: after,
	})
	return true
}

// canEdit reports whether a span lies in the hook's "command", and that may be changed.
func (h *handler) canEdit(s script.Span) bool {
	return s.End > 0 && h.Args == nil && isEditable(h.Origin)
}

func (h *handler) fixQuotes(f *Finding, variable script.Span) {
	// Quotes around a default would change the meaning of quotes inside it.
	if !h.canEdit(variable) || strings.ContainsAny(h.Command[variable.Start:variable.End], `"'~`) {
		return
	}
	for _, at := range []int{variable.Start, variable.End} {
		h.edits = plain.AppendNew(h.edits, udiff.Edit{Start: at, End: at, New: `"`})
	}
	f.Fixable = true
}

func (h *handler) fixRelative(f *Finding, name string) {
	if h.Args != nil {
		key := "args"
		if name == h.Command {
			key = "command"
		}
		f.Fixable = h.substitute(key, name, "${CLAUDE_PROJECT_DIR}/"+strings.TrimPrefix(name, "./"))
		return
	}
	for _, path := range h.script.Relative {
		if path.Text != name || !h.canEdit(path) {
			continue
		}
		end := path.Start
		if strings.HasPrefix(h.Command[path.Start:], "./") {
			end += len("./")
		}
		h.edits = plain.AppendNew(h.edits, udiff.Edit{Start: path.Start, End: end, New: `"$CLAUDE_PROJECT_DIR"/`})
		f.Fixable = true
	}
}

// recase returns the one of names that word is in other letters, or word.
func recase(word string, names []string) string {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) }); i >= 0 {
		return names[i]
	}
	return word
}

func (h *handler) fixMatcherCase(f *Finding) {
	fixed := regexp.MustCompile(`[\\\w-]+`).ReplaceAllStringFunc(h.Matcher, func(word string) string {
		return recase(word, knownValues(h.rules))
	})
	f.Fixable = h.substitute("matcher", h.Matcher, fixed)
}

func (h *handler) fixIfCase(f *Finding) {
	rule, _ := client.ParseRule(h.If)
	f.Fixable = h.substitute("if", h.If, recase(rule.Tool, values(h.rules))+h.If[len(rule.Tool):])
}

// eventCase fixes the events whose names are in the wrong letters. The client drops their hooks unseen.
func (r *Report) eventCase(l *settings.Layers) {
	for _, file := range l.Files {
		if file.Problems == nil || !isEditable(settings.Origin{Source: file.Source, Path: file.Path}) {
			continue
		}
		data, _ := state.ReadFile(file.Path) // what cannot be read has been reported
		events := jsontree.Of(plain.Decode(data)).Get("hooks")
		for _, event := range events.All() {
			right := recase(event.Key, hook.Names())
			if events.Get(right) != nil { // it is right already, or two lists would have to be joined
				continue
			}
			rename := install.Substitution{Path: file.Path, Old: event.Key, New: right}
			if voids(rename, file.Source) {
				continue
			}
			r.Repairs.Values = append(r.Repairs.Values, rename)
			for i, f := range r.Findings {
				r.Findings[i].Fixable = f.Fixable || f.Path == file.Path && f.Line == event.Line
			}
		}
	}
}

// voids reports whether the client would ignore the whole file after a change, as it does for a faulty guard.
func voids(change install.Substitution, source settings.Source) bool {
	edit, err := install.NewEdit(change.Path, []install.Substitution{change})
	return err != nil || settings.Parse(source, change.Path, edit.After).Ignored() != nil
}
