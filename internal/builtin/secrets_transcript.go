package builtin

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// Claude Code adds some text to the conversation through no hook: files that it
// attaches, and the user's own commands. Its transcript tells of them afterwards.

// transcriptRead is the session's record of how far the transcript has been checked.
const transcriptRead = "secrets-read"

// isAddition reports whether a line of the transcript holds a file or a part of one, or a command or its output.
func isAddition(line []byte) bool {
	return bytes.Contains(line, []byte(`"attachment":{"type":"edited_text_file"`)) ||
		bytes.Contains(line, []byte(`"attachment":{"type":"file"`)) ||
		bytes.Contains(line, []byte(`"role":"user","content":"<bash-`))
}

// checkTranscript tells the user of credentials in what the client has added since it last ran.
func checkTranscript(ctx context.Context, j *Job) (reply agent.Reply, err error) {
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
		if where, found := credentialsAdded(j, line); len(found) > 0 {
			reply.Merge(exposed(ctx, j, found, where))
		}
	}
	if read == start {
		return reply, nil
	}
	return reply, j.State().Write(transcriptRead, strconv.AppendInt(nil, read, 10))
}

// credentialsAdded returns what a line adds to the conversation, in words, and the credentials in it.
func credentialsAdded(j *Job, line []byte) (where string, found []secret.Match) {
	if !isAddition(line) {
		return "", nil
	}
	record := jsontree.Of(line)
	if command := record.Get("message", "content").Text(); command != "" {
		return "your own ! command", j.Redactor().Find(strings.ReplaceAll(command, "</bash-", "\n"))
	}
	a := record.Get("attachment")
	text := a.Get("snippet").Text() + a.Get("content", "file", "content").Text()
	path := a.Get("filename").Text()
	return "Claude Code's own note on " + strconv.Quote(path), credentialsAttached(j, path, text)
}
