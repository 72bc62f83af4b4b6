//go:build e2e && linux

package systems_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/snaphook/snaphook/e2e/harness"
)

// startWine makes a prefix, and adds the one library that Go needs and wine 8 lacks.
const startWine = `
cd /tmp
printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >prng.def
x86_64-w64-mingw32-ld -shared -e 0 prng.def -o bcryptprimitives.dll
mkdir "$WINEPREFIX"
wineserver -p </dev/null >/dev/null 2>&1
wine wineboot -i </dev/null >wineboot.log 2>&1 || { cat wineboot.log; exit 1; }
cp bcryptprimitives.dll "$WINEPREFIX/drive_c/windows/system32/"
# The first program starts the services, which would hold its pipes open.
wine cmd /c exit </dev/null >/dev/null 2>&1
`

// oldDeletion makes os.RemoveAll, and so t.TempDir, delete in the way that wine knows.
const oldDeletion = `
import _ "unsafe"

//go:linkname deleteFallback internal/syscall/windows.TestDeleteatFallback
var deleteFallback bool

func init() { deleteFallback = true }
`

// buildWineTests compiles a package's tests for Windows into dir.
func buildWineTests(t *testing.T, dir, pkg string) {
	t.Helper()
	scratch := t.TempDir()
	source := filepath.Join(scratch, "wine_test.go")
	added := filepath.Join(harness.Checkout(), pkg, "wine_test.go")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {added: source}})
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"wine_test.go": "package " + filepath.Base(pkg) + "_test\n" + oldDeletion,
		"overlay.json": string(overlay),
	} {
		if err := os.WriteFile(filepath.Join(scratch, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	goCommand(t, "windows/amd64", "test", "-c", "-vet=off", "-o", dir+"/", "-overlay", filepath.Join(scratch, "overlay.json"),
		"-ldflags=-checklinkname=0", pkg)
}

func TestWindows(t *testing.T) {
	built := t.TempDir()
	goCommand(t, "windows/amd64", "build", "-o", built, "./cmd/...")
	goCommand(t, "windows/amd64", "build", "-tags", "e2e", "-o", built+"/git.exe", "./e2e/systems/gitbridge")
	buildWineTests(t, built, portable)
	buildWineTests(t, built, "./internal/guard")

	m := harness.Bare(t)
	m.Timeout = 15 * time.Minute
	m.Mount(built, "/opt/windows")
	m.Mount(filepath.Join(harness.Checkout(), "internal/guard/testdata"), "/opt/guard/testdata")
	m.Build("./e2e/systems/gitbridge", "/opt/gitbridge")
	m.Env = append(m.Env, "WINEPREFIX=/tmp/wine", "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree=;mshtml=",
		`WINEPATH=Z:\opt\windows`, `SNAPHOOK_PROGRAMS=Z:\opt\windows`)
	out := m.Run("/opt/gitbridge", "sh", "-ec", startWine+`
		status=0
		# Windows appends in one step. Wine asks for the size and then writes there, so a line can be overwritten.
		wine /opt/windows/portable.test.exe -test.v -test.skip TestConcurrentLogWrites || status=1
		cd /opt/guard
		wine /opt/windows/guard.test.exe -test.v -test.run 'TestLabelledCases|TestEveryShellBranchesAlike' || status=1
		exit $status`).OK()
	expectPassed(t, out, append(everydayTests, "TestFoldingDisk", "TestLabelledCases", "TestEveryShellBranchesAlike")...)
}
