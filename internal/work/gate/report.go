package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/secret"
)

const (
	maxLines  = 80
	maxLine   = 500
	maxOutput = 6_000  // bytes of one check's output
	maxReason = 12_000 // beyond which checks are only named

	preamble = "snaphook gate: "
)

// IsReason reports whether a prompt is the gate's own reason, which some agents
// send back as if the user had typed it.
func IsReason(prompt string) bool {
	return strings.Contains(prompt[:min(len(prompt), 200)], preamble) && strings.Contains(prompt, closing)
}

const closing = "Fix the cause, then finish. If that is not yours to fix, change nothing and say why."

// Reason tells the model why it may not stop yet.
func Reason(project string, failed []Result, round int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%sthe project's checks fail after your changes (round %d of %d).\n", preamble, round, MaxRounds)
	for _, r := range failed {
		if r.Run != "" {
			fmt.Fprintf(&b, "\n$ %s: %s\n", r.Name(), r.Problem)
		} else {
			fmt.Fprintf(&b, "\nThe project's checklist: %s.\n", r.Problem)
		}
		if r.Root != project {
			fmt.Fprintf(&b, "(under %s)\n", r.Root)
		}
		if r.Output != "" && b.Len() < maxReason {
			b.WriteString(r.Output + "\n")
		}
	}
	return secret.Mask(b.String()) + "\n" + closing
}

// usefulEnd returns the last lines of a command's output as a terminal would
// show them, without those that only say that something passed.
func usefulEnd(output string) string {
	// Masked first, since a cut could leave half a credential.
	lines := strings.Split(strings.TrimRight(secret.Mask(output), "\r\n\t "), "\n")
	var kept []string
	size := 0
	for _, line := range slices.Backward(lines) {
		if len(kept) == maxLines || size > maxOutput {
			kept = append(kept, "[earlier output left out]")
			break
		}
		if line = plain(line); saysPassed(line) {
			continue
		}
		if len(line) > maxLine {
			line = line[:maxLine] + "…"
		}
		kept, size = append(kept, strings.ToValidUTF8(line, "?")), size+len(line)
	}
	slices.Reverse(kept)
	return strings.Join(kept, "\n")
}

// saysPassed knows the lines by which test runners push a failure out of sight.
func saysPassed(line string) bool {
	line = strings.TrimLeft(line, " ")
	for _, prefix := range [...]string{"ok  \t", "?   \t", "=== RUN ", "--- PASS: ", "PASS ", "✓ ", "✔ "} {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return strings.HasSuffix(line, " ... ok")
}

// plain drops colours, and what a carriage return has overwritten.
func plain(line string) string {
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
