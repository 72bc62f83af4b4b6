package shell_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

var seed = flag.Uint64("seed", 1, "seed of the property tests")

// recorder is a host with an empty disk that prints each call's arguments.
type recorder struct {
	strings.Builder
	depth, steps int
}

func (r *recorder) Run(call shell.Call) shell.Result {
	for _, arg := range call.Args[1:] {
		fmt.Fprintf(&r.Builder, "<%s>", strings.ReplaceAll(arg.Text, shell.Hole, "?"))
	}
	r.WriteString("\n")
	return shell.Result{Out: shell.Unknown(shell.Taint{})}
}

func (*recorder) Read(string, shell.Word) shell.Stream         { return shell.Unknown(shell.Taint{}) }
func (*recorder) Write(string, shell.Word, shell.Stream, bool) {}
func (*recorder) Source(string, shell.Word, func(shell.Word))  {}
func (*recorder) Stat(string, string) shell.FileType           { return shell.Unsure }
func (*recorder) Glob(string, string) []string                 { return nil }
func (*recorder) Builtin(shell.Call)                           {}
func (r *recorder) Unclear(cause string)                       { r.WriteString("unclear: " + cause + "\n") }
func (r *recorder) Leave()                                     { r.depth-- }

func (*recorder) Branches(alternatives ...func()) {
	for _, alternative := range alternatives {
		alternative()
	}
}

func (r *recorder) Enter() bool {
	if r.steps++; r.depth == shell.MaxDepth || r.steps > 50_000 {
		return false
	}
	r.depth++
	return true
}

type evaluator func(shell.Host, shell.Word, shell.Call) shell.Result

func (run evaluator) trace(script string) string {
	var r recorder
	env := shell.Env{}.Set("HOME", shell.Word{Text: "/home/dev"})
	run(&r, shell.Word{Text: script}, shell.Call{Dir: "/work", Env: env})
	return r.String()
}

var (
	eval    = evaluator(shell.Eval).trace
	evalZsh = evaluator(shell.EvalZsh).trace
)

func TestUnknownStaysUnknown(t *testing.T) {
	for script, want := range map[string]string{
		`p $X/build "$X" "$(date)"`:           "\n<?/build><?><?>\n",
		`a=$X/b; p "${a}c" "${a%b}"`:          "<?/bc><?>\n",
		`X=1 p $X`:                            "<?>\n",
		`(a=1); p $a`:                         "<?>\n",
		`cd x; p $PWD`:                        "</work>\n</work/x>\n",
		`cd x && p $PWD`:                      "</work/x>\n",
		`t && a=1 || a=2; p $a`:               "\n<2>\n<1>\n",
		`eval "p '$X'" b`:                     "<?><b>\n",
		`i=0; ((i++)); p $i`:                  "<?>\n",
		`t || exit; f() { return; p; }; f; q`: "\n\n",
	} {
		if got := eval(script); got != want {
			t.Errorf("%s\n got %q\nwant %q", script, got, want)
		}
	}
}

const preamble = `a='x y'; b=' lead'; e=; file=dir/sub/file.tar.gz; star='*'; list=(one 'two words' ''); set -- first 'se cond'` + "\n"

// pieces make up generated words. None runs anything but echo and printf.
var pieces = []string{
	`w`, `-f`, `/`, `.`, `\ `, `\$a`, `\\`, `''`, `""`, `'s q'`, `'$a'`, `"d q"`, `"\$\"\\\n"`, `$'t\tab\x41\101\''`, `é`,
	`${a}`, `"$a"`, `${b}`, `"$b"`, `${e}`, `"$e"`, `${star}`, `${1}`, `"$2"`, `${3}`, `${#}`, `"$@"`, `$@`, `"$*"`, `${HOME}`,
	`"${list[@]}"`, `${list[@]}`, `"${list[*]}"`, `${list[1]}`, `${e:-de fault}`, `"${e:-$a}"`, `${e-unset}`, `${a:+alt}`, `${e:+alt}`,
	`${file%.*}`, `${file%%.*}`, `${file#*/}`, `${file##*/}`, `${file/\//_}`, `${file//[a-e]/-}`, `${file/#dir/D}`,
	`{solo}`, `*.none`,
	`$(echo in ner)`, `"$(echo in ner)"`, "`echo tick`", `$(printf '%s-' "$a" k)`, `"$(echo "$(echo "$a")")"`,
}

// bashPieces include braces, which zsh expands after parameters and bash before. That
// shows only where one word has both braces and a list, and bash's order is kept for both.
var bashPieces = []string{`{p,q}`, `{,.bak}`, `{1..3}`, `{08..10}`, `{c..a}`, `{x,{y,z}}`, `${a^^}`, `$#`, `=`}

var zshPieces = []string{
	`$list`, `"$list"`, `$list[2]`, `${list[-1]}`, `"${list[0]}"`, `${=a}`, `${(U)a}`, `${(s:/:)file}`, `"${(j:,:)list}"`,
	`$file:h`, `"$file:t"`, `${file:r}`, `${file:e}`, `${file:h:h}`, `${${file:t}%%.*}`, `$HOME:h`, `${a:u}`, `$a:l`,
	`${(f)"$(print -l 'one line' two)"}`, `"$(echo 'a\tb')"`,
}

func TestWordsEqualBashs(t *testing.T) {
	// -f, as the recorder's disk is empty.
	compareWords(t, eval, []string{"bash", "-f"}, slices.Concat(pieces, bashPieces),
		`p ~ ~/x "~" a~ \~ of=~/x`,
		`name=dist/a.js; p ${name:h}`,
	)
}

func TestWordsEqualZshs(t *testing.T) {
	compareWords(t, evalZsh, []string{"zsh", "-f", "-o", "noglob"}, slices.Concat(pieces, zshPieces),
		`p ~ ~/x "~" a~ \~`,
		`p $a{,.bak} {08..10} {x,{y,z}}`,
		`nocorrect noglob p a`,
		`echo in | read word; p $word`,
		`f() { for one two (a b c d) q+=$two$one }; q=; f; p $q`,
		`() { p $1 } anonymous`,
		`f() { { return } always { p tidy } }; f`,
	)
}

const printer = `p() { for word; do printf '<%s>' "$word"; done; echo; }` + "\n"

// need skips a test whose shell is missing, except on Linux in CI, which installs both.
func need(t *testing.T, shell string) {
	t.Helper()
	required := os.Getenv("CI") != "" && runtime.GOOS == "linux"
	if _, err := exec.LookPath(shell); err != nil && !required {
		t.Skipf("no %s to compare with", shell)
	}
}

// compareWords has a real shell print the words of the given lines and of generated ones.
func compareWords(t *testing.T, eval func(string) string, shell, pieces []string, lines ...string) {
	t.Helper()
	need(t, shell[0])
	random := rand.New(rand.NewPCG(*seed, 0))
	for range 2000 {
		parts := []string{"p"}
		for range 1 + random.IntN(3) {
			parts = append(parts, " ")
			for range 1 + random.IntN(3) {
				parts = append(parts, pieces[random.IntN(len(pieces))])
			}
		}
		lines = append(lines, strings.Join(parts, ""))
	}
	script := filepath.Join(t.TempDir(), "words.sh")
	if err := os.WriteFile(script, []byte(printer+preamble+strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), shell[0], append(shell[1:], script)...)
	cmd.Env = []string{"HOME=/home/dev"}
	out, err := cmd.Output()
	want := strings.SplitAfter(string(out), "\n")
	if err != nil || len(want) != len(lines)+1 {
		t.Fatalf("%s printed %d lines for %d: %v", shell[0], len(want)-1, len(lines), err)
	}
	for i, line := range lines {
		if got := eval(preamble + line); got != want[i] {
			t.Errorf("%s\n got %q\nwant %q", line, got, want[i])
		}
	}
}

// disk is a host whose files are those of a real folder.
type disk struct {
	recorder
	fs.FS
}

func (d *disk) Glob(_, pattern string) []string {
	names, _ := fs.Glob(d.FS, pattern)
	return slices.DeleteFunc(names, func(name string) bool { return name[0] == '.' && pattern[0] != '.' })
}

func (d *disk) Stat(_, name string) shell.FileType {
	info, err := fs.Stat(d.FS, name)
	switch {
	case err != nil:
		return shell.Missing
	case info.IsDir():
		return shell.Folder
	}
	return shell.File
}

func TestGlobsEqualZshs(t *testing.T) {
	compareGlobs(t, shell.EvalZsh, []string{"zsh", "-f"},
		`p (src|lib|none)`, `p *.(js|md)`, `p (src|lib)/*.js`, `p (src|(a|b).*)`, `p *(.)`, `p *(/)`, `p *(D)`,
		`p first *.none(N)`, `p c<1-9>.txt`, `p '(a|b)' *.js`, `star='*.js'; p $star ${~star}`,
		`p ^src; setopt extended_glob; p ^src '^src' ^(src|*.js) src/^x.js ^lib/*.js; unsetopt extendedglob; p ^src`,
		`setopt EXTENDED_GLOB; p *~*.js *~(src|lib)~b* */*.js~src/* ^*.js(.) *"~"*(N) HEAD~1`,
	)
}

func TestGlobsEqualBashs(t *testing.T) {
	compareGlobs(t, shell.Eval, []string{"bash", "-O", "extglob"},
		`p !(src)`, `p !(*.js|lib)`, `p src/!(x).js`, `p !(a)*`, `p *.@(js|md)`, `p +(src|lib)`, `p a?(b).js`, `time -- p *.js`,
	)
}

// compareGlobs has a real shell expand the patterns in each line.
func compareGlobs(t *testing.T, eval evaluator, program []string, lines ...string) {
	t.Helper()
	need(t, program[0])
	dir := t.TempDir()
	files := fstest.MapFS{"a.js": {}, "b.md": {}, "c1.txt": {}, ".hidden": {}, "src/d.js": {}, "lib/e.js": {}}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		cmd := exec.CommandContext(t.Context(), program[0], append(program[1:], "-c", printer+line)...)
		cmd.Dir = dir
		cmd.Env = []string{"LC_ALL=C"}
		want, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		host := disk{FS: files}
		eval(&host, shell.Word{Text: line}, shell.Call{Dir: "/work"})
		if got := host.String(); got != string(want) {
			t.Errorf("%s\n got %q\nwant %q", line, got, want)
		}
	}
}

func FuzzEval(f *testing.F) {
	for _, piece := range slices.Concat(pieces, bashPieces, zshPieces) {
		f.Add(preamble + "p " + piece)
	}
	f.Add("f() { local x=$1; case $x in a|b) return;; esac; }; while read -r l; do f $l; done <<E\na\nE")
	f.Add("[[ -n $a && ! $b == x* ]] || { trap 'p' EXIT; for ((;;)); do p >(p) <(p); done; }")
	f.Fuzz(func(t *testing.T, script string) {
		for _, eval := range []func(string) string{eval, evalZsh} {
			if first, second := eval(script), eval(script); first != second {
				t.Errorf("two evaluations differ:\n%s\n%s", first, second)
			}
		}
	})
}
