package effect

import (
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// harmlessPrograms come last. Their words must not be read as those of an
// unknown program: what they remove is installed again by a command, or their
// arguments are only text, or the names of a project's own tasks and tests.
var harmlessPrograms = []program{
	{
		names: "wc stat file du df tree whereis type whoami id hostname uname date uptime sleep seq yes expr bc " +
			"wait jobs lsof free nproc tty clear tput rmdir md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp " +
			"shellcheck man test [ true false pwd cd export hash shopt ulimit umask getopts let complete lsblk dig " +
			"nslookup ping eza exa lsd lsattr getfacl namei fuser mdls cloc tokei scc " +
			"unalias unfunction unhash whence autoload compdef zstyle bindkey",
		example: "wc -l delete",
	},
	{names: "go", verb: "version|env|list|doc|vet", example: "go vet ./..."},
	{names: "pnpm yarn bun", rest: 1, values: nodePMValues, does: nodeBinary, example: "pnpm wrangler d1 delete app"},
	{
		names: "npm corepack deno pip pip3 pipx uv poetry pdm pipenv hatch rye pixi conda mamba micromamba cargo " +
			"rustup go gem bundle bundler composer dotnet nuget pod swift flutter dart mix stack cabal opam " +
			"luarocks cpanm vcpkg conan brew port apt apt-get aptitude dpkg dnf yum rpm zypper pacman yay paru " +
			"apk pkg emerge snap flatpak winget choco scoop nix nix-env nix-store nix-collect-garbage guix asdf " +
			"mise nvm fnm volta pyenv rbenv rvm sdk sdkmanager tlmgr helm krew ansible-galaxy ollama nala opkg pkcon " +
			"pamac xbps-remove deb-get dnf5 apt-key dkms fvm nrm tfenv goenv jenv cordova stow",
		does: mayRun, example: "apt-get purge -y nginx",
	},
	{
		names: "make gmake just task rake rails invoke nx turbo lerna gulp grunt mvn mvnw gradle gradlew sbt bazel " +
			"cmake ninja meson xcodebuild tox nox manage.py django-admin django artisan console ng nest pytest " +
			"unittest jest vitest mocha playwright cypress rspec phpunit ctest tsc esbuild vite webpack gcc clang " +
			"rustc javac java eslint prettier biome ruff black mypy pylint rubocop golangci-lint pre-commit " +
			"sqlfluff sqlformat semgrep ast-grep sg gt git-town molecule kitchen gcovr cspell typos comby fastmod " +
			"grype",
		does: mayRun, example: "pytest -k delete",
	},
	{
		names: "claude codex gemini aider llm snaphook say espeak cowsay figlet logger notify-send tldr cheat info " +
			"dict perldoc pydoc ri journalctl rename howdoi explainshell sgpt mods aichat navi atuin " +
			"apropos whatis fzf code cursor open xdg-open pbcopy magick convert mogrify ffmpeg exiftool " +
			"7z 7za 7zz vi vim nvim nano emacs hx micro subl zed xclip xsel clip dos2unix unix2dos chattr setfacl xattr " +
			"gifsicle xmlstarlet htmlq kubectx kubens k9s stern",
		is: Opaque, example: "tldr git reset --hard",
	},
	{
		// Services and firewalls are a team's own matter, and have recipes.
		names: "systemctl service launchctl sc pm2 supervisorctl ufw iptables ip6tables nft firewall-cmd pfctl ip " +
			"route defaults tmux zellij simctl gsettings dconf gdb lldb ebtables arptables ipset tc brctl " +
			"rc-update update-rc.d bluetoothctl hyprctl watchman mutagen",
		does: mayRun, example: "pm2 delete api",
	},
	{names: "nmcli", verb: "connection|con|c delete", is: Opaque, example: "nmcli connection delete office"},
	{
		// These work on a stand-in for a cloud, on this machine.
		names: "localstack awslocal tflocal cdklocal samlocal azlocal", is: Opaque, example: "awslocal s3 rb s3://site",
	},
	{
		// PowerShell's own remove what its session holds.
		names:   "remove-variable remove-job remove-event remove-psdrive remove-typedata remove-itemproperty",
		example: "Remove-Variable count",
	},
	{names: engines + " docker-compose podman-compose buildah crictl", does: mayRun, example: "docker network rm app"},
}

// mayRun reads a harmless program. Some of them can run any command, as in
// `lerna exec -- rm -r src`, or print the token for their registry.
func mayRun(u *use) {
	u.add(Effect{Kind: Opaque})
	first := u.operand(0).Text
	runs := plain.Listed("exec x shell develop watch explore asuser", first) || plain.Listed("exec run do", u.operand(1).Text)
	switch {
	case runs, u.place("-E --args") == 1:
		u.wrapped(u.line())
	case plain.Listed("config config:show get", first) && readsSetting(u.operands) && !u.has("--unset"):
		u.reveal("a stored credential")
	case first == "secrets": // a plugin's
		unlisted(u)
	}
}

// readsSetting recognises `config get NAME` and `config NAME` for a name that holds a credential.
func readsSetting(words []shell.Word) bool {
	name := words[len(words)-1].Text
	gets := len(words) == 2 || len(words) == 3 && words[1].Text == "get"
	registry := strings.HasSuffix(name, "_auth") || plain.HasPrefix(name, "github-oauth.", "pypi-token.")
	return gets && (registry || credentialVariable(name))
}
