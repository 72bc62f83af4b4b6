package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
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
		if drive, _, ok := strings.Cut(v.Text, ":"); !ok || len(drive) < 2 || nameLength(drive) < len(drive) {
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
			e.host.Write(e.Dir, file, data.stream(), add)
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
	files, tests := append(u.files(), u.paths(u.bound[leftOver], true)...), u.nameTests()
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
			tests, opener = append(tests, opener, "-iname", w.Text), "-o"
		}
		if len(patterns) > 0 {
			tests = append(tests, ")")
		}
	}
	return tests
}

func (u *use) list(children bool) values {
	given := u.given("path literalpath")
	if name, ok := strings.CutPrefix(strings.ToLower(given.word("").Text), "env:"); ok {
		if name = strings.Trim(name, `/\`); name != "" && !isWild(name) {
			return u.variable("env:" + name)
		}
		return output(u.Env.Dump())
	}
	roots, recurse := u.files(), children && (u.has("recurse") || u.has("depth"))
	tests := u.nameTests()
	switch pattern := slashed(given.word("").Text); {
	case len(given) == 0 && !u.piped:
		roots = shell.Words(".")
	case len(roots) == 0:
		return nil
	case recurse && len(given) == 1 && isWild(path.Base(pattern)): // the last part is sought at every depth
		roots, tests = u.paths(text(path.Dir(pattern)), true), append(tests, "-iname", path.Base(pattern))
	case children && len(tests) == 0 && shell.HasDrive(roots[0].Text) && (len(roots[0].Text) <= len("C:/") || u.exists(roots[0]) != shell.Success):
		// A whole drive is too much to list, and a folder that is missing here may be there on Windows.
		all := path.Join(roots[0].Text, "*")
		return values{{Word: shell.Word{Text: all, Glob: all}}}
	case roots[0].Glob != "" || roots[0].Known() && u.host.Stat(u.Dir, roots[0].Text) == shell.File:
		children = false
	}
	if u.has("file") || u.has("directory") {
		tests = append(tests, "-type", option(u.has("file"), "f")+option(u.has("directory"), "d"))
	}
	depth := []string{"-maxdepth", "0"}
	if children {
		if depth = []string{"-mindepth", "1"}; !recurse {
			depth = append(depth, "-maxdepth", "1")
		}
		if !u.has("force") {
			depth = append(depth, "-name", ".git", "-prune", "-o")
		}
	}
	found := u.find(roots, slices.Concat(depth, tests, []string{"-print"})...)
	return values{{lines: &found, isFile: true}}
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
		absent := slices.DeleteFunc(slices.Clone(files), func(w shell.Word) bool { return !u.has("force") && u.exists(w) == shell.Success })
		u.write(absent, slices.Concat(u.in, u.bound["value"]), false)
	}
	return values{{Word: concat(files, " "), isFile: true}}
}

func (u *use) relocate(does action) {
	if last := len(u.pushed) - 1; does == popLocation && last >= 0 {
		u.Dir, u.pushed = u.pushed[last], u.pushed[:last]
	} else if does == pushLocation {
		u.pushed = append(u.pushed, u.Dir)
	}
	if to := u.files(); len(to) == 1 {
		u.chdir(to[0])
		onError := slices.Concat(u.given("erroraction ea"), u.vars["erroractionpreference"]).word(" ")
		u.stopped = u.status == shell.Failure && u.unsure == 0 && strings.HasPrefix(strings.ToLower(onError.Text), "stop")
	}
}

func (u *use) search() values {
	args := shell.Words(strings.Fields("grep" + option(!u.has("casesensitive"), " -i") + option(u.has("quiet"), " -q") +
		option(u.has("notmatch"), " -v") + either(u.has("simplematch"), " -F", " -E"))...)
	for _, pattern := range u.bound["pattern"].words(shell.Quick) {
		args = append(args, shell.Word{Text: "-e"}, pattern)
	}
	if len(u.in) > 0 && !u.in[0].isFile {
		return output(u.run(u.in.stream(), args...))
	}
	return output(u.run(shell.Stream{}, slices.Concat(args, shell.Words("--"), u.files())...))
}
