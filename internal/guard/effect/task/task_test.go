package task_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/effect/task"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

var examples = []struct {
	runner     task.Runner
	file, call string
	want       string // the scripts with | between them, and ? for what is unknown
}{
	{task.NPM, `{"scripts": {"prex": "a", "x": "b", "postx": "c"}}`, "x --all", "a|b --all|c"},
	{task.NPM, `{"scripts": {"prex": "a"}}`, "x", ""},
	{task.NPM, `{"scripts": `, "x", ""},
	{task.Deno, `{"tasks": {"x": {"command": "a"}}}`, "x", "a"},
	{task.Composer, `{"scripts": {"x": ["@php artisan a", "@y"]}}`, "x", "php artisan a|composer run-script y"},
	{task.Make, "x: y z\n\t@a\n\t-b \\\n\tc\n\n# note\n\td\ny: x\n\te $@\nother:\n\tf\n", "x", "e y|a|b  \tc|d"},
	{task.Make, "A ?= 1\r\nA ?= 2\r\nB := $(A)\r\nB += ${C}\r\nC = 3\r\nx: ; a $(B) $$HOME\r\n", "x", "a 1 3 $HOME"},
	{task.Make, "DB = dev\nx:\n\ta $(DB) $(wildcard $(DB)/*) $(UNSET)\n", "x DB=live", "a live ? ?"},
	{task.Make, "ifdef CI\nD = a\nelse\nD = b\nendif\nx:\n\trm $(D)\n", "x", "rm ?"},
	{task.Make, "define T\nx:\n\tb\nendef\n.ONESHELL:\nx:\n\tcd d\n\ta\n", "x", "cd d\na"},
	{task.Make, "A = $(A)\nx:\n\ta $(A)\n", "x", "a ?"},
	{task.Make, "M = mk\n-include $(wildcard $(M)/*.mk)\ninclude absent\n", "x", "a live"},
	{task.Make, "include self\nx:\n\ta\n", "x", "a"},
	{task.Make, "%:\n\ta\ndrop-%:\n\tb $* $@\n", "drop-shop", "b shop drop-shop"},
	{task.Just, "db := 'dev'\r\nx:\r\n  a \\\r\n {{db}}\r\n", "x db=live", "a   live"},
	{task.Just, "db := \"dev\"\n[private]\ny:\n  @b {{ db }}\nx env='test' n='1': y\n  a {{env}} {{n}} {{ f() }}\n", "x live", "b dev|a live 1 ?"},
	{task.Just, "x:\n  #!/usr/bin/env bash\n  cd d\n  a\n", "x", "#!/usr/bin/env bash\ncd d\na"},
	{task.Just, "x:\n  #!/usr/bin/env python3\n  a\n", "x", ""},
}

func callOf(line string) task.Call {
	words := strings.Fields(line)
	included := map[string]string{"mk/*.mk": "D = live\nx:\n\ta $(D)\n", "self": "include self self\n"}
	call := task.Call{Name: words[0], Include: func(pattern string) string { return included[pattern] }}
	for _, word := range words[1:] {
		if strings.Contains(word, "=") {
			call.Variables = append(call.Variables, word)
		} else {
			call.Args = append(call.Args, word)
		}
	}
	return call
}

func TestScripts(t *testing.T) {
	for _, e := range examples {
		scripts := slices.DeleteFunc(e.runner.Scripts(e.file, callOf(e.call)), func(s string) bool { return s == "" })
		if got := strings.ReplaceAll(strings.Join(scripts, "|"), shell.Hole, "?"); got != e.want {
			t.Errorf("%q: got %q, want %q", e.file, got, e.want)
		}
	}
}

func FuzzScripts(f *testing.F) {
	for _, e := range examples {
		f.Add(uint8(e.runner), e.file)
	}
	f.Fuzz(func(t *testing.T, runner uint8, file string) {
		scripts := task.Runner(runner).Scripts(file, callOf("x"))
		if size := len(strings.Join(scripts, "")); size > 16<<20 {
			t.Errorf("%d bytes became %d", len(file), size)
		}
	})
}
