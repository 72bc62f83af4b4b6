package script

import "strings"

// textTests are the methods that look for a text in another, or in a list.
const textTests = "startswith startsWith endswith endsWith includes"

// patterns returns the texts that v may be, each between before and after.
func (v value) patterns(before, after string) (patterns []string) {
	if v.choices == "" {
		return []string{before + v.asText() + after}
	}
	for text := range strings.SplitSeq(strings.TrimSuffix(v.choices, "\x00"), "\x00") {
		patterns = append(patterns, before+text+after)
	}
	return patterns
}

func (c *code) noteComparison(v value, at token, patterns []string) {
	if !v.altered {
		c.compare(c.at(at), v.field, AsValue, patterns...)
	}
}

// relate records the comparison that an operator makes of its operands, if it makes one.
func (c *code) relate(left value, op token, right value) {
	switch {
	case isEquality(op.text) && !op.is("="):
		c.noteComparison(left, op, right.patterns("", ""))
		c.noteComparison(right, op, left.patterns("", ""))
	case op.is("in") && right.choices != "":
		c.noteComparison(left, op, right.patterns("", ""))
	case op.is("in"):
		c.noteComparison(left, op, []string{Hole})
		c.noteComparison(right, op, left.patterns("*", "*"))
	}
}

// testText records a call of one of [textTests].
func (c *code) testText(owner value, method string, argument value, at token) {
	switch strings.ToLower(method) {
	case "startswith":
		c.noteComparison(owner, at, argument.patterns("", "*"))
	case "endswith":
		c.noteComparison(owner, at, argument.patterns("*", ""))
	default:
		c.relate(argument, token{kind: word, text: "in", line: at.line}, owner)
	}
}
