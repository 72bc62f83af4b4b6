package handler

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/snaphook/snaphook/internal/agent"
)

const (
	maxEvent = 64 << 20
	patience = 900 * time.Millisecond // without input, after which no more is expected
)

// room takes nearly every event. Its pages cost nothing until they are touched,
// and a heap that had to grow for it would.
var room [64 << 10]byte

// receive reads one event into buf, which it may outgrow, and passes it to answer.
// It does not wait for the end of input once the event is whole, nor for long before.
func (s *supervisor) receive(in io.Reader, buf []byte, answer func(*agent.Event, error) agent.Answer) agent.Answer {
	decode := func(ended error) agent.Answer {
		event, err := agent.Decode(view(buf))
		if len(buf) > maxEvent {
			err = fmt.Errorf("%w (over %d MiB)", agent.ErrTooLarge, maxEvent>>20)
		} else if len(buf) == 0 || errors.Is(err, io.ErrUnexpectedEOF) {
			err = ended
		}
		return answer(event, err)
	}
	stalled := func() agent.Answer { return decode(errors.New("its input stalled before the event was whole")) }

	for decoded := 0; ; {
		if len(buf) == cap(buf) {
			buf = grow(buf)
		}
		var n int
		var err error
		s.within(patience, func() { n, err = in.Read(buf[len(buf):cap(buf)]) }, stalled)
		buf = buf[:len(buf)+n]
		if len(buf) > maxEvent {
			// An agent takes a broken pipe for a failed hook, and may then go ahead.
			s.within(patience, func() { _, _ = io.Copy(io.Discard, in) }, stalled)
			return stalled()
		}
		if err != nil {
			return decode(errors.New("it is empty or cut off"))
		}
		// Trying at every closing brace would take quadratic time.
		if bytes.HasSuffix(bytes.TrimRight(buf[len(buf)-n:], " \t\r\n"), []byte("}")) && decoded < 2*len(buf) {
			if event, err := agent.Decode(view(buf)); !errors.Is(err, io.ErrUnexpectedEOF) {
				return answer(event, err)
			}
			decoded += len(buf)
		}
	}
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
