// Package httphook runs handlers of type "http", which post the event to a URL.
package httphook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/internal/client"
)

// Runner is the [engine.Runner] for http handlers. The zero Runner is ready to use.
type Runner struct {
	// Transport defaults to [http.DefaultTransport].
	Transport http.RoundTripper
}

// Run posts the event. Only a 2xx reply that is empty or JSON is no failure.
func (r Runner) Run(ctx context.Context, c *engine.Call) (engine.Output, error) {
	urls, variables := c.Settings.HTTPAllowlists()
	if !client.AllowsURL(urls, c.Handler.URL) {
		return engine.Output{}, errors.New("allowedHttpHookUrls does not list its URL")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.Handler.URL, bytes.NewReader(c.Payload))
	if err != nil {
		return engine.Output{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	for name, template := range c.Handler.Headers {
		req.Header.Set(name, client.ExpandHeader(template, func(name string) string {
			if !slices.Contains(c.Handler.AllowedEnvVars, name) ||
				variables != nil && !slices.Contains(variables, name) {
				return ""
			}
			return c.Getenv(name)
		}))
	}
	sender := http.Client{
		Transport:     r.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := sender.Do(req)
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
