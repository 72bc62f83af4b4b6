package agent

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/snaphook/snaphook/internal/agent/launch"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// The keys under which tools commonly take each thing.
var (
	commandKeys = []string{"command", "cmd", "commandLine", "command_line", "CommandLine"}
	folderKeys  = []string{"cwd", "workdir", "working_directory", "workingDirectory", "directory", "dir_path", "Cwd"}
	pathKeys    = []string{
		"file_path", "filePath", "filepath", "path", "paths", "file", "filename", "absolute_path", "AbsolutePath",
		"target_file", "targetFile", "TargetFile",
	}
	contentKeys = []string{"content", "contents", "file_text", "CodeContent"}
	editKeys    = []string{"new_string", "newString", "new_str", "new_text", "newText", "code_edit"}
	patternKeys = []string{"pattern", "regex", "query"}
	patchKeys   = []string{"patch", "patchText", "input", "command"}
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
	spec := guessTool(call.Name, input.inner)
	if spec.kind == tool.Other {
		return false
	}
	guessed := tool.Call{Name: call.Name, Dir: call.Dir}
	argv := input.inner.find(spec.text).value
	if spec.kind == tool.Shell && argv.is('[') {
		guessed.Kind = tool.Shell
		guessed.Command = commandLine(argv.texts(""))
		guessed.Dir = input.inner.text(spec.path)
	} else if spec.read(input, &guessed) != nil {
		return false // an odd input is no reason to stop a tool that nobody knows
	}
	if guessed.Kind == tool.Search {
		guessed.Query.Glob = input.inner.text("glob", "include")
		guessed.Query.ShowsLines = cmp.Or(input.inner.text("output_mode"), "content") == "content"
	}
	*call = guessed
	return true
}

func guessTool(name string, input object) toolSpec {
	key := func(keys []string) string { return input.find(keys...).name }
	words := nameWords(name)
	named := func(list string) bool {
		for word := range strings.FieldsSeq(list) {
			if plain.Listed(words, word) {
				return true
			}
		}
		return false
	}
	spec := toolSpec{path: key(pathKeys), text: key(contentKeys)}

	switch command := input.text(commandKeys...); {
	case strings.HasPrefix(input.text(patchKeys...), "*** Begin Patch"):
		return toolSpec{kind: tool.Patch, text: key(patchKeys)}
	case spec.path != "" && plain.Listed("view create str_replace insert", command):
		words = nameWords(command) // one editing tool, whose "command" is its verb
	case input.has(commandKeys...) && named("powershell pwsh"):
		return toolSpec{kind: tool.PowerShell, path: key(folderKeys), text: key(commandKeys)}
	case input.has(commandKeys...):
		return toolSpec{kind: tool.Shell, path: key(folderKeys), text: key(commandKeys)}
	case named("grep rg") && input.has(patternKeys...):
		return toolSpec{kind: tool.Search, path: spec.path, text: key(patternKeys)}
	case spec.path == "":
		return toolSpec{}
	}

	if input.has(editKeys...) {
		return toolSpec{kind: tool.Edit, path: spec.path, text: key(editKeys)}
	}
	if spec.text != "" {
		spec.kind = tool.Write
	}
	for _, verb := range verbs {
		if named(verb.words) {
			spec.kind = verb.kind
			break
		}
	}
	if spec.kind == tool.Write && spec.text == "" {
		return toolSpec{} // such as one that creates a folder
	}
	return spec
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
