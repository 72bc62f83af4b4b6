package handler

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/snaphook/snaphook/internal/agent"
)

const (
	maxEvent = 64 << 20
	patience = 8 // ticks without input, after which no more is expected
	tick     = 100 * time.Millisecond
)

// receive reads and decodes one event. It does not wait for the end of input
// once the event is whole, nor for long before.
func receive(in io.Reader) (*agent.Event, error) {
	type result struct {
		event *agent.Event
		err   error
	}
	var r reader
	done := make(chan result, 1)
	go func() {
		event, err := r.read(in)
		done <- result{event, err}
	}()

	// Counting ticks, not time, forgives a pause of the whole machine.
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var last *string
	for idle := 0; idle < patience; idle++ {
		select {
		case got := <-done:
			return got.event, got.err
		case <-ticker.C:
			if now := r.waiting.Load(); now == nil || now != last {
				last, idle = now, 0
			}
		}
	}
	event, err := agent.Decode(*last)
	if len(*last) > maxEvent {
		err = errTooLarge()
	} else if err != nil {
		err = errors.New("its input stalled before the event was whole")
	}
	return event, err
}

type reader struct {
	waiting atomic.Pointer[string] // what has come so far, while more is awaited
}

func (r *reader) read(in io.Reader) (*agent.Event, error) {
	buf := make([]byte, 0, 8<<10)
	for decoded := 0; len(buf) <= maxEvent; {
		if len(buf) == cap(buf) {
			buf = grow(buf)
		}
		r.waiting.Store(new(view(buf)))
		n, readErr := in.Read(buf[len(buf):cap(buf)])
		r.waiting.Store(nil)
		buf = buf[:len(buf)+n]

		// Trying at every closing brace would take quadratic time.
		closed := bytes.HasSuffix(bytes.TrimRight(buf[len(buf)-n:], " \t\r\n"), []byte("}"))
		if len(buf) <= maxEvent && (readErr != nil || closed && decoded < 2*len(buf)) {
			event, err := agent.Decode(view(buf))
			if readErr != nil || !errors.Is(err, io.ErrUnexpectedEOF) {
				return event, explain(err, len(buf))
			}
			decoded += len(buf)
		}
	}
	// An agent takes a broken pipe for a failed hook, and may then go ahead.
	r.waiting.Store(new(view(buf)))
	_, _ = io.Copy(io.Discard, in)
	r.waiting.Store(nil)
	event, _ := agent.Decode(view(buf))
	return event, errTooLarge()
}

// grow moves a full buffer to a far larger one. Pages that are never touched
// cost nothing, whereas doubling would copy a large event many times.
func grow(buf []byte) []byte {
	size := 4 << 20
	if len(buf) >= size {
		size = maxEvent + 1
	}
	// The process is about to end, so collect garbage only to stay within bounds.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(224 << 20)
	return append(make([]byte, 0, size), buf...)
}

// view returns bytes that will not change as a string, without copying them.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func errTooLarge() error { return fmt.Errorf("%w (over %d MiB)", agent.ErrTooLarge, maxEvent>>20) }

func explain(err error, size int) error {
	switch {
	case size == 0:
		return errors.New("it is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is cut off")
	}
	return err
}
