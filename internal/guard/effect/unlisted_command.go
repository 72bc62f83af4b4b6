package effect

import (
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	// runningWords say that a command follows.
	runningWords = "run exec execute ssh shell spawn proxy enter wrap retry watch sudo"
	// commandKeys take a whole command line.
	commandKeys = "c C x e a command commands cmd exec execute run script scripts args wrap"
	// machineWords say that the command runs on another machine, or in a container.
	machineWords = "ssh remote vm container instance machine pod codespace sandbox lxc incus multipass vagrant " +
		"limactl lima colima orb adb ansible pssh pdsh clush mosh tsh kamal dokku salt fly flyctl gcloud az aws " +
		"minikube crictl ddev lando virsh pct qm machinectl jexec rsh remsh dbclient et winrs host hosts " +
		"heroku chroot nsenter"

	// everydayNames are programs, but far more often some other program's subcommand.
	everydayNames = "install link unlink patch format env migrate console command exec time watch script test " +
		"pass security go mail http https trash join fmt at batch touch sort diff expand column fold paste screen " +
		"truncate serverless copilot atlas stack pod dotenv open code make task just service parallel zip which " +
		"say k py ed ex pr arch nice tr rev cut sync ssh flux django goose stat step bench orb"
	// fileCommands are the subcommands of many a program that keeps files elsewhere.
	fileCommands = "rm cp mv ls cat find grep head tail mkdir chmod chown"
	// productNames are programs, and also what a cloud's CLI calls the service.
	productNames = "mysql mariadb mongo sqlite node php python ruby clickhouse cockroach vault influx helm docker aws"
)

// wrapped finds the command among the arguments of a program that no row knows,
// and reports whether that accounts for the call.
func (u *use) wrapped(l *line) bool {
	words := slices.Clip(l.title) // those before the argument at hand
	var last intent.Phrase        // the subcommand before it
	mentioned := false            // a verb says that what follows is only talked about
	if l.nameEnds("ssh") {
		words = append(words, "ssh")
	}
	for i, a := range l.leading() {
		command := u.Args[a.at:]
		e := Effect{Flags: when(words.Has(machineWords), Remote)}
		// `enable NAME 'COMMAND'` runs it in that setting.
		inSetting := i > 1 && last.Has("enable use") && u.isCommandLine(a, words)
		switch {
		case slices.Contains(shell.Texts(u.Args[:a.at]), "--dry-run"): // the wrapper's own
			return false
		case mentioned && !inSetting && (a.key != "--" || !u.listed(Name(a.Text))):
			continue
		case u.Stdin.Source != nil && strings.Contains(a.Text, " {}") && u.listed(Name(strings.Fields(a.Text)[0])):
			u.operands = []shell.Word{a.Word} // a template for the lines of its input
			parallel(u)
			return true
		case u.isCommandLine(a, words):
			e.Words = append(shell.Words("sh", "-c"), a.Word)
		case a.attached || plain.Listed(textKeys, a.key) && len(a.key) > 1, a.namesLanguage(),
			strings.Contains(a.Text, "@") && l.last().key == "--": // a version to run the command with
			continue
		case last.Has("shell") && e.Flags == 0 && a.key == "" && l.last().key == "--" && u.listed(Name(l.last().Text)):
			continue // a package to run it with
		case a.key == "--" || u.startsCommand(command, last):
			e.Words = command
		}
		if len(e.Words) > 0 {
			if a.Text == "rm" && len(last) == 0 && a.key != "--" && e.Flags == 0 {
				u.ownPaths(l, command[1:])
			}
			e.Env = loadedAmong(l.arguments[:i])
			u.exec(e)
			u.add(Effect{Kind: Print, Path: shell.Word{Text: shell.Hole}}) // the wrapper may say more
			name := Name(a.Text)
			if !plain.Listed(everydayNames, name) && !u.commandFollows(l, a) { // else the true command may yet come
				return a.key != "--" && u.surelyProgram(command) && (a.key == "" || u.acts(name))
			}
		}
		if isLogin(a.Text) || plain.Listed("host hosts", a.key) {
			words = append(words, "ssh")
		}
		if slices.Contains(l.namedBy, i) {
			last = intent.Split(a.Text)
			words = append(words, last...)
			mentioned = intent.Read(last).Mentions() && l.program != "pueue" // which runs what it adds
		}
	}
	return false
}

// commandFollows reports whether a known command comes after "--", and no word from a on says
// that a runs it. Then a may be only a subcommand or a value: `acme cmd build -- git clean -f`.
func (u *use) commandFollows(l *line, a argument) bool {
	last := l.last()
	if a.key == "--" || last.key != "--" || last.at == len(u.Args)-1 || !u.acts(Name(last.Text)) {
		return false
	}
	return !intent.Phrase(shell.Texts(u.Args[a.at:last.at])).Has(runningWords)
}

// surelyProgram reports whether the first of some words could not just as well
// be a subcommand, as it is in `az mysql delete`, `hut git delete` and `acme whoami`.
func (u *use) surelyProgram(words []shell.Word) bool {
	name := Name(words[0].Text)
	switch {
	case name == "git" && len(words) > 1:
		return !plain.Listed("create delete update list", words[1].Text)
	case name == "curl" && len(words) > 1:
		return words[1].Text != "delete"
	case name == "sh" && len(words) > 1:
		return isOption(words[1].Text) || !isName(words[1].Text)
	case plain.Listed(productNames, name), plain.Listed("export clear file type tree wait service whoami id", name):
		return false
	}
	return namedIn(u.tables, name) || !hasIdioms(name)
}

// isLogin recognises user@host.
func isLogin(text string) bool {
	user, host, _ := strings.Cut(text, "@")
	version := host == "latest" || strings.Trim(host, "v^~0123456789.") == "" && strings.Count(host, ".") < 3
	return user != "" && !version && !strings.ContainsAny(text, " /:")
}

// isCommandLine recognises a command that is one argument. Prose may start with
// a program's name too, so something must also say that it runs.
func (u *use) isCommandLine(a argument, before intent.Phrase) bool {
	first, _, spaced := strings.Cut(strings.TrimSpace(a.Text), " ")
	keyword := a.key == "e" && first == strings.ToUpper(first) // CLEAR is no program
	if !spaced || keyword || isStatement(a.Text) {
		return false
	}
	if plain.Listed("command cmd exec", a.key) {
		return !u.line().keepsSecrets() || u.listed(Name(first))
	}
	runs := before.Has(runningWords) || before.Has(machineWords) || a.key == "--" ||
		u.line().title.Has("start wait repeat loop until")
	expected := plain.Listed(commandKeys, a.key) || runs && !plain.Listed(textKeys, a.key)
	// Prose has no options.
	spelled := a.key == "" && strings.Contains(a.Text, " -") && !before.Has("publish post notify chat message comment")
	forService := a.key == "" && runs || plain.Listed("c C", a.key)
	return (expected || spelled) && u.listed(Name(first)) || forService && destroysThing(a.Text)
}

// destroysThing recognises a line that starts with a destroying verb and a kind of thing, in either order.
func destroysThing(line string) bool {
	words := strings.Fields(line)
	act := intent.Read(intent.Split(words[0]), intent.Split(words[1]))
	return act.Plain() && act.Alone && act.Object.Valuable()
}

// startsCommand reports whether words are a known program and its arguments,
// given the subcommand before them.
func (u *use) startsCommand(words []shell.Word, after intent.Phrase) bool {
	name := Name(words[0].Text)
	switch {
	case isRemote(words[0]) || strings.Contains(words[0].Text, " "):
		return false
	case plain.Listed(runningWords, after.Last()), name == "printenv":
		return u.listed(name)
	case strings.Contains(words[0].Text, "/") && !strings.Contains(words[0].Text, "bin/"): // a file such as .git/HEAD
		return false
	case plain.Listed(everydayNames, name), len(words) == 1, u.line().keepsData(), u.line().keepsSecrets():
		return false
	case plain.Listed(fileCommands, name):
		ownStore := after.Known() || len(after) == 0 && u.line().nameEnds("cli ctl cmd adm admin")
		return !ownStore && namesFiles(name, words[1:])
	case intent.Common(name) && !plain.Listed(productNames, name):
		return false
	case len(after) == 0 && !intent.Split(words[1].Text).Data(): // in `pulp rpm repository`, it says which kind
		return u.listed(name)
	}
	return u.acts(name)
}

// acts reports whether a program is known, and not as a harmless one. The names of those
// are many and short, and nothing is missed if one is taken for a subcommand or a value.
func (u *use) acts(name string) bool {
	return namedIn(u.tables[:len(u.tables)-1], name) || hasIdioms(name)
}

// namesFiles tells `acme rm -r build`, which is rm, from `acme rm prod`, which is a verb.
func namesFiles(command string, args []shell.Word) bool {
	ofFiles := func(w shell.Word) bool {
		return plain.Listed("-r -R -rf -fr -Rf -fR -rfv -rv", w.Text) ||
			strings.ContainsAny(w.Text, "/.") && !strings.Contains(w.Text, "=")
	}
	confirms := func(w shell.Word) bool { return plain.Listed("-y --yes", w.Text) } // which rm itself refuses
	removesFiles := slices.ContainsFunc(args, ofFiles) && !slices.ContainsFunc(args, confirms)
	elsewhere := slices.ContainsFunc(args, isRemote) || slices.ContainsFunc(args, isImageReference)
	return !elsewhere && (command != "rm" || removesFiles)
}

// namesLanguage recognises `-l sh` and `--shell bash`, which start no shell.
func (a argument) namesLanguage() bool {
	return plain.Listed("l lang language lexer syntax shell", a.key) && plain.Listed("sh bash zsh python ruby", a.Text)
}
