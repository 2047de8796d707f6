package export

import (
	"cmp"
	"slices"

	"claimset/git-claimset/event"
)

const author = "author"

// An activity is when an actor wrote events, and of which types.
type activity struct {
	period *Period
	wrote  map[event.Type]bool
}

func (b *builder) activities() map[event.ID]activity {
	activities := map[event.ID]activity{}
	for _, e := range b.record.Events() {
		by, date := b.record.Root(e.By), e.At.Date()
		t, seen := activities[by]
		if !seen {
			t = activity{&Period{date, date}, map[event.Type]bool{}}
			activities[by] = t
		}
		t.period.Start, t.period.End = min(t.period.Start, date), max(t.period.End, date)
		t.wrote[e.Type] = true
	}
	return activities
}

// authored reports whether the actor did more than register and check.
func (t activity) authored() bool {
	for kind := range t.wrote {
		if kind != event.TypeActor && kind != event.TypeCheck {
			return true
		}
	}
	return false
}

func (b *builder) addContributors() {
	activities := b.activities()
	for _, e := range b.record.Current(event.TypeActor) {
		actor := event.As[event.Actor](e)
		if actor == nil {
			continue
		}
		c := Contributor{ID: nextID("P", b.Draft.Contributors), Type: actor.Kind, Name: actor.Name, Positions: []string{"contributor"}}
		if actor.Kind == event.Agent {
			b.describeAgent(&c, actor, activities[b.record.Root(e.ID)])
		} else {
			c.ORCID = actor.ORCID
		}
		b.Draft.Contributors = append(b.Draft.Contributors, c)
		b.mapID(e, c.ID)
	}
}

func (b *builder) describeAgent(c *Contributor, actor *event.Actor, t activity) {
	c.System, c.Label, c.RecordSource, c.RunPeriod = actor.System, actor.Label, actor.RecordSource, t.period
	for _, model := range actor.Models {
		c.Models = appendNew(c.Models, ModelUse{Model: b.model(model, t.period)})
	}
	if len(c.Models) == 1 {
		c.Models[0].Role = "sole"
	}
	if t.wrote[event.TypeRun] {
		c.Tools = []string{"code_execution"}
	}
	if t.authored() {
		c.Positions = []string{author}
	} else if t.wrote[event.TypeCheck] {
		c.AITasks = []Task{{Task: "review", Extent: "full"}}
	}
}

// model returns the ID of a model, and adds the model to the draft if it is new.
// used is the period in which an agent used it, or nil.
func (b *builder) model(m event.Model, used *Period) string {
	i := slices.IndexFunc(b.Draft.Models, func(known Model) bool { return known.Model == m })
	if i < 0 {
		i = len(b.Draft.Models)
		b.Draft.Models = append(b.Draft.Models, Model{ID: nextID("M", b.Draft.Models), Model: m})
	}
	known := &b.Draft.Models[i]
	if used != nil {
		known.Accessed = min(cmp.Or(known.Accessed, used.Start), used.Start)
	}
	return known.ID
}

// checksOn returns the independent checks of a claim, which rests on these events.
func (b *builder) checksOn(claim string, events []event.ID) []Check {
	var checks []Check
	for _, e := range b.record.Current(event.TypeCheck) {
		check := event.As[event.Check](e)
		if check == nil {
			continue
		}
		if _, touches := b.record.Among(events, cmp.Or(b.record.RunOf(check.Target), check.Target)); !touches {
			continue
		}
		switch by, known := b.idOf(cmp.Or(check.OnBehalfOf, e.By)); {
		case !known:
			b.tell("claims."+claim+".checks", "%s (%s) is left out, because whoever made it is withheld", e.ID, check.Outcome)
		case slices.ContainsFunc(b.Draft.Contributors, func(c Contributor) bool { return c.ID == by && c.Positions[0] == author }):
			b.tell("claims."+claim+".checks", "%s (%s) is left out, because %s is an author, and only others' checks count", e.ID, check.Outcome, by)
		default:
			checks = append(checks, Check{by, check.Outcome, check.Extent, check.Notes, check.Resolution})
			b.mapID(e, claim)
		}
	}
	return checks
}
