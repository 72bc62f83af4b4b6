package config

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/pelletier/go-toml/v2"
)

func readSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	var schema jsonschema.Schema
	data, err := os.ReadFile("../../docs/snaphook.schema.json")
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func validate(schema *jsonschema.Resolved, text string) error {
	var doc map[string]any
	if err := toml.Unmarshal([]byte(text), &doc); err != nil {
		return err
	}
	return schema.Validate(doc)
}

func TestSchemaHasTheKeysThatAreRead(t *testing.T) {
	root := readSchema(t).Schema()
	for _, name := range append(keys(""), "") {
		table := root
		if name != "" {
			table = root.Properties[name]
		}
		if table.Items != nil {
			table = table.Items
		}
		same(t, slices.Sorted(maps.Keys(table.Properties)), slices.Sorted(slices.Values(keys(name))))
	}
	for _, enum := range []struct {
		got  []any
		want []string
	}{
		{root.Properties["off"].AnyOf[1].Enum, hookNames()},
		{root.Properties["verdicts"].AdditionalProperties.Enum, verdictNames},
	} {
		if !slices.EqualFunc(enum.got, enum.want, func(a any, b string) bool { return a == b }) {
			t.Errorf("the schema offers %v, not %v", enum.got, enum.want)
		}
	}

	defaults := "[[gate]]\nrun = 'true'\ntimeout = " + string(root.Properties["gate"].Items.Properties["timeout"].Default)
	for key, limit := range root.Properties["checkpoint"].Properties {
		if limit.Default != nil {
			defaults = "checkpoint." + key + " = " + string(limit.Default) + "\n" + defaults
		}
	}
	c := newMachine(t, "", defaults, "").load()
	same(t, []any{kinds(c), c.Checkpoint, c.Gates[0].Timeout}, []any{"", defaultLimits, DefaultGateTimeout})
}

func TestSchemaAndReaderAgree(t *testing.T) {
	schema, m := readSchema(t), newMachine(t, "", "", "")
	for _, text := range []string{
		strings.Replace(everyKey, "db.reset =", `"db.reset" =`, 1), "", "off = 'log'", "off = ['x']", "of = []", "ask_in_bypass = 1",
		"paths.secret = ['!x']", "paths.secret = [1]", "rule = [{}]", "rule = [{command = 'x', tool = 'y'}]",
		"rule = [{command = 'x', verdict = 'off'}]", "exception = [{path = 'x'}]", "exception = [{rule = 'db.reset', path = 'x'}]",
		"gate = [{}]", "gate = [{also = 'x'}]", "gate = [{run = 'x', each = 'y', dir = 'z'}]", "gate = [{run = 'x', timeout = '1h30m'}]",
		"rule = [{path = ['x'], contains = 'y', unless = 'z'}]", "rule = [{path = 'x', prompt = 'y'}]", "rule = [{path = []}]",
		"rule = [{prompt = 'x', verdict = 'note'}]", "rule = [{prompt = 'x', verdict = 'note', message = 'y'}]",
		"rule = [{tool = 'x', unless = 'y'}]", "rule = [{path = 'x', dir = 'y'}]", "rule = [{path = '~/x'}]",
		"rule = [{command = ['x', 'y'], branch = ['a', 'b'], dir = 'c', unless_dir = 'd', lacks = 'e'}]",
		"gate = [{run = 'x', on = 'push'}]", "gate = [{run = 'x', on = ['edit', 'x']}]", "gate = [{run = 'x', on = []}]",
		"context.files = 'x'", "context.run = [1]", "notify.on = 'done'", "notify.on = ['x']", "notify.after = '0s'",
		"gate = [{run = 'x', timeout = '5'}]", "format.x = []", "format.x = ''", "checkpoint.max_file = '5MiB'", "checkpoint.max_file = 5",
	} {
		m.write(text)
		if err, c := validate(schema, text), m.trusted(); (err == nil) != (len(c.Problems) == 0) {
			t.Errorf("%q: the schema says %v, the reader %v", text, err, c.Problems)
		}
	}
}

func TestRecipesLoad(t *testing.T) {
	schema, m := readSchema(t), newMachine(t, "", "", "")
	for _, page := range []string{"configuration.md", "hooks.md", "recipes.md"} {
		data, err := os.ReadFile("../../docs/" + page)
		recipes := regexp.MustCompile("(?s)```toml\r?\n(.*?)```").FindAllStringSubmatch(string(data), -1)
		if len(recipes) == 0 {
			t.Fatalf("%s has no recipes: %v", page, err)
		}
		for _, recipe := range recipes {
			m.write(recipe[1])
			if err, c := validate(schema, recipe[1]), m.trusted(); err != nil || len(c.Problems) > 0 || len(c.Settings)+len(c.Policy.Rules) == 0 {
				t.Errorf("%s\n%v %v", recipe[1], err, c.Problems)
			}
		}
	}
}
