package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const django = "manage.py django-admin django"

// frameworkPrograms run code beside an application's database.
var frameworkPrograms = []program{
	{names: "mikro-orm", needs: "-d", is: Opaque, example: "mikro-orm schema:drop -d"},
	{names: "symfony", verb: "console", rest: 1, does: symfonyConsole, example: "symfony console d:d:d -f"},
	{names: "mix", verb: "run|eval", values: "-e --eval", does: inApplication, example: "mix run -e 'R.delete_all(O)'"},
	{
		names: django + " rails flask artisan wp drush", verb: "runner|r|console|c|shell|shell_plus|tinker|eval|php:eval|ev",
		values: "-e -c --env --environment --settings --config --app --command --execute", does: inApplication,
		example: "rails runner Order.delete_all",
	},
}

// environment is how a framework is told which of its databases to use.
type environment struct {
	programs  string
	variables string
	file      string // defines the environment, whose name %s stands for
	// home is what an application of this framework has. Where it is missing there
	// is no telling where file should be. With none, file is always needed.
	home string
}

var environments = [...]environment{
	{"rails rake hanami", "RAILS_ENV RACK_ENV HANAMI_ENV", "config/environments/%s.rb", "config/environments"},
	{django, "DJANGO_SETTINGS_MODULE", "%s.py", "manage.py"},
	{"mix", "MIX_ENV", "config/%s.exs", "mix.exs"},
	{"knex sequelize sequelize-cli", "NODE_ENV", "", ""},
	{"artisan console", "APP_ENV", ".env.%s", ""},
}

// testing returns the environment for tests, with its name filled in, if the call selects it.
func (u *use) testing() (env environment, ok bool) {
	name := Name(u.Args[0].Text)
	i := slices.IndexFunc(environments[:], func(e environment) bool { return plain.Listed(e.programs, name) })
	if i < 0 {
		return env, false
	}
	if url := u.Env.Get("DATABASE_URL"); url.Known() && !isLoopback(url.Text) && !strings.Contains(url.Text, "test") {
		return env, false // it comes before the environment's own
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
		return env, false
	}
	env = environments[i]
	env.file = strings.Replace(env.file, "%s", strings.ReplaceAll(settings[at].Text, ".", "/"), 1)
	return env, true
}

// reset empties a framework's database, unless it is plainly the one for tests.
func (u *use) reset(what string) {
	if env, testing := u.testing(); !testing || env.file != "" {
		u.add(Effect{Kind: ResetData, What: what, Path: shell.Word{Text: env.file}, To: shell.Word{Text: env.home}})
	}
}

// inApplication runs code with the application loaded: that which is given, or else the input.
// PHP's calls, strings and variables are near enough to Perl's for a shallow look, and Elixir's to Ruby's.
func inApplication(u *use) {
	e := Effect{Kind: Script, Lang: Python, Path: stdin}
	options := "-c --command --execute"
	switch Name(u.Args[0].Text) {
	case "rails":
		e.Lang = Ruby
	case "mix":
		e.Lang, options = Ruby, "-e --eval"
	case "artisan", "wp", "drush":
		e.Lang = Perl
	}
	if code := append(u.all(options), u.operands...); len(code) > 0 && code[0].Text != Stdin {
		e.Path = shell.Word{}
		e.Code = shell.Concat(code, "\n")
	}
	// Without its file Laravel silently takes the everyday database, where the others do not start.
	if env, testing := u.testing(); !testing || env.file != "" && env.home == "" {
		u.add(e)
	}
	u.add(Effect{Kind: Opaque})
}

func symfonyConsole(u *use) { u.exec(Effect{Words: u.Args[u.place("console"):]}) }
