package differential

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// server serves http hooks and an MCP server, and notes which hooks call it.
type server struct {
	http.ServeMux
	mu  sync.Mutex
	ran []string
}

func newServer() *server {
	s := &server{}
	s.HandleFunc("POST /hook", func(w http.ResponseWriter, r *http.Request) {
		q := r.URL.Query()
		s.note(q.Get("id"))
		_, _ = io.Copy(io.Discard, r.Body)
		var body []byte
		_, _ = fmt.Sscanf(q.Get("body"), "%x", &body)
		status, _ := strconv.Atoi(q.Get("status"))
		if status == 0 {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Location", "/hook?status=200&id=redirected")
		w.WriteHeader(status)
		_, _ = w.Write(bytes.ReplaceAll(body, []byte("HEADER"), []byte(r.Header.Get("X-Test"))))
	})
	type input struct {
		ID    string `json:"id"`
		Text  string `json:"text"`
		Fails bool   `json:"fails"`
	}
	notes := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1"}, nil)
	mcp.AddTool(notes, &mcp.Tool{Name: "echo"}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
		s.note(in.ID)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Text}}, IsError: in.Fails}, nil, nil
	})
	s.Handle("/mcp", mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return notes }, &mcp.StreamableHTTPOptions{Stateless: true}))
	return s
}

func (s *server) note(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ran = append(s.ran, id)
}

// judged finds a model hook's prompt, but not where the client quotes it in brackets.
var judged = regexp.MustCompile(`[^\[]JUDGE-(\d+)\.`)

// hooksRun returns the numbers of the hooks that ran: commands left theirs in
// the file, and the others with the server or in the model's requests. A hook
// that ran as two copies is there twice, unless the event can repeat.
func (s *server) hooksRun(event, file string, requests []string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var asked []string
	for _, m := range judged.FindAllStringSubmatch(strings.Join(requests, "\n"), -1) {
		asked = append(asked, m[1])
	}
	ran := slices.Concat([]string{}, s.ran, strings.Fields(file), set(asked))
	if slices.Sort(ran); strings.HasSuffix(event, "Stop") {
		return slices.Compact(ran)
	}
	return ran
}
