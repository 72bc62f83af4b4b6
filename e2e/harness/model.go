//go:build e2e

package harness

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Address is where programs in a [Machine] find the model and [Scenario.HTTP].
const Address = "127.0.0.1:8099"

// Scenario scripts one run of an agent. Every field is optional.
type Scenario struct {
	Prompts []string     // one for each turn of the user, "go" by default; only Claude Code takes several
	Mode    string       // Claude Code's permission mode; "bypassPermissions" by default
	Turns   []Turn       // the model's replies, in order; then it says "done"
	Side    []Side       // replies for subagents, and for prompt and agent hooks
	Args    []string     // more arguments for the client
	Env     []string     // more NAME=value pairs for the client
	Sidecar string       // a shell command started first, which prints a line when it is ready
	HTTP    http.Handler // serves every other path at Address, for http hooks

	// Escape interrupts Claude Code at each receive, as that key does. Close it after the run.
	Escape <-chan struct{}
}

// Side is a conversation beside the main one, known by a text in its request.
type Side struct {
	When  string
	Turns []Turn
}

// Turn is one reply of the model.
type Turn struct {
	Text   string
	Calls  []Call
	Status int    // an HTTP error in place of a reply; clients retry most
	Before func() // runs in the test's process, off its goroutine, before the reply is sent
}

// Input is a tool's arguments.
type Input = map[string]any

// Call is a scripted use of a tool and, in a [Report], what came of it.
type Call struct {
	Tool  string
	Input Input
	Raw   string // in place of Input, for Codex's apply_patch

	ID       string
	Answered bool   // the model heard back
	Result   string // what it heard
	Failed   bool   // the client marked the result as an error
}

// Say is a turn of plain text.
func Say(text string) Turn { return Turn{Text: text} }

// Tool is a turn that calls one tool.
func Tool(name string, input Input) Turn { return Turn{Calls: []Call{{Tool: name, Input: input}}} }

// Bash is a turn that calls Claude Code's Bash tool.
func Bash(command string) Turn { return Tool("Bash", Input{"command": command}) }

// Report is what happened in a run.
type Report struct {
	Result            // of the client's process
	Calls    []*Call  // the scripted calls: the main conversation's, then each side's
	Context  []string // other user or system text that reached the model, each once
	Requests []string // the body of every request that the model got

	// From Claude Code only.
	Messages []Message // all that it printed
	Hooks    []Message // its report on each hook that ran
	Notices  []Message // other system messages, such as a hook's systemMessage
	Final    Message   // its last result
}

// Heard reports whether text reached the model outside a tool's result.
func (r *Report) Heard(text string) bool {
	return slices.ContainsFunc(r.Context, func(c string) bool { return strings.Contains(c, text) })
}

// String sums the run up for a failing test.
func (r *Report) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "exit %d after %d requests\n%s\n", r.Code, len(r.Requests), r.Stderr)
	for _, c := range r.Calls {
		fmt.Fprintf(&b, "call %s %v: answered=%t failed=%t %q\n", c.Tool, c.Input, c.Answered, c.Failed, c.Result)
	}
	for _, m := range slices.Concat(r.Hooks, r.Notices) {
		fmt.Fprintln(&b, m.JSON)
	}
	return b.String() + cmp.Or(r.Final.Result, r.Stdout)
}

// request is what the script needs to know of a request in any model's API.
type request struct {
	System  string
	Texts   []string
	Results []Call // ID, Result and Failed
	Tools   bool   // whether any are on offer
}

// wire is one model API.
type wire struct {
	pattern string // the endpoint, as an http.ServeMux pattern
	decode  func(body []byte) (request, error)
	encode  func(w http.ResponseWriter, body []byte, turn Turn)
}

// model plays a scenario and records what it is sent.
type model struct {
	mu         sync.Mutex
	scripts    []Side // the main conversation first
	mainSystem string
	report     *Report
}

func newModel(s Scenario) *model {
	m := &model{scripts: slices.Concat([]Side{{Turns: s.Turns}}, s.Side), report: &Report{}}
	for i := range m.scripts {
		turns := slices.Clone(m.scripts[i].Turns)
		for j := range turns {
			turns[j].Calls = slices.Clone(turns[j].Calls)
			for k := range turns[j].Calls {
				call := &turns[j].Calls[k]
				call.ID = "toolu_" + rand.Text()
				if call.Input == nil {
					call.Input = Input{}
				}
				m.report.Calls = append(m.report.Calls, call)
			}
		}
		m.scripts[i].Turns = turns
	}
	return m
}

// reply records a request and takes the next turn of its conversation.
func (m *model) reply(body []byte, req request) Turn {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.report
	r.Requests = append(r.Requests, string(body))
	for _, text := range req.Texts {
		if !slices.Contains(r.Context, text) {
			r.Context = append(r.Context, text)
		}
	}
	for _, result := range req.Results {
		for _, c := range r.Calls {
			if c.ID == result.ID && !c.Answered {
				c.Answered, c.Result, c.Failed = true, result.Result, result.Failed
			}
		}
	}
	script := m.route(req)
	if script == nil || len(script.Turns) == 0 {
		return Say("done")
	}
	turn := script.Turns[0]
	script.Turns = script.Turns[1:]
	return turn
}

func (m *model) route(req request) *Side {
	// The main conversation may quote a side's text, so know it by its system prompt.
	if m.mainSystem != "" && req.System == m.mainSystem {
		return &m.scripts[0]
	}
	text := req.System + "\n" + strings.Join(req.Texts, "\n")
	for i := 1; i < len(m.scripts); i++ {
		if strings.Contains(text, m.scripts[i].When) {
			return &m.scripts[i]
		}
	}
	if !req.Tools { // housekeeping, such as naming the session
		return nil
	}
	m.mainSystem = cmp.Or(m.mainSystem, req.System)
	return &m.scripts[0]
}

func (m *model) handler(api wire) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has gone
		}
		req, err := api.decode(body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		turn := m.reply(body, req)
		if turn.Before != nil {
			turn.Before()
		}
		if turn.Status != 0 {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(turn.Status)
			fmt.Fprint(w, `{"type":"error","error":{"type":"api_error","message":"scripted error"}}`)
			return
		}
		api.encode(w, body, turn)
	}
}

// play has drive run argv while the scripted model answers at [Address].
func (m *Machine) play(s Scenario, api wire, env, argv []string, drive func(*exec.Cmd) error) *Report {
	m.t.Helper()
	dir, err := os.MkdirTemp("", "model") // a test's own folder is too long for a socket's name
	check(m.t, err)
	defer func() { check(m.t, os.RemoveAll(dir)) }()
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	check(m.t, err)

	model, mux := newModel(s), http.NewServeMux()
	mux.Handle(api.pattern, model.handler(api))
	if s.HTTP != nil {
		mux.Handle("/", s.HTTP)
	}
	server := &http.Server{Handler: mux}
	go func() { _ = server.Serve(listener) }() // until Close
	defer server.Close()

	result := m.exec(
		slices.Concat(
			[]string{"--ro-bind", dir, "/run/model", "--ro-bind", filepath.Join(Programs(m.t), "bridge"), "/run/bridge"},
			setenv(env...), setenv(s.Env...)),
		slices.Concat([]string{"/run/bridge", Address, "/run/model/socket", s.Sidecar}, argv, s.Args),
		drive)
	model.mu.Lock()
	defer model.mu.Unlock()
	model.report.Result = result
	return model.report
}

func (s Scenario) prompts() []string {
	if len(s.Prompts) == 0 {
		return []string{"go"}
	}
	return s.Prompts
}

type object = map[string]any

func marshal(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// stream sends server-sent events, each named by its type if it has one.
func stream(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", marshal(event))
	}
}
