package agent

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// The keys under which tools commonly take each thing, as [foldKey] spells them.
const (
	commandKeys = "command commands cmd commandline"
	folderKeys  = "cwd workdir workingdir workingdirectory directory dirpath"
	pathKeys    = "path paths filepath filepaths file files filename absolutepath relativepath targetfile"
	contentKeys = "content contents filecontent filetext codecontent"
	editKeys    = "newstring newstr newtext codeedit"
	patternKeys = "pattern regex query"
	patchKeys   = "patch patchtext input command"
)

// verbs tells what a tool does with a path from the words of its name.
var verbs = [...]struct {
	words string
	kind  tool.Kind
}{
	{"glob list ls", tool.Other},
	{"delete remove rm", tool.Delete},
	{"edit replace insert append", tool.Edit},
	{"write create save", tool.Write},
	{"read view cat", tool.Read},
}

// guess fills in the call of a tool that no table lists, if it plainly takes a
// shell command, a patch or a path, and reports whether it does.
func guess(input member, call *tool.Call) bool {
	guessed := guessCall(nameWords(call.Name), input)
	if guessed.Kind == tool.Other {
		return false
	}
	guessed.Name = call.Name
	*call = guessed
	return true
}

// guessCall reads the input of a tool whose name has the given words.
func guessCall(name string, input member) tool.Call {
	args := input.inner
	patch := cmp.Or(input.value.text(), args.like(patchKeys).value.text())
	command := args.like(commandKeys)
	paths := pathsIn(input.value)
	switch {
	case strings.HasPrefix(strings.TrimSpace(patch), "*** Begin Patch"):
		return tool.Call{Kind: tool.Patch, Command: patch}
	case input.value.is('"') && hasWord(name, shellWords):
		return guessCommand(name, input, args)
	case paths != nil && isVerb(command.value.text()):
		return guessFileCall(nameWords(command.value.text()), paths, args) // one tool, whose "command" is its verb
	case command.value != "":
		return guessCommand(name, command, args)
	case hasWord(name, "grep rg") && args.like(patternKeys).value != "":
		return guessSearch(paths, args)
	case paths != nil:
		return guessFileCall(name, paths, args)
	}
	return tool.Call{}
}

// shellWords in a tool's name show that what it takes is meant for a shell.
const shellWords = "bash sh shell powershell pwsh terminal exec execute run process"

// guessCommand reads a command line, a list of them, or one program's arguments.
func guessCommand(name string, command member, args object) tool.Call {
	lines := command.value.texts("")
	if command.value.is('{') || len(lines) == 0 {
		return tool.Call{}
	}
	call := tool.Call{Kind: tool.Shell, Command: strings.Join(lines, "\n"), Dir: args.like(folderKeys).value.text()}
	if command.value.is('[') && foldKey(command.name) != "commands" {
		call.Command = commandLine(lines)
	}
	switch {
	case hasWord(name, "powershell pwsh"):
		call.Kind = tool.PowerShell
	case !hasWord(name, shellWords) && shell.IsProse(call.Command):
		return tool.Call{} // a command for some other program, such as a browser
	}
	return call
}

func guessSearch(paths []string, args object) tool.Call {
	if paths == nil {
		paths = []string{"."}
	}
	return tool.Call{Kind: tool.Search, Paths: paths, Query: tool.Query{
		Pattern:    args.like(patternKeys).value.text(),
		Glob:       args.text("glob", "include"),
		ShowsLines: cmp.Or(args.text("output_mode"), "content") == "content",
	}}
}

// guessFileCall tells what is done to some paths from the new text and the verb.
func guessFileCall(verb string, paths []string, args object) tool.Call {
	if edit := args.like(editKeys); edit.value != "" {
		return tool.Call{Kind: tool.Edit, Paths: paths, Content: edit.value.text(), Replaced: args.text(replacedKeys...)}
	}
	content := args.like(contentKeys)
	kind, known := verbKind(verb)
	if !known {
		kind = tool.Write
	}
	if kind == tool.Write && content.value == "" {
		return tool.Call{} // such as one that creates a folder
	}
	return tool.Call{Kind: kind, Paths: paths, Content: content.value.text()}
}

// pathsIn returns the paths in a tool's input, at any depth.
func pathsIn(input value) (paths []string) {
	for l := range input.leaves() {
		if plain.Listed(pathKeys, foldKey(l.key)) && l.value != `""` && len(paths) < maxValues {
			paths = append(paths, l.value.text())
		}
	}
	return paths
}

func verbKind(words string) (tool.Kind, bool) {
	for _, verb := range verbs {
		if hasWord(words, verb.words) {
			return verb.kind, true
		}
	}
	return tool.Other, false
}

// isVerb reports whether a command is no more than a verb for files, as "str_replace" is.
func isVerb(command string) bool {
	_, known := verbKind(nameWords(command))
	return known && !strings.ContainsFunc(command, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
}

// like returns the member with the first of the listed keys, however it is spelled.
func (o object) like(keys string) member {
	for key := range strings.FieldsSeq(keys) {
		for _, m := range o {
			if foldKey(m.name) == key {
				return o.find(m.name)
			}
		}
	}
	return member{}
}

// foldKey makes file_path, filePath and FilePath alike.
func foldKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

// hasWord reports whether two lists of words have one in common.
func hasWord(words, list string) bool {
	for word := range strings.FieldsSeq(list) {
		if plain.Listed(words, word) {
			return true
		}
	}
	return false
}

// nameWords splits read_file, readFile and ReadFile alike into "read file".
func nameWords(name string) string {
	var words strings.Builder
	var previous rune
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			words.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			words.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.ReplaceAll(words.String(), "power shell", "powershell")
}

// commandLine returns the shell command that runs a list of arguments.
func commandLine(argv []string) string {
	for i, arg := range argv {
		argv[i] = launch.ShWord(arg)
	}
	return strings.Join(argv, " ")
}
