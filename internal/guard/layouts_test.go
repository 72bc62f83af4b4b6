package guard_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// git runs each line as git's arguments in a folder of the project.
func (w *world) git(t *testing.T, dir string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		gittest.Run(t, filepath.Join(w.Project, dir), strings.Fields(line)...)
	}
}

// add writes files with some text in each.
func (w *world) add(t *testing.T, names string) {
	t.Helper()
	for name := range strings.FieldsSeq(names) {
		gittest.Write(t, w.Project, name, "KEY="+name+"\n")
	}
}

func TestRepositoriesWithinTheProject(t *testing.T) {
	w := newWorld(t, false)
	gittest.Write(t, w.Project, ".git/info/exclude", ".worktrees/\n")
	w.git(t, ".", "worktree add .worktrees/a/tidy", "worktree add .worktrees/b/busy", "clone -q . clones/a/tidy", "clone -q . clones/b/ahead")
	for _, name := range []string{"a/tidy", "b/busy"} {
		w.git(t, ".", "-c protocol.file.allow=always submodule add -q "+w.Project+" libs/"+name)
	}
	w.git(t, ".", "commit -m Submodules", "clone -q . clones/c", "init -q clones/new")
	w.add(t, "clones/c/README.md")
	w.git(t, "clones/c", "stash")
	w.git(t, "clones/b/ahead", "commit --allow-empty -m Mine")
	w.add(t, ".worktrees/b/busy/src/new.js libs/b/busy/src/new.js")
	w.expect(t,
		"pass: rm -rf .worktrees/a/tidy", "pass: rm -rf .worktrees/a", "pass: git worktree remove -f tidy",
		"delete.unsaved: rm -rf .worktrees/b", "git.drop-worktree: git worktree remove -f busy",
		"pass: rm -rf clones/a/tidy", "pass: rm -rf clones/a", "pass: rm -rf clones/new", "delete.unsaved: rm -rf clones/c",
		"delete.unsaved: rm -rf clones/b/ahead", "delete.unsaved: rm -rf clones", "pass: rm clones/b/ahead/README.md",
		"pass: rm -rf libs/a", "delete.unsaved: rm -rf libs/b/busy", "delete.unsaved: rm -rf libs",
		"pass: git clean -fd", "git.clean: git clean -ffd", "pass: git clean -ffd clones/a",
		"pass: git reset --hard", "git.clean: git -C libs/b/busy clean -fd", "git.drop-worktree: git submodule deinit -f --all",
	)
}

func TestProjectBehindALink(t *testing.T) {
	w := newWorld(t, true)
	link := filepath.Join(w.Home, "link")
	if err := os.Symlink(w.Project, link); err != nil {
		t.Fatal(err)
	}
	w.Project = link
	w.expect(t,
		"pass: git checkout -- $PWD/README.md", "git.discard: git restore $PWD/src/app.js", "pass: git clean -fd $PWD/docs",
		"pass: rm -rf $PWD/dist README.md", "delete.unsaved: rm -r $PWD/notes", "delete.vital: rm -rf $PWD/",
		"pass: git add $PWD/src && git commit -m x && git reset --hard",
	)
}

func TestConflicts(t *testing.T) {
	w := newWorld(t, false)
	w.git(t, ".", "switch -q main")
	w.add(t, "docs/guide.md")
	w.git(t, ".", "commit -am Clash", "switch -q feature", "read-tree -mu main~ feature main")
	w.expect(t,
		"pass: git checkout --theirs -- docs/guide.md", "pass: git checkout --ours docs/guide.md", "pass: git restore --theirs .",
		"pass: git merge --abort", "git.discard: git reset --hard",
	)
}

func TestBuildFoldersOfOtherLanguages(t *testing.T) {
	w := newWorld(t, false)
	w.add(t, "scripts/out/make.sh logs/.gitkeep")
	gittest.Commit(t, w.Project)
	gittest.Write(t, w.Project, ".git/info/exclude", "vendor/\ndeps/\npublic/\nbin/\nenv/\ncmake-out/\nrs-out/\nprivate/\n.env.test\nios/Pods/\n")
	w.add(t, "vendor/modules.txt vendor/x/data/a.csv deps/plug/README.md public/robots.txt public/uploads/a.png bin/Debug/a.FileList.txt "+
		"env/pyvenv.cfg env/lib/LICENSE.txt py311/pyvenv.cfg py311/bin/activate cmake-out/CMakeCache.txt cmake-out/install_manifest.txt "+
		"rs-out/CACHEDIR.TAG rs-out/doc/a.md private/plan.md .env.test k8s/pods/web.yaml ios/Podfile ios/Pods/a.h scripts/out/new.sh logs/today.log out/a.js")
	gittest.Write(t, w.Project, "empty.txt", "")
	w.expect(t,
		"pass: rm -rf vendor", "pass: rm -rf deps", "pass: rm -rf bin", "pass: rm public/robots.txt", "pass: rm -rf env", "pass: rm -rf py311",
		"pass: rm -rf cmake-out/*", "pass: rm -rf rs-out", "pass: rm -rf ios/Pods", "pass: rm -rf logs out", "pass: rm empty.txt",
		"delete.unsaved: rm -rf private", "delete.unsaved: rm .env.test", "delete.unsaved: rm -rf k8s",
		"delete.unsaved: rm -rf scripts/out",
	)
}

func TestSourceNamedLikeASecret(t *testing.T) {
	w := newWorld(t, false)
	w.add(t, "spec/fixtures/tls.key examples/basic/.env.local locales/en/credentials.json __tests__/id_rsa latest/tls.key src/id_rsa.c "+
		"docs/migration/v2.rst src/PhysicalDrive.cs")
	gittest.Commit(t, w.Project)
	w.add(t, "spec/fixtures/new.key")
	w.expect(t,
		"pass: cat spec/fixtures/tls.key", "pass: cat examples/basic/.env.local", "pass: cat locales/en/credentials.json", "pass: cat __tests__/id_rsa",
		"pass: cat src/id_rsa.c", "pass: echo >> docs/migration/v2.rst", "pass: echo >> src/PhysicalDrive.cs",
		"secret.show: cat latest/tls.key", "secret.show: cat spec/fixtures/new.key",
	)
}

func TestOtherBranchesDoNotCount(t *testing.T) {
	newWorld(t, true).expect(t,
		"git.discard: if make; then git stash; else git reset --hard; fi",
		`git.discard: case $1 in a) git stash;; b) git checkout .;; esac`,
		"delete.unsaved: if make; then mv notes old; else rm -rf notes; fi",
		"delete.unsaved: mv notes old/ || rm -rf notes",
		"git.drop-commits: git merge spike || git branch -D spike",
		"pass: git stash && { git pull || git reset --hard; }",
		"pass: git commit -am x; if make; then git push; else git checkout .; fi",
		"pass: if ! git diff --quiet; then git stash; fi; git reset --hard",
		"pass: mv notes old || exit; rm -rf notes",
	)
}

func TestProjectInATemporaryFolder(t *testing.T) {
	w := newWorld(t, true)
	w.Home = filepath.Join(w.Home, "Documents")
	w.expect(t,
		"delete.unsaved: rm -r notes", "git.discard: git reset --hard", "secret.show: cat .env", "path.secret: echo > .env",
		"delete.vital: rm -rf ..", "pass: rm -rf ../other dist README.md")
}

func TestSubmodulesAreEachJudged(t *testing.T) {
	w := newWorld(t, false)
	w.git(t, ".", "-c protocol.file.allow=always submodule add -q "+w.Project+" lib")
	w.add(t, "lib/new.js")
	w.expect(t, "pass: git submodule foreach --recursive git reset --hard", "git.clean: git submodule foreach 'git clean -fd'",
		"pass: mv lib old; git submodule foreach ls", "pass: git submodule update --init --force")
	w.add(t, "lib/README.md")
	w.expect(t, "git.discard: git submodule update --force", "pass: git submodule update --init")
}
