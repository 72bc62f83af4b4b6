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
	if testing, file := u.testing(); !testing || file != "" {
		u.add(e)
	}
	u.add(Effect{Kind: Opaque})
}

func symfonyConsole(u *use) { u.exec(Effect{Words: u.Args[u.place("console"):]}) }
