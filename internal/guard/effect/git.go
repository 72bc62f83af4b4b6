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

var gitPrograms = []program{
	{
		names: "git", rest: 1, values: "-C -c --git-dir --work-tree --namespace --config-env", does: git,
		example: "git -C a reset --hard",
	},
}

// gitCommands are git's subcommands, each read as a program of its own.
var gitCommands = []program{
	{
		names: "grep", needs: "--no-index --no-exclude-standard", values: searchValues, unless: "--exclude-standard",
		does: gitGrep, example: "grep --no-index word",
	},
	{
		names: "fetch", values: "-j --depth --filter --jobs", unless: "--dry-run", does: gitFetch,
		example: "fetch origin +main:old",
	},
	{
		names: "archive", values: "-o --output --format --prefix --remote", unless: "-l --list", does: gitArchive,
		example: "archive -o a.zip HEAD src",
	},
	{names: "config", values: "-f --file", does: gitConfig, example: "config --get github.token"},
	{names: "for-each-ref", needs: "--merged", does: listMerged, example: "for-each-ref --merged main"},
	{
		names: "status log show blame shortlog describe remote check-ignore ls-tree ls-remote " +
			"cat-file merge-base rev-list show-ref for-each-ref name-rev grep fsck gc count-objects version help " +
			"range-diff cherry",
		example: "status",
	},
	{names: "rev-parse", needs: "--show-toplevel", is: GitRoot, example: "rev-parse --show-toplevel"},
	{names: "rev-parse", example: "rev-parse HEAD"},
	{names: "ls-files", does: gitList, example: "ls-files -o"},
	{
		names: "diff", needs: "--no-index", unless: "--quiet --stat --name-only", does: showChanged,
		example: "diff --no-index a b",
	},
	{names: "diff", does: gitDiff, example: "diff --name-only"},
	{
		names: "credential credential-store credential-osxkeychain", verb: "fill|get", is: Reveal,
		what: "a stored git password", example: "credential fill",
	},
	{names: "init", values: "-b --initial-branch --template", does: gitInit, example: "init a"},
	{
		names: "clone", values: "-b -o -c -j --branch --depth --origin --filter --reference", does: gitClone,
		example: "clone https://example.com/a.git",
	},
	{names: "add stage", unless: "-n --dry-run -p --patch -N --intent-to-add", does: gitAdd, example: "add -A"},
	{
		names: "commit", values: "-m -F -C -c -t --message --file --author --date --fixup", unless: "--dry-run",
		does: gitCommit, example: "commit -am Mend",
	},
	{names: "mv", unless: "-n --dry-run", does: gitMove, example: "mv a b"},
	{names: "rm", unless: "-n --dry-run --cached", does: gitRemove, example: "rm -f a"},

	{names: "reset", does: gitReset, example: "reset --hard HEAD~1"},
	{names: "checkout", values: "-b -B --orphan", unless: "-p --patch", does: gitCheckout, example: "checkout -- a"},
	{names: "switch", values: "-c -C --create --force-create --orphan", does: gitSwitch, example: "switch -f main"},
	{names: "restore", values: "-s --source", unless: "-p --patch", does: gitRestore, example: "restore a"},
	{
		names: "checkout-index", needs: "-f --force", unless: "--prefix", does: discardOperands,
		example: "checkout-index -f a",
	},
	{
		names: "read-tree", needs: "--reset", unless: "-n --dry-run", does: gitReadTree,
		example: "read-tree --reset -u HEAD",
	},
	{names: "apply", unless: "--check --stat --numstat --cached", does: applyDiff, example: "apply"},
	{names: "clean", values: "-e --exclude", unless: "-n --dry-run", does: gitClean, example: "clean -fdx"},
	{names: "stash", verb: "list|show|create", example: "stash list"},
	{names: "stash", verb: "drop|clear", does: gitStashDrop, example: "stash drop"},
	{names: "stash", verb: "pop|apply|branch", does: gitUnstash, example: "stash apply"},
	{names: "stash", needs: "-S --staged", values: "-m --message", is: Opaque, example: "stash --staged"},
	{names: "stash", values: "-m --message", unless: "-p --patch", does: gitStash, example: "stash -u"},
	{names: "branch", values: "-u --set-upstream-to --sort --format", does: gitBranch, example: "branch -D old"},
	{names: "tag", needs: "-d --delete", does: gitTagDelete, example: "tag -d v1"},
	{names: "tag", values: "-m -F", does: newRef, example: "tag v1"},
	{names: "merge rebase cherry-pick revert am", needs: "--abort --skip", does: gitAbort, example: "rebase --abort"},
	{names: "merge", values: "-m -s -X", does: gitMerge, example: "merge old"},
	{names: "update-ref", values: "-m", does: gitUpdateRef, example: "update-ref -d refs/heads/old"},
	{
		names: "reflog", verb: "expire|delete|drop", unless: "-n --dry-run", does: gitExpire,
		example: "reflog expire --expire=now",
	},
	{names: "reflog", example: "reflog"},
	{
		names: "filter-repo", needs: "-f --force", unless: "--dry-run --analyze", is: DropReflog,
		example: "filter-repo --force",
	},
	{names: "worktree", verb: "remove", does: gitRemoveWorktree, example: "worktree remove -f a"},
	{names: "worktree", verb: "add", values: "-b -B --reason", does: gitInit, example: "worktree add a"},
	{names: "worktree", verb: "list|prune", example: "worktree list"},
	{
		names: "submodule", verb: "update", needs: "-f --force", does: gitResetSubmodules,
		example: "submodule update --force",
	},
	{names: "submodule", verb: "deinit", needs: "-f --force", does: gitDeinit, example: "submodule deinit -f a"},
	{
		names: "rebase difftool", needs: "-x --exec --extcmd", values: "-x -X -s --exec --extcmd --onto",
		does: gitExec, example: "rebase -x 'rm a' main",
	},
	{names: "submodule", verb: "foreach", rest: 1, does: gitForeach, example: "submodule foreach git clean -f"},
	{names: "bisect", verb: "run", rest: 1, does: wrap, example: "bisect run rm a"},
	{
		names: "push", values: "-o --push-option --repo --receive-pack", unless: "-n --dry-run", does: gitPush,
		example: "push -f",
	},
}

func git(u *use) {
	if len(u.operands) == 0 || gitUsage(u.operands) {
		return
	}
	dir := "."
	for _, w := range append(u.all("-C"), u.all("--work-tree")...) {
		dir = shell.Abs(dir, w.Text)
	}
	sub := use{Call: u.Call}
	sub.Args = u.operands
	for _, setting := range u.all("-c") {
		switch key, value, _ := strings.Cut(setting.Text, "="); {
		case key == "alias."+sub.Args[0].Text:
			line, isShell := strings.CutPrefix(value, "!")
			if !isShell {
				line = "git " + line
			}
			u.add(Effect{Kind: Script, Lang: Shell, Dir: dir, Code: setting.With(line + ` "$@"`), Words: sub.Args})
			return
		case forces(sub.Args[0].Text, key, value):
			sub.Args = slices.Insert(slices.Clone(sub.Args), 1, shell.Word{Text: "-f"})
		}
	}
	if !sub.read(gitCommands, sub.Args[0].Text) {
		sub.gitExtension()
	}
	for _, e := range sub.effects {
		e.Dir = dir
		u.add(e)
	}
}

// gitExtension reads a subcommand that no row knows, which may be an alias or
// a program of its own, as in `git annex drop`. Git's own are gentler than they sound.
func (u *use) gitExtension() {
	u.add(Effect{Kind: Opaque})
	if plain.Listed("pull rebase cherry-pick revert am notes bisect flow subtree", u.Args[0].Text) {
		return
	}
	l := readLine(append(shell.Words("git"), u.Args...))
	act := intent.Read(l.names[:min(len(l.names), 2)]...)
	switch {
	case l.helps() || l.rehearses():
	case act.Plain() && act.Destroys() && len(l.arguments) > 1 || act.Plain() && act.Alone:
		u.add(Effect{Kind: DropCloud, What: "what `git " + u.Args[0].Text + "` deletes"})
	case act.Verb == "cat" && act.Reveals():
		u.add(Effect{Kind: Reveal, What: "a file of secrets"})
	}
}

// forces reports whether a setting does for a subcommand what --force would.
func forces(subcommand, key, value string) bool {
	switch subcommand + path.Ext(strings.ToLower(key)) {
	case "clean.requireforce":
		return true
	case "push.mirror":
		return value != "false"
	case "push.push":
		return strings.HasPrefix(value, "+")
	}
	return false
}

// gitUsage reports whether a subcommand only prints how it is used.
func gitUsage(args []shell.Word) bool {
	texts := shell.Texts(args)
	if dashes := slices.Index(texts, "--"); dashes >= 0 {
		texts = texts[:dashes]
	}
	return slices.Contains(texts, "-h") && texts[0] != "grep"
}

// everything is the pathspec of the whole worktree.
var everything = []shell.Word{{Text: ":/"}}

func orEverything(paths []shell.Word) []shell.Word {
	if len(paths) == 0 {
		return everything
	}
	return paths
}

func gitList(u *use) {
	var args []shell.Word
	for _, o := range u.options {
		if o.is("-o -i -m -d -c --others --ignored --modified --deleted --cached --exclude-standard --directory") {
			args = append(args, shell.Word{Text: o.name})
		}
	}
	u.add(Effect{Kind: GitList, Words: slices.Concat(args, shell.Words("--"), u.operands)})
}

// gitGrep serves the searches that reach the files which git ignores.
func gitGrep(u *use) {
	u.options = append(u.options, option{name: "-r"})
	grep(u)
}

// gitDiff marks its output, for `git apply -R` to recognise.
func gitDiff(u *use) {
	if u.has("--name-only") {
		u.list(shell.FromGitList, "")
		return
	}
	if u.has("--name-status --stat --quiet") {
		return
	}
	paths := u.from(max(u.dashes, 0))
	revision := strings.HasPrefix(u.operand(0).Text, "HEAD") && !strings.Contains(u.operand(0).Text, "..")
	if len(paths) == 1 && u.dashes < 0 && revision {
		paths = nil
	}
	marks := diffOf + shell.Concat(paths, "\n"+diffOf).Text
	u.add(Effect{Kind: Print, Path: shell.Word{Text: marks + "\n" + shell.Hole}})
}

const diffOf = shell.Hole + " diff of "

// Patched returns the pathspecs of the files that a patch from git changes.
func Patched(patch string) (paths []shell.Word) {
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\t\r\n")
		if name, ok := strings.CutPrefix(line, diffOf); ok {
			paths = append(paths, shell.Word{Text: cmp.Or(name, everything[0].Text)})
		} else if name, ok := strings.CutPrefix(line, "+++ b/"); ok {
			paths = append(paths, shell.Word{Text: everything[0].Text + name})
		}
	}
	return paths
}

func gitExec(u *use) {
	for _, line := range u.all("-x --exec --extcmd") {
		u.script(line)
	}
	u.add(Effect{Kind: Opaque})
}

func gitForeach(u *use) {
	u.add(Effect{Kind: Script, Flags: Nested, Lang: Shell, Code: shell.Concat(u.operands, " ")})
}

func gitDeinit(u *use) {
	if u.has("--all") {
		u.operands = shell.Words(".")
	}
	u.each(DropWorktree, Nested|Untracked, u.operands)
}

// gitRemoveWorktree refuses to remove changes unless it is forced, but ignored files go either way.
func gitRemoveWorktree(u *use) {
	u.each(DropWorktree, when(u.has("-f --force"), Untracked), u.operands)
}

func gitResetSubmodules(u *use) {
	u.add(Effect{Kind: Opaque})
	if len(u.operands) == 0 {
		u.add(Effect{Kind: Script, Flags: Nested, Lang: Shell, Code: shell.Word{Text: "git reset --hard"}})
	} else {
		u.each(DropWorktree, Nested|Untracked, u.operands)
	}
}

// gitAbort also reads --skip, which gives up one commit of several and goes on.
func gitAbort(u *use) { u.add(Effect{Kind: Abort}, Effect{Kind: Opaque}) }

func gitInit(u *use) {
	u.add(Effect{Kind: GitInit, Path: shell.Word{Text: cmp.Or(u.operand(0).Text, ".")}})
}

func gitClone(u *use) {
	name := strings.TrimSuffix(path.Base(u.operand(0).Text), ".git")
	u.add(Effect{Kind: GitInit, Path: shell.Word{Text: cmp.Or(u.operand(1).Text, name)}})
}

func gitAdd(u *use) {
	flags := when(!u.has("-u --update"), Untracked) | when(u.has("-f --force"), Ignored)
	u.add(Effect{Kind: Stage, Flags: flags, Words: orEverything(u.operands)})
}

func gitCommit(u *use) {
	paths := u.operands
	if u.has("-a --all") {
		paths = everything
	}
	u.add(Effect{Kind: Commit, Words: paths})
}

func gitMove(u *use) { u.transfer(Move, Recursive|Index|when(!u.has("-f --force"), NoClobber)) }

// gitRemove refuses to remove a changed file, unless it is forced.
func gitRemove(u *use) {
	if u.has("-f --force") && len(u.operands) > 0 {
		u.add(Effect{Kind: Discard, Flags: Index, Words: u.operands})
	}
	u.each(Delete, Recoverable|Index|when(u.has("-r"), Recursive), u.operands)
}

func gitReset(u *use) {
	if u.has("--merge") {
		gitAbort(u)
	}
	if !u.has("--hard") {
		e := Effect{Kind: Unstage}
		if strings.ContainsAny(u.operand(0).Text, "~^") {
			e.To = u.operand(0)
		}
		u.add(e)
		return
	}
	u.add(Effect{Kind: Discard, Flags: Index, Words: everything})
	if to := u.operand(0); to.Text != "" && to.Text != "HEAD" {
		u.add(Effect{Kind: DropRef, Words: shell.Words("HEAD"), To: to})
	}
}

func gitCheckout(u *use) {
	u.resetBranch("-B")
	switch paths := u.from(max(u.dashes, 0)); {
	case u.has("--ours --theirs"): // one side of a conflict replaces the file
		u.add(Effect{Kind: Opaque})
	case u.dashes >= 0 && len(paths) > 0:
		u.add(Effect{Kind: Discard, Flags: when(u.dashes > 0, Index), Words: paths})
	case u.has("-f --force") && (len(paths) == 0 || u.has("-b -B")):
		u.add(Effect{Kind: Discard, Flags: Index, Words: everything})
	case !u.has("-b -B --orphan -m --merge") && len(paths) > 0:
		u.add(Effect{Kind: Discard, Flags: OrRef | when(u.has("-f --force"), Index), Words: paths})
	}
	u.switchBranch("-b -B --orphan")
}

func gitSwitch(u *use) {
	if !u.has("--force") { // which would pass for an abbreviation
		u.resetBranch("-C --force-create")
	}
	if u.has("-f --force --discard-changes") {
		u.add(Effect{Kind: Discard, Flags: Index, Words: everything})
	}
	u.switchBranch("-c -C --create --orphan")
}

func gitRestore(u *use) {
	staged := u.has("-S --staged")
	if u.has("--ours --theirs") {
		u.add(Effect{Kind: Opaque})
		return
	}
	if staged && !u.has("-W --worktree") {
		u.add(Effect{Kind: Unstage})
		return
	}
	if len(u.operands) > 0 || u.has("--pathspec-from-file") { // it refuses to run with no path
		u.add(Effect{Kind: Discard, Flags: when(staged, Index), Words: orEverything(u.operands)})
	}
}

func discardOperands(u *use) { u.add(Effect{Kind: Discard, Words: orEverything(u.operands)}) }

func gitReadTree(u *use) {
	if u.has("-u") {
		u.add(Effect{Kind: Discard, Flags: Index, Words: everything})
	}
}

func gitClean(u *use) {
	if !u.has("-f --force") {
		return
	}
	flags := when(!u.has("-X"), Untracked) | when(u.has("-x -X"), Ignored) |
		when(u.has("-d") || len(u.operands) > 0, Recursive) | when(len(u.all("-f --force")) > 1, Nested)
	u.add(Effect{Kind: Clean, Flags: flags, Words: u.operands, Select: u.excluding("-e --exclude")})
}

func gitStash(u *use) {
	paths := u.operands
	if plain.Listed("push save", u.operand(0).Text) {
		paths = u.from(1)
		if u.operand(0).Text == "save" {
			paths = nil
		}
	}
	flags := when(u.has("-u -a --include-untracked --all"), Untracked) | when(u.has("-a --all"), Ignored)
	u.add(Effect{Kind: Stash, Flags: flags, Words: orEverything(paths)})
}

// gitUnstash marks the use of the latest stash that leaves it to be dropped.
func gitUnstash(u *use) {
	latest := len(u.operands) == 0 || plain.Listed("0 stash@{0}", u.operand(0).Text)
	u.add(Effect{Kind: Unstash, Flags: when(latest && u.verb[0].Text == "apply", Applies)})
}

func gitStashDrop(u *use) {
	var which shell.Word
	if u.verb[0].Text == "drop" {
		which.Text = cmp.Or(u.operand(0).Text, "0")
	}
	u.add(Effect{Kind: DropStash, Path: which})
}

func gitConfig(u *use) {
	if readsSetting(append(shell.Words("config"), u.operands...)) && !u.has("--unset --unset-all") {
		u.add(Effect{Kind: Reveal, What: "a stored credential"})
	}
}
