//go:build unix

package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/internal/enginetest"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

// These tests use the package as a program that embeds it would.

func TestProjectsCodeNeedsTrust(t *testing.T) {
	const hooks = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "exit 2"}]}]}}`
	const skill = "---\nhooks:\n  PreToolUse: [{hooks: [{type: command, command: exit 2}]}]\n---\n"
	const shop = `"extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": "shop"}}}`
	const enabled = `"enabledPlugins": {"kit@shop": true}`
	for name, files := range map[string]map[string]string{
		"settings":       {"app/.claude/settings.json": hooks},
		"local settings": {"app/.claude/settings.local.json": hooks},
		"skill":          {"app/.claude/skills/ship/SKILL.md": skill},
		"plugin that it switches on": {
			".claude/settings.json": "{" + shop + "}", "app/.claude/settings.json": "{" + enabled + "}",
		},
		"plugin from its marketplace": {
			".claude/settings.json": "{" + enabled + "}", "app/.claude/settings.json": "{" + shop + "}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			files["app/shop/.claude-plugin/marketplace.json"] = `{"plugins": [{"name": "kit", "source": "./kit"}]}`
			files["app/shop/kit/hooks/hooks.json"] = hooks
			for name, text := range files {
				path := filepath.Join(home, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			e := engine.New(settings.Options{Dir: filepath.Join(home, "app"), Home: home, ManagedDir: home})
			e.Skills = []string{"ship"}
			if r := e.Fire(t.Context(), enginetest.Push()); r.Decision != hook.None || !r.Incomplete {
				t.Errorf("by default: %+v", r.Results)
			}
			if code := e.Settings.ProjectCode(); len(code) != 1 {
				t.Errorf("to be approved: %+v", code)
			}
			e.Settings.Untrusted = false
			if r := e.Fire(t.Context(), enginetest.Push()); r.Decision != hook.Deny {
				t.Errorf("once trusted: %+v", r.Results)
			}
		})
	}
}

func TestCallMadeByHand(t *testing.T) {
	for _, h := range []settings.Handler{{Command: "exit 3", Async: true}, {Command: `echo '{"async": true}'; exit 3`}} {
		out, err := engine.CommandRunner{}.Run(t.Context(), &engine.Call{Handler: h, Event: enginetest.Push()})
		if err != nil || out.Code != 3 {
			t.Errorf("%s: %+v, %v", h, out, err)
		}
	}
}

func TestPlanMadeByHand(t *testing.T) {
	e := enginetest.New(t, hook.PreToolUse, command(`echo '{"decision": "approve"}'`))
	e.Settings.Files[0].Permissions.Deny = []string{"Bash(git push *)"}
	plan := &engine.Plan{Event: enginetest.Push(), Steps: []engine.Step{{Hook: e.Settings.Hooks()[0]}}}
	results := e.Run(t.Context(), plan)
	if o := engine.Merge(plan, results); o.Decision != hook.Allow {
		t.Errorf("with no settings: %+v", o)
	}
	plan.Settings = e.Settings
	if got, want := engine.Merge(plan, results), e.Fire(t.Context(), plan.Event).Outcome; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if text := fmt.Sprintf("%+v", results[0]); !strings.Contains(text, "Status:ran") {
		t.Errorf("a result prints as %s", text)
	}
}

func ExampleRead() {
	h := settings.Handler{Event: hook.PreToolUse, Type: settings.Command}
	r := engine.Read(h, engine.Output{Stdout: `{"permissionDecision": "deny"}`})
	fmt.Println(r.Decision, r.Remarks)
	// Output: none [PreToolUse ignores permissionDecision in that place]
}
