package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// process is what PowerShell and cmd.exe have in common: branches, a folder, an
// environment, and Windows' paths.
type process struct {
	shell.Control[state]
	branch
}

func newProcess(host shell.Host, call shell.Call) process {
	return process{
		Control: shell.Control[state]{Host: host},
		branch:  branch{state: state{dir: call.Dir, env: call.Env}},
	}
}

func (p *process) run(in shell.Stream, args ...shell.Word) shell.Stream {
	result := p.Host.Run(shell.Call{Args: args, Dir: p.dir, Stdin: in, Env: p.env})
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

// rename gives files a new name in the same folder, unless that is taken.
func (p *process) rename(files []shell.Word, name shell.Word) {
	for _, file := range files {
		p.posix("mv -n", file, file.With(path.Join(parent(file.Text), slashed(name.Text))))
	}
}

// chdir enters a folder. If that is missing, the script goes on where it was.
func (p *process) chdir(to shell.Word) {
	if to.Known() && p.Host.Stat(p.dir, to.Text) == shell.Missing {
		p.status = shell.Failure
		return
	}
	p.dir = p.abs(to.Text)
	p.status = shell.Either
}

func (p *process) push() { p.pushed = &folderStack{dir: p.dir, below: p.pushed} }

func (p *process) pop() {
	if p.pushed != nil {
		p.dir = p.pushed.dir
		p.pushed = p.pushed.below
	}
}

func (p *process) exists(name shell.Word) shell.Status {
	if !name.Known() || isWild(name.Text) {
		return shell.Either
	}
	kind := p.Host.Stat(p.dir, name.Text)
	if kind == shell.Unsure {
		return shell.Either
	}
	return shell.StatusOf(kind != shell.Missing)
}

func (p *process) abs(name string) string { return shell.Abs(p.dir, slashed(name)) }

// getenv knows where Windows keeps its own folders, on any machine.
func (s state) getenv(name string) shell.Word {
	name = strings.ToUpper(name)
	w := s.env.Get(name)
	if w.Known() {
		return w
	}
	home := s.env.Get("HOME").Text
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
		w.Text = slashed(w.Text)
		if wild && w.Known() && isWild(w.Text) {
			paths = append(paths, p.glob(w)...)
		} else if w.Text != "" {
			paths = append(paths, w)
		}
	}
	return paths
}

// glob returns the paths that match a pattern, or the pattern if none does.
func (p *process) glob(pattern shell.Word) (paths []shell.Word) {
	if strings.HasSuffix(pattern.Text, "*.*") { // Windows asks for no dot here
		pattern.Text = strings.TrimSuffix(pattern.Text, ".*")
	}
	pattern.Glob = pattern.Text
	matches := p.Host.Glob(p.dir, pattern.Text)
	if dir, name := path.Split(pattern.Text); name == "*" { // a dot hides nothing, but git hides its folder
		isGit := func(name string) bool { return path.Base(name) == ".git" }
		matches = append(matches, slices.DeleteFunc(p.Host.Glob(p.dir, dir+".*"), isGit)...)
	}
	if len(matches) == 0 {
		return []shell.Word{pattern}
	}
	for _, match := range matches {
		pattern.Text = match
		paths = append(paths, pattern)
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
