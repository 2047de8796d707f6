package event

import (
	"strings"

	"claimset/git-claimset/canon"
)

// Question is a research question or aim (§5.3).
type Question struct {
	Text string `json:"text"`
	Blocks
}

// Type implements Body.
func (*Question) Type() Type { return TypeQuestion }

// Refs implements Body.
func (*Question) Refs(Visitor) {}

// Gist implements Body.
func (b *Question) Gist() string { return b.Text }

// Term is something that the study names and defines (§5.19).
type Term struct {
	Term       string      `json:"term"`
	Kind       string      `json:"kind"`
	Definition string      `json:"definition"`
	Source     string      `json:"source,omitempty"`
	Broader    []ID        `json:"broader,omitempty"`
	Code       canon.Value `json:"code,omitempty"` // the qualitative block before v0.20
	Blocks
}

// CurrentKind returns the term's kind under its present name.
func (b *Term) CurrentKind() string {
	if b.Kind == "measure" {
		return "variable"
	}
	return b.Kind
}

// Type implements Body.
func (*Term) Type() Type { return TypeTerm }

// Refs implements Body.
func (b *Term) Refs(v Visitor) { v.Each("broader", b.Broader, TypeTerm) }

// Gist implements Body.
func (b *Term) Gist() string { return b.Term + " (" + b.Kind + ")" }

// Hypothesis is a statement put up for testing (§5.4).
type Hypothesis struct {
	Statement  string `json:"statement"`
	Question   ID     `json:"question"`
	Origin     string `json:"origin"`
	PromptedBy []ID   `json:"prompted_by,omitempty"`
	// Independence says what it rests on, and why earlier runs played no part (L31).
	Independence string `json:"independence,omitempty"`
	About        *About `json:"about,omitempty"`
	Blocks
}

// Type implements Body.
func (*Hypothesis) Type() Type { return TypeHypothesis }

// Refs implements Body.
func (b *Hypothesis) Refs(v Visitor) {
	v.One("question", &b.Question, TypeQuestion)
	v.Each("prompted_by", b.PromptedBy)
	v.Marks("statement", &b.Statement)
	b.About.Refs(v)
}

// Gist implements Body.
func (b *Hypothesis) Gist() string { return Unmarked(b.Statement) }

// About is a statement in structured form. Each slot names a term or gives short text.
type About struct {
	Subject    string      `json:"subject"`
	Relation   string      `json:"relation"`
	Object     AboutObject `json:"object"`
	Comparator *string     `json:"comparator"`
	Conditions []string    `json:"conditions"`
}

// Slots returns every filled slot of a, which may be nil.
func (a *About) Slots() []*string {
	if a == nil {
		return nil
	}
	slots := []*string{&a.Subject}
	for i := range a.Object.Slots {
		slots = append(slots, &a.Object.Slots[i])
	}
	if a.Comparator != nil {
		slots = append(slots, a.Comparator)
	}
	for i := range a.Conditions {
		slots = append(slots, &a.Conditions[i])
	}
	return slots
}

// Refs visits the terms that a names.
func (a *About) Refs(v Visitor) {
	for _, slot := range a.Slots() {
		v.Slot("about", slot)
	}
}

// Terms returns the terms that a names.
func (a *About) Terms() []ID {
	var terms []ID
	for _, slot := range a.Slots() {
		if id, ok := TermIn(*slot); ok {
			terms = append(terms, id)
		}
	}
	return terms
}

// An AboutObject is null, one slot, or a list of variables.
type AboutObject struct {
	Slots  []string
	IsList bool
}

// AppendJSON implements canon.Marshaler.
func (o AboutObject) AppendJSON(dst []byte) []byte {
	switch {
	case o.IsList:
		return append(dst, canon.Marshal(o.Slots)...)
	case len(o.Slots) == 0:
		return append(dst, canon.Null...)
	}
	return append(dst, canon.Marshal(o.Slots[0])...)
}

// DecodeJSON implements canon.Unmarshaler.
func (o *AboutObject) DecodeJSON(v canon.Value) error {
	if slot, ok := v.Text(); ok {
		*o = AboutObject{Slots: []string{slot}}
		return nil
	}
	o.IsList = true
	return canon.Unmarshal(v, &o.Slots)
}

// Status changes the status of a hypothesis (§5.5).
type Status struct {
	Target    ID       `json:"target"`
	To        Standing `json:"to"`
	Rationale string   `json:"rationale"`
	Evidence  []ID     `json:"evidence,omitempty"`
	RevisedTo ID       `json:"revised_to,omitempty"`
	Plan      ID       `json:"plan,omitempty"`
	Rule      string   `json:"rule,omitempty"` // which text rule the evidence met
	Blocks
}

// RuleOutcomes gives the outcome for each value of a status's Rule.
var RuleOutcomes = map[string]Standing{"supported": Supported, "not_supported": NotSupported, "neither": Inconclusive}

// Type implements Body.
func (*Status) Type() Type { return TypeStatus }

// Refs implements Body.
func (b *Status) Refs(v Visitor) {
	v.One("target", &b.Target, TypeHypothesis)
	v.Each("evidence", b.Evidence)
	v.One("revised_to", &b.RevisedTo, TypeHypothesis)
	v.One("plan", &b.Plan, TypePlan)
}

// Gist implements Body.
func (b *Status) Gist() string { return string(b.Target) + " " + string(b.To) + ": " + b.Rationale }

// Assumption is something that the study takes as given (§5.6).
type Assumption struct {
	Statement     string `json:"statement"`
	Category      string `json:"category"`
	Check         string `json:"check"`
	CheckEvidence ID     `json:"check_evidence,omitempty"`
	Blocks
}

// Type implements Body.
func (*Assumption) Type() Type { return TypeAssumption }

// Refs implements Body.
func (b *Assumption) Refs(v Visitor) { v.One("check_evidence", &b.CheckEvidence) }

// Gist implements Body.
func (b *Assumption) Gist() string { return Unmarked(b.Statement) }

// Decision is a choice that changes the direction of the work (§5.11).
type Decision struct {
	Text       string `json:"text"`
	PromptedBy []ID   `json:"prompted_by,omitempty"`
	Affects    []ID   `json:"affects,omitempty"`
	Void       *Void  `json:"void,omitempty"`
	Relay
	Blocks
}

// Void sets a decided plan aside because its runs were defective, in favour of
// a repeat of the same test (L37).
type Void struct {
	Plan       ID   `json:"plan"`
	RepeatedBy ID   `json:"repeated_by"`
	Defects    []ID `json:"defects"`
}

// Type implements Body.
func (*Decision) Type() Type { return TypeDecision }

// Refs implements Body.
func (b *Decision) Refs(v Visitor) {
	v.Each("prompted_by", b.PromptedBy)
	v.Each("affects", b.Affects)
	if b.Void != nil {
		v.One("void", &b.Void.Plan, TypePlan)
		v.One("void", &b.Void.RepeatedBy, TypePlan)
		v.Each("void", b.Void.Defects, TypeDeviation)
	}
	v.One("on_behalf_of", &b.OnBehalfOf, TypeActor)
}

// Gist implements Body.
func (b *Decision) Gist() string {
	if b.Void == nil {
		return b.Text
	}
	return string(b.Void.Plan) + " is void, repeated by " + string(b.Void.RepeatedBy) + ": " + b.Text + b.suffix()
}

// Note is an observation that is not yet anything else (§5.15).
type Note struct {
	Text     string `json:"text"`
	RefersTo []ID   `json:"refers_to,omitempty"`
	Blocks
}

// Type implements Body.
func (*Note) Type() Type { return TypeNote }

// Refs implements Body.
func (b *Note) Refs(v Visitor) { v.Each("refers_to", b.RefersTo) }

// Gist implements Body.
func (b *Note) Gist() string { return b.Text }

// Paper names the questions that one paper reports (§5.17).
type Paper struct {
	Name      string `json:"name"`
	Questions []ID   `json:"questions"`
	Title     string `json:"title,omitempty"`
	Blocks
}

// Type implements Body.
func (*Paper) Type() Type { return TypePaper }

// Refs implements Body.
func (b *Paper) Refs(v Visitor) { v.Each("questions", b.Questions, TypeQuestion) }

// Gist implements Body.
func (b *Paper) Gist() string {
	return strings.TrimSpace(b.Name + " (" + Join(b.Questions, ", ") + ") " + b.Title)
}
