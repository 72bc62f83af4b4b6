// Package httphook runs handlers of type "http", which post the event to a URL.
package httphook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/snaphook/snaphook/engine"
)

// Runner is the [engine.Runner] for http handlers. The zero Runner is ready to use.
type Runner struct {
	// Transport defaults to [http.DefaultTransport].
	Transport http.RoundTripper
}

// Run posts the event. Only a 2xx reply that is empty or JSON is no failure.
func (r Runner) Run(ctx context.Context, c *engine.Call) (engine.Output, error) {
	urls, variables := c.Settings.HTTPAllowlists()
	if !Allowed(urls, c.Handler.URL) {
		return engine.Output{}, errors.New("allowedHttpHookUrls does not list its URL")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Handler.URL, bytes.NewReader(c.Payload))
	if err != nil {
		return engine.Output{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	for name, template := range c.Handler.Headers {
		req.Header.Set(name, Expand(template, func(name string) string {
			if !slices.Contains(c.Handler.AllowedEnvVars, name) || variables != nil && !slices.Contains(variables, name) {
				return ""
			}
			return c.Getenv(name)
		}))
	}
	client := http.Client{Transport: r.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return engine.Output{}, urlErr.Err // without the URL, which may hold a key
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, engine.MaxOutput))
	out := engine.Output{Stdout: string(body)}
	switch text := strings.TrimSpace(strings.TrimPrefix(out.Stdout, "\ufeff")); {
	case resp.StatusCode/100 != 2:
		err = fmt.Errorf("the server answered %s", resp.Status)
	case err == nil && text != "" && (text[0] != '{' || text[len(text)-1] != '}'):
		err = errors.New("the reply is not a JSON object")
	}
	return out, err
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[A-Z_][A-Z0-9_]*\}|\$[A-Z_][A-Z0-9_]*`) })

// Expand fills in the $NAME and ${NAME} of a header's value, and keeps it to one line.
func Expand(template string, value func(name string) string) string {
	text := variable().ReplaceAllStringFunc(template, func(ref string) string { return value(strings.Trim(ref, "${}")) })
	return strings.NewReplacer("\r", "", "\n", "", "\x00", "").Replace(text)
}

// Allowed reports whether a URL matches one of the patterns of
// allowedHttpHookUrls. A nil list allows any, and a pattern with no path any path.
func Allowed(patterns []string, address string) bool {
	u, err := url.Parse(address)
	return patterns == nil || err == nil && slices.ContainsFunc(patterns, func(pattern string) bool {
		// Matched part by part, so that a star in the host cannot reach into the path.
		scheme, rest, _ := strings.Cut(pattern, "://")
		host, path, hasPath := strings.Cut(rest, "/")
		return pattern == "*" || engine.Wildcard(strings.ToLower(scheme), u.Scheme) &&
			engine.Wildcard(strings.ToLower(host), strings.ToLower(u.Host)) &&
			(!hasPath || engine.Wildcard("/"+path, cmp.Or(u.RequestURI(), "/")))
	})
}
