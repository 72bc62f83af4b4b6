package checkpoint

import (
	"bytes"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snaphook/snaphook/internal/sys/fsinfo"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// ErrDamaged is a stored checkpoint or file that is not as it was written.
var ErrDamaged = errors.New("the stored copy is damaged")

// partLoader returns the files in a part of a long list.
type partLoader func(hash string) ([]File, error)

func noParts(string) ([]File, error) { return nil, ErrDamaged }

// Unmarshal reads what [Checkpoint.Marshal] wrote.
func Unmarshal(data []byte) (*Checkpoint, error) { return decode(data, noParts) }

func decode(data []byte, part partLoader) (*Checkpoint, error) {
	end := bytes.LastIndex(data, []byte("\nsum ")) + 1
	if !bytes.HasPrefix(data[:end], []byte(magic)) || string(data[end:]) != "sum "+Sum(data[:end])+"\n" {
		return nil, ErrDamaged
	}
	return decodeLines(string(data[len(magic):end]), part)
}

func decodeLines(text string, part partLoader) (*Checkpoint, error) {
	c := new(Checkpoint)
	for line := range strings.Lines(text) {
		r := reader{rest: strings.TrimSuffix(line, "\n")}
		switch word := r.word(); word {
		case "file":
			c.Files = append(c.Files, r.file())
		case "kind", "staged", "base", "instead":
			if len(c.Files) == 0 {
				return nil, ErrDamaged
			}
			r.detail(word, &c.Files[len(c.Files)-1])
		case "part":
			files, err := part(r.hex(r.word()))
			if err != nil {
				return nil, err
			}
			c.Files = append(c.Files, files...)
		default:
			r.header(word, c)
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

// header skips a line that it does not know, as a later release may add some.
func (r *reader) header(word string, c *Checkpoint) {
	for _, field := range c.texts() {
		if field.word == word {
			*field.value = r.quoted()
		}
	}
	switch word {
	case "head":
		r.hex(c.Head)
	case "taken":
		c.Taken = time.Unix(0, r.integer())
	case "tip":
		c.Tips = append(c.Tips, Tip{Commit: r.hex(r.word()), Ref: r.quoted()})
	case "dropped":
		c.Dropped = append(c.Dropped, r.quoted())
	case "pack":
		c.Packs = append(c.Packs, Pack{Size: r.integer(), Hash: r.optionalHash(), Gap: Gap(r.optional())})
	}
}

func (r *reader) file() File {
	f := File{
		State:   State(r.word()),
		Mode:    fileMode(r.unsigned(8)),
		Size:    r.integer(),
		ModTime: r.integer(),
		stamp:   fsinfo.Stamp(r.unsigned(16)),
		Hash:    r.optionalHash(),
	}
	switch note := r.optional(); note {
	case "live":
		f.Live = true
	case "merged":
		f.Merged = true
	default:
		f.Gap = Gap(note)
	}
	f.Path = r.quoted()
	name := strings.TrimSuffix(f.Path, "/")
	r.check(filepath.IsLocal(name) && path.Clean(name) == name)
	return f
}

// detail reads a line that says more of the file above it.
func (r *reader) detail(word string, f *File) {
	switch word {
	case "kind":
		f.Kind = filekind.Kind(max(0, slices.Index(kindNames[:], r.word())))
	case "staged":
		f.Staged = Staged{Mode: fileMode(r.unsigned(8)), Size: r.integer(), Hash: r.hex(r.word()), id: r.word()}
	case "instead":
		f.Instead = f.Instead.With(r.hex(r.word()))
	case "base":
		f.Base = r.hex(r.word())
	}
}

func (r *reader) check(ok bool) { r.bad = r.bad || !ok }

func (r *reader) word() string {
	word, rest, _ := strings.Cut(r.rest, " ")
	r.rest = rest
	return word
}

// optional reads a word, for whose absence a dash stands.
func (r *reader) optional() string {
	if word := r.word(); word != "-" {
		return word
	}
	return ""
}

func (r *reader) optionalHash() string {
	if word := r.optional(); word != "" {
		return r.hex(word)
	}
	return ""
}

// hex checks text that will become a file's name or one of git's arguments.
func (r *reader) hex(text string) string {
	if !isHex(text) || len(text) < 40 {
		r.bad = true
		return ""
	}
	return text
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

func (r *reader) integer() int64 {
	n, err := strconv.ParseInt(r.word(), 10, 64)
	r.check(err == nil)
	return n
}

func (r *reader) unsigned(base int) uint64 {
	n, err := strconv.ParseUint(r.word(), base, 64)
	r.check(err == nil)
	return n
}

// quoted takes the rest of the line.
func (r *reader) quoted() string {
	text, err := strconv.Unquote(r.rest)
	r.check(err == nil)
	return text
}
