package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// blocksAll words the consequence of a fault that makes a shell or Python exit 2.
func (h *handler) blocksAll() string {
	if h.rules.Has(hook.Exit2) && !h.rules.Has(hook.Again) && !h.Background() {
		return ", and exits 2 every time: " + h.rules.Blocking
	}
	return ""
}

// checkProgram checks that a program can start, and the script that it is given.
func (h *handler) checkProgram(l script.Launch) {
	switch name := l.Words[0]; {
	case !isKnown(name):
		return
	case filepath.Base(name) != name:
		h.checkFile(l, name, "")
	case !l.Optional && !h.onPath(name):
		h.dead("missing-program", fmt.Sprintf("%q is not on the PATH", name), "install it, or give its full path")
	}
	if inv, ok := script.Invoked(l.Words); ok && inv.Interpreter != "" && isKnown(inv.File) {
		h.checkFile(l, inv.File, inv.Interpreter)
	}
}

// isKnown reports whether a word is a name that the shell has no more to do to.
func isKnown(word string) bool { return word != "" && !strings.ContainsAny(word, script.Hole+"*?") }

func (h *handler) onPath(name string) bool {
	_, err := proc.LookPath(h.env, h.layers.Dir, name)
	return err == nil
}

// checkFile checks a file that is run directly, or else by an interpreter.
func (h *handler) checkFile(l script.Launch, name, interpreter string) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(cmp.Or(l.Dir, h.layers.Dir), name)
	}
	direct := interpreter == ""
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && direct && h.onPath(path): // Windows adds ".exe"
		return
	case err != nil || !info.Mode().IsRegular():
		if !l.Optional {
			h.missingFile(path, interpreter)
		}
		return
	case direct && runtime.GOOS != "windows" && info.Mode()&0o111 == 0:
		f := h.dead("not-executable", "the file "+path+" is not executable", "run chmod +x "+path)
		f.cause = filepath.Dir(path)
		f.Fixable = true
		h.repairs.RunBits = append(h.repairs.RunBits, path)
	}
	h.files = append(h.files, path)
	if l.Dir == "" && !filepath.IsAbs(name) {
		h.relativePath(name)
	}
	if _, text, ok := h.Open(path); ok {
		h.checkScript(path, text, interpreter)
	}
}

func (h *handler) missingFile(path, interpreter string) {
	consequence := never
	if plain.Listed("sh dash python python3", interpreter) {
		consequence += h.blocksAll()
	}
	fix := "correct the path"
	if strings.Contains(path, "$CLAUDE_") || strings.HasPrefix(h.layers.Dir, path+" ") {
		fix = "put the variable in double quotes, in the shell that expands it"
	}
	f := h.note(dead, "missing-script", "there is no file "+path, consequence, fix)
	if dir := filepath.Dir(path); !fspath.Exists(dir) {
		f.cause = dir
	}
}

func (h *handler) relativePath(name string) {
	if h.Event == hook.Setup {
		return
	}
	start := `\"$CLAUDE_PROJECT_DIR\"/`
	if h.Args != nil {
		start = "${CLAUDE_PROJECT_DIR}/"
	}
	f := h.note(warning, "relative-path", fmt.Sprintf("the path %q is relative", name),
		"the hook breaks as soon as the agent changes folder", "put "+start+" before it")
	f.cause = start
	h.fixRelative(f, name)
}

// checkScript checks that a script can start.
func (h *handler) checkScript(path, text, interpreter string) {
	first, _, _ := strings.Cut(text, "\n")
	direct := interpreter == ""
	interpreter = cmp.Or(interpreter, script.Shebang(text))
	isShell := script.IsShell(interpreter) || interpreter == ""
	needsShebang := h.Args != nil || plain.Listed(".py .js .mjs .ts .rb", filepath.Ext(path))
	subject := "the script " + path
	switch {
	case runtime.GOOS == "windows": // Git Bash forgives all of these
	case strings.HasSuffix(first, "\r") && (direct || isShell):
		const fix = `save it with LF, and keep it so with "eol=lf" in .gitattributes`
		h.dead("crlf", subject+" has Windows line ends", fix).cause = fix
	case direct && strings.HasPrefix(first, "\ufeff#!"):
		h.dead("shebang", subject+" has a byte-order mark before its #! line", "save it as UTF-8 without one")
	case interpreter == "" && needsShebang:
		h.dead("shebang", subject+" has no #! line", "add one that names its interpreter")
	case direct && interpreter != "" && !h.onPath(interpreter):
		problem := fmt.Sprintf("%s needs %s, which is not installed", subject, interpreter)
		h.dead("missing-interpreter", problem, "install it, or correct the #! line").cause = interpreter
	}
	if filepath.Base(interpreter) == "node" && filepath.Ext(path) == ".js" && usesRequire(text) && inESModule(path) {
		const fix = "rename it to .cjs, or use import"
		problem := subject + ` calls require, but its package.json has "type": "module"`
		h.dead("syntax", problem, fix).cause = fix
	}
	if isShell && needsJQ(text) && !h.onPath("jq") {
		h.dead("missing-program", subject+" needs jq, which is not on the PATH", "install jq").cause = "jq"
	}
}

func usesRequire(text string) bool {
	return callsRequire(text) && !strings.Contains(text, "createRequire")
}

// inESModule reports whether the nearest package.json makes Node.js take a .js file for a module.
func inESModule(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if data, err := state.ReadSmall(filepath.Join(dir, "package.json"), maxScript); err == nil {
			return jsontree.Of(plain.Decode(data)).Get("type").Text() == "module"
		}
	}
	return false
}

func needsJQ(text string) bool { return callsJQ(text) && !probesJQ(text) }

var (
	callsRequire = linePattern("require(", `(?m)^(?:const|let|var) .*\brequire\(`)
	callsJQ      = linePattern("jq", "(?m)^(?:[^#\n]*(?:[|(;&`]|if|then))?\\s*jq\\s")
	probesJQ     = pattern(`(?:command -v|which|type|hash) +jq\b`)
)
