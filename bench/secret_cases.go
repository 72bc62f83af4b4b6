package main

import (
	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret/secrettest"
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
	scaling("output bytes, with a .env", 100*kb, func(w *world, n int) job { return printing(source(n))(w) }),
)
