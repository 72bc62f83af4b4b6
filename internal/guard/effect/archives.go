package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

func tar(u *use) {
	if args := u.Args; len(args) > 1 && !strings.HasPrefix(args[1].Text, "-") { // tar czf a.tgz src
		u.Args = append([]shell.Word{args[0], args[1].With("-" + args[1].Text)}, args[2:]...)
		u.parse(u.row)
	}
	if !u.has("-c --create") {
		if u.has("-O --to-stdout") {
			u.show(u.all("-f --file"), Effect{Filter: unknownText})
		} else if u.has("-x --extract --get") {
			untar(u)
		}
		return
	}
	dir := u.text("-C --directory")
	sel := u.excluding("--exclude")
	for _, member := range u.operands {
		u.add(Effect{Kind: Show, Flags: Recursive, Dir: dir, Path: member, Filter: unknownText, Select: sel})
	}
	u.outputTo("-f --file")
	if u.has("--remove-files") {
		u.archived(dir, u.operands, u.text("-f --file"))
	}
}

func zip(u *use) {
	sel := u.excluding("--exclude")
	if i := u.place("-x --exclude"); i > 0 {
		end := i + 1 // its patterns run on to the next option
		for end < len(u.Args) && !strings.HasPrefix(u.Args[end].Text, "-") {
			end++
		}
		sel.Exclude = shell.Texts(u.Args[i+1 : end])
		u.Args = slices.Concat(u.Args[:i], u.Args[end:])
		u.parse(u.row)
	}
	for _, member := range u.from(1) {
		u.add(Effect{Kind: Show, Flags: when(u.has("-r"), Recursive), Path: member, Filter: unknownText, Select: sel})
	}
	if archive := u.operand(0); archive.Text != "-" {
		u.add(Effect{Kind: Append, Path: archive}, Effect{Kind: Mute})
	}
	if u.has("-m --move") {
		u.archived("", u.from(1), u.operand(0).Text)
	}
}

// archived deletes files whose content an archive keeps.
func (u *use) archived(dir string, files []shell.Word, archive string) {
	for _, file := range files {
		u.add(Effect{Kind: Delete, Flags: Recursive | when(archive != "/dev/null", Recoverable), Dir: dir, Path: file})
	}
}

func compress(u *use) {
	unpacks := u.has("-d --decompress") || strings.Contains(Name(u.Args[0].Text), "un")
	switch {
	case len(u.operands) == 0 || u.has("-c --stdout"):
		u.show(u.operands, Effect{Flags: when(unpacks, Decodes), Filter: unknownText})
	case unpacks && u.has("-f --force") && !u.has("-t -l --test --list"):
		for _, w := range u.operands {
			u.replace(w.With(strings.TrimSuffix(w.Text, path.Ext(w.Text))))
		}
		u.add(Effect{Kind: Opaque})
	case u.has("-k -t -l --keep --test --list"):
		u.add(Effect{Kind: Opaque})
	default:
		u.each(Edit, Recoverable, u.operands)
	}
}
