package builtin

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/glob"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

var formatHook = Hook{
	Name:    "format",
	Summary: "Runs the project's formatter on the file just edited",
	Events:  []agent.Kind{agent.AfterTool},
	After:   []tool.Kind{tool.Write, tool.Edit, tool.Patch},
	Limit:   formatLimit + 5*time.Second,
	Run:     runFormat,
}

const (
	formatLimit   = 20 * time.Second
	formatMaxFile = 4 << 20 // nobody writes more by hand
)

// offline keeps the launchers that would fetch a missing formatter from doing so.
var offline = []string{
	"npm_config_offline=true", "npm_config_yes=false", "COREPACK_ENABLE_NETWORK=0", "YARN_ENABLE_NETWORK=0",
	"UV_OFFLINE=1", "PIP_NO_INDEX=1", "GOPROXY=off", "RUSTUP_AUTO_INSTALL=0", "NO_COLOR=1",
}

func runFormat(ctx context.Context, job *Job) (reply agent.Reply, err error) {
	if len(job.Config.Formatters) == 0 {
		return reply, nil
	}
	ctx, cancel := context.WithTimeout(ctx, formatLimit)
	defer cancel()
	var complaints []string
	for _, file := range job.edited() {
		complaint, e := formatFile(ctx, job, file)
		if err = errors.Join(err, e); complaint != "" {
			complaints = append(complaints, complaint)
		}
	}
	if len(complaints) > 0 {
		reply = agent.Reply{Decision: agent.Block, Reason: strings.Join(complaints, "\n\n")}
	}
	return reply, err
}

// formatFile returns what the formatter has against the file, for the model.
func formatFile(ctx context.Context, job *Job, file string) (string, error) {
	c := job.Config
	root, file := fspath.Physical(c.Root), fspath.Physical(file)
	name, inside := fspath.Rel(root, file)
	f := formatterFor(c, name)
	// On Windows npm's programs are batch files, which read arguments as script.
	if !inside || len(f.Args) == 0 || runtime.GOOS == "windows" && strings.ContainsAny(file, "&^%!") {
		return "", nil
	}
	before, err := state.ReadSmall(file, formatMaxFile)
	if err != nil || generated(name, before) || disowned(ctx, root, file) {
		return "", nil //nolint:nilerr // such a file is left alone
	}

	var folders []string // from the file's own up to the root
	for dir := file; dir != root; dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Dir(dir))
	}
	cmd := proc.Cmd{
		Args: append(slices.Clone(f.Args), file), Dir: cmp.Or(formatterHome(f.Args, folders), root),
		Env: append(os.Environ(), offline...), Limit: 16 << 10, Combined: true,
	}
	if f.Trusted {
		// A new worktree has nothing installed, but the main one has.
		cmd.Args[0] = nearestProgram(f.Args[0], append(folders, filepath.Dir(c.Grant.Repo)))
	}
	result, err := cmd.Run(ctx)
	if result.Code < 0 { // killed, perhaps halfway through writing
		if after, e := os.ReadFile(file); e == nil && !bytes.Equal(after, before) {
			err = errors.Join(err, os.WriteFile(file, before, 0o600))
		}
	}
	switch {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist), result.Code == 126, result.Code == 127:
		job.Tell("missing "+f.Args[0], fmt.Sprintf("%s is not installed, so %s was not formatted. Install it, or change %s.", f.Args[0], name, f.Origin))
		return "", nil
	case errors.Is(err, context.DeadlineExceeded):
		return "", fmt.Errorf("%s took over %v, so the file was left as it was; check %s", f.Args[0], formatLimit, f.Origin)
	case err != nil:
		return "", fmt.Errorf("%w; check %s", err, f.Origin)
	case result.Code == 0:
		return "", nil
	}
	output := strings.ReplaceAll(string(result.Stdout), root+string(filepath.Separator), "")
	return fmt.Sprintf("The edit was saved, but %s cannot format %s:\n%s", f.Args[0], name, secret.Excerpt(strings.TrimSpace(output), 2000)), nil
}

func formatterFor(c *config.Config, name string) config.Formatter {
	for _, f := range slices.Backward(c.Formatters) {
		if glob.Match(f.Glob, name) {
			return f
		}
	}
	return config.Formatter{}
}

// formatterHome returns the nearest folder with a file that the formatter looks
// for only where it starts, or "" if there is none.
func formatterHome(args, folders []string) string {
	for _, folder := range folders {
		for _, tie := range [][2]string{{"prettier", ".prettierignore"}, {"biome", "biome.json"}, {"biome", "biome.jsonc"}} {
			if !slices.Contains(args, tie[0]) {
				continue
			}
			if _, err := os.Stat(filepath.Join(folder, tie[1])); err == nil {
				return folder
			}
		}
	}
	return ""
}

// nearestProgram looks for a program among what is installed in each folder,
// and otherwise leaves it to PATH.
func nearestProgram(program string, folders []string) string {
	if strings.ContainsAny(program, `/\`) {
		return program
	}
	for _, folder := range folders {
		for _, bin := range []string{"node_modules/.bin", ".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"} {
			if found, err := exec.LookPath(filepath.Join(folder, bin, program)); err == nil {
				return found
			}
		}
	}
	return program
}
