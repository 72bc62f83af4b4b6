package builtin

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
)

// Claude Code attaches some files to the conversation by itself, through no
// hook. Its transcript tells of them afterwards.

// transcriptRead is the session's record of how far the transcript has been checked.
const transcriptRead = "secrets-read"

// An attachment is a line of the transcript that holds a file, or a part of one.
type attachment struct {
	Attachment struct {
		Filename string `json:"filename"`
		Snippet  string `json:"snippet"` // the lines that have changed
		Content  struct {
			File struct {
				Content string `json:"content"`
			} `json:"file"`
		} `json:"content"`
	} `json:"attachment"`
}

func attaches(line []byte) bool {
	return bytes.Contains(line, []byte(`"attachment":{"type":"edited_text_file"`)) ||
		bytes.Contains(line, []byte(`"attachment":{"type":"file"`))
}

// checkAttached tells the user of credentials in the files that were attached since it last ran.
func checkAttached(ctx context.Context, j *Job) (reply agent.Reply, err error) {
	if j.Agent != agent.Claude || !j.claim(ctx).First {
		return reply, nil
	}
	f, err := state.Open(j.Transcript, os.O_RDONLY)
	if err != nil {
		return reply, nil //nolint:nilerr // a new session has none yet
	}
	defer f.Close()
	record, _ := j.State().Read(transcriptRead)
	start, _ := strconv.ParseInt(string(record), 10, 64)
	read := start
	if j.Kind == agent.SessionStart && record == nil { // a copy of an earlier session, which has had its notices
		read, _ = f.Seek(0, io.SeekEnd)
	}
	lines := bufio.NewReaderSize(io.NewSectionReader(f, read, 1<<40), 64<<10)
	for ctx.Err() == nil {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break // the rest of the line is still being written
		}
		read += int64(len(line))
		if name, found := credentialsAttached(j.Redactor(), line); len(found) > 0 {
			reply.Merge(exposed(ctx, j, found, "Claude Code's own note on "+strconv.Quote(name)))
		}
	}
	if read == start {
		return reply, nil
	}
	return reply, j.State().Write(transcriptRead, strconv.AppendInt(nil, read, 10))
}

// credentialsAttached returns the file that a line attaches, and the credentials in it.
func credentialsAttached(r *secret.Redactor, line []byte) (name string, found []secret.Match) {
	var record attachment
	if !attaches(line) || json.Unmarshal(line, &record, jsontext.AllowInvalidUTF8(true)) != nil {
		return "", nil
	}
	a := record.Attachment
	return a.Filename, r.Find(a.Snippet + a.Content.File.Content)
}
