package detect

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"
)

// This file reads manifests into maps and lists, and finds things in them.

// readJSON fills in as much of v as a text has, which may hold comments.
func readJSON(text string, v any) {
	if standard, err := hujson.Standardize([]byte(text)); err == nil {
		_ = json.Unmarshal(standard, v, jsontext.AllowDuplicateNames(true)) // a value of another type is passed over
	}
}

// readYAML reads JSON too. It returns nil for what is neither.
func readYAML(text string) map[string]any {
	var doc map[string]any
	if yaml.Unmarshal([]byte(text), &doc) != nil {
		return nil
	}
	return doc
}

// checkSyntax says what is wrong with a JSON, TOML or YAML file.
func checkSyntax(name, text string) (err error) {
	var value any
	switch path.Ext(name) {
	case ".json":
		_, err = hujson.Parse([]byte(text))
	case ".toml":
		err = toml.Unmarshal([]byte(text), &value)
	case ".yaml", ".yml":
		err = yaml.Unmarshal([]byte(text), &value)
	}
	return err
}

// texts returns the strings among values, and in their lists.
func texts(values ...any) (all []string) {
	for _, value := range values {
		switch v := value.(type) {
		case string:
			all = append(all, v)
		case []any:
			all = append(all, texts(v...)...)
		}
	}
	return all
}

func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// members returns the values of a table, in the order of their keys.
func members(value any) (all []any) {
	table, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(table)) {
		all = append(all, table[key])
	}
	return all
}

// leaves returns the strings at any depth of a value.
func leaves(value any) (all []string) {
	switch v := value.(type) {
	case map[string]any:
		return leaves(members(v))
	case []any:
		for _, item := range v {
			all = append(all, leaves(item)...)
		}
	case string:
		all = []string{v}
	}
	return all
}

// lazyRegexp compiles on first use, so that the other commands do not pay for it as they start.
func lazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
