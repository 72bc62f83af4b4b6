package doctor

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/proc"
	"github.com/snaphook/snaphook/internal/spell"
	"github.com/snaphook/snaphook/internal/state"
)

const (
	maxScript = 256 << 10 // bytes read of one

	interpreters = "sh bash zsh dash python python3 node deno bun ruby perl php pwsh tsx uv"
	shellWords   = `: . [ alias bg break cd command continue echo eval exec exit export false getopts hash kill local printf pwd
		read readonly return set shift source test times trap true type ulimit umask unalias unset wait`
	// inventedVariables are in many tutorials, and in no release.
	inventedVariables = "CLAUDE_FILE_PATH CLAUDE_FILE_PATHS CLAUDE_TOOL_NAME CLAUDE_TOOL_INPUT CLAUDE_TOOL_OUTPUT CLAUDE_TOOL_INPUT_FILE_PATH CLAUDE_TOOL_INPUT_COMMAND CLAUDE_NOTIFICATION"
)

func (p *patient) checkCommand() {
	p.source = p.String()
	argv, err := engine.Argv(p.Handler, p.env)
	switch {
	case err != nil:
		p.dead("command", "the client cannot start the hook: "+err.Error(), `name its program, as in "$CLAUDE_PROJECT_DIR"/.claude/hooks/NAME`)
	case p.Args == nil && p.Shell != "powershell":
		p.checkLine()
	case p.Args == nil:
		p.checkProgram(argv[:1], p.layers.Dir, true)
	default:
		literal := func(word string) bool { return hasAnyPrefix(word, "~/", "$CLAUDE_", "$HOME", "${HOME}") }
		if i := slices.IndexFunc(argv, literal); i >= 0 && !slices.Contains(argv, "-c") {
			p.dead("args", fmt.Sprintf(`with "args" there is no shell, so %q stays as it is`, argv[i]), "write ${CLAUDE_PROJECT_DIR} with its braces, or an absolute path")
		} else if _, err := proc.LookPath(p.env, p.layers.Dir, argv[0]); err != nil && strings.Contains(p.Command, " ") && !filepath.IsAbs(argv[0]) {
			p.dead("args", fmt.Sprintf(`with "args" there is no shell, so all of %q is taken for a program's name`, p.Command), `move the arguments into "args"`)
		} else {
			p.checkProgram(argv, "", true)
		}
	}
	for name := range strings.FieldsSeq(inventedVariables) {
		if !strings.Contains(p.source, name) {
			continue
		}
		used := func(form string) bool { return strings.Contains(p.source+" ", form) }
		if (used("$"+name+" ") || used("$"+name+`"`) || used("${"+name+"}")) && !used(name+"=") && proc.Getenv(p.env, name) == "" {
			p.find(p.Origin, "variable", "Claude Code sets no $"+name, "the hook works on an empty text", "read the event from standard input, as in jq -r .tool_input.file_path")
		}
	}
}

// checkLine checks the programs that a shell command plainly runs.
func (p *patient) checkLine() {
	file, err := syntax.NewParser().Parse(strings.NewReader(p.Command), "")
	if err != nil {
		p.find(p.Origin, "syntax", "the command is not valid shell: "+err.Error(), never+p.blocksAll(), "correct it, or move it into a script")
		return
	}
	config := &expand.Config{NoUnset: true, Env: expand.FuncEnviron(func(name string) string { return proc.Getenv(p.env, name) })}
	var (
		dir      string // where the command has gone by cd, if it has
		lost     bool   // it has changed its folder or PATH in a way that is not followed
		unquoted bool
		bashism  string
		optional []syntax.Node // branches and alternatives, which may be for another machine
		probed   []string      // what it tests for before use
	)
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.FuncDecl:
			probed = append(probed, n.Name.Value)
		case *syntax.Assign:
			lost = lost || n.Name != nil && n.Name.Value == "PATH"
		case *syntax.TestClause:
			bashism = "[["
		case *syntax.Redirect:
			if n.Op == syntax.WordHdoc {
				bashism = "<<<"
			}
		case *syntax.CaseItem:
			optional = append(optional, n)
		case *syntax.IfClause:
			for _, stmt := range n.Then {
				optional = append(optional, stmt)
			}
		case *syntax.BinaryCmd:
			if last, ok := n.Y.Cmd.(*syntax.CallExpr); n.Op == syntax.OrStmt && ok && len(last.Args) > 0 && !spell.Among(shellWords, last.Args[0].Lit()) {
				optional = append(optional, n)
			}
		case *syntax.CallExpr:
			var words []string
			for _, w := range n.Args {
				unquoted = unquoted || slices.ContainsFunc(w.Parts, isBareFolder)
				text, err := expand.Literal(config, w)
				if err != nil || strings.ContainsAny(text, `*?\`) {
					text = "" // not known
				}
				words = append(words, text)
			}
			for len(words) > 1 && spell.Among("exec env nohup nice", words[0]) {
				words = slices.DeleteFunc(words[1:], func(w string) bool { return strings.Contains(w, "=") })
			}
			switch {
			case len(words) == 0:
			case spell.Among("[ test command which type hash", words[0]):
				probed = append(probed, words...)
			case words[0] == "cd" && len(words) == 2 && filepath.IsAbs(words[1]):
				dir = words[1]
			case spell.Among("cd . source eval", words[0]):
				if lost = true; words[0] == "source" {
					bashism = "source"
				}
			case !spell.Among(shellWords, words[0]) && (!lost || filepath.IsAbs(words[0])):
				within := func(o syntax.Node) bool { return !o.Pos().After(n.Pos()) && o.End().After(n.Pos()) }
				tested := slices.ContainsFunc(words[:min(2, len(words))], func(w string) bool { return w != "" && slices.Contains(probed, w) })
				p.checkProgram(words, dir, !tested && !slices.ContainsFunc(optional, within))
			}
		}
		return true
	})
	if unquoted {
		report := p.risk
		if strings.Contains(p.layers.Dir+p.Root, " ") {
			report = p.find
		}
		report(p.Origin, "unquoted", "a variable that holds a folder is not in quotes", "the hook breaks wherever that path has a space", `write it in double quotes, as \"$CLAUDE_PROJECT_DIR\" in JSON`)
	}
	if bashism != "" && shellIsDash() {
		p.find(p.Origin, "syntax", "the command uses bash's "+bashism+", but hooks run in /bin/sh", "that part fails", "move the command into a script that starts with #!/bin/bash")
	}
}

func shellIsDash() bool {
	shell, _ := filepath.EvalSymlinks("/bin/sh") // Windows has none
	return filepath.Base(shell) == "dash"
}

func isBareFolder(part syntax.WordPart) bool {
	param, ok := part.(*syntax.ParamExp)
	return ok && param.Param != nil && spell.Among("CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA", param.Param.Value)
}

// blocksAll words the consequence of a fault that makes a shell or Python exit 2.
func (p *patient) blocksAll() string {
	if p.rules.Has(hook.Exit2) && !p.rules.Has(hook.Again) && !p.Background() {
		return ", and exits 2 every time: " + p.rules.Blocking
	}
	return ""
}

// checkProgram checks one call, in which unknown words are empty. dir is where
// it runs, or "" for wherever the agent is. Unless needed, it may be absent.
func (p *patient) checkProgram(words []string, dir string, needed bool) {
	name := words[0]
	if name == "" {
		return
	}
	if filepath.Base(name) != name {
		p.checkFile(name, dir, "", needed)
	} else if !p.onPath(name) && needed {
		p.dead("missing-program", fmt.Sprintf("%q is not on the PATH", name), "install it, or give its full path")
	}
	if !spell.Among(interpreters, filepath.Base(name)) {
		return
	}
	for _, word := range words[1:] {
		switch {
		case word == "" || spell.Among("-c -e -m -p -lc -ec --eval -Command --with --project --directory", word):
			return
		case word != "run" && word[0] != '-':
			if filepath.Ext(word) != "" || strings.Contains(word, "/") {
				p.checkFile(word, dir, filepath.Base(name), needed)
			}
			return
		}
	}
}

func (p *patient) onPath(name string) bool {
	_, err := proc.LookPath(p.env, p.layers.Dir, name)
	return err == nil
}

// checkFile checks a file that is run directly, or else by an interpreter.
func (p *patient) checkFile(name, dir, interpreter string, needed bool) {
	path, relative := name, !filepath.IsAbs(name) && dir == ""
	if relative {
		dir = p.layers.Dir
	}
	if !filepath.IsAbs(name) {
		path = filepath.Join(dir, name)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && interpreter == "" && p.onPath(path): // Windows adds ".exe"
		return
	case err != nil || !info.Mode().IsRegular():
		if needed {
			consequence := never
			if spell.Among("sh dash python python3", interpreter) {
				consequence += p.blocksAll()
			}
			p.find(p.Origin, "missing-script", "there is no file "+path, consequence, "correct the path")
		}
		return
	case interpreter == "" && runtime.GOOS != "windows" && info.Mode()&0o111 == 0:
		p.dead("not-executable", "the file "+path+" is not executable", "run chmod +x "+path)
	}
	if relative && p.Event != hook.Setup {
		start := `\"$CLAUDE_PROJECT_DIR\"/`
		if p.Args != nil {
			start = "${CLAUDE_PROJECT_DIR}/"
		}
		p.find(p.Origin, "relative-path", fmt.Sprintf("the path %q is relative", name), "the hook breaks as soon as the agent changes folder", "put "+start+" before it")
	}
	if f, err := state.Open(path, os.O_RDONLY); err == nil {
		defer f.Close()
		head := make([]byte, 512)
		n, _ := io.ReadFull(f, head) // a short file is no error
		if bytes.IndexByte(head[:n], 0) < 0 {
			rest, _ := io.ReadAll(io.LimitReader(f, maxScript)) // what was read is checked
			p.checkScript(path, string(head[:n])+string(rest), interpreter)
		}
	}
}

func (p *patient) checkScript(path, text, interpreter string) {
	comment := func(line string) bool { return hasAnyPrefix(strings.TrimSpace(line), "#", "//") }
	p.source += "\n" + strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), comment), "\n")
	first, _, _ := strings.Cut(text, "\n")
	line, hasShebang := strings.CutPrefix(first, "#!")
	shebang := slices.DeleteFunc(strings.Fields(line), func(w string) bool { return w[0] == '-' || strings.Contains(w, "=") })
	direct := interpreter == ""
	if direct && hasShebang && len(shebang) > 1 && filepath.Base(shebang[0]) == "env" {
		shebang = shebang[1:]
	}
	if direct && hasShebang && len(shebang) > 0 {
		interpreter = shebang[0]
	}
	isShell := spell.Among("sh bash zsh dash", filepath.Base(interpreter)) || interpreter == ""
	switch {
	case runtime.GOOS == "windows": // Git Bash forgives all of these
	case strings.HasSuffix(first, "\r") && (direct || isShell):
		p.dead("crlf", "the script "+path+" has Windows line ends", `save it with LF, and keep it so with "eol=lf" in .gitattributes`)
	case direct && strings.HasPrefix(first, "\ufeff#!"):
		p.dead("shebang", "the script "+path+" has a byte-order mark before its #! line", "save it as UTF-8 without one")
	case direct && !hasShebang && (p.Args != nil || spell.Among(".py .js .mjs .ts .rb", filepath.Ext(path))):
		p.dead("shebang", "the script "+path+" has no #! line", "add one that names its interpreter")
	case direct && interpreter != "" && !p.onPath(interpreter):
		p.dead("missing-interpreter", fmt.Sprintf("the script %s needs %s, which is not installed", path, interpreter), "install it, or correct the #! line")
	}
	if isShell && strings.Contains(text, "jq") && !p.onPath("jq") && callsJQ(p.source) && !probesJQ(p.source) {
		p.dead("missing-program", "the script "+path+" needs jq, which is not on the PATH", "install jq")
	}
}

var (
	callsJQ  = lazy("(?m)(?:^|[|(;&`]|if|then)\\s*jq\\s")
	probesJQ = lazy(`(?:command -v|which|type|hash) +jq\b`)
)
