package transcript

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/internal/state"
)

// Restore puts the transcript back where its agent looks for it, and reports
// whether it had to. A different file in its place is backed up first.
func (b Backup) Restore(ctx context.Context) (bool, error) {
	if f, _, err := openRegular(b.Path); err == nil {
		whole := b.begins(f)
		if err := f.Close(); whole || err != nil {
			return false, err
		}
	}
	draft, err := state.Create(filepath.Dir(b.Path))
	if err != nil {
		return false, err
	}
	defer draft.Discard()
	err = b.read(func(zip *gzip.Reader) error {
		id, err := b.sum(io.TeeReader(zip, draft))
		if err == nil && id != b.ID {
			return errors.New("it is damaged")
		}
		return err
	})
	if err != nil {
		return false, err
	}
	if err := Save(ctx, b.Session, b.Project, b.Path); err != nil {
		return false, err
	}
	return true, draft.Commit(b.Path)
}

// Opening returns the first prompt of a Claude Code transcript and the folder
// in which the session began. Either is empty if it is not near the start.
func (b Backup) Opening() (prompt, dir string) {
	_ = b.read(func(zip *gzip.Reader) error { // a damaged copy has no opening
		lines := bufio.NewScanner(io.LimitReader(zip, chunkSize))
		lines.Buffer(nil, chunkSize)
		for prompt == "" && lines.Scan() {
			var record struct {
				Type    string `json:"type"`
				Meta    bool   `json:"isMeta"`
				Dir     string `json:"cwd"`
				Message struct {
					Content content `json:"content"`
				} `json:"message"`
			}
			if json.Unmarshal(lines.Bytes(), &record) != nil {
				continue
			}
			if dir == "" {
				dir = record.Dir
			}
			// The client's own messages, such as a slash command's, are in tags.
			if text := string(record.Message.Content); record.Type == "user" && !record.Meta && !strings.HasPrefix(text, "<") {
				prompt = text
			}
		}
		return nil
	})
	return prompt, dir
}

// content is a message's text, given as a string or as a list of blocks.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var blocks []struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(data, &blocks) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	if len(blocks) > 0 {
		*c = content(blocks[len(blocks)-1].Text)
	}
	return nil
}
