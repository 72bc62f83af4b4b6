package effect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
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

// ofSed reads a script that substitutes, or that appends, inserts or changes lines.
func ofSed(script string, extended bool) Revision {
	return func(text string) (string, string) {
		picks, command := addressed(script, extended)
		if plain.HasPrefix(command, "a", "i", "c") {
			return "", strings.TrimLeft(command[1:], "\\ \n")
		}
		if picks != nil {
			text = picks(text)
		}
		return text, substitute(command, text, extended)
	}
}

func substituting(script string, extended bool) Revision {
	return func(text string) (string, string) { return text, substitute(script, text, extended) }
}

// addressed returns what picks the lines at a sed script's first address, or nil if
// that is not known, and the script from there on.
func addressed(script string, extended bool) (picks func(string) string, command string) {
	first, command := cutAddress(script)
	last := first
	if rest, isRange := strings.CutPrefix(command, ","); isRange {
		last, command = cutAddress(rest)
	} else if expr, isPattern := strings.CutPrefix(first, "/"); isPattern {
		return matchingLines(expr, extended), command
	}
	from, _ := strconv.Atoi(first)
	if to, _ := strconv.Atoi(last); from > 0 && to >= from {
		return someLines(from, to), command
	}
	return nil, command
}

// cutAddress returns a line's number, a $, or a pattern with its first slash.
func cutAddress(script string) (address, rest string) {
	if pattern, isPattern := strings.CutPrefix(script, "/"); isPattern {
		pattern, rest, _ = delimited(pattern, '/')
		return "/" + pattern, strings.TrimLeft(rest, " ")
	}
	rest = strings.TrimLeft(script, "0123456789$")
	return script[:len(script)-len(rest)], strings.TrimLeft(rest, " ")
}
