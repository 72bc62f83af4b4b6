package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// reparseInPlace parses again, knowing that what follows -i in a bundle of the
// given letters is a suffix for backups, not more options.
func (u *use) reparseInPlace(letters string) {
	u.Args = slices.Clone(u.Args)
	for i, arg := range u.Args {
		if flags, _, ok := strings.Cut(arg.Text, "i"); ok && strings.TrimRight(flags, letters) == "-" {
			u.Args[i].Text = flags + "i"
		}
	}
	u.parse(u.row)
}

func sed(u *use) {
	u.reparseInPlace("nErsuz")
	scripts := u.all("-e --expression")
	files := u.operands
	if len(files) > 0 && files[0].Text == "" { // BSD's -i ''
		files = files[1:]
	}
	if len(scripts) == 0 && len(files) > 0 && !u.has("-f --file") {
		scripts = files[:1]
		files = files[1:]
	}
	script := shell.Concat(scripts, ";").Text
	extended := u.has("-E -r --regexp-extended")
	if u.has("-i -I --in-place") {
		u.edit(files, ofSed(script, extended))
		return
	}
	var picks func(string) string
	if u.has("-n --quiet --silent") { // an address only leaves lines out
		picks = sedPicks(script, extended)
		if len(files) == 0 {
			u.picksLine(script)
		}
		_, rest, ok := delimited(strings.TrimPrefix(script, "/"), '/')
		if ok && script[0] == '/' && strings.HasPrefix(rest, "s") {
			script = rest
		} else if script == "$=" { // counts them
			return
		}
	}
	filter := func(text string) string { return substitute(script, text, extended) }
	u.show(files, Effect{Flags: MayRedact, Picks: picks, Filter: filter})
}

// substitute applies a sed script of s commands. Those that delete lines are
// passed over, which keeps too much; any other makes the result unknown.
func substitute(script, text string, extended bool) string {
	for {
		script = strings.TrimLeft(script, "; \n")
		if script == "" {
			return text
		}
		address, rest, ok := delimited(script[1:], '/')
		addressed := ok && script[0] == '/' && address != ""
		if addressed && strings.HasPrefix(rest, "d") {
			script = rest[1:]
			continue
		}
		if len(script) < 2 || script[0] != 's' {
			return shell.Hole
		}
		expr, rest, _ := delimited(script[2:], script[1])
		with, rest, ok := delimited(rest, script[1])
		flags, rest, _ := strings.Cut(rest, ";")
		re := compileRegexp(expr, extended, strings.ContainsAny(flags, "iI"))
		if !ok || re == nil || len(text)*(len(with)+1) > shell.MaxCommand {
			return shell.Hole
		}
		with = strings.NewReplacer(
			"$", "$$", `\&`, "&", "&", "${0}", `\1`, "${1}", `\2`, "${2}", `\3`, "${3}", `\`, "",
		).Replace(with)
		script = rest
		text = perLine(func(line string) (string, bool) {
			if at := re.FindStringSubmatchIndex(line); at != nil && !strings.Contains(flags, "g") {
				return line[:at[0]] + string(re.ExpandString(nil, with, line, at)) + line[at[1]:], true
			}
			return re.ReplaceAllString(line, with), true
		})(text)
	}
}

// delimited cuts text at the first end that no backslash escapes.
func delimited(text string, end byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case end:
			return text[:i], text[i+1:], true
		case '\\':
			i++
		}
	}
	return text, "", false
}
