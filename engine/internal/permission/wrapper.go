package permission

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// wrapper is a program through which the client looks at the command behind it.
type wrapper struct {
	names    string
	valued   string // the options that take a value
	operands int    // before the command
}

var wrappers = [...]wrapper{
	{"builtin command noglob nohup setsid time", "", 0},
	{"sudo doas pkexec", "-u -g -h -p -r -t -C -D -T -U --user --group", 0},
	{"env", "-u -C --unset --chdir", 0},
	{"exec", "-a", 0},
	{"nice ionice", "-n -c --adjustment", 0},
	{"stdbuf strace", "-i -o -e -p -s", 0},
	{"watch", "-n --interval", 0},
	{"xargs", "-I -n -P -L -d -a -s -E", 0},
	{"unshare nsenter", "-t -S -G --target", 0},
	{"timeout", "-s -k --signal --kill-after", 1},
	{"flock taskset chrt", "-w -E", 1},
}

func wrapperOf(program string) *wrapper {
	for i := range wrappers {
		if plain.Listed(wrappers[i].names, path.Base(program)) {
			return &wrappers[i]
		}
	}
	return nil
}

// unwrap returns the command that words would run, if they start with a wrapper.
func unwrap(words []string) []string {
	w := wrapperOf(words[0])
	if w == nil || words[0] == "command" && len(words) > 1 && plain.Listed("-v -V", words[1]) {
		return nil
	}
	operands := w.operands
	for i := 1; i < len(words); i++ {
		switch word := words[i]; {
		case plain.Listed(w.valued, word):
			i++
		case strings.HasPrefix(word, "-"), strings.Contains(word, "=") && !strings.Contains(word, " "):
		case strings.Contains(word, " "): // a whole command in one word, as watch takes
			return strings.Fields(word)
		case operands > 0:
			operands--
		default:
			return words[i:]
		}
	}
	return nil
}
