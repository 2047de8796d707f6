// Package hypgraph writes a record as a HypGraph bundle. It replays the log in
// order, as HypGraph's importer would: an event is a node, and a correction a new
// version of it. It invents no content, and lists whatever it cannot carry over.
package hypgraph

import (
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// A Bundle is a whole graph in HypGraph's exchange format.
type Bundle struct {
	Format         string `json:"format"`
	Generator      string `json:"generator"`
	ExportedAt     string `json:"exported_at"`
	Complete       bool   `json:"complete"`
	RedactedEvents int    `json:"redacted_events"`
	Scope          Scope  `json:"scope"`
	Policy         Policy `json:"policy"`
	Head           string `json:"head"`

	Nodes       []*Node       `json:"nodes"`
	Versions    []Version     `json:"versions"`
	Edges       []Edge        `json:"edges"`
	Withdrawals []Withdrawal  `json:"withdrawals"`
	Retractions []Retraction  `json:"retractions"`
	Leases      []canon.Value `json:"leases"`
	Events      []Event       `json:"events"`

	// Losses is this tool's addition, and lies outside the chain.
	Losses []Loss `json:"losses"`
}

// Scope names the investigation that a bundle holds.
type Scope struct {
	Inv   string `json:"inv"`
	Title string `json:"title"`
}

// Policy lists the actors whose reviews count.
type Policy struct {
	Reviewers []event.ID `json:"reviewers"`
}

// A Node is a row of the table of nodes.
type Node struct {
	ID        string  `json:"id"`
	Type      string  `json:"type"`
	Code      string  `json:"code"`
	Inv       *string `json:"inv"`
	CreatedAt string  `json:"created_at"`
	CreatedBy string  `json:"created_by"`

	version     int
	placeholder bool  // it stands for a withheld body, and takes no edges
	owned       []int // the IDs of the edges that its current version added
}

// A Stamp says when something was done, and by whom.
type Stamp struct {
	At string `json:"at"`
	By string `json:"by"`
}

// A Version is a body of a node. Body is the exact text that is hashed.
type Version struct {
	Node string `json:"node"`
	V    int    `json:"v"`
	Stamp
	Reason string `json:"reason"`
	Body   string `json:"body"`
}

// An Edge joins a version of one node to a version of another.
type Edge struct {
	ID   int    `json:"id"`
	Src  string `json:"src"`
	SrcV int    `json:"src_v"`
	Rel  string `json:"rel"`
	Dst  string `json:"dst"`
	DstV int    `json:"dst_v"`
	Data string `json:"data"`
	Stamp
	Why string `json:"why"`
}

// A Withdrawal withdraws a node.
type Withdrawal struct {
	Node string `json:"node"`
	Stamp
	Why string `json:"why"`
}

// A Retraction retracts an edge.
type Retraction struct {
	Edge int `json:"edge"`
	Stamp
	Why string `json:"why"`
}

// An Event is a link of HypGraph's own hash chain, which covers every row.
type Event struct {
	Seq  int    `json:"seq"`
	Hash string `json:"hash"`
	Body string `json:"body"`
}

// A Loss is something that the bundle does not hold, with the events it concerns.
type Loss struct {
	What   string     `json:"what"`
	Events []event.ID `json:"events"`
}

// A payload is what an event of the chain says of its row. Each kind of event
// sets some of the fields.
type payload struct {
	Type      string      `json:"type,omitempty"`
	Code      string      `json:"code,omitempty"`
	Inv       canon.Value `json:"inv,omitempty"`
	V         int         `json:"v,omitempty"`
	Reason    string      `json:"reason,omitempty"`
	BodySHA   string      `json:"body_sha,omitempty"`
	ReasonSHA string      `json:"reason_sha,omitempty"`
	As        string      `json:"as,omitempty"`

	Review   string `json:"review,omitempty"`
	Verdict  string `json:"verdict,omitempty"`
	OnV      int    `json:"on_v,omitempty"`
	Official *bool  `json:"official,omitempty"`

	Edge    int    `json:"edge,omitempty"`
	Rel     string `json:"rel,omitempty"`
	Dst     string `json:"dst,omitempty"`
	SrcV    int    `json:"src_v,omitempty"`
	DstV    int    `json:"dst_v,omitempty"`
	DataSHA string `json:"data_sha,omitempty"`
	Why     string `json:"why,omitempty"`
	WhySHA  string `json:"why_sha,omitempty"`
}

const (
	// importer is the only actor who may backdate an event or credit its author.
	importer      = "importer"
	investigation = string(event.InitID)
	// excerptLength is how many characters of a reason the chain repeats.
	excerptLength = 300
)

func sha(text string) string { return canon.Sum([]byte(text)).Hex() }

func canonical(v any) string { return string(canon.Marshal(v).Canonical()) }

func timeOf(t event.Time) string { return strings.TrimSuffix(string(t), "Z") + "+00:00" }

func truncate(text string, characters int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), characters)])
}

// A writer adds rows to a bundle, each with its event.
type writer struct {
	Bundle
	stamp Stamp // of what is being written
}

func (w *writer) chain(kind, ref string, p payload) {
	body := canonical(struct {
		At      string  `json:"at"`
		Actor   string  `json:"actor"`
		Kind    string  `json:"kind"`
		Ref     string  `json:"ref"`
		Payload payload `json:"payload"`
		Prev    string  `json:"prev"`
	}{w.stamp.At, importer, kind, ref, p, w.Head})
	w.Head = sha(body)
	w.Events = append(w.Events, Event{len(w.Events) + 1, w.Head, body})
}

// importerStamp is the stamp of a version, an edge or a retraction. HypGraph lets
// only a node and a withdrawal credit their author.
func (w *writer) importerStamp() Stamp { return Stamp{w.stamp.At, importer} }

func (w *writer) addNode(id, code, kind, body string) *Node {
	n := &Node{ID: id, Type: kind, Code: code, CreatedAt: w.stamp.At, CreatedBy: w.stamp.By, version: 1}
	if n.Inv = new(investigation); id == investigation {
		n.Inv = new("") // HypGraph's column takes no null
	}
	w.Nodes = append(w.Nodes, n)
	w.Versions = append(w.Versions, Version{id, 1, w.importerStamp(), "", body})
	return n
}

func (w *writer) create(id, code, kind, body string) *Node {
	n := w.addNode(id, code, kind, body)
	w.chain("create", id, payload{Type: kind, Code: code, Inv: canon.Marshal(n.Inv), V: 1, BodySHA: sha(body), ReasonSHA: sha(""), As: w.stamp.By})
	return n
}

func (w *writer) revise(n *Node, body, reason string) {
	n.version++
	w.Versions = append(w.Versions, Version{n.ID, n.version, w.importerStamp(), reason, body})
	w.chain("revise", n.ID, payload{V: n.version, Reason: truncate(reason, excerptLength), BodySHA: sha(body), ReasonSHA: sha(reason)})
}

func (w *writer) review(id string, target *Node, verdict string, official bool, body string) *Node {
	n := w.addNode(id, id, "review", body)
	w.chain("review", target.ID, payload{
		Review: id, Verdict: verdict, OnV: target.version, Official: &official,
		BodySHA: sha(body), Code: id, Inv: canon.Marshal(n.Inv), As: w.stamp.By,
	})
	w.link(link{src: n, rel: "reviews", dst: target})
	return n
}

// A link is an edge that is yet to be written.
type link struct {
	src  *Node
	rel  string
	dst  *Node
	data canon.Object
	why  string
}

func (w *writer) link(l link) int {
	e := Edge{len(w.Edges) + 1, l.src.ID, l.src.version, l.rel, l.dst.ID, l.dst.version, canonical(l.data), w.importerStamp(), l.why}
	w.Edges = append(w.Edges, e)
	w.chain("link", e.Src, payload{Edge: e.ID, Rel: e.Rel, Dst: e.Dst, SrcV: e.SrcV, DstV: e.DstV, DataSHA: sha(e.Data), WhySHA: sha(e.Why)})
	return e.ID
}

// relink replaces the edges that a node owns with links. An existing edge is kept
// if links has it too and its target has no newer version; otherwise it is retracted.
func (w *writer) relink(n *Node, links []link, why string) {
	old := n.owned
	n.owned = nil
	for _, l := range links {
		i := slices.IndexFunc(old, func(id int) bool {
			e := w.Edges[id-1]
			return e.Src == l.src.ID && e.Rel == l.rel && e.Dst == l.dst.ID && e.Why == l.why && e.Data == canonical(l.data) &&
				(l.dst == n || e.DstV == l.dst.version)
		})
		if i < 0 {
			n.owned = append(n.owned, w.link(l))
		} else {
			n.owned = append(n.owned, old[i])
			old = slices.Delete(old, i, i+1)
		}
	}
	for _, id := range old {
		w.Retractions = append(w.Retractions, Retraction{id, w.importerStamp(), why})
		w.chain("retract", w.Edges[id-1].Src, payload{Edge: id, WhySHA: sha(why)})
	}
}

func (w *writer) withdraw(n *Node, why string) {
	if !slices.ContainsFunc(w.Withdrawals, func(done Withdrawal) bool { return done.Node == n.ID }) {
		w.Withdrawals = append(w.Withdrawals, Withdrawal{n.ID, w.stamp, why})
		w.chain("withdraw", n.ID, payload{Why: truncate(why, excerptLength), WhySHA: sha(why), As: w.stamp.By})
	}
}
