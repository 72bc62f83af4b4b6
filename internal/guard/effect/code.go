package effect

import (
	"github.com/snaphook/snaphook/internal/guard/effect/inline"
	"github.com/snaphook/snaphook/internal/guard/effect/sql"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

var (
	dialects = [...]sql.Dialect{
		Postgres: sql.Postgres, MySQL: sql.MySQL, SQLite: sql.SQLite, Mongo: sql.Mongo, Redis: sql.Redis,
	}
	inlineLangs = [...]inline.Lang{Python: inline.Python, Node: inline.Node, Ruby: inline.Ruby, Perl: inline.Perl}
	inlineKinds = [...]Kind{
		inline.Delete: Delete, inline.DeleteTree: Delete, inline.Replace: Replace, inline.Edit: Edit,
		inline.Append: Append, inline.Move: Move, inline.Copy: Copy, inline.Show: Show, inline.Send: Show,
		inline.Exec: Exec, inline.Shell: Script, inline.Eval: Script, inline.Query: Script, inline.Destroy: DropData,
		inline.Reveal: Reveal,
	}
)

// OfCode returns the effects of code in any language but a shell's. The
// environment tells it the home and temp folders.
func OfCode(lang Lang, code string, env shell.Env) []Effect {
	switch {
	case lang.Query():
		return ofQuery(lang, code)
	case lang.InlineOnly() && lang != Foreign:
		return ofInline(lang, code, env)
	}
	return nil
}

func ofQuery(lang Lang, code string) []Effect {
	var u use
	script := sql.Read(dialects[lang], code)
	for _, loss := range script.Losses {
		u.add(Effect{Kind: DropData, What: loss})
	}
	for _, file := range shell.Words(script.Includes...) {
		u.add(Effect{Kind: Script, Lang: lang, Path: file})
	}
	for _, line := range shell.Words(script.Commands...) {
		u.script(line)
	}
	return u.effects
}

func ofInline(lang Lang, code string, env shell.Env) []Effect {
	var u use
	var shown []Effect // last, or the files that are written would receive them
	for _, a := range inline.Read(inlineLangs[lang], code, env) {
		e := Effect{
			Kind: inlineKinds[a.Verb], Dir: a.Dir, What: a.What,
			Path: shell.Word{Text: a.Path}, To: shell.Word{Text: a.To}, Code: a.Code,
		}
		switch a.Verb {
		case inline.Show:
			e.Filter = unknownText
			shown = append(shown, e)
		case inline.Reveal:
			shown = append(shown, e)
		case inline.Send:
			u.add(e, Effect{Kind: Send}, Effect{Kind: Mute})
		case inline.Replace, inline.Append:
			_, text := inserting(a.Inserts)("")
			u.add(Effect{Kind: Print, Path: shell.Word{Text: text}}, e, Effect{Kind: Mute})
		case inline.Edit:
			if len(a.Inserts) > 0 {
				e.Revise = inserting(a.Inserts)
			}
			u.add(e)
		case inline.Exec:
			e.Words = shell.Words(a.Args...)
			u.add(e)
		case inline.Shell:
			e.Lang = Shell
			u.add(e)
		case inline.Query:
			e.Lang = Postgres
			u.add(e)
		case inline.Eval:
			e.Lang = lang
			u.add(e)
		default:
			e.Flags = when(a.Verb == inline.DeleteTree || a.Verb == inline.Move, Recursive)
			u.add(e)
		}
	}
	return append(u.effects, shown...)
}

func applyPatch(u *use) {
	text := u.operand(0)
	if text.Text == "" {
		text = u.Stdin.Read(shell.Thorough)
	}
	u.add(ofPatch(text.Text)...)
	if !text.Known() {
		u.add(Effect{Kind: Opaque})
	}
}
