package gate

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

// CannotStart returns why a gate's command could not start under root, or "" if
// nothing is known against it. It runs nothing, and reads a command only as far
// as plain words joined by && go.
func CannotStart(root string, g config.Gate) string {
	dir := filepath.Join(root, g.Dir)
	if _, err := os.Stat(dir); err != nil {
		return "there is no folder " + g.Dir
	}
	const changeCourse = ". alias case cd command eval exec export " +
		"for if set source test trap umask unset until while ! [ { ("
	for step := range strings.SplitSeq(g.Run, "&&") {
		words := strings.Fields(step)
		for len(words) > 0 && strings.Contains(words[0], "=") && !strings.HasPrefix(words[0], "PATH=") {
			words = words[1:]
		}
		if len(words) == 0 || plain.Listed(changeCourse, words[0]) || strings.ContainsAny(words[0], "=$`'\"~(%<>|;") {
			return ""
		}
		program := words[0]
		isBuiltin := plain.Listed("echo exit true false type call dir :", program)
		inEachFolder := g.Each != "" && filepath.Base(program) != program
		if _, err := proc.LookPath(os.Environ(), dir, program); err != nil && !isBuiltin && !inEachFolder {
			return program + ": not found"
		}
		// An earlier step may build a later one's program, or stand in for it.
		if strings.ContainsAny(step, "'\"|;\n") || strings.Contains(g.Run, "&& ./") {
			return ""
		}
	}
	return ""
}
