package main

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret/secrettest"
	"github.com/snaphook/snaphook/internal/secret/trap"
)

// withEnv gives the project a .env file of 50 lines, 32 of them credentials.
func withEnv(setup func(*world) job) func(*world) job {
	return func(w *world) job {
		variables := secrettest.Variables(0)
		w.write(".env", secrettest.Harmless+secrettest.Env(append(variables[:22], variables[40:50]...)))
		return setup(w)
	}
}

func printing(text string) func(*world) job {
	return withEnv(func(w *world) job { return claude.after(w, "cat main.go", text) })
}

var _ = add(
	claude.ordinary("before git status, with a .env", withEnv(func(w *world) job { return claude.before(w, "git status") })),
	claude.ordinary("after 2 KB of output, with a .env", printing(source(2*kb))),
	claude.ordinary("before write, with a .env", withEnv(func(w *world) job {
		return claude.writing(w, agent.BeforeTool, source(2*kb))
	})),
	claude.inTurn("after 1 MB of output, with a .env", 0, printing(source(mb))),
	claude.inTurn("after output with 60 credentials", 0, func(w *world) job {
		return printing(secrettest.Env(secrettest.Variables(0)))(w).wants("snaphook-masked")
	}),
	scaling("secret values", 200, func(w *world, n int) job {
		var env strings.Builder
		for i := range n {
			fmt.Fprintf(&env, "SERVICE_%d_TOKEN=%s\n", i, rand.Text())
		}
		w.write(".env", env.String())
		return claude.after(w, "cat main.go", source(100*kb))
	}),
	benchmark{name: "claude/masking a failed command's 1 MB", setup: withEnv(func(w *world) job {
		output := source(mb) + secrettest.Env(secrettest.Variables(0))
		j := w.system("sh", "-c", "snaphook-handler "+trap.Flag+` "$PWD" <failed && tail -1 failed`).wants("snaphook-masked")
		j.before = func() { w.write("failed", output) }
		return j
	})},
	scaling("output bytes, with a .env", 100*kb, func(w *world, n int) job { return printing(source(n))(w) }),
)
