package filekind

import (
	"bytes"
	"encoding/binary"
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file holds what a file's first bytes say.

// Format returns the signature with which a common format of data begins, or "".
func Format(head []byte) string {
	for _, signature := range [...]string{
		"\x89PNG", "\xff\xd8\xff", "GIF8", "II*\x00", "MM\x00*", "8BPS", "%PDF", "RIFF", "ID3", "OggS", "fLaC",
		"\x1aE\xdf\xa3", "PK\x03\x04", "\x1f\x8b", "\xd0\xcf\x11\xe0", "SQLite format 3", "PAR1", "\x93NUMPY", "\x89HDF",
	} {
		if bytes.HasPrefix(head, []byte(signature)) {
			return signature
		}
	}
	if len(head) >= 8 && string(head[4:8]) == "ftyp" { // MP4 and its kin
		return "ftyp"
	}
	return ""
}

// Original reports whether a file has a format of cameras or of designers'
// tools, so that no program in a project writes it anew.
func Original(name string) bool {
	const types = ".psd .xcf .kra .ai .fig .sketch .blend .aep .kdbx .heic .dng .cr2 .cr3 .nef .arw .mov"
	return plain.Listed(types, strings.ToLower(path.Ext(name)))
}

// Taken returns when a camera took a JPEG, from Exif's DateTimeOriginal, or "".
func Taken(head []byte) string {
	const length = 20
	_, exif, _ := bytes.Cut(head, []byte("Exif\x00\x00"))
	// The field's tag, type and length, which the offset of its text follows.
	field := "\x90\x03\x00\x02\x00\x00\x00\x14"
	uint32Of := binary.BigEndian.Uint32
	if bytes.HasPrefix(exif, []byte("II")) {
		field = "\x03\x90\x02\x00\x14\x00\x00\x00"
		uint32Of = binary.LittleEndian.Uint32
	}
	_, offset, _ := bytes.Cut(exif, []byte(field))
	if !bytes.HasPrefix(head, []byte("\xff\xd8")) || len(offset) < 4 || int64(uint32Of(offset))+length > int64(len(exif)) {
		return ""
	}
	return string(exif[uint32Of(offset):][:length])
}

// compiled recognises a program, its symbols or a profile by its first bytes.
func (t *Tree) compiled(rel string) bool {
	name := strings.ToLower(path.Base(rel))
	if path.Ext(name) != "" && !maybeCompiled(name) {
		return false
	}
	head := t.head(rel)
	for _, magic := range [...]string{
		"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00", "Microsoft C/C++ MSF", "BSJB",
		"mode: set\n", "mode: count\n", "mode: atomic\n", // Go's coverage
	} {
		if strings.HasPrefix(head, magic) {
			return true
		}
	}
	return maybeCompiled(name) && strings.HasPrefix(head, "\x1f\x8b") // pprof's
}

// objectKind classifies a file that is named like a compiler's output. None of
// that is text or a document, so such content is somebody's: biology.class.
func (t *Tree) objectKind(rel string) Kind {
	const leastWords = 3 // fewer are a placeholder, such as a build's stamp
	head := t.head(rel)
	isText := !strings.ContainsFunc(head, func(r rune) bool { return r < '\t' || r == '\x7f' })
	switch {
	case Format([]byte(head)) != "":
		return Work
	case head == "" || !isText || strings.HasPrefix(head, "!<"): // an archive begins with text
		return Proven
	case len(strings.Fields(head)) < leastWords || linkerScript(head):
		return Output
	}
	return Work
}

func linkerScript(head string) bool { return plain.HasPrefix(head, "/* GNU ld", "INPUT(", "GROUP(") }

// saysGenerated reports whether the start of a text warns against editing it.
func saysGenerated(text string) bool {
	head := strings.ToLower(text[:min(len(text), headSize)])
	if strings.Contains(head, "@generated") || strings.Contains(head, "should not be edited") {
		return true
	}
	return strings.Contains(head, "generated") && strings.Contains(head, "do not edit")
}
