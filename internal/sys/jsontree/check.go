package jsontree

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// Kind is a set of JSON types.
type Kind uint8

// The kinds.
const (
	String Kind = 1 << iota
	Number
	Bool
	Array
	Object
	Null
	Any = String | Number | Bool | Array | Object | Null
)

func kindOf(k jsontext.Kind) Kind {
	switch k {
	case '"':
		return String
	case '0':
		return Number
	case 't', 'f':
		return Bool
	case '[':
		return Array
	case '{':
		return Object
	}
	return Null
}

// String names the kinds, as in "a string or an array".
func (k Kind) String() string {
	var names []string
	for i, name := range [...]string{"a string", "a number", "true or false", "an array", "an object", "null"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// Field describes keys of an object that take the same kind of value.
type Field struct {
	Keys     string // between spaces
	Kind     Kind
	Required bool
	// Types lists the values of the object's "type" for which the keys are known.
	// It is empty for all.
	Types string

	OneOf           string // the strings allowed, between spaces
	Positive, Whole bool
	Most            float64 // the largest number allowed, if not zero
	// Quoted lets "5" do for 5, and "true" for true.
	Quoted bool
	// Flaw, if set, says what is wrong with a string, as in "has a space", and what to do.
	Flaw func(text string) (flaw, fix string)

	Fields  []Field // of an object with known keys
	Members *Field  // of an object with any keys
	Each    *Field  // of an array's items
}

// Find returns the field that has key, or nil.
func Find(fields []Field, key string) *Field {
	for i := range fields {
		if plain.Listed(fields[i].Keys, key) {
			return &fields[i]
		}
	}
	return nil
}

// Keys returns every key of fields.
func Keys(fields []Field) []string {
	var keys []string
	for _, f := range fields {
		keys = append(keys, strings.Fields(f.Keys)...)
	}
	return keys
}

// Applies reports whether the object n is of a type that has the field.
func (f *Field) Applies(n *Node) bool {
	return f.Types == "" || plain.Listed(f.Types, n.Get("type").Text())
}

// Mismatch is one way in which a value departs from its field.
type Mismatch struct {
	Line         int
	Problem, Fix string
}

// Check compares the object n with fields. Keys that they do not name may hold anything.
func Check(n *Node, fields []Field) []Mismatch { return checkMembers(n, fields, "") }

// Misfit returns the first way in which n is not an object with these fields.
func Misfit(n *Node, fields []Field) error {
	if !n.Is(Object) {
		return errors.New("it is not an object")
	}
	if found := Check(n, fields); found != nil {
		return fmt.Errorf("%s (%s)", found[0].Problem, found[0].Fix)
	}
	return nil
}

func checkMembers(n *Node, fields []Field, prefix string) (found []Mismatch) {
	if !n.Is(Object) {
		return nil
	}
	for _, m := range n.Items {
		if f := Find(fields, m.Key); f != nil && f.Applies(n) {
			found = append(found, f.check(m, prefix+m.Key)...)
		}
	}
	for _, f := range fields {
		if !f.Required || !f.Applies(n) {
			continue
		}
		for key := range strings.FieldsSeq(f.Keys) {
			if n.Get(key) == nil {
				found = append(found, Mismatch{n.Line, `"` + prefix + key + `" is missing`, "add it, as " + f.wants()})
			}
		}
	}
	return found
}

func (f *Field) check(n *Node, name string) (found []Mismatch) {
	if flaw, fix := f.flawOf(n); flaw != "" {
		return []Mismatch{{n.Line, `"` + name + `" ` + flaw, fix}}
	}
	if f.Fields != nil && n.Is(Object) {
		return checkMembers(n, f.Fields, name+".")
	}
	for i, item := range n.Items {
		switch {
		case n.Is(Array) && f.Each != nil:
			found = append(found, f.Each.check(item, fmt.Sprintf("%s[%d]", name, i))...)
		case n.Is(Object) && f.Members != nil:
			found = append(found, f.Members.check(item, name+"."+item.Key)...)
		}
	}
	return found
}

func (f *Field) flawOf(n *Node) (flaw, fix string) {
	if f.Quoted && n.Is(String) && Of([]byte(n.text)).Is(f.Kind) {
		return "", ""
	}
	switch {
	case !n.Is(f.Kind):
		return "is " + n.Kind.String(), "make it " + f.wants()
	case n.Is(String) && f.OneOf != "" && !plain.Listed(f.OneOf, n.text):
		return fmt.Sprintf("cannot be %.40q", n.text), "make it " + f.wants()
	case n.Is(String) && f.Flaw != nil:
		return f.Flaw(n.text)
	case f.Positive && n.Number() <= 0:
		return "is " + n.text, "make it more than 0, or leave it out"
	case f.Most != 0 && n.Number() > f.Most:
		return "is " + n.text, fmt.Sprint("make it at most ", f.Most)
	case f.Whole && n.Number() != math.Trunc(n.Number()):
		return "is " + n.text, "make it a whole number"
	}
	return "", ""
}

func (f *Field) wants() string {
	if f.OneOf != "" {
		return "one of " + strings.Join(strings.Fields(f.OneOf), ", ")
	}
	return f.Kind.String()
}
