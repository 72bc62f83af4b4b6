package journal

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/secret"
	"github.com/snaphook/snaphook/internal/state"
)

// The log's bounds.
const (
	fileSize = 4 << 20             // the current file is set aside at this size,
	fileAge  = 7 * 24 * time.Hour  // or this age,
	keptSize = 17 << 20            // and those set aside are kept up to this size
	keptAge  = 90 * 24 * time.Hour // and this age
)

// Files that were set aside are named by the time, so all sort in order of writing.
const (
	currentName = "current.jsonl"
	timeInName  = "20060102T150405.000000Z"
)

// Dir returns the folder that holds the log.
func Dir() (string, error) { return state.Path("log") }

// Append redacts entries and adds them to the log. It takes no lock: a single
// write to a file opened for appending is never mixed with another's.
func Append(ctx context.Context, r *secret.Redactor, entries ...Entry) error {
	dir, err := Dir()
	if err != nil {
		return err
	}
	lines := make([]byte, 0, 1024)
	for _, e := range entries {
		e.redact(r)
		lines = e.appendLine(lines)
	}
	f, err := state.Open(filepath.Join(dir, currentName), os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err != nil {
		return err
	}
	n, err := f.Write(lines)
	end, seekErr := f.Seek(0, io.SeekCurrent)
	if err != nil && seekErr == nil && n > 0 {
		// The disk is full. Half a line would spoil the next.
		if info, err := f.Stat(); err == nil && info.Size() == end {
			_ = f.Truncate(end - int64(n))
		}
	}
	if err := errors.Join(err, f.Close()); err != nil || end < fileSize {
		return err
	}
	return Tidy(ctx)
}

// Tidy sets the current file aside if it is large or old, and removes what is
// past the log's bounds. Lines are never moved, so a reader loses none.
func Tidy(ctx context.Context) error {
	dir, err := Dir()
	if err != nil {
		return err
	}
	lock, err := state.Lock(ctx, dir+".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	if current := filepath.Join(dir, currentName); due(current) {
		// Windows refuses while another process has it open; the next line tries again.
		_ = os.Rename(current, filepath.Join(dir, time.Now().UTC().Format(timeInName)+".jsonl"))
	}
	return state.Prune(dir, state.Limits{Age: keptAge, Bytes: keptSize})
}

// due reports whether the file is full, or its first line old.
func due(path string) bool {
	f, err := state.Open(path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() >= fileSize {
		return err == nil
	}
	var first struct {
		Time time.Time `json:"time"`
	}
	return json.UnmarshalDecode(jsontext.NewDecoder(f), &first) == nil && time.Since(first.Time) > fileAge
}

// appendLine encodes the entry by hand, since the first use of reflection would
// cost every command more than the rest of its logging.
func (e *Entry) appendLine(b []byte) []byte {
	b = strconv.AppendInt(append(b, lineStart...), Version, 10)
	b = e.Time.UTC().AppendFormat(append(b, `,"time":"`...), `2006-01-02T15:04:05.000Z"`)
	for _, field := range [...]struct{ name, text string }{
		{"id", e.ID},
		{"agent", e.Agent},
		{"session", e.Session},
		{"subagent", e.Subagent},
		{"project", e.Project},
		{"dir", e.Dir},
		{"hook", e.Hook},
		{"verdict", string(e.Verdict)},
		{"tool", e.Tool},
		{"command", e.Command},
		{"message", e.Message},
	} {
		if field.text != "" {
			// The only possible error is invalid UTF-8, which has been replaced.
			b, _ = jsontext.AppendQuote(appendName(b, field.name), field.text[:min(len(field.text), 2*maxText)])
		}
	}
	b = appendList(b, "paths", e.Paths)
	b = appendList(b, "details", e.Details)
	b = appendList(b, "findings", e.Findings)
	return append(b, "}\n"...)
}

func appendName(b []byte, name string) []byte {
	return append(append(append(b, `,"`...), name...), `":`...)
}

func appendList[T any](b []byte, name string, list []T) []byte {
	if len(list) == 0 {
		return b
	}
	data, err := json.Marshal(list, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return b
	}
	return append(appendName(b, name), data...)
}
