package git

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/proc"
)

// Scratch is the folder of a throw-away repository, the one kind that this
// package changes. Its commands ignore the user's configuration and variables.
type Scratch string

// Init makes the repository, on a branch with no commits.
func (s Scratch) Init(ctx context.Context, branch string) error {
	if err := s.run(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	return s.run(ctx, "symbolic-ref", "HEAD", BranchPrefix+branch)
}

// Stage adds files to the index, ignored or not.
func (s Scratch) Stage(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return s.run(ctx, append([]string{"add", "--force", "--"}, paths...)...)
}

// Commit commits the index, even if it is empty.
func (s Scratch) Commit(ctx context.Context) error {
	return s.run(ctx, "commit", "--quiet", "--allow-empty", "--message=Start")
}

func (s Scratch) run(ctx context.Context, args ...string) error {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") })
	env = append(env, "GIT_CONFIG_NOSYSTEM=1", "GIT_LITERAL_PATHSPECS=1", "HOME="+string(s), "XDG_CONFIG_HOME="+string(s))
	author := []setting{{"user.name", "Test"}, {"user.email", "test@example.com"}}
	res, err := proc.Cmd{Args: commandLine(slices.Concat(overrides, author), args), Dir: string(s), Env: env}.Run(ctx)
	if err != nil {
		return fmt.Errorf("git %s: %w", args[0], err)
	}
	if res.Code != 0 {
		return &ExitError{args[0], res.Code, string(res.Stderr)}
	}
	return nil
}
