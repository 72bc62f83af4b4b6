package detect

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// A command is the words of one simple command, without their quotes.
type command []string

// template matches what CI, just and Task fill in before a shell sees it.
var template = lazyRegexp(`\$?\{\{.*?\}\}`)

// commands returns those of a shell script, in order. A subshell comes as pushd
// and popd, and output to a file as ">". Of a script that does not parse, it returns the lines that do.
func commands(script string) []command {
	script = template().ReplaceAllStringFunc(script, func(text string) string {
		return "${_" + strings.Join(wordsOf(text), "_") + "}"
	})
	r := scriptReader{variables: map[string]string{}, functions: map[string]*syntax.Stmt{}}
	if !r.read(script) {
		for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
			r.read(line)
		}
	}
	return r.commands
}

// wordsOf returns the runs of letters and digits in any text.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !plain.InName(byte(r)) })
}

type scriptReader struct {
	script    string
	variables map[string]string
	functions map[string]*syntax.Stmt
	commands  []command
}

func (r *scriptReader) read(script string) (parses bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return false
	}
	r.script = script
	clear(r.functions) // their positions are in another text
	syntax.Walk(file, r.visit)
	return true
}

func (r *scriptReader) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Subshell:
		r.commands = append(r.commands, command{"pushd", "."})
		for _, statement := range n.Stmts {
			syntax.Walk(statement, r.visit)
		}
		r.commands = append(r.commands, command{"popd"})
		return false
	case *syntax.FuncDecl:
		if n.Name != nil && strings.Contains(r.written(n.Body), "$@") { // it means little without its arguments
			r.functions[n.Name.Value] = n.Body
			return false
		}
	case *syntax.Redirect:
		writes := n.Op == syntax.RdrOut || n.Op == syntax.AppOut || n.Op == syntax.RdrAll
		if file := r.written(n.Word); writes && !plain.HasPrefix(file, "/dev/", "/tmp/") {
			r.commands = append(r.commands, command{">", file})
		}
	case *syntax.Assign:
		if n.Name != nil && n.Value != nil {
			value := r.text(n.Value.Parts)
			r.variables[n.Name.Value] = value[:min(len(value), 1000)] // or x=$x$x would fill the memory
		}
	case *syntax.CallExpr:
		var c command
		for _, word := range n.Args {
			text := r.text(word.Parts)
			if _, splits := word.Parts[0].(*syntax.ParamExp); splits || r.written(word) == `"$@"` {
				c = append(c, strings.Fields(text)...)
			} else if text != "" {
				c = append(c, text)
			}
		}
		r.call(c)
	}
	return true
}

func (r *scriptReader) call(c command) {
	const most = 5000 // commands, which bounds a script whose functions multiply them
	switch {
	case len(c) == 0 || plain.Listed("echo printf exit true :", c[0]) || len(r.commands) > most:
	case r.functions[c[0]] != nil && r.variables["@"] == "":
		r.variables["@"] = strings.Join(c[1:], " ") + " "
		syntax.Walk(r.functions[c[0]], r.visit)
		delete(r.variables, "@")
	default:
		r.commands = append(r.commands, c)
	}
}

func (r *scriptReader) written(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(r.script))
	return r.script[min(int(node.Pos().Offset()), end):end]
}

// text drops a word's quotes. An expansion that is not known stays as it is written.
func (r *scriptReader) text(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		written := r.written(part)
		switch p := part.(type) {
		case *syntax.Lit:
			written = p.Value
		case *syntax.SglQuoted:
			written = p.Value
		case *syntax.DblQuoted:
			written = r.text(p.Parts)
		case *syntax.ParamExp:
			name, fallback, _ := strings.Cut(strings.Trim(written, "${}"), ":-")
			written = cmp.Or(r.variables[name], fallback, written)
		}
		text.WriteString(written)
	}
	return text.String()
}

// namingOptions take the name of a tool, a session or a group of dependencies, which is then not run.
const namingOptions = "--group --only-group --extra --with --from --session --sessions --component -e -s"

// startNoArgument are programs whose arguments are the names of tasks or of files, however much they look like programs.
const startNoArgument = "pre-commit prek tox nox make just poe composer " +
	"[ ln cp mv rm chmod mkdir curl wget tar cat grep git"

// after returns the words that follow a program and its subcommands, such as
// "ruff format", wherever in the command that program is named.
func (c command) after(program string) (command, bool) {
	name, subcommands, _ := strings.Cut(program, " ")
	for i, word := range c {
		word = word[strings.LastIndexAny(word, "/})")+1:] // a folder may lead, also as a variable
		word, _, _ = strings.Cut(word, "@")               // and a version follow
		if word != name && plain.Listed(startNoArgument, word) {
			break
		}
		if word != name || i > 0 && plain.Listed(namingOptions, c[i-1]) {
			continue
		}
		rest := c[i+1:]
		for subcommand := range strings.FieldsSeq(subcommands) {
			if i = slices.Index(rest, subcommand); i < 0 || rest[:i].hasSubcommand() {
				return nil, false
			}
			rest = rest[i+1:]
		}
		return rest, true
	}
	return nil, false
}

// hasSubcommand reports whether some arguments are more than options, their values and "run".
func (c command) hasSubcommand() bool {
	for i, word := range c {
		isValue := i > 0 && strings.HasPrefix(c[i-1], "-")
		if !isValue && word != "run" && !plain.HasPrefix(word, "-", "+", "$") {
			return true
		}
	}
	return false
}

// line spells a command for sh and cmd.exe alike. It fails for one with a variable.
func (c command) line() (string, bool) {
	words := slices.Clone(c)
	for i, word := range words {
		if strings.ContainsAny(word, "\"$\\%`") || strings.ContainsFunc(word, plain.Invisible) {
			return "", false
		}
		if strings.ContainsFunc(word, needsQuoting) || strings.ContainsAny(word, " ()#~") {
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " "), true
}

// runs reports whether the command names one of the programs.
func (c command) runs(programs ...string) bool {
	return slices.ContainsFunc(programs, func(program string) bool {
		_, found := c.after(program)
		return found
	})
}

// launchers start the program that is among their arguments, or are a variable for one.
var launchers = lazyRegexp(`^([${].*|uvx?|poetry|pdm|pipenv|pipx|hatch|pixi|python[\d.]*|coverage|bundle|php|go|` +
	`node|npm|npx|pnpm|yarn|bunx?|c8|nyc|cross-env|dotenv|env|time|timeout|xargs|sudo|exec|rustup|retry|shell)$`)

// starts is [command.runs] for a program that leads the command, or follows a known launcher.
// Any other program may run it somewhere else, such as in a container.
func (c command) starts(programs ...string) bool {
	isLaunched := launchers().MatchString(path.Base(c[0]))
	return slices.ContainsFunc(programs, func(program string) bool {
		name, _, _ := strings.Cut(program, " ")
		return (isLaunched || c[:1].runs(name)) && c.runs(program)
	})
}

// hasAny reports whether the command has one of some words or options, which spaces separate.
func (c command) hasAny(words string) bool {
	return slices.ContainsFunc(c, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return plain.Listed(words, name)
	})
}

func anyRuns(cs []command, programs ...string) bool {
	return slices.ContainsFunc(cs, func(c command) bool { return c.runs(programs...) })
}

// options returns those of a command's options that are among the flags, or
// among those that take a value, with that value.
func (c command) options(flags, valued string) (kept command) {
	for i, word := range c {
		name, _, joined := strings.Cut(word, "=")
		switch {
		case plain.Listed(flags, word), plain.Listed(valued, name) && joined:
			kept = append(kept, word)
		case plain.Listed(valued, word) && i+1 < len(c):
			kept = append(kept, word, c[i+1])
		}
	}
	return kept
}

// started returns the text of the file in dir that a command starts, and whether it is a shell script.
func (p *project) started(dir string, c command) (text string, isShell bool) {
	for _, word := range c[:min(len(c), 3)] {
		if !filepath.IsLocal(word) || !strings.Contains(word, "/") && path.Ext(word) != ".sh" {
			continue
		}
		text := p.read(dir, word)
		shebang, _, _ := strings.Cut(text, "\n")
		if strings.HasPrefix(shebang, "#!") || path.Ext(word) == ".sh" {
			return text, path.Ext(word) == ".sh" || strings.Contains(shebang, "sh")
		}
	}
	return "", false
}

// withShellScripts adds the commands of the shell scripts in dir that some commands start.
func (p *project) withShellScripts(dir string, cs []command) []command {
	for _, c := range cs {
		if text, isShell := p.started(dir, c); isShell {
			cs = append(cs, commands(text)...)
		}
	}
	return cs
}
