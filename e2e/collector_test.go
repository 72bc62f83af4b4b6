//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"github.com/snaphook/snaphook/e2e/harness"
)

// endpoint counts the commands in the OTLP requests that it gets. It refuses the first.
type endpoint struct {
	mu       sync.Mutex
	requests int
	commands map[string]int
	total    string // a file that holds the number of different commands
}

var commandField = regexp.MustCompile(`"key":"command","value":\{"stringValue":"echo ([\w-]+)`)

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.requests++
	if err != nil || e.requests == 1 {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	for _, field := range commandField.FindAllSubmatch(body, -1) {
		e.commands[string(field[1])]++
	}
	_ = os.WriteFile(e.total, []byte(strconv.Itoa(len(e.commands))), 0o644) // or the script gives up waiting
}

func TestCollectorLosesNoLineAcrossRotations(t *testing.T) {
	shipped, err := os.ReadFile(filepath.Join(harness.Checkout(), "docs", "otelcol.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	m := harness.New(t)
	m.Use(harness.GoModule(t, "e2e/testdata/collector"))
	m.Write("/tmp/otelcol.yaml", string(shipped))
	m.Write("/tmp/readable.yaml", `exporters:
  otlp_http: {encoding: json, compression: none, retry_on_failure: {initial_interval: 100ms}}`)
	m.Env = append(m.Env, "SNAPHOOK_COLLECTOR=http://"+harness.Address)
	sink := &endpoint{commands: map[string]int{}, total: m.Host("/tmp/total")}

	// Each line is 4 KB, so 1,100 of them fill a file. One rotation happens while
	// the collector runs, and one while it is down.
	run := m.WithModel(harness.Scenario{HTTP: sink}, "", "sh", "-ec", `
		pad=$(printf '%04000d' 0)
		send() {
			for i in $(seq $2); do
				printf '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"echo %s %s"}}' $1-$i $pad | snaphook-handler
			done
		}
		start() { collector --config /tmp/otelcol.yaml --config /tmp/readable.yaml & daemon=$!; }
		await() { for _ in $(seq 600); do [ "$(cat /tmp/total 2>/dev/null)" = $1 ] && break; sleep 0.1; done; }
		stop() { sleep 0.5; kill $daemon; wait $daemon; }
		send before 1; start; await 1
		send up 1100; await 1101; stop
		send down 1100; start; await 2201; stop
		ls ~/.local/state/snaphook/log | wc -l`)
	if files := run.OK(); files != "3\n" || len(sink.commands) != 2201 {
		t.Fatalf("%d commands came from %s files:\n%s", len(sink.commands), files, run.Stderr)
	}
	for command, times := range sink.commands {
		if times > 1 {
			t.Fatalf("%s came %d times", command, times)
		}
	}
}
