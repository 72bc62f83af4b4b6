// Package jsontree reads JSON as JavaScript does, into values that know their
// line. Call [Parse], walk the tree with [Node.Get], and compare it with a table
// of fields through [Check].
package jsontree

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient returns the options under which JSON reads as it does in JavaScript:
// the last of two equal names counts, and invalid UTF-8 is replaced.
func Lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Encode returns v as JSON with sorted keys. It is for values that always encode.
func Encode(v any) []byte {
	data, _ := json.Marshal(v, Lenient(), json.Deterministic(true))
	return data
}

// Node is a JSON value. A nil Node is an absent one, and its methods work.
type Node struct {
	Kind  Kind
	Line  int
	Key   string // its name in the enclosing object
	Items []*Node
	// Shadowed holds an object's members that a later one of the same name replaced.
	Shadowed []*Node

	text string
	raw  []byte
}

// Get follows keys from n, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i := slices.IndexFunc(n.All(), func(m *Node) bool { return m.Key == key })
		if i < 0 {
			return nil
		}
		n = n.Items[i]
	}
	return n
}

// Is reports whether n is of one of the kinds.
func (n *Node) Is(kinds Kind) bool { return n != nil && n.Kind&kinds != 0 }

// All returns the items of an array or the members of an object.
func (n *Node) All() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Text returns a string's content or another scalar's spelling.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Raw returns the value as it was written.
func (n *Node) Raw() []byte {
	if n == nil {
		return nil
	}
	return n.raw
}

// True reports whether n is the boolean true.
func (n *Node) True() bool { return n.Is(Bool) && n.text == "true" }

// Number returns n's value, or zero if it is no number.
func (n *Node) Number() float64 {
	f, _ := strconv.ParseFloat(n.Text(), 64)
	return f
}

// Strings returns the strings in an array, and nil only if there is no array.
func (n *Node) Strings() []string {
	if !n.Is(Array) {
		return nil
	}
	list := []string{}
	for _, item := range n.Items {
		if item.Is(String) {
			list = append(list, item.text)
		}
	}
	return list
}

// StringMap returns the text of each member, and nil only if there is no object.
func (n *Node) StringMap() map[string]string {
	if !n.Is(Object) {
		return nil
	}
	m := make(map[string]string, len(n.Items))
	for _, item := range n.Items {
		m[item.Key] = item.text
	}
	return m
}

// SyntaxError says where text stops being JSON.
type SyntaxError struct {
	Line, Offset int
	Err          error
}

func (e *SyntaxError) Error() string { return e.Err.Error() }
func (e *SyntaxError) Unwrap() error { return e.Err }

// Parse reads exactly one value. Any error is a [*SyntaxError].
func Parse(data []byte) (*Node, error) {
	r := reader{dec: jsontext.NewDecoder(bytes.NewBuffer(data), Lenient()), data: data, line: 1}
	root, err := r.value()
	if err == nil {
		err = r.end()
	}
	if err == nil {
		return root, nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		r.advance(syntax.ByteOffset)
		err = syntax.Err
	}
	return nil, &SyntaxError{r.line, r.offset, err}
}

// Of is [Parse] where text that is not JSON counts as absent.
func Of(data []byte) *Node {
	if len(data) == 0 {
		return nil
	}
	root, _ := Parse(data)
	return root
}

// reader builds nodes, counting lines as it goes.
type reader struct {
	dec    *jsontext.Decoder
	data   []byte
	offset int // up to which line is right
	line   int
}

func (r *reader) end() error {
	_, err := r.token()
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err == nil:
		return errors.New("text after the closing brace")
	}
	return err
}

func (r *reader) advance(offset int64) {
	if to := min(int(offset), len(r.data)); to > r.offset {
		r.line += bytes.Count(r.data[r.offset:to], []byte("\n"))
		r.offset = to
	}
}

func (r *reader) token() (jsontext.Token, error) {
	tok, err := r.dec.ReadToken()
	r.advance(r.dec.InputOffset())
	return tok, err
}

func (r *reader) value() (*Node, error) {
	start := r.offset
	tok, err := r.token()
	if err != nil {
		return nil, err
	}
	n := &Node{Kind: kindOf(tok.Kind()), Line: r.line}
	switch n.Kind {
	case Object:
		err = r.members(n)
	case Array:
		err = r.items(n)
	default:
		n.text = tok.String()
	}
	n.raw = slices.Clip(bytes.TrimLeft(r.data[start:r.offset], ",: \t\r\n"))
	return n, err
}

func (r *reader) items(n *Node) error {
	for r.dec.PeekKind() != ']' {
		item, err := r.value()
		if err != nil {
			return err
		}
		n.Items = append(n.Items, item)
	}
	_, err := r.token()
	return err
}

func (r *reader) members(n *Node) error {
	index := map[string]int{}
	for r.dec.PeekKind() != '}' {
		tok, err := r.token()
		if err != nil {
			return err
		}
		key := tok.String()
		line := r.line
		m, err := r.value()
		if err != nil {
			return err
		}
		m.Key = key
		m.Line = line
		if i, ok := index[key]; ok {
			n.Shadowed = append(n.Shadowed, n.Items[i])
			n.Items[i] = m
		} else {
			index[key] = len(n.Items)
			n.Items = append(n.Items, m)
		}
	}
	_, err := r.token()
	return err
}
