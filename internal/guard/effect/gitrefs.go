package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

func refs(prefix string, names []shell.Word) []shell.Word {
	full := make([]shell.Word, len(names))
	for i, name := range names {
		full[i] = name.With(prefix + name.Text)
	}
	return full
}

// resetBranch reads the option that makes a branch or moves an existing one.
func (u *use) resetBranch(options string) {
	if name, ok := u.value(options); ok {
		to := shell.Word{Text: cmp.Or(u.operand(0).Text, "HEAD")}
		u.add(Effect{Kind: DropRef, Words: refs("refs/heads/", []shell.Word{name}), To: to})
	}
}

func (u *use) switchBranch(create string) {
	switch {
	case u.has(create):
		if len(u.operands) > 0 && !u.has("--orphan") {
			u.hold(u.operands)
		}
		u.add(Effect{Kind: Switch})
	case len(u.operands) == 1 && u.dashes < 0:
		u.add(Effect{Kind: Switch, Path: u.operands[0]})
	}
}

// AllBranches is the revision that stands for every local branch.
const AllBranches = "--branches"

// hold notes that the revisions, or else HEAD, are on one more ref.
func (u *use) hold(revisions []shell.Word) {
	if len(revisions) == 0 {
		revisions = shell.Words("HEAD")
	}
	u.add(Effect{Kind: Hold, Words: revisions})
}

func gitMerge(u *use) {
	u.add(Effect{Kind: Hold, Flags: when(u.has("--squash"), Squashes), Words: u.operands}, Effect{Kind: Opaque})
}

// gitFetch reads the refspecs that force a local branch to match the remote's.
func gitFetch(u *use) {
	for _, spec := range u.from(1) {
		text, forced := strings.CutPrefix(spec.Text, "+")
		from, to, _ := strings.Cut(strings.ReplaceAll(text, "refs/heads/", ""), ":")
		// A pull request's commits stay on the server, under no name that is known here.
		if to == "" || strings.HasPrefix(to, "refs/") || strings.HasSuffix(from, "/head") {
			continue
		}
		if forced || u.has("-f --force") {
			theirs := spec.With(u.operand(0).Text + "/" + from)
			u.add(Effect{Kind: DropRef, Words: refs("refs/heads/", shell.Words(to)), To: theirs})
		}
	}
}

// newRef reads `git tag` and `git branch` with a name and perhaps a revision.
func newRef(u *use) {
	if len(u.operands) > 0 && !u.has("-l --list --contains") {
		u.hold(u.from(1))
	}
}

func gitBranch(u *use) {
	force := u.has("-f --force")
	switch {
	case u.has("-r --remotes"):
	case u.has("-D") || force && u.has("-d --delete"):
		u.add(Effect{Kind: DropRef, Words: refs("refs/heads/", u.operands)})
	case u.has("-M -C") || force && u.has("-m -c --move --copy"):
		last := len(u.operands) - 1
		from := shell.Word{Text: cmp.Or(u.operand(last-1).Text, "HEAD")}
		u.add(Effect{Kind: DropRef, Words: refs("refs/heads/", u.from(max(last, 0))), To: from})
	case force && len(u.operands) > 0:
		to := shell.Word{Text: cmp.Or(u.operand(1).Text, "HEAD")}
		u.add(Effect{Kind: DropRef, Words: refs("refs/heads/", u.operands[:1]), To: to})
	case u.has("--merged"):
		listMerged(u)
	case u.has("-c --copy"):
		u.hold(u.operands[:max(len(u.operands)-1, 0)])
	case !u.has("-d -m -u --delete --move --set-upstream-to"):
		newRef(u)
	}
}

// listMerged names no real branch: whichever these are, they hold no commit of their own.
func listMerged(u *use) { u.print(shell.Word{}, "(merged)") }

func gitTagDelete(u *use) { u.add(Effect{Kind: DropRef, Words: refs("refs/tags/", u.operands)}) }

func gitUpdateRef(u *use) {
	switch ref := u.operand(0); {
	case ref.Text == "refs/stash":
		u.add(Effect{Kind: DropStash})
	case u.has("-d"):
		u.add(Effect{Kind: DropRef, Words: []shell.Word{ref}})
	case len(u.operands) > 1:
		u.add(Effect{Kind: DropRef, Words: []shell.Word{ref}, To: u.operand(1)})
	}
}

func gitExpire(u *use) {
	soon := func(w shell.Word) bool { return plain.Listed("now all 0", w.Text) }
	if u.verb[0].Text != "expire" || slices.ContainsFunc(u.all("--expire --expire-unreachable"), soon) {
		u.add(Effect{Kind: DropReflog})
	}
}

func gitPush(u *use) {
	var deleted []shell.Word
	force := u.has("-f --force --mirror")
	for _, spec := range u.from(1) {
		if name, ok := strings.CutPrefix(strings.TrimPrefix(spec.Text, "+"), ":"); ok || u.has("-d --delete") {
			deleted = append(deleted, spec.With(strings.TrimPrefix(name, "refs/heads/")))
		} else if strings.HasPrefix(spec.Text, "+") {
			force = true
		}
	}
	switch {
	case len(deleted) > 0:
		u.add(Effect{Kind: DropRemote, Path: u.operand(0), Words: deleted})
	case u.has("--all"):
		u.hold(shell.Words(AllBranches))
	default:
		u.hold(u.from(1))
	}
	u.add(Effect{Kind: Push, Path: u.operand(0), Words: refspecs(u)})
	if force && (len(deleted) == 0 || len(deleted) < len(u.from(1))) {
		u.add(Effect{Kind: ForcePush})
	}
}

// refspecs returns what git push sends, with its options spelled as refspecs.
func refspecs(u *use) []shell.Word {
	switch {
	case u.has("--all --mirror --branches"):
		return shell.Words(AllBranches)
	case u.has("-d --delete"):
		return refs(":", u.from(1))
	}
	return u.from(1)
}
