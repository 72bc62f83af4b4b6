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

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

const (
	maxScript = 256 << 10 // bytes read of one

	shells       = "sh bash zsh dash"
	interpreters = shells + " python python3 node deno bun ruby perl php pwsh tsx ts-node uv"
)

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
	if plain.Listed("npx bunx", name) && len(words) > 1 { // which fetch what is missing
		words, name = words[1:], words[1]
	}
	if !plain.Listed(interpreters, filepath.Base(name)) {
		return
	}
	if len(words) > 2 && words[1] == "-c" && plain.Listed(shells, filepath.Base(name)) {
		p.checkLine(words[2], filepath.Base(name), dir, needed)
	}
	for _, word := range words[1:] {
		switch {
		case word == "" || plain.Listed("-c -e -m -p -lc -ec --eval -Command --with --project --directory", word):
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
			if plain.Listed("sh dash python python3", interpreter) {
				consequence += p.blocksAll()
			}
			p.find(p.Origin, "missing-script", "there is no file "+path, consequence, "correct the path")
		}
		return
	case interpreter == "" && runtime.GOOS != "windows" && info.Mode()&0o111 == 0:
		p.dead("not-executable", "the file "+path+" is not executable", "run chmod +x "+path)
	}
	if relative {
		p.relativePath(name)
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

func (p *patient) relativePath(name string) {
	if p.adrift || p.Event == hook.Setup {
		return
	}
	p.adrift = true
	start := `\"$CLAUDE_PROJECT_DIR\"/`
	if p.Args != nil {
		start = "${CLAUDE_PROJECT_DIR}/"
	}
	p.find(p.Origin, "relative-path", fmt.Sprintf("the path %q is relative", name), "the hook breaks as soon as the agent changes folder", "put "+start+" before it")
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
	isShell := plain.Listed(shells, filepath.Base(interpreter)) || interpreter == ""
	switch {
	case runtime.GOOS == "windows": // Git Bash forgives all of these
	case strings.HasSuffix(first, "\r") && (direct || isShell):
		p.dead("crlf", "the script "+path+" has Windows line ends", `save it with LF, and keep it so with "eol=lf" in .gitattributes`)
	case direct && strings.HasPrefix(first, "\ufeff#!"):
		p.dead("shebang", "the script "+path+" has a byte-order mark before its #! line", "save it as UTF-8 without one")
	case direct && !hasShebang && (p.Args != nil || plain.Listed(".py .js .mjs .ts .rb", filepath.Ext(path))):
		p.dead("shebang", "the script "+path+" has no #! line", "add one that names its interpreter")
	case direct && interpreter != "" && !p.onPath(interpreter):
		p.dead("missing-interpreter", fmt.Sprintf("the script %s needs %s, which is not installed", path, interpreter), "install it, or correct the #! line")
	}
	if (interpreter == "" || filepath.Base(interpreter) == "sh") && !strings.Contains(text, "$BASH") { // else it asks which shell it has
		if file, err := parseShell(text); err == nil {
			p.checkPOSIX(file, "the script "+path, "start it with #!/bin/bash, and do not run it with sh")
		}
	}
	if isShell && strings.Contains(text, "jq") && !p.onPath("jq") && callsJQ(p.source) && !probesJQ(p.source) {
		p.dead("missing-program", "the script "+path+" needs jq, which is not on the PATH", "install jq")
	}
}

var (
	callsJQ  = lazy("(?m)(?:^|[|(;&`]|if|then)\\s*jq\\s")
	probesJQ = lazy(`(?:command -v|which|type|hash) +jq\b`)
)
