package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// scaffold recognises a program that is told to lay a template over what a folder
// holds, as in `rails new . --force`. Any later word may be that folder.
func (u *use) scaffold() {
	const inPlace = "yo cookiecutter plop hygen cruft" // these write into the current folder unless they are told another
	program := Name(u.Args[0].Text)
	forced := func(w shell.Word) bool {
		option := strings.TrimSuffix(w.Text, "=true")
		return plain.Listed("--force --force-clean --overwrite --overwrite-if-exists --no-dir-check", option) ||
			option == "-f" && plain.Listed(inPlace, program)
	}
	if !slices.ContainsFunc(u.Args, forced) {
		return
	}
	l := u.line()
	over := func(folder shell.Word) { u.add(Effect{Kind: Unpack, Flags: Overwrites, To: folder}) }
	const singleFiles = "gitignore gitattributes editorconfig globaljson nugetconfig manifest sln buildprops"
	if program == "dotnet" && l.words.Has(singleFiles) {
		return
	}
	if plain.Listed(inPlace, program) || program == "dotnet" && l.words.Has("new") && !l.has("n name") {
		over(shell.Word{Text: cmp.Or(l.value("o output output-dir"), ".")})
		return
	}
	arguments := l.arguments
	if !strings.HasPrefix(program, "create-") && !l.nameEnds("-generator") && !plain.Listed("giget gitpick copier", program) {
		verb := slices.IndexFunc(arguments, func(a argument) bool { return a.key == "" })
		if verb < 0 || !plain.Listed("new create init scaffold", strings.TrimPrefix(arguments[verb].Text, "phx.")) {
			return
		}
		arguments = arguments[verb+1:]
	}
	for _, a := range arguments {
		if a.key == "" || plain.Listed("force force-clean overwrite o output dir directory output-dir", a.key) {
			over(a.Word)
		}
	}
}
