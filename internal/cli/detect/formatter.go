package detect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file chooses among the formatters that a project has.

var (
	fileType        = lazyRegexp(`(?:\*|\\)\.[{(@]*([\w,|?]+)|\w\.(md|json|ya?ml)$`)
	optionsVariable = lazyRegexp(`(?i)^\$[({]?\w*(opt|flag|arg)`)
	// proseTypes are the kinds of file that hold no program, as globs and as pre-commit name them.
	proseTypes = "md mdx markdown json jsonc json5 yml yaml ya?ml toml css scss less html txt rst graphql svg"
)

// fileOptions take a value that is not a file to format.
const fileOptions = "--config --config-path --ignore-path --log-level --cache-location --plugin"

// modeOptions tell a formatter which files to take, and whether to write them.
const modeOptions = "-c -w -u --write --apply --unsafe --list-different --ignore-unknown --staged --changed " +
	"--no-errors-on-unmatched --no-error-on-unmatched-pattern --files-ignore-unknown --error-on-warnings --ignore-path"

// fileTypes returns the extensions to which a habit limits a program: none if it gets every file.
func (x habit) fileTypes(program string) []string {
	args, _ := x.after(program)
	words := strings.Fields(x.filter)
	for i, arg := range args {
		isValue := i > 0 && plain.Listed(fileOptions, args[i-1])
		isValue = isValue || i > 0 && args[i-1] == "-c" && program != "prettier" // for which it means --check
		isPlaceholder := arg[0] == '{' && !strings.Contains(arg, "*")
		if !isValue && !isPlaceholder && !plain.HasPrefix(arg, "-", "!") {
			words = append(words, arg)
		}
	}
	var extensions []string
	for _, word := range words {
		m := fileType().FindStringSubmatch(word)
		if m == nil && x.filter == "" {
			return nil // a folder
		}
		if m != nil {
			extensions = append(extensions, strings.Split(strings.ReplaceAll(m[1]+m[2], "|", ","), ",")...)
		}
	}
	return extensions
}

// touchesCode reports whether a habit gives a program any source files.
func (x habit) touchesCode(program string) bool {
	extensions := x.fileTypes(program)
	isCode := func(extension string) bool { return !plain.Listed(proseTypes, extension) }
	return len(extensions) == 0 || slices.ContainsFunc(extensions, isCode)
}

// A formatterChoice is a formatter that a language's projects may use.
type formatterChoice struct {
	program  string
	uses     []string // the commands by which it formats, if not just its name
	command  string
	flags    string // the options that set its style
	valued   string // and those that take a value
	files    string // and those that name a file of settings
	presence evidence
	doubt    string // set once it is chosen
}

// chooseFormatter returns the command of the formatter for which there is most
// evidence, with the style that the project gives it. Of equals the first wins.
// A tool that the project runs, but never to format code, is not its formatter.
func (h habits) chooseFormatter(choices []formatterChoice) (chosen formatterChoice, use habit) {
	best := unused
	for _, choice := range choices {
		formatting := h.running(choice.program)
		if choice.uses != nil {
			formatting = formatting.running(choice.uses...)
		}
		formatting = slices.DeleteFunc(formatting, func(x habit) bool { return !x.touchesCode(choice.program) })
		found := habit{evidence: choice.presence}
		switch {
		case choice.presence == unused:
		case len(formatting) > 0:
			found = formatting[0]
		case h.run(choice.program):
			found.evidence = unused
		}
		if found.evidence > best {
			best = found.evidence
			chosen = choice
			use = found
		}
	}
	if args, ok := use.after(chosen.program); ok {
		if use.dir == "." { // where the formatter starts, and so finds such a file
			chosen.valued += " " + chosen.files
		}
		chosen.doubt = args.unknownOption(chosen.command, chosen.flags, chosen.valued, modeOptions)
		if chosen.presence < configured && slices.ContainsFunc(args, optionsVariable().MatchString) {
			chosen.doubt = "it is not known which options the project gives it"
		}
		style, _ := args.options(chosen.flags, chosen.valued).line() // none, if it has a variable
		chosen.command = strings.TrimSpace(chosen.command + " " + style)
	}
	return chosen, use
}

// presence returns the evidence of a tool's being there, from what is known of it.
func presence(isInstalled, isConfigured bool) evidence {
	switch {
	case isInstalled && isConfigured:
		return configured
	case isInstalled:
		return installed
	}
	return unused
}
