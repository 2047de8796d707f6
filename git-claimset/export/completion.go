package export

import (
	"fmt"
	"strings"

	"claimset/git-claimset/event"
)

// An Item is something that a draft still needs.
type Item struct {
	// Where is a path into the draft, such as claims.C2.about.
	Where string `json:"where"`
	What  string `json:"what"`
	// Rule is the rule of the claimset specification that is broken until then, if any.
	Rule  string `json:"rule,omitempty"`
	Group Group  `json:"group,omitempty"`
}

func (i Item) String() string {
	if i.Rule == "" {
		return i.Where + ": " + i.What
	}
	return fmt.Sprintf("%s: %s [rule %s]", i.Where, i.What, i.Rule)
}

// todo lists a default or some wording for a person to look over.
func (b *builder) todo(where, format string, args ...any) {
	b.list(Item{Where: where, What: fmt.Sprintf(format, args...), Group: Review})
}

// tell lists something that the record holds, and that readers would miss in the draft.
func (b *builder) tell(where, format string, args ...any) {
	b.list(Item{Where: where, What: fmt.Sprintf(format, args...), Group: Disclose})
}

// ruleBroken lists a rule of the claimset specification that the draft breaks.
func (b *builder) ruleBroken(rule, where, format string, args ...any) {
	b.list(Item{Where: where, What: fmt.Sprintf(format, args...), Rule: rule, Group: Required})
}

func (b *builder) list(item Item) {
	if !b.listed[item] {
		b.listed[item], b.Completion = true, append(b.Completion, item)
	}
}

// listDefaults lists the fields that a draft fills with a neutral default (§9).
func (b *builder) listDefaults() {
	b.ruleBroken("19", "paper.licence", "ask the responsible person which licence the paper has")
	b.ruleBroken("16", "contributors", "ask who is supervisor and who is guarantor; exactly one person is guarantor, with an ORCID iD")
	b.todo("paper.contributions", "give the main claims the role principal, and list them here")
	b.todo("paper.autonomy", "say how autonomous the work was")
	b.todo("claims", "confirm each claim's type and novelty, give its scope, and link it to its assumptions")
	b.todo("evidence", "confirm each profile and design, and reword the descriptions for readers")
	b.todo("definitions", "define your own methods with every equation, check those against the code, and have the supervisor approve them")
	for _, d := range b.Draft.Definitions {
		if d.Source != "" {
			b.todo("definitions."+d.ID+".source", "make it an entry of references, and name that here")
		}
	}
	for _, c := range b.Draft.Claims {
		b.listClaimDefaults(&c)
	}
	b.listOmissions()
	b.noteExtensions()
	b.noteConcerns()
}

func (b *builder) listClaimDefaults(c *Claim) {
	if c.Hypothesis == nil {
		if b.paper != nil && c.Estimate == nil {
			b.todo("claims."+c.ID, "remove this assumption if no claim of this paper rests on it")
		}
		return
	}
	if c.Hypothesis.Outcome != event.Supported {
		b.todo(c.where("statement"), "the outcome is %s: say plainly what was not found, and under what scope", c.Hypothesis.Outcome)
	}
	if c.About == nil {
		b.todo(c.where("about"), "give its subject, relation, object, comparator and conditions")
	}
}

// listOmissions lists the events that are left out of the draft.
func (b *builder) listOmissions() {
	var withheld []string
	for _, e := range b.record.Events() {
		if e.Withheld() {
			withheld = append(withheld, fmt.Sprintf("%s (%s)", e.ID, e.Type))
		}
	}
	for _, run := range b.record.All(event.TypeRun) {
		if _, err := b.record.RowValues(run.ID); err != nil && !run.Withheld() {
			b.tell("paper", "nothing is taken from the results of %s, since %v", run.ID, err)
		}
	}
	if len(withheld) > 0 {
		b.tell("paper", "nothing is taken from the withheld %s; supply what may be published", strings.Join(withheld, ", "))
	}
	for _, e := range b.record.Current(event.TypeCheck) {
		if _, exported := b.idOf(e.ID); !exported && !e.Withheld() {
			b.tell("claims", "the check %s is on no claim: %s", e.ID, e.Body().Gist())
		}
	}
}
