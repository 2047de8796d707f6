package hypgraph_test

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/graph/hypgraph"
)

func node(b *hypgraph.Bundle, id string) *hypgraph.Node {
	if i := slices.IndexFunc(b.Nodes, func(n *hypgraph.Node) bool { return n.ID == id }); i >= 0 {
		return b.Nodes[i]
	}
	return new(hypgraph.Node)
}

// importProblems returns the reasons for which HypGraph's import would reject a
// bundle whose hashes are right: it also compares each row's fields with its event.
func importProblems(b hypgraph.Bundle) (found []string) {
	problem := func(format string, args ...any) { found = append(found, fmt.Sprintf(format, args...)) }
	if node(&b, b.Scope.Inv).Type != "investigation" {
		problem("the scope names no investigation")
	}
	for _, n := range b.Nodes {
		if n.Inv == nil {
			problem("node %s has a null inv", n.ID)
		} else if n.ID != b.Scope.Inv && *n.Inv != b.Scope.Inv {
			problem("node %s is outside the scope", n.ID)
		}
	}

	stamps, reasons := map[string]hypgraph.Stamp{}, map[string]string{}
	for _, n := range b.Nodes {
		stamps["node "+n.ID] = hypgraph.Stamp{At: n.CreatedAt, By: n.CreatedBy}
	}
	for _, v := range b.Versions {
		row := fmt.Sprint("version ", v.Node, " ", v.V)
		stamps[row], reasons[row] = v.Stamp, v.Reason
	}
	for _, e := range b.Edges {
		stamps[fmt.Sprint("edge ", e.ID)] = e.Stamp
	}
	for _, w := range b.Withdrawals {
		stamps["withdrawal "+w.Node] = w.Stamp
	}
	for _, r := range b.Retractions {
		stamps[fmt.Sprint("retraction ", r.Edge)] = r.Stamp
	}

	for _, e := range b.Events {
		body := canon.Value(e.Body)
		p := func(key string) string { return body.Get("payload").Get(key).String() }
		actor, ref := body.Get("actor").String(), body.Get("ref").String()
		credited := cmp.Or(p("as"), actor)
		if credited != actor && actor != "importer" {
			problem("only the importer may credit an author, as event %d does", e.Seq)
		}
		same := func(row, field, got, want string) {
			if got != want {
				problem("%s has the %s %q, but its event has %q", row, field, got, want)
			}
		}
		stamped := func(row, by string) {
			same(row, "author", stamps[row].By, by)
			same(row, "time", stamps[row].At, body.Get("at").String())
		}
		created := func(id, kind string) {
			n := node(&b, id)
			stamped("node "+id, credited)
			stamped("version "+id+" 1", actor)
			same("version "+id+" 1", "reason", reasons["version "+id+" 1"], "")
			same("node "+id, "type", n.Type, kind)
			same("node "+id, "code", n.Code, p("code"))
			same("node "+id, "inv", string(canon.Marshal(n.Inv)), string(body.Get("payload").Get("inv")))
		}
		switch body.Get("kind").String() {
		case "create":
			created(ref, p("type"))
		case "review":
			created(p("review"), "review")
		case "revise":
			stamped("version "+ref+" "+p("v"), actor)
		case "link":
			stamped("edge "+p("edge"), actor)
		case "retract":
			stamped("retraction "+p("edge"), actor)
		case "withdraw":
			stamped("withdrawal "+ref, credited)
		}
	}
	return found
}
