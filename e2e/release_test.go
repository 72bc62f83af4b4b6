//go:build e2e

package e2e

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// onHost runs a build script outside the sandbox, with the user's Go caches but
// a throw-away home. $1 is the checkout.
func onHost(t *testing.T, dir, home, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", `
		eval "$(go env | grep -E '^(GOCACHE|GOMODCACHE|GOPATH|GOENV)=' | sed 's/^/export /')"
		export HOME="$2" GIT_CONFIG_NOSYSTEM=1
		unset XDG_CONFIG_HOME XDG_STATE_HOME XDG_CACHE_HOME CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME COPILOT_HOME PREFIX BINDIR ARGS MAKEFLAGS
		`+script, "sh", harness.Checkout(), home)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// sourceRepository returns a new repository that holds the checkout as it is
// now, tagged v1.2.3.
func sourceRepository(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	onHost(t, dir, t.TempDir(), `
		git -c safe.directory="$1" -C "$1" ls-files -z --cached --others --exclude-standard |
			tar -C "$1" --null --ignore-failed-read -T - -c | tar -x --no-same-owner
		git init -q && git add -A && git -c user.name=Dev -c user.email=dev@example.com commit -qm Release
		git tag v1.2.3 && git remote add origin https://example.com/snaphook/snaphook.git`)
	return dir
}

func TestReleaseFromClone(t *testing.T) {
	m, home := harness.Bare(t), t.TempDir()
	out := onHost(t, t.TempDir(), home, "git clone -q file://"+sourceRepository(t)+` snaphook
		cd snaphook && GOFLAGS=-buildvcs=true make install && cd .. && rm -rf snaphook`)
	if !strings.Contains(out, "denied") {
		t.Errorf("make install shows no stopped sample:\n%s", out)
	}
	m.Mount(home, home)
	settings, err := os.ReadFile(filepath.Join(home, ".claude", "settings.json"))
	if err != nil {
		t.Fatal(err)
	}
	m.Write("~/.claude/settings.json", string(settings))
	assertVersion(t, m, home+"/.local/bin/")
	assertGuarded(t, m)
}

func assertVersion(t *testing.T, m *harness.Machine, dir string) {
	t.Helper()
	for _, name := range []string{"snaphook", "snaphook-handler"} {
		if got := m.Run(dir+name, "--version").OK(); got != name+" 1.2.3\n" {
			t.Errorf("%s --version: %q", name, got)
		}
	}
}

func TestReleasePackages(t *testing.T) {
	goreleaser := filepath.Join(harness.Conda(t, "goreleaser=2.11.2"), "bin", "goreleaser")
	source := sourceRepository(t)
	// Only this machine's architecture is built, and of the other systems only the one
	// that the Scoop manifest needs. CI compiles the rest.
	release := func(dir string) string {
		return onHost(t, dir, t.TempDir(), `
			sed -e 's/goos: \[.*/goos: [linux, windows]/; s/goarch: \[.*/goarch: [`+runtime.GOARCH+`]/' .goreleaser.yaml > "$HOME/host.yaml"
			"`+goreleaser+`" release --parallelism 1 --skip=publish --config "$HOME/host.yaml" >"$HOME/log" 2>&1 || { cat "$HOME/log"; exit 1; }
			cat dist/checksums.txt`)
	}
	sums := release(source)
	name := "snaphook_1.2.3_linux_" + runtime.GOARCH
	machine := func(t *testing.T) *harness.Machine {
		t.Helper()
		m := harness.Bare(t)
		m.Mount(filepath.Join(source, "dist"), "/dist")
		m.Sh("cd /dist && sha256sum --check checksums.txt && test -s " + name + ".rpm").OK()
		return m
	}

	t.Run("reproducible", func(t *testing.T) {
		clone := t.TempDir()
		onHost(t, clone, t.TempDir(), "git clone -q "+source+" .")
		if again := release(clone); again != sums {
			t.Errorf("a second build, from another folder, differs:\n%s\n%s", sums, again)
		}
	})
	t.Run("stripped", func(t *testing.T) {
		programs, _ := filepath.Glob(filepath.Join(source, "dist", "*_linux_*", "snaphook*"))
		if len(programs) != 2 {
			t.Fatalf("the programs are %q", programs)
		}
		for _, program := range programs {
			f, err := elf.Open(program)
			if err != nil {
				t.Fatal(err)
			}
			defer f.Close()
			if f.Section(".symtab") != nil || f.Section(".debug_info") != nil {
				t.Errorf("%s has symbols", program)
			}
		}
	})
	t.Run("formula and manifest", func(t *testing.T) {
		for file, archive := range map[string]string{
			"homebrew/snaphook.rb": name + ".tar.gz",
			"scoop/snaphook.json":  "snaphook_1.2.3_windows_" + runtime.GOARCH + ".zip",
		} {
			text := machine(t).Run("cat", "/dist/"+file).OK()
			sum := regexp.MustCompile(`(\w+)  ` + regexp.QuoteMeta(archive)).FindStringSubmatch(sums)
			if sum == nil {
				t.Fatalf("%s was not built", archive)
			}
			for _, part := range []string{"/v1.2.3/" + archive, sum[1], "snaphook-handler"} {
				if !strings.Contains(text, part) {
					t.Errorf("%s lacks %s:\n%s", file, part, text)
				}
			}
		}
	})
	t.Run("archive", func(t *testing.T) {
		m := machine(t)
		m.Sh("cd /tmp && tar -xf /dist/" + name + ".tar.gz && cd " + name + `
			ls LICENSE docs/install.md man/snaphook-install.1.gz completions/snaphook.bash completions/_snaphook
			./install.sh && rm -r "$PWD"`).OK()
		assertVersion(t, m, harness.Home+"/.local/bin/")
		assertGuarded(t, m)
	})
	t.Run("deb", func(t *testing.T) {
		// The host's /usr is read-only here, so the package gets a root of its own.
		m := machine(t)
		m.Root = true
		m.Sh(`mkdir -p /pkg/var/lib/dpkg/updates && touch /pkg/var/lib/dpkg/status
			PATH=$PATH:/usr/sbin:/sbin dpkg --root /pkg --log /tmp/dpkg.log --install /dist/` + name + `.deb
			cd /pkg/usr/share && ls man/man1/snaphook.1.gz bash-completion/completions/snaphook zsh/vendor-completions/_snaphook`).OK()
		m.Root, m.Path = false, append(m.Path, "/pkg/usr/bin")
		m.Snaphook("install").OK()
		assertVersion(t, m, "")
		assertGuarded(t, m)
	})
}

func TestWorkflow(t *testing.T) {
	t.Parallel()
	m := harness.Bare(t)
	m.Use(harness.Conda(t, "actionlint=1.7.12"))
	m.Mount(filepath.Join(harness.Checkout(), ".github"), ".github")
	m.Run("actionlint", ".github/workflows/test.yml").OK()
}

func TestReleasePlugin(t *testing.T) {
	t.Parallel()
	m := harness.New(t)
	for _, dir := range []string{".claude-plugin", "plugin"} {
		m.Mount(filepath.Join(harness.Checkout(), dir), "/src/"+dir)
	}
	m.Sh(`claude plugin validate /src && claude plugin validate /src/plugin
		claude plugin marketplace add /src && claude plugin install snaphook@snaphook`).OK()
	assertGuarded(t, m)

	m.Path = m.Path[:len(m.Path)-1] // as on a machine without the programs
	if run := m.Claude(harness.Scenario{}); !strings.Contains(run.String(), "its guard is off") {
		t.Errorf("the user is not told that the programs are missing:\n%s", run)
	}
}
