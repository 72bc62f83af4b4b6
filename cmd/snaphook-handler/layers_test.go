package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	_ "github.com/snaphook/snaphook/internal/cli" // so that a change anywhere voids the cached result
)

const module = "github.com/snaphook/snaphook/"

const (
	machine = "os os/exec syscall internal/state internal/git internal/proc"
	people  = "internal/cli internal/term internal/install internal/doctor"
)

// layers lists what packages must not reach, directly or through others. A name
// also stands for the packages below it.
var layers = []struct {
	packages, never string
	directly        bool // fmt, for one, reaches os
}{
	{packages: "cmd/snaphook-handler", never: "net runtime/cgo os/user encoding/json text/template log/slog " +
		"github.com/spf13 charm.land go.yaml.in engine " + people},
	{packages: "internal/shell internal/powershell internal/effect internal/secret internal/tool", never: machine, directly: true},
	{packages: "internal/shell", never: "internal/effect internal/powershell"},
	{packages: "internal/effect internal/powershell internal/agent", never: "internal/guard"},
	{packages: "internal/guard", never: "internal/config internal/checkpoint internal/session internal/agent internal/builtin"},
	{packages: "internal/guard", never: "os/exec internal/proc", directly: true},
	{packages: "internal/builtin", never: "engine internal/handler " + people},
	{packages: "engine", never: "internal/builtin internal/guard internal/config " + people},
	{packages: "settings", never: "engine internal/builtin"},
	{packages: "hook", never: "settings engine internal"},
}

func TestLayers(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		// With cgo on, a package that would use it shows up as runtime/cgo.
		list := exec.Command("go", "list", "-f", `{{.ImportPath}}|{{join .Imports " "}}|{{join .Deps " "}}`, module+"...")
		list.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1")
		list.Stderr = os.Stderr
		out, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		imports, reaches := map[string]string{}, map[string]string{}
		for line := range strings.Lines(string(out)) {
			fields := strings.Split(line, "|")
			name := strings.TrimPrefix(fields[0], module)
			imports[name], reaches[name] = fields[1], fields[2]
		}

		for _, layer := range layers {
			for name := range strings.FieldsSeq(layer.packages) {
				deps, ok := reaches[name]
				if !ok {
					t.Fatalf("there is no package %s", name)
				} else if layer.directly {
					deps = imports[name]
				}
				for dep := range strings.FieldsSeq(deps) {
					if among(dep, layer.never) {
						t.Errorf("on %s, %s depends on %s", system, name, dep)
					}
				}
			}
		}
	}
}

func among(dep, names string) bool {
	if strings.HasPrefix(dep, "internal/") { // the standard library's
		return false
	}
	dep = strings.TrimPrefix(dep, module) + "/"
	return slices.ContainsFunc(strings.Fields(names), func(name string) bool { return strings.HasPrefix(dep, name+"/") })
}
