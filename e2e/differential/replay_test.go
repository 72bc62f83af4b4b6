//go:build unix

package differential

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snaphook/snaphook/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"snaphook": func() { os.Exit(cli.Main()) }})
}

func TestReplay(t *testing.T) {
	if os.Getenv("SEED") != "" {
		t.Skip("only the default seed is recorded")
	}
	recorded := readRecording(t)
	slots := make(chan struct{}, 4) // some scenarios only wait
	var wg sync.WaitGroup
	for _, s := range all() {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			t.Run(s.Name, func(t *testing.T) {
				if strings.HasSuffix(s.Name, " on Linux") && runtime.GOOS != "linux" {
					t.Skip()
				}
				if recorded[s.Name].Scenario != s.hash() {
					t.Fatal("the scenario has changed; record it with RECORD=1 go test -tags e2e ./e2e/differential")
				}
				replay(t, s, recorded[s.Name])
			})
		})
	}
	wg.Wait()
}

func replay(t *testing.T, s *scenario, seen observation) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var mu sync.Mutex
	var requests []string
	srv := newServer()
	srv.HandleFunc("POST /v1/messages", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		requests = append(requests, string(body))
		for _, j := range s.Judges {
			block := object{"type": "text", "text": j.Text}
			if j.Verdict != nil {
				block = object{"type": "tool_use", "id": "t", "name": "StructuredOutput", "input": j.Verdict}
			}
			if strings.Contains(string(body), j.When) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, marshal(object{"role": "assistant", "content": []object{block}}))
			}
		}
	})
	web := httptest.NewServer(srv)
	defer web.Close()

	// The test's own folder is named after it, and could hold any character.
	root, err := os.MkdirTemp("", "replay") //nolint:usetesting // see above
	check(err)
	defer func() { check(os.RemoveAll(root)) }()
	root, err = filepath.EvalSymlinks(root)
	check(err)
	home := filepath.Join(root, "home")
	dir := filepath.Join(home, "project")
	fill := strings.NewReplacer("{{home}}", home, "{{url}}", web.URL)
	for _, folder := range []string{filepath.Join(dir, ".git"), filepath.Join(dir, s.Dir), filepath.Join(root, "etc/claude-code")} {
		check(os.MkdirAll(folder, 0o755))
	}
	for name, text := range s.texts(fill) {
		path := filepath.Join(dir, name)
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			path = filepath.Join(home, rest)
		} else if filepath.IsAbs(name) {
			path = filepath.Join(root, name)
		}
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(text), 0o644))
	}

	cmd := exec.Command("snaphook", append(s.fire(fill), "--managed-dir", filepath.Join(root, "etc/claude-code"))...)
	cmd.Dir, cmd.Stderr = filepath.Join(dir, s.Dir), t.Output()
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL=" + web.URL}
	output, err := cmd.Output()
	check(err)
	ran, err := os.ReadFile(filepath.Join(home, "ran"))
	check(err)
	mu.Lock()
	defer mu.Unlock()
	compare(t, s, seen, string(output), srv.hooksRun(s.Event, string(ran), requests))
}
