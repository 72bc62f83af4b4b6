package guard

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/guard/world"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// builtHere reports whether the project is the source of a program. Whoever
// works on `todo` runs `todo delete` all day, on data of their own making.
func builtHere(c *check, program string) bool {
	find := func(name string) world.Node { return c.world.Find(c.world.Project(), name, world.Follow) }
	read := func(name string) string {
		text, _ := find(name).Text()
		return string(plain.Decode([]byte(text)))
	}
	// A Python package that is merely named after a service, as aws/ is, is no program.
	module := program + "/__main__.py"
	if strings.Contains(program, ".") {
		module = strings.ReplaceAll(program, ".", "/") + ".py"
	}
	sources := []string{
		"cmd/" + program + "/main.go", "src/bin/" + program + ".rs", "exe/" + program, module, "src/" + module,
	}
	if slices.ContainsFunc(sources, func(name string) bool { return find(name).IsFile() }) {
		return true
	}
	return nodeProgram(read("package.json"), program) || pythonProgram(read("pyproject.toml"), program) ||
		strings.Contains(read("Cargo.toml"), "\nname = \""+program+"\"")
}

func nodeProgram(manifest, program string) bool {
	var declared struct {
		Name string `json:"name"`
		Bin  any    `json:"bin"` // a file for each program, or just one that has the package's name
	}
	if json.Unmarshal([]byte(manifest), &declared) != nil {
		return false
	}
	if files, ok := declared.Bin.(map[string]any); ok {
		return files[program] != nil
	}
	return declared.Bin != nil && declared.Name == program
}

func pythonProgram(manifest, program string) bool {
	_, rest, _ := strings.Cut(manifest, ".scripts]")
	scripts, _, _ := strings.Cut(rest, "\n[")
	return strings.Contains(scripts, "\n"+program+" =") || strings.Contains(scripts, "\n"+program+"=")
}
