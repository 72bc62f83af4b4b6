package filekind_test

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/work/filekind"
)

func TestKinds(t *testing.T) {
	for name, c := range map[string]struct {
		is      func(string) bool
		yes, no string
	}{
		"Disposable": {
			filekind.Disposable,
			"node_modules/ web/node_modules/a/.env dist/app.js a/__pycache__ debug.log app.log.1 target/ x.egg-info/PKG-INFO .DS_Store",
			"src/build/x.go notes.md .env build/.env tmp/dev.sqlite3 changelog logger.go audit.log.ts data/",
		},
		"Secret": {
			filekind.Secret,
			".env .ENV.Local prod.env .envrc /home/a/.ssh/deploy id_rsa tls.key /home/a/.aws/credentials .config/gh/hosts.yml",
			".env.example .env.dist env.js .env.d.ts go.env .environment /home/a/.ssh/config id_rsa.pub src/credentials.go",
		},
		"Migration": {
			filekind.Migration,
			"db/migrations/001_a.sql db/migrate/2024_a.rb prisma/migrations/2024_a/migration.sql db/migration/V2__a.sql " +
				"alembic/versions/3f9a1c2b7d4e_a.py migrations/versions/3f9a1c2b7d4e_a.py",
			"django/db/migrations/state.py app/migrations/__init__.py migrations/README.md src/001.sql",
		},
	} {
		for want, paths := range map[bool]string{true: c.yes, false: c.no} {
			for path := range strings.FieldsSeq(paths) {
				if c.is(path) != want {
					t.Errorf("%s(%q) is not %v", name, path, want)
				}
			}
		}
	}
}

func FuzzTaken(f *testing.F) {
	const when = "2020:07:01 12:00:00\x00"
	for _, tiff := range []string{
		"MM\x00*\x90\x03\x00\x02\x00\x00\x00\x14\x00\x00\x00\x10",
		"II*\x00\x03\x90\x02\x00\x14\x00\x00\x00\x10\x00\x00\x00",
	} {
		photo := []byte("\xff\xd8\xff\xe1..Exif\x00\x00" + tiff + when)
		if got := filekind.Taken(photo); got != when {
			f.Errorf("got %q", got)
		}
		f.Add(photo)
	}
	f.Fuzz(func(t *testing.T, head []byte) {
		if taken := filekind.Taken(head); !strings.Contains(string(head), taken) {
			t.Errorf("%q is made up", taken)
		}
	})
}
