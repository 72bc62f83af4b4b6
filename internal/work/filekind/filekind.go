// Package filekind is the one classifier of files: what a tool can make again,
// what is somebody's work, and what may hold a secret.
//
// Where there is a disk to look at, ask a [Tree], which goes by evidence.
// [Generated] and [Disposable] guess from a name, for paths that cannot be seen.
//
// Paths use forward slashes. Letter case is ignored, as some file systems do.
// The tables are switches and strings because they cost nothing at start-up.
package filekind

import (
	"bytes"
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Kind says what the loss of a file would mean.
type Kind uint8

// The kinds. The zero value is the safe one.
const (
	Work     Kind = iota // somebody may have written it
	Valuable             // work that matters even where git ignores it: a secret, a database, notes
	Output               // probably made by a tool: worth a copy, but no question and no notice
	Proven               // proven to be generated
)

// Disposable reports whether nobody need be asked or told about such a file.
func (k Kind) Disposable() bool { return k == Output || k == Proven }

// Generated guesses whether a path is or lies in something that has a name
// which only tools give. It holds outside a project too.
func Generated(name string) bool {
	name = strings.ToLower(strings.TrimSuffix(name, "/"))
	base := path.Base(name)
	if inFolder(name, toolFolder) || inFolder(name, usualToolFolder) {
		return true
	}
	return toolFile(base) || leftover(base) || maybeCompiled(base)
}

// Disposable guesses whether a path, relative to its project, is or lies in
// build output, a cache or a log. People also give these names to folders of
// their own, so it is no reason to let an existing file go.
func Disposable(rel string) bool {
	rel = strings.ToLower(strings.TrimSuffix(rel, "/"))
	if Generated(rel) {
		return true
	}
	named := inFolder(rel, func(parent, name string) bool {
		return (buildFolder(name) || scratchFolder(name)) && !sourceFolder(parent)
	})
	return named && !irreplaceable(rel)
}

// Source reports whether a file's name is that of code or of a script.
func Source(name string) bool {
	name = strings.ToLower(name)
	return sourceFile(name) || path.Ext(name) == ".sh"
}

// Code is like [Source], but leaves out Markdown.
func Code(name string) bool { return Source(name) && !strings.EqualFold(path.Ext(name), ".md") }

// Authored reports whether a text is of a type that people write, as opposed to
// one in which programs keep their state.
func Authored(name string, text []byte) bool {
	name = strings.ToLower(path.Base(name))
	const types = ".txt .org .tex .rst .sql .ipynb .http .toml .ini .conf .cfg .yaml .yml"
	return plain.Listed(types, path.Ext(name)) || Source(name) || bytes.HasPrefix(text, []byte("#!"))
}

// Regenerable reports whether a tool writes a file anew from others, although
// git may track it: a lock file, a test's snapshot, or code whose first line says
// so. It is worth a copy and a check, but no question and no notice.
func Regenerable(name string, text func() string) bool {
	name = strings.ToLower(path.Base(name))
	if !sourceFile(name) || path.Ext(name) == ".md" {
		return lockFile(name) || path.Ext(name) == ".snap"
	}
	firstLine, _, _ := strings.Cut(text(), "\n") // further down, a generator has the same words
	// The words must open a comment about the file itself, not stand in a string or a description.
	line := strings.TrimLeft(strings.ToLower(firstLine), "\ufeff \t")
	comment := strings.TrimLeft(line, `/*#<!-=~@[ "'`)
	return comment != line && saysGenerated(line) && plain.HasPrefix(comment, "generated", "code generated", "auto", "machine",
		"do not", "warning", "note", "this file is", "this file was", "this file has", "this code", "this is", "file generated")
}

// Database reports whether a file's name is that of a database.
func Database(name string) bool { return database(strings.ToLower(path.Base(name))) }

func inFolder(rel string, is func(parent, name string) bool) bool {
	parent := ""
	for part := range strings.SplitSeq(rel, "/") {
		if is(parent, part) {
			return true
		}
		parent = part
	}
	return false
}
