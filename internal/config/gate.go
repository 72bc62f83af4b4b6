package config

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/state/trust"
)

var momentNames = []string{string(AtStop), string(AtEdit), string(AtCommit), string(AtPush)}

// gate reads a [[gate]]. Its checklist runs nothing and needs no approval, so
// it becomes a gate of its own, apart from the command.
func (l *layer) gate(n *node) {
	g := Gate{
		Changed: l.list(n.get("changed"), checkGlob),
		Timeout: DefaultGateTimeout,
		Place:   l.place(n),
	}
	if !l.whole(n, func() { g.On = l.moments(n.get("on")) }) {
		return
	}
	if n.get("run") == nil && n.get("also") == nil {
		l.bad(n, "this [[gate]] checks nothing", `Give it "run" or "also".`)
	}
	l.checklist(n, g)
	l.commandGate(n, g)
}

func (l *layer) moments(list *node) []Moment {
	var moments []Moment
	for _, name := range l.someOf(list, "moment for a gate", momentNames) {
		moments = append(moments, Moment(name))
	}
	return moments
}

func (l *layer) checklist(n *node, g Gate) {
	g.Also = l.list(n.get("also"), checkGlob)
	if g.Also == nil {
		return
	}
	if g.At(AtEdit) { // one edit cannot change the other files too
		g.On = slices.DeleteFunc(slices.Clone(g.On), func(m Moment) bool { return m == AtEdit })
		if len(g.On) == 0 {
			l.bad(n.get("also"), `"also" cannot be checked after each edit`, `Add "stop", "commit" or "push" to "on".`)
			return
		}
	}
	l.set(n, change{
		Setting: Setting{Key: "gate", Value: inline(n, "on", "changed", "also")},
		apply:   func() { l.Gates = append(l.Gates, g) },
	})
}

func (l *layer) commandGate(n *node, g Gate) {
	g.Run = strings.TrimSpace(l.text(n.get("run")))
	g.Each = l.checked(n.get("each"), checkName)
	g.Dir = l.checked(n.get("dir"), checkFolder)
	if timeout := n.get("timeout"); timeout != nil {
		g.Timeout = cmp.Or(l.duration(timeout), g.Timeout)
	}
	if g.Run == "" {
		return
	}
	placed := n.get("each") != nil || n.get("dir") != nil
	if placed && (!l.either(n, "each", "dir") || g.Each+g.Dir == "") {
		return
	}
	l.set(n, change{
		Setting: Setting{Key: "gate", Value: inline(n, "on", "run", "changed", "each", "dir", "timeout")},
		effect:  trust.Runs,
		safe:    !runsProjectCode(g.Run),
		apply:   func() { l.Gates = append(l.Gates, g) },
	})
}

func checkName(name string) error {
	if strings.ContainsAny(name, `/\*`) {
		return errors.New(`is no file name such as "go.mod"`)
	}
	return nil
}

func checkFolder(dir string) error {
	if !filepath.IsLocal(dir) {
		return errors.New("is no folder inside the project")
	}
	return nil
}
