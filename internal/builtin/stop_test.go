package builtin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/config"
	"github.com/snaphook/snaphook/internal/guard"
	"github.com/snaphook/snaphook/internal/state/permit"
	"github.com/snaphook/snaphook/internal/sys/git/gittest"
)

func TestManagedStopsCannotBeAllowed(t *testing.T) {
	const managed = "/etc/snaphook/config.toml"
	root := gittest.New(t, "README.md", "")
	c := &config.Config{
		Root: root, Managed: managed,
		Policy: guard.Policy{Rules: []guard.TeamRule{
			{Command: "deploy", Verdict: guard.Ask, Place: config.Place{File: managed, Line: 1}},
			{Command: "release", Verdict: guard.Ask, Place: config.Place{File: "/app" + managed, Line: 1}},
		}},
		Settings: []config.Setting{{Key: "verdicts.infra.crontab", Place: config.Place{File: managed}}},
	}
	for command, binds := range map[string]bool{
		"git push -f": true, "deploy": true, "crontab -r": true, "echo [snaphook-" + "masked:jwt] >new": true,
		"release": false, "terraform destroy": false,
	} {
		try := func() *Job {
			event, err := agent.Decode(fmt.Sprintf(`{"hook_event_name": "PreToolUse", "permission_mode": "bypassPermissions",
				"cwd": %q, "tool_name": "Bash", "tool_input": {"command": %q}}`, root, command))
			if err != nil {
				t.Fatal(err)
			}
			j := &Job{Config: c, Event: event}
			for _, h := range []*Hook{&guardHook, &secretsHook} {
				if err := j.Run(t.Context(), h); err != nil {
					t.Fatal(err)
				}
			}
			return j
		}
		j := try()
		stop, err := permit.Find(j.claimed.ID)
		if err != nil || (stop.Managed != "") != binds || strings.Contains(j.Reply.Reason, "snaphook allow") == binds {
			t.Errorf("%s: %v, %+v, %q", command, err, stop, j.Reply.Reason)
		}
		// A permit from before the managed file, or a forged one, does not count.
		if _, err := stop.Grant(); err != nil {
			t.Fatal(err)
		}
		if stopped := try().Reply.Decision == agent.Block; stopped != binds {
			t.Errorf("%s: stopped with a permit: %t", command, stopped)
		}
	}
}
