package effect

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

var filePrograms = []program{
	{names: "rm srm", does: remove, example: "rm -r a"},
	{names: "rimraf del-cli premove rmz", unless: "--dry-run", does: removeTrees, example: "rimraf a"},
	{names: "trash trash-put", does: trash, example: "trash a"},
	{
		names: "venv virtualenv", needs: "--clear", values: "-p --python --prompt", does: removeTrees,
		example: "venv --clear a",
	},
	{names: "unlink", each: Delete, example: "unlink a"},
	{names: "shred", values: "-n -s --iterations --size --random-source", each: Delete, example: "shred -n 1 a"},
	{names: "cp", values: "-t -S --target-directory --suffix", does: copyFiles, example: "cp -r a b"},
	{names: "install", needs: "-d --directory", values: "-m -o -g", each: Mkdir, example: "install -d a"},
	{
		names: "install", values: "-t -m -o -g -S --target-directory --mode --owner --group", does: copyFiles,
		example: "install -m 644 a b",
	},
	{names: "mv", values: "-t -S --target-directory --suffix", does: moveFiles, example: "mv a b"},
	{names: "ln", values: "-t -S --target-directory --suffix", does: link, example: "ln -s a b"},
	{names: "mkdir", values: "-m --mode", does: mkdir, example: "mkdir -p a"},
	{names: "mktemp", values: "-p --suffix", does: mktemp, example: "mktemp -d"},
	{names: "touch", values: "-d -r -t --date --reference", does: touch, example: "touch a"},
	{names: "tee", does: tee, example: "tee -a a"},
	{names: "sponge", does: sponge, example: "sponge a"},
	{names: "truncate", values: "-s -r --size --reference", does: truncate, example: "truncate -s 0 a"},
	{names: "dd dcfldd dc3dd", does: dd, example: "dd if=a of=b"},
	{names: "chmod chown chgrp", does: chmod, example: "chmod -R 755 a"},
	{names: "find bfs", whole: true, rest: 1, does: find, example: "find a -delete"},
	{
		names: "fd fdfind", values: "-e -t -d -E --extension --type --max-depth --exclude", does: fd,
		example: "fd -e log",
	},
	{names: "ls", values: "-I -w --ignore", does: ls, example: "ls a"},
	{names: "dirname", does: dirname, example: "dirname a/b"},
	{names: "basename", does: basename, example: "basename a/b.c .c"},
	{names: "realpath readlink", does: realpath, example: "realpath a"},
	{
		names: "tar bsdtar", values: "-f -C -T -X --file --directory --exclude --files-from --strip --strip-components",
		does: tar, example: "tar czf a.tgz b",
	},
	{names: "zip", values: "-P", does: zip, example: "zip -r a.zip b"},
	{
		names: "patch", values: "-p -i -d -o --input --directory", unless: "--dry-run",
		does: applyDiff, example: "patch -R -i a.patch",
	},
	{names: "apply_patch applypatch", does: applyPatch, example: "apply_patch"},
	{names: "vi vim nvim nano emacs ed ex dos2unix unix2dos", values: "-c -u", each: Edit, example: "vim a"},
	{names: "sd", values: "-f -n", unless: "-p --preview", does: editAfterTwo, example: "sd old new a"},

	{names: "snaphook", verb: "allow|trust|init|uninstall", is: Govern, example: "snaphook trust"},
	{
		names: "snaphook", verb: "doctor", needs: "--fix", is: Rehook, what: "the agent's hook configuration",
		example: "snaphook doctor --fix",
	},
	{names: "snaphook", verb: "undo", is: Undo, example: "snaphook undo"},
}

func remove(u *use) { u.each(Delete, when(u.has("-r -R --recursive"), Recursive), u.operands) }

func trash(u *use) { u.each(Delete, Recursive|Recoverable, u.operands) }

// removeTrees serves the removers that expand wildcards themselves.
func removeTrees(u *use) {
	for _, w := range u.operands {
		if strings.ContainsAny(w.Text, "*?") {
			u.add(globDelete(w))
		} else {
			u.add(Effect{Kind: Delete, Flags: Recursive, Path: w})
		}
	}
}

func copyFiles(u *use) { u.transfer(Copy, when(u.has("-r -R -a --recursive --archive"), Recursive)) }

func moveFiles(u *use) { u.transfer(Move, Recursive) }

func link(u *use) {
	if len(u.operands) == 1 && !u.has("-t --target-directory") {
		u.operands = append(u.operands, shell.Word{Text: "."})
	}
	kind := Copy // a hard link has the same content
	if u.has("-s --symbolic") {
		kind = Link
	}
	u.transfer(kind, when(!u.has("-f --force"), NoClobber)|when(u.has("-n"), Onto))
}

// transfer reads the operands of cp, mv and ln.
func (u *use) transfer(kind Kind, flags Flag) {
	sources := u.operands
	to, into := u.value("-t --target-directory")
	if !into {
		if len(sources) < 2 {
			return
		}
		to = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
	}
	flags |= when(into || len(sources) > 1, Into) | when(u.has("-T --no-target-directory"), Onto) |
		when(u.has("-b --backup"), Backup) |
		when(kind != Link && u.declines(), NoClobber)
	for _, source := range sources {
		if shell.IsOutput(to.Text) {
			u.add(Effect{Kind: Show, Path: source})
		} else {
			u.add(Effect{Kind: kind, Flags: flags, Path: source, To: to})
		}
	}
}

// declines reports whether cp or mv leaves a file that is in the way. With -i it
// asks, and with no terminal and nothing piped to it, the answer is no.
func (u *use) declines() bool {
	unanswered := u.has("-i --interactive") && !u.has("-f --force") && u.Stdin.Source == nil
	return unanswered || u.has("-n --no-clobber") || u.text("--update") == "none"
}

func mkdir(u *use) {
	flags := Anew
	if u.has("-p --parents") {
		flags = 0
	}
	u.each(Mkdir, flags, u.operands)
}

func mktemp(u *use) {
	template := u.operand(0).Text
	dir := u.text("-p --tmpdir")
	if dir == "" && (template == "" || u.has("-t --tmpdir")) {
		dir = u.Env.Get("TMPDIR").Text
	}
	// The guard gives the name its random part.
	made := shell.Word{Text: path.Join(dir, template+"tmp.")}
	u.add(Effect{Kind: Temp, Flags: when(u.has("-d --directory"), Recursive), Path: made})
}

func touch(u *use) { u.each(Replace, NoClobber|Generated, u.operands) }

func tee(u *use) {
	u.add(Effect{Kind: Show, Path: stdin})
	u.writeAll(u.operands)
}

func (u *use) writeAll(files []shell.Word) {
	if u.has("-a --append") {
		u.each(Append, 0, files)
	} else {
		u.each(Replace, 0, files)
	}
}

func sponge(u *use) {
	u.add(Effect{Kind: Show, Flags: Buffered, Path: stdin})
	u.writeAll(u.operands)
	u.add(Effect{Kind: Mute})
}

func truncate(u *use) {
	if size := u.text("-s --size"); strings.HasPrefix(size, "+") || strings.HasPrefix(size, ">") {
		u.each(Append, 0, u.operands)
	} else {
		u.each(Format, 0, u.operands)
	}
}

func dd(u *use) {
	in := stdin
	out := stdin
	kind := Format
	for _, w := range u.operands {
		switch key, value, _ := strings.Cut(w.Text, "="); {
		case key == "if":
			in = w.With(value)
		case key == "of" || key == "wipe":
			out = w.With(value)
		case key == "oflag" && strings.Contains(value, "append"):
			kind = Append
		}
	}
	u.add(Effect{Kind: Show, Path: in})
	if out.Text != Stdin && !shell.IsOutput(out.Text) {
		u.add(Effect{Kind: kind, Path: out}, Effect{Kind: Mute})
	}
}

func chmod(u *use) {
	files := u.from(1)
	if u.has("-r -w -x --reference") { // the mode looked like an option
		files = u.operands
	}
	u.each(Chmod, when(u.has("-R --recursive"), Recursive), files)
}

//go:noinline
func (u *use) print(w shell.Word, text string) { u.add(Effect{Kind: Print, Path: w.With(text + "\n")}) }

func dirname(u *use) {
	for _, w := range u.operands {
		if w.Known() {
			u.print(w, path.Dir(strings.TrimRight(w.Text, "/")))
		}
	}
}

func basename(u *use) {
	w := u.operand(0)
	u.print(w, strings.TrimSuffix(path.Base(w.Text), u.operand(1).Text))
}

func realpath(u *use) {
	if Name(u.Args[0].Text) == "realpath" || u.has("-f -e -m") {
		u.each(Resolve, 0, u.operands)
	}
}

func editAfterTwo(u *use) { u.each(Edit, 0, u.from(2)) }
