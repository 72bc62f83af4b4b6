package regex_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/sys/regex"
)

func FuzzMatchEqualsRegexp(f *testing.F) {
	for _, expr := range []string{`console\.log\(`, `(?i)invoices`, `^(feat|fix|docs): `, `a(b|)c*`, `x?y{0,2}$`, `\x{fffd}`} {
		for _, text := range []string{"", "console.log(1)", "INVOICES", "invoiceſ", "a\nfix: b", "a fix: b", "\xff"} {
			f.Add(expr, text)
		}
	}
	f.Fuzz(func(t *testing.T, expr, text string) {
		compiled, err := regexp.Compile("(?m)" + expr)
		if regex.Check(expr) != nil {
			return
		}
		if err != nil {
			t.Fatalf("%q passes the check, but %v", expr, err)
		}
		if got := regex.Match(expr, text); got != compiled.MatchString(text) {
			t.Errorf("Match(%q, %q) = %t", expr, text, got)
		}
	})
}

func TestCheckNamesTheCause(t *testing.T) {
	for expr, cause := range map[string]string{
		`console.log(`:               "missing closing )",
		`rm (?!-i)`:                  "looks ahead",
		strings.Repeat("a{999}", 10): "repeats too much",
	} {
		if err := regex.Check(expr); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", expr, err)
		}
	}
}

func TestHopelessExpressionIsNotCompiled(t *testing.T) {
	const expr = `\b(debugger|console\.log)\b`
	allocations := func(text string) float64 { return testing.AllocsPerRun(10, func() { regex.Match(expr, text) }) }
	if hopeless, near := allocations("return 1"), allocations("debuggers"); hopeless*2 > near {
		t.Errorf("%v allocations without the literal, and %v with it", hopeless, near)
	}
}
