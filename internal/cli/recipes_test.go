package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// TestRecipes puts each recipe of docs/recipes.md into a project of its own. It
// runs the page's examples, and then the script in testdata/recipes that is
// named after the recipe. Each recipe must have one or the other.
func TestRecipes(t *testing.T) {
	page, err := os.ReadFile("../../docs/recipes.md")
	if err != nil {
		t.Fatal(err)
	}
	var (
		recipe  = regexp.MustCompile("(?s)```toml\n(.*?)```")
		example = regexp.MustCompile(`(?m)^(snaphook check .*?) +# (\w+)$`)
		gap     = regexp.MustCompile(`\W+`)
	)
	scripts := t.TempDir()
	for _, section := range strings.Split(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n## ")[1:] {
		title, _, _ := strings.Cut(section, "\n")
		name := strings.Trim(gap.ReplaceAllString(strings.ToLower(title), "-"), "-") + ".txtar"
		examples := example.FindAllStringSubmatch(section, -1)
		archive, err := txtar.ParseFile(filepath.Join("testdata", "recipes", name))
		if err != nil && len(examples) == 0 {
			t.Fatalf("nothing tries %q: %v", title, err)
		} else if err != nil {
			archive = new(txtar.Archive)
		}

		script := []byte("cd app\nexec git init -q\nexec git add .\nexec git commit -qm First\n" +
			"exec snaphook trust --yes\n! stderr .\n")
		for _, e := range examples {
			if e[2] == "deny" || e[2] == "ask" {
				script = append(script, "! "...)
			}
			script = fmt.Appendf(script, "exec %s --json\nstdout '^  \"verdict\": \"%s\"'\n", e[1], e[2])
		}
		archive.Comment = append(script, archive.Comment...)
		archive.Files = append(archive.Files, txtar.File{Name: "app/.snaphook.toml", Data: []byte(recipe.FindStringSubmatch(section)[1])})
		if err := os.WriteFile(filepath.Join(scripts, name), txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir:                 scripts,
		RequireExplicitExec: true,
		Setup:               setup,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"event": event,
			"call":  call,
			"write": write,
		},
	})
}
