package script

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// code reads the statements of one Python or JavaScript program.
type code struct {
	*reader
	*language
	wiring
	file    string
	hasArgs bool
	steps   []step // of the block being read

	variables map[string]value
	functions map[string]*definition
	added     []string // the keys that it has put into the event
	frame     frame
	drained   bool  // standard input has been read to its end, on the path being read
	resolved  value // what the promise being read is given

	timer    []step // the wait for a timer that nothing can clear
	endsSoon bool   // an ordinary run may exit without that wait
}

func newCode(r *reader, lang *language, file string, w wiring) *code {
	return &code{reader: r, language: lang, wiring: w, file: file, variables: map[string]value{},
		functions: map[string]*definition{}}
}

func readCode(r *reader, lang *language, text string, start Place, hasArgs bool, w wiring) []step {
	c := newCode(r, lang, start.File, w)
	c.hasArgs = hasArgs
	tokens := lex(text, lang, start.Line)
	if anywhere(tokens, namesStdin) || lang == &python && strings.Contains(text, "(input(") {
		r.takeInput(start, "the script", w)
	}
	r.Partial = r.Partial || lang == &ruby || strings.Contains(text, "sys.path.")
	c.readImports(tokens)
	statements := lang.statements(tokens)
	c.block(statements)
	c.noteEarlyExit(statements)
	c.noteIdle(statements, start)
	if c.endsSoon {
		return c.steps
	}
	return append(c.steps, c.timer...)
}

// anywhere reports whether a test holds at some index of tokens, or of a group among them.
func anywhere(tokens []token, holds func(tokens []token, i int) bool) bool {
	for i, t := range tokens {
		if holds(tokens, i) || anywhere(t.items, holds) {
			return true
		}
	}
	return false
}

func (s statement) has(holds func(tokens []token, i int) bool) bool {
	return anywhere(s.head, holds) || slices.ContainsFunc(s.body, func(inner statement) bool { return inner.has(holds) })
}

// namesStdin is for the name of standard input, and its number.
func namesStdin(tokens []token, i int) bool {
	t := tokens[i]
	byNumber := i > 0 && tokens[i-1].among("readFileSync readFile open") && len(t.items) > 0 && t.items[0].is("0")
	return byNumber || t.kind == word && strings.Contains(strings.ToLower(t.text), "stdin") ||
		t.text == "/dev/stdin" || t.is("fileinput")
}

// readsChildOutput is for what an exception holds of a program that has failed.
func readsChildOutput(tokens []token, i int) bool {
	return i > 1 && tokens[i].is("stdout") && tokens[i-1].among(". ?.") && !tokens[i-2].among("sys process Deno Bun")
}

func (c *code) at(t token) Place { return Place{c.file, t.line} }

func (c *code) block(block []statement) {
	for _, s := range block { // a function may be called above its definition
		c.define(s)
	}
	condition := ""
	mistakesBeforeTry := len(c.Mistakes)
	for _, s := range block {
		if len(s.head) == 0 || !c.spend() {
			continue
		}
		switch first := s.head[0]; {
		case c.definedBy(s) != "", first.among("class import from interface type"):
			continue
		case first.among("except catch rescue"):
			if s.has(namesStdin) {
				c.forgiveStreams(mistakesBeforeTry)
			}
			condition := Rescue
			if s.has(readsChildOutput) { // then it is no accident, but a program's verdict
				condition = "the program fails"
			}
			c.branch(condition, func() {
				defer c.shadow(parametersOf(s.head)...)()
				c.block(s.body)
			})
		case first.among("try finally with"), strings.Contains(spell(s.head), "__main__"):
			mistakesBeforeTry = len(c.Mistakes)
			c.expression(s.head[1:])
			outer := c.out
			if _, target, ok := strings.Cut(spell(s.head), "redirect_stdout"); ok {
				c.out = c.streamIn(target)
			}
			c.block(s.body)
			c.out = outer
		case first.is("for"):
			c.loop(s)
		case s.body != nil:
			c.expression(s.head[1:])
			if first.is("else") {
				condition = Else + condition
			} else {
				condition = spell(s.head)
			}
			c.branch(condition, func() { c.block(s.body) })
		default:
			c.simple(s.head)
		}
	}
}

// loop reads a "for". Its variable is what the sequence is: standard input, or one of a list's texts.
func (c *code) loop(s statement) {
	head := s.head[1:]
	if c.braces && len(head) > 0 {
		head = head[len(head)-1].items
	}
	in := slices.IndexFunc(head, func(t token) bool { return t.among("in of") })
	sequence := c.expression(head[in+1:])
	if in > 0 {
		c.variables[head[in-1].text] = value{stdin: sequence.stdin, choices: sequence.choices}
	}
	c.branch(spell(s.head), func() { c.block(s.body) })
}

// nested returns the steps that read adds.
func (c *code) nested(read func()) []step {
	outer := c.steps
	c.steps = nil
	read()
	inner := c.steps
	c.steps = outer
	return inner
}

// branch reads code that may not run. What it assigns is afterwards unknown,
// except that a part of the event stays one.
func (c *code) branch(condition string, read func()) {
	before := maps.Clone(c.variables)
	drained, timer := c.drained, c.timer
	c.drained = drained && condition != Rescue
	body := c.nested(read)
	c.drained, c.timer = drained, timer
	c.steps = append(c.steps, step{kind: branch, text: condition, body: body})
	for name, now := range c.variables {
		if now != before[name] {
			v := before[name].or(now)
			v.altered = v.altered || before[name].field != "" && now.field == ""
			c.variables[name] = v
		}
	}
}

func (c *code) simple(tokens []token) {
	if tokens[0].among("const let var") {
		tokens = tokens[1:]
	}
	equals := slices.IndexFunc(tokens, func(t token) bool { return t.among("= += -=") })
	switch {
	case len(tokens) == 0:
		return
	case tokens[0].is("return"):
		c.returns(tokens)
	case tokens[0].among("raise throw") && !strings.Contains(spell(tokens), "SystemExit"):
		c.steps = append(c.steps, step{kind: noise, to: c.err}, step{kind: handOver}, step{kind: leave})
	case tokens[0].is("exit") && len(tokens) == 2 && tokens[1].kind == word: // as Ruby writes it
		c.exit(tokens[0], tokens[1:])
	case tokens[0].is("exit") && len(tokens) > 2 && tokens[2].among("if unless"):
		c.branch(spell(tokens), func() { c.exit(tokens[0], tokens[1:2]) })
	case equals > 0 && plain.Listed("sys.stdout console.log print", spell(tokens[:equals])):
		c.out = c.streamIn(spell(tokens[equals:]))
	case equals > 0:
		c.assign(tokens[:equals], tokens[equals], c.expression(tokens[equals+1:]))
	default:
		c.perform(tokens)
	}
}

// streamIn returns where output goes that is handed to what some code names.
func (c *code) streamIn(text string) stream {
	switch {
	case strings.Contains(text, "stderr"), strings.Contains(text, "console.error"):
		return c.err
	case strings.Contains(text, "stdout"):
		return c.out
	}
	return nowhere
}

// perform reads an expression that is there for its effect.
func (c *code) perform(tokens []token) {
	before := len(c.steps)
	if slices.ContainsFunc(tokens, func(t token) bool { return t.among("? && || if") }) {
		c.branch(spell(tokens), func() { c.expression(tokens) })
		return
	}
	if c.frame.name == "" && spell(tokens) == "main(" && c.functions["main"] != nil {
		c.inline("main", nil, lost)
		return
	}
	result := c.expression(tokens)
	if c.frame.implicit {
		c.frame.result = result
	}
	name := tokens[0].text
	if v, ok := c.variables[name]; ok { // as by append or update
		c.variables[name] = v.or(value{stdin: result.stdin})
	}
	if len(tokens) == 2 && name == "setTimeout" && c.frame.name == "" {
		c.noteTimer(split(tokens[1].items, ","))
	}
	if len(c.steps) == before && tokens[len(tokens)-1].is("(") && !strings.HasSuffix(spell(tokens), "flush(") {
		c.steps = append(c.steps, noiseOn(c.wiring)...)
		if !isPlainCall(tokens) {
			c.steps = append(c.steps, step{kind: handOver})
		}
	}
}

// isPlainCall reports whether a call is of the standard library, or adds to a list, and so cannot end the hook.
func isPlainCall(tokens []token) bool {
	return tokens[0].among("fs os json logging logger subprocess console") ||
		len(tokens) > 1 && tokens[len(tokens)-2].among("append push add write")
}

// noteTimer records a timer that is not kept, and so holds Node.js up until it fires.
func (c *code) noteTimer(arguments [][]token) {
	if len(arguments) == 2 {
		c.timer = pauseFor(c.expression(arguments[1]).json, time.Millisecond, c.wiring)
	}
}

// exit reads an exit with the given argument.
func (c *code) exit(at token, argument []token) {
	add := func(code int) {
		c.endsSoon = c.endsSoon || code <= 0 && !c.frame.late
		c.steps = append(c.steps, exitStep(c.at(at), code, c.status))
	}
	if slices.ContainsFunc(argument, func(t token) bool { return t.among("if ?") }) {
		for i, t := range argument {
			code, err := strconv.Atoi(t.text)
			if err == nil && (i == 0 || argument[i-1].among("? : else")) {
				c.branch(spell(argument), func() { add(code) })
			}
		}
		add(Unknown)
		return
	}
	if len(argument) == 2 && argument[1].is("(") && c.functions[argument[0].text] != nil {
		c.inline(argument[0].text, split(argument[1].items, ","), decides)
		add(0)
		return
	}
	v := c.expression(argument)
	code, err := strconv.Atoi(v.json)
	switch {
	case len(argument) == 0 && anyStep(c.steps, func(s step) bool { return s.kind == setCode }):
		add(Unknown)
	case len(argument) == 0 || err == nil:
		add(code)
	case v.text != "" && c.language == &python: // which prints it
		c.steps = append(c.steps, step{kind: say, Place: c.at(at), to: c.err, text: v.text})
		add(1)
	default:
		add(Unknown)
	}
}
