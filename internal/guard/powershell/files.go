package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

func (e *evaluator) home(w shell.Word) shell.Word {
	if w.Text == "~" || strings.HasPrefix(w.Text, "~/") || strings.HasPrefix(w.Text, `~\`) {
		w.Text = e.getenv("home").Text + w.Text[1:]
	}
	return w
}

// paths returns the files that vs name. Env:, HKCU: and such drives hold none.
func (e *evaluator) paths(vs values, wild bool) (paths []shell.Word) {
	for _, v := range vs.items(shell.Thorough) {
		drive, _, hasColon := strings.Cut(v.Text, ":")
		onProvider := hasColon && len(drive) > 1 && plain.NameLength(drive) == len(drive)
		if !onProvider {
			paths = append(paths, e.expand([]shell.Word{e.home(v.Word)}, wild && !v.isFile)...)
		}
	}
	return paths
}

// write replaces files or adds to them. Writing back what was read is an edit.
func (e *evaluator) write(files []shell.Word, data values, add bool) {
	for _, file := range files {
		if !add && len(data) > 0 && slices.Contains(e.read, e.abs(file.Text)) {
			e.posix("ed", file)
		} else if !strings.EqualFold(file.Text, "nul") {
			e.Host.Write(e.dir, file, data.stream(), add)
		}
	}
}

func (e *evaluator) content(files []shell.Word) values {
	const remembered = 64
	for _, file := range files {
		e.read = append(e.read[max(len(e.read)-remembered, 0):], e.abs(file.Text))
	}
	return output(e.posix("cat", files...))
}

// files returns the paths that are given or, failing that, piped in.
func (u *use) files() []shell.Word {
	given := append(u.paths(u.bound["path"], true), u.paths(u.bound["literalpath"], false)...)
	if len(given) == 0 {
		return u.paths(u.in, true)
	}
	return given
}

// subjects returns the files, narrowed by -Filter, -Include and -Exclude.
func (u *use) subjects() []shell.Word {
	files := append(u.files(), u.paths(u.bound[leftOver], true)...)
	tests := u.nameTests()
	if len(tests) == 0 || len(files) == 0 {
		return files
	}
	if !u.has("recurse") || len(u.given("filter include")) == 0 {
		tests = append(tests, "-maxdepth", "0")
	}
	return output(u.find(files, tests...)).words(shell.Thorough)
}

// nameTests returns find's tests for -Filter, -Include and -Exclude.
func (u *use) nameTests() (tests []string) {
	for _, parameter := range [...]string{"filter", "include", "exclude"} {
		patterns := u.bound[parameter].words(shell.Quick)
		if len(patterns) > 0 && parameter == "exclude" {
			tests = append(tests, "!")
		}
		opener := "("
		for _, w := range patterns {
			tests = append(tests, opener, "-iname", w.Text)
			opener = "-o"
		}
		if len(patterns) > 0 {
			tests = append(tests, ")")
		}
	}
	return tests
}

// store reads Set-Content and the other cmdlets that write what they are given.
func (u *use) store(add bool) {
	if !u.has("noclobber") {
		data := slices.Concat(u.in, u.given("value inputobject"))
		u.write(u.paths(u.given("path filepath literalpath"), true), data, add)
	}
}

// list reads Get-ChildItem or, without children, Get-Item.
func (u *use) list(children bool) values {
	given := u.given("path literalpath")
	pattern := slashed(given.word("").Text)
	if name, ok := strings.CutPrefix(strings.ToLower(pattern), "env:"); ok {
		return u.listEnvironment(strings.Trim(name, "/"))
	}
	roots := u.files()
	tests := u.nameTests()
	recurse := children && (u.has("recurse") || u.has("depth"))
	switch {
	case len(given) == 0 && !u.piped:
		roots = shell.Words(".")
	case len(roots) == 0:
		return nil
	case recurse && len(given) == 1 && isWild(path.Base(pattern)): // the last part is sought at every depth
		roots = u.paths(text(path.Dir(pattern)), true)
		tests = append(tests, "-iname", path.Base(pattern))
	case children && len(tests) == 0 && u.unlistable(roots[0]):
		all := path.Join(roots[0].Text, "*")
		return values{{Word: shell.Word{Text: all, Glob: all}}}
	case roots[0].Glob != "" || roots[0].Known() && u.Host.Stat(u.dir, roots[0].Text) == shell.File:
		children = false
	}
	if u.has("file") || u.has("directory") {
		tests = append(tests, "-type", option(u.has("file"), "f")+option(u.has("directory"), "d"))
	}
	depth := "-maxdepth 0"
	if children {
		depth = "-mindepth 1" + option(!recurse, " -maxdepth 1") + option(!u.has("force"), " -name .git -prune -o")
	}
	found := u.find(roots, slices.Concat(strings.Fields(depth), tests, []string{"-print"})...)
	return values{{lines: &found, isFile: true}}
}

func (u *use) listEnvironment(name string) values {
	if name == "" || isWild(name) {
		return output(u.env.Dump())
	}
	return u.variable("env:" + name)
}

// unlistable reports a whole drive, which is too much to list, or a folder that is
// missing here and may be there on Windows.
func (u *use) unlistable(root shell.Word) bool {
	return shell.HasDrive(root.Text) && (len(root.Text) <= len("C:/") || u.exists(root) != shell.Success)
}

func (u *use) transfer(program string) {
	to := append(u.paths(u.bound["destination"], false), shell.Word{Text: "."})[0]
	if given := u.bound["path"]; u.piped && len(given) > 0 { // the only argument is the destination
		to = append(u.paths(given, false), to)[0]
		delete(u.bound, "path")
	}
	if files := u.subjects(); len(files) > 0 {
		u.posix(program, append(files, to)...)
	}
}

func (u *use) unzip() {
	for _, archive := range u.files() {
		// With no destination, it makes a folder of the archive's name.
		own := archive.With(strings.TrimSuffix(path.Base(archive.Text), path.Ext(archive.Text)))
		to := append(u.paths(u.bound["destinationpath"], false), own)[0]
		args := shell.Words("unzip", choose(u.has("force"), "-o", "-n"), "-d")
		u.run(shell.Stream{}, append(args, to, archive)...)
	}
}

func (u *use) zip() {
	if archive := u.paths(u.bound["destinationpath"], false); len(archive) == 1 {
		u.posix("zip -r", append(archive, u.files()...)...)
	}
}

func (u *use) create(folder bool) values {
	files := u.paths(u.bound["path"], false)
	if _, named := u.bound["name"]; named {
		files = u.paths(values{{Word: u.given("path name").word("/")}}, false)
	}
	switch kind := strings.ToLower(u.given("itemtype type").word("").Text); {
	case folder || strings.HasPrefix(kind, "d"):
		u.posix("mkdir -p", files...)
	case kind == "symboliclink" || kind == "junction":
		u.posix("ln -s", append(u.paths(u.given("target value"), false), files...)...)
	default: // without -Force it leaves an existing file alone
		spared := func(w shell.Word) bool { return !u.has("force") && u.exists(w) == shell.Success }
		u.write(slices.DeleteFunc(slices.Clone(files), spared), slices.Concat(u.in, u.bound["value"]), false)
	}
	return values{{Word: concat(files, " "), isFile: true}}
}

func (u *use) relocate(cmdlet string) {
	switch cmdlet {
	case "pop-location":
		u.pop()
	case "push-location":
		u.push()
	}
	to := u.files()
	if len(to) != 1 {
		return
	}
	u.chdir(to[0])
	preference, _ := u.vars.Get("erroractionpreference")
	onError := slices.Concat(u.given("erroraction ea"), preference).word(" ")
	if u.status == shell.Failure && strings.HasPrefix(strings.ToLower(onError.Text), "stop") {
		u.leave(shell.Throw)
	}
}

func (u *use) search() values {
	grep := "grep" +
		option(!u.has("casesensitive"), " -i") +
		option(u.has("quiet"), " -q") +
		option(u.has("notmatch"), " -v") +
		choose(u.has("simplematch"), " -F", " -E")
	args := shell.Words(strings.Fields(grep)...)
	for _, pattern := range u.bound["pattern"].words(shell.Quick) {
		args = append(args, shell.Word{Text: "-e"}, pattern)
	}
	if len(u.in) > 0 && !u.in[0].isFile {
		return output(u.run(u.in.stream(), args...))
	}
	return output(u.run(shell.Stream{}, slices.Concat(args, shell.Words("--"), u.files())...))
}
