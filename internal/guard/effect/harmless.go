package effect

import "github.com/snaphook/snaphook/internal/sys/plain"

// harmlessPrograms come last. Their words must not be read as those of an
// unknown program: what they remove is installed again by a command, or their
// arguments are only text, or the names of a project's own tasks and tests.
var harmlessPrograms = []program{
	{
		names: "wc stat file du df tree whereis type whoami id hostname uname date uptime sleep seq yes expr bc " +
			"wait jobs lsof free nproc tty clear tput rmdir md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp " +
			"shellcheck man test [ true false pwd cd export hash shopt ulimit umask getopts let complete lsblk dig " +
			"nslookup ping eza exa lsd lsattr getfacl namei",
		example: "wc -l delete",
	},
	{names: "go", verb: "version|env|list|doc|vet", example: "go vet ./..."},
	{names: "pnpm yarn bun", rest: 1, values: nodePMValues, does: nodeBinary, example: "pnpm wrangler d1 delete app"},
	{
		names: "brew", verb: "uninstall|remove|rm", needs: "--zap", is: DropCloud, what: "the settings and data of",
		does: named, example: "brew uninstall --zap firefox",
	},
	{
		names: "npm corepack deno pip pip3 pipx uv poetry pdm pipenv hatch rye pixi conda mamba micromamba cargo " +
			"rustup go gem bundle bundler composer dotnet nuget pod swift flutter dart mix stack cabal opam " +
			"luarocks cpanm vcpkg conan brew port apt apt-get aptitude dpkg dnf yum rpm zypper pacman yay paru " +
			"apk pkg emerge snap flatpak winget choco scoop nix nix-env nix-store nix-collect-garbage guix asdf " +
			"mise nvm fnm volta pyenv rbenv rvm sdk sdkmanager tlmgr helm krew ansible-galaxy ollama",
		does: mayRun, example: "apt-get purge -y nginx",
	},
	{
		names: "make gmake just task rake rails invoke nx turbo lerna gulp grunt mvn mvnw gradle gradlew sbt bazel " +
			"cmake ninja meson xcodebuild tox nox manage.py django-admin django artisan console ng nest pytest " +
			"unittest jest vitest mocha playwright cypress rspec phpunit ctest tsc esbuild vite webpack gcc clang " +
			"rustc javac java eslint prettier biome ruff black mypy pylint rubocop golangci-lint pre-commit " +
			"sqlfluff sqlformat semgrep ast-grep sg gt git-town",
		does: mayRun, example: "pytest -k delete",
	},
	{
		names: "claude codex gemini aider llm snaphook say espeak cowsay figlet logger notify-send tldr cheat info " +
			"dict perldoc pydoc ri journalctl gdb lldb rename " +
			"apropos whatis fzf code cursor open xdg-open pbcopy magick convert mogrify ffmpeg exiftool " +
			"7z 7za 7zz vi vim nvim nano emacs hx micro subl zed xclip xsel clip dos2unix unix2dos chattr setfacl xattr",
		is: Opaque, example: "tldr git reset --hard",
	},
	{
		// Services and firewalls are a team's own matter, and have recipes.
		names: "systemctl service launchctl sc pm2 supervisorctl ufw iptables ip6tables nft firewall-cmd pfctl ip " +
			"route defaults tmux zellij simctl",
		is: Opaque, example: "pm2 delete api",
	},
	{
		// PowerShell's own remove what its session holds.
		names:   "remove-variable remove-job remove-event remove-psdrive remove-typedata remove-itemproperty",
		example: "Remove-Variable count",
	},
	{names: engines + " docker-compose podman-compose buildah crictl", does: mayRun, example: "docker network rm app"},
}

// mayRun reads a harmless program, some of which can run any command: `lerna exec -- rm -r src`.
func mayRun(u *use) {
	u.add(Effect{Kind: Opaque})
	if plain.Listed("exec shell watch", u.operand(0).Text) || u.operand(1).Text == "exec" {
		u.wrapped(readLine(u.Args))
	}
}
