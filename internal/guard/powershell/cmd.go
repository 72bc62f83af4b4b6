package powershell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// EvalCmd evaluates a script as the given call of cmd.exe.
func EvalCmd(host shell.Host, script shell.Word, call shell.Call) shell.Result {
	c := batch{process: process{host: host, Call: call}}
	if script.Downloaded {
		c.run(shell.Stream{}, script.With(shell.Hole))
	}
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(script.Text, "\r", ""), "^\n", "")) {
		if start := strings.ToLower(strings.TrimLeft(line, " \t@")); !strings.HasPrefix(start, ":") && !strings.HasPrefix(start, "rem ") {
			c.line(c.substitute(strings.TrimSpace(line)))
		}
	}
	return shell.Result{Out: c.out.Stream()}
}

// batch evaluates the lines of cmd.exe. Parentheses only group, so it reads through them.
type batch struct {
	process
	out shell.Buffer
}

// substitute expands %NAME%, which cmd.exe does for a whole line before it reads it.
func (c *batch) substitute(line string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(line, "%")
		if out.WriteString(before); !found || out.Len() > shell.MaxCommand {
			return out.String()
		}
		switch n := nameLength(rest); {
		case strings.HasPrefix(rest, "%"): // a batch file's loop variable
			out.WriteString("%")
			line = rest[1:]
		case n > 0 && strings.HasPrefix(rest[n:], "%") && strings.EqualFold(rest[:n], "cd"):
			out.WriteString(c.Dir)
			line = rest[n+1:]
		case n > 0 && strings.HasPrefix(rest[n:], "%"):
			out.WriteString(c.getenv(rest[:n]).Text)
			line = rest[n+1:]
		default:
			out.WriteString("%")
			line = rest
		}
	}
}

// cutCommand returns the first command of a line, without its escapes, and the operator that ends it.
func cutCommand(line string) (command, operator, rest string) {
	var out strings.Builder
	quoted := false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quoted || c == '"':
			quoted = quoted != (c == '"')
			out.WriteByte(c)
		case c == '^' && i+1 < len(line):
			i++
			out.WriteString(`"` + line[i:i+1] + `"`)
		case c == '(' || c == ')':
			out.WriteByte(' ')
		case c == '>':
			n := len(line[i:]) - len(strings.TrimLeft(line[i:], ">&"))
			if i > 1 && line[i-2:i] == " 2" {
				out.WriteString(line[i:i+n] + " ")
			} else {
				out.WriteString(" " + line[i:i+n] + " ")
			}
			i += n - 1
		case c == '&' || c == '|':
			rest = strings.TrimLeft(line[i:], "&|")
			return out.String(), line[i : len(line)-len(rest)], rest
		default:
			out.WriteByte(c)
		}
	}
	return out.String(), "", ""
}

func (c *batch) line(line string) {
	otherwise := c.host.Fork()
	var in shell.Stream
	for before := ""; line != ""; {
		command, after, rest := cutCommand(line)
		if before == "||" {
			defer otherwise()()
			otherwise = c.host.Fork()
		}
		var out shell.Stream
		if c.goesOn(before) {
			out = c.redirected(shell.Words(splitWords(command)...), in)
		}
		if in = out; after != "|" {
			c.out.Add(out)
			in = shell.Stream{}
		}
		before, line = after, rest
	}
}

func (c *batch) redirected(words []shell.Word, in shell.Stream) shell.Stream {
	var args, redirects []shell.Word
	for i := 0; i < len(words); i++ {
		if plain.Listed("> >> 2> 2>> >& 2>&", words[i].Text) && i+1 < len(words) {
			redirects = append(redirects, words[i:i+2]...)
			i++
		} else {
			args = append(args, words[i])
		}
	}
	out := c.command(args, in)
	for r := range slices.Chunk(redirects, 2) {
		var data shell.Stream
		if r[0].Text == ">" || r[0].Text == ">>" {
			data, out = out, data
		}
		if !strings.Contains(r[0].Text, "&") && !strings.EqualFold(r[1].Text, "nul") {
			c.host.Write(c.Dir, r[1].With(slashed(r[1].Text)), data, strings.HasSuffix(r[0].Text, ">>"))
		}
	}
	return out
}

// cutSwitches sorts arguments into /s/q switches, in lower case, and the others.
func cutSwitches(words []shell.Word) (switches string, operands []shell.Word) {
	for _, w := range words {
		if name, _, _ := strings.Cut(w.Text, ":"); len(name) > 1 && name[0] == '/' && len(name) <= 2*strings.Count(name, "/") && name != "/*" {
			switches += strings.ToLower(name)
		} else {
			operands = append(operands, w)
		}
	}
	return switches, operands
}

func (c *batch) command(words []shell.Word, in shell.Stream) (out shell.Stream) {
	if len(words) == 0 || !c.host.Enter() {
		return out
	}
	defer c.host.Leave()
	c.status = shell.Either
	name, args := strings.ToLower(strings.TrimLeft(words[0].Text, "@")), words[1:]
	if builtin, attached, ok := strings.Cut(name, "/"); ok && plain.Listed("rd rmdir del erase", builtin) {
		name, args = builtin, append(shell.Words("/"+attached), args...)
	}
	switch name {
	case "if":
		return c.conditional(args, in)
	case "for":
		c.loop(args)
		return out
	case "call", "else", "start":
		for len(args) > 0 && (args[0].Text == "" || plain.Listed("/b /wait /min", strings.ToLower(args[0].Text))) {
			args = args[1:]
		}
		return c.command(args, in)
	}
	switches, operands := cutSwitches(args)
	if strings.Contains(switches, "/?") {
		return out
	}
	switch name {
	case "rd", "rmdir":
		c.posix(either(strings.Contains(switches, "/s"), "rm -r", "rmdir"), c.expand(operands, false)...)
	case "del", "erase":
		c.delete(operands, strings.Contains(switches, "/s"))
	case "type", "more":
		return c.posix("cat", c.expand(operands, true)...)
	case "copy", "xcopy", "move":
		if len(operands) == 1 {
			operands = append(operands, shell.Word{Text: "."})
		}
		c.posix(either(name == "move", "mv", "cp")+option(name == "xcopy", " -r"), c.expand(operands, true)...)
	case "md", "mkdir":
		c.posix("mkdir -p", c.expand(operands, false)...)
	case "cd", "chdir", "pushd":
		if len(operands) > 0 {
			c.chdir(nativePath(shell.Concat(operands, " ")))
		}
	case "set":
		if variable, value, ok := strings.Cut(shell.Concat(operands, " ").Text, "="); ok {
			c.Env = c.Env.Set(strings.ToUpper(variable), shell.Word{Text: either(switches == "", value, shell.Hole)})
		}
	case "echo", "echo.":
		return shell.Word{Text: shell.Concat(args, " ").Text + "\n"}.Stream()
	case "dir", "rem", "cls", "exit", "goto", "pause", "popd", "setlocal", "endlocal", "title", "ver":
	default:
		for i, w := range words {
			words[i] = nativePath(w)
		}
		return c.run(in, words...)
	}
	return out
}

// delete reads del, which takes files alone: those in a folder, and with /s those below.
func (c *batch) delete(operands []shell.Word, below bool) {
	for _, w := range c.expand(operands, false) {
		dir, pattern := path.Split(strings.Replace(w.Text, "*.*", "*", 1))
		if w.Known() && c.host.Stat(c.Dir, w.Text) == shell.Folder {
			dir, pattern = w.Text, "*"
		}
		if !below || !w.Known() || pattern == "*" {
			c.posix("rm"+option(below, " -r"), c.expand([]shell.Word{w.With(path.Join(dir, pattern))}, true)...)
		} else {
			c.find([]shell.Word{w.With(cmp.Or(dir, "."))}, "-type", "f", "-iname", pattern, "-delete")
		}
	}
}

// conditional runs the command after a condition, unless that is known to fail.
func (c *batch) conditional(args []shell.Word, in shell.Stream) shell.Stream {
	negated, length := false, 3
	for len(args) > 0 && plain.Listed("not /i", strings.ToLower(args[0].Text)) {
		negated, args = negated || args[0].Text[0] != '/', args[1:]
	}
	if len(args) < 2 {
		return shell.Stream{}
	}
	switch test := strings.ToLower(args[0].Text); {
	case plain.Listed("exist defined errorlevel", test):
		length = 2
		if holds := c.exists(args[1].With(slashed(args[1].Text))); test == "exist" && holds == shell.StatusOf(negated) {
			return shell.Stream{}
		}
	case strings.Contains(test, "=="):
		length = 1
	}
	return c.command(args[min(length, len(args)):], in)
}

// loop reads "for [/d] [/r [root]] %x in (set) do command".
func (c *batch) loop(args []shell.Word) {
	at := func(word string) int {
		return slices.IndexFunc(args, func(w shell.Word) bool { return strings.EqualFold(w.Text, word) })
	}
	in, do := at("in"), at("do")
	if in < 1 || do < in {
		return
	}
	switches, root := cutSwitches(args[:in-1])
	items := c.expand(args[in+1:do], true)
	if strings.Contains(switches, "/f") {
		items = shell.Words(shell.Hole)
	} else if strings.Contains(switches, "/r") {
		items = nil
		for _, w := range args[in+1 : do] {
			found := c.find(append(root, shell.Word{Text: "."})[:1], "-iname", w.Text)
			items = append(items, output(found).words(shell.Thorough)...)
		}
	}
	for _, item := range shell.Condense(items) {
		body := slices.Clone(args[do+1:])
		for i := range body {
			if strings.Count(body[i].Text, args[in-1].Text)*len(item.Text) < maxItems {
				body[i].Text = strings.ReplaceAll(body[i].Text, args[in-1].Text, item.Text)
			}
		}
		c.out.Add(c.command(body, shell.Stream{}))
	}
}
