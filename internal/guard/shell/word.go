package shell

import (
	"path"
	"strings"
)

// Hole stands in a text for a part that cannot be known before the command
// runs. It is a Unicode noncharacter, so it survives being parsed again.
const Hole = "\ufdd0"

// WithoutHoles replaces each [Hole] that is really in a text. All text from
// outside passes through it, so that a hole always means what is not known.
func WithoutHoles(text string) string { return strings.ReplaceAll(text, Hole, "\ufffd") }

// Origin is what data was read from. The zero Origin is the command's own text.
type Origin struct {
	Kind OriginKind
	Name string // its Kind says of what
}

// OriginKind is a kind of [Origin].
type OriginKind uint8

// The kinds of origin.
const (
	Literal        OriginKind = iota
	FromFile                  // Name is its path, absolute once the guard has read it
	FromVar                   // Name is one variable of a loaded secret file
	FromVault                 // Name describes a credential that a program keeps
	FromGitList               // git's list of files: paths, and never revisions
	FromCron                  // the user's crontab
	FromProcesses             // a list of processes; Name is the interpreter, if they are all of its
	FromContainers            // the list of all containers
	FromKeys                  // a list of a database's keys
	FromService               // what the program Name got from a service
)

// FileOrigin returns the origin of a file's content.
func FileOrigin(name string) Origin { return Origin{FromFile, name} }

// File returns the path of the file that o is, or "" if it is none.
func (o Origin) File() string {
	if o.Kind != FromFile {
		return ""
	}
	return o.Name
}

// Taint says where data came from.
type Taint struct {
	From       Origin
	Saved      bool // it went through a file written earlier in the command
	Mixed      bool // From is only the first of several
	Secret     bool
	Downloaded bool
	Decoded    bool
}

// Join returns the taint of data made from both t and u.
func (t Taint) Join(u Taint) Taint {
	bothRead := t.From.Kind != Literal && u.From.Kind != Literal
	t.Mixed = t.Mixed || u.Mixed || bothRead && t.From != u.From
	if t.From.Kind == Literal || u.Secret && !t.Secret {
		t.From = u.From
		t.Saved = u.Saved
	}
	t.Secret = t.Secret || u.Secret
	t.Downloaded = t.Downloaded || u.Downloaded
	t.Decoded = t.Decoded || u.Decoded
	return t
}

// Word is one argument after expansion.
type Word struct {
	Text string
	Taint
	Glob string  // the wildcard pattern that produced it, if one did
	Pipe *Stream // for <(…), what reading it as a file yields
}

// Known reports whether w has no [Hole].
func (w Word) Known() bool { return !strings.Contains(w.Text, Hole) }

// With returns a word made from w that reads text.
func (w Word) With(text string) Word { return Word{Text: text, Taint: w.Taint} }

// Words turns literal texts into words.
func Words(texts ...string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i].Text = text
	}
	return words
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.Text
	}
	return texts
}

// Concat joins words into one.
func Concat(words []Word, sep string) Word {
	if len(words) == 1 {
		return words[0]
	}
	var all Word
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i], all.Taint = w.Text, all.Join(w.Taint)
	}
	all.Text = strings.Join(texts, sep)
	return all
}

// maxRounds bounds how often one loop's body is evaluated.
const maxRounds = 512

// Condense shortens a list that is too long to loop over: its tail becomes one
// word that keeps only the folder and the extension that all of them share.
func Condense(words []Word) []Word {
	if len(words) <= maxRounds {
		return words
	}
	last := words[maxRounds-1]
	dir, _ := path.Split(last.Text)
	ext := path.Ext(last.Text)
	for _, w := range words[maxRounds:] {
		for !strings.HasPrefix(w.Text, dir) {
			dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
		}
		if !strings.HasSuffix(w.Text, ext) {
			ext = ""
		}
		last.Taint = last.Join(w.Taint)
	}
	return append(words[:maxRounds-1:maxRounds-1], last.With(dir+Hole+ext))
}

// Effort is how much work may go into finding out a [Stream]'s text.
type Effort uint8

// The efforts.
const (
	Quick    Effort = iota // a glance at the disk
	Thorough               // a long walk or a run of git, since something may be lost

	// A secret file's text is a [Hole] but for these two. If they give the same
	// text, none of it depends on a secret.
	Candid // a glance, at secrets too
	Decoy  // the same, with other secrets in their place
)

// Stream is the content of a pipe or a file. The zero Stream is empty.
type Stream struct {
	Taint
	// Source computes the text. Most streams are never looked at, so listing
	// a folder or reading a file waits until something needs the result.
	Source func(Effort) string
}

// Unknown returns a stream of which nothing but the taint is known.
func Unknown(t Taint) Stream { return Stream{t, func(Effort) string { return Hole }} }

// Stream returns a stream that holds w.
func (w Word) Stream() Stream { return Stream{w.Taint, func(Effort) string { return w.Text }} }

// Read returns all of s.
func (s Stream) Read(effort Effort) Word {
	if s.Source == nil {
		return Word{Taint: s.Taint}
	}
	return Word{Text: s.Source(effort), Taint: s.Taint}
}

// Buffer collects output. The zero Buffer is empty.
type Buffer struct {
	taint Taint
	parts []func(Effort) string
}

// Add appends s.
func (b *Buffer) Add(s Stream) {
	b.taint = b.taint.Join(s.Taint)
	if s.Source != nil {
		b.parts = append(b.parts, s.Source)
	}
}

// Stream returns what has been added so far.
func (b *Buffer) Stream() Stream {
	parts := b.parts
	switch len(parts) {
	case 0:
		return Stream{Taint: b.taint}
	case 1:
		return Stream{b.taint, parts[0]}
	}
	return Stream{b.taint, func(effort Effort) string {
		var text strings.Builder
		for _, part := range parts {
			if text.Len() > maxText {
				return text.String() + Hole
			}
			text.WriteString(part(effort))
		}
		return text.String()
	}}
}

// IsAbs reports whether name starts at the root or at a Windows drive.
func IsAbs(name string) bool {
	return strings.HasPrefix(name, "/") || HasDrive(withoutDevicePrefix(name))
}

// withoutDevicePrefix turns \\?\C:\x, Windows's spelling for long paths, into C:\x.
func withoutDevicePrefix(name string) string {
	for _, prefix := range [...]string{`\\?\`, `\\.\`, "//?/", "//./"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && HasDrive(rest) {
			return rest
		}
	}
	return name
}

// HasDrive reports whether name starts like C:/, C:\ or is just C:.
func HasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z' &&
		(len(name) == 2 || name[2] == '/' || name[2] == '\\')
}

// Abs returns name as seen from dir. It leaves ".." alone, whose meaning
// depends on links. A name that starts with a [Hole] may be absolute already.
func Abs(dir, name string) string {
	name = withoutDevicePrefix(name)
	switch {
	case HasDrive(name):
		return strings.ReplaceAll(name, `\`, "/")
	case IsAbs(name) || strings.HasPrefix(name, Hole):
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}
