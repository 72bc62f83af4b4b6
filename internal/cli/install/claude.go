package install

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/sys/proc"
	"github.com/snaphook/snaphook/settings"
)

var claude = Agent{
	Name:     "claude",
	Title:    "Claude Code",
	dialect:  agent.Claude,
	programs: []string{"claude"},
	home:     func(string) string { return settings.UserDir() },
	managed:  func(string) string { return settings.ManagedDir() },
	files: map[settings.Source]string{
		settings.User:    "settings.json",
		settings.Project: ".claude/settings.json",
		settings.Local:   ".claude/settings.local.json",
		settings.Managed: "managed-settings.json",
	},
	grouped: true,
	shape:   claudeEntry,
}

func claudeEntry(e *entry, r registration) {
	e.Type, e.Timeout = "command", r.seconds()
	if r.guards() {
		e.OnFailure = "block"
	}
	if r.kind == agent.Stop {
		e.Status = "Running checks"
	}
	if !r.direct() {
		e.Command = r.launch("systemMessage").sh() // on Windows, for Git Bash
		return
	}
	e.Command, e.Args = r.Handler, []string{}
	if r.label != "" {
		e.Args = append(e.Args, r.label)
	}
	if r.guards() {
		// When a hook cannot start, the client's refusal quotes its arguments.
		e.Args = append(e.Args, "(if this program is missing, "+r.remedy()+")")
	}
}

// direct reports whether Claude Code should start the handler without a shell,
// which saves a third of the cost of a hook.
func (r registration) direct() bool {
	switch {
	case r.shared():
		return false
	case r.goos == "windows":
		return true // there may be no POSIX shell
	case r.Scope == settings.Managed:
		return true // a user's settings can put a program in front of a shell command
	}
	// Other agents that read this file drop "args" and use a shell, as did older
	// clients, which also lacked "onFailure". Only a shell can give notice at start.
	return isPlain(r.Handler) && r.claude.atLeast(release{2, 1, 328}) && r.kind != agent.SessionStart
}

// unknownEvent reports whether the client may not know the event, and so would
// warn of it at each start.
func (r registration) unknownEvent() bool { return r.Recent && !r.claude.atLeast(release{2, 1, 358}) }

// release is a version's major, minor and patch numbers.
type release [3]int

func (r release) atLeast(other release) bool { return slices.Compare(r[:], other[:]) >= 0 }

// installedClaude returns the version of the Claude Code on the PATH, or zero.
func installedClaude() (r release) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	out, _ := proc.Cmd{Args: []string{"claude", "--version"}}.Run(ctx) // no answer is no version
	if _, err := fmt.Sscanf(string(out.Stdout), "%d.%d.%d", &r[0], &r[1], &r[2]); err != nil {
		return release{}
	}
	return r
}

// denyRules keep Claude Code from reading secret files where no hook runs, as
// for an @file in a prompt. A rule has no exceptions, so names that may be a
// template (.env.*) or a certificate (*.pem) are left to the guard.
var denyRules = []string{
	"Read(**/.env)", "Read(**/.env.local)", "Read(**/.env.*.local)", "Read(**/.env.prod)",
	"Read(**/.env.production)", "Read(**/.env.staging)",
	"Read(~/.ssh/id_rsa)", "Read(~/.ssh/id_ecdsa)", "Read(~/.ssh/id_ed25519)",
	"Read(~/.aws/credentials)", "Read(~/.config/gh/hosts.yml)", "Read(~/.git-credentials)",
	"Read(~/.netrc)", "Read(~/.pgpass)", "Read(~/.pypirc)",
}

var denyPath = []string{"permissions", "deny"}

// deny adds the rules that the file lacks, and returns added with them.
func (f *file) deny(added []string) []string {
	rules, _ := contents(lookup(&f.root, denyPath...))
	for _, rule := range denyRules {
		if !slices.ContainsFunc(rules, func(it item) bool { return text(it.value) == rule }) {
			f.add(denyPath, rule)
			added = append(added, rule)
		}
	}
	slices.Sort(added)
	return slices.Compact(added)
}

// undeny removes the rules that deny added.
func (f *file) undeny(added []string) {
	for _, rule := range added {
		array := lookup(&f.root, denyPath...)
		rules, _ := contents(array)
		if i := slices.IndexFunc(rules, func(it item) bool { return text(it.value) == rule }); i >= 0 {
			remove(array, i)
			f.prune(denyPath)
		}
	}
}
