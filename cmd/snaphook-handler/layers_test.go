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
	machine = "os/... syscall internal/state/... internal/sys/git internal/sys/proc"
	people  = "internal/cli/..."
)

// layers lists what packages must not reach, directly or through others. As for
// the go command, a name that ends in /... also stands for the packages below it.
var layers = []struct {
	packages, never string
	directly        bool // fmt, for one, reaches os
}{
	{packages: "cmd/snaphook-handler", never: "net/... runtime/cgo os/user encoding/json/... text/template/... log/slog/... " +
		"github.com/spf13/... charm.land/... go.yaml.in/... engine/... " + people},
	{
		packages: "internal/guard/shell internal/guard/powershell internal/guard/effect/... internal/guard/tool internal/secret",
		never:    machine,
		directly: true,
	},
	{packages: "internal/guard/shell", never: "internal/guard/effect/... internal/guard/powershell"},
	{packages: "internal/guard/effect/... internal/guard/powershell internal/agent", never: "internal/guard"},
	{packages: "internal/guard", never: "internal/config internal/work/checkpoint internal/state/session internal/agent internal/builtin/..."},
	{packages: "internal/guard/world internal/guard/report", never: "internal/guard"},
	{packages: "internal/work/...", never: "internal/guard/world internal/agent internal/builtin/... " + people, directly: true},
	{packages: "internal/guard", never: "os/exec internal/sys/proc", directly: true},
	{packages: "internal/builtin/...", never: "engine/... internal/handler/... " + people},
	{packages: "engine/...", never: "internal/builtin/... internal/guard/... internal/config " + people},
	{packages: "settings/...", never: "engine/... internal/builtin/..."},
	{packages: "hook", never: "settings/... engine/... internal/..."},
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
			deps := reaches
			if layer.directly {
				deps = imports
			}
			for pattern := range strings.FieldsSeq(layer.packages) {
				found := false
				for name := range deps {
					if !matches(pattern, name) {
						continue
					}
					found = true
					for dep := range strings.FieldsSeq(deps[name]) {
						if among(dep, layer.never) {
							t.Errorf("on %s, %s depends on %s", system, name, dep)
						}
					}
				}
				if !found {
					t.Fatalf("there is no package %s", pattern)
				}
			}
		}
	}
}

func among(dep, patterns string) bool {
	if strings.HasPrefix(dep, "internal/") { // the standard library's
		return false
	}
	name := strings.TrimPrefix(dep, module)
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return matches(pattern, name) })
}

func matches(pattern, name string) bool {
	if parent, below := strings.CutSuffix(pattern, "/..."); below {
		return strings.HasPrefix(name+"/", parent+"/")
	}
	return name == pattern
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "list", "-tags", "e2e", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(strings.ReplaceAll(string(out), module, "")) {
		short := strings.TrimPrefix(name, "internal/")
		named := strings.Contains(string(page), "`"+short+"`") || strings.Contains(string(page), "`"+name+"`")
		if !named {
			t.Errorf("docs/architecture.md does not name %s", name)
		}
	}
}
