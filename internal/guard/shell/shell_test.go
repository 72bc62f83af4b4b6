package shell_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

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
func (r *recorder) Unclear(cause string)                       { r.WriteString("unclear: " + cause + "\n") }
func (*recorder) Fork() shell.Fork                             { return func() func() { return func() {} } }
func (r *recorder) Leave()                                     { r.depth-- }

func (r *recorder) Enter() bool {
	if r.steps++; r.depth == shell.MaxDepth || r.steps > 50_000 {
		return false
	}
	r.depth++
	return true
}

func eval(script string) string {
	var r recorder
	shell.Eval(&r, shell.Word{Text: script}, shell.Call{Dir: "/work", Env: shell.Env{}.Set("HOME", shell.Word{Text: "/home/dev"})})
	return r.String()
}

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

const preamble = `a='x y'; b=' lead'; e=; path=dir/sub/file.tar.gz; star='*'; list=(one 'two words' ''); set -- first 'se cond'` + "\n"

// pieces make up generated words. None runs anything but echo and printf.
var pieces = []string{
	`w`, `-f`, `/`, `.`, `=`, `\ `, `\$a`, `\\`, `''`, `""`, `'s q'`, `'$a'`, `"d q"`, `"\$\"\\\n"`, `$'t\tab\x41\101\''`, `é`,
	`${a}`, `"$a"`, `${b}`, `"$b"`, `${e}`, `"$e"`, `${star}`, `${1}`, `"$2"`, `${3}`, `$#`, `"$@"`, `$@`, `"$*"`, `${HOME}`,
	`"${list[@]}"`, `${list[@]}`, `"${list[*]}"`, `${list[1]}`, `${e:-de fault}`, `"${e:-$a}"`, `${e-unset}`, `${a:+alt}`, `${e:+alt}`,
	`${path%.*}`, `${path%%.*}`, `${path#*/}`, `${path##*/}`, `${path/\//_}`, `${path//[a-e]/-}`, `${path/#dir/D}`, `${a^^}`,
	`{p,q}`, `{,.bak}`, `{1..3}`, `{08..10}`, `{c..a}`, `{x,{y,z}}`, `{solo}`, `*.none`,
	`$(echo in ner)`, `"$(echo in ner)"`, "`echo tick`", `$(printf '%s-' "$a" k)`, `"$(echo "$(echo "$a")")"`,
}

func TestWordsEqualBashs(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash to compare with")
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	lines := []string{`p ~ ~/x "~" a~ \~ of=~/x`}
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
	printer := `p() { for word; do printf '<%s>' "$word"; done; echo; }` + "\n"
	if err := os.WriteFile(script, []byte(printer+preamble+strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), bash, "-f", script) // -f, as the recorder's disk is empty
	cmd.Env = []string{"HOME=/home/dev"}
	out, err := cmd.Output()
	want := strings.SplitAfter(string(out), "\n")
	if err != nil || len(want) != len(lines)+1 {
		t.Fatalf("bash printed %d lines for %d: %v", len(want)-1, len(lines), err)
	}
	for i, line := range lines {
		if got := eval(preamble + line); got != want[i] {
			t.Errorf("%s\n got %q\nwant %q", line, got, want[i])
		}
	}
}

func FuzzEval(f *testing.F) {
	for _, piece := range pieces {
		f.Add(preamble + "p " + piece)
	}
	f.Add("f() { local x=$1; case $x in a|b) return;; esac; }; while read -r l; do f $l; done <<E\na\nE")
	f.Add("[[ -n $a && ! $b == x* ]] || { trap 'p' EXIT; for ((;;)); do p >(p) <(p); done; }")
	f.Fuzz(func(t *testing.T, script string) {
		if first, second := eval(script), eval(script); first != second {
			t.Errorf("two evaluations differ:\n%s\n%s", first, second)
		}
	})
}
