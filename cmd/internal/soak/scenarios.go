//go:build unix

package soak

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"
)

// A Crowd is many clones that record runs at the same time. Half of them run the
// very same command, so that their events and commits could be mistaken for each other.
type Crowd struct{ Clones, Runs int }

func (c Crowd) String() string { return fmt.Sprintf("%d clones × %d runs", c.Clones, c.Runs) }

func (c Crowd) play(w *world) error {
	return w.inClones(c.Clones, func(i int, clone string) error {
		for n := range c.Runs {
			do := write{isRun: true}
			if i%2 == 1 {
				do.label = label(i, n)
			}
			if _, err := w.write(clone, do); err != nil {
				return err
			}
		}
		return nil
	})
}

// Kills is two clones that write at the same time, and whose commands are killed
// at random moments: while they append, commit, push, replay or recover. The seed
// fixes the commands and the moments, but not how the system schedules them.
type Kills struct {
	Count int
	Seed  uint64
	// Maintenance repacks both clones all the while. The log is then made large
	// enough for the program to write packs of its own.
	Maintenance bool
}

func (k Kills) String() string {
	if k.Maintenance {
		return fmt.Sprintf("%d kills with maintenance, seed %d", k.Count, k.Seed)
	}
	return fmt.Sprintf("%d kills, seed %d", k.Count, k.Seed)
}

func (k Kills) play(w *world) error {
	if k.Maintenance {
		padding := "claimset note " + strings.Repeat("x", 100<<10)
		if _, err := w.run("first", padding, padding, padding); err != nil {
			return err
		}
	}
	return w.inClones(2, func(i int, clone string) error {
		if k.Maintenance {
			defer w.maintain(clone, rand.New(rand.NewPCG(k.Seed, uint64(i+2))))()
		}
		random := rand.New(rand.NewPCG(k.Seed, uint64(i)))
		started := time.Now()
		if _, err := w.write(clone, write{label: label(i, 0)}); err != nil {
			return err
		}
		span, n := time.Since(started), 1
		for left := (k.Count + i) / 2; left > 0; n++ {
			killed, err := w.write(clone, write{
				label: label(i, n), isRun: random.IntN(3) == 0,
				killAfter: 1 + time.Duration(random.Float64()*float64(span)), killGroup: random.IntN(2) == 0,
			})
			// The span settles where about one command in six survives.
			switch {
			case err != nil:
				return err
			case killed:
				left, span = left-1, span*102/100
			default:
				span = span * 90 / 100
			}
		}
		_, err := w.write(clone, write{label: label(i, n)}) // completes what the last kill left
		return err
	})
}

// maintenance lists the commands that git allows beside a writer.
var maintenance = []string{
	"git repack -adq", "git repack -Adq", "git repack -dq --geometric=2", "git gc -q", "git prune-packed", "git pack-refs --all",
	"git multi-pack-index write", "git maintenance run --task=loose-objects", "git maintenance run --task=incremental-repack",
}

// maintain runs maintenance commands in a clone until stop is called. They may
// fail, for example on a ref that is locked; the final checks show any damage.
func (w *world) maintain(clone string, random *rand.Rand) (stop func()) {
	done := make(chan struct{})
	var group sync.WaitGroup
	group.Go(func() {
		for {
			if _, err := w.run(clone, maintenance[random.IntN(len(maintenance))]); err == nil {
				w.mu.Lock()
				w.Maintenance++
				w.mu.Unlock()
			}
			select {
			case <-done:
				return
			case <-time.After(200 * time.Millisecond):
			}
		}
	})
	return func() { close(done); group.Wait() }
}
