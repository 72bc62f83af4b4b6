package hooktest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/internal/state"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// DefaultFile is where a project keeps its tests.
const DefaultFile = ".claude/hooks.test.toml"

// Case is one [[test]] of a file.
type Case struct {
	Name string `toml:"name"`
	From string `toml:"from"` // a file that holds the event, relative to the test file
	Sample
	Fixture
	Expectation
	// MayFail lets the test pass although a hook crashes or times out.
	MayFail bool `toml:"may_fail"`

	line int
	base []byte // the text of From
}

// Expectation is what must be true of an outcome. Texts must be contained in
// what they are compared with, and tables must be a part of theirs.
type Expectation struct {
	Decision      hook.Decision  `toml:"decision"`
	Reason        string         `toml:"reason"`
	ModelSees     string         `toml:"model_sees"`
	UserSees      string         `toml:"user_sees"`
	Halt          *bool          `toml:"halt"`
	Ran           *[]string      `toml:"ran"` // exactly these hooks run
	UpdatedInput  map[string]any `toml:"updated_input"`
	UpdatedOutput map[string]any `toml:"updated_output"`
}

func (x Expectation) isEmpty() bool {
	texts := string(x.Decision) + x.Reason + x.ModelSees + x.UserSees
	tables := len(x.UpdatedInput) + len(x.UpdatedOutput)
	return len(texts)+tables == 0 && x.Halt == nil && x.Ran == nil
}

// Load reads a file of tests, whose events happen in dir.
func Load(path, dir string) ([]Case, error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // also inside a command of several lines
	var file struct {
		Cases []Case `toml:"test"`
	}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file); err != nil {
		return nil, explain(path, err)
	}
	if len(file.Cases) == 0 {
		return nil, fmt.Errorf("%s holds no tests; start each with a [[test]] line", path)
	}
	lines := headerLines(data)
	for i := range file.Cases {
		c := &file.Cases[i]
		c.line = 1
		if i < len(lines) {
			c.line = lines[i]
		}
		if err := c.prepare(filepath.Dir(path), dir); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, c.line, err)
		}
	}
	return file.Cases, nil
}

// readText returns a file as UTF-8 with no byte-order mark.
func readText(path string) ([]byte, error) {
	data, err := state.ReadFile(path)
	return plain.Decode(data), err
}

func (c *Case) prepare(fileDir, dir string) (err error) {
	x := c.Expectation
	if x.isEmpty() {
		return errors.New(`the test expects nothing, so it cannot fail; add a line such as decision = "deny"`)
	}
	if !slices.Contains([]hook.Decision{"", hook.None, hook.Allow, hook.Ask, hook.Defer, hook.Deny, hook.Block},
		x.Decision) {
		return fmt.Errorf("there is no decision %q; use none, allow, ask, defer, deny or block", x.Decision)
	}
	if err := c.validate(dir); err != nil {
		return err
	}
	if from := c.From; from != "" {
		if !filepath.IsAbs(from) {
			from = filepath.Join(fileDir, from)
		}
		c.base, err = readText(from)
		if err != nil {
			return fmt.Errorf("%w; give a file that holds an event, relative to this one", err)
		}
	}
	event, err := c.Build(dir, c.base)
	if err != nil {
		return err
	}
	switch rules, _ := event.Name.Rules(); {
	case x.Decision == hook.Block && rules.Has(hook.Gate):
		return errors.New(`a tool call is denied, not blocked; write decision = "deny"`)
	case x.Decision == hook.Deny && !rules.Has(hook.Gate):
		return fmt.Errorf(`%s is blocked, not denied; write decision = "block"`, rules.Event)
	}
	c.Name = cmp.Or(c.Name, Title(event))
	return nil
}

// Title sums an event up in one line.
func Title(e *hook.Event) string {
	rules, _ := e.Name.Rules()
	words := []string{string(e.Name), e.Field(rules.MatcherField),
		cmp.Or(e.Input("command"), e.Input("file_path"), e.Prompt)}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}

// headerLines returns the line of each [[test]].
func headerLines(data []byte) (lines []int) {
	var p unstable.Parser
	p.Reset(data)
	line := 1
	counted := 0
	for p.NextExpression() {
		if e := p.Expression(); e.Kind == unstable.ArrayTable {
			if key := e.Key(); key.Next() && key.IsLast() {
				offset := int(key.Node().Raw.Offset)
				line += bytes.Count(data[counted:offset], []byte("\n"))
				counted = offset
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func explain(path string, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := &strict.Errors[0]
		line, _ := first.Position()
		key := first.Key()[len(first.Key())-1]
		if slices.Contains(first.Key()[:len(first.Key())-1], "git") {
			return fmt.Errorf("%s:%d: git has no key %q; it takes branch, committed and staged", path, line, key)
		}
		known := []string{"test"}
		for _, f := range reflect.VisibleFields(reflect.TypeFor[Case]()) {
			if name := f.Tag.Get("toml"); name != "" {
				known = append(known, name)
			}
		}
		if meant := plain.Nearest(key, known); meant != "" && meant != key {
			return fmt.Errorf("%s:%d: there is no key %q; write %q", path, line, key, meant)
		}
		return fmt.Errorf("%s:%d: there is no key %q here; a [[test]] takes %s", path, line, key,
			strings.Join(known[1:], ", "))
	}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		path = fmt.Sprintf("%s:%d", path, line)
		if strings.Contains(err.Error(), "cannot decode") { // the rest names Go's types
			return fmt.Errorf("%s: %s", path, wrongType(decode.Key()))
		}
	}
	return fmt.Errorf("%s: %s; correct the TOML, and save it as UTF-8", path, strings.TrimPrefix(err.Error(), "toml: "))
}

// wrongType says what the value of a key should be like.
func wrongType(key toml.Key) string {
	for _, name := range slices.Backward(key) {
		switch name {
		case "files", "committed", "staged":
			return name + ` takes a text for each path, with the path in quotes, as in { "a.py" = "x = 1" }`
		case "git":
			return `git takes a table, as in { branch = "main" }`
		case "copy", "ran":
			return name + ` takes a list, as in ["a", "b"]`
		}
	}
	return "this value has the wrong type; put a text in quotes, and write true and false without"
}
