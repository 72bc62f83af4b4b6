package checkpoint

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// A checkpoint is text, not JSON, because a file's name need not be UTF-8.
const (
	magic    = "snaphook checkpoint 1\n"
	linkMode = 0o120000 // as git writes it
	// partSize is the average number of files in one part of a long list.
	partSize = 256
)

// ErrDamaged is a stored checkpoint or file that is not as it was written.
var ErrDamaged = errors.New("the stored copy is damaged")

// Marshal returns the checkpoint's list of files as text, for [Unmarshal].
func (c *Checkpoint) Marshal() []byte { return seal(appendFiles(c.header(), c.Files)) }

// Unmarshal reads what [Checkpoint.Marshal] wrote.
func Unmarshal(data []byte) (*Checkpoint, error) {
	return decode(data, func(string) ([]File, error) { return nil, ErrDamaged })
}

// encode stores a long list of files as parts, cut where a path's hash says so.
// Successive checkpoints of a large tree then share nearly all of their parts.
func (c *Checkpoint) encode(put func([]byte) (string, error)) ([]byte, error) {
	if len(c.Files) < partSize {
		return c.Marshal(), nil
	}
	out, start := c.header(), 0
	var part []byte
	for i, f := range c.Files {
		h := fnv.New32a()
		h.Write([]byte(f.Path))
		if h.Sum32()%partSize != 0 && i < len(c.Files)-1 {
			continue
		}
		part, start = appendFiles(part[:0], c.Files[start:i+1]), i+1
		hash, err := put(part)
		if err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, "part %s\n", hash)
	}
	return seal(out), nil
}

func (c *Checkpoint) header() []byte {
	out := []byte(magic)
	for _, field := range [][2]string{
		{"root", c.Root}, {"scope", string(c.Scope)}, {"session", c.Session}, {"label", c.Label},
		{"head", c.Head}, {"branch", c.Branch}, {"origin", c.Origin},
	} {
		if field[1] != "" {
			out = fmt.Appendf(out, "%s %q\n", field[0], field[1])
		}
	}
	for _, tip := range c.Tips {
		out = fmt.Appendf(out, "tip %s %q\n", tip.Commit, tip.Ref)
	}
	return out
}

func appendFiles(out []byte, files []File) []byte {
	for _, f := range files {
		note := "-"
		switch {
		case f.Gap != "":
			note = string(f.Gap)
		case f.Live:
			note = "live"
		case f.Merged:
			note = "merged"
		}
		out = fmt.Appendf(out, "file %s %o %d %d %x %s %s %q\n",
			f.State, modeBits(f.Mode), f.Size, f.ModTime, f.stamp, cmp.Or(f.Hash, "-"), note, f.Path)
		if s := f.Staged; s.Hash != "" {
			out = fmt.Appendf(out, "staged %o %d %s %s\n", modeBits(s.Mode), s.Size, s.Hash, s.id)
		}
	}
	return out
}

func seal(body []byte) []byte { return fmt.Appendf(body, "sum %s\n", sum(body)) }

func sum(data []byte) string {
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

func decode(data []byte, part func(hash string) ([]File, error)) (*Checkpoint, error) {
	end := bytes.LastIndex(data, []byte("\nsum ")) + 1
	if !bytes.HasPrefix(data[:end], []byte(magic)) || string(data[end:]) != "sum "+sum(data[:end])+"\n" {
		return nil, ErrDamaged
	}
	return decodeLines(string(data[len(magic):end]), part)
}

func decodeLines(text string, part func(hash string) ([]File, error)) (*Checkpoint, error) {
	c := new(Checkpoint)
	for line := range strings.Lines(text) {
		r := reader{rest: strings.TrimSuffix(line, "\n")}
		switch r.word() { // a later release may add other lines
		case "root":
			c.Root = r.quoted()
		case "scope":
			c.Scope = Scope(r.quoted())
		case "session":
			c.Session = r.quoted()
		case "label":
			c.Label = r.quoted()
		case "head":
			c.Head = r.hex(r.quoted())
		case "branch":
			c.Branch = r.quoted()
		case "origin":
			c.Origin = r.quoted()
		case "tip":
			c.Tips = append(c.Tips, Tip{Commit: r.hex(r.word()), Ref: r.quoted()})
		case "file":
			c.Files = append(c.Files, r.file())
		case "staged":
			if len(c.Files) == 0 {
				return nil, ErrDamaged
			}
			c.Files[len(c.Files)-1].Staged = Staged{fileMode(r.unsigned(8)), r.integer(), r.hex(r.word()), r.word()}
		case "part":
			files, err := part(r.hex(r.word()))
			if err != nil {
				return nil, err
			}
			c.Files = append(c.Files, files...)
		}
		if r.bad {
			return nil, ErrDamaged
		}
	}
	return c, nil
}

// reader takes the fields of one line in turn.
type reader struct {
	rest string
	bad  bool
}

func (r *reader) file() File {
	f := File{State: State(r.word()), Mode: fileMode(r.unsigned(8)), Size: r.integer(), ModTime: r.integer(), stamp: r.unsigned(16)}
	if hash := r.word(); hash != "-" {
		f.Hash = r.hex(hash)
	}
	switch note := r.word(); note {
	case "-":
	case "live":
		f.Live = true
	case "merged":
		f.Merged = true
	default:
		f.Gap = Gap(note)
	}
	f.Path = r.quoted()
	name := strings.TrimSuffix(f.Path, "/")
	r.bad = r.bad || !filepath.IsLocal(name) || path.Clean(name) != name
	return f
}

func (r *reader) word() (word string) {
	word, r.rest, _ = strings.Cut(r.rest, " ")
	return word
}

// hex checks text that will become a file's name or one of git's arguments.
func (r *reader) hex(text string) string {
	if strings.Trim(text, "0123456789abcdef") != "" || len(text) < 40 {
		r.bad = true
		return ""
	}
	return text
}

func (r *reader) integer() int64 {
	n, err := strconv.ParseInt(r.word(), 10, 64)
	r.bad = r.bad || err != nil
	return n
}

func (r *reader) unsigned(base int) uint64 {
	n, err := strconv.ParseUint(r.word(), base, 64)
	r.bad = r.bad || err != nil
	return n
}

// quoted takes the rest of the line.
func (r *reader) quoted() string {
	text, err := strconv.Unquote(r.rest)
	r.bad = r.bad || err != nil
	return text
}

func gitMode(octal string) fs.FileMode {
	bits, _ := strconv.ParseUint(octal, 8, 32) // git wrote it
	return fileMode(bits)
}
