package term

import (
	"errors"
	"io"
	"strings"
	"sync"
	"time"
)

// Confirm asks a question and reports whether the answer read from in was yes.
// It is an error if in ends with no answer, as it does in a script.
func (p *Printer) Confirm(in io.Reader, question string) (bool, error) {
	p.Printf("%s [y/N] ", question)
	answer, err := readLine(in)
	if err != nil || !IsTerminal(in) {
		p.Println()
	}
	if err != nil && answer == "" {
		return false, errors.New("nobody answered; run this in a terminal, or pass --yes")
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", nil
}

// readLine reads no further than the line's end, which leaves the answers to later questions.
func readLine(in io.Reader) (string, error) {
	var line strings.Builder
	var next [1]byte
	for next[0] != '\n' {
		if _, err := io.ReadFull(in, next[:]); err != nil {
			return line.String(), err
		}
		line.WriteByte(next[0])
	}
	return line.String(), nil
}

// Progress is a status line for long work. It shows only on a terminal, and
// only once the work has lasted long enough to notice.
type Progress struct {
	mu     sync.Mutex
	status string
	stop   func()
}

// Progress starts a status line. Call its Done before printing anything else.
func (p *Printer) Progress(status string) *Progress {
	g := &Progress{status: status, stop: func() {}}
	if !p.Terminal {
		return g
	}
	quit := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { g.draw(p, quit) })
	g.stop = sync.OnceFunc(func() { close(quit); drawing.Wait() })
	return g
}

func (g *Progress) draw(p *Printer, quit <-chan struct{}) {
	tick := time.Tick(150 * time.Millisecond)
	for frame, drawn := 0, 0; ; frame++ {
		select {
		case <-quit:
			if drawn > 0 {
				p.Printf("\r%*s\r", drawn, "")
			}
			return
		case <-tick:
			g.mu.Lock()
			line := Clip(string(`|/-\`[frame%4])+" "+g.status, p.Width-1)
			g.mu.Unlock()
			drawn = max(drawn, Width(line))
			p.Printf("\r%s%*s", line, drawn-Width(line), "")
		}
	}
}

// Set changes the status. Any goroutine may call it.
func (g *Progress) Set(status string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.status = status
}

// Done erases the line. It may be called more than once.
func (g *Progress) Done() { g.stop() }
