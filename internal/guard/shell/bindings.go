package shell

import "hash/maphash"

// Bindings maps names to values. It is immutable, so that each branch of a script
// can keep its own at no cost, and two that are == hold the same. The zero value
// is empty.
type Bindings[V any] struct{ root *binding[V] }

// binding is a node of a persistent search tree, keyed by the bits of a hash.
type binding[V any] struct {
	name  string
	value V
	next  [2]*binding[V]
}

var seed = maphash.MakeSeed()

// Get returns the value of a name, and whether it has one.
func (b Bindings[V]) Get(name string) (value V, ok bool) {
	hash := maphash.String(seed, name)
	for node := b.root; node != nil; hash >>= 1 {
		if node.name == name {
			return node.value, true
		}
		node = node.next[hash&1]
	}
	return value, false
}

// Set returns b with a name bound.
func (b Bindings[V]) Set(name string, value V) Bindings[V] {
	hash := maphash.String(seed, name)
	for link := &b.root; ; hash >>= 1 {
		node := binding[V]{name: name}
		if *link != nil {
			node = **link
		}
		*link = &node
		if node.name == name {
			node.value = value
			return b
		}
		link = &node.next[hash&1]
	}
}

// Each visits every name and its value, in no order.
func (b Bindings[V]) Each(visit func(name string, value V)) { b.root.each(nil, visit) }

// Differences visits each name that b and other may bind differently, with a value
// that one of them gives it. Its cost follows what changed since they parted.
func (b Bindings[V]) Differences(other Bindings[V], visit func(name string, value V)) {
	b.root.each(other.root, visit)
	other.root.each(b.root, visit)
}

// each visits the bindings under b, but for the subtrees shared with other.
func (b *binding[V]) each(other *binding[V], visit func(string, V)) {
	if b == nil || b == other {
		return
	}
	visit(b.name, b.value)
	var shared [2]*binding[V]
	if other != nil {
		shared = other.next
	}
	for i, next := range b.next {
		next.each(shared[i], visit)
	}
}
