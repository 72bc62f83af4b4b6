package transcript

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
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
			record := jsontree.Of(lines.Bytes())
			dir = cmp.Or(dir, record.Get("cwd").Text())
			prompt = promptIn(record)
		}
		return nil
	})
	return prompt, dir
}

// promptIn returns what a person typed, if a record holds that.
func promptIn(record *jsontree.Node) string {
	content := record.Get("message", "content")
	if blocks := content.All(); len(blocks) > 0 {
		content = blocks[len(blocks)-1].Get("text")
	}
	// The client's own messages, such as a slash command's, are in tags.
	if record.Get("type").Text() != "user" || record.Get("isMeta").True() || strings.HasPrefix(content.Text(), "<") {
		return ""
	}
	return content.Text()
}
