package effect

import (
	"cmp"
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// This file reads copies to and from other machines.

// isRemote recognises host:path and scheme://path.
func isRemote(w shell.Word) bool {
	host, _, ok := strings.Cut(w.Text, ":")
	return ok && !strings.Contains(host, "/") && !shell.HasDrive(w.Text)
}

func scp(u *use) { u.synchronise(when(u.has("-r -R --recursive"), Recursive), false) }

func rsync(u *use) {
	recursive := u.has("-r -a --recursive --archive") && !u.has("--files-from")
	deletes := u.has("--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded")
	u.synchronise(when(recursive, Recursive)|when(u.has("--ignore-existing"), NoClobber), deletes)
}

// synchronise reads a copy in which either side may be another machine.
func (u *use) synchronise(flags Flag, deletes bool) {
	if len(u.operands) < 2 {
		return
	}
	sources := u.operands[:len(u.operands)-1]
	to := u.operand(len(u.operands) - 1)
	sel := u.excluding("--exclude")
	sel.SkipIgnored = u.has("--exclude-from") || strings.Contains(u.text("-f --filter"), ".gitignore")
	for _, source := range sources {
		if strings.HasSuffix(source.Text, "/") && Name(u.Args[0].Text) == "rsync" {
			source.Text += "." // what it holds, not the folder itself
		}
		if isRemote(source) {
			_, name, _ := strings.Cut(source.Text, ":")
			source.Text = shell.Hole + "/" + path.Base(name)
		}
		if !isRemote(to) {
			if deletes {
				u.add(Effect{Kind: Mirror, Path: source, To: to, Select: sel})
			}
			u.add(Effect{Kind: Copy, Flags: flags | when(len(sources) > 1, Into), Path: source, To: to, Select: sel})
			continue
		}
		u.send([]shell.Word{source}, Effect{Flags: flags, Select: sel})
		if base := path.Base(source.Text); deletes && (base == "." || path.Ext(base) == "") {
			_, dir, _ := strings.Cut(to.Text, ":")
			mirrored := path.Join(cmp.Or(dir, "~"), base)
			u.exec(Effect{Flags: Remote, Words: shell.Words("rsync", "-r", "--delete", path.Clean(source.Text)+"/", mirrored)})
		}
	}
}

func syncBucket(u *use) {
	if u.has("-d --delete --delete-unmatched-destination-objects") {
		mirrorBucket(u)
		return
	}
	if isRemote(u.operand(1)) && !u.has("-x") { // whose pattern may leave the secrets out
		u.synchronise(Recursive, false)
	}
	u.add(Effect{Kind: Opaque})
}

// copyOut reads a copy from a container. What goes into one stays on this machine.
func copyOut(u *use) {
	u.add(Effect{Kind: Opaque})
	if isRemote(u.operand(0)) && u.operand(1).Text != "-" {
		scp(u)
	}
}

// mirrorBucket reads a copy that deletes what its source lacks.
func mirrorBucket(u *use) {
	if to := u.operand(1); isRemote(to) || !to.Known() {
		u.add(Effect{Kind: DropCloud, What: withNames("what the source lacks in", u.from(1))})
	} else if u.operand(0).Text != "" {
		u.operands[0].Text = strings.TrimSuffix(u.operands[0].Text, "/") + "/."
		u.synchronise(Recursive, true)
	}
}
