package secret

import "strings"

// weakValues are the known values that are too short or too plain to look for
// everywhere. They count only after their own name, and as a URL's password.
type weakValues struct {
	secrets []Secret
	texts   finder
}

func (w *weakValues) add(s Secret) {
	w.secrets = append(w.secrets, s)
	w.texts.texts = append(w.texts.texts, s.Text)
}

func (w *weakValues) find(text string) []Match {
	if len(w.secrets) == 0 {
		return nil
	}
	var found []Match
	for end := range w.texts.all(text) {
		for _, s := range w.secrets {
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
