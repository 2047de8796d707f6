package runner

import (
	"sync"
	"time"
)

const (
	inspectEvery = time.Second
	// inspectShare keeps inspections to about 2% of a run's time, however large the checkout.
	inspectShare = 50
)

// An inspector calls Job.Inspect from time to time.
type inspector struct {
	mu      sync.Mutex
	inspect func(s *Session, final bool)
	next    time.Time
}

// Inspect calls the job's Inspect function, unless it did so very recently. Work
// that executes several commands calls it between them.
func (s *Session) Inspect() {
	i := &s.inspector
	i.mu.Lock()
	defer i.mu.Unlock()
	if start := time.Now(); i.inspect != nil && start.After(i.next) {
		i.inspect(s, false)
		i.next = time.Now().Add(inspectShare * time.Since(start))
	}
}

// inspectDuring calls work while inspecting in the background, and inspects a last time.
func (s *Session) inspectDuring(inspect func(*Session, bool), work func()) {
	if inspect == nil {
		work()
		return
	}
	s.inspector.inspect = inspect
	done := make(chan struct{})
	stopped := inBackground(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(inspectEvery):
				s.Inspect()
			}
		}
	})
	work()
	close(done)
	<-stopped
	inspect(s, true)
}
