package agent

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Output is a tool's result, in the agent's own shape.
type Output struct{ json value }

// Rewrite returns the output with edit applied to each string of at least least
// bytes, and all else as it was. If nothing changed it returns the zero Output.
func (o Output) Rewrite(least int, edit func(string) string) Output {
	var out []byte
	done := 0
	for l := range o.json.leaves() {
		if len(l.value) < least {
			continue
		}
		before := l.value.text()
		if after := edit(before); after != before {
			out = append(out, o.json[done:l.end-len(l.value)]...)
			out, _ = jsontext.AppendQuote(out, after) // invalid UTF-8 is replaced
			done = l.end
		}
	}
	if out == nil {
		return Output{}
	}
	return Output{value(out) + o.json[done:]}
}

// Text returns the output as plain text.
func (o Output) Text() string {
	texts := o.json.texts("text") // the blocks of an MCP result
	if texts == nil {
		texts = o.json.texts("")
	}
	return strings.Join(texts, "\n")
}
