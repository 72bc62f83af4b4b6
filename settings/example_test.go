package settings_test

import (
	"fmt"
	"path/filepath"

	"github.com/snaphook/snaphook/settings"
)

func ExampleLoad() {
	dir, _ := filepath.Abs("testdata")
	layers := settings.Load(settings.Options{
		Dir:        dir,
		UserDir:    filepath.Join(dir, "user"), // by default ~/.claude
		ManagedDir: dir,
		Sources:    []settings.Source{settings.User},
	})
	for _, h := range layers.Hooks() {
		fmt.Printf("%s: %q from %s settings, line %d\n", h.Event, h.Command, h.Source, h.Line)
	}
	// Output: Stop: "make lint" from user settings, line 2
}

func ExampleParse() {
	file := settings.Parse(settings.Project, "settings.json", []byte(`{"hooks": {
		"PreToolUse": [{"hooks": [{"type": "command", "command": "./guard", "timeout": "5"}]}]
	}}`))
	fmt.Println(file.Ignored())
	// Output: settings.json:2: "timeout" is a string; make it a number
}
