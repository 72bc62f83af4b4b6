package handler

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/snaphook/snaphook/internal/agent"
)

// A supervisor sees to it that there is an answer, even if the work gets stuck
// where no context reaches, as in a system call. All the work stays on one
// goroutine until then: handing over for each step costs a tenth of an event.
type supervisor struct {
	current atomic.Pointer[watch]
	done    atomic.Bool
	deliver func(agent.Answer)
}

type watch struct {
	left   time.Duration
	rescue func() agent.Answer
}

// tick is the unit in which limits are counted. Counting ticks, not time,
// forgives a pause of the whole machine.
const tick = 100 * time.Millisecond

// supervise passes deliver the answer of work, or of a rescue that replaced it.
func supervise(work func(*supervisor) agent.Answer, deliver func(agent.Answer)) {
	s := &supervisor{deliver: deliver}
	go s.count() // on one processor it starts only if the work waits or takes long
	s.finish(work(s))
}

func (s *supervisor) finish(answer agent.Answer) {
	s.done.Store(true)
	s.deliver(answer)
}

// count takes each tick from the current step, and starts the rescue of one that has none left.
func (s *supervisor) count() {
	for !s.done.Load() {
		time.Sleep(tick)
		w := s.current.Load()
		if w == nil {
			continue
		}
		w.left -= tick
		if w.left <= 0 && s.current.CompareAndSwap(w, nil) {
			go func() { s.finish(w.rescue()) }()
		}
	}
}

// within calls step. If that outlasts limit, rescue takes over on another
// goroutine, and within never returns.
func (s *supervisor) within(limit time.Duration, step func(), rescue func() agent.Answer) {
	w := &watch{limit, rescue}
	s.current.Store(w)
	step()
	if !s.current.CompareAndSwap(w, nil) {
		runtime.Goexit()
	}
}
