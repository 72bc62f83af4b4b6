package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/cli/term"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/fspath"
)

// configHere returns the current folder and its configuration, and warns of
// whatever in that is not in force as written.
func configHere(cmd *cobra.Command) (string, *config.Config, error) {
	dir, err := currentDir()
	if err != nil {
		return "", nil, err
	}
	c := config.Peek(dir)
	warnOf(cmd, c.Root, c.Problems)
	return dir, c, nil
}

// warnOf prints the first problem of a project's configuration. Doctor shows the rest.
func warnOf(cmd *cobra.Command, root string, problems []config.Problem) {
	if len(problems) == 0 {
		return
	}
	first := problems[0]
	if rel, inside := fspath.Rel(root, first.File); inside {
		first.File = rel
	}
	if len(problems) > 1 {
		first.Fix = fmt.Sprintf("`snaphook doctor` shows %d more.", len(problems)-1)
	}
	p := stderr(cmd)
	p.Println(p.Paint(term.Yellow, "warning:"), term.Escape(first.String()))
}

func currentDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", errors.New("the current folder no longer exists; change to one that does")
	}
	return dir, nil
}

// absolute resolves a path as an agent's file tools do.
func absolute(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// projectOf returns the root of the project that holds path, as agents name it.
func projectOf(path string) string {
	return config.Peek(fspath.Physical(absolute(path))).Root
}

// oneID checks the arguments of a command that takes an ID, which list shows.
func oneID(args []string, list string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one ID from `%s`", list)
	}
	return nil
}

// timeFlag is a flag that takes an age or a date.
type timeFlag time.Time

func (*timeFlag) String() string { return "" }

func (*timeFlag) Type() string { return "time" }

func (t *timeFlag) Set(text string) error {
	if age, err := parseAge(text); err == nil && age >= 0 {
		*t = timeFlag(time.Now().Add(-age))
		return nil
	}
	layouts := []string{time.DateOnly, "2006-01-02 15:04", "2006-01-02T15:04", time.DateTime, time.RFC3339}
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			*t = timeFlag(at)
			return nil
		}
	}
	return errors.New("give an age such as 2h or 7d, or a date such as 2027-01-31")
}

// parseAge is [time.ParseDuration] that also takes a number of days.
func parseAge(text string) (time.Duration, error) {
	number, inDays := strings.CutSuffix(text, "d")
	if !inDays {
		return time.ParseDuration(text)
	}
	days, err := strconv.ParseUint(number, 10, 16)
	return time.Duration(days) * 24 * time.Hour, err
}

// shellWord quotes a word for a command that the user may paste.
func shellWord(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangBash) // it fails only on a NUL
	return quoted
}
