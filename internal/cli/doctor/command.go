package doctor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/cli/doctor/script"
	"github.com/snaphook/snaphook/internal/client"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// checkCommand reads a command hook with the scripts that w opens, and checks that it can start.
func (h *handler) checkCommand(w script.World) {
	argv, err := client.Argv(h.Handler, h.env)
	switch {
	case err != nil:
		h.dead("command", "the client cannot start the hook: "+err.Error(),
			`name its program, as in "$CLAUDE_PROJECT_DIR"/.claude/hooks/NAME`)
		return
	case h.Args != nil:
		h.checkArgs(argv)
	case h.Shell == "powershell":
		h.checkProgram(script.Launch{Words: argv[:1], Dir: h.layers.Dir})
		return
	}
	h.script = script.Read(argv, w)
	h.checkLaunches()
	h.files = append(h.files, h.script.Files...)
}

// checkArgs checks a hook that is started with no shell.
func (h *handler) checkArgs(argv []string) {
	literal := func(word string) bool { return plain.HasPrefix(word, "~/", "$CLAUDE_", "$HOME", "${HOME}") }
	switch i := slices.IndexFunc(argv, literal); {
	case i >= 0 && !slices.Contains(argv, "-c"):
		h.dead("args", fmt.Sprintf(`with "args" there is no shell, so %q stays as it is`, argv[i]),
			"write ${CLAUDE_PROJECT_DIR} with its braces, or an absolute path")
	case strings.Contains(h.Command, " ") && !filepath.IsAbs(argv[0]) && !h.onPath(argv[0]):
		h.dead("args", fmt.Sprintf(`with "args" there is no shell, so all of %q is taken for a program's name`, h.Command),
			`move the arguments into "args"`)
	default:
		h.checkProgram(script.Launch{Words: argv})
	}
}

// checkLaunches checks the programs and paths that the shell text of the command names.
func (h *handler) checkLaunches() {
	for _, m := range h.script.Mistakes {
		if m.Kind == script.BadSyntax {
			h.note(dead, "syntax", "the command is not valid shell: "+m.Text, never+h.blocksAll(),
				"correct it, or move it into a script")
		}
	}
	for _, variable := range h.script.Unquoted {
		h.checkQuotes(variable)
	}
	for _, launch := range h.script.Launches {
		h.checkProgram(launch)
	}
	for _, path := range h.script.Relative {
		if plain.HasPrefix(path.Text+"/", ".claude/", "./.claude/") && h.deadFor() == nil {
			h.relativePath(path.Text)
		}
	}
}

// checkQuotes reports a variable outside quotes, if it holds a folder.
func (h *handler) checkQuotes(variable script.Span) {
	if !plain.Listed("CLAUDE_PROJECT_DIR CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA", variable.Text) {
		return
	}
	gravity := warning
	if strings.Contains(h.Getenv(variable.Text), " ") {
		gravity = fault
	}
	f := h.note(gravity, "unquoted", "a variable that holds a folder is not in quotes",
		"the hook breaks wherever that path has a space",
		`write it in double quotes, as \"$CLAUDE_PROJECT_DIR\" in JSON`)
	h.fixQuotes(f, variable)
}

// checkBashism reports bash's syntax in what /bin/sh runs, where that is another shell.
func (h *handler) checkBashism(m script.Mistake) {
	if shell, _ := filepath.EvalSymlinks("/bin/sh"); filepath.Base(shell) != "dash" { // Windows has none
		return
	}
	subject := "the command"
	fix := "move the command into a script that starts with #!/bin/bash"
	if m.File != "" {
		subject = "the script " + m.File
		fix = "start it with #!/bin/bash, and do not run it with sh"
	}
	h.note(fault, "syntax", subject+" uses bash's "+m.Text+", but runs in /bin/sh", "that part fails", fix).at(m.Place)
}
