package hypgraph

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/event"
)

var verdicts = map[event.CheckOutcome]string{event.Confirmed: "checked", event.Disputed: "objection"}

func (p *replay) check(b *event.Check) {
	p.withdrawEarlier()
	method := fmt.Sprintf("%s check by %s", b.Extent, cmp.Or(b.OnBehalfOf, p.event.By))
	if !p.addReview("", b.Target, cmp.Or(verdicts[b.Outcome], "inconclusive"), method, cmp.Or(b.Notes, b.Words)) {
		return
	}
	if b.Resolution != "" {
		p.addReview("-resolved", b.Target, "resolved", method, b.Resolution)
	}
	if checker := p.record.Root(p.event.By); !slices.Contains(p.Policy.Reviewers, checker) {
		p.Policy.Reviewers = append(p.Policy.Reviewers, checker)
	}
}

// comment writes an approval or a deviation as a review with the verdict "comment".
func (p *replay) comment(target event.ID, notes string) {
	p.withdrawEarlier()
	p.addReview("", target, "comment", string(p.event.Type), notes)
}

// addReview writes a review, and reports whether the target can have one.
func (p *replay) addReview(suffix string, target event.ID, verdict, method, notes string) bool {
	if !p.allows(link{src: &Node{Type: "review"}, rel: "reviews", dst: p.node(target)}) {
		p.recordLoss("a review is left out with its edge")
		return false
	}
	official, root := verdict != "comment", p.record.Root(p.event.ID)
	fields := p.body().set("verdict", verdict).set("official", official).required("method", 1500, method).required("notes", 4000, notes)
	p.reviews[root] = append(p.reviews[root], p.review(string(p.event.ID)+suffix, p.node(target), verdict, official, fields.String()))
	return true
}
