package gate

import (
	"slices"
	"strings"
)

const (
	maxLines  = 80
	maxLine   = 500
	maxOutput = 6_000 // bytes of one check's output
)

// screenLines returns a command's output as a terminal would show it, without
// the lines that only say that something passed. There is at least one.
func screenLines(output string) []string {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimRight(output, "\r\n\t "), "\n") {
		if line = onScreen(line); !saysPassed(line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return []string{""}
	}
	return lines
}

// usefulEnd returns as many of the last lines as a model should get.
func usefulEnd(lines []string) string {
	var kept []string
	size := 0
	for _, line := range slices.Backward(lines) {
		if len(kept) == maxLines || size > maxOutput {
			kept = append(kept, "[earlier output left out]")
			break
		}
		if len(line) > maxLine {
			line = line[:maxLine] + "…"
		}
		kept = append(kept, strings.ToValidUTF8(line, "?"))
		size += len(line)
	}
	slices.Reverse(kept)
	return strings.Join(kept, "\n")
}

// saysPassed knows the lines by which test runners push a failure out of sight.
func saysPassed(line string) bool {
	line = strings.TrimLeft(line, " ")
	number, isTAP := strings.CutPrefix(line, "ok ")
	if isTAP && strings.IndexAny(number, "0123456789") == 0 || strings.Contains(line, " PASSED") {
		return true
	}
	starts := [...]string{"ok  \t", "?   \t", "=== RUN ", "--- PASS: ", "PASS ", "# Subtest: ", "✓ ", "✔ "}
	for _, prefix := range starts {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return strings.HasSuffix(line, " ... ok")
}

// onScreen drops colours, and what a carriage return has overwritten.
func onScreen(line string) string {
	line = strings.TrimRight(line, "\r")
	var b strings.Builder
	for rest, more := line[strings.LastIndexByte(line, '\r')+1:], true; more; {
		var text string
		text, rest, more = strings.Cut(rest, "\x1b[")
		b.WriteString(text)
		rest = strings.TrimLeft(rest, "0123456789;?")
		rest = rest[min(len(rest), 1):]
	}
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' || r == 0x7f {
			return -1
		}
		return r
	}, b.String())
}
