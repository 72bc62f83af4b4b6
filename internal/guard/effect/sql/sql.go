// Package sql finds what the input of a database client would destroy. It
// knows each dialect's comments and strings, and little of its grammar.
package sql

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Dialect is a database's language.
type Dialect uint8

// The dialects.
const (
	Postgres Dialect = iota // also stands for standard SQL
	MySQL
	SQLite
	Mongo
	Redis
)

// Script is what a client's input does.
type Script struct {
	Losses   []string // a noun phrase each: "the table users"
	Includes []string // the files that it has the client run
	Commands []string // the lines that it has the client hand to a shell
}

// maxNesting bounds how deep statements are followed into the strings that run them.
const maxNesting = 3

// Read judges each statement of text.
func Read(dialect Dialect, text string) Script {
	r := reader{dialect: dialect, begun: -1, made: map[string]bool{}}
	switch dialect {
	case Redis:
		r.redis(text)
	case Mongo:
		r.mongo(text)
	default:
		r.script(text)
	}
	return r.Script
}

// Starts reports whether text starts as only a statement does, and not as prose
// may: "delete from users", but not "delete the users".
func Starts(text string) bool {
	l := lexer{Postgres, plain.Cursor{Rest: text}}
	var s statement
	for len(s) < 6 {
		s = append(s, l.next(false))
	}
	switch first := s[0]; {
	case first.is("drop remove alter create"):
		return s[1].is(stores+" index view or") || s[1].is("user") && s.has("cascade") || s[1].is("all") && s[2].kind == end
	case first.is("insert"):
		return s[1].is("overwrite")
	case first.is("delete"):
		return s[1].is("from") || s[1].kind == word && s[2].is(";")
	case first.is("truncate"):
		return s[1].is("table") || s[2].kind == end || s[2].is("; , . cascade restart")
	case first.is("update"):
		return s.has("set")
	case first.is("match"):
		return s[1].is("(")
	case first.is("begin use set select with"):
		return s.has("; from as *")
	}
	return false
}

// stores are the kinds of thing that hold data.
const stores = "table database schema keyspace tablespace catalog dataset collection bucket measurement series " +
	"stream topic namespace graph"

type reader struct {
	Script
	dialect Dialect
	nesting int
	begun   int             // how many losses precede the open transaction, or -1
	routine bool            // within the body of a trigger or procedure, which runs later
	made    map[string]bool // what the script itself created, and so may drop
}

func (r *reader) script(text string) {
	if r.nesting > maxNesting {
		return
	}
	r.nesting++
	defer func() { r.nesting-- }()
	l := lexer{r.dialect, plain.Cursor{Rest: text}}
	var s statement
	for {
		t := l.next(len(s) == 0)
		if t.kind != end && t.kind != meta && (t.kind != symbol || t.text != ";") {
			if len(s) < 4 || s[0].text != "INSERT" { // a dump is mostly these
				s = append(s, t)
			}
			continue
		}
		r.statement(s)
		if t.kind == meta {
			r.meta(t.text, s)
		} else if s.at(0).is("copy") && s.has("stdin") {
			l.TakePast("\n\\.")
		}
		s = s[:0]
		if t.kind == end {
			return
		}
	}
}

// meta reads a line for the client, which ends the statement s.
func (r *reader) meta(line string, s statement) {
	command, operand, _ := strings.Cut(strings.TrimSpace(line), " ")
	operand = strings.TrimSpace(operand)
	switch strings.ToLower(command) {
	case `\i`, `\ir`, `\include`, `\.`, "source", ".read":
		r.Includes = append(r.Includes, strings.Trim(operand, `'";`))
	case `\!`, "system", ".shell", ".system":
		r.Commands = append(r.Commands, operand)
	case ".restore":
		r.lose("the data that the backup replaces", "")
	case `\gexec`:
		r.dynamic(s)
	}
}

// dynamic reads the strings of s as statements, whose names may be added later.
func (r *reader) dynamic(s statement) {
	for _, t := range s {
		if t.kind == literal {
			r.script(t.text)
		}
	}
}

func (r *reader) lose(what, name string) {
	if !r.made[strings.ToLower(name)] {
		r.Losses = append(r.Losses, strings.TrimSpace(what+" "+name))
	}
}

func (r *reader) statement(s statement) {
	switch first := s.at(0); {
	case r.routine:
		r.routine = !first.is("end") || s.at(1).is("if loop while case repeat")
	case first.is("create") && s.has("trigger procedure function event"):
		r.routine = s.has("begin") && !s.at(len(s)-1).is("end")
	case first.is("create"):
		if i := s[:min(len(s), 5)].index("table database schema"); i > 0 && s.at(2).is("replace") {
			r.lose("the data in", s.name(i+1))
		} else if i > 0 && (!s.at(i+1).is("if") || s[:i].has("temp temporary")) {
			r.made[strings.ToLower(s.name(i+1))] = true
			delete(r.made, "")
		}
	case first.is("insert") && s.at(1).is("overwrite") && !s.has("partition directory"):
		r.lose("the data in", s.name(2))
	case first.is("reset purge") && s.at(1).is("master binary recyclebin"):
		r.lose("what the server keeps for recovery", "")
	case first.is("select") && s.at(1).is("drop_chunks"), first.is("drop") && s.at(1).is("all"):
		r.lose("the data that it drops", "")
	case first.is("grant revoke comment merge insert show help"), first.is("explain") && !s.has("analyze analyse"):
	case first.is("begin start") && r.nesting == 1 && !s.has("drop delete truncate update"):
		if r.begun < 0 {
			r.begun = len(r.Losses)
		}
	case first.is("rollback abort") && r.begun >= 0 && !s.has("to"):
		r.Losses = r.Losses[:r.begun]
		r.begun = -1
	case first.is("commit end") && r.nesting == 1:
		r.begun = -1
	case first.is("match"): // Cypher
		if s.has("delete") && !s.has("where { limit") {
			r.lose("every node that the pattern matches", "")
		}
	case first.is("do"):
		r.dynamic(s)
	default:
		if r.dialect == MySQL && first.is("drop truncate alter") { // these commit at once
			r.begun = -1
		}
		for i := 0; i < len(s); i++ {
			if i == 0 || s[i-1].is("( ) null begin then else loop analyze analyse verbose go") {
				i += r.clause(s[i:])
			}
		}
	}
}

// clause judges what may be a statement, at the top or in a WITH or a block.
// It returns how many further tokens it has dealt with.
func (r *reader) clause(s statement) int {
	verb := s[0]
	if !verb.is("drop remove truncate delete update alter execute exec") {
		return 0
	}
	s = s[:s.closer()]
	switch {
	case verb.is("drop remove") && s.at(1).is(stores):
		r.loseEach("the "+strings.ToLower(s[1].text), s[2:])
	case verb.is("drop") && (s.at(1).is("owned") || s.at(1).is("type domain extension user") && s.has("cascade")):
		r.lose("all that depends on", s.name(2))
	case verb.is("truncate") && !s.at(1).is("("):
		r.loseEach("every row of", s[1:])
	case verb.is("delete") && len(s) > 1 && !s.filtered():
		r.lose("every row of", s.name(max(s.index("from"), 0)+1))
	case verb.is("update") && s.has("set") && !s.filtered():
		r.lose("the old values in every row of", s.name(1))
	case verb.is("alter") && s.at(1).is("table"):
		const noData = "constraint index key primary foreign check default not identity expression trigger"
		if s.has("delete") && !s.has("on") && !s.filtered() { // as ClickHouse says it
			r.lose("every row of", s.name(2))
		}
		for i, t := range s {
			if t.is("drop truncate") && !s.at(i+1).is(noData) {
				r.lose("a column or partition of", s.name(2))
				break
			}
		}
	case verb.is("execute exec") && (s.at(1).kind == literal || s.at(1).is("format immediate (")):
		r.dynamic(s[:min(len(s), 4)])
	}
	return len(s) - 1
}

// loseEach records the loss of each name in a list.
func (r *reader) loseEach(what string, list statement) {
	for _, item := range list.split(",") {
		r.lose(what, item.name(0))
	}
}

// statement is the tokens of a statement or of a part of one.
type statement []token

func (s statement) at(i int) token {
	if 0 <= i && i < len(s) {
		return s[i]
	}
	return token{}
}

func (s statement) index(words string) int {
	return slices.IndexFunc(s, func(t token) bool { return t.is(words) })
}

func (s statement) has(words string) bool { return s.index(words) >= 0 }

// name returns the qualified name that starts at i, past any modifiers.
func (s statement) name(i int) string {
	for s.at(i).is("if not exists table only by ignore low_priority [") {
		i++
	}
	var parts []string
	for ; s.at(i).kind != symbol && i < len(s); i += 2 {
		parts = append(parts, s[i].text)
		if !s.at(i + 1).is(".") {
			break
		}
	}
	return strings.Join(parts, ".")
}

// depthChange is how a token changes the depth of parentheses.
func depthChange(t token) int {
	switch t {
	case token{symbol, "("}:
		return 1
	case token{symbol, ")"}:
		return -1
	}
	return 0
}

// closer returns where the parentheses that s is in end.
func (s statement) closer() int {
	depth := 0
	for i, t := range s {
		depth += depthChange(t)
		if depth < 0 {
			return i
		}
	}
	return len(s)
}

// split cuts s at the words that are in no parentheses.
func (s statement) split(words string) (parts []statement) {
	depth := 0
	start := 0
	for i, t := range s {
		depth += depthChange(t)
		if depth == 0 && t.is(words) {
			parts = append(parts, s[start:i])
			start = i + 1
		}
	}
	return append(parts, s[start:])
}

// filtered reports whether a DELETE or an UPDATE spares some rows.
func (s statement) filtered() bool {
	if parts := s.split("where"); len(parts) > 1 {
		return !parts[1].split("returning order limit")[0].alwaysTrue(0)
	}
	return len(s.split("join")) > 1
}

// alwaysTrue recognises the conditions that are written only to have one.
func (s statement) alwaysTrue(depth int) bool {
	if depth > maxNesting*2 {
		return false
	}
	if parts := s.split("or"); len(parts) > 1 {
		return slices.ContainsFunc(parts, func(p statement) bool { return p.alwaysTrue(depth + 1) })
	}
	if parts := s.split("and"); len(parts) > 1 {
		return !slices.ContainsFunc(parts, func(p statement) bool { return !p.alwaysTrue(depth + 1) })
	}
	if s.at(0).is("(") && s[1:].closer() == len(s)-2 {
		return s[1 : len(s)-1].alwaysTrue(depth + 1)
	}
	if len(s) == 3 && s[1].is("=") {
		return s[0] == s[2] && s[0].kind != symbol && !strings.ContainsRune(s[0].text, unknown)
	}
	var text strings.Builder
	for _, t := range s[:min(len(s), 5)] {
		text.WriteString(strings.ToLower(t.text))
	}
	return plain.Listed("1 true notfalse 1>0 0<1 1<>0 1!=0 id>0 id>=0 idisnotnull", text.String()) ||
		len(s) == 3 && s[1].is("like ilike") && s[2].text == "%"
}

// unknown is the shell's stand-in for a value, which need not equal another.
const unknown = '\ufdd0'
