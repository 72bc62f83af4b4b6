package inline

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// act records an action on each known path in v.
func (r *reader) act(verb Verb, v value) {
	wanted := literal
	if verb == Show || verb == Send {
		wanted = content
	}
	if v.kind == name {
		r.early = Action{Verb: verb, Path: v.text}
	}
	for _, target := range append(slices.Clip(v.items), v) {
		if verb == Show && storedCredential(target.names()) {
			r.add(Action{Verb: Reveal, What: "`" + strings.Join(target.names(), ".") + "`"})
		}
		if target.kind == variable && verb == Show {
			r.add(Action{Verb: Exec, Args: []string{"printenv", target.text}})
		}
		if target.kind == wanted && target.key == "" && target.text != "" {
			r.add(Action{Verb: verb, Path: target.text})
		}
	}
}

// add records an action, unless the folder that it depends on is unknown.
func (r *reader) add(a Action) {
	if !shell.IsAbs(a.Path) || a.To != "" {
		a.Dir = r.dir
	}
	if a.Dir != shell.Hole {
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
			if plain.Listed(keys, v.key) {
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
	if c.recursive() {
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
	if method, _ := c.option("method"); strings.EqualFold(method.text, "DELETE") {
		c.deleteURL(c.arg(0))
	}
	for _, arg := range c.args {
		for _, v := range append(slices.Clip(arg.items), arg) {
			c.act(Send, value{kind: v.kind, text: v.text})
		}
	}
	if mutation := mutationIn(c.args); mutation != "" {
		c.add(Action{Verb: Exec, Args: []string{"curl", "-d", mutation, c.arg(0).outline()}})
	}
	return value{kind: download}
}

// mutationIn returns the first GraphQL mutation in some values, however deep, or "".
func mutationIn(values []value) string {
	for _, v := range values {
		if text := strings.TrimSpace(v.outline()); strings.HasPrefix(text, "mutation") {
			return text
		}
		if text := mutationIn(v.items); text != "" {
			return text
		}
	}
	return ""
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
	if plain.Listed("0 /dev/stdin process.stdin.fd", file.text) {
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
	if first, _, _ := strings.Cut(v.text, "/"); v.kind == literal && plain.Listed("~ $HOME ${HOME}", first) {
		return concat(home(c), text(v.text[len(first):]))
	}
	return v
}

func parent(c *call) value {
	if v := c.arg(0); v.kind != literal || plain.Listed(". ..", path.Base(v.text)) {
		return join(v, text(".."))
	}
	return text(path.Dir(c.arg(0).text))
}

func chdir(c *call) value {
	to := c.arg(0)
	if c.dir != "" && !shell.IsAbs(to.text) {
		to = join(text(c.dir), to)
	}
	c.dir = to.text
	if to.kind != literal {
		c.dir = shell.Hole
	}
	return value{}
}

func module(c *call) value {
	readFile(c) // it may be JSON, which is then written back
	return value{kind: name, text: path.Base(strings.TrimPrefix(c.arg(0).text, "node:"))}
}

func same(c *call) value { return c.arg(0) }

func home(c *call) value { return text(c.env.Get("HOME").Text) }

func cwd(*call) value { return text(".") }

func getenv(c *call) value { return c.variable(c.arg(0).text) }

func (r *reader) variable(name string) value {
	if intent.Split(name).Credential() {
		return value{kind: variable, text: name}
	}
	return text(r.env.Get(name).Text)
}

func input(*call) value { return value{kind: content, text: Stdin} }
