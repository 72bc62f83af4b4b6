package effect

import (
	"cmp"
	"slices"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// This file reads the programs that load, set and show the variables of a .env file.

func dotenv(u *use) {
	if name, ok := u.value("-p"); ok {
		u.operands = []shell.Word{{Text: "printenv"}, name}
	}
	words := u.operands
	if u.operand(0).Text == "run" {
		words = slices.DeleteFunc(slices.Clone(words[1:]), func(w shell.Word) bool { return w.Text == "--" })
	}
	u.exec(Effect{Env: []shell.Word{loaded(cmp.Or(u.text("-e -f"), ".env"))}, Words: words})
}

func setVariable(u *use) {
	u.add(Effect{Kind: Edit, Path: shell.Word{Text: cmp.Or(u.text("-f --file --env-file"), ".env")}})
}

func showVariables(u *use) {
	file := shell.Word{Text: cmp.Or(u.text("-f --file"), ".env")}
	u.exec(Effect{Words: append(shell.Words("grep", "^"+u.operand(0).Text), file)})
}

// envFiles returns the secrets that --env-file loads.
func (u *use) envFiles() (env []shell.Word) {
	for _, file := range u.all("--env-file") {
		if filekind.Secret(file.Text) {
			env = append(env, loaded(file.Text))
		}
	}
	return env
}

// loaded returns the word that stands for the variables of a secret file.
func loaded(file string) shell.Word {
	return shell.Word{Text: shell.Hole, Taint: shell.Taint{From: shell.FileOrigin(file), Secret: true}}
}

// loadedAmong returns the secrets that a wrapper loads from a .env file among its own arguments.
func loadedAmong(own []argument) (env []shell.Word) {
	for _, a := range own {
		if filekind.Secrecy(a.Text) == filekind.Env {
			env = append(env, loaded(a.Text))
		}
	}
	return env
}
