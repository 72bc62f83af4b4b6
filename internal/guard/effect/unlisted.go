package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// unlisted reads a call that no row fits, by what its words say: a command among
// its arguments, a statement for a database, or a verb and its object.
func unlisted(u *use) {
	u.add(Effect{Kind: Opaque})
	l := readLine(u.Args)
	if u.wrapped(l) {
		return
	}
	if ownProgram(u.Args[0].Text) || l.helps() {
		return
	}
	rehearses := l.rehearses() || l.bare("n")
	if !rehearses && (u.statements(l) || u.requestIn(l)) || l.loopback() {
		return
	}
	act := l.act()
	u.filter(l, act)
	if !rehearses {
		u.unpacker(l)
	}
	if !rehearses && l.exposes(act) {
		u.add(Effect{Kind: Expose})
	}
	if what := l.destroyed(act); what != "" && !rehearses {
		u.destroy(l, act, what)
	} else if l.reveals(act) {
		u.reveal("a credential of " + l.program)
	}
}

// ownProgram reports whether a command names a file of the project, or one that
// was just built, rather than installed software. Its author knows what it does.
func ownProgram(command string) bool {
	command = strings.ReplaceAll(command, `\`, "/")
	if !strings.Contains(command, "/") {
		return plain.Listed(".js .mjs .ts .py .rb", path.Ext(command))
	}
	installed := [...]string{
		"node_modules/", "vendor/", "venv/", "/.local/", "/.cargo/", "/.dotnet/", "/go/bin/", "/Program Files",
	}
	if slices.ContainsFunc(installed[:], func(folder string) bool { return strings.Contains(command, folder) }) {
		return false
	}
	top, _, _ := strings.Cut(strings.TrimPrefix(command, "/"), "/")
	return command[0] != '/' || !plain.Listed("usr bin sbin opt snap nix Applications Library System", top)
}

// act returns the verb and object of the line, from the program's name or else
// from its subcommands.
func (l *line) act() intent.Act {
	act := intent.Read(l.title)
	cmdlet := strings.HasPrefix(l.program, "remove-")
	saysAll := act.Object.Known() && (act.Removes() || act.Mentions()) // as lvremove and createdb do
	if !saysAll && !cmdlet && !plain.Listed("delete rm", act.Verb) {
		act = intent.Read(l.names...)
	}
	switch {
	case len(act.Object) > 0 || act.Verb == "":
	case plain.Listed(dataPrograms, l.program):
		act.Object = intent.Phrase{"data"}
	case l.title.Known() && !act.Shows(): // docker-machine rm, coverage erase
		act.Object = l.title
	}
	forced := l.has("f force volumes") && !act.Removes() // a bare `remove -f` is too common to be evidence
	act.Confirmed = l.has(confirmations) || forced || cmdlet || l.administers()
	return act
}

// dataPrograms keep nothing but data, and so do not say what they remove.
const dataPrograms = "restic rustic borg kopia duplicity duplicacy pgbackrest barman bup " +
	"rbd rados hdfs hadoop b2 ossutil"

// administers recognises the programs that run a server: their reset is no game's.
func (l *line) administers() bool {
	return strings.HasSuffix(l.program, "ctl") || strings.HasSuffix(l.program, "adm") ||
		strings.HasSuffix(l.program, "admin")
}

// objectOf names what a program or a service acts on: "the acme volumes".
func objectOf(owner string, act intent.Act) string {
	return "the " + owner + " " + cmp.Or(act.Object.String(), "resource")
}

// destroyed names what the line destroys, or returns "".
func (l *line) destroyed(act intent.Act) string {
	what := objectOf(l.program, act)
	switch {
	case l.deletesByMethod():
		return what
	case act.Destroys():
		if l.endsInName(act) {
			return ""
		}
		return what
	case act.Verb == "unset" && l.namesCredential():
		return what
	case plain.Listed("prune forget expire", act.Verb) && l.retains():
		return "the older backups of " + l.program
	case l.has("rm rmr") && plain.Listed(dataPrograms, l.program):
		return what
	case act.Loads() && l.has(replacements):
		return "the data that " + l.program + " replaces"
	case act.Mentions(), act.Shows(), act.Object.Small():
		return ""
	}
	for _, flag := range l.flags {
		if object, ok := destroyingFlag(flag); ok {
			return "the " + l.program + " " + cmp.Or(object, act.Object.String(), "resource")
		}
	}
	return ""
}

// endsInName reports whether the verb is only part of the name of something, as
// in `stern purge-worker`. A subcommand would go on to say which worker.
func (l *line) endsInName(act intent.Act) bool {
	last := act.At < len(l.names) && l.namedBy[act.At] == len(l.arguments)-1 && l.names[act.At].Has(act.Verb)
	idle := act.Verb == "rm" && len(act.Object) == 0 // as when xargs has nothing to give a wrapper
	sure := act.Alone() && !idle || act.Confirmed || act.Object.Data()
	return last && !sure && !l.has("force")
}

// The options that tell something of any program, without their dashes.
const (
	confirmations = "y yes confirm no-confirm noconfirm no-prompt no-input noinput auto-approve assume-yes " +
		"skip-confirmation skip-confirm hard permanent permanently all yes-i-really-mean-it"
	replacements = "replace replace-all overwrite drop clean truncate reset purge wipe"
)

// destroyingFlag reads an option as a verb, as in `gpg --delete-secret-keys`.
// Options mostly tidy up, so one that names an object must name a valuable one.
func destroyingFlag(flag string) (object string, ok bool) {
	words := intent.Split(flag)
	act := intent.Read(words)
	bare := act.Plain() && flag == act.Verb && flag != "truncate" // which is said of output
	if bare || plain.Listed("security-erase force-reset accept-data-loss allow-data-loss", flag) {
		return "", true
	}
	if len(words) < 2 || act.Verb != words[0] || act.Object.Has("file files") {
		return "", false
	}
	everything := act.Plain() && words.Last() == "all" || act.Removes() && words.Has("older")
	return act.Object.String(), everything || act.Object.Valuable() && act.Destroys()
}

// exposes recognises a change to who can see a repository that exists.
func (l *line) exposes(act intent.Act) bool {
	changes := plain.Listed("update edit set modify", act.Verb) && act.Object.Has("repo repos repository project")
	return changes && l.has("visibility public")
}

// requestIn reads any program that is given a URL with a method or a mutation
// as a client of the web, and reports whether it is one.
func (u *use) requestIn(l *line) bool {
	var r request
	words := shell.Texts(u.Args[1:min(len(u.Args), 4*maxNames)])
	if l.nameHolds("url http") { // it may be given a request's text
		first, _, _ := strings.Cut(strings.TrimSpace(u.Stdin.Read(shell.Quick).Text), "\n")
		words = append(words, strings.Fields(first)...)
	}
	for _, word := range words {
		if strings.HasPrefix(word, "--") {
			_, word, _ = strings.Cut(word, "=")
		}
		switch {
		case strings.HasPrefix(word, "https://") || strings.HasPrefix(word, "http://"):
			r.url = cmp.Or(r.url, word)
		case r.url == "" && plain.Listed("POST PUT PATCH DELETE", word):
			r.method = word
		case len(mutations(word)) > 0:
			r.method = "POST"
			r.fields = append(r.fields, tool.Arg{Value: word})
		}
	}
	if r.url == "" || r.method == "" || intent.Read(l.names...).Mentions() {
		return false
	}
	u.request(r)
	return true
}

// retains recognises a policy for which backups to keep.
func (l *line) retains() bool {
	return slices.ContainsFunc(l.flags, func(flag string) bool {
		return strings.HasPrefix(flag, "keep-") || flag == "prune" || strings.Contains(flag, "retention")
	})
}

// deletesByMethod reads the raw requests that many programs can make: `api -X DELETE /users/7`.
func (l *line) deletesByMethod() bool {
	if !strings.EqualFold(l.value("X m method http-method request"), "delete") {
		return false
	}
	return !slices.ContainsFunc(l.arguments, func(a argument) bool {
		return strings.Contains(a.Text, "/") && smallRoute(a.Text)
	})
}

// destroy adds the effect of a destroying verb. Applied to nothing but paths
// on this machine, it is a deletion like any other, and the disk decides.
func (u *use) destroy(l *line, act intent.Act, what string) {
	targets := l.after(act)
	elsewhere := func(w shell.Word) bool {
		return !strings.HasPrefix(w.Text, "./") && !strings.HasPrefix(w.Text, "/tmp/")
	}
	if len(targets) > 0 && !slices.ContainsFunc(targets, elsewhere) {
		u.each(Delete, Recursive, targets)
		return
	}
	if name := l.value("n name"); len(targets) == 0 {
		targets = shell.Words(name)
	} else if intent.Split(targets[0].Text).String() == act.Object.String() {
		targets = targets[1:]
	}
	u.add(Effect{Kind: DropCloud, What: withNames(what, targets), Path: u.Args[0]})
}

// statements finds what a client hands to its database, and reports whether it is one.
func (u *use) statements(l *line) bool {
	const (
		plainKeys = "sql sqls ddl cypher" // these take nothing else
		keys      = "q Q e c s query query-string statement execute exec command eval"
		verbs     = "sql query execute exec cypher cql psql shell db"
	)
	words := slices.Concat(append(slices.Clip(l.names), l.title)...)
	client := words.Has(verbs) || strings.Contains(l.program, "sql")
	if intent.Read(l.names...).Mentions() && !l.has(plainKeys) {
		return false
	}
	var statements []shell.Word
	for _, a := range l.arguments {
		expected := plain.Listed(keys+" "+plainKeys, a.key) || client && !plain.Listed(textKeys, a.key)
		if expected && isStatement(a.Text) {
			statements = append(statements, a.Word)
		}
		if strings.HasPrefix(a.Text, "db.") && strings.Contains(a.Text, "(") { // as the shells of document stores take
			u.add(Effect{Kind: Script, Lang: Node, Code: a.Word})
		}
	}
	if client && len(statements) == 0 && !u.Stdin.Secret {
		if input := u.Stdin.Read(shell.Quick); isStatement(input.Text) {
			statements = append(statements, input)
		}
	}
	if len(statements) > 0 {
		u.query(Effect{Lang: Postgres}, statements, nil)
	}
	return len(statements) > 0
}
