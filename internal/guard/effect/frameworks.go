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
	envValues = "-e --env --environment --settings --config"
	django    = "manage.py django-admin django"
)

// frameworkPrograms run code beside an application's database.
var frameworkPrograms = []program{
	{
		names: "sail ddev lando", verb: "artisan|php|psql|mysql", rest: 1, does: wrapVerb,
		example: "sail artisan db:wipe",
	},
	{names: "mikro-orm", needs: "-d", is: Opaque, example: "mikro-orm schema:drop -d"},
	{names: "symfony", verb: "console", rest: 1, does: wrapVerb, example: "symfony console d:d:d -f"},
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
	if url := u.Env.Get("DATABASE_URL"); url.Known() && !isLoopback(url.Text) && !strings.Contains(url.Text, "test") {
		return false, "" // it comes before the environment's own
	}
	// The most specific come first.
	var settings []shell.Word
	if option := u.line().value("e env environment settings"); option != "" && name != "mix" { // whose -e is code
		settings = shell.Words(option)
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
func (u *use) reset(what string) {
	if testing, file := u.testing(); !testing || file != "" {
		u.add(Effect{Kind: ResetData, What: what, Path: shell.Word{Text: file}})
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
