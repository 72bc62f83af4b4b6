package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// program is a row of the table: one use of a program. Lists are strings of
// words and code is a plain function, so that the table costs nothing to load.
type program struct {
	names string
	// verb is the operands that select this use. Each word lists patterns
	// with | between them, and ** stands for any number of operands.
	verb   string
	values string // the options that take a value
	needs  string // this use has one of these options
	unless string // any of these options makes it do nothing
	whole  bool   // -abc is one option, not three
	rest   int    // from this operand on, counted from 1 after the verb, none is an option

	each Kind       // what it does to each operand
	is   Kind       // what it does as a whole
	what string     // what that destroys or reveals
	does func(*use) // anything else

	example string // a command that this row reads; the tests hold it to that
}

// tables are searched in order, and the first row that fits a call applies.
var tables = [...][]program{
	filePrograms, textPrograms, gitPrograms, interpreters, networkPrograms, forgePrograms, credentialPrograms,
	databasePrograms, frameworkPrograms, containerPrograms, infrastructurePrograms, processPrograms, diskPrograms,
	macPrograms, windowsPrograms, jujutsuPrograms, wrappers, unpackPrograms, taskPrograms, harmlessPrograms,
}

// Of returns the effects of a call.
func Of(call shell.Call) []Effect {
	u := use{Call: call, tables: tables[:]}
	name := Name(call.Args[0].Text)
	stem := strings.TrimRight(name, "0123456789.-")
	if stem != name && len(stem) > 2 && name != stem+"0" && !u.listed(name) && u.listed(stem) {
		name = stem // exim4 and pg_restore-16, but not env0
	}
	u.readProgram(name)
	if u.does(Opaque) {
		u.readIdiom(name)
		if !u.grave() {
			u.scaffold()
			u.outputOptions()
		}
	}
	u.addOtherReadings(name)
	if first := call.Args[0]; strings.ContainsAny(first.Text, `/\`) {
		return slices.Insert(u.effects, 0, Effect{Kind: Script, Lang: Shebang, Path: first, Words: call.Args})
	}
	return u.effects
}

// does reports whether the call has an effect of some kind.
func (u *use) does(kind Kind) bool {
	return slices.ContainsFunc(u.effects, func(e Effect) bool { return e.Kind == kind })
}

func (u *use) grave() bool { return slices.ContainsFunc(u.effects, Effect.grave) }

// line returns the call as it reads with no row.
func (u *use) line() *line {
	if u.rowless == nil {
		u.rowless = readLine(u.Args)
		u.rowless.input = u.Stdin.From.File()
	}
	return u.rowless
}

// readProgram reads the call by the first row that fits, or else by its words.
func (u *use) readProgram(name string) {
	for _, table := range u.tables {
		if u.read(table, name) {
			return
		}
	}
	for _, prefix := range [...]string{"g", "gnu", "bsd", "uu-", "uu_", "zf_"} {
		if tool, ok := strings.CutPrefix(name, prefix); ok && plain.Listed(gnuTools, tool) {
			u.readProgram(tool)
			return
		}
	}
	if subcommand, ok := strings.CutPrefix(name, "git-"); ok && namedIn([][]program{gitCommands}, subcommand) {
		u.exec(Effect{Words: append(shell.Words("git", subcommand), u.Args[1:]...)})
		return
	}
	for family := range strings.FieldsSeq(families) {
		// One with a subcommand such as unzip-file has only the name in common.
		if strings.HasSuffix(name, family) && name != family && !strings.HasPrefix(u.line().words.String(), family) {
			u.readProgram(family)
			return
		}
	}
	u.row = &noRow
	if strings.HasPrefix(name, "get-") && path.Ext(name) == "" || name == "convertfrom-securestring" {
		getCmdlet(u)
	} else {
		unlisted(u)
	}
}

// gnuTools are installed on macOS and the BSDs with a prefix such as g. zsh has some built in, after zf_.
const gnuTools = "rm cp mv ln install mkdir mktemp touch tee truncate dd shred unlink chmod chown chgrp find ls " +
	"tar sed grep cat head tail sort cut tr base64 xargs env timeout time nice nohup stdbuf realpath readlink"

// families are the programs whose variants put something before the name: ugrep, goawk, pbzip2, jruby.
const families = "grep awk unzip cpio gzip bzip2 zstd rails python ruby"

var noRow program

// listed reports whether any row or idiom names a program.
func (u *use) listed(name string) bool { return namedIn(u.tables, name) || hasIdioms(name) }

func namedIn(tables [][]program, name string) bool {
	for _, table := range tables {
		if slices.ContainsFunc(table, func(p program) bool { return plain.Listed(p.names, name) }) {
			return true
		}
	}
	return false
}

// read applies the first row of a table that fits, if one does.
func (u *use) read(table []program, name string) bool {
	for i := range table {
		if p := &table[i]; plain.Listed(p.names, name) && u.fits(p) {
			u.apply(p)
			return true
		}
	}
	return false
}

// Name returns the name by which a program is known, however it was called:
// /usr/bin/RM, rm.exe, rimraf@5 or python3.12.
func Name(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "="), "@") // zsh looks =rm up in PATH
	switch ext := path.Ext(name); {
	case ext == ".exe" || ext == ".cmd" || ext == ".com":
		return strings.TrimSuffix(name, ext)
	case plain.HasPrefix(name, "mkfs.", "newfs_"):
		return name[:strings.IndexAny(name, "._")]
	case plain.Listed("python pypy ruby perl php", strings.TrimRight(name, "0123456789.")):
		return strings.TrimRight(name, "0123456789.")
	}
	return name
}

// use is a call being read by a row.
type use struct {
	shell.Call
	tables   [][]program // handed in, since Go refuses tables whose rows refer to them
	row      *program
	options  []option
	verb     []shell.Word
	operands []shell.Word // after the verb
	dashes   int          // how many operands precede "--", or -1 without one
	effects  []Effect
	rowless  *line // see [use.line]

	valued     string  // the options that take a value in this reading, beside the row's
	doubts     []doubt // the options that might
	positional bool    // some row of the program goes by the place of an operand
}

func (u *use) fits(p *program) bool {
	u.parse(p)
	u.positional = u.positional || p.verb != "" || p.rest > 0
	n, ok := matchVerb(p.verb, u.operands)
	if !ok || p.needs != "" && !u.has(p.needs) {
		return false
	}
	u.verb = u.operands[:n]
	u.operands = u.operands[n:]
	if u.dashes >= 0 {
		u.dashes = max(u.dashes-n, 0)
	}
	return true
}

// matchVerb returns how many operands the verb takes up.
func matchVerb(verb string, operands []shell.Word) (n int, ok bool) {
	if verb == "" {
		return 0, true
	}
	word, rest, _ := strings.Cut(verb, " ")
	if word == "**" {
		for skip := range operands {
			if n, ok := matchVerb(rest, operands[skip:]); ok {
				return skip + n, true
			}
		}
		return 0, false
	}
	if len(operands) == 0 || !matchesAny(word, operands[0].Text) {
		return 0, false
	}
	n, ok = matchVerb(rest, operands[1:])
	return n + 1, ok
}

// matchesAny reports whether text fits one of the patterns in a|b*.
func matchesAny(patterns, text string) bool {
	for glob := range strings.SplitSeq(patterns, "|") {
		if shell.Matcher(glob)(text) {
			return true
		}
	}
	return false
}

func (u *use) apply(p *program) {
	if u.asksHelp() || u.has(p.unless) {
		return
	}
	if p.each != None {
		u.each(p.each, 0, u.operands)
	}
	if p.is != None {
		u.add(Effect{Kind: p.is, What: p.what})
	}
	if p.does != nil {
		p.does(u)
	}
	if u.grave() {
		u.excuse()
	}
}

// grave reports whether e is stopped whatever the project holds.
func (e Effect) grave() bool {
	return e.Kind >= DropData || e.Kind == Format || e.Kind == Reveal
}

// excuse takes back what help and dry runs do not do, and what is done only to
// a stand-in for a cloud on this machine. No row needs to list those options.
func (u *use) excuse() {
	l := u.line()
	helps := l.helps()
	rehearses := l.rehearses()
	loopback := isLoopback(l.value("endpoint-url endpoint"))
	for _, suffix := range [...]string{"_ENDPOINT_URL", "_ADDR", "_HTTP_ADDR"} {
		loopback = loopback || isLoopback(u.Env.Get(strings.ToUpper(l.program)+suffix).Text) && !l.has("endpoint-url address")
	}
	u.effects = slices.DeleteFunc(u.effects, func(e Effect) bool {
		if e.Kind == DropCloud && loopback {
			return true
		}
		return e.grave() && (helps || rehearses && e.Kind != Reveal)
	})
}

// add records effects. It and the other helpers of the rows are called from
// hundreds of places, and inlining them would make the package twice as large.
//
//go:noinline
func (u *use) add(effects ...Effect) { u.effects = append(u.effects, effects...) }

//go:noinline
func (u *use) each(kind Kind, flags Flag, paths []shell.Word) {
	for _, p := range paths {
		u.add(Effect{Kind: kind, Flags: flags, Path: p})
	}
}

// operand returns the i-th operand, or an empty word.
//
//go:noinline
func (u *use) operand(i int) shell.Word {
	if 0 <= i && i < len(u.operands) {
		return u.operands[i]
	}
	return shell.Word{}
}

// from returns the operands from the i-th on.
func (u *use) from(i int) []shell.Word { return u.operands[min(i, len(u.operands)):] }

// outputTo sends the output so far to the file that an option names, if given.
func (u *use) outputTo(options string) {
	if file, ok := u.value(options); ok {
		u.save(file, 0)
	}
}

// save sends the output so far to a file.
func (u *use) save(file shell.Word, flags Flag) {
	if file.Text != "-" && !shell.IsOutput(file.Text) {
		u.add(Effect{Kind: Replace, Flags: flags, Path: file}, Effect{Kind: Mute})
	}
}

// withNames makes "the database app" of "the database", if the names may be shown.
func withNames(what string, names []shell.Word) string {
	all := shell.Concat(names[:min(len(names), 3)], " ")
	if all.Text == "" || !all.Known() || all.Secret {
		return what
	}
	return what + " " + all.Text
}
