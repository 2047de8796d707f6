// Package inbox gathers, across a repository's studies, what waits for one person
// and what has happened since they last took part.
package inbox

import (
	"fmt"
	"slices"
	"time"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/refs"
)

// An Inbox holds what a person should act on, and what they should know.
type Inbox struct {
	Studies []Study `json:"studies"`
	Waiting []Item  `json:"waiting"`
	New     []Item  `json:"new"`
}

// A Study says how one study was read.
type Study struct {
	Name string `json:"study"`
	// Person is who the inbox is for, or "" if they have not registered.
	Person event.ID `json:"person,omitempty"`
	// Since is where the new items begin, or "" for the start of the study.
	Since event.Time `json:"since,omitempty"`
}

// An Item is one entry of an inbox. Its texts hold the record's words unescaped.
type Item struct {
	Study string     `json:"study"`
	Kind  Kind       `json:"kind"`
	Event event.ID   `json:"event,omitempty"`
	At    event.Time `json:"at,omitempty"`
	Text  string     `json:"text"`
	// Read is a command that shows more, and Command one that deals with the item.
	Read    string `json:"read,omitempty"`
	Command string `json:"command,omitempty"`
}

// A Kind says what an item is.
type Kind string

// The kinds of waiting item, and then of new item.
const (
	Problem  Kind = "problem"
	Register Kind = "register"
	Approve  Kind = "approve"
	Confirm  Kind = "confirm"
	Rejected Kind = "rejected"
	Dispute  Kind = "dispute"

	Verdict    Kind = "verdict"
	Concern    Kind = "concern"
	Deviation  Kind = "deviation"
	FailedTest Kind = "failed-test"
	Key        Kind = "key"
	Pending    Kind = "pending" // a plan that waits for someone else
)

// order is the order of the kinds in an inbox.
var order = []Kind{Problem, Register, Approve, Confirm, Rejected, Dispute, Verdict, Concern, Deviation, FailedTest, Key, Pending}

// Gather fetches, and then reads every study, or only the one that the user named.
// It never commits or pushes. A zero since asks for the default of [Of].
func Gather(s *app.Session, since time.Time) (Inbox, error) {
	var all Inbox
	s.ReadOnly = true
	if err := refs.FetchStudies(s.Where()); err != nil {
		return all, err
	}
	listed, err := refs.Studies(s.Where())
	if err != nil {
		return all, err
	}
	if s.Lab != "" || s.Study != "" || len(listed) == 0 {
		return Of(s, since)
	}
	for _, study := range listed {
		one, err := Inbox{}, study.Err
		if err == nil {
			one, err = Of(s.ForStudy(study.Name), since)
		}
		if err != nil { // one damaged study must not hide the others
			one = Inbox{Waiting: []Item{{Study: study.Name, Kind: Problem, Text: "it cannot be read: " + err.Error(), Command: "git claimset doctor"}}}
		} else if study.Behind > 0 {
			one.Waiting = append(one.Waiting, Item{
				Study: study.Name, Kind: Problem, Command: "git claimset sync --study " + study.Name,
				Text: "the latest work is not shown, because this clone has events that are not pushed",
			})
		}
		all.add(one)
	}
	return all, nil
}

// Of returns the inbox of the session's study as it stands, without fetching.
//
// If since is zero, the new items begin a week ago, or at the person's last event if
// that is earlier. For someone who has not yet taken part, everything is new.
func Of(s *app.Session, since time.Time) (Inbox, error) {
	logs, _, err := s.Load()
	if err != nil {
		return Inbox{}, err
	}
	r := newReader(s, logs, since)
	r.findWaiting()
	r.findNew(r.main)
	for _, log := range logs.Unmerged() {
		r.findNew(logs.View(log.Name))
	}
	var sorted Inbox
	sorted.add(r.inbox)
	return sorted, nil
}

func (in *Inbox) add(other Inbox) {
	in.Studies = append(in.Studies, other.Studies...)
	for _, item := range other.Waiting {
		// One command registers a person in every study.
		if item.Kind != Register || !slices.ContainsFunc(in.Waiting, func(i Item) bool { return i.Kind == Register }) {
			in.Waiting = append(in.Waiting, item)
		}
	}
	in.New = append(in.New, other.New...)
	byKind := func(a, b Item) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) }
	slices.SortStableFunc(in.Waiting, byKind)
	slices.SortStableFunc(in.New, byKind)
}

// defaultSince implements the default that Of describes.
func defaultSince(r *record.Record, person event.ID) event.Time {
	for _, e := range slices.Backward(r.Events()) {
		if _, isKey := record.KeyChangeIn(e); person != "" && r.Same(e.By, person) && e.Type != event.TypeActor && !isKey {
			return min(e.At, event.TimeOf(time.Now().AddDate(0, 0, -7)))
		}
	}
	return ""
}

// Lines returns the inbox as text.
func (in Inbox) Lines() []string {
	lines := []string{"Waiting for you:"}
	if len(in.Waiting) == 0 {
		lines[0] = "Nothing waits for you."
	}
	lines = append(lines, itemLines(in.Waiting)...)
	since := ""
	if len(in.Studies) > 0 && in.Studies[0].Since != "" &&
		!slices.ContainsFunc(in.Studies, func(s Study) bool { return s.Since.Date() != in.Studies[0].Since.Date() }) {
		since = " since " + in.Studies[0].Since.Date()
	}
	if len(in.New) == 0 {
		return append(lines, "", "Nothing is new"+since+".")
	}
	return slices.Concat(lines, []string{"", "New" + since + ":"}, itemLines(in.New))
}

func itemLines(items []Item) (lines []string) {
	for _, item := range items {
		if item.Study == "" {
			lines = append(lines, "  "+item.Text)
		} else {
			lines = append(lines, fmt.Sprintf("  %s: %s", item.Study, item.Text))
		}
		for _, command := range []string{item.Read, item.Command} {
			if command != "" {
				lines = append(lines, "      "+command)
			}
		}
	}
	return lines
}
