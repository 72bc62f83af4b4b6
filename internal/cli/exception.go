package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/sys/glob"
)

// exception returns the configuration that exempts what a rule found, if any can.
func exception(f guard.Finding) string {
	var key, value string
	switch {
	case f.ByPath && len(f.Lost) <= 1:
		key = "path"
		value = pathGlob(f.Path)
	case f.ByCommand:
		key = "command"
		value = commandPattern(f.Command)
	}
	if value == "" || !slices.Contains(config.Exemptible(), f.Rule) {
		return ""
	}
	quoted, _ := jsontext.AppendQuote(nil, value) // a JSON string is a TOML string
	return fmt.Sprintf("[[exception]]\nrule = %q\n%s = %s", f.Rule, key, quoted)
}

// commandPattern returns the words that match a command in the shell's syntax.
// A pattern has no quotes, so ? stands for a space.
func commandPattern(command string) string {
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(command)) {
		if err != nil {
			return ""
		}
		text, err := expand.Literal(nil, word)
		if err != nil {
			return ""
		}
		masked := len(secret.Markers(text)) > 0
		switch {
		case strings.HasPrefix(text, "-") && (masked || strings.ContainsFunc(text, unicode.IsSpace)):
			continue // options are matched as they are
		case masked:
			text = "*"
		case word.Lit() == "":
			text = strings.Map(func(r rune) rune {
				if unicode.IsSpace(r) || strings.ContainsRune(`*[\`, r) {
					return '?'
				}
				return r
			}, text)
		}
		words = append(words, text)
	}
	return strings.Join(words, " ")
}

// pathGlob returns the glob that matches just one path, which is absolute, in
// the home folder or in the project.
func pathGlob(path string) string {
	pattern := glob.Literal(filepath.ToSlash(path))
	switch {
	case strings.HasPrefix(pattern, "~/"):
		return pattern
	case filepath.IsAbs(path):
		return "//" + strings.TrimPrefix(pattern, "/")
	}
	return "/" + pattern
}
