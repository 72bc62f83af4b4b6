package replay

import (
	"cmp"
	"os"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/agent"
	"github.com/snaphook/snaphook/internal/state/transcript"
)

// claudeRecord is a line of Claude Code's that holds a message from the model.
type claudeRecord struct {
	Dir     string    `json:"cwd"`
	Session string    `json:"sessionId"`
	Time    time.Time `json:"timestamp"`
	Message struct {
		Content []struct {
			Type  string         `json:"type"`
			ID    string         `json:"id"`
			Name  string         `json:"name"`
			Input jsontext.Value `json:"input"`
		} `json:"content"`
	} `json:"message"`

	// Older clients put a subagent's lines in its parent's transcript, each within a line of progress.
	Data struct {
		Message *claudeRecord `json:"message"`
	} `json:"data"`
}

// claudeEntries returns the calls in a line, and counts what it cannot read.
func claudeEntries(file string, line []byte, unread *Unread) []entry {
	var record claudeRecord
	if !decode(line, &record) {
		unread.Lines++
		return nil
	}
	var entries []entry
	own := cmp.Or(record.Data.Message, &record)
	for _, block := range own.Message.Content {
		if block.Type != "tool_use" {
			continue
		}
		call, err := agent.ClaudeCall(block.Name, string(block.Input), record.Dir)
		if err != nil {
			unread.Calls++
			continue
		}
		entries = append(entries, entry{
			call: call, input: cmp.Or(call.Command, string(block.Input)),
			id: block.ID, session: record.Session, time: record.Time, stamp: own.Time.UnixNano(), file: file,
		})
	}
	return entries
}

// created reports whether the result of a Write says that the file was new.
func (e entry) created() bool {
	f, err := os.Open(e.file)
	if err != nil {
		return false
	}
	defer f.Close()
	var created bool
	_, _ = transcript.Scan(f, []byte(`"`+e.id+`"`), func(line []byte) { // what cannot be read says nothing
		var record struct {
			Result struct {
				Type string `json:"type"`
			} `json:"toolUseResult"`
		}
		decode(line, &record)
		created = created || record.Result.Type == "create"
	})
	return created
}
