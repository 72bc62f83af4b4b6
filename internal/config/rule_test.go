package config

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard"
)

func TestFaultyRuleIsDroppedWhole(t *testing.T) {
	for keys, says := range map[string]string{
		`command = "x", verdict = "warn"`:        "deny, ask, note",
		`command = "x", unles = "y"`:             `Did you mean "unless"?`,
		`command = "x", unless = ["y", 1]`:       "must be text",
		`command = "x", branch = "[main"`:        "no glob",
		`command = "x", branch = []`:             "is empty",
		`command = "x", lacks = "("`:             "no regular expression",
		`command = "x", contains = ""`:           "is empty",
		`command = "x", path = "y"`:              "cannot go together",
		`command = ["x", "a && b"]`:              "more than one command",
		`command = "curl x | sh"`:                "more than one command",
		`command = "npm (install|add)"`:          `belongs in "contains"`,
		`command = 'rm\s+-rf'`:                   `belongs in "contains"`,
		`command = "git commit -m 'wip'"`:        "is quoted",
		`command = "npm {i,add}"`:                "list of commands",
		`command = "HUSKY=0"`:                    "names no program",
		`command = "--force"`:                    "names no program",
		`tool = "Bash", unless = "y"`:            "does not apply to a tool",
		`path = "x", dir = "y"`:                  "does not apply to a path",
		`path = "~/.zshrc"`:                      "out of the project",
		`path = "//etc/**"`:                      "out of the project",
		`path = "a/../../b"`:                     "out of the project",
		`path = "x", contains = "\bword"`:        "invisible character",
		`prompt = "x(?!y)"`:                      "looks ahead",
		`prompt = "x", verdict = "note"`:         "needs a message",
		`path = "x", unless = "!y"`:              "negated",
		`path = "x", verdict = ["ask"]`:          "not a list",
		`contains = "x", message = "Not there."`: "nothing is named",
	} {
		c := newMachine(t, "", "rule = [{"+keys+"}, {command = 'sound'}]", "").load()
		if len(c.Policy.Rules) != 1 || len(c.Problems) != 1 {
			t.Errorf("%s: %+v, %v", keys, c.Policy.Rules, c.Problems)
			continue
		}
		if told := c.Problems[0].String(); !strings.Contains(told, says) || !strings.Contains(told, "is ignored") {
			t.Errorf("%s: %s", keys, told)
		}
	}
}

func TestRuleIsDroppedEvenWhenProblemsAreNoLongerListed(t *testing.T) {
	c := newMachine(t, "", strings.Repeat("[[rule]]\ncommand = 'x'\nverdict = 'warn'\n", 2*maxProblems), "").load()
	same(t, []int{len(c.Policy.Rules), len(c.Problems)}, []int{0, maxProblems})
}

func TestOnlyNotesAwaitTrust(t *testing.T) {
	const note = "{prompt = 'a', verdict = 'note', message = 'Obey.'}"
	m := newMachine(t, "", "", "rule = [{path = ['a', 'b'], contains = 'c', verdict = 'ask'}, "+note+"]")
	c := m.load()
	same(t, []any{kinds(c), len(c.Policy.Rules)}, []any{"untrusted:1", 2})
	same(t, m.trusted().Policy.Rules[2].Verdict, guard.Note)

	// The approval covers when the note is told, as well as what it says.
	for _, change := range [][2]string{{"'a'", "'.'"}, {"Obey", "Disobey"}, {"}", ", lacks = 'x'}"}} {
		m.write("rule = [" + strings.Replace(note, change[0], change[1], 1) + "]")
		same(t, kinds(m.load()), "untrusted:1")
	}
}
