package effect

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// OfTool returns the effects of a tool call.
func OfTool(call tool.Call) []Effect {
	var u use
	paths := shell.Words(call.Paths...)
	switch call.Kind {
	case tool.Shell:
		lang := Shell
		if call.Dialect == tool.Zsh {
			lang = Zsh
		}
		u.add(Effect{Kind: Script, Lang: lang, Code: shell.Word{Text: call.Command}})
	case tool.PowerShell:
		u.add(Effect{Kind: Script, Lang: PowerShell, Code: shell.Word{Text: call.Command}})
	case tool.Read:
		u.each(Show, 0, paths)
	case tool.Search:
		u.searchTool(call.Query, paths)
	case tool.Write: // an edit too, as the agent has read the file and can take the change back
		u.edit(paths, rewriting(call.Content))
	case tool.Edit:
		u.edit(paths, replacing(call.Replaced, call.Content))
	case tool.Delete:
		u.each(Delete, Recursive, paths)
	case tool.Patch:
		return ofPatch(call.Command)
	case tool.MCP:
		return withRevision(ofMCP(call), call.Args)
	case tool.Other:
	}
	return u.effects
}

// searchTool reads an agent's own search, which is ripgrep with hidden files.
func (u *use) searchTool(q tool.Query, paths []shell.Word) {
	if !q.ShowsLines {
		return
	}
	if len(paths) == 0 {
		paths = shell.Words(".")
	}
	sel := &Selection{SkipIgnored: !q.Ignored}
	sel.addGlobs(strings.Fields(q.Glob))
	search := query{patterns: []string{q.Pattern}, extended: true, ignoreCase: q.IgnoreCase}
	if q.Context {
		search.before = allLines
		search.after = allLines
	}
	u.show(paths, Effect{Flags: Recursive | Searches, Words: shell.Words(q.Pattern), Filter: search.filter(), Select: sel})
}
