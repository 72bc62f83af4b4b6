//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

// withCredentials returns a machine whose project has 60 credentials in its
// .env, and a program that prints them.
func withCredentials(t *testing.T) (*harness.Machine, []secrettest.Variable) {
	t.Helper()
	show, err := os.ReadFile("testdata/secrets/show.cjs")
	if err != nil {
		t.Fatal(err)
	}
	variables := secrettest.Variables(7)
	m := harness.New(t)
	m.UseNode()
	m.Write("show.cjs", string(show))
	m.Write(".gitignore", ".env\n")
	m.Write(".env", secrettest.Harmless+secrettest.Env(variables))
	m.Commit("Add a program")
	m.Snaphook("install").OK()
	return m, variables
}

// checkNoneIn fails the test if text shows a part of a credential, plain or encoded.
func checkNoneIn(t *testing.T, where, text string, variables []secrettest.Variable) {
	t.Helper()
	text = strings.NewReplacer("\n", "", `\n`, "", `\u0026`, "&", `\u003c`, "<", "$$", "$").Replace(text)
	for _, v := range variables {
		shown := secrettest.Shows(text, v.Secret) || strings.Contains(text, url.QueryEscape(v.Secret))
		for skip := range 3 {
			encoded := base64.RawStdEncoding.EncodeToString([]byte(v.Secret[skip:]))
			shown = shown || strings.Contains(text, encoded[:len(encoded)-1])
		}
		if shown {
			t.Errorf("%s is in %s", v.Name, where)
		}
	}
}

// checkNothingKept looks at snaphook's files, other than its copies of the
// user's own, and at what its commands print.
func checkNothingKept(t *testing.T, m *harness.Machine, variables []secrettest.Variable) {
	t.Helper()
	checkNoneIn(t, "the state folder", m.Sh(`cd ~/.local/state/snaphook
		find . -type f ! -path './transcripts/*' ! -path '*/objects/*' -exec gzip -dcf {} +`).OK(), variables)
	out := m.Sh(`snaphook log --json -n 0; snaphook log --summary; snaphook checkpoints; snaphook transcripts
		for id in $(snaphook checkpoints --json | sed -n 's/.*"id": *"\([0-9a-f]*\)".*/\1/p'); do snaphook checkpoints $id; done
		snaphook replay || true; snaphook doctor || true`)
	checkNoneIn(t, "the commands' output", out.OK()+out.Stderr, variables)
}

func TestNoCredentialInAnyOutput(t *testing.T) {
	for _, shell := range []string{"/bin/bash", "/usr/bin/zsh"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := os.Stat(shell); err != nil && os.Getenv("CI") == "" {
				t.Skip(err)
			}
			m, variables := withCredentials(t)
			var turns []harness.Turn
			for way := range strings.FieldsSeq("env object json compose table bare trace url header base64") {
				turns = append(turns, harness.Bash("node show.cjs "+way+" 0"), harness.Bash("node show.cjs "+way+" 3"))
			}
			turns = append(turns,
				harness.Bash("trap 'echo done' EXIT; node show.cjs bare 0"),
				harness.Bash("trap 'echo done' EXIT; node show.cjs bare 3"))
			run := m.Claude(harness.Scenario{Turns: turns, Env: []string{"SHELL=" + shell}})

			for i, call := range run.Calls {
				fails := i%2 == 1
				masks := strings.Count(call.Result, "[snaphook-masked:")
				codeKept := call.Failed == fails && strings.HasPrefix(call.Result, "Exit code 3") == fails
				if !codeKept || masks < 25 { // the client cuts a long failure short
					t.Errorf("%v gave %d masks in %.200q", call.Input, masks, call.Result)
				}
			}
			if !strings.Contains(run.Calls[0].Result, secrettest.Harmless) || run.Told("reached the model") {
				t.Errorf("want harmless settings shown, and no notice:\n%s", run.Calls[0].Result)
			}
			checkNoneIn(t, "a request to the model", run.Requests[len(run.Requests)-1], variables)
			checkNothingKept(t, m, variables)
		})
	}
}

func TestNoCredentialInWhatSnaphookSays(t *testing.T) {
	m, variables := withCredentials(t)
	m.Write(".snaphook.toml", `
[[gate]]
run = "node show.cjs bare 1"
[context]
run = ["node show.cjs bare 0"]
[format]
"*.txt" = "node show.cjs trace 1"`)
	m.Commit("Configure snaphook")
	m.Snaphook("trust", "--yes").OK()
	run := m.Claude(harness.Scenario{Turns: []harness.Turn{
		harness.Tool("Write", harness.Input{"file_path": harness.Project + "/a.txt", "content": "a"}),
	}})
	if !run.Heard("[snaphook-masked:") {
		t.Errorf("want masked output from the context and the gate:\n%s", run)
	}
	checkNoneIn(t, "a request to the model", run.Requests[len(run.Requests)-1], variables)
	checkNoneIn(t, "the client's output", run.Stdout, variables)

	// The model has these already, but snaphook must not keep or repeat them.
	m.Write(".snaphook.toml", "")
	var prompts []string
	var turns []harness.Turn
	for i := 0; i < len(variables); i += 10 {
		var quoted []string
		for _, v := range variables[i : i+10] {
			quoted = append(quoted, " '"+v.Secret+"'")
		}
		words := strings.Join(quoted, "")
		prompts = append(prompts, "log in with"+words)
		saved := harness.Bash(fmt.Sprintf(": %s; rm a.txt; echo %d > a.txt", words, i))
		turns = append(turns, saved, harness.Bash("git push -f"+words))
	}
	run = m.Claude(harness.Scenario{Prompts: append(prompts, "go"), Turns: turns})
	checkNoneIn(t, "what the model was told", strings.Join(run.Context, " "), variables)
	for _, hook := range run.Hooks {
		checkNoneIn(t, "a hook's answer", hook.Stdout+hook.Stderr, variables)
	}
	checkNothingKept(t, m, variables)
}

func TestUserIsToldOfWhatNoHookCanMask(t *testing.T) {
	m, variables := withCredentials(t)
	m.Write("app.yml", "port: 1\n")
	m.Commit("Add settings")
	file := harness.Project + "/app.yml"
	run := m.Claude(harness.Scenario{
		Prompts: []string{"what is in @.env?", "go", "thanks"},
		Turns: []harness.Turn{
			harness.Tool("Read", harness.Input{"file_path": file}),
			harness.Tool("Edit", harness.Input{"file_path": file, "old_string": "1", "new_string": "2"}),
			harness.Bash("node show.cjs env 0 | grep ^DB_PASSWORD >> app.yml"),
			harness.Bash("true"),
		},
	})
	if !reachedModel(run, variables[0].Secret) || !run.Told("(DB_PASSWORD) reached the model") {
		t.Errorf("want the user told of the client's note on the changed file:\n%s", run)
	}
	checkNoneIn(t, "a request to the model", strings.Join(run.Requests, " "), variables[1:])
}

// The user's ! commands and a skill's inline ones reach the model through no hook.
func TestCommandsThatNoEventReports(t *testing.T) {
	m, variables := withCredentials(t)
	withTerminal(m)
	m.Write(".claude/skills/peek/SKILL.md", "---\ndescription: peek\nallowed-tools: Bash\n---\n!`node show.cjs bare 0`\n")
	own := harness.Bash("node show.cjs bare 0")
	turns := []harness.Turn{own, harness.Say("first"), own, harness.Say("second"), harness.Say("third"), harness.Say("fourth")}
	run := m.WithModel(harness.Scenario{Turns: turns}, "", "sh", "-ec", keyboard+`
		say '!node show.cjs bare 0'; await first first
		say /peek; await second second
		say '!node show.cjs json 0'; await third third
		say '!true `+variables[0].Secret+`'; await notice '(DB_PASSWORD) reached'`)
	run.OK()
	last := run.Requests[len(run.Requests)-1]
	if masks := strings.Count(last, "[snaphook-masked:"); masks < 5*len(variables) {
		t.Errorf("the model got %d masks", masks)
	}
	// The hook says so only if the trap has left the output to it.
	if notes := strings.Count(last, "snaphook masked "); notes != 2 {
		t.Errorf("the trap spared %d of the agent's two commands", notes)
	}
	checkNoneIn(t, "a request to the model", strings.Join(run.Requests, " "), variables[1:])
}
