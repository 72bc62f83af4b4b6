package doctor

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/settings"
)

// files reports what the client drops, switches off or does not read.
func (r *Report) files(l *settings.Layers) {
	for _, p := range l.Problems() {
		switch {
		case p.Loses == settings.WholeFile && p.Source == settings.Managed:
			r.find(p.Origin, "ignored-file", p.Message, "Claude Code refuses to start", p.Fix)
		case p.Loses == settings.WholeFile:
			r.find(p.Origin, "ignored-file", p.Message,
				"Claude Code ignores the whole file, with all its hooks and deny rules", p.Fix)
		case p.Loses == settings.WholePlugin:
			r.find(p.Origin, "ignored-plugin", p.Message, "Claude Code rejects the whole plugin, with all its hooks", p.Fix)
		default:
			r.find(p.Origin, "dropped-"+string(p.Loses), p.Message, "Claude Code ignores this "+string(p.Loses), p.Fix)
		}
	}
	r.switchedOff(l)
	r.subfolder(l)
	r.eventCase(l)
}

func (r *Report) switchedOff(l *settings.Layers) {
	type setting struct {
		key string
		at  settings.Origin
	}
	var order []setting
	victims := map[setting]int{}
	for _, f := range l.Files {
		if len(f.Handlers) == 0 {
			continue
		}
		awaitsTrust := f.Source == settings.Subagent && f.Ignored() == nil && !l.Bare
		if key, at := l.SwitchedOff(f); key != "" {
			s := setting{key, at}
			order = plain.AppendNew(order, s)
			victims[s] += len(f.Handlers)
		} else if why := l.Off(f); awaitsTrust && why != "" {
			r.warn(f.Handlers[0].Origin, "disabled", why,
				"until then its hooks do not run", "start claude here once, and accept the folder")
		}
	}
	for _, s := range order {
		fix := "remove the line"
		if s.at.Source == settings.Managed {
			fix = "ask your administrator to add the hooks to the managed settings"
		}
		r.find(s.at, "disabled", s.key+" is set", "it switches off "+term.Count(victims[s], "hook"), fix)
	}
}

func (r *Report) subfolder(l *settings.Layers) {
	if f := l.Skipped; f != nil && len(f.Handlers)+len(f.Permissions.Deny) > 0 {
		line := 1
		if len(f.Handlers) > 0 {
			line = f.Handlers[0].Line
		}
		below, _ := filepath.Rel(l.Root, l.Dir) // Root holds Dir
		r.find(settings.Origin{Source: f.Source, Path: f.Path, Line: line}, "subfolder",
			"Claude Code reads this file only when it starts in the repository's root",
			"a session started in "+below+" has none of its hooks and deny rules", "start claude in "+l.Root)
	}
}

// copies reports a hook that is replaced by a weaker copy of itself.
func (r *Report) copies(steps []engine.Step) {
	later := map[string][]settings.Handler{}
	for _, s := range slices.Backward(steps) {
		if s.Off != "" {
			continue
		}
		id := client.Identity(s.Handler)
		i := slices.IndexFunc(later[id], func(h settings.Handler) bool { return overlap(h, s.Handler) })
		if i >= 0 {
			if how := weaker(later[id][i], s.Handler); how != "" {
				r.find(later[id][i].Origin, "shortened", "this hook repeats the one at "+s.Origin.String()+", but "+how,
					"only this copy runs", "remove this copy, or give both the same options")
			}
		}
		later[id] = append(later[id], s.Handler)
	}
}

func weaker(h, than settings.Handler) string {
	switch {
	case h.Background() && !than.Background():
		return "in the background, where it cannot block"
	case than.FailClosed && !h.FailClosed:
		return `without "onFailure": "block"`
	case h.Limit() < than.Limit():
		return fmt.Sprintf("with a timeout of %v in place of %v", h.Limit(), than.Limit())
	}
	return ""
}

// unreadFiles are where people put hooks, and Claude Code does not look.
const unreadFiles = `.claude/hooks.json .claude/hooks/hooks.json .claude/hooks/settings.json .claude/hooks/config.json
	.claude/config.json .claude/setting.json .claude/settings.jsonc .claude/settings-local.json
	.claude/local.settings.json .claude.json claude.json claude.settings.json .claude-settings.json
	.claude-code/settings.json claude/settings.json`

// unreadPluginFiles are such places in a plugin.
const unreadPluginFiles = `hooks.json plugin.json .claude-plugin/hooks.json .claude-plugin/hooks/hooks.json
	hooks/hook.json hooks/settings.json`

// unread reports hooks in a file that the client never reads, unless it runs their scripts anyway.
func (r *Report) unread(l *settings.Layers, loaded []*handler) {
	isMissed := func(command string) bool { return !runsAnyway(loaded, command) }
	for name := range strings.FieldsSeq(unreadFiles) {
		r.unreadFile(l, filepath.Join(l.Dir, name), isMissed, "move them into .claude/settings.json")
	}
	if l.UserDir != "" && l.Dir != l.Home {
		for _, path := range []string{
			filepath.Join(l.UserDir, "hooks.json"), filepath.Join(l.UserDir, "hooks", "hooks.json"),
			filepath.Join(l.UserDir, "settings.local.json"), filepath.Join(l.Home, ".claude.json"),
		} {
			r.unreadFile(l, path, isMissed, "move them into "+filepath.Join(l.UserDir, "settings.json"))
		}
	}
	for _, p := range l.Plugins {
		if slices.ContainsFunc(loaded, func(h *handler) bool { return h.Root == p.Root }) {
			continue // its other files are for other agents
		}
		for name := range strings.FieldsSeq(unreadPluginFiles) {
			r.unreadFile(l, filepath.Join(p.Root, name), func(string) bool { return true },
				"move them into the plugin's hooks/hooks.json")
		}
	}
}

func (r *Report) unreadFile(l *settings.Layers, path string, isMissed func(command string) bool, fix string) {
	data, _ := state.ReadSmall(path, 16<<20) // most are not there
	mayDeclare := bytes.Contains(data, []byte(`"hooks"`))
	if !mayDeclare || slices.ContainsFunc(l.Files, func(f *settings.File) bool { return f.Path == path }) {
		return
	}
	root := jsontree.Of(plain.Decode(data))
	for _, event := range cmp.Or(root.Get("hooks"), root).All() {
		if _, known := hook.Name(event.Key).Rules(); !known {
			continue
		}
		if slices.ContainsFunc(commandsIn(event), isMissed) {
			r.find(settings.Origin{Path: path, Line: event.Line}, "unread-file",
				"Claude Code reads no hooks from this file", "they never run", fix)
			return
		}
	}
}

func commandsIn(n *jsontree.Node) (commands []string) {
	if command := n.Get("command"); command.Is(jsontree.String) {
		commands = append(commands, command.Text())
	}
	for _, item := range n.All() {
		commands = append(commands, commandsIn(item)...)
	}
	return commands
}

// runsAnyway reports whether a command is one of the loaded hooks', or is meant
// for a plugin that the folder offers to others.
func runsAnyway(loaded []*handler, command string) bool {
	return strings.Contains(command, "PLUGIN_ROOT") || slices.ContainsFunc(loaded, func(h *handler) bool {
		named := func(file string) bool { return strings.Contains(command, filepath.Base(file)) }
		return h.Command == command || slices.ContainsFunc(h.files, named)
	})
}
