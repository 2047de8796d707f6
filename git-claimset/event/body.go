package event

import (
	"errors"
	"strings"

	"claimset/git-claimset/canon"
)

// A Type is a type of event (§5).
type Type string

// The types of the specification. Extensions register more.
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
	// Refs shows v every reference that the body holds.
	Refs(v Visitor)
	// Gist returns the content in a line, for lists.
	Gist() string
}

type kind struct {
	prefix  string
	newBody func() Body
}

var (
	kinds        = map[Type]kind{}
	typeOfPrefix = map[string]Type{}
	types        []Type
)

// Register adds a type of event, given its prefix and its body.
func Register[B any, P interface {
	*B
	Body
}](prefix string) {
	t := P(new(B)).Type()
	kinds[t] = kind{prefix, func() Body { return P(new(B)) }}
	typeOfPrefix[prefix] = t
	types = append(types, t)
}

func init() {
	Register[Init]("INIT")
	Register[Actor]("AC")
	Register[Question]("Q")
	Register[Hypothesis]("H")
	Register[Status]("ST")
	Register[Assumption]("AS")
	Register[Plan]("PL")
	Register[Approval]("AP")
	Register[Run]("RN")
	Register[Result]("RS")
	Register[Decision]("DC")
	Register[Deviation]("DV")
	Register[Check]("CK")
	Register[Artefact]("AR")
	Register[Note]("NT")
	Register[Merge]("MG")
	Register[Paper]("PA")
	Register[Relocation]("MV")
	Register[Term]("TM")
	Register[Source]("SR")
	Register[Extension]("EX")
}

// Types returns every known type.
func Types() []Type { return types }

// Prefix returns what the IDs of type t begin with, or "" for an unknown type.
func (t Type) Prefix() string { return kinds[t].prefix }

// Withheld is what stands in place of a body left out at publication (§8).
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

// Malformed is what stands in place of a body that cannot be read as its type's.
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

// Body returns e's body: its type's, or a *Withheld, or a *Malformed.
func (e *Event) Body() Body {
	return e.body.get(func() Body { return Decode(e.Type, e.Raw) })
}

// Decode reads a body afresh, so that the caller may change it.
func Decode(t Type, raw canon.Value) Body {
	var body Body
	switch k, known := kinds[t]; {
	case isWithheld(raw):
		body = new(Withheld)
	case known:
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
	// The search is quick if its first letter is rare, as a quote is not.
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
