package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// unlisted reads a call that no row fits, by what its words say: a command among
// its arguments, a statement for a database, or a verb and its object.
func unlisted(u *use) {
	u.add(Effect{Kind: Opaque})
	l := u.line()
	if u.wrapped(l) || ownProgram(u.Args[0].Text) || l.helps() {
		return
	}
	bareN := l.bare("n") && u.Stdin.Source == nil // to a shell it means "not interactive"
	rehearses := l.rehearses() || bareN || plain.Listed("1 true", u.Env.Get("DRY_RUN").Text)
	if !rehearses && (u.statements(l) || u.requestIn(l)) || l.loopback() {
		return
	}
	act := l.act()
	u.filter(l, act)
	if !rehearses && u.changes(l, act) {
		return
	}
	if l.reveals(act) {
		u.reveal("a credential of " + l.program)
	} else if len(u.effects) == 1 && len(l.names) > 0 {
		u.answer()
	}
}

// changes adds what the words of a call say that it changes, and reports whether it destroys.
func (u *use) changes(l *line, act intent.Act) bool {
	u.unpacker(l, act)
	u.sweeper(l, act)
	u.carrier(l)
	u.console(l)
	if l.exposes(act) {
		u.add(Effect{Kind: Expose})
	}
	if l.has("bypass-policy") {
		u.add(Effect{Kind: Override})
	}
	if l.unmigrates() {
		reset(u)
	} else if what := l.destroyed(act); what != "" {
		u.destroy(l, act, what)
	} else if disk := l.writtenDisk(); disk != "" {
		u.add(Effect{Kind: DropVolume, What: "what is on " + disk})
	}
	return slices.ContainsFunc(u.effects, Effect.grave)
}

// answer outputs what a service says, of which a later command may pick a credential.
func (u *use) answer() {
	from := shell.Origin{Kind: shell.FromService, Name: Name(u.Args[0].Text)}
	u.print(shell.Word{Taint: shell.Taint{From: from, Downloaded: u.Stdin.Downloaded}}, shell.Hole)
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
	act := intent.Read(l.names...)
	cmdlet := plain.HasPrefix(l.program, "remove-", "clear-", "restore-")
	named := intent.Read(l.title)
	saysAll := named.Object.Known() && (named.Removes() || named.Mentions()) // as lvremove and createdb do
	endsInVerb := act.Verb == "" && len(l.title) > 1 && named.Verb == l.title.Last() && named.Destroys()
	if saysAll || cmdlet || endsInVerb || plain.Listed("delete rm", named.Verb) {
		act = named
	}
	keepsData := l.keepsBackups() || plain.Listed(storagePrograms, l.program)
	switch {
	case l.keepsSecrets() && act.At == 0 && (act.Removes() || act.Verb == "clear") && !act.Object.Small():
		act.Object = intent.Phrase{"stored", "data"}
	case l.keepsBackups() && act.Object.Has("remote local"): // which says where the backup is
		act.Object = intent.Phrase{"backup"}
	case act.Object.Has("tag") && slices.ContainsFunc(l.values(), isImageReference):
		act.Object = intent.Phrase{"image"}
	case len(act.Object) > 0 || act.Verb == "":
	case keepsData:
		act.Object = intent.Phrase{"data"}
	case l.title.Known() && !act.Shows(): // docker-machine rm, coverage erase
		act.Object = l.title
	}
	// A package manager's `remove -f` is too common to be evidence, unless it names an owner's package.
	owned := func(w shell.Word) bool { return strings.Count(w.Text, "/") == 1 && w.Text[0] != '@' }
	forced := l.has("f force volumes") && (!act.Removes() || slices.ContainsFunc(l.after(act), owned))
	act.Confirmed = l.has(confirmations) || forced || strings.HasPrefix(l.program, "remove-")
	act.Administers = l.nameEnds("ctl adm admin")
	return act
}

// isImageReference recognises registry.example.com/shop:v1.
func isImageReference(w shell.Word) bool {
	host, rest, _ := strings.Cut(w.Text, "/")
	return strings.Contains(host, ".") && strings.Contains(rest, ":")
}

// storagePrograms keep nothing but data, and so do not say what they remove.
const storagePrograms = "rbd rados hdfs hadoop b2 ossutil"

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
	case l.has("cache cdn") && !act.Object.Data():
		return ""
	case act.Destroys():
		if l.endsInName(act) {
			return ""
		}
		return what
	case act.Verb == "unset" && l.namesCredential():
		return what
	case plain.Listed("prune forget expire", act.Verb) && l.retains():
		return "the older backups of " + l.program
	case l.has("rm rmr") && plain.Listed(storagePrograms, l.program):
		return what
	case act.Loads() && l.hasFlagWith("replace withreplace overwrite drop clean truncate reset purge wipe"):
		return "the data that " + l.program + " replaces"
	case l.rollsBack(act):
		return "all that was written since the snapshot or the backup"
	case slices.Concat(l.names...).Has("sync mirror rsync") && l.hasFlagWith("delete remove"):
		return "what the source lacks"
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
	idle := act.Verb == "rm" && len(act.Object) == 0                                    // as when xargs has nothing to give a wrapper
	joined := last && !strings.ContainsAny(l.arguments[len(l.arguments)-1].Text, "-_:") // as only commands are spelled
	sure := (act.Alone() || joined) && !idle || act.Confirmed || act.Object.Data()
	return last && !sure && !l.has("force")
}

// confirmations are the options that wave a question away, without their dashes.
const confirmations = "y yes confirm no-confirm noconfirm no-prompt no-input noinput auto-approve assume-yes " +
	"skip-confirmation skip-confirm hard permanent permanently all yes-i-really-mean-it"

// destroyingFlag reads an option as a verb, as in `gpg --delete-secret-keys`.
// Options mostly tidy up, so one that names an object must name a valuable one.
func destroyingFlag(flag string) (object string, ok bool) {
	words := intent.Split(flag)
	act := intent.Read(words)
	bare := act.Plain() && flag == act.Verb && flag != "truncate" // which is said of output
	warns := words.Has("destructive") && !words.Has("no non") || strings.HasSuffix(flag, "-data-loss") && words[0] != "no"
	if bare || warns || plain.Listed("security-erase force-reset force-delete factory-reset allow-unsafe", flag) {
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
	changes := plain.Listed("update edit set modify", act.Verb) || slices.Concat(l.names...).Has("settings")
	hosted := slices.Concat(l.names...).Has("repo repos repository project git hg")
	return changes && hosted && (l.has("visibility public") || l.value("private") == "false")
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
