package effect

import (
	"slices"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
)

// FuzzOf reads calls whose words a bar separates. With --help first, none may destroy.
func FuzzOf(f *testing.F) {
	for _, table := range tables {
		for _, row := range table {
			f.Add(strings.ReplaceAll(row.example, " ", "|"))
		}
	}
	f.Add(`curl|example.com|-d|{"query":"mutation { a: volumeDelete(id: \"1\") }"}`)
	f.Add("acme|token|create|--query|[?a].{b:c.id}")
	f.Add("acme|--zone|a|run|--|rm|-r|b")
	f.Fuzz(func(t *testing.T, line string) {
		words := strings.Split(line, "|")
		Of(shell.Call{Args: shell.Words(words...)})
		help := Of(shell.Call{Args: shell.Words(slices.Insert(words, 1, "--help")...)})
		if slices.ContainsFunc(help, Effect.grave) {
			t.Errorf("%q destroys with --help: %+v", line, help)
		}
	})
}

func FuzzOfMCP(f *testing.F) {
	f.Add("mcp__db__query", "sql", "DROP TABLE t")
	f.Add("mcp__api__graphql", "query", "mutation { deleteUser(id: 1) }")
	f.Fuzz(func(t *testing.T, name, key, value string) {
		args := []tool.Arg{{Key: key, Value: value}}
		ofMCP(tool.Call{Name: name, Args: args})
		if got := ofMCP(tool.Call{Name: "mcp__notes__list_notes", Args: args}); slices.ContainsFunc(got, Effect.grave) {
			t.Errorf("a listing destroys with %q = %q", key, value)
		}
	})
}

func TestSelectsPublic(t *testing.T) {
	for expression, want := range map[string]bool{
		".items[].metadata.name": true,
		".data | keys":           true,
		"[?enabled].{name:keyName, until:attributes.expires}":   true,
		`jsonpath={range .items[*]}{.metadata.name}{"\n"}{end}`: true,
		".[] | [.id, .name] | @tsv":                             true,
		"value(name)":                                           true,
		".":                                                     false,
		"json":                                                  false,
		".users[0].user":                                        false,
		"{name: .name, v: .value}":                              false,
		"{.data.password}{.metadata.name}":                      false,
		`.items[] | select(.metadata.name == "db")`:             false,
		".data.secret_id":                                       false,
	} {
		if got := selectsPublic(expression); got != want {
			t.Errorf("%s: got %v, want %v", expression, got, want)
		}
	}
}
