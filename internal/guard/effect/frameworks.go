package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	envValues = "-e --env --environment --settings --config --knexfile"
	django    = "manage.py django-admin django"

	railsResets = "db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:truncate_all|db:migrate:reset|" +
		"db:schema:load|db:schema:load:*|db:structure:load|db:seed:replant"

	appDatabase = "the data in the application's database"
)

// frameworkPrograms reset an application's database, or run code beside it.
var frameworkPrograms = []program{
	{
		names: "prisma", verb: "db push", needs: "--force-reset --accept-data-loss", is: ResetData, what: appDatabase,
		example: "prisma db push --force-reset",
	},
	{
		names: "supabase", verb: "db reset", is: ResetData, what: "the data in the Supabase database",
		example: "supabase db reset",
	},
	{
		names: "supabase", verb: "stop", needs: "--no-backup", is: ResetData,
		what: "the data in the local Supabase database", example: "supabase stop --no-backup",
	},
	{
		names: "heroku", verb: "pg:reset|pg:backups:restore|pg:copy", values: "-a -r -c --app --remote --confirm",
		is: ResetData, what: "the data in the Heroku database", example: "heroku pg:reset",
	},
	{
		names: "rails rake hanami", verb: "** " + railsResets, values: envValues,
		unless: "-n -T -D --tasks --describe", does: reset, example: "rails db:drop",
	},
	{
		names: "rails rake", verb: "** db:migrate VERSION=0", values: envValues, does: reset,
		example: "rake db:migrate VERSION=0",
	},
	{names: django, verb: "flush|reset_db|reset_schema", values: envValues, does: reset, example: "django-admin flush"},
	{
		names: django, verb: "migrate * zero", values: envValues, unless: "--plan --fake --check", does: reset,
		example: "django-admin migrate shop zero",
	},
	{
		names: "artisan", verb: "migrate:fresh|migrate:refresh|migrate:reset|db:wipe|queue:clear", values: envValues,
		does: reset, example: "artisan migrate:fresh --env=testing",
	},
	{
		names: "sail ddev lando", verb: "artisan|php|psql|mysql", rest: 1, does: wrapVerb,
		example: "sail artisan db:wipe",
	},
	{names: "symfony", verb: "console", rest: 1, does: wrapVerb, example: "symfony console d:d:d -f"},
	{
		names: "console", verb: "doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d", needs: "-f --force",
		values: envValues, does: reset, example: "console d:d:d -f",
	},
	{
		names: "console", verb: "doctrine:fixtures:load|d:f:l", values: envValues, unless: "--append", does: reset,
		example: "console doctrine:fixtures:load",
	},
	{names: "wp", verb: "db|site reset|drop|clean|empty", does: reset, example: "wp db reset"},
	{names: "drush", verb: "sql:drop|sql-drop|site:install|si", does: reset, example: "drush sql:drop"},
	{names: "flyway", verb: "** clean", whole: true, does: reset, example: "flyway clean"},
	{names: "liquibase", verb: "** dropAll|drop-all", does: reset, example: "liquibase drop-all"},
	{
		names: "mvn mvnw gradle gradlew", verb: "** flyway:clean|*flywayClean|liquibase:dropAll|dropAll", whole: true,
		unless: "-m", does: reset, example: "mvn flyway:clean",
	},
	{
		names: "knex", verb: "migrate:rollback", needs: "--all", values: envValues, does: reset,
		example: "knex migrate:rollback --all",
	},
	{
		names: "sequelize sequelize-cli", verb: "db:drop|db:migrate:undo:all|db:seed:undo:all", values: envValues,
		does: reset, example: "sequelize db:drop",
	},
	{
		names: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", verb: "** schema:drop", does: reset,
		example: "typeorm schema:drop",
	},
	{
		names: "mikro-orm", verb: "schema:drop|schema:fresh|migration:fresh", unless: "-d --dump", does: reset,
		example: "mikro-orm schema:fresh",
	},
	{names: "drizzle-kit", verb: "push|push:*", needs: "--force", does: reset, example: "drizzle-kit push --force"},
	{
		names: "mix", verb: "** ecto.drop|ecto.drop,|ecto.reset|ash.reset", does: resetUnlessHelp,
		example: "mix ecto.reset",
	},
	{names: "mix", verb: "ecto.rollback", needs: "--all", does: reset, example: "mix ecto.rollback --all"},
	{names: "dotnet dotnet-ef", verb: "** database drop", does: reset, example: "dotnet ef database drop"},
	{names: "dotnet dotnet-ef", verb: "** database update 0", does: reset, example: "dotnet ef database update 0"},
	{names: "cargo", verb: "test|nextest|bench|add|remove|search|run", is: Opaque, example: "cargo test db drop"},
	{
		names: "diesel sqlx cargo", verb: "** database|db reset|drop", does: resetUnlessHelp,
		example: "cargo sqlx database reset",
	},
	{names: "dbmate migrate", verb: "** drop", whole: true, values: envValues, does: reset, example: "dbmate drop"},
	{names: "atlas", verb: "schema clean", does: reset, example: "atlas schema clean"},

	{
		names: "rails", verb: "runner|r|console|c", values: envValues, does: railsRunner,
		example: "rails runner Order.delete_all",
	},
	{
		names: django + " flask", verb: "shell|shell_plus", values: envValues + " -c --command --app",
		does: djangoShell, example: "django-admin shell -c 'Order.objects.all().delete()'",
	},
	{
		names: "artisan", verb: "tinker", values: envValues + " --execute", does: tinker,
		example: "artisan tinker --execute 'Order::truncate()'",
	},
	{names: "wp drush", verb: "eval|php:eval|ev", does: evalPHP, example: `wp eval '$wpdb->query("DROP TABLE t")'`},
	{names: "mix", verb: "run|eval", values: "-e --eval", does: mixRun, example: "mix run -e 'Repo.delete_all(Order)'"},
}

// environment is how a framework is told which of its databases to use.
type environment struct {
	programs  string
	variables string
	// file must exist, with the environment's name after it. Without it the
	// framework silently takes the everyday database, where others refuse.
	file string
}

var environments = [...]environment{
	{programs: "rails rake hanami", variables: "RAILS_ENV RACK_ENV HANAMI_ENV"},
	{programs: django, variables: "DJANGO_SETTINGS_MODULE"},
	{programs: "mix", variables: "MIX_ENV"},
	{programs: "knex sequelize sequelize-cli", variables: "NODE_ENV"},
	{programs: "artisan console", variables: "APP_ENV", file: ".env."},
}

// testing reports whether the call selects the database for tests. If that holds
// only as long as some file exists, it returns the file too.
func (u *use) testing() (ok bool, file string) {
	name := Name(u.Args[0].Text)
	i := slices.IndexFunc(environments[:], func(e environment) bool { return plain.Listed(e.programs, name) })
	if i < 0 {
		return false, ""
	}
	var settings []shell.Word // the most specific first
	if name != "mix" {        // whose -e is code
		settings = u.all("-e --env --environment --settings")
	}
	for variable := range strings.FieldsSeq(environments[i].variables) {
		for _, w := range u.Args {
			if value, ok := strings.CutPrefix(w.Text, variable+"="); ok {
				settings = append(settings, w.With(value))
			}
		}
		settings = append(settings, u.Env.Get(variable))
	}
	at := slices.IndexFunc(settings, shell.Word.Known)
	if at < 0 || !intent.Split(settings[at].Text).Has("test tests testing") {
		return false, ""
	}
	if environments[i].file != "" {
		file = environments[i].file + settings[at].Text
	}
	return true, file
}

// reset empties a framework's database, unless it is plainly the one for tests.
func reset(u *use) {
	testing, file := u.testing()
	if !testing || file != "" {
		u.add(Effect{Kind: ResetData, What: appDatabase, Path: shell.Word{Text: file}})
	}
	u.add(Effect{Kind: Opaque}) // the database may be a file
}

func resetUnlessHelp(u *use) {
	if !plain.Listed("help test", u.verb[0].Text) {
		reset(u)
	}
}

// inApplication runs code with the application loaded: that which is given, or else the input.
func (u *use) inApplication(lang Lang, code []shell.Word) {
	e := Effect{Kind: Script, Lang: lang, Path: stdin}
	if len(code) > 0 {
		e = Effect{Kind: Script, Lang: lang, Code: shell.Concat(code, "\n")}
	}
	if testing, file := u.testing(); !testing || file != "" {
		u.add(e)
	}
	u.add(Effect{Kind: Opaque})
}

func railsRunner(u *use) {
	code := u.operands
	if first := u.operand(0).Text; first == Stdin || path.Ext(first) == ".rb" {
		code = nil
	}
	u.inApplication(Ruby, code)
}

func djangoShell(u *use) { u.inApplication(Python, u.all("-c --command")) }

// PHP's calls, strings and variables are near enough to Perl's for a shallow look, and Elixir's to Ruby's.

func tinker(u *use) { u.inApplication(Perl, u.all("--execute")) }

func evalPHP(u *use) { u.inApplication(Perl, u.operands) }

func mixRun(u *use) { u.inApplication(Ruby, append(u.all("-e --eval"), u.operands...)) }
