package config

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/state/trust"
)

// context reads one key of [context].
func (l *layer) context(list *node) {
	for _, n := range items(list) {
		switch list.key {
		case "notes":
			l.contextNote(n)
		case "files":
			l.contextFile(n)
		case "run":
			l.contextCommand(n)
		}
	}
}

func (l *layer) contextNote(n *node) {
	note := strings.TrimSpace(l.text(n))
	if note == "" {
		return
	}
	l.set(n, change{
		Setting: Setting{Key: "context.notes", Value: strconv.Quote(note)},
		effect:  trust.Notes,
		apply:   func() { l.Context.Notes = append(l.Context.Notes, note) },
	})
}

func (l *layer) contextFile(n *node) {
	name := l.checked(n, l.checkContextFile)
	if name == "" {
		return
	}
	f := ContextFile{Path: expandHome(name), Origin: l.origin(n)}
	inProject := !filepath.IsAbs(f.Path)
	f.Optional = inProject && !l.ofProject()
	l.set(n, change{
		Setting: Setting{Key: "context.files", Value: strconv.Quote(name)},
		effect:  trust.Reads,
		safe:    !inProject,
		apply:   func() { l.Context.Files = append(l.Context.Files, f) },
	})
}

func (l *layer) checkContextFile(name string) error {
	path := expandHome(name)
	switch {
	case strings.Contains(name, "*"):
		return errors.New("is a glob, but each file must be named")
	case filepath.IsLocal(path), filepath.IsAbs(path) && !l.ofProject():
		return nil
	}
	return errors.New("is no file inside the project")
}

func (l *layer) contextCommand(n *node) {
	c := Command{Line: strings.TrimSpace(l.text(n)), Dir: l.Root, Origin: l.origin(n)}
	if c.Line == "" {
		return
	}
	l.set(n, change{
		Setting: Setting{Key: "context.run", Value: strconv.Quote(c.Line)},
		effect:  trust.Runs,
		safe:    !runsProjectCode(c.Line),
		apply:   func() { l.Context.Commands = append(l.Context.Commands, c) },
	})
}
