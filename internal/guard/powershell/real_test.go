//go:build e2e

package powershell

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// lister parses each script of its input, runs none, and lists their commands as outline does.
const lister = `
$scripts = [Console]::In.ReadToEnd() | ConvertFrom-Json
$lists = foreach ($script in $scripts) {
	$errors = $null
	$ast = [Management.Automation.Language.Parser]::ParseInput($script, [ref]$null, [ref]$errors)
	$commands = foreach ($command in $ast.FindAll({ $args[0].GetType().Name -eq 'CommandAst' }, $true)) {
		$words = foreach ($element in $command.CommandElements) {
			switch ($element.GetType().Name) {
				'CommandParameterAst' { '-' + $element.ParameterName }
				'StringConstantExpressionAst' { $element.Value }
				'ConstantExpressionAst' { $element.Extent.Text } # a program gets 8.0 as it was written
				default { '?' }
			}
		}
		$words -join '|'
	}
	@{ Commands = @($commands); Valid = $errors.Count -eq 0 }
}
ConvertTo-Json -InputObject @($lists) -Depth 3 -EscapeHandling EscapeNonAscii
`

// outline lists the commands under n, each as its words, with ? for one that is computed.
func outline(n *node) (commands []string) {
	if n.op == opCommand && len(n.kids) > 0 && (n.kids[0].op != opText || n.text != "") { // not one implied by a redirection
		var words []string
		for _, kid := range n.kids {
			if kid.op != opRedirect {
				words = append(words, constant(kid))
			}
		}
		commands = append(commands, strings.Join(words, "|"))
	}
	for _, kid := range n.kids {
		commands = append(commands, outline(kid)...)
	}
	return commands
}

func constant(n *node) string {
	switch n.op {
	case opText:
		return n.text
	case opParameter:
		return "-" + n.text
	case opBare, opString:
		var text strings.Builder
		for _, kid := range n.kids {
			if kid.op != opText && constant(kid) == "?" {
				return "?"
			}
			text.WriteString(constant(kid))
		}
		return text.String()
	}
	return "?"
}

func TestAgreesWithRealParser(t *testing.T) {
	files, err := filepath.Glob("../testdata/*.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	var scripts []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c struct {
				Tool  string
				Input struct{ Command string }
			}
			if json.Unmarshal(line, &c) == nil && c.Tool == "PowerShell" {
				scripts = append(scripts, strings.NewReplacer("{home}", `C:\Users\dev`, "{project}", `C:\app`).Replace(c.Input.Command))
			}
		}
	}
	input, err := json.Marshal(scripts)
	if err != nil {
		t.Fatal(err)
	}

	m := harness.Bare(t)
	m.Use(harness.Conda(t, "powershell=7.6.6"))
	m.Write("list.ps1", lister)
	var want []struct {
		Commands []string
		Valid    bool
	}
	out := m.Pipe(string(input), "pwsh", "-NoProfile", "-File", "list.ps1").OK()
	if err := json.Unmarshal([]byte(out), &want); err != nil || len(want) != len(scripts) || len(want) == 0 {
		t.Fatalf("%d answers to %d scripts (%v): %s", len(want), len(scripts), err, out)
	}
	for i, script := range scripts {
		root, problem := parse(script)
		if got := outline(root); want[i].Valid != (problem == "") || !slices.Equal(got, want[i].Commands) {
			t.Errorf("%s\n\t got %q %s\n\twant %q, valid: %t", script, got, problem, want[i].Commands, want[i].Valid)
		}
	}
	t.Logf("%d scripts", len(scripts))
}
