package config

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// maxEntries bounds a table or a list, and so the search for a key that is set
// twice and the globs that a stranger can make the guard try.
const maxEntries = 500

const (
	nodesInBlock = 48 // about a page of memory
	usualKeys    = 4  // in a [[table]]
)

// A node is a TOML value with its key and line. The library's decoder would
// drop the lines, stop at the first value of a wrong type, and spend most of
// the handler's time in reflection, so only its parser is used.
type node struct {
	key     string
	line    int
	kind    unstable.Kind // Table and Array also stand for their other spellings
	text    string        // of a scalar
	kids    []*node
	defined bool // false for a table that only a longer key has implied
}

func (n *node) get(key string) *node {
	for _, kid := range n.kids {
		if kid.key == key {
			return kid
		}
	}
	return nil
}

// A fault is why a whole file cannot be used.
type fault struct {
	line      int
	text, fix string
}

// parse reads a TOML document as any editor may have saved it.
func parse(data []byte) (*node, *fault) {
	data = plain.Decode(data)
	if bytes.IndexByte(data, '\r') >= 0 { // most files need no second copy
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	t := &tree{source: string(data), line: 1}
	t.Reset(data)
	root := &node{kind: unstable.Table}
	for table := root; t.fault == nil && t.NextExpression(); {
		switch expr := t.Expression(); expr.Kind {
		case unstable.KeyValue:
			t.assign(table, expr)
		case unstable.Table:
			table = t.define(root, expr)
		default:
			list := t.find(root, expr)
			if list.kind != unstable.Array {
				t.claim(list)
				list.kind = unstable.Array
			}
			table = t.newNode(list.key, unstable.Table)
			table.kids = make([]*node, 0, usualKeys)
			list.kids = append(list.kids, table)
		}
	}
	if err, ok := errors.AsType[*unstable.ParserError](t.Error()); ok {
		return nil, t.explain(err)
	}
	return root, t.fault
}

// A tree builds nodes from the parser's expressions.
type tree struct {
	unstable.Parser
	source string // the parser's data
	spare  []node
	offset uint32 // of the last key or string seen
	line   int    // that holds offset
	fault  *fault
}

// newNode takes nodes from blocks, as allocating each is the greater part of parsing.
func (t *tree) newNode(key string, kind unstable.Kind) *node {
	if len(t.spare) == 0 {
		t.spare = make([]node, nodesInBlock)
	}
	n := &t.spare[0]
	t.spare = t.spare[1:]
	*n = node{key: key, line: t.line, kind: kind}
	return n
}

// text returns a key or a scalar, as a part of the source if it stands there as it is.
func (t *tree) text(n *unstable.Node) string {
	written := t.source[n.Raw.Offset:][:n.Raw.Length]
	if n.Kind == unstable.String {
		written = written[1 : len(written)-1]
	}
	if written == string(n.Data) {
		return written
	}
	return string(n.Data)
}

func (t *tree) advance(to uint32) {
	if to > t.offset {
		t.line += bytes.Count(t.Data()[t.offset:to], []byte("\n"))
		t.offset = to
	}
}

func (t *tree) fail(text, fix string) {
	if t.fault == nil {
		t.fault = &fault{t.line, text, fix}
	}
}

// find follows the dotted key of expr down from n, making tables on the way.
func (t *tree) find(n *node, expr *unstable.Node) *node {
	for keys, depth := expr.Key(), 0; keys.Next() && t.fault == nil; depth++ {
		t.advance(keys.Node().Raw.Offset)
		if depth == maxEntries {
			t.fail(fmt.Sprintf("a key has over %d entries", maxEntries), "Remove it.")
		}
		if n.kind == unstable.Array && len(n.kids) > 0 {
			n = n.kids[len(n.kids)-1]
		}
		if n.kind != unstable.Table {
			t.claim(n)
		}
		key := t.text(keys.Node())
		kid := n.get(key)
		if kid == nil {
			kid = t.newNode(key, unstable.Table)
			t.adopt(n, kid)
		}
		n = kid
	}
	return n
}

func (t *tree) adopt(n, kid *node) {
	if n.kids = append(n.kids, kid); len(n.kids) > maxEntries {
		t.fail(fmt.Sprintf("a table or list has over %d entries", maxEntries), "Remove some.")
	}
}

func (t *tree) claim(n *node) {
	if n.defined || n.kind != unstable.Table {
		t.fail(fmt.Sprintf("%s is already set on line %d", quote(n.key), n.line), "Merge the two.")
	}
	n.defined = true
}

func (t *tree) define(table *node, expr *unstable.Node) *node {
	n := t.find(table, expr)
	t.claim(n)
	return n
}

func (t *tree) assign(table *node, expr *unstable.Node) {
	n := t.define(table, expr)
	if len(n.kids) > 0 {
		t.claim(n)
	}
	t.fill(n, expr.Value())
}

func (t *tree) fill(n *node, value *unstable.Node) {
	n.kind = value.Kind
	n.text = t.text(value)
	if n.kind == unstable.InlineTable {
		n.kind = unstable.Table
	}
	for kids := value.Children(); kids.Next() && t.fault == nil; {
		if n.kind == unstable.Table {
			t.assign(n, kids.Node())
			continue
		}
		t.advance(kids.Node().Raw.Offset)
		kid := t.newNode(n.key, unstable.Invalid)
		t.adopt(n, kid)
		t.fill(kid, kids.Node())
	}
}

// explain names the usual causes of a syntax error.
func (t *tree) explain(err *unstable.ParserError) *fault {
	data := string(t.Data())
	at := len(strings.TrimRight(data, "\n"))
	if len(err.Highlight) > 0 {
		at = int(t.Range(err.Highlight).Offset)
	}
	line, _, _ := strings.Cut(data[strings.LastIndexByte(data[:at], '\n')+1:], "\n")
	f := &fault{1 + strings.Count(data[:at], "\n"), "not valid TOML: " + oneLine(err.Message), "Correct that line."}
	switch {
	case strings.HasPrefix(line, "<<<<<<<"):
		f.text, f.fix = "a merge conflict", "Resolve it."
	case strings.HasPrefix(line, "```"):
		f.fix = "Remove the Markdown fence around the text."
	case strings.Contains(line, "\r"):
		f.fix = "Save the file with LF or CRLF line ends."
	case strings.ToValidUTF8(line, "") != line, strings.Contains(line, "\x00"):
		f.fix = "Save the file as UTF-8."
	case strings.ContainsAny(line, "“”‘’\u00a0"):
		f.fix = "Retype the line with straight quotes and plain spaces."
	case strings.HasPrefix(line, "*"):
		f.fix = `Put the glob in quotes: "*.go" = "gofmt -w".`
	case strings.Contains(line, `\`):
		f.fix = "Put text that holds a backslash in 'single quotes'."
	}
	return f
}
