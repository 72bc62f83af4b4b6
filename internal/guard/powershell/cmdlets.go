package powershell

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// action is what a cmdlet does.
type action uint8

const (
	passOn action = iota
	discard
	breakLoop
	continueLoop
	count
	echo
	show
	removeItem
	listItems
	getItem
	getContent
	setContent
	addContent
	clearContent
	teeObject
	copyItem
	moveItem
	renameItem
	expandArchive
	compressArchive
	newItem
	newFolder
	newTemp
	newName
	setLocation
	pushLocation
	popLocation
	getLocation
	testPath
	joinPath
	splitPath
	selectString
	selectObject
	whereObject
	forEachObject
	webRequest
	invokeExpression
	startProcess
)

// cmdlet is a row of the table. Every name in it is in lower case.
type cmdlet struct {
	names      string // with its aliases
	does       action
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
	{"remove-item ri rm rmdir rd del erase", removeItem, 1, "path" + selecting, "recurse force"},
	{
		"get-childitem gci ls dir", listItems, 2,
		"path filter depth attributes" + selecting, "recurse file directory force name hidden",
	},
	{"get-item gi resolve-path rvpa convert-path", getItem, 1, "path" + selecting, ""},
	{
		"get-content gc cat type import-csv", getContent, 1,
		"path totalcount head first tail last readcount delimiter" + selecting, "raw wait",
	},
	{"set-content out-file export-csv export-clixml", setContent, 2, writing, "append noclobber nonewline"},
	{"add-content ac", addContent, 2, writing, "nonewline"},
	{"clear-content clc", clearContent, 1, "path" + selecting, ""},
	{"tee-object tee", teeObject, 1, writing + " variable", "append"},
	{"copy-item cpi cp copy", copyItem, 2, "path destination" + selecting, "recurse force"},
	{"move-item mi mv move", moveItem, 2, "path destination" + selecting, "force"},
	{"rename-item rni ren", renameItem, 2, "path newname literalpath", ""},
	{"expand-archive", expandArchive, 2, "path destinationpath literalpath", ""},
	{"compress-archive", compressArchive, 2, "path destinationpath literalpath compressionlevel", "update"},
	{"new-item ni", newItem, 1, "path name itemtype type value target", ""},
	{"mkdir md", newFolder, 1, "path name", ""},
	{"new-temporaryfile", newTemp, 0, "", ""},
	{"new-guid get-random", newName, 0, "", ""},
	{"set-location sl cd chdir", setLocation, 1, "path literalpath", ""},
	{"push-location pushd", pushLocation, 1, "path literalpath", ""},
	{"pop-location popd", popLocation, 0, "", ""},
	{"get-location gl pwd", getLocation, 0, "", ""},
	{"test-path", testPath, 1, "path pathtype" + selecting, ""},
	{"join-path", joinPath, 2, "path childpath", "resolve"},
	{"split-path", splitPath, 1, "path literalpath", "parent leaf"},
	{
		"select-string sls", selectString, 2,
		"pattern path context" + selecting, "quiet simplematch notmatch casesensitive",
	},
	{"select-object select", selectObject, 1, "property expandproperty first last skip", "unique"},
	{
		"where-object where ?", whereObject, 1,
		"property filterscript eq ne like notlike match notmatch in notin gt lt ge le", "",
	},
	{"foreach-object foreach %", forEachObject, 1, "process parallel membername begin end throttlelimit", ""},
	{
		"invoke-webrequest iwr invoke-restmethod irm", webRequest, 1,
		"uri outfile infile body form method headers contenttype timeoutsec", "usebasicparsing",
	},
	{"invoke-expression iex", invokeExpression, 1, "command", ""},
	{
		"start-process saps start", startProcess, 2,
		"filepath argumentlist args workingdirectory verb windowstyle redirectstandardoutput redirectstandarderror", "",
	},
	{"write-output write echo", echo, 0, "inputobject", ""},
	{
		"write-host out-host write-warning write-error write-information", show, 0,
		"object message foregroundcolor backgroundcolor separator", "nonewline",
	},
	{
		"sort-object sort get-unique out-string format-table ft format-list fl format-wide more", passOn, 0,
		"", "",
	},
	{"measure-object measure get-filehash new-object", count, 0, "", ""},
	{
		"out-null start-sleep sleep write-verbose write-debug write-progress set-strictmode set-item clear-host cls", discard, 0,
		"", "",
	},
	{"break", breakLoop, 0, "", ""},
	{"continue", continueLoop, 0, "", ""},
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
	switch row.does {
	case passOn:
		return u.in
	case breakLoop:
		e.leave(shell.Break)
	case continueLoop:
		e.leave(shell.Continue)
	case count:
		return text(shell.Hole)
	case echo:
		return slices.Concat(u.in, u.given("inputobject ..."))
	case show:
		e.shown.Add(slices.Concat(u.in, u.given("object message ...")).stream())
	case removeItem:
		unlisted := len(u.in) > 0 && u.in[0].Glob != "" // it stands for all that a drive's folder holds
		e.posix("rm"+option(u.has("recurse") || unlisted, " -r"), u.subjects()...)
	case listItems, getItem:
		return u.list(row.does == listItems)
	case getContent:
		return e.content(u.subjects())
	case setContent, addContent, teeObject:
		u.store(row.does == addContent || u.has("append"))
		if row.does == teeObject {
			return u.in
		}
	case clearContent:
		e.write(u.subjects(), nil, false)
	case copyItem:
		u.transfer("cp" + option(u.has("recurse"), " -r"))
	case moveItem:
		u.transfer("mv" + option(!u.has("force"), " -n"))
	case renameItem:
		e.rename(u.files(), u.bound["newname"].word(""))
	case expandArchive:
		u.unzip()
	case compressArchive:
		u.zip()
	case newItem, newFolder:
		return u.create(row.does == newFolder)
	case newTemp:
		return output(e.run(shell.Stream{}, shell.Words("mktemp")...))
	case newName:
		return text(randomName)
	case setLocation, pushLocation, popLocation:
		u.relocate(row.does)
	case getLocation:
		return text(e.dir)
	case testPath:
		if files := e.paths(u.given("path literalpath"), false); len(files) == 1 {
			return boolean(e.exists(files[0]))
		}
		return boolean(shell.Either)
	case joinPath:
		return values{{Word: slices.Concat(u.in, u.given("path childpath ...")).word("/")}}
	case splitPath:
		return property(slices.Concat(u.in, u.given("path literalpath")), choose(u.has("leaf"), "name", "parent"))
	case selectString:
		return u.search()
	case selectObject:
		return u.pick()
	case whereObject:
		return u.where()
	case forEachObject:
		return e.forEach(u.in, u.given("begin process parallel membername ... end"))
	case webRequest:
		return u.request()
	case invokeExpression:
		block := e.compile(slices.Concat(u.in, u.bound["command"]).word("\n"))
		return e.capture(e.statements(block.kids))
	case startProcess:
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
