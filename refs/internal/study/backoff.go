package study

import (
	"math/rand/v2"
	"os"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/lab"
)

const (
	// maxRounds bounds a pause, in multiples of the time that one round of fetching,
	// replaying and pushing takes.
	maxRounds = 8
	maxPause  = 10 * time.Second

	// contentionFile, in the state folder, exists while other clones compete for the remote.
	contentionFile = "contention.json"
)

// contention is what one push tells the next push of the same clone.
type contention struct {
	Rounds int   `json:"rounds"` // the longest pause to make
	Round  int64 `json:"round"`  // in milliseconds
	Pushed int64 `json:"pushed"` // when, in Unix milliseconds
}

// A backoff shares a remote fairly among the clones that compete for it. Pauses
// are measured in rounds, so they adapt to a slow network or a busy machine.
type backoff struct {
	lab *lab.Lab
	contention

	losses      int
	began, woke time.Time
	told        bool
}

// startBackoff lets others go first if this clone has just won a race. The winner
// needs no fetch for its next push, so a loop of writes would win every time.
func startBackoff(l *lab.Lab) *backoff {
	b := &backoff{lab: l, began: time.Now()}
	b.contention, _ = lab.ReadState[contention](l, contentionFile) // a damaged file means no pause
	time.Sleep(b.pause(b.Rounds) - max(0, time.Since(time.UnixMilli(b.Pushed))))
	return b
}

func (b *backoff) pause(rounds int) time.Duration {
	most := time.Duration(b.Round) * time.Millisecond * time.Duration(min(rounds, maxRounds))
	return rand.N(min(max(most, 0), maxPause) + 1)
}

// lost pauses after a lost race. The first loss usually means only that this clone
// was out of date. A writer that has waited long skips every other pause, because
// the best moment to fetch is just after someone else's push.
func (b *backoff) lost() {
	if b.losses > 0 {
		b.Round = time.Since(b.woke).Milliseconds()
		if b.losses < maxRounds || b.losses%2 == 0 {
			time.Sleep(b.pause(b.losses))
		}
	}
	if !b.told && time.Since(b.began) > maxPause {
		b.told = true
		b.lab.Say(lab.Info, "other clones are pushing; waiting for a turn")
	}
	b.losses, b.woke = b.losses+1, time.Now()
}

// won records a successful push. The pause before the next one shrinks with each
// push that meets no competition.
func (b *backoff) won() {
	path := b.lab.StatePath(contentionFile)
	if b.losses > 0 {
		b.Rounds, b.Round = min(max(b.Rounds, b.losses)+2, maxRounds), time.Since(b.woke).Milliseconds()
	}
	b.Rounds, b.Pushed = b.Rounds-1, time.Now().UnixMilli()
	// The file only helps other clones, so a failure here must not fail the push.
	if b.Rounds > 0 {
		_ = lab.Replace(path, []byte(canon.Marshal(b.contention)))
	} else {
		_ = os.Remove(path)
	}
}
