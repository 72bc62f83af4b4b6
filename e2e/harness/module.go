//go:build e2e

package harness

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// GoModule builds a program that has a module of its own in the checkout, such
// as "e2e/testdata/collector", and returns the folder that holds its bin.
func GoModule(t testing.TB, folder string) string {
	t.Helper()
	source := filepath.Join(Checkout(), folder)
	sum := sha256.New()
	for _, name := range []string{"go.mod", "main.go"} {
		data, err := os.ReadFile(filepath.Join(source, name))
		check(t, err)
		sum.Write(data)
	}
	name := filepath.Base(folder)
	return cached(t, fmt.Sprintf("module-%s-%.4x", name, sum.Sum(nil)), func(dir string) *exec.Cmd {
		cmd := exec.Command("go", "build", "-o", filepath.Join(dir, "bin", name), ".")
		cmd.Dir = source
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		return cmd
	})
}
