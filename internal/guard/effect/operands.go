package effect

import (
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
	if len(files) == 0 && !piped || u.listed(l.program) || l.hasOtherJob(act) {
		return
	}
	last := l.last().Text
	picksField := !holdsSecrets(last) && selectsPublic(last)
	listsKeys := l.has("get") && holdsSecrets(last) // as none is named
	u.show(files, Effect{Flags: when(picksField || listsKeys || u.cutsNames(), Names), Filter: unknownText})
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

// carrier recognises a program that is told to fetch settings into a file of
// secrets, to upload one, or to decompress a file over its original.
func (u *use) carrier(l *line) {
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
		}
	}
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
		"info detect chardet watch notify"
	subcommand := len(l.words) > 0 && !act.Shows()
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
	case act.Verb == "" && l.nameEnds("wipe shred scrub reaper tmpwatch sdelete"):
		targets = l.values()
	case l.nameEnds("dupes rdfind") && (l.hasFlagWith("delete deleteduplicates remove") || l.bundles('d')):
		targets = l.values()
	case act.Removes() && act.Alone() && len(act.Object) == 0:
		targets = slices.DeleteFunc(l.after(act), func(w shell.Word) bool { return !isFile(w.Text) })
	}
	targets = slices.DeleteFunc(targets, func(w shell.Word) bool { return !w.Known() || IsDisk(w.Text) })
	if len(targets) > 0 {
		f := newFind(targets)
		f.test = and(func(v *visit) shell.Status { return shell.StatusOf(!v.Folder) }, f.act(Action{Kind: Delete}))
		u.add(Effect{Kind: List, Find: f})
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
	times := 0
	for _, a := range l.arguments {
		if a.Text == file {
			times++
		}
	}
	if times == 1 && isFile(file) { // one that is also the input is changed in place
		u.replace(shell.Word{Text: file})
	}
}
