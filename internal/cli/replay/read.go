package replay

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/state/transcript"
)

// entry is one call in a transcript.
type entry struct {
	call    tool.Call // its Dir is empty if the transcript does not say
	input   string    // as written, which tells one call of a tool from another
	id      string
	session string
	time    time.Time
	stamp   int64  // what a copy of the call has in common with it, beside its ID
	file    string // the transcript
}

// batch is a part of one transcript, for a worker to judge.
type batch struct {
	file    string
	lines   []byte  // Claude Code's, each of which stands alone and is decoded by the worker
	entries []entry // Codex's, whose lines depend on earlier ones
	size    int
}

const (
	batchSize = 256 << 10
	// headSize is how much of a file tells whose it is.
	headSize     = 64 << 10
	progressStep = 4 << 20
)

// reader cuts transcripts into batches.
type reader struct {
	batches  chan<- batch
	progress func(read int64)
	read     int64
	unread   Unread

	next batch
}

func (r *reader) file(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	r.next.file = path
	defer r.flush()

	in := bufio.NewReaderSize(counter{f, r}, headSize)
	head, _ := in.Peek(headSize) // Scan meets the same error
	var unread int
	if bytes.Contains(head, []byte(`"session_meta"`)) {
		session := codexSession{reader: r, called: map[string]bool{}}
		unread, err = transcript.Scan(in, nil, session.line)
		session.endScript()
	} else {
		unread, err = r.claude(in, isClaudes(head))
	}
	r.unread.Lines += unread
	return err
}

// claude passes on the lines that may hold a call. Most of a transcript is tool
// output, which is never decoded.
func (r *reader) claude(in io.Reader, recognised bool) (unread int, err error) {
	cutOff := 0
	tooLong, err := transcript.Scan(in, nil, func(line []byte) {
		if bytes.Contains(line, []byte(`tool_use"`)) {
			recognised = true
			r.next.lines = append(append(r.next.lines, line...), '\n')
			r.grow(len(line))
		} else if !bytes.HasSuffix(line, []byte("}")) {
			cutOff++
		}
	})
	if !recognised {
		r.unread.Files = append(r.unread.Files, r.next.file)
		return tooLong, err
	}
	return tooLong + cutOff, err
}

func isClaudes(head []byte) bool {
	marks := []string{`"parentUuid"`, `"leafUuid"`, `"queue-operation"`, `"file-history-snapshot"`}
	return len(bytes.TrimSpace(head)) == 0 ||
		slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(head, []byte(mark)) })
}

func (r *reader) grow(size int) {
	r.next.size += size
	if r.next.size > batchSize {
		r.flush()
	}
}

func (r *reader) flush() {
	if r.next.size > 0 {
		r.batches <- r.next
	}
	r.next = batch{file: r.next.file}
}

// counter reports a reader's progress.
type counter struct {
	file io.Reader
	*reader
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.file.Read(p)
	before := c.read
	c.read += int64(n)
	if c.read/progressStep != before/progressStep {
		c.progress(c.read)
	}
	return n, err
}

// decode reads a line as far as it has the expected shape, and reports whether it is JSON at all.
func decode(line []byte, into any) bool {
	err := json.Unmarshal(line, into, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	_, damaged := errors.AsType[*jsontext.SyntacticError](err)
	return !damaged
}
