package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// This file reads what a program that no row knows does to the files that it is given.

// filter takes a program that no row knows to print the file of secrets that it is
// given, as pagers and text filters do, unless a word says that it does something else.
func (u *use) filter(l *line, act intent.Act) {
	var files []shell.Word
	for _, a := range l.leading() {
		// Programs are given a key to use it, and then their names say so, or they are given more.
		onlyKey := len(l.arguments) == 1 && a.key == "" && !l.nameHolds("ssh key agent putty ssl cert pg sign")
		setting := a.attached || a.configures() || plain.Listed("c e f w", a.key) || intent.Split(a.key).Has("file")
		if !setting && (holdsSecrets(a.Text) || onlyKey && filekind.Secrecy(a.Text) == filekind.Key) {
			files = append(files, a.Word)
		}
	}
	takesIt := slices.ContainsFunc(l.flags, func(flag string) bool { return strings.Contains(flag, "stdin") })
	piped := u.Stdin.Secret && (holdsSecrets(u.Stdin.From.File()) || u.Stdin.From.Kind == shell.FromVault && !takesIt)
	if len(files) == 0 && !piped || u.listed(l.program) || l.hasOtherJob(act) || l.worksOnSource() {
		return
	}
	last := l.last().Text
	expression := last
	if n := len(l.arguments); n > 1 && holdsSecrets(last) && l.nameEnds("q") { // jq's kin take it before the file
		expression = l.arguments[n-2].Text
	}
	picksField := !holdsSecrets(expression) && selectsPublic(expression)
	listsKeys := l.has("get") && holdsSecrets(last) // as none is named
	u.show(files, Effect{Flags: when(picksField || listsKeys || u.cutsNames(), Names), Filter: unknownText})
}

// worksOnSource recognises a program that is given a project's code too, and is not named as a viewer.
func (l *line) worksOnSource() bool {
	others := slices.DeleteFunc(l.operands(0), func(w shell.Word) bool { return filekind.Secret(w.Text) })
	return len(others) > 3 && !l.nameHolds("cat bat view less pager show print dump")
}

// configures reports whether a's option says that it is a setting of the program, and not its input.
func (a argument) configures() bool {
	const settings = "env envfile dotenv config identity key auth creds credentials secret secrets " +
		"exclude ignore skip watch"
	return intent.Split(a.key).Has(settings)
}

// cutsNames recognises the first field of lines that are split at "=", however the options are spelled.
func (u *use) cutsNames() bool {
	first := "1"
	if u.line().program == "choose" {
		first = "0"
	}
	given := func(value string) bool {
		return slices.ContainsFunc(u.Args, func(w shell.Word) bool {
			option, ok := strings.CutSuffix(w.Text, value)
			return ok && (option == "" || option[0] == '-' && !strings.ContainsAny(option, "0123456789"))
		})
	}
	return given("=") && given(first)
}

// holdsSecrets goes by a file's name. A key is left out.
func holdsSecrets(name string) bool {
	class := filekind.Secrecy(name)
	return class != filekind.Public && class != filekind.Doubtful && class != filekind.Key
}

// carrier recognises a program that is named after cp, or is told to fetch settings
// into a file of secrets, to upload one, or to decompress a file over its original.
func (u *use) carrier(l *line) {
	if files := l.values(); l.nameEnds("cp mv") && len(files) == 2 && isPath(files[0]) && !isRemote(files[1]) {
		u.add(Effect{Kind: Copy, Flags: Recursive, Path: files[0], To: files[1]})
		return
	}
	keeper := l.keepsSecrets() || l.words.Has("secret secrets env vars variables config") // is where secrets belong
	for i, a := range l.leading() {
		sent, _, _ := strings.Cut(strings.TrimPrefix(a.Text, "put "), " ")
		switch {
		case a.configures() || a.key == "i":
		case l.words.Has("pull download") && filekind.Secrecy(a.Text) == filekind.Env:
			u.replace(a.Word)
		case strings.HasPrefix(a.Text, "put ") && filekind.Secret(sent): // as FTP's kin are told
			u.send(shell.Words(sent), Effect{})
		case l.words.Has("upload share send paste put") && filekind.Secret(a.Text) && !keeper:
			u.send([]shell.Word{a.Word}, Effect{})
		case i > 0 && l.bundles('f') && isFile(a.Text) && l.arguments[i-1].compresses(a.Text):
			u.replace(a.Word)
		case i == len(l.arguments)-1 && l.forcesOutput():
			u.replace(a.Word)
		}
	}
}

// forcesOutput recognises `-d -f INPUT OUTPUT`, by which a decoder writes over its last operand.
func (l *line) forcesOutput() bool {
	decodes := l.bare("d") || l.has("decode decompress")
	if !decodes || !l.has("f force overwrite") || len(l.arguments) < 2 {
		return false
	}
	input := l.arguments[len(l.arguments)-2]
	isInput := (input.key == "" || input.key == "f") && path.Ext(input.Text) != "" && !isFile(input.Text)
	return isInput && l.last().key == "" && isFile(l.last().Text)
}

// compresses reports whether a is an input whose name is a file's with one more extension.
func (a argument) compresses(file string) bool {
	return a.key != "o" && path.Base(a.Text) == path.Base(file)+path.Ext(a.Text) && path.Ext(a.Text) != ""
}

// replace writes what is not known into a file.
func (u *use) replace(file shell.Word) {
	u.add(Effect{Kind: Print, Path: shell.Word{Text: shell.Hole}})
	u.save(file, Generated)
}

// hasOtherJob reports whether a subcommand, an option or the program's name says what becomes of a file.
func (l *line) hasOtherJob(act intent.Act) bool {
	const jobs = "env lint check scan leak secret crypt sum hash copy clip fmt edit count login deploy import add passw " +
		"valid conform info detect chardet watch notify"
	prints := act.Shows() || l.words.Has("dump parse render convert") && len(l.operands(0)) == 2 && !l.has("o out output")
	subcommand := len(l.words) > 0 && !prints
	pattern := l.value("c l L") // as grep is told to count, and not as a language is named
	searches := len(l.arguments) > 1 && pattern != strings.ToLower(pattern)
	silent := l.has("q quiet count check in-place write files-with-matches")
	return l.nameHolds(jobs) || subcommand || searches || silent
}

// sweeper recognises a program that deletes the files in the folders that it is
// given, by its name or because it is told to remove a path.
func (u *use) sweeper(l *line, act intent.Act) {
	var targets []shell.Word
	switch {
	case l.wipesFiles(), act.Verb == "" && l.nameEnds("wipe shred scrub reaper tmpwatch"):
		targets = l.values()
	case l.nameEnds("dupes rdfind") && (l.hasFlagWith("delete deleteduplicates remove") || l.bundles('d')):
		targets = l.values()
	case act.Removes() && act.Alone && len(act.Object) == 0:
		u.ownPaths(l, l.after(act))
		targets = slices.DeleteFunc(l.after(act), func(w shell.Word) bool { return !isFile(w.Text) })
	}
	targets = slices.DeleteFunc(targets, func(w shell.Word) bool { return !w.Known() || IsDisk(w.Text) })
	if len(targets) > 0 {
		f := newFind(targets)
		f.test = and(func(v *visit) shell.Status { return shell.StatusOf(!v.Folder) }, f.act(Action{Kind: Delete}))
		u.add(Effect{Kind: List, Find: f})
	}
}

// wipesFiles recognises sdelete and its kin, whose letter stands for "secure", unless it is given a whole drive.
func (l *line) wipesFiles() bool {
	return len(l.title) == 2 && l.title[0] == "s" && intent.Read(l.title).Plain() && !strings.HasSuffix(l.last().Text, ":")
}

// likeGit recognises two of git's subcommands in another program, by the arguments that only git's have.
func (u *use) likeGit(l *line) {
	bundle := func(flag string) bool { return len(flag) > 1 && strings.Trim(flag, "fdxq") == "" }
	if len(l.arguments) == 0 || l.arguments[0].at != 1 {
		return
	}
	verb := l.arguments[0].Text
	switch {
	case verb == "clean" && slices.ContainsFunc(l.flags, bundle) && (l.bundles('f') || l.has("force execute")):
		u.exec(Effect{Words: slices.Concat(shell.Words("git", "clean", "-f"), u.Args[2:])})
	case verb == "push" && l.has("f force") && slices.Contains(shell.Texts(l.values()), "origin"):
		u.exec(Effect{Words: slices.Concat(shell.Words("git"), u.Args[1:])})
	}
}

// ownPaths adds that a program deletes what it keeps under some paths, unless the disk has their first folder.
func (u *use) ownPaths(l *line, paths []shell.Word) {
	for _, w := range paths {
		top, rest, _ := strings.Cut(w.Text, "/")
		deep := strings.Contains(rest, "/") && top != "" && isName(top) && !isOption(top)
		if deep && w.Known() && !isRemote(w) && !filekind.Disposable(w.Text) {
			u.add(Effect{Kind: DropCloud, What: w.Text + " in " + l.program, Path: u.Args[0], To: w.With(top)})
		}
	}
}

// isFile recognises the name of a file that people write, or of one with secrets.
func isFile(name string) bool {
	return !isRemote(shell.Word{Text: name}) && (filekind.Authored(name, nil) || holdsSecrets(name))
}

// outputOptions reads the options by which any program is told where to write.
func (u *use) outputOptions() {
	const (
		files   = "o O out output outfile out-file output-file outputfile"
		folders = "d outdir out-dir output-dir dest destination"
	)
	mayBeOne := func(w shell.Word) bool { return plain.HasPrefix(w.Text, "-o", "-O", "--out", "--empty", "--clean") }
	if !slices.ContainsFunc(u.Args, mayBeOne) || u.line().helps() || u.line().rehearses() {
		return
	}
	l := u.line()
	if folder := l.value(folders); folder != "" && l.has("emptyoutdir cleandestinationdir") {
		u.add(Effect{Kind: Delete, Flags: Recursive, Path: shell.Word{Text: folder}})
	}
	file := l.value(files)
	times := len(slices.DeleteFunc(l.values(), func(w shell.Word) bool { return w.Text != file }))
	switch {
	case times != 1 || !isFile(file): // one that is also the input is changed in place
	case u.does(Exec): // whose output does not go there
		u.add(Effect{Kind: Replace, Flags: Generated, Path: shell.Word{Text: file}})
	default:
		u.replace(shell.Word{Text: file})
	}
}

// unpacker recognises a program that no row knows, and that unpacks an archive
// or a backup over whatever is in the way.
func (u *use) unpacker(l *line, act intent.Act) {
	const (
		verbs   = "x e d xf xvf extract unpack decompress unarchive unzip"
		folders = "d C o X to dir directory dest destination output output-dir output-directory outdir extract-to"
	)
	operands := l.operands(0)
	if l.keepsBackups() && len(operands) > 1 && operands[0].Text == "extract" && !l.has("n stdout") {
		u.add(Effect{Kind: Unpack, Flags: Overwrites, To: shell.Word{Text: "."}, Words: operands[2:]})
	}
	if l.keepsBackups() && act.Verb == "restore" {
		if to := cmp.Or(l.value("target t"), l.restoredTo(act)); to != "" {
			u.add(Effect{Kind: Unpack, Flags: Overwrites, To: shell.Word{Text: to}})
		}
		return
	}
	at := slices.IndexFunc(l.arguments, func(a argument) bool { return isArchive(a.Text) })
	if at < 0 || l.has("l t list test o- k keep skip no-clobber") || l.bare("p") {
		return
	}
	told := slices.ContainsFunc(l.arguments[:at], func(a argument) bool {
		verb, _, _ := strings.Cut(a.Text, "-")
		return plain.Listed(verbs, verb)
	})
	compressed := strings.Contains(l.arguments[at].Text, ".tar.") // of which unzstd makes just one file
	named := strings.HasPrefix(l.program, "un") && !compressed || l.nameHolds("extract unpack")
	if !told && !named && !l.has("x e") && !l.hasFlagWith("extract") {
		return
	}
	e := Effect{Kind: Unpack, Path: l.arguments[at].Word, To: shell.Word{Text: "."}}
	e.Flags = when(l.has("f force overwrite force-overwrite o+ y yes"), Overwrites)
	for i, a := range l.arguments {
		switch {
		case i != at && plain.Listed(folders, a.key):
			e.To = a.Word
		case i > at && a.key == "" && path.Ext(a.Text) != "" && a.Text != ".":
			e.Words = append(e.Words, a.Word)
		case i > at && a.key == "" && e.To.Text == ".":
			e.To = a.Word
		}
	}
	u.add(e)
}

func isArchive(name string) bool {
	const extensions = ".zip .rar .7z .tar .tgz .txz .lzh .arj .cab .cpio .zpaq .sqsh .sqfs .squashfs " +
		".jar .deb .rpm .iso .lha"
	return plain.Listed(extensions, path.Ext(name)) || strings.Contains(name, ".tar.")
}

// writtenDisk returns the disk that an unknown program is told to write, or "".
// Most that are given a disk only look at it, so something must say otherwise.
func (l *line) writtenDisk() string {
	const (
		writers = "wipe erase format nuke scrub shred sanit zap unmap flash burn imager etcher writer ventoy mk make-"
		writing = "format create init initialize write randwrite randrw overwrite restore erase wipe clear labelclear " +
			"zap zero sanitize discard flash burn reencrypt encrypt destructive reformat"
	)
	at := slices.IndexFunc(l.arguments, func(a argument) bool { return IsDisk(strings.TrimPrefix(a.Text, "of=")) })
	if at < 0 && l.title[min(1, len(l.title)):].Has("format wipe erase") { // a machine's disk is a file
		at = slices.IndexFunc(l.arguments, isVirtualDisk)
		if at >= 0 {
			return l.arguments[at].Text
		}
	}
	if at < 0 || l.has("readonly read-only list l n info") {
		return ""
	}
	disk := l.arguments[at]
	name, isOutput := strings.CutPrefix(disk.Text, "of=")
	if isOutput || plain.Listed("o output target dest destination to", disk.key) {
		return name
	}
	isImage := func(a argument) bool {
		return plain.Listed(".img .iso .raw .qcow2 .dmg .wic .vmdk .xz .gz", path.Ext(a.Text))
	}
	if image := slices.IndexFunc(l.arguments, isImage); image >= 0 { // the source comes first
		if image < at && !plain.Listed("o output", l.arguments[image].key) {
			return name
		}
		return ""
	}
	isFolder := func(w shell.Word) bool { return path.IsAbs(w.Text) && !strings.HasPrefix(w.Text, "/dev/") }
	isSource := l.words.Has("restore") && slices.ContainsFunc(l.operands(at), isFolder) || l.nameHolds("undelete")
	if isSource || l.words.Has("list show info status scan probe check examine inspect log report query dump") {
		return ""
	}
	words := slices.Concat(l.words, intent.Split(l.value("rw readwrite")))
	for _, flag := range l.flags {
		if value := l.value(flag); !strings.Contains(flag, "format") || value == "" || IsDisk(value) {
			words = append(words, intent.Split(flag)...) // but not --format json
		}
	}
	if l.nameHolds(writers) || words.Has(writing) || l.words.Has("kill") || intent.Read(l.names...).Plain() {
		return name
	}
	return ""
}

func isVirtualDisk(a argument) bool {
	return plain.Listed(".qcow2 .vmdk .vdi .vhd .vhdx", path.Ext(a.Text)) && !strings.HasPrefix(a.Text, "/tmp/")
}
