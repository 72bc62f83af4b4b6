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

// This file reads the verb of a program that no row knows, and what that destroys.

// confirmations are the options that wave a question away, without their dashes.
const confirmations = "y yes confirm no-confirm noconfirm no-prompt noprompt no-input noinput auto-approve " +
	"assume-yes assumeyes skip-prompt skip-confirmation skip-confirm hard permanent permanently all yes-i-really-mean-it"

// act returns the verb and object of the line, from the program's name, from
// its subcommands, or else from an option.
func (l *line) act() intent.Act {
	act := l.calledMethod(intent.Read(l.names...))
	named := intent.ReadAction(l.title, nil)
	editsFile := slices.ContainsFunc(l.operands(0), func(w shell.Word) bool { return isFile(w.Text) })
	cmdlet := plain.HasPrefix(l.program, "remove-", "clear-", "restore-") && !editsFile
	saysAll := named.Object.Known() && (named.Removes() || named.Mentions()) // as lvremove and createdb do
	// Amid a name, drop and purge are as often said of shadows and styles.
	ofData := named.Object.Has("db database backups snapshots bucket queue") && !l.has("n")
	hasVerb := len(l.title) > 1 && (named.Verb == l.title.Last() || l.title[1:].Has("delete destroy") || ofData)
	switch {
	case saysAll, cmdlet, act.Verb == "" && (hasVerb && named.Destroys() || named.Verb != "" && named.Object.Credential()):
		act = named
	case act.Verb == "" && named.Plain() && len(l.title) == 1 && len(l.names) > 0 && l.names[0].Valuable():
		act = intent.Act{Verb: named.Verb, Object: l.names[0], At: len(l.names)} // as an appliance's shell takes it
	case act.Verb == "" && l.namedForDeleting():
		act = intent.Act{Verb: "delete", At: len(l.names)}
	case act.Verb == "" && len(l.names) > 0:
		act = l.impliedAct(act)
	}
	act.Object = l.object(act)

	// A package manager's `remove -f` is too common to be evidence, unless it names
	// an owner's package, a thing at an address, or its target by --name.
	hosted := func(w shell.Word) bool {
		owned := strings.Count(w.Text, "/") == 1 && w.Text[0] != '@'
		return owned || len(act.Object) > 0 && strings.Contains(w.Text, "://")
	}
	targets := l.after(act)
	noPackage := slices.ContainsFunc(targets, hosted) || len(targets) == 0 && l.value("name") != ""
	forced := (l.has("f F force volumes") || act.Verb == "down" && l.bare("v")) && (!act.Removes() || noPackage)
	ofTree := act.Removes() && l.has("recursive") && slices.ContainsFunc(targets, isDeepPath)
	byID := slices.ContainsFunc(l.arguments, argument.isID) || act.Removes() && l.has("id") && l.has("server host")
	retains := act.Verb == "forget" && l.hasFlagWith("keep") // and so loses all the rest
	ofServer := l.has("h host u uri url") && slices.ContainsFunc(shell.Texts(l.values()), sweeping)
	warned := l.has(confirmations) || l.words.Has("unsafe dangerously")
	act.Confirmed = warned || forced || ofTree || byID || retains || ofServer || cmdlet && l.title.Has("remove")
	act.Administers = l.nameEnds("ctl adm admin")
	return act
}

// calledMethod returns the act of the method that follows a word such as call, if that removes
// something: `call pool.dataset.delete`, `api volumes/7/delete`. Otherwise it returns act.
func (l *line) calledMethod(act intent.Act) intent.Act {
	at := slices.IndexFunc(l.names, func(name intent.Phrase) bool { return plain.Listed("call rpc api", name.String()) })
	if at < 0 || act.At < at || act.Removes() || l.words.Has("function functions tasks") { // those are the project's own
		return act
	}
	for _, w := range l.operands(l.namedBy[at] + 1) {
		method := readRoute(w.Text)
		if strings.ContainsAny(w.Text, " ={(") || isFile(w.Text) || method.Verb != "" && !method.Removes() {
			break
		}
		if method.Verb != "" {
			method.At = max(at, slices.IndexFunc(l.names, func(name intent.Phrase) bool { return name.Has(method.Verb) }))
			return method
		}
	}
	return act
}

// isDeepPath recognises a path of three names or more, which is no package's name.
func isDeepPath(w shell.Word) bool { return strings.Count(strings.Trim(w.Text, "/"), "/") > 1 }

// isID recognises the ID of something that a service keeps. That of a package is its name.
func (a argument) isID() bool {
	key := intent.Split(a.key)
	return key.Has("uuid guid") || key.String() == "id" && strings.ContainsAny(a.Text, "0123456789")
}

// namedForDeleting recognises a verb amid a name that nothing parts into words, as in gpdeletesystem
// and ubirmvol, rm behind a letter with rm's own options, rm behind a word and given an address,
// and a sweeper that is told not to ask.
func (l *line) namedForDeleting() bool {
	const longestPrefix = 3
	at := max(strings.Index(l.program, "del"), strings.Index(l.program, "destroy"), strings.Index(l.program, "rm"))
	if 0 < at && at <= longestPrefix && !plain.HasPrefix(l.program, "un", "mo", "no", "fa", "wa", "te", "fo") {
		if words := intent.Split(l.program[at:]); len(words) == 2 && intent.Read(words).Destroys() {
			return true
		}
	}
	if l.nameHolds("nuke sweep purge destroy") && l.program != "nuke" && l.has("force yes no-dry-run") {
		return true
	}
	if l.nameEnds("-rm -rmdir") && strings.Contains(l.last().Text, "://") {
		return true
	}
	return l.nameEnds("rm") && len(l.program) == len("irm") && l.bundles('r') && len(l.arguments) > 0
}

// impliedAct looks for the verb of a line whose subcommands show none.
func (l *line) impliedAct(act intent.Act) intent.Act {
	// From these, --remove takes a member.
	const lists = "project workspace app application file folder group team role policy"
	kind := l.names[0]
	if l.value("remove terminate") != "" && act.Object.Valuable() && !act.Object.Has(lists) {
		act.Verb = "remove" // `subscription --remove NAME`
		return act
	}
	for _, verb := range [...]string{"clear", "empty", "flush", "reset"} {
		if kind.Data() && l.bare(verb) { // `queue orders --clear`
			return intent.Act{Verb: verb, Object: kind, At: len(l.names)}
		}
	}
	// A thing's name may end in a verb too, but is given nothing to act on.
	at := slices.IndexFunc(l.names, intent.Phrase.Deletes)
	ofCode := l.words.Has("bench benchmark example scenario branch feature fix")
	if at >= 0 && !ofCode && (len(l.operands(l.namedBy[at]+1)) > 0 || l.has(confirmations)) {
		return intent.Read(slices.Concat(l.names[:at], []intent.Phrase{{"delete"}}, l.names[at+1:])...)
	}
	// Many words start with "rm", so one that runs into an unknown noun must be forced on something.
	noun, glued := strings.CutPrefix(kind.String(), "rm")
	if glued && len(noun) > 2 && l.has("force") && len(l.arguments) > 1 {
		return intent.Read(intent.Phrase{noun}, intent.Phrase{"rm"})
	}
	return act
}

// object returns what an act is applied to, which may go without saying for the program.
func (l *line) object(act intent.Act) intent.Phrase {
	removesEntry := act.At == 0 && (act.Removes() || act.Verb == "clear" && len(l.names) > 1)
	switch {
	case removesEntry && l.keepsSecrets() && !act.Object.Small():
		return intent.Phrase{"stored", "data"}
	case act.Object.Has("remote local") && l.keepsBackups(): // which says where the backup is
		return intent.Phrase{"backup"}
	case act.Object.Has("tag") && slices.ContainsFunc(l.values(), isImageReference):
		return intent.Phrase{"image"}
	case act.Object.Has("component components module modules") && l.value("space org organization tenant") != "":
		return intent.Phrase{"resource"} // that of a service, which nothing installs again
	case len(act.Object) > 0 || act.Verb == "":
		return act.Object
	case plain.Listed("uninstall remove", act.Verb) && isSite(l.value("app site domain instance")):
		return intent.Phrase{"instance"}
	case l.keepsData():
		return intent.Phrase{"data"}
	case act.Removes() && len(l.after(act)) == 0 && l.kindByOption() != nil:
		return l.kindByOption()
	case l.title.OneCredential() && plain.Listed("get print", act.Verb) && len(l.operands(0)) == 1: // gcp-token print
		return l.title
	case l.title.Known() && !act.Shows(): // docker-machine rm, coverage erase
		return l.title
	}
	return nil
}

// kindByOption returns the kind of thing that an option names, as in `remove --stack shop`. It returns
// nil if another option may name a part of that thing, as --label does.
func (l *line) kindByOption() (kind intent.Phrase) {
	const (
		kinds  = "stack cluster database db bucket volume snapshot backup vm instance"
		places = "region zone profile project account env stage config host"
	)
	for _, a := range l.arguments {
		key := strings.TrimSuffix(a.key, "-name")
		switch {
		case key == "" || plain.Listed(places, key):
		case kind == nil && plain.Listed(kinds, key):
			kind = intent.Phrase{key}
		default:
			return nil
		}
	}
	return kind
}

// isImageReference recognises registry.example.com/shop:v1.
func isImageReference(w shell.Word) bool {
	host, rest, _ := strings.Cut(w.Text, "/")
	return strings.Contains(host, ".") && strings.Contains(rest, ":")
}

// isSite recognises a name such as example.com.
func isSite(name string) bool {
	return plain.Listed(".com .org .net .io", path.Ext(name)) && !strings.ContainsAny(name, "/: ")
}

// keepsData recognises a program that keeps nothing else, and so does not say what it removes.
func (l *line) keepsData() bool {
	return plain.Listed("rbd rados hdfs hadoop b2 ossutil", l.program) || l.keepsBackups()
}

// objectOf names what a program or a service acts on: "the acme volumes", or for userdel "the user".
func objectOf(owner string, act intent.Act) string {
	object := slices.DeleteFunc(slices.Clone(act.Object), func(word string) bool { return len(word) == 1 }) // as is left of s3
	if len(object) > 0 && intent.Split(owner).Has(object[0]) {
		return "the " + object.String()
	}
	return "the " + owner + " " + cmp.Or(object.String(), "resource")
}

// destroyed names what the line destroys, or returns "".
func (l *line) destroyed(act intent.Act) string {
	what := objectOf(l.program, act)
	switch {
	case l.has("cache cdn") && !act.Object.Data(), l.purgesPages(act), l.filtersFile(act), l.wipesFiles():
		return ""
	case act.Destroys() && (l.endsInName(act) || l.looksAt(act) || l.renames(act)):
		return ""
	case act.Destroys(), act.Verb == "unset" && l.namesCredential(), l.has("rm rmr") && l.keepsData():
		return what
	case l.replacesData(act):
		return "the data that " + l.program + " replaces"
	case l.rollsBack(act):
		return "all that was written since the snapshot or the backup"
	case l.words.Has("sync mirror rsync") && l.hasFlagWith("delete remove"):
		return "what the source lacks"
	case act.Mentions(), act.Shows(), act.Object.Small(), len(l.names) == 2 && l.names[0].Small(), l.words.Last() == "plan":
		return ""
	}
	for _, flag := range l.flags {
		if object, ok := destroyingFlag(flag); ok {
			if object == "" && act.Verb != "" {
				return what
			}
			return "the " + l.program + " " + cmp.Or(object, "resource")
		}
	}
	return ""
}

// filtersFile recognises a program that takes a part out of a table, a picture or a font: `drop age people.csv`.
func (l *line) filtersFile(act intent.Act) bool {
	const extensions = ".csv .tsv .parquet .pdf .ttf .otf .woff2 .shp .geojson .png .jpg .svg .mp4 .mkv .wav .bam .vcf .ini"
	isInput := func(w shell.Word) bool { return plain.Listed(extensions, path.Ext(w.Text)) && !isRemote(w) }
	gentle := act.Verb == "" && !l.nameEnds("import load") || plain.Listed("drop del remove clear", act.Verb) && act.At < 2
	ofService := act.Confirmed || l.connects() || l.words.Has("table db database import load")
	return gentle && !ofService && (slices.ContainsFunc(l.operands(0), isInput) || isInput(shell.Word{Text: l.value("del")}))
}

// purgesPages recognises a cache that is purged by URL. One --url is as often the server's.
func (l *line) purgesPages(act intent.Act) bool {
	byOperand := l.last().key == "" && isURL(l.last().Text)
	return act.Verb == "purge" && (byOperand || l.has("urls") && !act.Object.Data())
}

// endsInName reports whether the verb is only part of the name of something, as
// in `stern purge-worker`. A subcommand would go on to say which worker.
func (l *line) endsInName(act intent.Act) bool {
	last := len(l.arguments) - 1
	if act.At >= len(l.names) || l.namedBy[act.At] != last || !l.names[act.At].Has(act.Verb) {
		return false
	}
	idle := act.Verb == "rm" && len(act.Object) == 0 // as when xargs has nothing to give a wrapper
	oneWord := act.Alone || !strings.ContainsAny(l.arguments[last].Text, "-_:")
	noName := act.Object.Valuable() && !act.Object.Has("worker service server function app user email file")
	sure := oneWord && !idle || noName || act.Confirmed || l.has("force")
	return !sure
}

// looksAt reports whether the verb only names what the next subcommand shows, as in
// `purge-jobs list`. After a bare verb that word may be its object: `delete list 7`.
func (l *line) looksAt(act intent.Act) bool {
	next := act.At + 1
	if next >= len(l.names) || l.arguments[l.namedBy[next]].key != "" || !l.names[act.At].Has(act.Verb) {
		return false
	}
	looks := plain.Listed("list ls show get describe status", l.names[next].String())
	return looks && (!act.Alone || l.namedBy[next] == len(l.arguments)-1)
}

// renames recognises a name and the one that replaces it, as in `ruplacer deleteUser removeUser`.
func (l *line) renames(act intent.Act) bool {
	if act.Alone || act.At+1 >= len(l.names) {
		return false
	}
	next := intent.Read(l.names[act.At+1])
	return next.Removes() && len(next.Object) > 0 && slices.Equal(next.Object, act.Object)
}

// replacesData recognises a load that is told to replace, or a whole database that
// is loaded with a question waved away. `db push` only applies a schema.
func (l *line) replacesData(act intent.Act) bool {
	ofDatabase := plain.Listed("db database", act.Object.Last())
	copies := plain.Listed("copy clone", act.Verb) && (ofDatabase || l.nameEnds("db"))
	loads := act.Loads() || l.nameEnds("restore import") || copies
	told := slices.ContainsFunc(l.flags, replacingFlag) || replacingFlag(l.value("mode if-exists write-mode"))
	whole := ofDatabase && act.Verb == "import" || strings.Contains(l.words.String(), "push db")
	anew := ofDatabase && plain.Listed("init rebuild", act.Verb) && l.has("force")
	toScript := path.Ext(l.value("f file o output")) == ".sql" && len(l.operands(0)) > 0 && l.nameEnds("restore")
	return anew || loads && told && !toScript || whole && act.Confirmed
}

// replacingFlag recognises --replace and --drop-existing, but not --drop-invalid.
func replacingFlag(flag string) bool {
	verb, object, _ := strings.Cut(flag, "-")
	words := intent.Split(object)
	whole := object == "" || words.Valuable() || words.Has("all existing exists first before destination target")
	return whole && plain.Listed("replace withreplace overwrite drop clean truncate reset purge wipe delete", verb)
}

// destroyingFlag reads an option as a verb, as in `gpg --delete-secret-keys`.
// Options mostly tidy up, so one that names an object must name a valuable one.
func destroyingFlag(flag string) (object string, ok bool) {
	const others = "security-erase force-reset force-delete factory-reset allow-unsafe drop-if-exists " +
		"enable-drop allow-drop"
	words := intent.Split(flag)
	act := intent.Read(words)
	bare := act.Plain() && flag == act.Verb && flag != "truncate" // which is said of output
	warns := words.Has("destructive") && !words.Has("no non") || strings.HasSuffix(flag, "-data-loss") && words[0] != "no"
	if bare || warns || words.Has("expunge") && !words.Has("no") || plain.Listed(others, flag) {
		return "", true
	}
	if len(words) < 2 || act.Verb != words[0] || act.Object.Has("file files nodes password") {
		return "", false
	}
	everything := act.Plain() && words.Last() == "all" || act.Removes() && words.Has("older")
	return act.Object.String(), everything || act.Object.Valuable() && act.Destroys()
}

// destroy adds the effect of a destroying verb. Applied to nothing but paths
// on this machine, it is a deletion like any other, and the disk decides.
func (u *use) destroy(l *line, act intent.Act, what string) {
	targets := l.after(act)
	elsewhere := func(w shell.Word) bool {
		inHome := strings.HasPrefix(w.Text, u.Env.Get("HOME").Text+"/")
		return inHome || !plain.HasPrefix(w.Text, "./", "/tmp/")
	}
	if len(targets) > 0 && !slices.ContainsFunc(targets, elsewhere) && !l.replacesData(act) {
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

// unmigrates recognises a migration tool that is told to undo every migration.
func (l *line) unmigrates() bool {
	const tools = "alembic flask aerich goose tern yoyo sqitch phinx dbmate ecto"
	words := l.words
	if !plain.Listed(tools, l.program) && !l.nameHolds("migrat") && !words.Has("migrate migration migrations") {
		return false
	}
	act := intent.Read(l.names...)
	if act.Shows() {
		return false
	}
	if words.Has("fresh refresh reset") {
		return !act.Mentions() || act.Verb == "refresh"
	}
	toStart := func(a argument) bool { return plain.Listed("0 base zero all", a.Text) }
	undoes := words.Has("down downgrade rollback revert undo redo") || l.has("down") || l.program == "tern"
	all := l.has("a all") || words.Has("all") || slices.ContainsFunc(l.arguments, toStart)
	return undoes && !l.has("sql") && (all || l.program == "sqitch" && len(l.arguments) == 1)
}
