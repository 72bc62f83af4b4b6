package script

import (
	"path/filepath"
	"strings"
)

// readImports learns the functions of the project's own modules that tokens import. The
// rest of such a module is not read, and may take the event or give the answer.
func (c *code) readImports(tokens []token) {
	for i, t := range tokens {
		if i > 0 && tokens[i-1].among("import from require") {
			c.readModule(c.filesOf(tokens[i:]))
		}
		c.readImports(t.items)
	}
}

// filesOf returns where the module may be whose name tokens begin with.
func (c *code) filesOf(tokens []token) []string {
	name := tokens[0]
	path := filepath.Join(filepath.Dir(c.file), name.text)
	switch {
	case !c.braces && len(tokens) > 2 && tokens[1].is("."):
		return []string{filepath.Join(path, tokens[2].text+".py"), filepath.Join(path, "__init__.py"), path + ".py"}
	case !c.braces:
		return []string{path + ".py", filepath.Join(path, "__init__.py")}
	case name.is("(") && len(name.items) > 0:
		c.Partial = c.Partial || name.items[0].kind != quoted
		return c.filesOf(name.items)
	case name.kind == quoted && strings.HasPrefix(name.text, "."):
		c.Partial = true
		return []string{path, path + ".js", path + ".ts"}
	}
	return nil
}

func (c *code) readModule(files []string) {
	for _, file := range files {
		path, text, ok := c.world.Open(file)
		if !ok {
			continue
		}
		c.Partial = true
		c.noteFile(path, text)
		module := *c // which shares its functions
		module.file = path
		for _, s := range c.statements(lex(text, c.language, 1)) {
			module.define(s)
		}
	}
}
