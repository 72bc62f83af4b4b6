package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file reads what a program that no row knows hands to a database.

// statements finds what a client hands to its database, and reports whether it is one.
func (u *use) statements(l *line) bool {
	const (
		plainKeys = "sql sqls ddl cypher" // these take nothing else
		keys      = "q Q e c C s query query-string statement execute exec command eval script"
		verbs     = "sql query execute exec cypher cql psql shell db"
	)
	words := slices.Concat(l.words, l.title)
	surely := l.nameHolds("sql cql clickhouse") || l.program == "bq" || l.words.Has("sql psql")
	client := surely || words.Has(verbs) || l.nameHolds("console")
	if l.onlyText() || intent.Read(l.names...).Mentions() && !l.has(plainKeys) {
		return false
	}
	u.code(l)
	var statements, files []shell.Word
	for _, a := range l.arguments {
		expected := plain.Listed(keys+" "+plainKeys, a.key) || client && !plain.Listed(textKeys, a.key)
		if expected && (isStatement(a.Text) || surely && strings.Contains(a.Text, " ") && !isProse(a.Text)) {
			statements = append(statements, a.Word)
		}
		runsFile := plain.Listed("f file i inputfile queries-file", a.key) && plain.Listed(".sql .cql", path.Ext(a.Text))
		if runsFile && (client || l.connects()) {
			files = append(files, a.Word)
		}
	}
	if (client || l.connects()) && len(statements) == 0 && !u.Stdin.Secret {
		if input := u.Stdin.Read(shell.Quick); isStatement(input.Text) {
			statements = append(statements, input)
		}
	}
	found := len(statements)+len(files) > 0
	if found {
		u.query(Effect{Lang: Postgres}, statements, files)
	}
	return found
}

// code finds what an interpreter that no row knows is given. Calls and strings
// look alike in most languages, and one without parentheses is read as Ruby's.
func (u *use) code(l *line) {
	evaluates := l.words.Has("eval rpc runner shell console repl")
	given := slices.DeleteFunc(slices.Clone(l.leading()), func(a argument) bool {
		expected := plain.Listed("e c eval execute", a.key) || evaluates && a.key == ""
		return !expected && !strings.HasPrefix(a.Text, "db.") // as the shells of document stores take
	})
	if evaluates && u.Stdin.From.Kind == shell.Literal && !u.Stdin.Secret {
		given = append(given, argument{Word: u.Stdin.Read(shell.Quick)})
	}
	for _, a := range given {
		switch {
		case intent.Split(a.Text).Has("document window indexed"): // it runs in a browser
		case strings.Contains(a.Text, "("):
			u.add(Effect{Kind: Script, Lang: Python, Code: a.Word})
		case strings.Contains(a.Text, ".") && strings.HasSuffix(a.Text, "_all"):
			u.add(Effect{Kind: Script, Lang: Ruby, Code: a.Word})
		}
	}
}

// onlyText reports whether the program takes a statement as text to work on, and does not run it.
func (l *line) onlyText() bool {
	const verbs = "fmt format transpile parse translate"
	return l.nameHolds("fmt format lint glot pars") || l.words.Has(verbs) || l.title.Has(verbs)
}

// connects reports whether the program's name or its options say that it talks to a
// server, and no verb says what for.
func (l *line) connects() bool {
	const keys = "host hostname addr address server port password database db dsn keyspace"
	named := l.nameHolds("db ql") && len(l.program) > len("lldb") // the short ones are debuggers
	return (named || l.has(keys)) && intent.Read(l.names...).Verb == ""
}

// console reads the commands that a service's own shell is given, in whatever
// language: `flushall`, `drop 'orders'`, `delete noprompt backup`.
func (u *use) console(l *line) {
	const consoles = "cli shell console"
	isConsole := l.nameHolds(consoles+" admin rman mqsc") || l.words.Has(consoles)
	isShell := l.nameEnds("sh") && l.has("e")
	if !isConsole && !isShell && !l.connects() || l.onlyText() {
		return
	}
	var commands []string
	for _, a := range l.leading() {
		script := a.key == "e" && strings.Contains(a.Text, " ") && !isFile(l.last().Text) // as an editor's is not
		if script || plain.Listed("q c", a.key) && l.nameHolds("admin") || plain.Listed("exec execute eval", a.key) {
			commands = append(commands, a.Text)
		}
	}
	if len(commands) == 0 && u.Stdin.From.Kind == shell.Literal && !u.Stdin.Secret {
		input := u.Stdin.Read(shell.Quick).Text
		if l.nameHolds("cli") && !l.connects() && isProse(input) { // any kind of program may be named so
			return
		}
		commands = append(commands, input)
	}
	u.consoleCommands(strings.Join(commands, "\n"), l.program)
}

// isProse tells "delete old branches" from a command, which says next what kind
// of thing goes, or has capitals, quotes, paths or numbers.
func isProse(text string) bool {
	words := strings.Fields(strings.ToLower(text))
	if len(words) < 3 || strings.Contains(strings.TrimSpace(text), "\n") {
		return false
	}
	onlyWords := strings.Trim(strings.TrimSpace(text)[1:], "abcdefghijklmnopqrstuvwxyz ,.?!") == ""
	return onlyWords && !sweeping(words[0]) && !intent.Split(words[1]).Valuable() && !intent.Phrase(words).Data()
}

func (u *use) consoleCommands(text, service string) {
	if len(text) > maxBody {
		return
	}
	for command := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' }) {
		first, rest, _ := strings.Cut(strings.TrimSpace(command), " ")
		if intent.Split(rest).Has("the this that these me my it") { // a prompt or a message
			continue
		}
		kind, name, _ := strings.Cut(strings.Replace(rest, "(", " ", 1), " ")
		act := intent.Read(intent.Split(first))
		// Alone, or with no name after the kind, it is a screen or a setting that is cleared.
		clears := strings.EqualFold(first, "clear") && name != "" && !intent.Split(kind).Small()
		if sweeping(first) || clears || act.Plain() && act.Destroys() && act.Verb != "del" {
			u.add(Effect{Kind: DropData, What: "data in " + service})
			return
		}
	}
}

// sweeping recognises a command that says in its one name that all goes: flushall, drop_all, deleteAll.
func sweeping(name string) bool {
	words := intent.Split(name)
	act := intent.Read(words)
	empties := act.Plain() || plain.Listed("flush clear", act.Verb)
	return empties && len(words) == 2 && plain.Listed("all db everything", words[1])
}
