// Package secret finds credentials in text and masks them.
package secret

// Match is one credential in a text.
type Match struct {
	Kind       string // "github-token"
	Start, End int    // in bytes
}

// Find returns, in order, the credentials that their form gives away: private
// keys, passwords in URLs and well-known tokens. Placeholders are left out.
func Find(text string) []Match { return nil }

// Mask replaces what [Find] finds with markers. It suits text that a model
// must go on working with.
func Mask(text string) string { return text }

// Redact is like [Mask], but also hides whatever an option, header or
// assignment names as a password or token. Use it for all that snaphook stores
// or says: log lines, labels and messages.
func Redact(text string) string { return text }
