package launch

import "strings"

// Parsed is what a command line of snaphook's starts, and how.
type Parsed struct {
	Program string // an absolute path, or a bare name to be looked for

	// NeedsStdin is true if the handler gets the event only where the shell has
	// it on stdin, and not where an agent pastes it around the command.
	NeedsStdin bool
}

// Parse recognises the command lines that any version of snaphook has written,
// and the handler's bare path. A line that is direct starts no shell. Anyone's
// own script around the handler is not snaphook's.
func Parse(line string, direct bool) (Parsed, bool) {
	p := Parsed{Program: line}
	if !direct {
		p = parseShell(line)
	}
	name := p.Program[strings.LastIndexAny(p.Program, `/\`)+1:]
	return p, strings.TrimSuffix(name, ".exe") == Handler
}

// forms lists the text that stands before and after the program in each kind of line.
var forms = [...]struct {
	before, after string
	unquote       func(string) string // nil if the program is looked for
	needsStdin    bool
}{
	{shTest, " ] && exec ", shUnquote, true}, // the first release's
	{shPath + shSearch, " && exec ", nil, true},
	{shTest, " ] || ", shUnquote, false},
	{shPath + shSearch, " || ", nil, false},
	{portableStart + powershellSearch, " { ", nil, false},
	{powershellSearch, " { ", nil, true},
	{powershellTest + "'", "') { & ", powershellUnquote, true},
	{"'", pipedTest, powershellCallee, false},
}

func parseShell(line string) Parsed {
	for _, form := range forms {
		rest, starts := strings.CutPrefix(line, form.before)
		program, _, ends := strings.Cut(rest, form.after)
		switch {
		case starts && ends && form.unquote != nil:
			return Parsed{form.unquote(program), form.needsStdin}
		case starts && ends && program == "":
			return Parsed{Handler, form.needsStdin}
		}
	}
	if strings.ContainsAny(line, " \t\r\n;|&") {
		return Parsed{}
	}
	return Parsed{Program: line}
}

func shUnquote(word string) string {
	parts := strings.Split(word, `'\''`)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, "'", "")
	}
	return strings.Join(parts, "'")
}

func powershellUnquote(text string) string {
	for _, quote := range powershellQuotes {
		text = strings.ReplaceAll(text, string(quote)+string(quote), string(quote))
	}
	return text
}

// powershellCallee returns the program of a call, given all that follows its opening quote.
func powershellCallee(call string) string {
	return powershellUnquote(call[:max(0, strings.LastIndexByte(call, '\''))])
}
