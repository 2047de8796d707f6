package record

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A Service is a way of anchoring the log outside the writer's reach (§7).
type Service string

// The services, strongest first.
const (
	Platform  Service = "platform"
	RFC3161   Service = "rfc3161"
	GitRemote Service = "git_remote"
	NoService Service = "none"
)

// A Head is the last event of a log at some moment.
type Head struct {
	Seq      int        `json:"seq"`
	HeadHash canon.Hash `json:"head_hash"`
}

// HeadOf returns the head of a log that ends in e.
func HeadOf(e *event.Event) Head { return Head{e.Seq, e.Hash()} }

// A Receipt shows that the logs had reached these heads when a service saw them.
type Receipt struct {
	Head
	Service Service         `json:"service"`
	Proof   canon.Value     `json:"receipt"`
	At      event.Time      `json:"at"`
	Agents  canon.Map[Head] `json:"agents,omitempty"`
	Derived bool            `json:"derived,omitempty"`
}

// A Push is the proof of a git_remote receipt.
type Push struct {
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// Push returns the push that r records; it is empty for other services.
func (r Receipt) Push() Push {
	var p Push
	if r.Service != GitRemote || canon.Unmarshal(r.Proof, &p) != nil {
		return Push{}
	}
	return p
}

// Heads returns the head of each log that r names, the main log's under "".
func (r Receipt) Heads() canon.Map[Head] {
	return append(canon.Map[Head]{{Value: r.Head}}, r.Agents...)
}

// Covers reports whether e existed when r was made.
func (r Receipt) Covers(e *event.Event) bool {
	switch log := WrittenIn(e); {
	case e.Origin != nil:
		return r.Seq >= e.Seq || r.Agents.Get(log).Seq >= e.Origin.Seq
	case log != "":
		return r.Agents.Get(log).Seq >= e.Seq
	}
	return r.Seq >= e.Seq
}

func (r Receipt) between(plan, run *event.Event) bool {
	return r.Covers(plan) && (run == nil || !r.Covers(run))
}

// AnchorBetween returns the earliest receipt that covers plan and not run, or
// nil. Order decides, never the clock. Run may be nil.
func AnchorBetween(receipts []Receipt, plan, run *event.Event) *Receipt {
	i := slices.IndexFunc(receipts, func(r Receipt) bool { return r.between(plan, run) })
	if i < 0 {
		return nil
	}
	return &receipts[i]
}

// clockSlack is how far a writer's clock may be behind an authority's.
const clockSlack = time.Minute

// PostdatesStart reports whether r is dated after a run, which may be nil, began.
func (r Receipt) PostdatesStart(run *event.Run) bool {
	if run == nil {
		return false
	}
	made, errMade := time.Parse(time.RFC3339, string(r.At))
	began, errBegan := time.Parse(time.RFC3339, string(run.StartedAt))
	return errMade == nil && errBegan == nil && made.Sub(began) > clockSlack
}

// AnchorLevel returns the strongest service that shows plan to precede run (§7).
// An old head can be timestamped at any time, so a token counts only by its date.
func AnchorLevel(receipts []Receipt, plan, run *event.Event) Service {
	for _, service := range []Service{Platform, RFC3161, GitRemote} {
		if slices.ContainsFunc(receipts, func(r Receipt) bool {
			return r.Service == service && r.between(plan, run) && (service != RFC3161 || !r.PostdatesStart(event.As[event.Run](run)))
		}) {
			return service
		}
	}
	return NoService
}

// NewReceipts returns those of more that known does not hold, each once.
func NewReceipts(known, more []Receipt) []Receipt {
	var fresh []Receipt
	for _, r := range more {
		commit := r.Proof.Get("commit")
		same := func(k Receipt) bool {
			return k.Head == r.Head && (k.Proof == r.Proof || commit != "" && k.Proof.Get("commit") == commit)
		}
		if !slices.ContainsFunc(known, same) && !slices.ContainsFunc(fresh, same) {
			fresh = append(fresh, r)
		}
	}
	return fresh
}

// LargerThan begins the reason that an output is kept out of git for its size.
const LargerThan = "it is larger than "

// A KeptOut is a run's file that is hashed in the record but is not in git.
type KeptOut struct {
	Path   string     `json:"path"` // within the lab
	Hash   canon.Hash `json:"hash"`
	Size   int64      `json:"size"`
	Reason string     `json:"reason"`
	// OverTotal is set if the file would fit in git, but not with the run's other outputs.
	OverTotal bool `json:"over_total,omitempty"`
}

// ParseLines reads a side file that holds one T on each line.
func ParseLines[T any](text string) ([]T, error) {
	var items []T
	n := 0
	for line := range strings.Lines(text) {
		var item T
		if n++; event.Blank(line) {
			continue
		}
		if err := canon.Read([]byte(line), &item); err != nil {
			return items, fmt.Errorf("line %d: %w", n, err)
		}
		items = append(items, item)
	}
	return items, nil
}

// FormatLines is the inverse of ParseLines.
func FormatLines[T any](items []T) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString(string(canon.Marshal(item)) + "\n")
	}
	return b.String()
}
