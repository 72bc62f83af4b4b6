package client

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/regex"
)

var variable = regex.Lazy(`\$\{[A-Z_][A-Z0-9_]*\}|\$[A-Z_][A-Z0-9_]*`)

// ExpandHeader fills in the $NAME and ${NAME} of a header's value, and keeps it to one line.
func ExpandHeader(template string, value func(name string) string) string {
	text := variable().ReplaceAllStringFunc(template, func(ref string) string {
		return value(strings.Trim(ref, "${}"))
	})
	return strings.NewReplacer("\r", "", "\n", "", "\x00", "").Replace(text)
}

// AllowsURL reports whether a URL matches one of the patterns of
// allowedHttpHookUrls. A nil list allows any, and a pattern with no path any path.
func AllowsURL(patterns []string, address string) bool {
	u, err := url.Parse(address)
	return patterns == nil || err == nil && slices.ContainsFunc(patterns, func(pattern string) bool {
		// Matched part by part, so that a star in the host cannot reach into the path.
		scheme, rest, _ := strings.Cut(pattern, "://")
		host, path, hasPath := strings.Cut(rest, "/")
		return pattern == "*" || Wildcard(strings.ToLower(scheme), u.Scheme) &&
			Wildcard(strings.ToLower(host), strings.ToLower(u.Host)) &&
			(!hasPath || Wildcard("/"+path, cmp.Or(u.RequestURI(), "/")))
	})
}
