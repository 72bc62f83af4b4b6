package modelhook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/internal/sys/jsontree"
)

// This is the one call of the Messages API that hooks need, as Anthropic's Go SDK 2.19 makes
// it. The SDK would add 14 MB to a program, and most of a millisecond to each of its starts.

type object = map[string]any

type request struct {
	Model        string    `json:"model"`
	MaxTokens    int       `json:"max_tokens"`
	System       []object  `json:"system"`
	Messages     []message `json:"messages"`
	Tools        []object  `json:"tools,omitempty"`
	OutputConfig object    `json:"output_config,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

// conversation is one hook's exchange with the model.
type conversation struct {
	url     string
	header  http.Header
	request request
}

// connect returns a conversation with the API that the hook's environment names.
func connect(c *engine.Call, r request) (*conversation, error) {
	key := cmp.Or(c.Getenv("ANTHROPIC_API_KEY"), c.Getenv("ANTHROPIC_AUTH_TOKEN"))
	if key == "" {
		return nil, fmt.Errorf("%w: it needs a model; set ANTHROPIC_API_KEY", engine.ErrNotRun)
	}
	header := http.Header{
		"Accept":            {"application/json"},
		"Content-Type":      {"application/json"},
		"Anthropic-Version": {"2026-10-21"},
		"Authorization":     {"Bearer " + key},
	}
	base := cmp.Or(c.Getenv("ANTHROPIC_BASE_URL"), "https://api.anthropic.com")
	return &conversation{strings.TrimSuffix(base, "/") + "/v1/messages", header, r}, nil
}

// send adds a message of the user's, and returns the blocks of the reply.
func (c *conversation) send(ctx context.Context, blocks ...object) ([]*jsontree.Node, error) {
	c.request.Messages = append(c.request.Messages, message{"user", blocks})
	body, err := json.Marshal(c.request, jsontree.Lenient(), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	reply, err := c.postUntilServed(ctx, body)
	if err != nil {
		return nil, err
	}
	content := jsontree.Of(reply).Get("content")
	if len(content.All()) == 0 {
		return nil, errors.New("the model's reply is empty")
	}
	c.request.Messages = append(c.request.Messages, message{"assistant", jsontext.Value(content.Raw())})
	return content.All(), nil
}

// postUntilServed tries twice more if the API is busy or out of reach.
func (c *conversation) postUntilServed(ctx context.Context, body []byte) ([]byte, error) {
	reply, passing, err := c.post(ctx, body)
	for _, pause := range []time.Duration{time.Second / 2, time.Second} {
		if !passing {
			break
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(pause):
		}
		reply, passing, err = c.post(ctx, body)
	}
	return reply, err
}

// post makes one request. passing is true for an error that may not come again.
func (c *conversation) post(ctx context.Context, body []byte) (reply []byte, passing bool, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, false, err
	}
	req.Header = c.header
	// A redirect would take the key along.
	sender := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := sender.Do(req)
	if err != nil {
		return nil, true, err
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(io.LimitReader(resp.Body, engine.MaxOutput))
	if resp.StatusCode/100 != 2 {
		busy := resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode/100 == 5
		return nil, busy, fmt.Errorf("the model's API answered %d: %s", resp.StatusCode, bytes.TrimSpace(reply))
	}
	return reply, err != nil, err
}
