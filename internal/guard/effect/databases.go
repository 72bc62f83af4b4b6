package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/effect/sql"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	postgresValues = "-h -p -U -d --host --port --username --dbname "
	mysqlValues    = "-h -P -u -D -S --host --port --user --database --socket "
	mongoValues    = "-u -p -d --host --port --username --password --authenticationDatabase --db --uri "
	redisValues    = "-h -p -s -a -u -n -r -i -d -t --user --pass --cacert --cert --key --sni --pattern"
)

var databasePrograms = []program{
	{
		names:  "psql pgcli usql",
		values: postgresValues + "-c -f -v -o -F -P -L --command --file --set --variable --output",
		unless: "-l -V -? --list --version", does: psql, example: "psql -c 'DROP TABLE t'",
	},
	{
		names: "mysql mariadb mycli", values: mysqlValues + "-e --execute --init-command", unless: "--version",
		does: mysql, example: "mysql -psecret -e 'DROP TABLE t'",
	},
	{
		names: "sqlite3 sqlite litecli duckdb", whole: true,
		values: "-cmd -init -separator -newline -nullvalue -c -s -e -f", unless: "-readonly --readonly", does: sqlite,
		example: "sqlite3 app.db 'DROP TABLE t'",
	},
	{
		names: "mongosh mongo", values: mongoValues + "-f --eval --file", unless: "-h --nodb --version", does: mongo,
		example: "mongosh --eval 'db.dropDatabase()'",
	},
	{
		names: "redis-cli valkey-cli keydb-cli iredis", rest: 1, values: redisValues, unless: "--version", does: redis,
		example: "redis-cli -n 1 FLUSHDB",
	},
	{
		names: "rails manage.py django-admin django artisan", verb: "dbconsole|db|dbshell", does: applicationShell,
		example: "rails dbconsole",
	},
	{names: django, verb: "sqlflush", does: printFlush, example: "django-admin sqlflush"},

	{names: "mysqladmin mariadb-admin", whole: true, is: Opaque, example: "mysqladmin flush-tables"},
	{names: "etcdctl", verb: "** del", is: Opaque, example: "etcdctl del /app/lock"},
}

// isStatement reports whether text is for a database, by any of its first statements.
func isStatement(text string) bool {
	const mostStatements = 20
	return sql.Starts(text) || slices.ContainsFunc(strings.SplitAfterN(text, ";", mostStatements)[1:], sql.Starts)
}

// query runs the statements and the files that are given, or else the input.
func (u *use) query(e Effect, statements, files []shell.Word) {
	e.Kind = Script
	if len(statements) > 0 { // they share a connection, and so a transaction
		code := e
		code.Code = shell.Concat(statements, "\n;\n")
		u.add(code)
	} else if len(files) == 0 {
		files = []shell.Word{stdin}
	}
	for _, e.Path = range files {
		u.add(e)
	}
}

func psql(u *use) { u.query(Effect{Lang: Postgres}, u.all("-c --command"), u.all("-f --file")) }

// applicationShell opens a framework's database, and hands the client what follows "--".
func applicationShell(u *use) {
	statements := slices.DeleteFunc(slices.Clone(u.operands), func(w shell.Word) bool { return !isStatement(w.Text) })
	u.query(Effect{Lang: Postgres}, statements, nil)
}

func printFlush(u *use) { u.print(shell.Word{}, "TRUNCATE all_tables;") }

func mysql(u *use) {
	// What follows -p is a password, not more options.
	u.Args = slices.DeleteFunc(slices.Clone(u.Args), func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-p") })
	u.parse(u.row)
	u.query(Effect{Lang: MySQL}, u.all("-e --execute"), nil)
}

func sqlite(u *use) {
	file := u.operand(0)
	if name, ok := strings.CutPrefix(file.Text, "file:"); ok {
		name, options, _ := strings.Cut(name, "?")
		if strings.Contains(options, "mode=memory") || strings.Contains(options, "mode=ro") {
			return
		}
		file = file.With(name)
	}
	if file.Text == "" || file.Text == ":memory:" {
		return
	}
	e := Effect{Lang: SQLite, To: file}
	if first, files := u.all("-cmd"), u.all("-init"); len(first)+len(files) > 0 {
		u.query(e, first, files)
	}
	u.query(e, append(u.all("-c -s -e"), u.from(1)...), u.all("-f"))
	u.add(Effect{Kind: Opaque})
}

func mongo(u *use) {
	files := u.all("-f --file")
	for _, w := range u.operands {
		if strings.HasSuffix(w.Text, ".js") {
			files = append(files, w)
		}
	}
	u.query(Effect{Lang: Mongo}, u.all("--eval"), files)
}

func redis(u *use) {
	words := slices.Clone(u.operands)
	if u.has("--cluster") && u.operand(0).Text == "call" {
		words = words[min(2, len(words)):]
	}
	_, listed := u.listedBy(shell.FromKeys)
	switch command := strings.ToLower(u.operand(0).Text); {
	case u.has("--scan"):
		u.listKeys(u.text("--pattern"))
		return
	case command == "config" && len(words) == 3 && holdsCredential(words[2].Text): // config get NAME
		u.reveal("the server's password")
		return
	case command == "keys":
		u.listKeys(u.operand(1).Text)
		return
	case plain.Listed("del unlink", command) && listed:
		u.add(Effect{Kind: DropData, What: "every key that the pattern matches"})
		return
	}
	for i := range words { // an argument's own lines are no commands
		words[i].Text = strings.ReplaceAll(words[i].Text, "\n", " ")
	}
	if len(words) > 0 {
		words = []shell.Word{shell.Concat(words, " ")}
	}
	u.query(Effect{Lang: Redis}, words, nil)
}

// listKeys outputs the keys that match a pattern. Those of a cache or a lock are nothing to lose.
func (u *use) listKeys(pattern string) {
	small := func(word string) bool { return intent.Phrase{word}.Small() || word == "test" }
	if !slices.ContainsFunc(intent.Split(pattern), small) {
		u.list(shell.FromKeys, "")
	}
}
