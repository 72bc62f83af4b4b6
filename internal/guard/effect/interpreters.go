package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

var interpreters = []program{
	{
		names: "sh bash zsh dash ksh ash mksh fish", rest: 1, values: "-o -O --rcfile --init-file",
		unless: "-n --version", does: sh, example: "bash -c 'rm a'",
	},
	{
		names: "python pypy py", rest: 1, values: "-c -m -W -X", unless: "-V --version", does: python,
		example: "python3 -m rimraf a",
	},
	{names: "deno", verb: "eval", rest: 1, does: denoEval, example: "deno eval 'Deno.remove(1)'"},
	{names: "deno", verb: "run", rest: 1, does: node, example: "deno run a.ts"},
	{names: "bun", verb: "run", rest: 1, does: bunRun, example: "bun run db:reset"},
	{
		names: "bun", needs: "-e -p --eval --print", rest: 1, values: "-e -p --eval --print", does: node,
		example: "bun -e 1",
	},
	{names: "node", needs: "--run", does: packageScript, example: "node --run db:reset"},
	{
		names: "node nodejs tsx ts-node", rest: 1,
		values: "-e -p -pe -r --eval --print --require --import --input-type --env-file",
		unless: "-c -v --check --version", does: node,
		example: "node -e 1",
	},
	{names: "ruby", rest: 1, values: "-e -r -I", unless: "-c --version", does: ruby, example: "ruby -e 1"},
	{names: "perl", rest: 1, values: "-e -E -M -I", unless: "-c -v", does: perl, example: "perl -pi -e s/x/y/ a"},
	{names: "php", rest: 1, values: "-r -d -S -t", unless: "-l -v", does: php, example: "php artisan db:wipe"},
	{names: "lua rscript julia", rest: 1, values: "-e", does: likePython, example: "lua a.lua"},
	{names: "elixir", rest: 1, values: "-e --eval", does: elixir, example: "elixir a.exs"},
}

// Interpreter returns the language of a script from its first line.
func Interpreter(text string) Lang {
	line, _, _ := strings.Cut(text, "\n")
	line, ok := strings.CutPrefix(line, "#!")
	if !ok { // the shell runs such a file itself, unless it is a binary
		if strings.ContainsRune(text[:min(len(text), 80)], 0) {
			return Foreign
		}
		return Shell
	}
	for word := range strings.FieldsSeq(line) {
		if plain.Listed(interpreters[0].names, Name(word)) {
			return shellLang(word)
		}
	}
	return Foreign
}

// shellLang returns the language of a program that is a shell.
func shellLang(program string) Lang {
	if Name(program) == "zsh" {
		return Zsh
	}
	return Shell
}

func sh(u *use) {
	if off := func(w shell.Word) bool { return len(w.Text) == 2 && w.Text[0] == '+' }; off(u.operand(0)) { // as +x
		u.Args = slices.DeleteFunc(slices.Clone(u.Args), off)
		u.parse(u.row)
	}
	e := Effect{Kind: Script, Lang: shellLang(u.Args[0].Text), Path: stdin, Words: append(u.Args[:1:1], u.operands...)}
	switch first := u.operand(0); {
	case u.has("-c --command"):
		e.Path = (shell.Word{})
		e.Code = first
		e.Words = u.from(1)
		if len(e.Words) == 0 {
			e.Words = u.Args[:1]
		}
	case first.Text == "-":
		e.Words = u.operands
	case first.Text != "" && !u.has("-s"):
		e.Path = first
		e.Words = u.operands
	}
	if u.has("-e") && e.Code.Text != "" {
		e.Code.Text = "set -e\n" + e.Code.Text
	}
	u.add(e)
}

// interpret runs the code that an option gives, or else a file or the input.
func (u *use) interpret(lang Lang, options string) {
	e := Effect{Kind: Script, Lang: lang, Path: stdin}
	if code := u.all(options); len(code) > 0 {
		e.Path = shell.Word{}
		e.Code = shell.Concat(code, "\n")
	} else if len(u.operands) > 0 && u.dashes != 0 {
		e.Path = u.operands[0]
	}
	if isURL(e.Path.Text) { // as Deno can
		e.Path = shell.Word{}
		e.Code = shell.Word{Text: shell.Hole, Taint: shell.Taint{Downloaded: true}}
	}
	u.add(e, Effect{Kind: Opaque})
	const frontEnds = "manage.py artisan console rails rake ace spark yii occ" // of frameworks
	if e.Code.Text == "" && plain.Listed(frontEnds, path.Base(e.Path.Text)) {
		u.exec(Effect{Words: append(shell.Words(path.Base(e.Path.Text)), u.from(1)...)})
	}
}

func python(u *use) {
	if i := u.place("-m"); i > 0 && u.has("-m") {
		u.exec(Effect{Words: u.Args[i+1:]})
		return
	}
	u.interpret(Python, "-c")
}

func node(u *use) {
	if u.has("--test") {
		u.add(Effect{Kind: Opaque})
		return
	}
	u.interpret(Node, "-e -p -pe --eval --print")
}

func denoEval(u *use) {
	u.add(Effect{Kind: Script, Lang: Node, Code: u.operand(0)}, Effect{Kind: Opaque})
}

func ruby(u *use) { u.lineEditor(Ruby) }

func perl(u *use) { u.lineEditor(Perl) }

// lineEditor reads Perl and Ruby, which can stand in for sed.
func (u *use) lineEditor(lang Lang) {
	u.reparseInPlace("pnlaw0")
	u.interpret(lang, "-e -E")
	switch {
	case u.has("-i"):
		u.edit(u.operands, substituting(u.text("-e -E"), true))
	case u.has("-p -n"):
		script := u.text("-e -E")
		filter := func(text string) string { return substitute(script, text, true) }
		u.show(u.operands, Effect{Flags: MayRedact, Filter: filter})
	}
}

// php is read as Perl, whose calls, strings and variables are near enough.
func php(u *use) { u.interpret(Perl, "-r") }

// likePython reads the languages whose calls and strings are near enough to Python's.
func likePython(u *use) { u.interpret(Python, "-e") }

func elixir(u *use) { u.interpret(Ruby, "-e --eval") }
