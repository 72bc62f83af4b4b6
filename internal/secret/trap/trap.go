// Package trap masks the output that Claude Code lets no hook replace: that of a
// command which fails, which the user runs with !, or which a skill runs.
//
// The client runs the text of CLAUDE_ENV_FILE before each command, in the same
// shell, and reads the command's output from a file once the shell has ended.
// [Install] adds text that makes such a shell start the handler on its way out,
// and [Mask] is what the handler then does.
package trap

import (
	_ "embed"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// Flag starts the handler to mask the file on its stdin. The agent's folder follows it.
const Flag = "--mask-output"

//go:embed trap.sh
var source string

// Script returns the shell text for a handler at some path. While a file exists
// at always, it starts the handler after a command that succeeds too. It has no
// comments or indentation, since it shows in every listing of processes.
func Script(handler, always string) string {
	var script strings.Builder
	for line := range strings.Lines(source) {
		line = strings.TrimLeft(line, "\t")
		if line[0] != '#' && line[0] != '\n' {
			script.WriteString(line)
		}
	}
	words := strings.NewReplacer("HANDLER", launch.ShWord(handler)+" "+Flag, "ALWAYS", launch.ShWord(always))
	return words.Replace(script.String())
}

// Install adds a [Script] to the file that the client runs before each command,
// unless it is there already.
func Install(file, script string) error {
	before, _ := state.ReadFile(file) // it need not exist
	if strings.Contains(string(before), script) {
		return nil
	}
	f, err := state.Open(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = f.WriteString("\n" + script)
	return errors.Join(err, f.Close())
}

// maxOutput is the size beyond which a file is left as it is.
const maxOutput = 256 << 20

// Mask replaces the credentials in an open file, which may be open for writing only.
func Mask(output *os.File, r *secret.Redactor) (err error) {
	if info, err := output.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxOutput {
		return err
	}
	path, err := fspath.OfDescriptor(output.Fd())
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(f, maxOutput)); err != nil {
		return err
	}
	found := r.Find(text.String())
	if len(found) == 0 {
		return nil
	}
	// In place, since the client may have it open.
	n, err := f.WriteAt([]byte(secret.Replace(text.String(), found)), 0)
	if err != nil {
		return err
	}
	return f.Truncate(int64(n))
}
