package people

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// gitConfig returns one of git's settings for the session's open lab, or "" outside git.
func gitConfig(s *app.Session, key string) string {
	if code := s.Place().Code; code != nil {
		return code.Config(key)
	}
	return ""
}

// Name returns the current name of an actor.
func Name(r *record.Record, actor event.ID) string {
	if a := record.Body[event.Actor](r, actor); a != nil {
		return a.Name
	}
	return "(withheld)"
}

// Named returns the first version of each person in r who has this name, whatever its
// case, spacing or Unicode form.
func Named(r *record.Record, name string) (found []event.ID) {
	plain := func(s string) string { return norm.NFC.String(strings.Join(strings.Fields(s), " ")) }
	for _, e := range r.Current(event.TypeActor) {
		if r.ActorKind(e.ID) == event.Human && strings.EqualFold(plain(Name(r, e.ID)), plain(name)) {
			found = append(found, r.Root(e.ID))
		}
	}
	return found
}

// Me returns the person who uses the session: its actor or, if it has none, the one
// person in r who has git's user.name. It returns "" if that is nobody.
func Me(s *app.Session, r *record.Record) event.ID {
	if actor := s.Actor(r); r.ActorKind(actor) == event.Human {
		return actor
	} else if actor != "" || app.Harness() != "" {
		return ""
	}
	if found := Named(r, gitConfig(s, "user.name")); len(found) == 1 {
		return found[0]
	}
	return ""
}

// RegisterMe makes the person that git's user.name names the clone's default writer.
// It registers them, unless someone has done so already.
func RegisterMe(s *app.Session) error {
	if harness := app.Harness(); harness != "" {
		return rules.Refuse(rules.L28, "--me registers a person, and this command comes from inside %s", harness).
			Try(`register yourself with git claimset actor --kind agent, and a person with --words "their reply"`)
	}
	place, err := s.OpenForWrite()
	if err != nil {
		return err
	}
	name := gitConfig(s, "user.name")
	if place.Code == nil {
		return app.Usagef("--me takes your name from a git repository, and there is none here").Try(`git claimset actor --kind human --name "Your Name"`)
	} else if event.Blank(name) {
		return app.Usagef("git does not know your name").Try(`git config --global user.name "Your Name"`)
	}
	var me *event.Event
	change, err := s.WriteOnLatest(func(tx *lab.Tx, _ lab.Draft) error {
		r := tx.Main()
		switch found := Named(r, name); {
		case r.ActorKind(s.Actor(r)) == event.Human:
			me = r.Latest(s.Actor(r))
		case len(found) == 1:
			me = r.Latest(found[0])
		case len(found) > 1:
			return rules.Refuse(rules.Record, "%s are all called %s", event.Join(found, ", "), name).Try("say which you are with --by, or set CLAIMSET_ACTOR")
		default:
			return app.AppendAll(tx, lab.Draft{By: lab.Self}, &event.Actor{Kind: event.Human, Name: name})
		}
		return nil
	})
	if err != nil {
		return err
	}
	if len(change.Events) > 0 {
		me = app.Last(change)
	}
	s.SetDefaultWriter(me)
	s.Say(lab.Info, "in %s you write as %s, %s", place.Name, me.ID, event.As[event.Actor](me).Name)
	return nil
}
