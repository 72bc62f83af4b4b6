package shell

import "strings"

// WithoutHoles replaces each [Hole] that is really in a text. All text from
// outside passes through it, so that a hole always means what is not known.
func WithoutHoles(text string) string { return strings.ReplaceAll(text, Hole, "\ufffd") }
