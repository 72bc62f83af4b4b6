package inline

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/shell"
)

// function is a row of well-known functions that do the same. A name is
// "module.function", "function" alone, or ".function" for any module or none.
type function struct {
	names string
	verb  Verb
	does  func(*call) value
}

// call is one use of a function.
type call struct {
	*reader
	verb Verb
	args []value
}

var functions = [...][]function{
	Python: {
		{"os.remove os.unlink", Delete, first},
		{".rmtree .remove_tree .send2trash", DeleteTree, first},
		{"os.truncate", Replace, first},
		{"os.rename os.replace shutil.move", Move, transfer},
		{"shutil.copy shutil.copy2 shutil.copyfile", Copy, transfer},
		{"os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen subprocess.getoutput", Shell, run},
		{"exec eval", Eval, evaluate},
		{"print .pprint stdout.write stderr.write", Show, output},
		{"requests.post requests.put httpx.post httpx.put requests.get httpx.get .urlopen", Send, request},
		{"open io.open codecs.open", 0, open},
		{".dotenv_values", 0, dotenv},
		{".Path .PurePath path.join", 0, joinAll},
		{"str repr dict list compile os.fspath path.abspath path.realpath path.normpath json.load json.loads json.dumps .safe_load .b64encode", 0, same},
		{"path.expanduser path.expandvars", 0, expand},
		{"path.dirname", 0, parent},
		{"Path.home", 0, home},
		{"Path.cwd os.getcwd", 0, cwd},
		{"os.chdir", 0, chdir},
		{"os.getenv environ.get", 0, getenv},
		{"stdin.read input", 0, input},
		{"__import__", 0, module},
		{"shlex.split", 0, same},
	},
	Node: {
		{".unlinkSync fs.unlink promises.unlink unlink", Delete, first},
		{".rmSync .rmdirSync fs.rm fs.rmdir promises.rm promises.rmdir rm Deno.remove .removeSync fs.remove", Delete, removeNode},
		{"rimraf rimraf.sync .rimrafSync .emptyDirSync", DeleteTree, first},
		{".writeFileSync .writeFile .truncateSync .createWriteStream .writeTextFile .writeTextFileSync Bun.write", Replace, first},
		{".appendFileSync .appendFile", Append, first},
		{".renameSync fs.rename promises.rename", Move, transfer},
		{".copyFileSync .copyFile .cpSync", Copy, transfer},
		{".execSync child_process.exec exec .spawnSync .spawn .execFileSync .execFile", Shell, run},
		{"eval Function .runInThisContext .runInNewContext", Eval, evaluate},
		{"console.log console.error console.info console.dir stdout.write", Show, output},
		{"fetch axios.get axios.post", Send, request},
		{".readFileSync .readFile .readTextFile .readTextFileSync Bun.file", 0, readFile},
		{"path.join path.resolve join resolve", 0, joinAll},
		{"String JSON.parse JSON.stringify", 0, same},
		{"path.dirname", 0, parent},
		{".homedir", 0, home},
		{"process.cwd", 0, cwd},
		{"process.chdir", 0, chdir},
		{"require import", 0, module},
	},
	Ruby: {
		{"File.delete File.unlink FileUtils.rm FileUtils.rm_f FileUtils.remove_file", Delete, every},
		{".rm_rf .rm_r .rmtree .remove_dir .remove_entry .remove_entry_secure", DeleteTree, first},
		{"File.write IO.write File.binwrite File.truncate", Replace, first},
		{"File.rename FileUtils.mv FileUtils.move", Move, transfer},
		{"FileUtils.cp FileUtils.copy", Copy, transfer},
		{"system exec spawn Kernel.system IO.popen Open3.capture2 Open3.capture3", Shell, run},
		{"eval instance_eval", Eval, evaluate},
		{"puts print p pp", Show, output},
		{"HTTP.get HTTP.post URI.open", Send, request},
		{"File.open File.new open", 0, open},
		{"File.read IO.read File.readlines File.foreach", 0, readFile},
		{"File.join Pathname Pathname.new", 0, joinAll},
		{"File.expand_path", 0, expand},
		{"Dir.home", 0, home},
		{"Dir.pwd", 0, cwd},
		{"Dir.chdir FileUtils.cd", 0, chdir},
		{"ENV.fetch", 0, getenv},
		{"STDIN.read $stdin.read ARGF.read", 0, input},
	},
	Perl: {
		{"unlink", Delete, every},
		{".rmtree .remove_tree", DeleteTree, every},
		{"truncate .write_file", Replace, first},
		{"rename move", Move, transfer},
		{"copy", Copy, transfer},
		{"system exec", Shell, run},
		{"eval", Eval, evaluate},
		{"print say", Show, output},
		{"get Simple.get", Send, request},
		{"open", 0, openHandle},
		{".read_file", 0, readFile},
		{"glob", 0, expand},
		{"chdir", 0, chdir},
	},
}

// lookup returns the row of the function with a dotted name, or nil.
func lookup(lang Lang, dotted string) *function {
	i := strings.LastIndexByte(dotted, '.')
	last, qualified := dotted[i+1:], dotted[strings.LastIndexByte(dotted[:max(i, 0)], '.')+1:]
	for i := range functions[lang] {
		if f := &functions[lang][i]; strings.Contains(f.names, last) && (listed(f.names, qualified) || listed(f.names, "."+last)) {
			return f
		}
	}
	return nil
}

func (r *reader) call(dotted string, args []value) value {
	if f := lookup(r.lang, dotted); f != nil {
		return f.does(&call{r, f.verb, args})
	}
	return value{}
}

// member reads an attribute of v or a call of one of its methods.
func (r *reader) member(v value, member string) value {
	if v.kind == name {
		if v.text == "process.env" {
			return text(r.env.Get(member).Text)
		} else if len(v.text) > maxItems {
			return value{}
		}
		return value{kind: name, text: v.text + "." + member}
	}
	c := call{reader: r, args: []value{v}}
	if v.kind == list && listed("forEach each map", member) {
		return r.loop(v)
	} else if r.accept("(") {
		c.args = append(c.args, r.items(")")...)
	}
	switch {
	case v.kind >= content:
		if member == "then" && c.arg(1).kind == name {
			return r.call(c.arg(1).text, c.args[:1])
		} else if listed("read readlines splitlines strip rstrip trim chomp decode toString text content body data then items values", member) {
			return v
		}
	case v.kind == unknown: // the likes of (await import("fs")).rmSync, and a module under another name
		return r.call("?."+member, c.args[1:])
	case listed("resolve absolute as_posix to_s toString", member), member == "split" && len(c.args) == 1:
		return v
	case member == "expanduser":
		return expand(&c)
	case member == "parent":
		return parent(&c)
	case member == "joinpath":
		return joinAll(&c)
	case member == "open":
		return open(&c)
	case listed("read_text read_bytes read", member):
		return readFile(&c)
	case member == "unlink":
		r.act(Delete, v)
	case member == "rmtree":
		r.act(DeleteTree, v)
	case listed("write_text write_bytes", member):
		r.act(Replace, v)
	case member == "rename":
		c.verb = Move
		return transfer(&c)
	}
	return value{}
}

// loop reads the block of ["a", "b"].forEach(x => …) or .each { |x| … }.
func (r *reader) loop(over value) value {
	called := r.accept("(")
	for r.accept("(") || r.accept("{") || r.accept("do") || r.accept("|") {
	}
	if r.tok.kind == word && (r.next.is("=>") || r.next.is("|") || r.next.is(")")) {
		r.vars[r.advance().text] = element(over)
		r.accept(")")
	}
	if called {
		r.items(")")
	}
	return value{}
}

func (r *reader) index(v value, keys []value) value {
	if v.kind == name && len(keys) == 1 && listed("os.environ process.env ENV $ENV", v.text) {
		return text(r.env.Get(keys[0].text).Text)
	}
	return value{}
}

// act records an action on each known path in v.
func (r *reader) act(verb Verb, v value) {
	for _, target := range append(slices.Clip(v.items), v) {
		if target.key == "" && target.text != "" && (target.kind == content) == (verb == Show || verb == Send) && (target.kind == literal || target.kind == content) {
			r.add(Action{Verb: verb, Path: target.text})
		}
	}
}

// add records an action, unless the folder that it depends on is unknown.
func (r *reader) add(a Action) {
	if shell.IsAbs(a.Path) && a.To == "" {
		r.actions = append(r.actions, a)
	} else if a.Dir = r.dir; a.Dir != shell.Hole {
		r.actions = append(r.actions, a)
	}
}

// arg returns the i-th argument.
func (c *call) arg(i int) (v value) {
	if i < len(c.args) {
		v = c.args[i]
	}
	v.key = ""
	return v
}

// option returns a keyword argument, or a field of an object that is an argument.
func (c *call) option(keys string) (value, bool) {
	for _, arg := range c.args {
		for _, v := range append(slices.Clip(arg.items), arg) {
			if listed(keys, v.key) {
				return v, true
			}
		}
	}
	return value{}, false
}

func first(c *call) value {
	if flag, _ := c.option("flag flags mode"); c.verb == Replace && strings.HasPrefix(flag.text, "a") {
		c.verb = Append
	}
	c.act(c.verb, c.arg(0))
	return value{}
}

func every(c *call) value {
	for _, v := range c.args {
		c.act(c.verb, v)
	}
	return value{}
}

func removeNode(c *call) value {
	if v, ok := c.option("recursive"); ok && v.text != "false" {
		c.verb = DeleteTree
	}
	return first(c)
}

func transfer(c *call) value {
	if from, to := c.arg(0), c.arg(1); from.kind == literal && to.kind == literal {
		c.add(Action{Verb: c.verb, Path: from.text, To: to.text})
	}
	return value{}
}

func output(c *call) value {
	if _, redirected := c.option("file"); !redirected {
		every(c)
	}
	return value{}
}

func request(c *call) value {
	for _, arg := range c.args {
		for _, v := range append(slices.Clip(arg.items), arg) {
			c.act(Send, value{kind: v.kind, text: v.text})
		}
	}
	return value{kind: download}
}

// run reads a call that takes a command line, or a program and its arguments.
func run(c *call) value {
	defer func(dir string) { c.dir = dir }(c.dir)
	if dir, ok := c.option("cwd chdir"); ok {
		chdir(&call{reader: c.reader, args: []value{dir}})
	}
	var argv []value
	for i, arg := range c.args {
		switch {
		case arg.key != "" && i > 0, len(arg.items) > 0 && arg.items[0].key != "":
		case arg.kind == list:
			argv = append(argv, arg.items...)
		case i == 0 || c.lang >= Ruby:
			argv = append(argv, arg)
		}
	}
	if len(argv) == 1 {
		c.args = argv
		return evaluate(c)
	}
	a := Action{Verb: Exec}
	for _, v := range argv {
		if v.kind != literal {
			return value{}
		}
		a.Args = append(a.Args, v.text)
	}
	if len(a.Args) > 0 {
		c.add(a)
	}
	return value{}
}

func evaluate(c *call) value {
	switch code := c.arg(0); code.kind {
	case literal:
		c.add(Action{Verb: c.verb, Code: shell.Word{Text: code.text}})
	case content:
		c.add(Action{Verb: c.verb, Path: code.text})
	case download:
		c.add(Action{Verb: c.verb, Code: shell.Word{Text: shell.Hole, Taint: shell.Taint{Downloaded: true}}})
	}
	return value{}
}

func open(c *call) value {
	mode, ok := c.option("mode")
	if !ok && len(c.args) > 1 && c.args[1].key == "" {
		mode = c.args[1]
	}
	switch {
	case strings.HasPrefix(mode.text, "w") && mode.kind == literal:
		c.act(Replace, c.arg(0))
	case strings.HasPrefix(mode.text, "a") && mode.kind == literal:
		c.act(Append, c.arg(0))
	case strings.Contains(mode.text, "+"):
		c.act(Edit, c.arg(0))
	default:
		return readFile(c)
	}
	return value{}
}

// openHandle reads Perl's open, whose mode may be part of the name.
func openHandle(c *call) value {
	spec := c.arg(1)
	if len(c.args) > 2 {
		mode, _, _ := strings.Cut(spec.text, ":")
		spec = concat(text(mode), c.arg(2))
	}
	file := strings.TrimLeft(spec.text, "<>+ ")
	mode := strings.NewReplacer(">>", "a", ">", "w", "<", "r").Replace(spec.text[:len(spec.text)-len(file)])
	handle := c.arg(0)
	if spec.kind == literal && handle.kind == name {
		c.args = []value{text(file), text(mode)}
		c.vars[handle.text] = open(c)
	}
	return value{}
}

func readFile(c *call) value {
	file := c.arg(0)
	if listed("0 /dev/stdin process.stdin.fd", file.text) {
		return input(c)
	}
	for _, v := range append(slices.Clip(file.items), file) {
		c.read[path.Clean(v.text)] = true
	}
	if file.kind != literal {
		return value{}
	}
	return value{kind: content, text: file.text}
}

func dotenv(c *call) value {
	c.args = append(c.args, text(".env"))
	return readFile(c)
}

func joinAll(c *call) value {
	if len(c.args) == 0 {
		return cwd(c)
	}
	v := c.arg(0)
	for _, part := range c.args[1:] {
		if c.lang != Python { // there, an absolute part does not start over
			part.text = strings.TrimLeft(part.text, "/")
		}
		v = join(v, part)
	}
	return v
}

func expand(c *call) value {
	v := c.arg(0)
	if c.lang == Perl && strings.ContainsAny(v.text, "*?[ ") || c.lang == Ruby && len(c.args) > 1 {
		return value{}
	}
	if first, _, _ := strings.Cut(v.text, "/"); v.kind == literal && listed("~ $HOME ${HOME}", first) {
		return concat(home(c), text(v.text[len(first):]))
	}
	return v
}

func parent(c *call) value {
	if v := c.arg(0); v.kind != literal || listed(". ..", path.Base(v.text)) {
		return join(v, text(".."))
	}
	return text(path.Dir(c.arg(0).text))
}

func chdir(c *call) value {
	to := c.arg(0)
	if c.dir != "" && !shell.IsAbs(to.text) {
		to = join(text(c.dir), to)
	}
	if c.dir = to.text; to.kind != literal {
		c.dir = shell.Hole
	}
	return value{}
}

func module(c *call) value {
	return value{kind: name, text: path.Base(strings.TrimPrefix(c.arg(0).text, "node:"))}
}

func same(c *call) value { return c.arg(0) }

func home(c *call) value { return text(c.env.Get("HOME").Text) }

func cwd(*call) value { return text(".") }

func getenv(c *call) value { return text(c.env.Get(c.arg(0).text).Text) }

func input(*call) value { return value{kind: content, text: Stdin} }
