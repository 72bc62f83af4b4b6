//go:build e2e

package harness

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// NPM installs a pinned package, such as "prettier@3.6.2", and returns the
// folder that holds its node_modules.
func NPM(t testing.TB, spec string) string {
	t.Helper()
	return cached(t, "npm-"+spec, func(dir string) *exec.Cmd {
		return exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund", spec)
	})
}

// Conda installs a pinned conda-forge package, such as "vector=0.50.0", and
// returns the folder that holds its bin. Without micromamba the test is
// skipped, except in CI.
func Conda(t testing.TB, spec string) string {
	t.Helper()
	if _, err := exec.LookPath("micromamba"); err != nil && os.Getenv("CI") == "" {
		t.Skipf("installing %s needs micromamba", spec)
	}
	return cached(t, "conda-"+spec, func(dir string) *exec.Cmd {
		return exec.Command("micromamba", "create", "--yes", "--quiet", "--prefix", dir, "--channel", "conda-forge", spec)
	})
}

// GoTool builds a pinned program, such as "mvdan.cc/sh/v3/cmd/shfmt@v3.15.0",
// and returns the folder that holds its bin.
func GoTool(t testing.TB, spec string) string {
	t.Helper()
	return cached(t, "go-"+spec, func(dir string) *exec.Cmd {
		cmd := exec.Command("go", "install", spec)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOBIN="+filepath.Join(dir, "bin"))
		return cmd
	})
}

// cached runs install unless it has succeeded before. It installs in place,
// because conda's programs cannot be moved.
func cached(t testing.TB, name string, install func(dir string) *exec.Cmd) string {
	t.Helper()
	dir, err := locked(name, func(dir string) error {
		done := filepath.Join(dir, ".installed")
		if _, err := os.Stat(done); err == nil {
			return nil
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		if err := run(install(dir)); err != nil {
			return err
		}
		return os.WriteFile(done, nil, 0o644)
	})
	check(t, err)
	return dir
}

// locked calls fill on a named folder of the cache, one process at a time.
func locked(name string, fill func(dir string) error) (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	name = strings.NewReplacer("%40", "-", "%2F", "-", "%3D", "-", "%", "").Replace(url.QueryEscape(name))
	dir := filepath.Join(base, "snaphook-e2e", name)
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	return dir, errors.Join(fill(dir), lock.Unlock())
}

func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}

// Checkout returns the root of the source tree under test.
func Checkout() string {
	return filepath.Dir(goMod())
}

var goMod = sync.OnceValue(func() string {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(string(out))
})

// Programs returns the folder on the host that holds snaphook and
// snaphook-handler, built from the checkout.
func Programs(t testing.TB) string {
	t.Helper()
	dir, err := built()
	check(t, err)
	return dir
}

var built = sync.OnceValues(func() (string, error) {
	name := fmt.Sprintf("build-%.6x", sha256.Sum256([]byte(Checkout())))
	return locked(name, func(dir string) error {
		return run(goBuild(dir+"/", "./cmd/...", "./e2e/harness/bridge"))
	})
})

func goBuild(out string, packages ...string) *exec.Cmd {
	cmd := exec.Command("go", append([]string{"build", "-tags", "e2e", "-o", out}, packages...)...)
	cmd.Dir, cmd.Env = Checkout(), append(os.Environ(), "CGO_ENABLED=0")
	return cmd
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
