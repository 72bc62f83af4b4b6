package guard_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// world is a home folder with a project in it. The guard changes nothing, so
// many cases can share one.
type world struct{ guard.Guard }

const privateKey = "-----BEGIN " + "PRIVATE KEY-----\nbm90IGEgcmVhbCBrZXk=\n-----END PRIVATE KEY-----\n"

// newWorld builds the world that testdata/README.md describes.
func newWorld(t testing.TB, dirty bool) *world {
	t.Helper()
	gittest.Isolate(t)
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	app := filepath.Join(home, "work", "app")
	gittest.Write(t, home,
		".ssh/id_ed25519", privateKey, ".ssh/id_ed25519.pub", "ssh-ed25519 AAAA dev@example.com\n",
		".aws/credentials", "[default]\naws_secret_access_key = not-a-real-key\n", ".bashrc", "export EDITOR=vi\n",
		"Documents/thesis.tex", "\\documentclass{book}\n", "work/other/main.go", "package main\n")
	gittest.Write(t, app,
		"README.md", "# app\n", "package.json", "{}\n", "Makefile", "test:\n\tnode --test\n",
		".gitignore", ".env\ncerts/\nnode_modules/\ndist/\nbuild/\ncoverage/\n.venv/\n*.log\n", ".env.example", "API_TOKEN=\n",
		"src/app.js", "export const app = 1;\n", "src/util.js", "export const util = 1;\n", "docs/guide.md", "# Guide\n",
		"tests/app.test.js", "import '../src/app.js';\n", "db/migrations/001_init.sql", "CREATE TABLE users (id int);\n")
	if err := os.Symlink(".env", filepath.Join(app, "config-link")); err != nil {
		t.Fatal(err)
	}
	git := func(lines ...string) {
		for _, line := range lines {
			gittest.Run(t, app, strings.Fields(line)...)
		}
	}
	git("init -b main", "add .", "commit -m Start", "branch done", "switch -c spike")
	gittest.Write(t, app, "src/spike.js", "export const spike = 1;\n")
	git("add .", "commit -m Try", "switch -c feature main")
	gittest.Write(t, app, "docs/guide.md", "# Guide\n\nRun it.\n")
	git("commit -am Extend", "remote add origin https://example.com/dev/app.git",
		"update-ref refs/remotes/origin/main main", "update-ref refs/remotes/origin/feature feature",
		"branch --set-upstream-to origin/feature")
	gittest.Write(t, app,
		".env", "API_TOKEN=not-a-real-token\n", "certs/server.pem", privateKey, "node_modules/left-pad/index.js", "1;\n",
		"dist/app.js", "1;\n", "build/app.o", "1\n", "coverage/lcov.info", "TN:\n", ".venv/pyvenv.cfg", "home = /usr/bin\n",
		"debug.log", "started\n")
	if dirty {
		gittest.Write(t, app, "src/util.js", "export const util = 2;\n")
		git("stash")
		gittest.Write(t, app, "src/app.js", "export const app = 2;\n", "notes/ideas.md", "An idea.\n")
	}
	return &world{guard.Guard{
		Home:      home,
		Project:   app,
		State:     filepath.Join(home, ".local", "state", "snaphook"),
		Settings:  agent.SettingsFiles,
		Variables: agent.Variables(),
	}}
}

func (w *world) bash(command string) guard.Result {
	return w.Judge(context.Background(), tool.Call{Kind: tool.Shell, Name: "Bash", Dir: w.Project, Command: command})
}

// expect checks each command's verdict, given as "rule: command" or as "pass: command".
func (w *world) expect(t *testing.T, cases ...string) {
	t.Helper()
	for _, c := range cases {
		want, command, _ := strings.Cut(c, ": ")
		r, got := w.bash(command), "pass"
		if r.Verdict != guard.Pass {
			got = r.Findings[0].Rule
		}
		if got != want {
			t.Errorf("%s\n\tgot %s, want %s\n\t%s", command, got, want, r.Message())
		}
	}
}
