package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

const (
	bom        = "\ufeff"
	whitespace = " \t\r\n"

	// maxContainers keeps the parser, which recurses, within its stack.
	maxContainers = 100_000
)

// document is a JSON file under edit. Removing what was added gives back every
// byte, comments and layout included.
type document struct {
	root    hujson.Value
	bom     bool
	newline string
	indent  string // one level; empty in a file that is all on one line

	// wasEmpty holds, by JSON pointer, the inside of each container that was empty
	// when something was first added to it. Other containers are removed when
	// their last item is.
	wasEmpty map[string]string
}

func parseDocument(data []byte) (*document, error) {
	d := &document{newline: "\n", indent: "  ", wasEmpty: map[string]string{}}
	data, d.bom = bytes.CutPrefix(data, []byte(bom))
	if isBlank(data) {
		data = []byte("{}\n")
	}
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxContainers {
		return nil, fmt.Errorf("line 1: more than %d arrays and objects", maxContainers)
	}
	var err error
	d.root, err = hujson.Parse(data)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if d.root.Value.Kind() != '{' {
		return nil, errors.New("line 1: the file holds no JSON object")
	}
	if bytes.Contains(data, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if members, _ := contents(&d.root); len(members) > 0 {
		d.indent, _ = margin(*members[0].before)
	}
	return d, nil
}

func isBlank(data []byte) bool {
	return len(bytes.Trim(bytes.TrimPrefix(data, []byte(bom)), whitespace)) == 0
}

func (d *document) bytes() []byte {
	if d.bom {
		return append([]byte(bom), d.root.Pack()...)
	}
	return d.root.Pack()
}

// item is an element of an array or a member of an object.
type item struct {
	key    string
	before *hujson.Extra // the space and comments that lead up to it
	value  *hujson.Value
}

// contents returns the items of v, which may be nil or no container, and what
// stands between the last of them and the closing bracket.
func contents(v *hujson.Value) (items []item, tail *hujson.Extra) {
	if v == nil {
		return nil, nil
	}
	switch c := v.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			items = append(items, item{text(&m.Name), &m.Name.BeforeExtra, &m.Value})
		}
		return items, &c.AfterExtra
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{"", &c.Elements[i].BeforeExtra, &c.Elements[i]})
		}
		return items, &c.AfterExtra
	}
	return nil, nil
}

// lookup follows keys from v. Of two members with one key the last counts, as
// it does for the agents.
func lookup(v *hujson.Value, keys ...string) *hujson.Value {
	for _, key := range keys {
		if v == nil {
			break
		}
		object, ok := v.Value.(*hujson.Object)
		v = nil
		for i := 0; ok && i < len(object.Members); i++ {
			if m := &object.Members[i]; spells(&m.Name, key) {
				v = &m.Value
			}
		}
	}
	return v
}

// spells reports whether a member's name is key. Few names need decoding.
func spells(name *hujson.Value, key string) bool {
	literal, _ := name.Value.(hujson.Literal)
	if bytes.IndexByte(literal, '\\') >= 0 {
		return text(name) == key
	}
	return string(bytes.Trim(literal, `"`)) == key
}

// text returns a string's content or another literal's spelling, else "".
func text(v *hujson.Value) string {
	if v == nil {
		return ""
	}
	literal, _ := v.Value.(hujson.Literal)
	if literal.Kind() != '"' {
		return string(literal)
	}
	content, _ := jsontext.AppendUnquote(nil, literal) // it replaces invalid UTF-8
	return string(content)
}

// margin returns the indentation at the end of space, if it holds a line break.
func margin(space hujson.Extra) (string, bool) {
	i := bytes.LastIndexByte(space, '\n')
	if i < 0 {
		return "", false
	}
	line := string(space[i+1:])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))], true
}

func pointer(path []string) string { return "/" + strings.Join(path, "/") }

// add appends value to the array at path, making what is missing on the way.
func (d *document) add(path []string, value any) {
	key := ""
	if lookup(&d.root, path...) == nil {
		value = []any{value}
		for {
			key = path[len(path)-1]
			path = path[:len(path)-1]
			if lookup(&d.root, path...) != nil {
				break
			}
			value = map[string]any{key: value}
		}
	}
	d.put(path, key, value)
}

// put appends value to the container at path, under key if that is an object.
func (d *document) put(path []string, key string, value any) {
	container := lookup(&d.root, path...)
	items, tail := contents(container)
	// Comments before the closing bracket stay with the item that they follow.
	comments := string(bytes.TrimRight(*tail, whitespace))
	indent := strings.Repeat(d.indent, len(path)+1)
	broken := d.indent != "" // into lines
	if len(items) > 0 {
		indent, broken = margin(*items[len(items)-1].before)
		*tail = (*tail)[len(comments):]
	} else {
		d.wasEmpty[pointer(path)] = string(*tail)
		*tail = (*tail)[len(comments):]
		if broken {
			*tail = hujson.Extra(d.newline + strings.Repeat(d.indent, len(path)))
		}
	}
	before := hujson.Extra(comments)
	if broken || endsInLineComment(comments) {
		before = append(before, d.newline+indent...)
	}
	v := hujson.Value{Value: d.format(value, indent, broken)}
	switch c := container.Value.(type) {
	case *hujson.Array:
		v.BeforeExtra = before
		c.Elements = append(c.Elements, v)
	case *hujson.Object:
		if broken {
			v.BeforeExtra = hujson.Extra(" ")
		}
		name := hujson.Value{BeforeExtra: before, Value: hujson.String(key)}
		c.Members = append(c.Members, hujson.ObjectMember{Name: name, Value: v})
	}
}

// format lays value out for a line that starts with indent, or all on one line.
func (d *document) format(value any, indent string, broken bool) hujson.ValueTrimmed {
	options := []json.Options{jsontext.AllowInvalidUTF8(true)}
	if broken {
		options = append(options, jsontext.WithIndent(d.indent), jsontext.WithIndentPrefix(indent))
	}
	data, err := json.Marshal(value, options...)
	if err != nil {
		panic(err) // every value is one of this package's own
	}
	v, err := hujson.Parse(bytes.ReplaceAll(data, []byte("\n"), []byte(d.newline)))
	if err != nil {
		panic(err)
	}
	return v.Value
}

// replace gives an item a new value, unless it means the same already.
func (d *document) replace(it item, value any) {
	indent, broken := margin(*it.before)
	if fresh := d.format(value, indent, broken); canonical(fresh) != canonical(it.value.Value) {
		it.value.Value = fresh
	}
}

func canonical(v hujson.ValueTrimmed) string {
	plain := hujson.Value{Value: v}.Clone()
	plain.Standardize()
	out := jsontext.Value(plain.Pack())
	_ = out.Canonicalize() // what cannot be is unlike any value of ours
	return string(out)
}

// remove takes the i'th item out of container, keeping the comments around it.
func remove(container *hujson.Value, i int) {
	items, tail := contents(container)
	comments := string(*items[i].before) + string(items[i].value.AfterExtra)
	trimmed := strings.TrimRight(comments, whitespace)
	next := tail
	if i+1 < len(items) {
		next = items[i+1].before
	}
	if endsInLineComment(trimmed) && !startsLine(*next) {
		trimmed = comments
	}
	*next = append(hujson.Extra(trimmed), *next...)
	if last := i == len(items)-1; last && i > 0 {
		// Space after a last item would be written as a trailing comma.
		previous := items[i-1].value
		*tail = slices.Concat(previous.AfterExtra, *tail)
		previous.AfterExtra = nil
	}
	switch c := container.Value.(type) {
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	}
}

// endsInLineComment reports whether a line break must follow the comments.
func endsInLineComment(comments string) bool {
	for {
		_, rest, found := strings.Cut(comments, "/")
		if !found {
			return false
		}
		end := "*/"
		if rest[0] == '/' {
			end = "\n"
		}
		_, comments, found = strings.Cut(rest[1:], end)
		if !found {
			return true
		}
	}
}

func startsLine(space hujson.Extra) bool {
	return bytes.HasPrefix(bytes.TrimLeft(space, " \t\r"), []byte("\n"))
}

// prune undoes the making of the container at path, and of those around it, as
// far as they are empty.
func (d *document) prune(path []string) {
	container := lookup(&d.root, path...)
	items, tail := contents(container)
	if tail == nil || len(items) > 0 {
		return
	}
	comments := strings.Trim(string(*tail), whitespace)
	if inside, found := d.wasEmpty[pointer(path)]; found || comments != "" || len(path) == 0 {
		if strings.Trim(inside, whitespace) == comments {
			*tail = hujson.Extra(inside)
		}
		return
	}
	path = path[:len(path)-1]
	parent := lookup(&d.root, path...)
	siblings, _ := contents(parent)
	remove(parent, slices.IndexFunc(siblings, func(it item) bool { return it.value == container }))
	d.prune(path)
}
