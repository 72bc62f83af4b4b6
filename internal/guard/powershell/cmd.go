package powershell

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// EvalCmd evaluates a script as the given call of cmd.exe.
func EvalCmd(host shell.Host, script shell.Word, call shell.Call) shell.Result {
	var out shell.Buffer
	c := batch{process: newProcess(host, call), out: &out}
	if script.Downloaded {
		c.run(shell.Stream{}, script.With(shell.Hole))
	}
	lines, problem := parseBatch(script.Text)
	if problem != "" {
		host.Unclear("it does not parse as a cmd.exe command: " + problem)
	}
	c.script(lines, []state{c.state})
	return shell.Result{Out: out.Stream()}
}

// batch evaluates the lines of cmd.exe.
type batch struct {
	process
	in  shell.Stream
	out *shell.Buffer

	line  state      // as the line began, which is when %NAME% is expanded
	loops []loopItem // the enclosing loops
}

type loopItem struct{ variable, text string }

// script evaluates lines. Where goto and call lead is not followed, so any state
// that has left the lines above may go on at a label.
func (c *batch) script(lines []*node, from []state) {
	var left flow
	f := flow{OK: from}
	for _, line := range lines {
		if line.op == opKeyword {
			f = f.Or(left)
			continue
		}
		from := c.Next(f)
		f = flow{}
		for _, s := range from {
			c.line = s
			ended, exited := c.Catch(shell.Exit, []state{s}, c.step(line))
			f = f.Or(ended)
			left = left.Or(exited)
		}
	}
}

func (c *batch) step(n *node) step {
	return func(from []state) flow { return c.statement(n, from) }
}

func (c *batch) statement(n *node, from []state) flow {
	if len(from) == 0 || !c.Host.Enter() {
		return flow{}
	}
	defer c.Host.Leave()
	f := flow{OK: from}
	switch {
	case n.op == opGroup:
		for _, kid := range n.kids {
			f = c.statement(kid, c.Next(f))
		}
	case n.op == opChain:
		f = c.chain(n.kids, from, c.statement)
	case n.op == opPipeline:
		f = c.pipeline(n.kids, from)
	case n.op == opCommand || n.op == opRedirect:
		f = c.each(from, func() { c.redirected(n) })
	case n.text == "if":
		f = c.conditional(n.kids, from)
	case n.text == "for":
		f = c.each(from, func() { c.inline(c.loop(n.kids)) })
	}
	return f
}

func (c *batch) pipeline(stages []*node, from []state) flow {
	outer := c.in
	defer func() { c.in = outer }()
	last := len(stages) - 1
	for _, stage := range stages[:last] {
		c.in = c.capture(func() { c.Process(from, c.step(stage)) })
	}
	return c.statement(stages[last], from)
}

// capture returns what is printed while run runs.
func (c *batch) capture(run func()) shell.Stream {
	outer := c.out
	var out shell.Buffer
	c.out = &out
	run()
	c.out = outer
	return out.Stream()
}

// redirected evaluates a command, or a group, with the redirections in its text.
func (c *batch) redirected(n *node) {
	var args, redirects []shell.Word
	words := c.words(n.text)
	for i := 0; i < len(words); i++ {
		if plain.Listed("> >> 1> 1>> 2> 2>> >& 1>& 2>&", words[i].Text) && i+1 < len(words) {
			redirects = append(redirects, words[i:i+2]...)
			i++
		} else {
			args = append(args, words[i])
		}
	}
	out := c.capture(func() {
		if n.op == opRedirect {
			c.inline(c.step(n.kids[0]))
		} else {
			c.out.Add(c.command(args))
		}
	})
	for r := range slices.Chunk(redirects, 2) {
		operator := strings.TrimPrefix(r[0].Text, "1")
		var data shell.Stream
		if operator == ">" || operator == ">>" {
			data = out
			out = shell.Stream{}
		}
		if !strings.Contains(operator, "&") && !strings.EqualFold(r[1].Text, "nul") {
			c.Host.Write(c.dir, r[1].With(slashed(r[1].Text)), data, strings.HasSuffix(operator, ">>"))
		}
	}
	c.out.Add(out)
}

// conditional evaluates a test, a command, and the command after else if there is one.
func (c *batch) conditional(kids []*node, from []state) flow {
	test := func(from []state) flow {
		return c.each(from, func() { c.status = c.holds(c.words(kids[0].text)) })
	}
	clauses := []clause{{Test: test, Body: c.step(kids[1])}}
	if len(kids) > 2 {
		clauses = append(clauses, clause{Body: c.step(kids[2])})
	}
	return c.If(from, clauses...)
}

// holds decides the test of an if, where it can.
func (c *batch) holds(test []shell.Word) shell.Status {
	if len(test) < 2 {
		return shell.Either
	}
	switch strings.ToLower(test[0].Text) {
	case "/i":
		return c.holds(test[1:])
	case "not":
		return c.holds(test[1:]).Not()
	case "exist":
		if !strings.ContainsAny(test[1].Text, "%!") { // an argument, or a variable that is expanded late
			return c.exists(test[1].With(slashed(test[1].Text)))
		}
	}
	return shell.Either
}

// loop returns the step for a loop's switches and variable, its set, and its command.
func (c *batch) loop(kids []*node) step {
	head := c.words(kids[0].text)
	if len(head) == 0 {
		return perhaps
	}
	variable := head[len(head)-1].Text
	items := shell.Condense(c.items(head[:len(head)-1], c.words(kids[1].text)))
	outer := slices.Clip(c.loops)
	next := func(round int, from []state) flow {
		c.loops = outer
		if round == len(items) {
			return flow{Failed: from}
		}
		c.loops = append(c.loops, loopItem{variable, items[round].Text})
		return flow{OK: from}
	}
	return func(from []state) flow {
		defer func() { c.loops = outer }()
		return c.Loop(from, next, c.step(kids[2]))
	}
}

// items returns what a loop with the given options makes of its set.
func (c *batch) items(options, set []shell.Word) (items []shell.Word) {
	switches, roots := cutSwitches(options)
	switch {
	case strings.Contains(switches, "/f"):
		return shell.Words(shell.Hole)
	case !strings.Contains(switches, "/r"):
		return c.expand(set, true)
	}
	roots = append(roots, shell.Word{Text: "."})
	for _, pattern := range set {
		found := c.find(roots[:1], "-iname", pattern.Text)
		items = append(items, output(found).words(shell.Thorough)...)
	}
	return items
}

// words turns a command's source into its words and redirection operators.
func (c *batch) words(source string) []shell.Word {
	words := shell.Words(splitWords(spaceOut(c.substitute(source)))...)
	for _, loop := range c.loops {
		for i, w := range words {
			if strings.Count(w.Text, loop.variable)*len(loop.text) < maxItems {
				words[i].Text = strings.ReplaceAll(w.Text, loop.variable, loop.text)
			}
		}
	}
	return words
}

// substitute expands %NAME%, which cmd.exe does for a whole line before it runs it.
func (c *batch) substitute(source string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(source, "%")
		out.WriteString(before)
		if !found || out.Len() > shell.MaxCommand {
			return out.String()
		}
		name := rest[:plain.NameLength(rest)]
		after, closed := strings.CutPrefix(rest[len(name):], "%")
		source = after
		switch {
		case !closed:
			out.WriteString("%" + name)
		case name == "": // %%x is a batch file's loop variable
			out.WriteString("%")
		case strings.EqualFold(name, "cd"):
			out.WriteString(c.line.dir)
		default:
			out.WriteString(c.line.getenv(name).Text)
		}
	}
}

// spaceOut puts blanks around redirections, and quotes around what ^ escapes.
func spaceOut(source string) string {
	var out strings.Builder
	quoted := false
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case quoted || c == '"':
			quoted = quoted != (c == '"')
			out.WriteByte(c)
		case c == '^' && i+1 < len(source):
			i++
			out.WriteString(`"` + source[i:i+1] + `"`)
		case c == '>':
			n := len(source[i:]) - len(strings.TrimLeft(source[i:], ">&"))
			if !strings.HasSuffix(source[:i], " 1") && !strings.HasSuffix(source[:i], " 2") {
				out.WriteByte(' ')
			}
			out.WriteString(source[i:i+n] + " ")
			i += n - 1
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}
