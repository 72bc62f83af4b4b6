package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

const (
	chdirValues  = "-C --dir --directory --cwd"
	sshValues    = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
	nodePMValues = "-p -c -C -F --package --call --workspace --prefix --dir --filter --cwd"
)

// wrappers run another command. One that no row lists is found by [use.wrapped];
// a row adds where the command starts, in which folder, and on which machine.
var wrappers = []program{
	{
		names: "sudo doas run0 pkexec", rest: 1, values: "-u -g -D -p -C -h -R -T -U --user --group --chdir",
		unless: "-l -v", does: sudo, example: "sudo -u app A=1 rm a",
	},
	{
		names: "env cross-env", rest: 1, values: "-u -C -S -P --unset --chdir --split-string", does: env,
		example: "env -C src A=1 rm a",
	},
	{
		names: "nohup setsid exec chronic unbuffer busybox shx eatmydata fakeroot noglob nocorrect winpty", rest: 1,
		values: "-a -t", does: wrap, example: "nohup rm a",
	},
	{
		names: "corepack rlwrap proxychains torsocks ssh-agent dbus-run-session systemd-inhibit unshare " +
			"numactl sandbox-exec",
		rest: 1, whole: true, values: "-n -f -p", does: wrap, example: "corepack pnpm exec rimraf a",
	},
	{names: "gosu su-exec faketime", rest: 2, does: wrap, example: "gosu app rm a"},
	{names: "systemd-run", rest: 1, values: "-p -u", does: wrap, example: "systemd-run --scope rm a"},
	{names: "time", rest: 1, values: "-o -f --format --output", does: wrap, example: "time -f %e rm a"},
	{names: "command", rest: 1, unless: "-v -V", does: wrap, example: "command rm a"},
	{
		names: "nice ionice stdbuf", rest: 1, values: "-n -c -p -i -o -e --adjustment --class --output", does: wrap,
		example: "nice -n 5 rm a",
	},
	{
		names: "timeout taskset chrt", rest: 2, values: "-k -s --kill-after --signal", does: wrap,
		example: "timeout 5 rm a",
	},
	{names: "flock", rest: 2, values: "-w -E -c --timeout --command", does: wrapOrScript, example: "flock lock rm a"},
	{names: "sg", verb: "docker|libvirt|kvm|sudo", values: "-c", does: asGroup, example: "sg docker -c 'rm a'"},
	{names: "java", needs: "-jar", rest: 1, whole: true, does: javaArchive, example: "java -jar acme.jar db drop"},
	{names: "su at batch", values: "-c -s -f --command --shell", does: shellOrScript, example: "su app -c 'rm a'"},
	{
		names: "script", rest: 2, values: "-c -t -T -O -I -B -E --command", does: wrapOrScript,
		example: "script -q /dev/null rm -r a",
	},
	{
		names: "runuser nix-shell", values: "-c -u -s -p --command --run --shell", does: wrapOrScript,
		example: "nix-shell --run 'rm a'",
	},
	{names: "watch entr", rest: 1, values: "-n --interval", does: joinScript, example: "watch -n 1 rm a"},
	{
		names: "hyperfine concurrently", values: "-w -r -n --warmup --runs --names", does: eachScript,
		example: "hyperfine 'rm a' 'rm b'",
	},
	{
		names: "tmux", verb: "new|new-session|new-window|split-window", rest: 1, values: "-s -n -c -t -x -y",
		does: joinScript, example: "tmux new -d 'rm a'",
	},
	{names: "tmux", verb: "send-keys|send", values: "-t", does: eachScript, example: "tmux send-keys -t 1 'rm a'"},
	{
		names: "go", verb: "run", rest: 1, values: "-tags", whole: true, does: goRun,
		example: "go run ./cmd/snaphook trust",
	},
	{names: "zargs", does: zargs, example: "zargs -- a b -- rm"},
	{
		names: "xargs", rest: 1, values: "-I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file",
		does: xargs, example: "xargs -0 -n 1 rm",
	},
	{
		names: "parallel", rest: 1, values: "-j -I -n -N -a --jobs --arg-file --results --joblog", unless: "--dry-run",
		does: parallel, example: "parallel rm ::: a b",
	},

	{names: "npx bunx pnpx", rest: 1, values: nodePMValues + " -w", does: wrapOrScript, example: "npx -y rimraf a"},
	{
		names: "npm", verb: "exec|x", rest: 1, values: nodePMValues + " -w", does: wrapOrScript,
		example: "npm exec -c 'rm a'",
	},
	{
		names: "pnpm yarn bun", verb: "exec|dlx|x", rest: 1, values: nodePMValues, does: wrapOrScript,
		example: "pnpm -C web exec rimraf a",
	},
	{names: "yarn", verb: "workspace|workspaces * exec", rest: 1, does: wrap, example: "yarn workspace web exec rm a"},
	{names: "yarn", verb: "workspace *", rest: 1, does: nodeBinary, example: "yarn workspace web prisma migrate reset"},
	{
		names: "uvx", rest: 1, values: "-p --from --with --python", does: wrap,
		example: "uvx --from awscli aws s3 rb s3://a",
	},
	{
		names: "uv", verb: "run", rest: 1,
		values: "-p --with --python --project --directory --extra --group --env-file --package " +
			"--with-requirements --with-editable",
		does: wrap, example: "uv run --directory api rm a",
	},
	{
		names: "poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba devbox volta", verb: "run", rest: 1,
		values: "-n -p -e --name --prefix", does: wrap, example: "conda run -n ml rm a",
	},
	{
		names: "bundle bundler rbenv pyenv asdf composer fnm opam stack", verb: "exec", rest: 1, does: wrap,
		example: "bundle exec rails db:drop",
	},
	{names: "zellij", verb: "run", does: wrap, example: "zellij run -- rm a"},
	{names: "rustup", verb: "run", rest: 2, does: wrap, example: "rustup run stable rm a"},
	{names: "direnv aws-vault", verb: "exec", rest: 2, does: wrap, example: "direnv exec . rm a"},
	{
		names: "dotenv dotenvx", verb: "set|unset", values: "-f --file --env-file", does: setVariable,
		example: "dotenv set A 1",
	},
	{names: "dotenv", verb: "list|get", values: "-f --file", does: showVariables, example: "dotenv get A"},
	{names: "dotenv", rest: 1, values: "-e -f -c -v -p", does: dotenv, example: "dotenv -e .env.test -- printenv"},

	{names: "ssh autossh", rest: 2, values: sshValues, does: ssh, example: "ssh -p 22 host rm a"},
	{
		names: "ansible", needs: "-a --args", values: "-a -m -i -u -l --args --module-name", unless: "-C --check",
		does: ansible, example: "ansible all -m file -a 'path=/srv state=absent'",
	},
	{names: "sshpass", rest: 1, values: "-p -f -d", does: wrap, example: "sshpass -f pw ssh host"},
	{
		names: engines + " docker-compose podman-compose", verb: "exec|run", rest: 2, values: composeValues + runValues,
		does: wrapContainer, example: "docker exec -w /app web rm a",
	},
	{
		names: engines, verb: "container|compose exec|run", rest: 2, values: composeValues + runValues,
		does: wrapContainer, example: "docker compose exec web rm a",
	},
	{
		names: "kubectl oc", verb: "exec|rsh", rest: 2, values: kubectlValues, does: wrapContainer,
		example: "kubectl exec web -- rm a",
	},
	{names: "wsl", needs: "--unregister", is: Opaque, example: "wsl --unregister Ubuntu"},
	{names: "wsl", rest: 1, values: "-d -u --distribution --user --cd", does: wrap, example: "wsl -d Ubuntu rm a"},
}

// nodeBinary reads what yarn, pnpm and bun run by its bare name, if the project has no script of that name.
func nodeBinary(u *use) {
	const subcommands = "add remove rm uninstall un run cache store config global pm why info view outdated audit " +
		"update upgrade up create init publish pack build dev start lint prune dedupe workspaces plugin"
	packageScript(u)
	name := u.operand(0).Text
	other := plain.Listed(subcommands, name) || plain.Listed(everydayNames, name) || plain.Listed(fileCommands, name)
	if len(u.operands) > 1 && !other && isName(name) || name == "dotenv" {
		wrap(u)
	}
}

// inner returns the command that a wrapper runs.
func (u *use) inner() []shell.Word { return u.from(max(u.row.rest, 1) - 1) }

//go:noinline
func (u *use) exec(e Effect) {
	e.Kind = Exec
	if len(e.Words) > 0 {
		u.add(e)
	}
}

//go:noinline
func (u *use) script(code shell.Word) { u.add(Effect{Kind: Script, Lang: Shell, Code: code}) }

func wrap(u *use) { u.exec(Effect{Words: u.inner(), Dir: u.text(chdirValues), Env: u.envFiles()}) }

func wrapOrScript(u *use) {
	if code, ok := u.value("-c --command --call --run"); ok {
		u.script(code)
	} else {
		wrap(u)
	}
}

func shellOrScript(u *use) {
	u.operands = shell.Words("sh")
	wrapOrScript(u)
}

// goRun sees through to snaphook alone: any other name may be any program.
func goRun(u *use) {
	u.add(Effect{Kind: Opaque})
	if Name(u.operand(0).Text) == "snaphook" {
		wrap(u)
	}
}

func joinScript(u *use) {
	if u.has("-x --exec") && Name(u.Args[0].Text) == "watch" {
		wrap(u)
	} else if len(u.operands) > 0 {
		u.script(shell.Concat(u.operands, " "))
	}
}

func eachScript(u *use) {
	for _, code := range u.operands {
		u.script(code)
	}
}

// assignments splits NAME=value words from the command that follows them.
func assignments(words []shell.Word) Effect {
	n := 0
	for n < len(words) && (strings.Contains(words[n].Text, "=") || words[n].Secret || words[n].Text == "-") {
		n++
	}
	return Effect{Env: words[:n], Words: words[n:]}
}

func sudo(u *use) {
	e := assignments(u.operands)
	e.Dir = u.text("-D --chdir")
	if len(e.Words) == 0 && u.has("-s -i --shell --login") {
		e.Words = shell.Words("sh")
	}
	u.exec(e)
}

func env(u *use) {
	if line, ok := u.value("-S --split-string"); ok {
		// All that follows the line is its arguments, options included.
		at := slices.IndexFunc(u.Args, func(w shell.Word) bool { return strings.HasSuffix(w.Text, line.Text) })
		u.script(shell.Concat(append([]shell.Word{line}, u.Args[at+1:]...), " "))
		return
	}
	e := assignments(u.operands)
	e.Dir = u.text("-C --chdir")
	if len(e.Words) == 0 {
		e.Words = shell.Words("printenv")
	}
	u.exec(e)
}

func ssh(u *use) {
	words := shell.Words("sh") // with no command, the remote shell reads the input
	if command := u.inner(); len(command) > 0 {
		words = append(shell.Words("sh", "-c"), shell.Concat(command, " "))
	}
	u.add(Effect{Kind: Show, Path: stdin}, Effect{Kind: Send})
	u.exec(Effect{Flags: Remote, Dir: "~", Words: words})
}

// ansible reads the modules that run a command or delete a path.
func ansible(u *use) {
	args, _ := u.value("-a --args")
	module := strings.TrimPrefix(cmp.Or(u.text("-m --module-name"), "command"), "ansible.builtin.")
	settings := strings.Fields(args.Text)
	switch {
	case plain.Listed("command shell raw", module):
		u.exec(Effect{Flags: Remote, Words: append(shell.Words("sh", "-c"), args)})
	case !slices.Contains(settings, "state=absent"):
	case module == "file":
		for _, setting := range settings {
			if key, name, _ := strings.Cut(setting, "="); plain.Listed("path dest name", key) {
				u.exec(Effect{Flags: Remote, Words: shell.Words("rm", "-r", name)})
			}
		}
	case intent.Split(module).Valuable():
		u.add(Effect{Kind: DropCloud, What: "what the module " + module + " manages"})
	}
	u.add(Effect{Kind: Opaque})
}

func asGroup(u *use) { u.script(shell.Concat(append(u.all("-c"), u.operands...), " ")) }

// javaArchive takes an archive for the program of its name, unless the project built it.
func javaArchive(u *use) {
	u.add(Effect{Kind: Opaque})
	archive := u.operand(0).Text
	if name, ok := strings.CutSuffix(path.Base(archive), ".jar"); ok && !filekind.Disposable(archive) {
		u.exec(Effect{Words: append(shell.Words(name), u.from(1)...)})
	}
}
