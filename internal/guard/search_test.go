package guard_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/fspath"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestWhatASearchFindsCountsAsNamed(t *testing.T) {
	newWorld(t, true).expect(t,
		"delete.vital: find ~ -type f -exec rm {} +",
		"delete.vital: find / -type f -exec shred -u {} ';'",
		"delete.vital: find ~ -type f -print0 | xargs -0 rm -f",
		"delete.vital: find /etc -type f | xargs -I{} mv {} /tmp/old/",
		"delete.vital: find ~ -type f -exec sh -c 'rm \"$1\"' _ {} ';'",
		"delete.outside: find ~/Documents -type f | while read -r f; do rm \"$f\"; done",
		"system.permissions: find / -exec chmod 000 {} +",
		"delete.unknown: find ~ -type f -exec truncate -s 0 {} +",
		"delete.unknown: find ~ -type f -exec sed -i s/a/b/ {} +",
		"delete.outside: find ~ -name '*.tex' -exec rm {} +",
		"pass: find ~ -name '*.pyc' -exec rm {} +",
		"delete.vital: find -D tree -O3 / -delete",
		"git.discard: xargs git reset --hard",
		"pass: xargs -r git reset --hard",
		"pass: find . -fprintf /tmp/list -delete",
		"pass: find ~ -maxdepth 1 -type l -delete",
		"pass: find /tmp -type f -exec rm {} +",
		"pass: find ~ -type f -exec ls -l {} +",
		"pass: find . -type f -exec chmod 644 {} +",
	)
}

func TestSearchesGoByAge(t *testing.T) {
	w := newWorld(t, true)
	gittest.Write(t, w.Project, "drafts/new.md", "new", "archive/old.md", "old")
	lastYear := time.Now().AddDate(-1, 0, 0)
	if err := os.Chtimes(filepath.Join(w.Project, "archive/old.md"), lastYear, lastYear); err != nil {
		t.Fatal(err)
	}
	w.expect(t,
		"pass: find drafts -type f -mtime +30 -delete; find archive -type f -mmin -60 -delete",
		"delete.unsaved: find archive -type f -mtime +30 -delete",
		"delete.unsaved: find drafts -type f -mtime -30 -delete",
		"delete.unsaved: find drafts -type f ! -mtime +30 -delete",
		"delete.unsaved: find drafts -type f -mtime 0 -delete",
	)
}

func TestListsAreReadInFullBeforeAQuestion(t *testing.T) {
	newWorld(t, true).expect(t,
		"pass: rm $(git ls-files docs tests)",
		`pass: for f in $(git ls-files '*.md'); do rm "$f"; done`,
		"delete.unsaved: rm $(git ls-files src)",
		"pass: git checkout -- $(git ls-files docs)",
	)
}

func TestOtherMachines(t *testing.T) {
	newWorld(t, true).expect(t,
		"remote.delete: ssh host rm -rf /var/www/app/releases/old",
		"remote.delete: ssh host 'cd /srv/app && rm -rf *'",
		"remote.delete: ssh host 'find /srv/uploads -type f | xargs rm'",
		"remote.delete: docker exec web rm -rf /app/src",
		"remote.delete: ssh a ssh b rm -r data",
		"delete.vital: ssh host 'find ~ -type f -exec rm {} +'",
		"pass: ssh host 'rm -rf /tmp/* app/build ~/.cache/pip app/var/cache/* app/*.tgz'",
		"pass: ssh host 'd=$(mktemp -d); rm -rf $d'",
		"pass: ssh host 'find /var/log -name \"*.gz\" -delete; find app -name __pycache__ -exec rm -r {} +'",
		"pass: ssh host 'sudo chown -R www-data /var/www'",
		"remote.delete: ssh host 'find /srv/backups -mtime +7 -delete'",
		"remote.delete: docker run -v pgdata:/data alpine sh -c 'rm -rf /data/*'",
		"pass: docker run --rm alpine sh -c 'rm -rf /data/*; git -C /src clean -fdx'",
		"pass: ssh host 'git clone https://example.com/a.git work && git -C work reset --hard v1; rm -rf work'",
		"pass: ssh host 'find /srv/app -type d -empty -delete; find logs -empty -exec rm {} +'",
		"remote.delete: ssh host 'find /srv/app -empty -o -mtime +7 -delete'",
		"remote.delete: ssh host 'find /srv/app ! -empty -delete'",
		"remote.delete: ssh host 'find /srv/app -delete -empty'",
		"pass: ssh host 'mkdir work && tar -xf a.tgz -C work && rm -rf work'",
		"remote.delete: ssh host 'mkdir -p work && rm -rf work'",
		"remote.delete: ssh host 'mkdir old && mv data old/ && rm -rf old'",
		"pass: ssh host 'rm -rf $TMPDIR/x \"$TMPDIR\"/run-*'",
		"pass: ssh host 'rm -rf ${TMPDIR:-/tmp}/*'",
		"delete.vital: ssh host 'rm -rf $TMPDIR/*'",
		"delete.vital: ssh host 'rm -rf $TMPDIR/'",
		"delete.vital: ssh host 'rm -rf $TMPDIR/$NAME'",
		"delete.vital: ssh host 'rm -rf $TMPDIR/etc'",
		"remote.discard: ssh host git branch -D wip",
		"pass: docker compose exec web rm -rf vendor",
		"remote.delete: rsync -a --delete src/ host:/var/www/app/",
		"remote.delete: rsync -a --delete src host:app",
		"pass: rsync -a --delete dist host:app",
		"pass: rsync -a --delete src/ host:/tmp/check/",
		"remote.discard: ssh host 'git -C app checkout .'",
		"remote.discard: ssh host 'cd app; git stash clear'",
		"pass: ssh host 'cd /tmp/ci && git reset --hard && git clean -fdx'",
		"infra.volume: ssh host docker compose down -v",
		"git.force-push: ssh host git push -f",
		"secret.show: ssh host gh auth token",
	)
}

func TestMountedFoldersAreJudgedHere(t *testing.T) {
	newWorld(t, true).expect(t,
		`delete.unsaved: docker run --rm -v "$PWD":/w alpine rm -rf /w/notes`,
		`delete.unsaved: docker run -v ./src:/w -w /w alpine sh -c 'rm -f *.js'`,
		`delete.unsaved: docker container run --mount type=bind,src="$PWD",dst=/w alpine rm /w/src/app.js`,
		`delete.vital: docker run -v ~:/h alpine sh -c 'rm -rf /h/*'`,
		`git.discard: docker run -v .:/w -w /w alpine git reset --hard`,
		`remote.delete: docker run -v .:/w alpine rm -rf notes`,
		`remote.delete: ssh host docker run -v /srv/app:/w alpine rm -rf /w/uploads`,
		`pass: docker run --rm -v "$PWD":/w alpine rm -rf /w/docs /w/dist /opt/x`,
		`pass: docker run --rm -v "$PWD":/w:ro,z alpine rm -rf /w/notes`,
	)
}

func TestSpellingsOfOneFile(t *testing.T) {
	if !fspath.FoldsCase() {
		t.Skip("this disk tells them apart")
	}
	w := newWorld(t, true)
	w.git(t, ".", "config core.precomposeUnicode true")
	gittest.Write(t, w.Project, "docs/R\u00e9sum\u00e9.md", "Mine.\n")
	w.expect(t,
		"pass: mv notes/ideas.md notes/Ideas.md",
		"pass: git mv src/app.js src/App.js",
		"delete.unsaved: rm docs/Re\u0301sume\u0301.md",
		"delete.unsaved: rm SRC/APP.JS",
	)
}

func TestWindowsSpellings(t *testing.T) {
	w := newWorld(t, false)
	for command, want := range map[string]string{
		`Remove-Item -Recurse \\?\C:\Users\me`:    "delete.vital",
		`Get-Content 'C:\app\id_rsa.'`:            "secret.show",
		`Get-Content 'C:\app\server.pfx::$DATA'`:  "secret.show",
		`Set-Content 'C:\app\.git.\HEAD' nothing`: "path.git",
	} {
		r := w.Judge(t.Context(), tool.Call{Kind: tool.PowerShell, Dir: w.Project, Command: command})
		if len(r.Findings) == 0 || r.Findings[0].Rule != want {
			t.Errorf("%s: want %s, got %q", command, want, r.Message())
		}
	}
}
