package inline

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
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
		{"unlink rm", Delete, removeNode}, // R's and Julia's
		{"os.system os.execute os.popen subprocess.Popen subprocess.getoutput", Shell, run},
		{"subprocess.run subprocess.call subprocess.check_call subprocess.check_output", Shell, run},
		{"exec eval", Eval, evaluate},
		{"print .pprint stdout.write stderr.write", Show, output},
		{"requests.post requests.put httpx.post httpx.put requests.get httpx.get .urlopen", Send, request},
		{"open io.open codecs.open", 0, open},
		{".dotenv_values", 0, dotenv},
		{".Path .PurePath path.join", 0, joinAll},
		{"str repr dict list compile os.fspath path.abspath path.realpath path.normpath", 0, same},
		{"json.load json.loads json.dumps .safe_load .b64encode", 0, same},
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
		{".rmSync .rmdirSync fs.rm fs.rmdir promises.rm promises.rmdir rm", Delete, removeNode},
		{"Deno.remove .removeSync fs.remove", Delete, removeNode},
		{"rimraf rimraf.sync .rimrafSync .emptyDirSync", DeleteTree, first},
		{".writeFileSync .writeFile .truncateSync .createWriteStream", Replace, first},
		{".writeTextFile .writeTextFileSync Bun.write", Replace, first},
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
	last := dotted[i+1:]
	qualified := dotted[strings.LastIndexByte(dotted[:max(i, 0)], '.')+1:]
	for i := range functions[lang] {
		f := &functions[lang][i]
		if !strings.Contains(f.names, last) { // which is quicker to rule out
			continue
		}
		if plain.Listed(f.names, qualified) || plain.Listed(f.names, "."+last) {
			return f
		}
	}
	return nil
}

func (r *reader) call(dotted string, args []value) value {
	defer r.noteText(dotted, args)
	if f := lookup(r.lang, dotted); f != nil {
		return f.does(&call{r, f.verb, args})
	}
	return r.method(strings.Split(dotted, "."), args)
}

// keepsContent are the members by which a file's or a download's content is still that.
const keepsContent = "read readlines splitlines strip rstrip trim chomp decode toString text content body data " +
	"then items values"

// member reads an attribute of v or a call of one of its methods.
func (r *reader) member(v value, member string) value {
	if v.kind == name {
		if v.text == "process.env" {
			return r.variable(member)
		} else if len(v.text) > maxItems {
			return value{}
		}
		return value{kind: name, text: v.text + "." + member}
	}
	if v.kind == anyOf && len(v.items) > 0 && v.items[0].kind == name && isModel(v.items[0].text) {
		return r.member(v.items[0], member)
	}
	c := call{reader: r, args: []value{v}}
	if v.kind == list && plain.Listed("forEach each map", member) {
		return r.loop(v)
	}
	called := r.accept("(")
	if called {
		c.args = append(c.args, r.items(")")...)
		if v.kind != unknown || lookup(r.lang, "?."+member) == nil { // or call will note it
			defer r.noteText(member, c.args[1:])
		}
	}
	switch {
	case v.kind >= content:
		if member == "then" && c.arg(1).kind == name {
			return r.call(c.arg(1).text, c.args[:1])
		} else if plain.Listed(keepsContent, member) {
			return v
		}
	case v.kind == unknown:
		return r.unknownMember(v, member, c.args[1:], called)
	case plain.Listed("resolve absolute as_posix to_s toString", member), member == "split" && len(c.args) == 1:
		return v
	case member == "expanduser":
		return expand(&c)
	case member == "parent":
		return parent(&c)
	case member == "joinpath":
		return joinAll(&c)
	case member == "open":
		return open(&c)
	case plain.Listed("read_text read_bytes read", member):
		return readFile(&c)
	case member == "unlink":
		r.act(Delete, v)
	case member == "rmtree":
		r.act(DeleteTree, v)
	case plain.Listed("write_text write_bytes", member):
		r.act(Replace, v)
	case member == "rename":
		c.verb = Move
		return transfer(&c)
	}
	return value{}
}

// unknownMember reads a member of a value of which only the trail is known.
func (r *reader) unknownMember(v value, member string, args []value, called bool) value {
	// The likes of (await import("fs")).rmSync, and a module under another name.
	if lookup(r.lang, "?."+member) != nil {
		return r.call("?."+member, args)
	}
	trail := append(slices.Clip(v.trail[max(len(v.trail)-maxTrail, 0):]), member)
	switch {
	case called:
		return r.method(trail, args)
	case r.lang == Ruby:
		return r.method(trail, r.bareArguments())
	}
	return value{trail: trail}
}

// loop reads the block of ["a", "b"].forEach(x => …) or .each { |x| … }.
func (r *reader) loop(over value) value {
	called := r.accept("(")
	if called && r.accept("&") && r.accept(":") { // .each(&:delete_all)
		method := r.member(element(over), r.advance().text)
		r.accept(")")
		return method
	}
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
	if v.kind == name && len(keys) == 1 && plain.Listed("os.environ process.env ENV $ENV", v.text) {
		return r.variable(keys[0].text)
	}
	return value{trail: v.trail}
}
