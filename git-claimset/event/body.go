package event

import (
	"errors"
	"strings"

	"claimset/git-claimset/canon"
)

// A Type is a type of event (§5).
type Type string

// The types of the specification. Extensions add others with [Register].
const (
	TypeInit       Type = "init"
	TypeActor      Type = "actor"
	TypeQuestion   Type = "question"
	TypeHypothesis Type = "hypothesis"
	TypeStatus     Type = "status"
	TypeAssumption Type = "assumption"
	TypePlan       Type = "plan"
	TypeApproval   Type = "approval"
	TypeRun        Type = "run"
	TypeResult     Type = "result"
	TypeDecision   Type = "decision"
	TypeDeviation  Type = "deviation"
	TypeCheck      Type = "check"
	TypeArtefact   Type = "artefact"
	TypeNote       Type = "note"
	TypeMerge      Type = "merge"
	TypePaper      Type = "paper"
	TypeRelocation Type = "relocation"
	TypeTerm       Type = "term"
	TypeSource     Type = "source"
	TypeExtension  Type = "extension"
)

// A Body is the typed content of an event.
type Body interface {
	// Type returns the type of the events that have this body.
	Type() Type
	// Refs calls v for every reference in the body.
	Refs(v Visitor)
	// Gist returns a one-line summary, for lists.
	Gist() string
}

// A kind ties a type of event to the prefix of its IDs and to its body.
type kind struct {
	typ     Type
	prefix  string
	newBody func() Body
}

func kindOf[B any, P interface {
	*B
	Body
}](prefix string) kind {
	return kind{P(new(B)).Type(), prefix, func() Body { return P(new(B)) }}
}

// A registry indexes the known types of event.
type registry struct {
	types    []Type
	byType   map[Type]kind
	byPrefix map[string]Type
}

func newRegistry(kinds ...kind) *registry {
	r := &registry{byType: map[Type]kind{}, byPrefix: map[string]Type{}}
	for _, k := range kinds {
		r.add(k)
	}
	return r
}

func (r *registry) add(k kind) {
	r.types, r.byType[k.typ], r.byPrefix[k.prefix] = append(r.types, k.typ), k, k.typ
}

var known = newRegistry(
	kindOf[Init]("INIT"),
	kindOf[Actor]("AC"),
	kindOf[Question]("Q"),
	kindOf[Hypothesis]("H"),
	kindOf[Status]("ST"),
	kindOf[Assumption]("AS"),
	kindOf[Plan]("PL"),
	kindOf[Approval]("AP"),
	kindOf[Run]("RN"),
	kindOf[Result]("RS"),
	kindOf[Decision]("DC"),
	kindOf[Deviation]("DV"),
	kindOf[Check]("CK"),
	kindOf[Artefact]("AR"),
	kindOf[Note]("NT"),
	kindOf[Merge]("MG"),
	kindOf[Paper]("PA"),
	kindOf[Relocation]("MV"),
	kindOf[Term]("TM"),
	kindOf[Source]("SR"),
	kindOf[Extension]("EX"),
)

// Register adds a type of event, given its body and the prefix of its IDs. It
// must be called before any event is read.
func Register[B any, P interface {
	*B
	Body
}](prefix string) {
	known.add(kindOf[B, P](prefix))
}

// Types returns every known type.
func Types() []Type { return known.types }

// Prefix returns what the IDs of type t begin with, or "" for an unknown type.
func (t Type) Prefix() string { return known.byType[t].prefix }

// Withheld replaces a body that was left out at publication (§8).
type Withheld struct {
	Withheld bool   `json:"withheld"`
	Reason   string `json:"reason"`
	Comment  string `json:"comment,omitempty"`
}

// Type implements Body.
func (*Withheld) Type() Type { return "" }

// Refs implements Body.
func (*Withheld) Refs(Visitor) {}

// Gist implements Body.
func (w *Withheld) Gist() string { return "(withheld: " + w.Reason + ")" }

// Malformed replaces a body that cannot be decoded as its event's type.
type Malformed struct {
	Problem string
	Field   string // the top-level key whose value is wrong, if that is known
}

// Type implements Body.
func (*Malformed) Type() Type { return "" }

// Refs implements Body.
func (*Malformed) Refs(Visitor) {}

// Gist implements Body.
func (m *Malformed) Gist() string { return "(unreadable: " + m.Problem + ")" }

// Body returns e's decoded body, which may be a *Withheld or a *Malformed.
func (e *Event) Body() Body {
	return e.body.get(func() Body { return Decode(e.Type, e.Raw) })
}

// Decode returns a new copy of a body, which the caller may change.
func Decode(t Type, raw canon.Value) Body {
	var body Body
	switch k, ok := known.byType[t]; {
	case isWithheld(raw):
		body = new(Withheld)
	case ok:
		body = k.newBody()
	default:
		return &Malformed{Problem: "its type is not known"}
	}
	if err := canon.Unmarshal(raw, body); err != nil {
		bad := &Malformed{Problem: err.Error()}
		if wrong, ok := errors.AsType[*canon.TypeError](err); ok {
			bad.Field, _, _ = strings.Cut(wrong.Path, ".")
		}
		return bad
	}
	return body
}

// Withheld reports whether e's body was left out at publication.
func (e *Event) Withheld() bool {
	body := e.body.p.Load()
	if body == nil { // cheaper than decoding it
		return isWithheld(e.Raw)
	}
	_, withheld := (*body).(*Withheld)
	return withheld
}

func isWithheld(raw canon.Value) bool {
	// The opening quote is left out: Contains is faster if the first byte is rare.
	return strings.Contains(string(raw), `withheld"`) && raw.Get("withheld") == "true"
}

// As returns e's body as a *B, or nil if e is nil or has no such body to read.
func As[B any](e *Event) *B {
	if e == nil {
		return nil
	}
	body, _ := any(e.Body()).(*B)
	return body
}
