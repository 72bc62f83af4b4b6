// Package detect finds a project's formatters, checks and package manager, and
// writes them down as a configuration file.
//
// [Scan] reads the project and runs none of its code. An entry is active only if
//   - the project's own hooks, scripts or CI run it, or it is the language's own command,
//   - each program that it starts is known to do nothing but check, and
//   - it needs no build, server or browser.
//
// [Plan.Try] runs what was found, and [Plan.File] writes it down.
package detect

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/work/gate"
)

// Plan is what a project's configuration should say.
type Plan struct {
	Root  string
	Parts []Part // the outer ones first
	Rules []ManagerRule

	Broken   []string // the manifests that do not parse, each with its fault
	SetAside []string // folders that hold what trials wrote, which was taken out of the project
}

// Part is one language in one folder of a project.
type Part struct {
	Language string
	Dir      string // relative to the root, with slashes
	Manager  string // of its packages

	Formatters []Formatter
	Sources    []string // globs within Dir that make Checks due
	Checks     []Check
	Each       string // set if Checks run in each folder that holds this file
}

// Formatter is a command that changes layout only.
type Formatter struct {
	Glob    string // relative to the root
	Command string
	Fault   string // why it is in doubt or failed its trial, as a clause
}

// Check is a command that reads the project's files and changes none.
type Check struct {
	Command string
	Fault   string // why it is in doubt or failed its trial, as a clause
	Dir     string // where it runs, relative to the root

	role    role
	lesser  string     // a command that takes its place if it is left out
	program string     // the words by which it is known among the project's habits
	run     *scriptRun // what it starts, if it is a Node script
}

// Name returns the command, and its folder if that is not the root.
func (c Check) Name() string {
	return gate.Check{Gate: config.Gate{Run: c.Command}, Folder: c.Dir}.Name()
}

// A role is what a check is for. Checks run in this order, the quick ones first.
type role uint8

const (
	types role = iota
	lint
	test
)

// ManagerRule keeps other package managers out of a workspace.
type ManagerRule struct {
	Manager string
	Dir     string
	Except  []string // folders in Dir that are no part of the workspace
}

// Scan reads the project at root.
func Scan(ctx context.Context, root string) *Plan {
	p := readProject(ctx, root)
	node := readNode(p)
	parts := slices.Concat(
		goParts(p), rustParts(p), pythonParts(p), node.parts(),
		gradleParts(p), mavenParts(p), dotnetParts(p), rubyParts(p), phpParts(p),
	)
	slices.SortStableFunc(parts, func(a, b Part) int { return strings.Compare(sortKey(a.Dir), sortKey(b.Dir)) })
	parts = withMakefile(p, node, parts)
	for i := range parts {
		p.doubtChecks(&parts[i])
	}
	parts = slices.DeleteFunc(parts, func(part Part) bool { return len(part.Formatters)+len(part.Checks) == 0 })
	return &Plan{Root: root, Parts: parts, Rules: node.rules(), Broken: p.broken}
}

func sortKey(dir string) string { return strings.TrimPrefix(dir, ".") }

// check adds one, with the first of the doubts that is not empty, and returns it.
func (p *Part) check(r role, command string, doubts ...string) *Check {
	p.Checks = append(p.Checks, Check{Command: command, Fault: cmp.Or(doubts...), Dir: p.Dir, role: r, program: command})
	return &p.Checks[len(p.Checks)-1]
}

// fallBack adds the lesser command of the i-th check, if that is left out.
func (p *Part) fallBack(i int) {
	if c := p.Checks[i]; c.Fault != "" && c.lesser != "" {
		p.Checks[i].lesser = ""
		p.check(types, c.lesser)
	}
}

func (p *Part) has(r role) bool {
	return slices.ContainsFunc(p.Checks, func(c Check) bool { return c.role == r })
}

func (p *Part) format(pattern, command string, doubts ...string) {
	f := Formatter{Glob: within(p.Dir, pattern), Command: command, Fault: cmp.Or(doubts...)}
	p.Formatters = append(p.Formatters, f)
}

// within makes a pattern for file names hold in one folder only.
func within(dir, pattern string) string {
	if dir == "." {
		return pattern
	}
	return dir + "/**/" + pattern
}
