package powershell

import (
	"cmp"
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// command evaluates one of cmd.exe's own commands, or runs a program.
func (c *batch) command(words []shell.Word) (out shell.Stream) {
	words = skipLaunchers(words)
	if len(words) == 0 {
		return out
	}
	name := strings.ToLower(words[0].Text)
	args := words[1:]
	if builtin, attached, ok := strings.Cut(name, "/"); ok && plain.Listed("rd rmdir del erase", builtin) {
		name = builtin
		args = append(shell.Words("/"+attached), args...)
	}
	switches, operands := cutSwitches(args)
	if strings.Contains(switches, "/?") || strings.HasPrefix(name, ":") || plain.Listed(inertCommands, name) {
		return out
	}
	switch name {
	case "rd", "rmdir":
		c.posix(choose(strings.Contains(switches, "/s"), "rm -r", "rmdir"), c.expand(operands, false)...)
	case "del", "erase":
		c.delete(operands, strings.Contains(switches, "/s"))
	case "type", "more":
		return c.posix("cat", c.expand(operands, true)...)
	case "copy":
		c.transfer("cp", operands)
	case "xcopy":
		c.transfer("cp -r", operands)
	case "move":
		c.transfer("mv", operands)
	case "ren", "rename":
		if len(operands) == 2 {
			c.rename(c.expand(operands[:1], true), operands[1])
		}
	case "md", "mkdir":
		c.posix("mkdir -p", c.expand(operands, false)...)
	case "pushd":
		c.push()
		c.enter(operands)
	case "cd", "chdir":
		c.enter(operands)
	case "popd":
		c.pop()
	case "set":
		c.set(shell.Concat(operands, " ").Text, switches != "")
	case "echo", "echo.":
		return shell.Word{Text: shell.Concat(args, " ").Text + "\n"}.Stream()
	case "exit", "goto":
		c.leave(shell.Exit)
	default:
		for i, w := range words {
			words[i] = nativePath(w)
		}
		return c.run(c.in, words...)
	}
	return out
}

// inertCommands change nothing that is judged.
const inertCommands = "dir rem cls pause setlocal endlocal title ver"

// skipLaunchers returns the command that call or start runs.
func skipLaunchers(words []shell.Word) []shell.Word {
	launched := false
	for ; len(words) > 0; words = words[1:] {
		word := strings.ToLower(words[0].Text)
		isOption := word == "" || plain.Listed("/b /wait /min", word)
		if plain.Listed("call start", word) {
			launched = true
		} else if !launched || !isOption {
			break
		}
	}
	return words
}

// cutSwitches sorts arguments into /s/q switches, in lower case, and the others.
func cutSwitches(words []shell.Word) (switches string, operands []shell.Word) {
	for _, w := range words {
		name, _, _ := strings.Cut(w.Text, ":")
		if isSwitch(name) {
			switches += strings.ToLower(name)
		} else {
			operands = append(operands, w)
		}
	}
	return switches, operands
}

// isSwitch tells /s and /s/q from a path such as /srv.
func isSwitch(name string) bool {
	if len(name) < 2 || name == "/*" {
		return false
	}
	return name[0] == '/' && len(name) <= 2*strings.Count(name, "/")
}

func (c *batch) transfer(program string, operands []shell.Word) {
	if len(operands) == 1 {
		operands = append(operands, shell.Word{Text: "."})
	}
	c.posix(program, c.expand(operands, true)...)
}

func (c *batch) enter(operands []shell.Word) {
	if len(operands) > 0 {
		c.chdir(nativePath(shell.Concat(operands, " ")))
	}
}

// set evaluates NAME=value, of which /a and /p compute or ask for the value.
func (c *batch) set(assignment string, computed bool) {
	if name, value, ok := strings.Cut(assignment, "="); ok {
		c.env = c.env.Set(strings.ToUpper(name), shell.Word{Text: choose(computed, shell.Hole, value)})
	}
}

// delete reads del, which takes files alone: those in a folder, and with /s those below.
func (c *batch) delete(operands []shell.Word, below bool) {
	for _, w := range c.expand(operands, false) {
		dir, pattern := path.Split(strings.Replace(w.Text, "*.*", "*", 1))
		if w.Known() && c.Host.Stat(c.dir, w.Text) == shell.Folder {
			dir = w.Text
			pattern = "*"
		}
		if !below || !w.Known() || pattern == "*" {
			c.posix("rm"+option(below, " -r"), c.expand([]shell.Word{w.With(path.Join(dir, pattern))}, true)...)
		} else {
			c.find([]shell.Word{w.With(cmp.Or(dir, "."))}, "-type", "f", "-iname", pattern, "-delete")
		}
	}
}
