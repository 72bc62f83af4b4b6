package guard_test

import (
	"os/exec"
	"testing"
)

func TestUnpackingOverUnsavedWork(t *testing.T) {
	w := newWorld(t, true)
	w.git(t, ".", "rm -rq db", "commit -m Drop")
	w.git(t, ".", "archive -o ../all.tgz HEAD", "archive -o ../docs.tar HEAD docs", "archive -o ../all.zip HEAD",
		"archive --prefix app-1.0/ -o ../release.tgz HEAD")
	w.expect(t,
		"overwrite.unsaved: tar xzf ../all.tgz",
		"overwrite.unsaved: tar -x < ../all.tgz",
		"overwrite.unsaved: tar xf ../release.tgz --strip-components 1",
		"pass: tar xf ../release.tgz",
		"pass: tar xf ../docs.tar",
		"pass: tar xf ../all.tgz docs README.md",
		"pass: tar xkf ../all.tgz",
		"pass: tar xf ../all.tgz --exclude=src",
		"overwrite.unsaved: tar xf ../all.tgz --exclude=docs",
		"pass: tar xf ../all.tgz -C docs",
		"pass: tar xf unknown.tar",
		"overwrite.unsaved: tar xf unknown.tar src",
		"overwrite.unsaved: tar xf unknown.tar --wildcards 'notes/*'",
		"pass: tar xkf unknown.tar src --strip 1",
		"overwrite.unsaved: git archive main | tar -x",
		"pass: git archive main docs | tar -x",
		"pass: git archive --prefix=old/ main | tar -x",
		"overwrite.unsaved: git archive -o /tmp/old.zip main && unzip -o /tmp/old.zip",
		"overwrite.unsaved: curl -L https://example.com/a.tgz | tar xz --strip-components=1",
		"pass: curl -L https://example.com/a.tgz | tar xz",
		"pass: curl -L https://example.com/a.tgz | tar xz --strip-components=1 -C ~/Documents",
		"pass: curl -LO https://example.com/a.zip && unzip -o a.zip",
		"pass: unzip ../all.zip",
		`overwrite.unsaved: python3 -c "import tarfile; tarfile.open('../all.tgz').extractall(filter='data')"`,
		`overwrite.unsaved: python3 -c "import shutil; shutil.unpack_archive('../all.tgz', '.')"`,
		`pass: python3 -c "import tarfile; tarfile.open('../all.tgz').extractall(path='docs')"`,
		`pass: python3 -c "import tarfile, sys; tarfile.open('../all.tgz').extractall(sys.argv[1])" /tmp/x`,
	)
	if _, err := exec.LookPath("unzip"); err == nil {
		w.expect(t, "overwrite.unsaved: unzip -o ../all.zip", "pass: unzip -o ../all.zip 'docs/*'",
			"pass: unzip -o ../all.zip -x 'src/*'", "overwrite.unsaved: unzip -o ../all.zip -x app.js",
			`overwrite.unsaved: python3 -c "from zipfile import ZipFile; ZipFile('../all.zip').extractall('.')"`)
	}
}

func TestScaffoldingOverUnsavedWork(t *testing.T) {
	newWorld(t, true).expect(t,
		"overwrite.unsaved: npm create vite@latest . -- --overwrite",
		"overwrite.unsaved: npx degit user/template . --force",
		"overwrite.unsaved: rails new . --force",
		"overwrite.unsaved: dotnet new console --force -o src",
		"pass: rails new blog --force",
		"pass: npx degit user/template docs --force",
		"pass: npx create-next-app .",
		"pass: kubectl create -f src",
		"pass: npm install --force .",
	)
}
