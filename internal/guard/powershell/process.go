package powershell

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// process is what PowerShell and cmd.exe have in common: a folder, an
// environment, and Windows' paths.
type process struct {
	host shell.Host
	shell.Call
	status shell.Status // of the last command
}

func (p *process) run(in shell.Stream, args ...shell.Word) shell.Stream {
	result := p.host.Run(shell.Call{Args: args, Dir: p.Dir, Stdin: in, Env: p.Env})
	p.status = result.Status
	return result.Out
}

// posix runs a program with its options, which spaces separate, on operands.
func (p *process) posix(program string, operands ...shell.Word) shell.Stream {
	if len(operands) == 0 {
		return shell.Stream{}
	}
	return p.run(shell.Stream{}, append(shell.Words(strings.Fields(program+" --")...), operands...)...)
}

// find lists what an expression selects under the roots, as absolute paths.
func (p *process) find(roots []shell.Word, expression ...string) shell.Stream {
	args := shell.Words("find")
	for _, root := range roots {
		args = append(args, root.With(p.abs(root.Text)))
	}
	return p.run(shell.Stream{}, append(args, shell.Words(expression...)...)...)
}

// goesOn reports whether what follows && or || may run.
func (p *process) goesOn(operator string) bool {
	return (operator != "&&" || p.status != shell.Failure) && (operator != "||" || p.status != shell.Success)
}

// chdir enters a folder. If that is missing, the script goes on where it was.
func (p *process) chdir(to shell.Word) {
	if p.status = shell.Failure; !to.Known() || p.host.Stat(p.Dir, to.Text) != shell.Missing {
		p.Dir, p.status = p.abs(to.Text), shell.Either
	}
}

func (p *process) exists(name shell.Word) shell.Status {
	if kind := p.host.Stat(p.Dir, name.Text); name.Known() && kind != shell.Unsure && !isWild(name.Text) {
		return shell.StatusOf(kind != shell.Missing)
	}
	return shell.Either
}

func (p *process) abs(name string) string { return shell.Abs(p.Dir, slashed(name)) }

// getenv knows where Windows keeps its own folders, on any machine.
func (p *process) getenv(name string) shell.Word {
	name = strings.ToUpper(name)
	w := p.Env.Get(name)
	if w.Known() {
		return w
	}
	home := p.Env.Get("HOME").Text
	for _, known := range [...][2]string{
		{"SYSTEMDRIVE HOMEDRIVE", "C:"},
		{"SYSTEMROOT WINDIR", "C:/Windows"},
		{"PROGRAMFILES", "C:/Program Files"},
		{"PROGRAMDATA", "C:/ProgramData"},
		{"APPDATA", home + "/AppData/Roaming"},
		{"LOCALAPPDATA", home + "/AppData/Local"},
		{"HOMEPATH", home},
	} {
		if plain.Listed(known[0], name) {
			return shell.Word{Text: known[1]}
		}
	}
	return w
}

// expand turns paths into the host's: forward slashes, and no wildcards.
func (p *process) expand(names []shell.Word, wild bool) (paths []shell.Word) {
	for _, w := range names {
		if w.Text = slashed(w.Text); w.Text == "" {
			continue
		}
		var matches []string
		if wild && w.Known() && isWild(w.Text) {
			if strings.HasSuffix(w.Text, "*.*") { // Windows asks for no dot here
				w.Text = strings.TrimSuffix(w.Text, ".*")
			}
			w.Glob, matches = w.Text, p.host.Glob(p.Dir, w.Text)
			if dir, ok := strings.CutSuffix("/"+w.Text, "/*"); ok { // a dot hides nothing, but git hides its folder
				dotted := p.host.Glob(p.Dir, (dir + "/.*")[1:])
				matches = append(matches, slices.DeleteFunc(dotted, func(name string) bool { return strings.HasSuffix("/"+name, "/.git") })...)
			}
		}
		if len(matches) == 0 {
			paths = append(paths, w)
		}
		for _, w.Text = range matches {
			paths = append(paths, w)
		}
	}
	return paths
}

func isWild(name string) bool { return strings.ContainsAny(name, "*?") }

func slashed(name string) string {
	return strings.ReplaceAll(strings.TrimPrefix(name, `\\?\`), `\`, "/")
}

// nativePath gives forward slashes to an argument that is plainly a path.
func nativePath(w shell.Word) shell.Word {
	if shell.IsAbs(w.Text) || !strings.ContainsAny(w.Text, " \n'\"()|^$") && !strings.HasPrefix(w.Text, `\`) {
		w.Text = slashed(w.Text)
	}
	return w
}

// splitWords splits a command line at the blanks outside double quotes, and drops the quotes.
func splitWords(line string) []string {
	quoted := false
	words := strings.FieldsFunc(line, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && (r == ' ' || r == '\t')
	})
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], `"`, "")
	}
	return words
}
