package effect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

const (
	dockerValues  = "-H -c -l --host --context --config --log-level "
	composeValues = dockerValues + "-f -p --file --project-name --profile --env-file --project-directory --ansi --progress --parallel "
	runValues     = "-e -u -w -v -p -m -h --env --env-file --user --workdir --volume --publish --name --network --entrypoint " +
		"--mount --platform --index --label --memory --link --gpus --cpus --add-host --restart --shm-size --net --hostname --pull " +
		"--cap-add --cap-drop --device --tmpfs --ulimit --security-opt --volumes-from --detach-keys --dns --ipc --pid --userns"
	kubectlValues = "-n -c -s -v --as --request-timeout --namespace --container --context --kubeconfig --cluster --user --server --pod-running-timeout "
	chdirValues   = "-C --dir --directory --cwd"
	sshValues     = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
	nodePMValues  = "-p -c -C -F --package --call --workspace --prefix --dir --filter --cwd"

	// nodeTools are the programs that yarn, pnpm and bun run by their bare name.
	nodeTools = "rimraf|shx|del-cli|prisma|knex|sequelize|sequelize-cli|typeorm|drizzle-kit|mikro-orm|supabase|cdk|cdktf|sst|" +
		"serverless|sls|wrangler|vercel|firebase|dotenv|cross-env|tsx|node"
)

// wrappers run another command.
var wrappers = []program{
	{names: "sudo doas run0 pkexec", rest: 1, values: "-u -g -D -p -C -h -R -T -U --user --group --chdir", unless: "-l -v", does: sudo},
	{names: "env cross-env", rest: 1, values: "-u -C -S -P --unset --chdir --split-string", does: env},
	{names: "nohup setsid exec chronic unbuffer busybox shx caffeinate eatmydata fakeroot noglob winpty", rest: 1, values: "-a -t", does: wrap},
	{names: "arch xcrun corepack rlwrap proxychains torsocks ssh-agent dbus-run-session systemd-inhibit", rest: 1, whole: true, does: wrap},
	{names: "unshare", rest: 1, does: wrap},
	{names: "nsenter setpriv prlimit numactl cpulimit firejail sandbox-exec", rest: 1, values: "-t -l -f -p", does: wrap},
	{names: "gosu su-exec faketime", rest: 2, does: wrap},
	{names: "command", rest: 1, unless: "-v -V", does: wrap},
	{names: "nice ionice stdbuf", rest: 1, values: "-n -c -p -i -o -e --adjustment --class --output", does: wrap},
	{names: "time gtime", rest: 1, values: "-o -f --format --output", does: wrap},
	{names: "strace ltrace valgrind xvfb-run systemd-run", rest: 1, values: "-o -e -p -s -u", does: wrap},
	{names: "timeout gtimeout taskset chrt", rest: 2, values: "-k -s --kill-after --signal", does: wrap},
	{names: "flock", rest: 2, values: "-w -E -c --timeout --command", does: wrapOrScript},
	{names: "su at batch", values: "-c -s -f --command --shell", does: shellOrScript},
	{names: "runuser script nix-shell", values: "-c -u -s -p --command --run --shell", does: wrapOrScript},
	{names: "watch entr", rest: 1, values: "-n --interval", does: joinScript},
	{names: "hyperfine concurrently", values: "-w -r -n --warmup --runs --names", does: eachScript},
	{names: "tmux", verb: "new|new-session|new-window|split-window", rest: 1, values: "-s -n -c -t -x -y", does: joinScript},
	{names: "tmux", verb: "send-keys|send", values: "-t", does: eachScript},
	{names: "go", verb: "run", rest: 1, values: "-tags", whole: true, does: goRun},
	{names: "screen", rest: 1, values: "-S", does: wrap},
	{names: "xargs gxargs", rest: 1, values: "-I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file", does: xargs},
	{names: "parallel", rest: 1, values: "-j -I -n -N -a --jobs --arg-file", unless: "--dry-run", does: parallel},

	{names: "npx bunx pnpx", rest: 1, values: nodePMValues + " -w", does: wrapOrScript},
	{names: "npm", verb: "exec|x", rest: 1, values: nodePMValues + " -w", does: wrapOrScript},
	{names: "pnpm yarn bun", verb: "exec|dlx|x", rest: 1, values: nodePMValues, does: wrapOrScript},
	{names: "pnpm yarn bun", verb: nodeTools, rest: 1, values: nodePMValues, does: wrapVerb},
	{names: "yarn", verb: "workspace * exec", rest: 1, does: wrap},
	{names: "yarn", verb: "workspace * " + nodeTools, rest: 1, does: wrapVerb},
	{names: "uvx", rest: 1, values: "-p --from --with --python", does: wrap},
	{names: "uv", verb: "run", rest: 1, values: "-p --with --python --project --directory --extra --group --env-file --package --with-requirements --with-editable", does: wrap},
	{names: "poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba devbox volta", verb: "run", rest: 1, values: "-n -p -e --name --prefix", does: wrap},
	{names: "bundle bundler rbenv pyenv asdf composer fnm opam stack", verb: "exec", rest: 1, does: wrap},
	{names: "direnv aws-vault", verb: "exec", rest: 2, does: wrap},
	{names: "nix", verb: "develop|shell", does: wrapAfterCommand},
	{names: "mise", verb: "exec|x", does: wrapAfterDashes},
	{names: "op doppler infisical dotenvx", verb: "run", does: wrapAfterDashes},
	{names: "dotenv", rest: 1, values: "-e -f -c -v", does: dotenv},

	{names: "ssh autossh", rest: 2, values: sshValues, does: ssh},
	{names: "sshpass", rest: 1, values: "-p -f -d", does: wrap},
	{names: "docker podman nerdctl", verb: "exec|run", rest: 2, values: dockerValues + runValues, does: wrapRemote},
	{names: "docker podman", verb: "container|compose exec|run", rest: 2, values: composeValues + runValues, does: wrapRemote},
	{names: "docker-compose podman-compose", verb: "exec|run", rest: 2, values: composeValues + runValues, does: wrapRemote},
	{names: "kubectl oc", verb: "exec|rsh", rest: 2, values: kubectlValues, does: wrapRemote},
	{names: "heroku", verb: "run", rest: 1, values: "-a -r --app --remote", does: wrapRemote},
	{names: "chroot", rest: 2, does: wrapRemote},
	{names: "wsl", rest: 1, values: "-d -u --distribution --user --cd", does: wrap},
}

// inner returns the command that a wrapper runs.
func (u *use) inner() []shell.Word { return u.from(max(u.row.rest, 1) - 1) }

func (u *use) exec(e Effect) {
	if e.Kind = Exec; len(e.Words) > 0 {
		u.add(e)
	}
}

func (u *use) script(code shell.Word) { u.add(Effect{Kind: Script, Lang: Shell, Code: code}) }

func wrap(u *use) { u.exec(Effect{Words: u.inner(), Dir: u.text(chdirValues), Env: u.envFiles()}) }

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

func wrapRemote(u *use) { u.exec(Effect{Flags: Remote, Words: u.inner(), Dir: u.text("-w --workdir")}) }

func wrapVerb(u *use) {
	start := slices.IndexFunc(u.Args, func(w shell.Word) bool { return w.Text == u.verb[len(u.verb)-1].Text })
	u.exec(Effect{Words: u.Args[start:], Dir: u.text(chdirValues)})
}

func wrapAfterDashes(u *use) { u.exec(Effect{Words: u.from(max(u.dashes, 0))}) }

func wrapAfterCommand(u *use) {
	if i := slices.IndexFunc(u.Args, func(w shell.Word) bool { return plain.Listed("-c --command", w.Text) }); i > 0 {
		u.exec(Effect{Words: u.Args[i+1:]})
	}
}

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
	if u.add(Effect{Kind: Opaque}); Name(u.operand(0).Text) == "snaphook" {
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
	if e.Dir = u.text("-D --chdir"); len(e.Words) == 0 && u.has("-s -i --shell --login") {
		e.Words = shell.Words("sh")
	}
	u.exec(e)
}

func env(u *use) {
	if line, ok := u.value("-S --split-string"); ok {
		u.script(shell.Concat(append([]shell.Word{line}, u.operands...), " "))
		return
	}
	e := assignments(u.operands)
	if e.Dir = u.text("-C --chdir"); len(e.Words) == 0 {
		e.Words = shell.Words("printenv")
	}
	u.exec(e)
}

func dotenv(u *use) {
	words := u.operands
	if u.operand(0).Text == "run" {
		words = slices.DeleteFunc(slices.Clone(words[1:]), func(w shell.Word) bool { return w.Text == "--" })
	}
	u.exec(Effect{Env: []shell.Word{loaded(cmp.Or(u.text("-e -f"), ".env"))}, Words: words})
}

func ssh(u *use) {
	words := shell.Words("sh") // with no command, the remote shell reads the input
	if command := u.inner(); len(command) > 0 {
		words = append(shell.Words("sh", "-c"), shell.Concat(command, " "))
	}
	u.add(Effect{Kind: Show, Path: stdin}, Effect{Kind: Send}, Effect{Kind: Exec, Flags: Remote, Dir: "~", Words: words})
}

func xargs(u *use) {
	e := Effect{Kind: Each, Path: stdin, Words: u.operands, What: u.text("-I -J --replace")}
	if e.What == "" && u.has("-i --replace") {
		e.What = "{}"
	}
	if file, ok := u.value("-a --arg-file"); ok {
		e.Path = file
	}
	if len(e.Words) == 0 {
		u.show([]shell.Word{e.Path}, Effect{})
		return
	}
	e.Flags = when(u.has("-0 -d --null --delimiter") || e.What != "", Lines) | when(u.has("-n -L --max-args"), Singly)
	u.add(e)
}

// parallel joins its words into a line for a shell.
func parallel(u *use) {
	words, items := u.operands, []shell.Word(nil)
	if i := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == ":::" }); i >= 0 {
		words, items = words[:i], words[i+1:]
	}
	line, placeholder := shell.Concat(words, " "), cmp.Or(u.text("-I"), "{}")
	switch {
	case len(words) == 0:
		line.Text = `eval "$1"`
	case strings.Contains(line.Text, placeholder):
		line.Text = strings.ReplaceAll(line.Text, placeholder, `"$1"`)
	default:
		line.Text += ` "$1"`
	}
	command := []shell.Word{{Text: "sh"}, {Text: "-c"}, line, {Text: "sh"}}
	if items == nil {
		u.add(Effect{Kind: Each, Flags: Lines | Singly, Path: stdin, Words: command})
	}
	for _, item := range shell.Condense(items) {
		u.exec(Effect{Words: append(slices.Clip(command), item)})
	}
}
