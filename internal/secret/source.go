package secret

import (
	b64 "encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"
)

// Sources are the places from which a [Redactor] knows values.
type Sources struct {
	Judge
	Files   []File
	Environ []string // as NAME=value
}

// File is one that may hold credentials.
type File struct {
	Name  string // for the value of a file that holds nothing else, as secrets/db_password does
	Text  string
	Mixed bool // it is mostly other settings, among which a weak value does not count
}

// A store holds the settings of all sources, as yet unjudged. Judging them all
// costs more than the rest of an ordinary event, and few ever show up in a text.
type store struct {
	judge   Judge
	files   []File
	in      [][]Setting // each of the files
	environ []Setting
	size    int // of the files and the variables, in bytes
}

func newStore(sources Sources) *store {
	st := &store{judge: sources.Judge, files: sources.Files}
	for i, f := range sources.Files {
		settings := Settings(f.Text)
		value := strings.TrimSpace(f.Text)
		if word.holds(f.Name) && credentialName(f.Name) && !strings.ContainsAny(value, " \n") {
			settings = []Setting{{Name: f.Name, Text: value}}
		}
		if strings.Contains(f.Text, "kind: Secret") {
			settings, st.files[i].Text = withDecoded(settings, f.Text)
		}
		st.in = append(st.in, settings)
		st.size += len(f.Text)
	}
	names := newFinder(clues, true)
	for _, variable := range sources.Environ {
		name, value, _ := strings.Cut(variable, "=")
		if word.holds(name) && (names.occursIn(name) || strings.Contains(value, "://")) {
			st.environ = append(st.environ, Setting{Name: name, Text: value})
			st.size += len(variable)
		}
	}
	return st
}

// secrets returns the credentials that pass a sieve.
func (st *store) secrets(wanted *sieve) []Secret {
	var secrets []Secret
	for i, settings := range st.in {
		values := settings
		if text := st.files[i].Text; !wanted.passes(text, MinLength) {
			values = wanted.short(settings)
		} else if wanted.passes(text, shortestNested) {
			values = slices.Concat(settings, nested(text, settings))
		}
		for _, s := range st.judge.secretsAmong(values, settings, wanted) {
			if !s.Weak || !st.files[i].Mixed {
				secrets = append(secrets, s)
			}
		}
	}
	// The environment is full of random values that are no secret.
	variables := slices.DeleteFunc(slices.Clone(st.environ), func(s Setting) bool {
		return !wanted.passes(s.Text, MinLength) || !credentialName(s.Name) && !compound(s.Text)
	})
	if len(variables) == 0 {
		return secrets
	}
	loaded := slices.Concat(st.in...) // whose defaults it may hold
	return append(secrets, st.judge.secretsAmong(variables, loaded, wanted)...)
}

// shortestNested is the least length of what [nested] returns.
const shortestNested = 8

// nested returns the credentials that a file holds in other ways than as a
// line's value: in XML, a table, minified JSON or a list.
func nested(text string, settings []Setting) []Setting {
	var found []Setting
	for _, m := range assignments(text, strict) {
		value := text[m.Start:m.End]
		i, _ := slices.BinarySearchFunc(settings, m.Start, func(s Setting, at int) int { return s.Start - at })
		read := i < len(settings) && settings[i].Text == value && credentialName(settings[i].Name)
		if !read && (chosen(value) || generated(value, 12)) {
			found = append(found, Setting{Name: password, Text: value})
		}
	}
	for _, s := range settings {
		if strings.ContainsAny(s.Text, ",:#") && credentialName(s.Name) && !compound(s.Text) && !reference(s.Text) {
			found = append(found, partsOf(s)...)
		}
	}
	return found
}

// partsOf returns the parts of a credential that a program may use alone: the
// keys in a list, the password in user:password, and what precedes a #, where
// some readers see a comment.
func partsOf(s Setting) []Setting {
	_, pass, _ := strings.Cut(s.Text, ":")
	uncommented, _, _ := strings.Cut(s.Text, "#")
	var parts []Setting
	for _, part := range append(strings.Split(s.Text, ","), pass, uncommented) {
		if part = strings.Trim(part, ` []"'`); chosen(part) || generated(part, 8) {
			parts = append(parts, Setting{Name: s.Name, Text: part})
		}
	}
	return parts
}

// withDecoded follows each setting that is text in base64, as those of
// Kubernetes are, with that text. It also adds it to the file's.
func withDecoded(settings []Setting, file string) (all []Setting, text string) {
	lines := []string{file}
	for _, s := range settings {
		all = append(all, s)
		if data, err := b64.StdEncoding.DecodeString(s.Text); err == nil && utf8.Valid(data) {
			s.Text = strings.TrimSpace(string(data))
			all = append(all, s)
			lines = append(lines, s.Text)
		}
	}
	return all, strings.Join(lines, "\n")
}
