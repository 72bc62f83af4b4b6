package format

import "bytes"

// keepsUntouched reports whether formatted has, unchanged and in order, each
// stretch of lines that edited has from before. A new line that repeats an old
// one counts as old, which errs towards false.
func keepsUntouched(before, edited, formatted []byte) bool {
	if len(before) == 0 {
		return true
	}
	stretches := untouched(before, edited)
	first, last := stretches[0], stretches[len(stretches)-1]
	if len(stretches) == 1 {
		return bytes.Equal(first, formatted)
	}
	rest, starts := bytes.CutPrefix(formatted, first)
	rest, ends := cutLinesSuffix(rest, last)
	if !starts || !ends {
		return false
	}
	for _, stretch := range stretches[1 : len(stretches)-1] {
		for !bytes.HasPrefix(rest, stretch) {
			var more bool
			if _, rest, more = bytes.Cut(rest, []byte("\n")); !more {
				return false
			}
		}
		rest = rest[len(stretch):]
	}
	return true
}

// untouched splits edited at each line that before lacks. The stretches between
// may be empty, and there is at least one.
func untouched(before, edited []byte) [][]byte {
	old := map[string]bool{}
	for line := range bytes.Lines(before) {
		old[string(bytes.TrimRight(line, "\r\n"))] = true
	}
	var stretches [][]byte
	var start, end int
	for line := range bytes.Lines(edited) {
		if !old[string(bytes.TrimRight(line, "\r\n"))] {
			stretches = append(stretches, edited[start:end])
			start = end + len(line)
		}
		end += len(line)
	}
	return append(stretches, edited[start:])
}

// cutLinesSuffix is [bytes.CutSuffix] for a suffix that must start a line.
func cutLinesSuffix(text, suffix []byte) ([]byte, bool) {
	rest, found := bytes.CutSuffix(text, suffix)
	startsLine := len(rest) == 0 || len(suffix) == 0 || rest[len(rest)-1] == '\n'
	return rest, found && startsLine
}
