package effect

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// unpackPrograms unpack archives and templates. So does tar, which also makes them.
var unpackPrograms = []program{
	{names: "unzip", values: "-d -x -P", unless: "-l -t -v -z -Z", does: unzip, example: "unzip -o a.zip -d src"},
	{
		names: "7z 7za 7zz", verb: "x|e", needs: "-aoa -y", unless: "-aos -aou -aot", whole: true, does: un7z,
		example: "7z x -aoa -osrc a.7z",
	},
	{names: "pax", needs: "-r", values: "-f -s -x", unless: "-w -k", does: untar, example: "pax -r -f a.tar"},
	{
		names: "cpio bsdcpio", needs: "-u --unconditional", values: "-D -F -H", unless: "-o -p -t", does: uncpio,
		example: "cpio -idu",
	},
	{
		names: "borg", verb: "extract *", values: "-e --exclude --pattern", unless: "-n --dry-run --stdout", does: unborg,
		example: "borg extract repo::monday src",
	},
	{names: "degit tiged", needs: "-f --force", values: "-m --mode", does: degit, example: "degit -f user/template"},
}

func untar(u *use) {
	archive, named := u.value("-f --file")
	if !named {
		archive = stdin
	}
	strip, _ := strconv.ParseUint(u.text("--strip-components --strip"), 10, 8) // otherwise none
	u.add(Effect{
		Kind:  Unpack,
		Flags: when(u.has("-k --keep-old-files --skip-old-files"), NoClobber) | when(u.has("--overwrite"), Overwrites),
		Path:  archive,
		To:    shell.Word{Text: cmp.Or(u.text("-C --directory"), ".")},
		Words: u.operands,
		Strip: uint8(strip),
	})
}

// unzip asks before it replaces a file, and takes the end of its input for a no.
func unzip(u *use) {
	if u.has("-p -c") {
		return
	}
	u.add(Effect{
		Kind:  Unpack,
		Flags: when(u.has("-o"), Overwrites) | when(!u.has("-o"), NoClobber),
		Path:  u.operand(0),
		To:    shell.Word{Text: cmp.Or(u.text("-d"), ".")},
		Words: u.from(1),
	})
}

func un7z(u *use) {
	to := "."
	for _, o := range u.options {
		if folder, ok := strings.CutPrefix(o.name, "-o"); ok {
			to = folder
		}
	}
	flags := when(u.has("-aoa"), Overwrites) // -y answers every question, and is given out of habit
	u.add(Effect{Kind: Unpack, Flags: flags, Path: u.operand(0), To: shell.Word{Text: to}, Words: u.from(1)})
}

func uncpio(u *use) {
	archive := shell.Word{Text: cmp.Or(u.text("-F"), Stdin)}
	to := shell.Word{Text: cmp.Or(u.text("-D"), ".")}
	u.add(Effect{Kind: Unpack, Flags: Overwrites, Path: archive, To: to, Words: u.operands})
}

func unborg(u *use) {
	u.add(Effect{Kind: Unpack, Flags: Overwrites, To: shell.Word{Text: "."}, Words: u.operands})
}

func degit(u *use) {
	u.add(Effect{Kind: Unpack, Flags: Overwrites, To: shell.Word{Text: cmp.Or(u.operand(1).Text, ".")}})
}

// gitArchive outputs the names of the files that it packs, for [Unpack] to read.
func gitArchive(u *use) {
	subtree := strings.Contains(u.operand(0).Text, ":") // main:src names its files from there
	if subtree || u.has("--prefix --remote") {
		u.print(shell.Word{}, shell.Hole)
	} else {
		u.add(Effect{Kind: GitList, Words: slices.Concat(shell.Words("--"), u.from(1))})
	}
	u.outputTo("-o --output")
}

// unpacker recognises a program that no row knows, and that unpacks an archive
// or a backup over whatever is in the way.
func (u *use) unpacker(l *line, act intent.Act) {
	const (
		verbs   = "x e d xf xvf extract unpack decompress unarchive unzip"
		folders = "d C o X to dir directory dest destination output output-dir output-directory outdir extract-to"
	)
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
	told := slices.ContainsFunc(l.arguments[:at], func(a argument) bool { return plain.Listed(verbs, a.Text) })
	compressed := strings.Contains(l.arguments[at].Text, ".tar.") // of which unzstd makes just one file
	named := strings.HasPrefix(l.program, "un") && !compressed || l.nameHolds("extract unpack")
	if !told && !named && !l.has("x e extract") {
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
	const extensions = ".zip .rar .7z .tar .tgz .txz .lzh .arj .cab .cpio .zpaq .sqsh .squashfs .jar .deb .rpm .iso .lha"
	return plain.Listed(extensions, path.Ext(name)) || strings.Contains(name, ".tar.")
}

// scaffold recognises a program that is told to lay a template over what a folder
// holds, as in `rails new . --force`. Any later word may be that folder.
func (u *use) scaffold() {
	const inPlace = "yo cookiecutter plop hygen cruft" // these write into the current folder unless they are told another
	program := Name(u.Args[0].Text)
	forced := func(w shell.Word) bool {
		option := strings.TrimSuffix(w.Text, "=true")
		return plain.Listed("--force --force-clean --overwrite --overwrite-if-exists --no-dir-check", option) ||
			option == "-f" && plain.Listed(inPlace, program)
	}
	if !slices.ContainsFunc(u.Args, forced) {
		return
	}
	l := u.line()
	over := func(folder shell.Word) { u.add(Effect{Kind: Unpack, Flags: Overwrites, To: folder}) }
	if plain.Listed(inPlace, program) || program == "dotnet" && l.fits("new !-n|--name") {
		over(shell.Word{Text: cmp.Or(l.value("o output output-dir"), ".")})
		return
	}
	arguments := l.arguments
	if !strings.HasPrefix(program, "create-") && !plain.Listed("giget gitpick copier", program) {
		verb := slices.IndexFunc(arguments, func(a argument) bool { return a.key == "" })
		if verb < 0 || !plain.Listed("new create init scaffold", arguments[verb].Text) {
			return
		}
		arguments = arguments[verb+1:]
	}
	for _, a := range arguments {
		if a.key == "" || plain.Listed("force force-clean overwrite o output dir directory output-dir", a.key) {
			over(a.Word)
		}
	}
}
