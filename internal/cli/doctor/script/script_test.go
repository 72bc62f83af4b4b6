package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/cli/doctor/script"
)

// oneFile is a world in which every path holds the same text.
type oneFile string

func (oneFile) Getenv(string) string                      { return "" }
func (oneFile) Repository() string                        { return "/" }
func (f oneFile) Open(path string) (string, string, bool) { return path, string(f), true }

func ExampleRead() {
	s := script.Read([]string{"python3", "guard.py"}, oneFile(`
command = json.load(sys.stdin)["tool_input"]["command"]
if "push" in command:
    print("No pushes.", file=sys.stderr)
    sys.exit(2)`))
	fmt.Println(s.Fields[1].Path)
	for _, e := range s.Endings {
		fmt.Printf("exit %d, %q\n", e.Code, e.Stderr)
	}
	// Output:
	// tool_input.command
	// exit 2, "No pushes.\n"
	// exit 0, ""
}

func TestBashismsAreThoseOfSh(t *testing.T) {
	for text, want := range map[string]string{
		"[[ -f a ]]": "[[", "a=(b)": "arrays", "diff <(a) b": "<()", "echo ${a:1}": "${NAME:…} or ${NAME/…}",
		"grep a <<<b": "<<<", "source a": "source", "[ a == b ]": "==",
		"[ a = b ]": "", `[ -n "$BASH" ] && a=(b)`: "",
	} {
		for shell, want := range map[string]string{"sh": want, "bash": ""} {
			got := ""
			if mistakes := script.Read([]string{shell, "-c", text}, oneFile("")).Mistakes; mistakes != nil {
				got = mistakes[0].Text
			}
			if got != want {
				t.Errorf("%s -c %q: %q, want %q", shell, text, got, want)
			}
		}
	}
}

func TestCallsThatMultiplyAreCutShort(t *testing.T) {
	var shell, python strings.Builder
	for i := range 40 {
		fmt.Fprintf(&shell, "f%d() { %s }\n", i, strings.Repeat(fmt.Sprintf("f%d; ", i+1), 9))
		fmt.Fprintf(&python, "def f%d():\n    %s\n", i, strings.Repeat(fmt.Sprintf("f%d(); ", i+1), 9))
	}
	for interpreter, text := range map[string]string{"sh": shell.String() + "f0", "python3": python.String() + "f0()"} {
		if !script.Read([]string{interpreter, "./a"}, oneFile(text)).Partial {
			t.Errorf("%s: it claims to have read all", interpreter)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("f() { echo \"$1\" >&2; return 2; }\nin=$(cat); case $(jq -r .a.b <<<\"$in\") in a|b) f x | ./a || exit 2;; esac\ncat <<E\n$x\nE")
	f.Add("class A:\n  def f(self, a={}):\n    print(f'{a}', json.dumps({'a': [1]}), file=x)\nsys.exit(1 if A().f() else 0)")
	f.Add("const { a: { b } = {} } = JSON.parse(x); async function f(a: T): Promise<{}> { switch (a) { case 1: {} } }\nf().then(x => `${/[/]/}`)")
	f.Add("function f")
	f.Add("function f(")
	f.Add("let () {")
	f.Add("= = =")
	f.Add(`printf %; printf "\\"; printf "%0" a; printf "%c%b" "" "\\u"; echo -e "\\x"; echo -e "\\"; printf --`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, interpreter := range []string{"bash", "python3", "node", "ruby"} {
			if s := script.Read([]string{interpreter, "./a"}, oneFile(text)); len(s.Endings) == 0 {
				t.Errorf("%s: it has no ending", interpreter)
			}
		}
	})
}
