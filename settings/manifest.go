package settings

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

const (
	paths         = jsontree.String | jsontree.Array
	pathsOrInline = paths | jsontree.Object
)

// manifestFields are the keys of plugin.json whose wrong value makes the client
// reject the whole plugin. It forgives those that only describe, such as "author".
var manifestFields = []jsontree.Field{
	{Keys: "name", Kind: jsontree.String, Required: true, Flaw: nameFlaw},
	{Keys: "version", Kind: jsontree.String},
	{Keys: "defaultEnabled", Kind: jsontree.Bool},
	{Keys: "settings", Kind: jsontree.Object},
	{Keys: "monitors", Kind: paths},
	{Keys: "dependencies", Kind: jsontree.Array, Each: &jsontree.Field{Kind: jsontree.String | jsontree.Object}},
	{Keys: "agents", Kind: paths, Flaw: markdownFlaw, Each: &jsontree.Field{Kind: jsontree.String, Flaw: markdownFlaw}},
	{Keys: "skills", Kind: paths, Flaw: folderFlaw, Each: &jsontree.Field{Kind: jsontree.String, Flaw: folderFlaw}},
	{Keys: "outputStyles", Kind: paths, Flaw: pathFlaw, Each: &aPath},
	{Keys: "commands", Kind: pathsOrInline, Flaw: pathFlaw, Each: &aPath,
		Members: &jsontree.Field{Kind: jsontree.Object}},
	{Keys: "hooks", Kind: pathsOrInline, Flaw: jsonFlaw, Each: &jsonOrInline},
	{Keys: "mcpServers", Kind: pathsOrInline, Flaw: serversFlaw, Members: &jsontree.Field{Kind: jsontree.Object},
		Each: &jsontree.Field{Kind: jsontree.String | jsontree.Object, Flaw: serversFlaw}},
	{Keys: "lspServers", Kind: pathsOrInline, Flaw: jsonFlaw, Each: &jsonOrInline, Members: &jsontree.Field{
		Kind: jsontree.Object, Fields: []jsontree.Field{{Keys: "command", Kind: jsontree.String, Required: true}},
	}},
	{Keys: "userConfig", Kind: jsontree.Object, Members: &jsontree.Field{
		Kind: jsontree.Object, Fields: []jsontree.Field{{Keys: "type title description", Kind: jsontree.String,
			Required: true}},
	}},
}

var (
	aPath        = jsontree.Field{Kind: jsontree.String, Flaw: pathFlaw}
	jsonOrInline = jsontree.Field{Kind: jsontree.String | jsontree.Object, Flaw: jsonFlaw}
	// hookFileFields are those of a plugin's hooks.json, beside "hooks".
	hookFileFields = []jsontree.Field{{Keys: "description", Kind: jsontree.String}}
)

// readManifest returns a plugin's manifest, which is optional, and notes in f
// why the client would reject it.
func (f *File) readManifest() *jsontree.Node {
	data, err := state.ReadFile(f.Path)
	if err != nil {
		return nil
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}")
	}
	manifest := f.readTree(data)
	f.lose(WholeFile, jsontree.Check(manifest, manifestFields)...)
	for i, p := range f.Problems {
		if p.Loses == WholeFile {
			f.Problems[i].Loses = WholePlugin
		}
	}
	return manifest
}

func nameFlaw(name string) (flaw, fix string) {
	if name == "" || strings.ContainsAny(name, " \t/@:") {
		return fmt.Sprintf("cannot be %q", name), `use letters, digits and hyphens, as in "my-plugin"`
	}
	return "", ""
}

func pathFlaw(path string) (flaw, fix string) {
	if !strings.HasPrefix(path, "./") {
		return `must start with "./"`, "give a path within the plugin"
	}
	return "", ""
}

func folderFlaw(path string) (flaw, fix string) {
	if path == "." {
		return "", ""
	}
	return pathFlaw(path)
}

func markdownFlaw(path string) (flaw, fix string) { return fileFlaw(path, ".md") }
func jsonFlaw(path string) (flaw, fix string)     { return fileFlaw(path, ".json") }

func serversFlaw(path string) (flaw, fix string) {
	if strings.HasSuffix(path, ".mcpb") || strings.HasSuffix(path, ".dxt") { // a bundle, perhaps by its URL
		return "", ""
	}
	return jsonFlaw(path)
}

func fileFlaw(path, extension string) (flaw, fix string) {
	if !strings.HasSuffix(path, extension) {
		return "must end in " + extension, "name each file, or leave the key out to use the usual folder"
	}
	return pathFlaw(path)
}
