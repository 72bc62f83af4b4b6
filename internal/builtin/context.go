package builtin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/sys/proc"
)

var contextHook = Hook{
	Name:    "context",
	Summary: "Gives the model the state of git, and the team's notes, files and commands' output",
	Events:  []agent.Kind{agent.SessionStart},
	Limit:   contextCommandLimit + 3*time.Second,
	Run:     runContext,
}

const (
	contextCap          = 9500 // Claude Code swaps a context of over 10,000 characters for a preview
	contextCommandLimit = 5 * time.Second

	// contextRead is so far above the cap that a credential which it cuts in two is never shown.
	contextRead = 256 << 10
)

// A source is a file or a command, and what came of it.
type source struct {
	title  string
	origin string // file and line
	text   string
	err    error
}

func runContext(ctx context.Context, j *Job) (agent.Reply, error) {
	wanted := j.Config.Context
	sources := make([]source, len(wanted.Files)+len(wanted.Commands))
	var running sync.WaitGroup
	for i, command := range wanted.Commands {
		running.Go(func() { sources[len(wanted.Files)+i] = commandSource(ctx, command) })
	}
	for i, file := range wanted.Files {
		sources[i] = fileSource(ctx, j, file)
	}
	facts := strings.Join(gitLines(ctx, j), "\n")
	text := facts + "\n" + strings.Join(noteLines(j, contextCap-characters(facts)), "\n")
	running.Wait()

	for i, s := range sources {
		if s.err != nil {
			j.Tell("context "+s.title, fmt.Sprintf("the context at %s was left out: %v.", s.origin, s.err))
			s.text = ""
		}
		sources[i].title = j.Redactor().Excerpt(s.title, 200)
		sources[i].text = strings.TrimSpace(plain.Lines(j.Redactor().Mask(s.text)))
	}
	sources = slices.DeleteFunc(sources, func(s source) bool { return s.text == "" })
	return agent.Reply{Context: strings.TrimSpace(text + share(sources, contextCap-characters(text)))}, nil
}

func gitLines(ctx context.Context, j *Job) []string {
	repo, ok := git.Find(j.Dir)
	if !ok {
		return nil
	}
	facts := gitFacts{repo, j.Redactor()}
	// On resuming and after compaction, the client's own status is as old as the session.
	if j.Agent.SendsGitStatus && j.Source == "startup" {
		return facts.beyondStatus(ctx)
	}
	return facts.all(ctx)
}

// noteLines returns the notes that fit in room characters.
func noteLines(j *Job, room int) []string {
	var lines []string
	for _, note := range j.Config.Context.Notes {
		line := "- " + strings.ReplaceAll(j.Redactor().Redact(note), "\n", "\n  ")
		if characters(line) >= room {
			j.Tell("long notes", "some notes were left out, as the agent takes only 10,000 characters. "+
				"Shorten those under [context].")
			continue
		}
		lines = append(lines, line)
		room -= characters(line) + 1
	}
	if len(lines) == 0 {
		return nil
	}
	return slices.Insert(lines, 0, "Notes from the team:")
}

func commandSource(ctx context.Context, c config.Command) source {
	ctx, cancel := context.WithTimeout(ctx, contextCommandLimit)
	defer cancel()
	env := append(os.Environ(), "NO_COLOR=1", "PWD="+c.Dir)
	result, err := proc.Cmd{Line: c.Line, Dir: c.Dir, Env: env, Limit: contextRead}.Run(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("`%s` took over %v", c.Line, contextCommandLimit)
	case err == nil && result.Code != 0:
		reason, _, _ := strings.Cut(strings.TrimSpace(string(result.Stderr)), "\n")
		err = fmt.Errorf("`%s` failed with status %d: %s", c.Line, result.Code, reason)
	}
	return source{title: "Output of `" + c.Line + "`", origin: c.Origin, text: string(result.Stdout), err: err}
}

func fileSource(ctx context.Context, j *Job, f config.ContextFile) source {
	s := source{title: "The file " + strconv.Quote(f.Path), origin: f.Origin}
	if slices.Contains(j.Agent.Instructions, filepath.ToSlash(filepath.Clean(f.Path))) {
		return s
	}
	s.text, s.err = readContextFile(ctx, j.Config, f.Path)
	if f.Optional && errors.Is(s.err, fs.ErrNotExist) {
		s.err = nil
	}
	return s
}

// readContextFile returns the start of a file that the model may see. An approval
// names the file, and a later commit may have made that name a link to any other.
func readContextFile(ctx context.Context, c *config.Config, name string) (string, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(c.Root, name)
		if !fspath.Holds(fspath.Physical(c.Root), fspath.Physical(path)) {
			return "", fmt.Errorf("%s leads out of the project", name)
		}
	}
	read := tool.Call{Kind: tool.Read, Dir: c.Root, Paths: []string{path}}
	if Judge(ctx, c, read).Verdict == guard.Deny {
		return "", fmt.Errorf("%s is secret", name)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is no regular file", name)
	}
	file, err := state.Open(path, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, contextRead))
	return string(plain.Decode(data)), err
}

// share writes the sources in room characters. Each has an equal part, and the
// long ones get what the short ones leave.
func share(sources []source, room int) string {
	sections := make([]string, len(sources))
	order := make([]int, len(sources))
	for i, s := range sources {
		sections[i] = "\n\n" + s.title + ":\n" + s.text
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(sections[a]) - len(sections[b]) })
	for done, i := range order {
		sections[i] = shorten(sections[i], room/(len(order)-done))
		room -= characters(sections[i])
	}
	return strings.Join(sections, "")
}

// shorten cuts a text to room characters, and says so.
func shorten(text string, room int) string {
	const mark = "\n[The rest was cut.]"
	units := utf16.Encode([]rune(text))
	switch {
	case len(units) <= room:
		return text
	case room <= len(mark):
		return ""
	}
	return string(utf16.Decode(units[:room-len(mark)])) + mark
}

// characters counts as the client does.
func characters(text string) int { return len(utf16.Encode([]rune(text))) }
