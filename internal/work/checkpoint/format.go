package checkpoint

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"io/fs"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/work/filekind"
)

// A checkpoint is text, not JSON, because a file's name need not be UTF-8.
const (
	magic    = "snaphook checkpoint 1\n"
	linkMode = 0o120000 // as git writes it
	// partSize is the average number of files in one part of a long list.
	partSize = 256
)

// kindNames spells the kinds of file. Work has no line.
var kindNames = [...]string{filekind.Valuable: "valuable", filekind.Output: "output", filekind.Proven: "generated"}

// Marshal returns the checkpoint as text, for [Unmarshal].
func (c *Checkpoint) Marshal() []byte { return seal(appendFiles(c.header(), c.Files)) }

// encode stores a long list of files as parts, cut where a path's hash says so.
// Successive checkpoints of a large tree then share nearly all of their parts.
func (c *Checkpoint) encode(put func([]byte) (string, error)) ([]byte, error) {
	if len(c.Files) < partSize {
		return c.Marshal(), nil
	}
	out := c.header()
	start := 0
	var part []byte
	for i, f := range c.Files {
		h := fnv.New32a()
		h.Write([]byte(f.Path))
		if h.Sum32()%partSize != 0 && i < len(c.Files)-1 {
			continue
		}
		part = appendFiles(part[:0], c.Files[start:i+1])
		start = i + 1
		hash, err := put(part)
		if err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, "part %s\n", hash)
	}
	return seal(out), nil
}

// text is a line of the header that holds one string.
type text struct {
	word  string
	value *string
}

func (c *Checkpoint) texts() [9]text {
	return [...]text{
		{"root", &c.Root}, {"project", &c.Project}, {"scope", (*string)(&c.Scope)}, {"session", &c.Session},
		{"label", &c.Label}, {"head", &c.Head}, {"branch", &c.Branch}, {"origin", &c.Origin}, {"gitdir", &c.GitDir},
	}
}

func (c *Checkpoint) header() []byte {
	out := append(make([]byte, 0, 512), magic...)
	for _, field := range c.texts() {
		if *field.value != "" {
			out = append(strconv.AppendQuote(append(out, field.word+" "...), *field.value), '\n')
		}
	}
	if !c.Taken.IsZero() {
		out = append(strconv.AppendInt(append(out, "taken "...), c.Taken.UnixNano(), 10), '\n')
	}
	for _, tip := range c.Tips {
		out = fmt.Appendf(out, "tip %s %q\n", tip.Commit, tip.Ref)
	}
	for _, ref := range c.Dropped {
		out = fmt.Appendf(out, "dropped %q\n", ref)
	}
	for _, pack := range c.Packs {
		out = fmt.Appendf(out, "pack %d %s %s\n", pack.Size, cmp.Or(pack.Hash, "-"), cmp.Or(pack.Gap, "-"))
	}
	return out
}

func appendFiles(out []byte, files []File) []byte {
	for _, f := range files {
		out = appendFile(out, f)
		if f.Kind != filekind.Work {
			out = append(out, "kind "+kindNames[f.Kind]+"\n"...)
		}
		if s := f.Staged; s.Hash != "" {
			out = fmt.Appendf(out, "staged %o %d %s %s\n", modeBits(s.Mode), s.Size, s.Hash, s.id)
		}
		if f.Base != "" {
			out = fmt.Appendf(out, "base %s\n", f.Base)
		}
		for hash := range strings.FieldsSeq(string(f.Instead)) {
			out = fmt.Appendf(out, "instead %s\n", hash)
		}
	}
	return out
}

// appendFile does without fmt, as it may run for thousands of files at each call.
func appendFile(out []byte, f File) []byte {
	note := "-"
	switch {
	case f.Gap != "":
		note = string(f.Gap)
	case f.Live:
		note = "live"
	case f.Merged:
		note = "merged"
	}
	out = append(append(out, "file "...), f.State...)
	out = strconv.AppendUint(append(out, ' '), uint64(modeBits(f.Mode)), 8)
	out = strconv.AppendInt(append(out, ' '), f.Size, 10)
	out = strconv.AppendInt(append(out, ' '), f.ModTime, 10)
	out = strconv.AppendUint(append(out, ' '), uint64(f.stamp), 16)
	out = append(append(out, ' '), cmp.Or(f.Hash, "-")...)
	out = append(append(out, ' '), note...)
	out = strconv.AppendQuote(append(out, ' '), f.Path)
	return append(out, '\n')
}

func seal(body []byte) []byte { return append(body, "sum "+Sum(body)+"\n"...) }

// Sum returns the hash that [File.Hash] would be for some content.
func Sum(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:])
}

func modeBits(mode fs.FileMode) uint32 {
	if mode&fs.ModeSymlink != 0 {
		return linkMode
	}
	return uint32(mode.Perm())
}

func fileMode(bits uint64) fs.FileMode {
	if bits == linkMode {
		return fs.ModeSymlink
	}
	return fs.FileMode(bits).Perm()
}

func gitMode(octal string) fs.FileMode {
	bits, _ := strconv.ParseUint(octal, 8, 32) // git wrote it
	return fileMode(bits)
}
