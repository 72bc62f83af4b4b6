package script

import (
	"path/filepath"
	"slices"
	"strings"
)

// importsOwnCode is for the import of a module of the program's project. That is
// not read, and may take the event or give the answer.
func (c *code) importsOwnCode(tokens []token, i int) bool {
	return i > 0 && tokens[i-1].among("import from require") && c.isOwnModule(tokens[i:])
}

// isOwnModule reports whether tokens begin with the name of such a module.
func (c *code) isOwnModule(tokens []token) bool {
	name := tokens[0]
	if c.braces {
		if name.is("(") && len(name.items) > 0 {
			return name.items[0].kind != quoted || c.isOwnModule(name.items)
		}
		return name.kind == quoted && strings.HasPrefix(name.text, ".")
	}
	path := filepath.Join(filepath.Dir(c.file), name.text)
	files := []string{path + ".py", filepath.Join(path, "__init__.py")}
	if len(tokens) > 2 && tokens[1].is(".") {
		files = append(files, filepath.Join(path, tokens[2].text+".py"))
	}
	return slices.ContainsFunc(files, func(file string) bool {
		_, _, ok := c.world.Open(file)
		return ok
	})
}
