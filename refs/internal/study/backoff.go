package study

import (
	"math/rand/v2"
	"time"

	"claimset/git-claimset/lab"
)

const (
	// maxRounds bounds the wait between pushes, in multiples of the time that one
	// round of fetching, replaying and pushing takes.
	maxRounds = 8
	maxWait   = 10 * time.Second
)

// A backoff spreads out the pushes of clones that compete for one remote. Waits
// are measured in rounds, so they adapt to a slow network or a busy machine.
type backoff struct {
	say func(lab.Level, string, ...any)

	losses      int
	first, woke time.Time
	told        bool
}

// sleep waits after a lost race. The first loss usually means only that this clone
// was out of date, and needs no wait.
func (b *backoff) sleep() {
	if b.losses == 0 {
		b.first = time.Now()
	} else {
		round := time.Since(b.woke)
		time.Sleep(rand.N(min(round*time.Duration(min(b.losses, maxRounds)), maxWait) + 1))
	}
	if !b.told && time.Since(b.first) > maxWait {
		b.told = true
		b.say(lab.Info, "other clones are pushing; waiting for a turn")
	}
	b.losses, b.woke = b.losses+1, time.Now()
}
