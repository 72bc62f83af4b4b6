package secret

import "strings"

// weakValues are the known values that are too short or too plain to look for
// everywhere. They count only after their own name, and as a URL's password.
type weakValues []Secret

func (w weakValues) find(text string) []Match {
	if len(w) == 0 {
		return nil
	}
	var texts []string
	for _, s := range w {
		texts = append(texts, s.Text)
	}
	values := newFinder(texts, false)
	var found []Match
	for end := range values.all(text) {
		for _, s := range w {
			before, ok := strings.CutSuffix(text[:end], s.Text)
			if !ok {
				continue
			}
			label := strings.TrimRight(before, " \t\"'\\:=>|,]")
			named := len(label) < len(before) && strings.HasSuffix(label, s.Name) && !word.at(text, end)
			inURL := strings.HasSuffix(before, ":") && byteAt(text, end) == '@'
			if named || inURL {
				found = append(found, Match{s.Name, len(before), end})
			}
		}
	}
	return found
}
