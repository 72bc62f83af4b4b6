// Package detect finds a project's formatters, checks and package manager, and
// writes them down as a configuration file. It runs none of them.
package detect

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Part is one language in one folder of a project.
type Part struct {
	Language string
	Dir      string // relative to the root, with slashes
	Manager  string // of its packages

	Formats   string   // a glob within Dir
	Formatter string   // changes layout only
	Sources   []string // globs within Dir that make Checks due
	Checks    []string
	Each      string // set if Checks run in each folder that holds this file

	covers bool // the parts in the same language below it
}

// Folders that hold others' code or the project's samples.
var skipped = []string{"node_modules", "vendor", "third_party", "target", "dist", "build", "venv", "testdata", "fixtures", "examples"}

const maxDepth = 3

type project struct{ root string }

// read returns a file's text, or nothing if there is no such text.
func (p project) read(dir, name string) string {
	data, _ := state.ReadSmall(filepath.Join(p.root, dir, name), 1<<20)
	return string(plain.Decode(data))
}

// has reports whether dir holds a file that matches one of the patterns.
func (p project) has(dir string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		found, _ := fs.Glob(os.DirFS(p.root), path.Join(dir, pattern))
		return len(found) > 0
	})
}

// Scan returns the parts of the project at root, the outer ones first.
func Scan(ctx context.Context, root string) []Part {
	p := project{root}
	var parts []Part
	for _, dir := range p.folders(ctx) {
		for _, language := range []func(project, string) (Part, bool){golang, node, python, rust} {
			part, ok := language(p, dir)
			part.Dir = dir
			outer := slices.IndexFunc(parts, func(o Part) bool {
				return o.Language == part.Language && o.covers && (o.Dir == "." || strings.HasPrefix(dir, o.Dir+"/"))
			})
			switch {
			case !ok:
			case outer < 0:
				parts = append(parts, part)
			case part.Language == "Go":
				parts[outer].Each = "go.mod"
			case parts[outer].Formatter == "" && part.Formatter != "":
				part.Checks = nil
				parts = append(parts, part)
			}
		}
	}
	return p.withMakefile(parts)
}

// folders lists those that may hold a package, each before those inside it.
func (p project) folders(ctx context.Context) []string {
	ignored := map[string]bool{}
	if repo, ok := git.At(p.root); ok {
		status, _ := repo.Status(ctx) // without git, names alone decide
		for _, e := range status.Entries {
			ignored[e.Path] = e.Index == git.Ignored
		}
	}
	odd := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(`*?[]{}\!"'$;&|<>`+"`", r) }
	var dirs []string
	_ = fs.WalkDir(os.DirFS(p.root), ".", func(dir string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() {
			return nil //nolint:nilerr // what cannot be read holds nothing to find
		}
		if dir != "." && (ignored[dir+"/"] || strings.Count(dir, "/") >= maxDepth || d.Name()[0] == '.' ||
			slices.Contains(skipped, d.Name()) || strings.ContainsFunc(dir, odd) || p.has(dir, ".git")) {
			return fs.SkipDir
		}
		dirs = append(dirs, dir)
		return nil
	})
	return dirs
}

// withMakefile lets the root's Makefile stand for the checks of the root's
// languages, as it knows the flags that they need.
func (p project) withMakefile(parts []Part) []Part {
	makefile, text := Part{Language: "Make", Dir: "."}, "\n"+p.read(".", "Makefile")
	has := func(target string) bool { return regexp.MustCompile(`\n` + target + ` *:([^=]|$)`).MatchString(text) }
	for _, target := range []string{"typecheck", "lint", "test", "check"} {
		if has(target) && (target != "check" || !has("test")) {
			makefile.Checks = append(makefile.Checks, "make "+target)
		}
	}
	if len(makefile.Checks) == 0 {
		return parts
	}
	for i, part := range parts {
		if part.Dir == "." && (has("test") || has("check")) {
			makefile.Sources, parts[i].Checks = append(makefile.Sources, part.Sources...), nil
		}
	}
	if len(makefile.Sources) > 0 {
		makefile.Sources = append(makefile.Sources, "Makefile")
	}
	return append(parts, makefile)
}

// glob makes a pattern for file names hold in the part's folder only.
func (p Part) glob(pattern string) string {
	if p.Dir != "." {
		pattern = p.Dir + "/**/" + pattern
	}
	return strconv.Quote(pattern)
}

// File returns a short configuration file for the parts.
func File(parts []Part) string {
	var formats, gates, rules string
	var managers []string
	for _, p := range parts {
		if p.Formatter != "" {
			formats += fmt.Sprintf("%s = %q\n", p.glob(p.Formats), p.Formatter)
		}
		if len(p.Checks) > 0 {
			gates += "\n" + p.gate()
		}
		if p.Language == "Node" && !slices.Contains(managers, p.Manager) {
			managers = append(managers, p.Manager)
		}
	}
	if len(managers) == 1 && managers[0] != "npm" {
		for _, command := range []string{"npm install", "npm i"} {
			rules += fmt.Sprintf("\n[[rule]]\ncommand = %q\nunless  = [\"--global\", \"-g\"]\nmessage = \"This project uses %s.\"\n", command, managers[0])
		}
	}
	section := func(comment, body, example string) string {
		if body == "" {
			body = "# " + strings.ReplaceAll(example, "\n", "\n# ") + "\n"
		}
		return "\n# " + comment + "\n" + strings.TrimPrefix(body, "\n")
	}
	if formats != "" {
		formats = "[format]\n" + formats
	}
	return "# This project's rules for coding agents. After a change to what it runs or\n# loosens, approve it with `snaphook trust`.\n" +
		section("Run on each file that the agent edits.", formats, "[format]\n\"*.sh\" = \"shfmt -w\"") +
		section("Must pass before the agent stops, if its turn changed such files.", gates, "[[gate]]\nchanged = [\"src/**\"]\nrun     = \"make test\"") +
		section("Commands that the agent must not run.", rules, "[[rule]]\ncommand = \"git commit --no-verify\"\nmessage = \"Fix what the commit hooks report.\"")
}

func (p Part) gate() string {
	text := "[[gate]]\n"
	var globs []string
	for _, source := range p.Sources {
		globs = append(globs, p.glob(source))
	}
	if len(globs) > 0 {
		text += "changed = [" + strings.Join(globs, ", ") + "]\n"
	}
	text += fmt.Sprintf("run     = %q\n", strings.Join(p.Checks, " && "))
	if p.Each != "" {
		text += fmt.Sprintf("each    = %q\n", p.Each)
	} else if p.Dir != "." {
		text += fmt.Sprintf("dir     = %q\n", p.Dir)
	}
	return text
}
