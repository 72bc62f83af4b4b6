package record

import "encoding/binary"

// Codec reads or writes the fields that it is given.
type Codec struct {
	data    []byte // written so far, or still to read
	reading bool
	bad     bool
}

// Int passes a number.
func Int[T ~int | ~int64 | ~uint8 | ~uint32 | ~uint64](c *Codec, n *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*n))
		return
	}
	value, size := binary.Varint(c.data)
	if size <= 0 {
		c.bad = true
		return
	}
	*n = T(value)
	c.data = c.data[size:]
}

// Bool passes some flags.
func Bool(c *Codec, flags ...*bool) {
	bits := 0
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	Int(c, &bits)
	for i, flag := range flags {
		*flag = bits>>i&1 != 0
	}
}

// Text passes a string, which need not be UTF-8, or bytes.
func Text[T ~string | ~[]byte](c *Codec, text *T) {
	size := c.length(len(*text))
	if !c.reading {
		c.data = append(c.data, *text...)
		return
	}
	*text = T(string(c.data[:size])) // a copy
	c.data = c.data[size:]
}

// List passes a slice, each element by a function that passes at least one field.
func List[T any](c *Codec, list *[]T, each func(*Codec, *T)) {
	size := c.length(len(*list))
	if c.reading {
		*list = make([]T, size)
	}
	for i := range *list {
		each(c, &(*list)[i])
	}
}

// Values passes a slice of values that know their own fields.
func Values[T any, P Value[T]](c *Codec, list *[]T) {
	List(c, list, func(c *Codec, v *T) { P(v).Fields(c) })
}

// Pointers is like [Values], for a slice of pointers.
func Pointers[T any, P Value[T]](c *Codec, list *[]*T) {
	List(c, list, func(c *Codec, v **T) {
		if *v == nil {
			*v = new(T)
		}
		P(*v).Fields(c)
	})
}

// length passes a count of things that take a byte or more each.
func (c *Codec) length(n int) int {
	Int(c, &n)
	if c.reading && (n < 0 || n > len(c.data)) {
		c.bad = true
	}
	if c.bad {
		return 0
	}
	return n
}
