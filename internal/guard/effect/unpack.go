package effect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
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
		names: "cpio", needs: "-u --unconditional", values: "-D -F -H", unless: "-o -t", does: uncpio,
		example: "cpio -idu",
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
		Kind:   Unpack,
		Flags:  when(u.has("-k --keep-old-files --skip-old-files"), NoClobber) | when(u.has("--overwrite"), Overwrites),
		Path:   archive,
		To:     shell.Word{Text: cmp.Or(u.text("-C --directory"), ".")},
		Words:  u.operands,
		Strip:  uint8(strip),
		Select: u.excluding("--exclude"),
	})
}

// unzip asks before it replaces a file, and takes the end of its input for a no.
func unzip(u *use) {
	if u.has("-p -c") {
		return
	}
	overwrites := u.has("-o") || u.Stdin.Source != nil && !u.has("-n") && u.operand(0).Text != Stdin
	left := u.excluding("-x")
	for i, name := range left.Exclude {
		left.Exclude[i] = "/" + name // it must match from the start
	}
	u.add(Effect{
		Kind:   Unpack,
		Flags:  when(overwrites, Overwrites) | when(!overwrites, NoClobber),
		Path:   u.operand(0),
		To:     shell.Word{Text: cmp.Or(u.text("-d"), ".")},
		Words:  u.from(1),
		Select: left,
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
	if u.has("-p --pass-through") { // it copies the files that its input names
		to = u.operand(0)
		u.operands = nil
	}
	u.add(Effect{Kind: Unpack, Flags: Overwrites, Path: archive, To: to, Words: u.operands})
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
