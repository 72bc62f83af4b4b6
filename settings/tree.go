package settings

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/hook"
)

// node is a JSON value that knows its line.
type node struct {
	kind  jsontext.Kind // '{', '[', '"', '0', 't' for either boolean, or 'n'
	line  int
	key   string // its name in the enclosing object
	text  string // a scalar's value
	raw   []byte // an object's source
	items []*node
}

// get returns the member named key, or nil. It may be called on nil.
func (n *node) get(key string) *node {
	for _, m := range n.all() {
		if m.key == key {
			return m
		}
	}
	return nil
}

func (n *node) is(kind jsontext.Kind) bool { return n != nil && n.kind == kind }

func (n *node) all() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

func (n *node) str() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) on() bool { return n.is('t') && n.text == "true" }

func (n *node) number() float64 {
	f, _ := strconv.ParseFloat(n.str(), 64) // absent reads as zero
	return f
}

// strings returns the strings in an array, and nil only if there is no array.
func (n *node) strings() []string {
	if !n.is('[') {
		return nil
	}
	list := []string{}
	for _, item := range n.items {
		if item.is('"') {
			list = append(list, item.text)
		}
	}
	return list
}

func (n *node) stringMap() map[string]string {
	if !n.is('{') {
		return nil
	}
	m := make(map[string]string, len(n.items))
	for _, item := range n.items {
		m[item.key] = item.text
	}
	return m
}

// treeReader builds nodes, counting lines as it goes.
type treeReader struct {
	dec     *jsontext.Decoder
	data    []byte
	counted int // the offset up to which line is right
	line    int
	// shadowed holds the members that a later one of the same name replaced.
	shadowed []*node
}

var errTrailingText = errors.New("text after the closing brace")

// read parses data as JavaScript's JSON.parse does. After an error, r.line is its line.
func (r *treeReader) read(data []byte) (*node, error) {
	r.data, r.line = data, 1
	r.dec = jsontext.NewDecoder(bytes.NewBuffer(data), hook.Lenient())
	root, err := r.value()
	if err == nil {
		if _, err = r.token(); errors.Is(err, io.EOF) {
			return root, nil
		} else if err == nil {
			err = errTrailingText
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		r.advance(syntax.ByteOffset)
		err = syntax.Err
	}
	return nil, err
}

func (r *treeReader) advance(offset int64) {
	if to := min(int(offset), len(r.data)); to > r.counted {
		r.line += bytes.Count(r.data[r.counted:to], []byte("\n"))
		r.counted = to
	}
}

func (r *treeReader) token() (jsontext.Token, error) {
	tok, err := r.dec.ReadToken()
	r.advance(r.dec.InputOffset())
	return tok, err
}

func (r *treeReader) value() (*node, error) {
	tok, err := r.token()
	if err != nil {
		return nil, err
	}
	n := &node{kind: tok.Kind(), line: r.line}
	switch n.kind {
	case '{':
		return n, r.members(n)
	case '[':
		for r.dec.PeekKind() != ']' {
			item, err := r.value()
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
		_, err = r.token()
		return n, err
	case 'f':
		n.kind = 't'
	}
	n.text = tok.String()
	return n, nil
}

func (r *treeReader) members(n *node) error {
	start, index := r.counted-1, map[string]int{}
	for r.dec.PeekKind() != '}' {
		tok, err := r.token()
		if err != nil {
			return err
		}
		key, line := tok.String(), r.line
		m, err := r.value()
		if err != nil {
			return err
		}
		m.key, m.line = key, line
		if i, ok := index[key]; ok {
			r.shadowed = append(r.shadowed, n.items[i])
			n.items[i] = m
		} else {
			index[key] = len(n.items)
			n.items = append(n.items, m)
		}
	}
	_, err := r.token()
	n.raw = slices.Clip(r.data[start:r.counted])
	return err
}
