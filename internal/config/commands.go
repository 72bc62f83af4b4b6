package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/internal/state/trust"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file reads the keys that name programs to run.

func (l *layer) formatter(n *node) {
	key := &node{line: n.line, kind: unstable.String, text: n.key}
	f := Formatter{Glob: l.checked(key, checkGlob), Origin: l.origin(n)}
	args, err := split(l.text(n))
	if err != nil {
		l.bad(n, quote(n.text)+" "+err.Error(), "Name one program and its options.")
	}
	if err != nil || f.Glob == "" || n.kind != unstable.String {
		return
	}
	safe := !runsProjectCode(n.text)
	f.Args = args
	f.Trusted = l.source == project || l.source == user && !safe
	l.set(n, change{
		Setting: Setting{Key: "format." + strconv.Quote(n.key), Value: strconv.Quote(n.text)},
		effect:  trust.Runs,
		safe:    safe,
		apply:   func() { l.Formatters = append(l.Formatters, f) },
	})
}

// split cuts a formatter's command into words, which quotes may hold together.
func split(command string) ([]string, error) {
	var words []string
	for rest := strings.TrimSpace(command); rest != ""; rest = strings.TrimLeft(rest, " ") {
		var word strings.Builder
		for rest != "" && rest[0] != ' ' {
			part, closed := rest[:1], true
			if rest = rest[1:]; part == `"` || part == "'" {
				part, rest, closed = strings.Cut(rest, part)
			} else if strings.ContainsAny(part, "|&;<>$`") {
				return nil, fmt.Errorf("holds %s, but no shell runs a formatter; call a script", part)
			}
			if !closed {
				return nil, errors.New("has a quote that is not closed")
			}
			word.WriteString(part)
		}
		switch w := word.String(); {
		case slices.Contains([]string{"{}", "{file}", "{path}", "{files}", "{staged_files}"}, w):
			return nil, fmt.Errorf("holds %s, but the file is added as the last argument", w)
		default:
			words = append(words, expandHome(w))
		}
	}
	return words, nil
}

// expandHome puts the home folder in the place of a leading "~/".
func expandHome(path string) string {
	if !strings.HasPrefix(path, "~/") {
		return path
	}
	home, _ := os.UserHomeDir() // with none, the file is not found
	return filepath.Join(home, path[1:])
}

// runsProjectCode reports whether a command from the user's own file is known
// to start a project's scripts, plugins or tests. A stranger's repository would
// gain a way in through it, so it too waits for trust.
func runsProjectCode(command string) bool {
	// Git runs what a repository's own configuration names, and that comes with an archive.
	const runners = "bun bundle cargo composer deno dotnet dprint eslint git go gradle jest just lua make mix mvn mypy " +
		"node npm npx perl php php-cs-fixer pnpm poetry pre-commit prettier pytest python python3 rake rubocop ruby " +
		"rustfmt stylelint swift task tox uv vitest yarn"
	separates := func(r rune) bool { return strings.ContainsRune(" \t\n;&|()'\"", r) }
	isScript := false // the next word that is no option
	for word := range strings.FieldsFuncSeq(command, separates) {
		if word[0] == '-' {
			givesTextOrChecks := !strings.HasPrefix(word, "--") && strings.ContainsAny(word, "cn")
			isScript = isScript && !givesTextOrChecks
			continue
		}
		relative := !filepath.IsAbs(word) && !strings.ContainsAny(word[:1], "~$<>2")
		if relative && (isScript || strings.Contains(word, "/")) || plain.Listed(runners, filepath.Base(word)) {
			return true
		}
		isScript = plain.Listed("sh bash dash ksh zsh fish pwsh source", filepath.Base(word))
	}
	return false
}
