package effect

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

func parsed(row program, line string) *use {
	u := &use{Call: shell.Call{Args: shell.Words(strings.Fields("program " + line)...)}}
	u.parse(&row)
	return u
}

func TestParse(t *testing.T) {
	plain := program{values: "-o -pe --output"}
	for _, c := range []struct {
		row        program
		line, want string
	}{
		{plain, "-rf a - b -v", "-r -f -v | a - b"},
		{plain, "-ro x a", "-r -o=x | a"},
		{plain, "-rox=y a", "-r -o=x=y | a"},
		{plain, "--output x --output=y --other=z a", "--output=x --output=y --other=z | a"},
		{plain, "-pe x", "-pe=x |"},
		{plain, "-o -r", "-o=-r |"},
		{plain, "a -o", "-o | a"},
		{plain, "-r -- -f --", "-r | -f --"},
		{program{whole: true, values: "-in"}, "-in a -noout b", "-in=a -noout | b"},
		{program{rest: 1}, "-n rm -rf -- a", "-n | rm -rf -- a"},
		{program{rest: 2, verb: "exec"}, "exec -t web ls -l", "-t | exec web ls -l"},
	} {
		u := parsed(c.row, c.line)
		var got []string
		for _, o := range u.options {
			got = append(got, strings.TrimSuffix(o.name+"="+o.value.Text, "="))
		}
		if got := strings.Join(append(append(got, "|"), shell.Texts(u.operands)...), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestHas(t *testing.T) {
	row := program{values: "--exclude"}
	for line, want := range map[string]bool{
		"-xf": true, "--force": true, "--forc": true, "--force=true": true, "--exclude-d": true,
		"-F": false, "--force-with-lease": false, "--force=false": false, "--exclude x": false, "-- -f": false, "force": false,
	} {
		if got := parsed(row, line).has("-f --force --exclude-dir"); got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}
