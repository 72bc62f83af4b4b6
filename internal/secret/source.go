package secret

import (
	"slices"
	"strings"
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
}

func newStore(sources Sources) *store {
	st := &store{judge: sources.Judge, files: sources.Files}
	for _, f := range sources.Files {
		settings := Settings(f.Text)
		value := strings.TrimSpace(f.Text)
		if word.holds(f.Name) && credentialName(f.Name) && !strings.ContainsAny(value, " \n") {
			settings = []Setting{{Name: f.Name, Text: value}}
		}
		st.in = append(st.in, settings)
	}
	for _, variable := range sources.Environ {
		name, value, _ := strings.Cut(variable, "=")
		if word.holds(name) && (clues.occursIn(name) || strings.Contains(value, "://")) {
			st.environ = append(st.environ, Setting{Name: name, Text: value})
		}
	}
	return st
}

// secrets returns the credentials whose text is wanted.
func (st *store) secrets(wanted func(string) bool) []Secret {
	var secrets []Secret
	for i, settings := range st.in {
		for _, s := range st.judge.among(settings, settings, wanted) {
			if !s.Weak || !st.files[i].Mixed {
				secrets = append(secrets, s)
			}
		}
	}
	// The environment is full of random values that are no secret.
	variables := slices.DeleteFunc(slices.Clone(st.environ), func(s Setting) bool {
		return !wanted(s.Text) || !credentialName(s.Name) && !compound(s.Text)
	})
	if len(variables) == 0 {
		return secrets
	}
	loaded := slices.Concat(st.in...) // whose defaults it may hold
	return append(secrets, st.judge.among(variables, loaded, wanted)...)
}
