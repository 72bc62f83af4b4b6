package format

import (
	"strings"
	"testing"
)

func TestKeepsUntouched(t *testing.T) {
	for name, tt := range map[string]struct {
		before, edited, formatted string // lines, with spaces between them
		want                      bool
	}{
		"new file":              {"", "x y", "X Y Z", true},
		"only the new line":     {"a b", "a x b", "a X X b", true},
		"two new lines":         {"a b c", "x a b y c z", "X a b c Z", true},
		"an old line":           {"a b", "a x b", "a X B", false},
		"an old line's start":   {"a b", "a x b", "a X _b", false},
		"between old lines":     {"a b", "x a b y", "X a _ b Y", false},
		"above the first":       {"a", "a x", "_ a X", false},
		"below the last":        {"a", "x a", "X a _", false},
		"old lines in an order": {"a b", "x a y b z", "X b Y a Z", false},
		"after a deletion":      {"a b c", "a c", "a _ c", false},
	} {
		lines := func(text string) []byte {
			return []byte(strings.TrimLeft(strings.ReplaceAll(text+" ", " ", "\n"), "\n"))
		}
		if got := keepsUntouched(lines(tt.before), lines(tt.edited), lines(tt.formatted)); got != tt.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
