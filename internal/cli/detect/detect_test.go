package detect_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/snaphook/snaphook/internal/cli/detect"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

// TestScan reads each project in testdata. After its first line, an archive's
// comment is the plan that is right for it.
func TestScan(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	if len(archives) == 0 {
		t.Fatal("there are no projects")
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			gittest.Isolate(t)
			root := t.TempDir()
			for _, file := range archive.Files {
				gittest.Write(t, root, file.Name, string(file.Data))
			}
			plan := detect.Scan(t.Context(), root)
			_, want, _ := strings.Cut(strings.ReplaceAll(string(archive.Comment), "\r\n", "\n"), "\n")
			if got := outline(plan); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
			checkLoads(t, plan)
		})
	}
}

func outline(plan *detect.Plan) string {
	var text strings.Builder
	for _, part := range plan.Parts {
		for _, f := range part.Formatters {
			glob := strings.Replace(f.Glob, "js,jsx,mjs,cjs,ts,tsx,mts,cts", "JS", 1)
			fmt.Fprintf(&text, "format %s: %s%s\n", glob, f.Command, doubted(f.Fault))
		}
		for _, c := range part.Checks {
			fmt.Fprintf(&text, "gate in %s: %s%s\n", c.Dir, c.Command, doubted(c.Fault))
		}
	}
	for _, rule := range plan.Rules {
		fmt.Fprintf(&text, "only %s in %s, except %v\n", rule.Manager, rule.Dir, rule.Except)
	}
	return text.String()
}

func doubted(fault string) string {
	if fault == "" {
		return ""
	}
	return " # " + fault
}

// checkLoads fails unless the plan's file is sound configuration.
func checkLoads(t *testing.T, plan *detect.Plan) {
	t.Helper()
	gittest.Write(t, plan.Root, config.FileName, plan.File())
	for _, problem := range config.Peek(plan.Root).Problems {
		if problem.Kind != config.Untrusted {
			t.Errorf("%v\n%s", problem, plan.File())
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`{"scripts": {"test": "npm run a", "a": "run-s 'a*' /(/"}, "workspaces": ["["]}`)
	f.Add("A = $(A)$(A)\ntest: test $(A)\n\t$(MAKE) test ./x.sh")
	f.Add("[dependency-groups]\ndev = [{include-group = 'dev'}, 'pytest']\n[package]\nedition = 1")
	f.Add("repos: [{hooks: [{id: ruff-format, args: ['', --line-length]}]}]")
	f.Add("a: {strategy: {matrix: {x: [{y: b}]}}, run: '(cd ${{ matrix.x.y }} ${{ matrix. }}; cargo test \"\" $X)'}")
	f.Fuzz(func(t *testing.T, text string) {
		gittest.Isolate(t)
		root := t.TempDir()
		for _, name := range []string{
			"package.json", "tsconfig.json", "Makefile", "pyproject.toml", "Cargo.toml", ".pre-commit-config.yaml", ".lintstagedrc",
			".gitlab-ci.yml", "tox.ini", "noxfile.py", "justfile",
		} {
			gittest.Write(t, root, name, text)
		}
		checkLoads(t, detect.Scan(t.Context(), root))
	})
}
