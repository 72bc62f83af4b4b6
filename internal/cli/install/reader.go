package install

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// maxSettings bounds an agent's settings file, which a project may have brought.
const maxSettings = 16 << 20

// reader is the [agent.Reader] for the files on disk.
type reader struct{}

func (reader) Decode(path string, into any) error {
	data, err := state.ReadSmall(path, maxSettings)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case filepath.Ext(path) == ".toml":
		return toml.Unmarshal(plain.Decode(data), into)
	}
	d, err := parseDocument(plain.Decode(data))
	if err != nil {
		return err
	}
	d.root.Standardize()
	return json.Unmarshal(d.root.Pack(), into, jsontree.Lenient())
}

func (reader) Line(path string, keys ...string) int {
	data, _ := state.ReadSmall(path, maxSettings) // what cannot be read has no members
	data = plain.Decode(data)
	d, err := parseDocument(data)
	if err != nil {
		return 0
	}
	if v := lookup(&d.root, keys...); v != nil {
		return lineAt(data, v.StartOffset)
	}
	return 0
}
