package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	postgresValues = "-h -p -U -d --host --port --username --dbname "
	mysqlValues    = "-h -P -u -D -S --host --port --user --database --socket "
	mongoValues    = "-u -p -d --host --port --username --password --authenticationDatabase --db --uri "
	herokuValues   = "-a -r -c --app --remote --confirm"
	envValues      = "-e --env --environment --settings --config --knexfile"

	appDatabase = "the data in the application's database"
)

var databasePrograms = []program{
	{names: "psql pgcli usql", values: postgresValues + "-c -f -v -o -F -P -L --command --file --set --variable --output", unless: "-l -V -? --list --version", does: psql},
	{names: "mysql mariadb mycli", values: mysqlValues + "-e --execute --init-command", unless: "--version", does: mysql},
	{names: "sqlite3 sqlite litecli duckdb", whole: true, values: "-cmd -init -separator -newline -nullvalue -c -s -e -f", unless: "-readonly --readonly", does: sqlite},
	{names: "mongosh mongo", values: mongoValues + "-f --eval --file", unless: "-h --nodb --version", does: mongo},
	{
		names: "redis-cli valkey-cli keydb-cli iredis", rest: 1, values: "-h -p -s -a -u -n -r -i -d -t --user --pass --cacert --cert --key --sni --pattern",
		unless: "--scan --version", does: redis,
	},
	{names: "cockroach", verb: "sql", values: "-e -f -d -u --execute --file --database --user --host --url", does: querySQL},
	{names: "clickhouse-client clickhouse", values: "-q -d -h -u --query --database --host --user", does: querySQL},
	{names: "sqlcmd cqlsh snowsql", values: "-Q -q -e -f -i -S -U -P -d -k -u --query --execute --file", does: querySQL},
	{names: "bq", verb: "** query", unless: "--dry_run", does: queryOperands},
	{names: "turso", verb: "db shell *", does: queryOperands},
	{names: "wrangler", verb: "d1 execute", values: "--command --file", does: querySQL},
	{names: "prisma", verb: "db execute", values: "--file --schema --url", does: querySQL},
	{names: "heroku", verb: "pg:psql|psql", values: "-a -c -f --app --command --file", does: psql},
	{names: "rails manage.py django-admin django artisan", verb: "dbconsole|db|dbshell", does: querySQL},

	{names: "dropdb", values: postgresValues, unless: "-V -? --version", is: DropData, what: "the database", does: named},
	{names: "pg_restore", needs: "-c --clean", values: postgresValues + "-f -j -n -t -F --file", unless: "-l -f --list --file", is: DropData, what: "the tables that the dump replaces"},
	{names: "pg_dropcluster pg_resetwal", unless: "-n --dry-run", is: DropData, what: "the data of a PostgreSQL cluster"},
	{names: "mysqladmin mariadb-admin", verb: "** drop", whole: true, is: DropData, what: "the database", does: named},
	{names: "mongorestore", needs: "--drop", unless: "--dryRun", is: DropData, what: "the collections that the dump replaces"},
	{names: "mongoimport", needs: "--drop", is: DropData, what: "the collection that the import replaces"},
	{names: "influx", verb: "bucket|org delete", is: DropData, what: "an InfluxDB bucket"},
	{names: "kafka-topics kafka-topics.sh", needs: "--delete", values: "--delete-config", is: DropData, what: "a Kafka topic"},
	{names: "etcdctl", verb: "** del", needs: "--prefix --from-key", is: DropData, what: "the etcd keys under", does: named},

	{names: "prisma", verb: "migrate reset", unless: "-h", is: ResetData, what: appDatabase},
	{names: "prisma", verb: "db push", needs: "--force-reset --accept-data-loss", unless: "-h", is: ResetData, what: appDatabase},
	{names: "supabase", verb: "db reset", unless: "-h", is: ResetData, what: "the data in the Supabase database"},
	{names: "supabase", verb: "stop", needs: "--no-backup", is: ResetData, what: "the data in the local Supabase database"},
	{names: "heroku", verb: "pg:reset|pg:backups:restore|pg:copy", values: herokuValues, unless: "-h", is: ResetData, what: "the data in the Heroku database"},
	{
		names: "rails rake hanami", values: envValues, unless: "-h -n -T -D --dry-run --tasks --describe", does: reset,
		verb: "** db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:truncate_all|db:migrate:reset|db:schema:load|db:schema:load:*|db:structure:load|db:seed:replant",
	},
	{names: "rails rake", verb: "** db:migrate VERSION=0", values: envValues, does: reset},
	{names: "manage.py django-admin django", verb: "flush|reset_db|reset_schema", values: envValues, unless: "-h", does: reset},
	{names: "manage.py django-admin django", verb: "migrate * zero", values: envValues, unless: "-h --plan --fake --check", does: reset},
	{names: "artisan", verb: "migrate:fresh|migrate:refresh|migrate:reset|db:wipe", values: envValues, unless: "-h --pretend", does: reset},
	{names: "sail ddev lando", verb: "artisan|php|psql|mysql", rest: 1, does: wrapVerb},
	{names: "symfony", verb: "console", rest: 1, does: wrapVerb},
	{names: "console", verb: "doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d", needs: "-f --force", values: envValues, unless: "-h", does: reset},
	{names: "console", verb: "doctrine:fixtures:load|d:f:l", values: envValues, unless: "-h --append --dry-run", does: reset},
	{names: "wp", verb: "db|site reset|drop|clean|empty", does: reset},
	{names: "drush", verb: "sql:drop|sql-drop|site:install|si", does: reset},
	{names: "alembic flask", verb: "** downgrade base", unless: "-h --sql", does: reset},
	{names: "flyway", verb: "** clean", whole: true, does: reset},
	{names: "liquibase", verb: "** dropAll|drop-all", does: reset},
	{names: "mvn mvnw gradle gradlew", verb: "** flyway:clean|*flywayClean|liquibase:dropAll|dropAll", whole: true, unless: "-m --dry-run", does: reset},
	{names: "knex", verb: "migrate:rollback", needs: "--all", values: envValues, does: reset},
	{names: "sequelize sequelize-cli", verb: "db:drop|db:migrate:undo:all|db:seed:undo:all", values: envValues, does: reset},
	{names: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", verb: "** schema:drop", unless: "-h", does: reset},
	{names: "mikro-orm", verb: "schema:drop|schema:fresh|migration:fresh", unless: "-h -d --dump", does: reset},
	{names: "drizzle-kit", verb: "push|push:*", needs: "--force", does: reset},
	{names: "mix", verb: "** ecto.drop|ecto.drop,|ecto.reset|ash.reset", does: resetUnlessHelp},
	{names: "mix", verb: "ecto.rollback", needs: "--all", does: reset},
	{names: "dotnet dotnet-ef", verb: "** database drop", unless: "-h --dry-run", does: reset},
	{names: "dotnet dotnet-ef", verb: "** database update 0", unless: "-h", does: reset},
	{names: "cargo", verb: "test|nextest|bench|add|remove|search", is: Opaque},
	{names: "diesel sqlx cargo", verb: "** database|db reset|drop", unless: "-h", does: resetUnlessHelp},
	{names: "diesel", verb: "migration revert|redo", needs: "-a --all", does: reset},
	{names: "sea-orm-cli", verb: "migrate fresh|refresh|reset", unless: "-h", does: reset},
	{names: "dbmate migrate", verb: "** drop", whole: true, values: envValues, unless: "-h", does: reset},
	{names: "migrate", verb: "** down", whole: true, needs: "-all", does: reset},
	{names: "goose", verb: "** reset", whole: true, does: reset},
	{names: "atlas", verb: "schema clean", unless: "-h --dry-run", does: reset},
}

// named adds the first operands to what the row destroys: "the database app".
func named(u *use) {
	e := &u.effects[len(u.effects)-1]
	if names := shell.Concat(u.operands[:min(len(u.operands), 3)], " "); names.Text != "" && names.Known() && !names.Secret {
		e.What += " " + names.Text
	}
}

// reset empties a framework's database, unless it is plainly the one for tests.
func reset(u *use) {
	settings := u.all("-e --env --environment --settings")
	for name := range strings.FieldsSeq("RAILS_ENV RACK_ENV HANAMI_ENV MIX_ENV APP_ENV NODE_ENV DJANGO_SETTINGS_MODULE") {
		for _, w := range u.Args {
			if value, ok := strings.CutPrefix(w.Text, name+"="); ok {
				settings = append(settings, w.With(value))
			}
		}
		settings = append(settings, u.Env.Get(name))
	}
	// The most specific setting decides.
	i := slices.IndexFunc(settings, shell.Word.Known)
	if i < 0 || !slices.ContainsFunc(nameParts(settings[i].Text), func(part string) bool { return plain.Listed("test tests testing", part) }) {
		u.add(Effect{Kind: ResetData, What: appDatabase})
	}
	u.add(Effect{Kind: Opaque}) // the database may be a file
}

func resetUnlessHelp(u *use) {
	if !plain.Listed("help test", u.verb[0].Text) {
		reset(u)
	}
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

func querySQL(u *use) {
	u.query(Effect{Lang: Postgres}, u.all("-e -q -Q -c --execute --query --command"), u.all("-f -i --file"))
}

func queryOperands(u *use) { u.query(Effect{Lang: Postgres}, u.operands, nil) }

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
	for i := range words { // an argument's own lines are no commands
		words[i].Text = strings.ReplaceAll(words[i].Text, "\n", " ")
	}
	if len(words) > 0 {
		words = []shell.Word{shell.Concat(words, " ")}
	}
	u.query(Effect{Lang: Redis}, words, nil)
}

// nameParts splits a name in any style into lower-case words.
func nameParts(name string) []string {
	var spaced strings.Builder
	for i, r := range name {
		if 'A' <= r && r <= 'Z' && i > 0 && name[i-1] >= 'a' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return strings.FieldsFunc(strings.ToLower(spaced.String()), func(r rune) bool { return r < 'a' || r > 'z' })
}
