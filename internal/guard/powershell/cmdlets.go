package powershell

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// cmdlet is a row of the table. Every name in it is in lower case.
type cmdlet struct {
	names      string // its own, and then its aliases and the cmdlets that do the same
	positional int    // how many of the first values may go without a name
	values     string // the parameters that take a value
	switches   string
}

const (
	selecting = " literalpath filter include exclude"
	writing   = "path value filepath inputobject literalpath width delimiter"

	// randomName stands for a GUID or the like: not known, but neither empty nor in use.
	randomName = "3f2c9e71"
)

var cmdlets = [...]cmdlet{
	{"remove-item ri rm rmdir rd del erase", 1, "path" + selecting, "recurse force"},
	{
		"get-childitem gci ls dir", 2,
		"path filter depth attributes" + selecting, "recurse file directory force name hidden",
	},
	{"get-item gi resolve-path rvpa convert-path", 1, "path" + selecting, ""},
	{
		"get-content gc cat type import-csv", 1,
		"path totalcount head first tail last readcount delimiter" + selecting, "raw wait",
	},
	{"set-content out-file export-csv export-clixml", 2, writing, "append noclobber nonewline"},
	{"add-content ac", 2, writing, "nonewline"},
	{"clear-content clc", 1, "path" + selecting, ""},
	{"tee-object tee", 1, writing + " variable", "append"},
	{"copy-item cpi cp copy", 2, "path destination" + selecting, "recurse force"},
	{"move-item mi mv move", 2, "path destination" + selecting, "force"},
	{"rename-item rni ren", 2, "path newname literalpath", ""},
	{"expand-archive", 2, "path destinationpath literalpath", ""},
	{"compress-archive", 2, "path destinationpath literalpath compressionlevel", "update"},
	{"new-item ni", 1, "path name itemtype type value target", ""},
	{"mkdir md", 1, "path name", ""},
	{"new-temporaryfile", 0, "", ""},
	{"new-guid get-random", 0, "", ""},
	{"set-location sl cd chdir", 1, "path literalpath", ""},
	{"push-location pushd", 1, "path literalpath", ""},
	{"pop-location popd", 0, "", ""},
	{"get-location gl pwd", 0, "", ""},
	{"test-path", 1, "path pathtype" + selecting, ""},
	{"join-path", 2, "path childpath", "resolve"},
	{"split-path", 1, "path literalpath", "parent leaf"},
	{
		"select-string sls", 2,
		"pattern path context" + selecting, "quiet simplematch notmatch casesensitive",
	},
	{"select-object select", 1, "property expandproperty first last skip", "unique"},
	{
		"where-object where ?", 1,
		"property filterscript eq ne like notlike match notmatch in notin gt lt ge le", "",
	},
	{"foreach-object foreach %", 1, "process parallel membername begin end throttlelimit", ""},
	{
		"invoke-webrequest iwr invoke-restmethod irm", 1,
		"uri outfile infile body form method headers contenttype timeoutsec", "usebasicparsing",
	},
	{"invoke-expression iex", 1, "command", ""},
	{
		"start-process saps start", 2,
		"filepath argumentlist args workingdirectory verb windowstyle redirectstandardoutput redirectstandarderror", "",
	},
	{"write-output write echo", 0, "inputobject", ""},
	{
		"write-host out-host write-warning write-error write-information", 0,
		"object message foregroundcolor backgroundcolor separator", "nonewline",
	},
	{
		"sort-object sort get-unique out-string format-table ft format-list fl format-wide more", 0,
		"", "",
	},
	{"measure-object measure get-filehash new-object", 0, "", ""},
	{
		"out-null start-sleep sleep write-verbose write-debug write-progress set-strictmode set-item clear-host cls", 0,
		"", "",
	},
	{"break", 0, "", ""},
	{"continue", 0, "", ""},
}

func findCmdlet(name string) *cmdlet {
	for i := range cmdlets {
		if plain.Listed(cmdlets[i].names, name) {
			return &cmdlets[i]
		}
	}
	return nil
}

// use is one call of a cmdlet.
type use struct {
	*evaluator
	bound
	in    values
	piped bool
}

// given returns the arguments of the named parameters.
func (u *use) given(names string) (vs values) {
	for name := range strings.FieldsSeq(names) {
		vs = append(vs, u.bound[name]...)
	}
	return vs
}

func (e *evaluator) cmdlet(row *cmdlet, u *use) values {
	switch name, _, _ := strings.Cut(row.names, " "); name {
	case "sort-object":
		return u.in
	case "break":
		e.leave(shell.Break)
	case "continue":
		e.leave(shell.Continue)
	case "measure-object":
		return text(shell.Hole)
	case "write-output":
		return slices.Concat(u.in, u.given("inputobject ..."))
	case "write-host":
		e.shown.Add(slices.Concat(u.in, u.given("object message ...")).stream())
	case "remove-item":
		unlisted := len(u.in) > 0 && u.in[0].Glob != "" // it stands for all that a drive's folder holds
		e.posix("rm"+option(u.has("recurse") || unlisted, " -r"), u.subjects()...)
	case "get-childitem", "get-item":
		return u.list(name == "get-childitem")
	case "get-content":
		return e.content(u.subjects())
	case "set-content", "add-content", "tee-object":
		u.store(name == "add-content" || u.has("append"))
		if name == "tee-object" {
			return u.in
		}
	case "clear-content":
		e.write(u.subjects(), nil, false)
	case "copy-item":
		u.transfer("cp" + option(u.has("recurse"), " -r"))
	case "move-item":
		u.transfer("mv" + option(!u.has("force"), " -n"))
	case "rename-item":
		e.rename(u.files(), u.bound["newname"].word(""))
	case "expand-archive":
		u.unzip()
	case "compress-archive":
		u.zip()
	case "new-item", "mkdir":
		return u.create(name == "mkdir")
	case "new-temporaryfile":
		return output(e.run(shell.Stream{}, shell.Words("mktemp")...))
	case "new-guid":
		return text(randomName)
	case "set-location", "push-location", "pop-location":
		u.relocate(name)
	case "get-location":
		return text(e.dir)
	case "test-path":
		if files := e.paths(u.given("path literalpath"), false); len(files) == 1 {
			return boolean(e.exists(files[0]))
		}
		return boolean(shell.Either)
	case "join-path":
		return values{{Word: slices.Concat(u.in, u.given("path childpath ...")).word("/")}}
	case "split-path":
		return property(slices.Concat(u.in, u.given("path literalpath")), choose(u.has("leaf"), "name", "parent"))
	case "select-string":
		return u.search()
	case "select-object":
		return u.pick()
	case "where-object":
		return u.where()
	case "foreach-object":
		return e.forEach(u.in, u.given("begin process parallel membername ... end"))
	case "invoke-webrequest":
		return u.request()
	case "invoke-expression":
		block := e.compile(slices.Concat(u.in, u.bound["command"]).word("\n"))
		return e.capture(e.statements(block.kids))
	case "start-process":
		u.start()
	}
	return nil
}

func choose(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func option(on bool, text string) string { return choose(on, text, "") }

func (u *use) request() values {
	args := append(shell.Words("curl"), u.bound["uri"].word(""))
	if method, ok := u.bound["method"]; ok {
		args = append(args, shell.Words("-X", strings.ToUpper(method.word("").Text))...)
	}
	for _, file := range u.paths(u.bound["infile"], false) {
		args = append(args, shell.Word{Text: "-T"}, file)
	}
	for _, file := range u.paths(u.bound["outfile"], false) {
		args = append(args, shell.Word{Text: "-o"}, file)
	}
	if body := slices.Concat(u.in, u.given("body form")); len(body) > 0 {
		args = append(args, shell.Word{Text: "--data-raw"}, body.word("\n"))
	}
	return output(u.run(shell.Stream{}, args...))
}

// start reads Start-Process, which joins its arguments into one line.
func (u *use) start() {
	defer func(dir string) { u.dir = dir }(u.dir)
	for _, dir := range u.paths(u.bound["workingdirectory"], false) {
		u.chdir(dir)
	}
	line := u.given("argumentlist args").word(" ")
	args := []shell.Word{nativePath(u.bound["filepath"].word(""))}
	for _, word := range splitWords(line.Text) {
		args = append(args, nativePath(line.With(word)))
	}
	out := output(u.run(shell.Stream{}, args...))
	u.write(u.paths(u.bound["redirectstandardoutput"], false), out, false)
	u.write(u.paths(u.bound["redirectstandarderror"], false), nil, false)
}
