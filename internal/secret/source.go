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
	Code  bool // it is a program's source, in which only a literal beside a name counts
}

// A store holds the settings of all sources, as yet unjudged. Judging them all
// costs more than the rest of an ordinary event, and few ever show up in a text.
type store struct {
	Sources
	in        [][]Setting // each of the files
	variables []Setting
	size      int // of the files and the variables, in bytes
}

func newStore(sources Sources) store {
	st := store{Sources: sources}
	for i := range st.Files {
		st.in = append(st.in, st.Files[i].read())
		st.size += len(st.Files[i].Text)
	}
	names := newFinder(clues, true)
	for _, variable := range st.Environ {
		// The environment is full of random values that are no secret.
		name, value, _ := strings.Cut(variable, "=")
		named := names.occursIn(name) && (credentialName(name) || compound(value))
		if word.holds(name) && (named || strings.Contains(value, "://")) {
			st.variables = append(st.variables, Setting{Name: name, Text: value})
			st.size += len(variable)
		}
	}
	return st
}

// read returns a file's settings. Those that Kubernetes keeps in base64 also
// count as what they spell, which it adds to the file's text.
func (f *File) read() []Setting {
	if f.Code {
		return nil
	}
	value := strings.TrimSpace(f.Text)
	if word.holds(f.Name) && credentialName(f.Name) && !strings.ContainsAny(value, " \n") {
		return []Setting{{Name: f.Name, Text: value}}
	}
	settings := Settings(f.Text)
	if !strings.Contains(f.Text, "kind: Secret") {
		return settings
	}
	lines := []string{f.Text}
	for _, s := range settings {
		if data, err := b64.StdEncoding.DecodeString(s.Text); err == nil && utf8.Valid(data) {
			s.Text = strings.TrimSpace(string(data))
			settings = append(settings, s)
			lines = append(lines, s.Text)
		}
	}
	f.Text = strings.Join(lines, "\n")
	return settings
}

// secrets returns the credentials that pass a sieve.
func (st *store) secrets(wanted *sieve) []Secret {
	var secrets []Secret
	for i, f := range st.Files {
		values := st.in[i]
		if !wanted.passes(f.Text, MinLength) {
			values = wanted.short(values)
		} else if wanted.passes(f.Text, shortestNested) {
			values = slices.Concat(values, f.nested(values))
		}
		for _, s := range st.secretsAmong(values, st.in[i:i+1], wanted) {
			if !s.Weak || !f.Mixed {
				secrets = append(secrets, s)
			}
		}
	}
	// The environment may hold the defaults of any file.
	return append(secrets, st.secretsAmong(st.variables, st.in, wanted)...)
}

// shortestNested is the least length of what [File.nested] returns.
const shortestNested = 8

// nested returns the credentials that a file holds in other ways than as a
// line's value: in XML, a table, minified JSON, a list or code.
func (f File) nested(settings []Setting) []Setting {
	var found []Setting
	read := map[string]bool{}
	for _, s := range settings {
		if credentialName(s.Name) {
			read[s.Text] = true
			found = append(found, partsOf(s)...)
		}
	}
	for _, m := range assignments(f.Text, strict, nil) {
		value := f.Text[m.Start:m.End]
		likely := chosen(value) || generated(value, 12)
		if f.Code { // whose constants also name credentials, as "S3_SECRET_KEY" does
			likely = quotes.at(f.Text, m.Start-1) && (generated(value, 12) || likely && !describesItself(value))
		}
		if likely && !read[value] {
			found = append(found, Setting{Name: password, Text: value})
		}
	}
	return found
}

// partsOf returns the parts of a credential that a program may use alone: the
// keys in a list, the password in user:password, and what precedes a #, where
// some readers see a comment.
func partsOf(s Setting) []Setting {
	if !strings.ContainsAny(s.Text, ",:#") || compound(s.Text) || reference(s.Text) {
		return nil
	}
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
