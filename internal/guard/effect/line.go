package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// line is a call as it can be read with no row to say which options take a value.
type line struct {
	program   string
	title     intent.Phrase // the words of its name
	flags     []string      // the options that are on, without their dashes
	arguments []argument    // all else
	input     string        // the file on its standard input, if that is known

	names   []intent.Phrase // the arguments that may be subcommands
	words   intent.Phrase   // all of theirs
	namedBy []int           // for each of names, its place in arguments
}

// argument is an operand, or the value of an option: there is no telling which.
type argument struct {
	shell.Word
	at       int    // its place among the call's arguments
	key      string // the option that it may belong to, or "--" right after those
	attached bool   // it does belong to it, as in --key=value
}

// The options whose part is the same in nearly every program, without their dashes.
const (
	switches = "y yes force quiet verbose debug silent all recursive json rm tty interactive detach privileged " +
		"frozen locked offline global batch non-interactive prod production"
	// textKeys take a name, a pattern or prose, and never a subcommand.
	textKeys = "m message title body description desc text comment note reason summary subject prompt label labels " +
		"tag name k g t grep filter search match pattern regex query format output o type event rule only skip " +
		"exclude include ignore project subscription profile permission permissions scope verb policy"
	// verbKeys take a subcommand.
	verbKeys = "action op operation command cmd mode task"
)

const (
	maxNames = 8  // how deep subcommands are looked for
	maxName  = 64 // the length of the longest
)

func readLine(args []shell.Word) *line {
	l := &line{program: Name(args[0].Text)}
	l.title = intent.Split(l.program)
	if strings.EqualFold(l.program, args[0].Text) { // a cmdlet's capitals part its words
		l.title = intent.Split(args[0].Text)
	}
	key := ""
	for i := 1; i < len(args); i++ {
		w := args[i]
		if verb, ok := spelledVerb(w.Text); ok && (key == "" || strings.Contains(w.Text, ":")) {
			l.arguments = append(l.arguments, argument{Word: w.With(verb), at: i, key: "action", attached: true})
			continue
		}
		if !isOption(w.Text) {
			l.arguments = append(l.arguments, argument{Word: w, at: i, key: key})
			if key == "--" { // what follows is another program's
				break
			}
			key = ""
			continue
		}
		name, value, attached := strings.Cut(w.Text, "=")
		name = flagName(name)
		if !plain.Listed(offValues, value) {
			l.flags = append(l.flags, name)
		}
		key = name
		switch {
		case w.Text == "--":
			key = w.Text
		case attached:
			l.arguments = append(l.arguments, argument{Word: w.With(value), at: i, key: name, attached: true})
			key = ""
		case isSwitch(name):
			key = ""
		}
	}
	l.findNames()
	l.words = slices.Concat(l.names...)
	return l
}

// spelledVerb returns the verb in action=delete, in truncate:set=carts, or in /delete as Windows spells an option.
func spelledVerb(text string) (verb string, ok bool) {
	if key, value, found := strings.Cut(text, "="); found {
		if verb, object, ok := strings.Cut(key, ":"); ok {
			return verb, intent.Read(intent.Split(verb)).Plain() && intent.Split(object).Valuable() && isName(verb)
		}
		return value, plain.Listed("action command operation method", key) && isName(value)
	}
	verb, ok = strings.CutPrefix(text, "/")
	return verb, ok && isName(verb) && intent.Read(intent.Split(verb)).Plain()
}

// offValues turn an option off, as in --force=false.
const offValues = "false none no 0"

func isOption(text string) bool { return len(text) > 1 && text[0] == '-' }

// flagName returns an option without its dashes. Only a single letter keeps its case.
func flagName(option string) string {
	name := strings.TrimLeft(option, "-")
	if len(name) > 1 {
		return strings.ToLower(name)
	}
	return name
}

func isSwitch(name string) bool {
	return plain.Listed(switches, name) || strings.HasPrefix(name, "no-")
}

// leading returns the arguments among which subcommands and commands are looked for.
func (l *line) leading() []argument { return l.arguments[:min(len(l.arguments), 4*maxNames)] }

// last returns the last argument, or an empty one.
func (l *line) last() argument {
	if len(l.arguments) == 0 {
		return argument{}
	}
	return l.arguments[len(l.arguments)-1]
}

// findNames picks the arguments that may be subcommands.
func (l *line) findNames() {
	for i, a := range l.leading() {
		if a.key == "--" || len(l.names) >= maxNames {
			return
		}
		// After a source file, the words are that file's own.
		if a.key == "" && plain.Listed(".py .js .mjs .ts .tsx .rb .go .rs .php .jar .sh", path.Ext(a.Text)) {
			return
		}
		if group, action, _ := strings.Cut(a.Text, "/"); i == 0 && isName(action) && isName(group) {
			if group == "migrate" || plain.Listed("delete destroy purge", action) { // a route, and no folder
				a.Text = group + ":" + action
			}
		}
		ofKeyboard := plain.Listed("Delete DEL", a.Text) && i > 0 && l.arguments[i-1].Text == "key"
		if !isName(a.Text) || ofKeyboard {
			continue
		}
		if a.key != "" && !l.mayBeSubcommand(i) {
			continue
		}
		for name := range strings.SplitSeq(a.Text, ":") { // db:drop is db drop
			l.names = append(l.names, intent.Split(name))
			l.namedBy = append(l.namedBy, i)
		}
	}
}

// mayBeSubcommand decides on a word that follows an option. The option may take
// no value, so the worse reading holds wherever the line makes sense by it.
func (l *line) mayBeSubcommand(i int) bool {
	a := l.arguments[i]
	if plain.Listed(verbKeys, a.key) { // but a record of actions is searched by them
		return !slices.Concat(l.names...).Has("events audit logs history activity")
	}
	if a.key == "o" && plain.Listed("delete destroy purge", a.Text) { // for operation, if no subcommand is given
		return len(l.names) == 0 && len(l.operands(i)) < 2
	}
	tool := a.key == "t" && len(l.names) == 0 && l.nameHolds("adm") // for tool or task
	if a.attached || plain.Listed(textKeys, a.key) && !tool || intent.Read(l.names...).Verb != "" {
		return false
	}
	name := intent.Split(a.Text)
	if !intent.Read(name).Removes() || intent.Split(a.key).Valuable() { // --app says which app
		return false
	}
	leads := len(a.key) == 1 && len(l.names) == 0
	if leads && plain.Listed("a A c t", a.key) && name.Valuable() { // for action or command
		return true
	}
	if i+1 == len(l.arguments) || l.arguments[i+1].key != "" { // `acme -v destroy`, but `sync --missing delete`
		return leads && len(name) == 1
	}
	verbFollows := slices.ContainsFunc(l.arguments[i+1:min(i+4, len(l.arguments))], func(next argument) bool {
		return next.key == "" && intent.Read(intent.Split(next.Text)).Verb == next.Text
	})
	return (leads || len(name) == 1) && !verbFollows
}

// isName reports whether text could name a subcommand. A dot is a file's, unless
// a verb follows it, as in users.delete.
func isName(text string) bool {
	if len(text) > maxName || strings.ContainsAny(text, " \t\n/\\=@*("+shell.Hole) {
		return false
	}
	ext := strings.TrimPrefix(path.Ext(text), ".")
	return ext == "" || intent.Read(intent.Split(ext)).Verb != ""
}

//go:noinline
func (l *line) has(flags string) bool {
	return slices.ContainsFunc(l.flags, func(flag string) bool { return plain.Listed(flags, flag) })
}

// hasFlagWith reports whether an option starts with one of some words, as --replace-all does.
func (l *line) hasFlagWith(words string) bool {
	return slices.ContainsFunc(l.flags, func(flag string) bool {
		first, _, _ := strings.Cut(flag, "-")
		return plain.Listed(words, first)
	})
}

// nameHolds reports whether the program's name has one of some parts in it.
func (l *line) nameHolds(parts string) bool {
	return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(l.program, part) })
}

func (l *line) nameEnds(endings string) bool {
	return slices.ContainsFunc(strings.Fields(endings), func(end string) bool { return strings.HasSuffix(l.program, end) })
}

// value returns the last argument that follows one of the keys.
func (l *line) value(keys string) string {
	for _, a := range slices.Backward(l.arguments) {
		if plain.Listed(keys, a.key) {
			return a.Text
		}
	}
	return ""
}

// after returns the operands that follow the verb of an act.
func (l *line) after(act intent.Act) []shell.Word {
	first := 0
	if act.At < len(l.names) && l.names[act.At].Has(act.Verb) {
		first = l.namedBy[act.At] + 1
	}
	return l.operands(first)
}

// operands returns the arguments, from some one on, that follow no option.
func (l *line) operands(first int) (operands []shell.Word) {
	for _, a := range l.arguments[first:] {
		if a.key == "" {
			operands = append(operands, a.Word)
		}
	}
	return operands
}

// values returns all the arguments, as if no option took one.
func (l *line) values() (all []shell.Word) {
	for _, a := range l.arguments {
		all = append(all, a.Word)
	}
	return all
}

// helps reports whether the call only prints its help.
func (l *line) helps() bool {
	if l.has("help ? longhelp usage") || l.bare("h") || l.bare("version") || l.bare("V") && len(l.arguments) == 0 {
		return true
	}
	return l.last().key == "" && plain.Listed("help /?", l.last().Text)
}

// rehearses reports whether the call only prints what it would do.
func (l *line) rehearses() bool {
	const byDefault = "wal-g p4 duplicity aws-nuke kafka-consumer-groups kafka-consumer-groups.sh"
	if plain.Listed(byDefault, l.program) && !l.has(confirmations+" force execute delete no-dry-run") {
		return true
	}
	if l.value("dry-run dryrun") == "false" {
		return false
	}
	told := func(a argument) bool {
		return plain.Listed("dry-run dryrun", a.Text) || plain.Listed("execute commit apply", a.key) && a.Text == "false"
	}
	return slices.ContainsFunc(l.flags, l.rehearsal) || slices.ContainsFunc(l.leading(), told)
}

// rehearsal recognises --dry-run and the many names for it.
func (l *line) rehearsal(flag string) bool {
	const (
		names = "dryrun what-if whatif noop no-op no-act no-action no-execute no-exec no-apply no-changes just-print " +
			"simulate simulation pretend preview diff-run test-run trial-run generate-cli-skeleton test print-sql dump-sql"
		looks = "plan check explain print validate verify list show report diff preview sql"
	)
	first, rest, _ := strings.Cut(strings.ReplaceAll(flag, "_", "-"), "-")
	switch {
	case first == "dry", plain.Listed(names, flag):
		return true
	case rest == "only":
		return plain.Listed(looks, first)
	}
	return plain.Listed("plan check explain print dump", flag) && l.bare(flag)
}

// bare reports whether an option is given with no value. With one, -h is a host and -n a name.
func (l *line) bare(flag string) bool { return l.has(flag) && l.value(flag) == "" }

// loopback reports whether the call is aimed at this machine's own port, where
// a developer keeps what is thrown away.
func (l *line) loopback() bool {
	return l.has("local") && l.value("h host") == "" || slices.ContainsFunc(shell.Texts(l.values()), isLoopback)
}

// bundles reports whether a short option is given, alone or as in -rdN.
func (l *line) bundles(letter rune) bool {
	const mostLetters = 4
	return slices.ContainsFunc(l.flags, func(flag string) bool {
		return len(flag) <= mostLetters && strings.ContainsRune(flag, letter)
	})
}
