package client_test

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/client"
)

func TestAllowsURL(t *testing.T) {
	const address = "http://a.example.com:81/x/.example.org/?q"
	for pattern, want := range map[string]bool{
		"*": true, "http://a.example.com:81": true, "HTTP://*.example.com:*/x/*": true, "http://*": true, "*://*/*": true,
		"http://a.example.com/*": false, "http://a.example.com:81/": false, "a.example.com*": false, "http://*.example.org/*": false,
	} {
		if got := client.AllowsURL([]string{pattern}, address); got != want {
			t.Errorf("%s: %t", pattern, got)
		}
	}
	if !client.AllowsURL(nil, address) || client.AllowsURL([]string{}, address) {
		t.Error("no list must allow all, and an empty one nothing")
	}
}

func TestRunawayMatcher(t *testing.T) {
	if m, err := client.Compile(`^(a+)+\1b`); err != nil || m.Matches(strings.Repeat("a", 60)) {
		t.Errorf("it matched, or %v", err)
	}
}

func TestPlainMatchersEqualCompiledOnes(t *testing.T) {
	for matcher := range strings.FieldsSeq("Edit.* .*Edit|Wri.* mcp__db-1__.*|Bash .* .*.* Edit.*| Edit.*t ^(Edit|mcp__.*__.*y)$ ^Edit|rite$ ^.*Edit$ ^(Edit)|(Write)$ Edi*t") {
		plain, _ := client.Compile(matcher)
		compiled, _ := client.Compile("(" + matcher + ")")
		for _, tool := range []string{"", "Edit", "NotebookEdit", "Write", "mcp__db-1__query", "mcp__db__query", "BashOutput"} {
			if plain.Matches(tool) != compiled.Matches(tool) {
				t.Errorf("%s takes %q: %t", matcher, tool, plain.Matches(tool))
			}
		}
	}
}
