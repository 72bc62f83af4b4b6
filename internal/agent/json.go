package agent

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// A payload is not unmarshalled into structs. Reflection's first use costs more
// than all the rest of an ordinary event, and a large string would be copied
// whether or not a hook wants it. It is cut into members in one pass instead.

// value is valid JSON text within the payload, or "" if absent.
type value string

type member struct {
	name  string
	value value
	inner object // the members of a tool's input, read in the same pass
}

type object []member

// maxValues bounds the members of an object and the strings in an MCP call.
const maxValues = 100_000

// ErrTooLarge is the error for an event that passes a limit.
var ErrTooLarge = errors.New("the event is too large")

// scanner reads JSON text in place, taking what JavaScript would.
type scanner struct {
	*jsontext.Decoder
	text string
}

func scan(text string) scanner {
	// A decoder neither copies nor changes what a bytes.Buffer holds.
	buf := bytes.NewBuffer(unsafe.Slice(unsafe.StringData(text), len(text)))
	decoder := jsontext.NewDecoder(buf, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return scanner{decoder, text}
}

func (s scanner) value() (value, error) {
	raw, err := s.ReadValue()
	end := int(s.InputOffset())
	return value(s.text[end-len(raw) : end]), err
}

// object reads an object. After an error it returns the members so far.
func (s scanner) object() (object, error) {
	if open, err := s.ReadToken(); err != nil {
		return nil, err
	} else if open.Kind() != '{' {
		return nil, errors.New("not a JSON object")
	}
	o := make(object, 0, 16)
	for s.PeekKind() == '"' {
		if len(o) == maxValues {
			return o, ErrTooLarge
		}
		name, err := s.value()
		if err != nil {
			return o, err
		}
		m := member{name: name.text()}
		if s.StackDepth() == 1 && slices.Contains(inputKeys, m.name) && s.PeekKind() == '{' {
			start := s.InputOffset()
			m.inner, err = s.object()
			m.value = value(strings.TrimLeft(s.text[start:s.InputOffset()], ": \t\r\n"))
		} else {
			m.value, err = s.value()
		}
		o = append(o, m)
		if err != nil {
			return o, err
		}
	}
	_, err := s.ReadToken()
	return o, err
}

// find returns the member with the first of the names that is present. Of
// duplicates the last counts, and null is as good as absent.
func (o object) find(names ...string) member {
	for _, name := range names {
		var found member
		for _, m := range o {
			if m.name == name {
				found = m
			}
		}
		if found.name != "" && found.value != "null" {
			return found
		}
	}
	return member{}
}

func (o object) has(names ...string) bool { return o.find(names...).name != "" }

// text returns a member that is a string, else "".
func (o object) text(names ...string) string { return o.find(names...).value.text() }

// flag reports whether a member is true.
func (o object) flag(names ...string) bool {
	v := o.find(names...).value
	return v == "true" || v == `"true"`
}

// need is like text, for a member on which a verdict hangs: if it is present,
// it must be a string.
func (o object) need(names ...string) (string, error) {
	m := o.find(names...)
	if m.value != "" && !m.value.is('"') {
		return "", fmt.Errorf("%s is not a string", m.name)
	}
	return m.value.text(), nil
}

func (v value) is(kind byte) bool { return v != "" && v[0] == kind }

// text returns the value of a string, else "".
func (v value) text() string {
	if !v.is('"') {
		return ""
	}
	if !strings.Contains(string(v), `\`) {
		return string(v[1 : len(v)-1])
	}
	// The only possible error is invalid UTF-8, which has been replaced.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(v)), unsafe.Slice(unsafe.StringData(string(v)), len(v)))
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// object returns the members of an object, else nil.
func (v value) object() object {
	o, _ := scan(string(v)).object()
	return o
}

// unwrapped returns the object that a string holds as JSON text, or else v.
// Some clients encode a tool's input or output twice.
func (v value) unwrapped() value {
	if !strings.HasPrefix(string(v), `"{`) {
		return v
	}
	inner := v.text()
	if _, err := scan(inner).object(); err != nil {
		return v
	}
	return value(inner)
}

// objects returns the objects that an array starts with.
func (v value) objects() []object {
	if !v.is('[') || v == "[]" {
		return nil
	}
	s := scan(string(v))
	_, _ = s.ReadToken() // the bracket
	var all []object
	for s.PeekKind() == '{' && len(all) < maxValues {
		o, err := s.object()
		if err != nil {
			break
		}
		all = append(all, o)
	}
	return all
}

// leaf is a string at any depth in a value.
type leaf struct {
	key   string // the name of the nearest member that holds it
	value value
	end   int // where it ends in the whole
}

// leaves yields the strings in v, but not the names of members.
func (v value) leaves() iter.Seq[leaf] {
	return func(yield func(leaf) bool) {
		s := scan(string(v))
		keys := []string{""} // for each open object or array
		for {
			depth := s.StackDepth()
			if s.PeekKind() != '"' {
				if _, err := s.ReadToken(); err != nil {
					return
				}
				keys = append(keys, keys[depth])[:s.StackDepth()+1]
				continue
			}
			in, index := s.StackIndex(depth)
			text, err := s.value()
			if in == '{' && index%2 == 0 && err == nil {
				keys[depth] = text.text()
			} else if err != nil || !yield(leaf{keys[depth], text, int(s.InputOffset())}) {
				return
			}
		}
	}
}

// texts returns the strings in v: all of them, or those under one key.
func (v value) texts(key string) []string {
	var texts []string
	for l := range v.leaves() {
		if key == "" || l.key == key {
			texts = append(texts, l.value.text())
		}
		if len(texts) > maxValues {
			break
		}
	}
	return texts
}
