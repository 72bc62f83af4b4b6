package checkpoint

import (
	"strconv"
	"strings"
	"time"
)

// Ref is what a checkpoint's file name says of it.
type Ref struct {
	// Time puts checkpoints in order. It never goes back, and so lies ahead of a
	// clock that was set back.
	Time          time.Time
	Kind          Kind
	tree, session string // short hashes of the root and of the session's id
}

const idLength = 8

// ID returns the name by which people know the checkpoint.
func (r Ref) ID() string { return Sum([]byte(r.place()))[:idLength] }

// IsID reports whether text has the form of a checkpoint's ID.
func IsID(text string) bool { return len(text) == idLength && isHex(text) }

// Name returns the name under which [Store.Find] finds the checkpoint.
func (r Ref) Name() string {
	return strconv.FormatInt(r.Time.UnixNano(), 10) + "-" + r.session + "-" + string(r.Kind)
}

// By reports whether a session took the checkpoint.
func (r Ref) By(session string) bool { return r.session == Key(session) }

// place is the checkpoint's path under trees.
func (r Ref) place() string { return r.tree + "/" + r.Name() }

// file is the checkpoint's path in the store.
func (r Ref) file() string { return treesDir + r.place() }

func parseRef(tree, name string) (Ref, bool) {
	when, rest, _ := strings.Cut(name, "-")
	session, kind, ok := strings.Cut(rest, "-")
	ns, err := strconv.ParseInt(when, 10, 64)
	return Ref{Time: time.Unix(0, ns), Kind: Kind(kind), tree: tree, session: session}, ok && err == nil
}

func byTime(a, b Ref) int { return a.Time.Compare(b.Time) }

// Key returns a short name for a root or a session, fit for a file.
func Key(text string) string { return Sum([]byte(text))[:16] }
