package inbox

import (
	"fmt"
	"slices"
	"time"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/app/people"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// A reader fills the inbox of one study.
type reader struct {
	session *app.Session
	logs    *record.Logs
	main    *record.Record
	Study
	// guessed is set if Person was recognised only by git's user.name.
	guessed bool
	inbox   Inbox
}

func newReader(s *app.Session, logs *record.Logs, since time.Time) *reader {
	r := &reader{session: s, logs: logs, main: logs.View("")}
	r.Name, r.Person = s.Place().Name, people.Me(s, r.main)
	r.guessed = r.Person != s.Actor(r.main)
	if r.Since = event.TimeOf(since); since.IsZero() {
		r.Since = defaultSince(r.main, r.Person)
	}
	r.inbox.Studies = []Study{r.Study}
	return r
}

func (r *reader) isMe(actor event.ID) bool { return r.Person != "" && r.main.Same(actor, r.Person) }

// who gives an actor's name and ID.
func (r *reader) who(actor event.ID) string {
	return fmt.Sprintf("%s (%s)", people.Name(r.main, actor), actor)
}

// command returns a command line for this study.
func (r *reader) command(words ...string) string {
	where := []string{"--study", r.Name}
	if s := r.session; s.Lab != "" || r.Name == "" {
		where = []string{"--lab", app.ShortPath(s.Place().Dir)}
	}
	return event.ShellWords(slices.Concat([]string{"git", "claimset"}, words, where)...)
}

// write is command for one that writes as the person.
func (r *reader) write(words ...string) string {
	if r.Person != "" && r.session.By != "" {
		words = append(words, "--by", string(r.Person))
	}
	return r.command(words...)
}

func (r *reader) item(kind Kind, e *event.Event, format string, args ...any) Item {
	return Item{Study: r.Name, Kind: kind, Event: e.ID, At: e.At, Text: fmt.Sprintf(format, args...)}
}

// wait adds an item that waits for the person.
func (r *reader) wait(item Item, read, command string) {
	item.Read, item.Command = read, command
	r.inbox.Waiting = append(r.inbox.Waiting, item)
}

// tell adds an item if it is new.
func (r *reader) tell(item Item, read string) {
	if item.Read = read; item.At >= r.Since {
		r.inbox.New = append(r.inbox.New, item)
	}
}
