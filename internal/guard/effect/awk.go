package effect

import (
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

func awk(u *use) {
	program := u.operand(0).Text
	files := u.from(1)
	if u.has("-f --file") {
		program = ""
		files = u.operands
	}
	for _, call := range strings.Split(program, "system(")[1:] {
		if line, rest, ok := delimited(strings.TrimPrefix(call, `"`), '"'); ok && call[0] == '"' {
			if !strings.HasPrefix(rest, ")") { // fields follow
				line += shell.Hole
			}
			u.script(shell.Word{Text: shell.Unescape(line)})
		}
	}
	for _, call := range strings.Split(program, "getline")[1:] {
		_, source, _ := strings.Cut(call, "<")
		if quoted, err := strconv.QuotedPrefix(strings.TrimSpace(source)); err == nil {
			files = append(slices.Clip(files), shell.Word{Text: strings.Trim(quoted, `"`)})
		}
	}
	if u.text("-i") == "inplace" {
		u.each(Edit, 0, files)
		return
	}
	split := strings.Contains(u.text("-F --field-separator"), "=") ||
		strings.Contains(strings.ReplaceAll(program, " ", ""), `FS="="`)
	if len(files) == 0 && strings.HasPrefix(program, "/") && !printsNoValue(program, split) {
		u.picksLine(program)
	}
	flags := when(printsNoValue(program, split), Names)
	u.show(files, Effect{Flags: flags, Picks: awkPicks(program), Filter: unknownText})
}

// printsNoValue reports whether an awk program's actions use no field, or only
// the name if lines are split at =. Its patterns may look at anything.
func printsNoValue(program string, split bool) bool {
	program = strings.ReplaceAll(program, " ", "")
	program = strings.ReplaceAll(program, "\n", ";")
	program = strings.ReplaceAll(program, "length($", "length(")
	if split {
		program = strings.ReplaceAll(program, "$1", "name")
	}
	if strings.Contains(program, "getline") {
		return false
	}
	depth := 0
	for i, c := range program {
		switch rest := program[i:]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '$' && depth > 0, len(rest) > 5 && rest[:5] == "print" && strings.ContainsAny(rest[5:6], ";}>|"):
			return false
		}
	}
	return strings.HasSuffix(strings.TrimRight(program, ";"), "}") // a pattern with no action prints the line
}
