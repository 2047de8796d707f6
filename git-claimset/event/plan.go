package event

import (
	"cmp"

	"claimset/git-claimset/canon"
)

// Plan fixes a test or an estimate, or describes an exploration, before it is run (§5.7).
type Plan struct {
	Kind             Label               `json:"kind"`
	Hypotheses       []ID                `json:"hypotheses,omitempty"`
	Question         ID                  `json:"question,omitempty"`
	Estimands        canon.Map[Estimand] `json:"estimands,omitempty"`
	Diagnostics      []string            `json:"diagnostics,omitempty"`
	Design           string              `json:"design"`
	Analysis         string              `json:"analysis"`
	Setup            *Setup              `json:"setup,omitempty"`
	NewData          string              `json:"new_data,omitempty"`
	Exclusions       []Exclusion         `json:"exclusions,omitempty"`
	Choices          []Choice            `json:"choices,omitempty"`
	Addresses        []string            `json:"addresses,omitempty"`
	Criterion        string              `json:"criterion,omitempty"` // before v0.5
	Decision         *DecisionRule       `json:"decision,omitempty"`
	Runs             canon.Value         `json:"runs,omitempty"`
	RequiresApproval bool                `json:"requires_approval,omitempty"`
	Data             []DataSet           `json:"data,omitempty"`
	Holdout          []File              `json:"holdout,omitempty"`
	Code
	Blocks
}

// Planned reports whether runs under the plan are confirmatory.
func (b *Plan) Planned() bool { return b.Kind == Confirmatory || b.Kind == Estimation }

// Quantities returns all that the plan reads from its runs: the quantities of
// its rule, or its estimands.
func (b *Plan) Quantities() canon.Map[Quantity] {
	if b.Decision != nil {
		return b.Decision.Quantities
	}
	var quantities canon.Map[Quantity]
	for _, e := range b.Estimands {
		quantities = append(quantities, canon.Entry[Quantity]{Key: e.Key, Value: e.Value.Quantity})
	}
	return quantities
}

// RunsNeeded returns how many runs decide the plan (§5.7.2).
func (b *Plan) RunsNeeded() int {
	var n int
	if canon.Unmarshal(b.Runs, &n) != nil {
		return 1
	}
	return max(n, 1)
}

// Type implements Body.
func (*Plan) Type() Type { return TypePlan }

// Refs implements Body.
func (b *Plan) Refs(v Visitor) {
	v.Each("hypotheses", b.Hypotheses, TypeHypothesis)
	v.One("question", &b.Question, TypeQuestion)
	b.Setup.refs(v)
	b.Decision.refs(v)
	v.extensions(b)
}

// Gist implements Body.
func (b *Plan) Gist() string {
	return string(b.Kind) + " (" + cmp.Or(Join(b.Hypotheses, ", "), string(b.Question), "no hypothesis") + "): " + b.Design
}

// Code is the state of the code when a plan was written or a run made.
type Code struct {
	CodeVersion string `json:"code_version,omitempty"`
	Dirty       *bool  `json:"dirty,omitempty"`
}

// IsDirty reports whether the code had uncommitted changes.
func (c Code) IsDirty() bool { return c.Dirty != nil && *c.Dirty }

// An Exclusion is a rule that leaves units out of the analysis.
type Exclusion struct {
	Name string `json:"name"`
	Rule string `json:"rule"`
}

// A DataSet is data that existed when a plan was written.
type DataSet struct {
	Description string     `json:"description"`
	Hash        canon.Hash `json:"hash,omitempty"`
}

// Setup names the terms of a test by role.
type Setup struct {
	Studied   []ID `json:"studied,omitempty"`
	Cases     []ID `json:"cases,omitempty"`
	Procedure []ID `json:"procedure,omitempty"`
	Lens      []ID `json:"lens,omitempty"`
	Context   []ID `json:"context,omitempty"`
}

// Roles returns each role of s, which may be nil, with its terms.
func (s *Setup) Roles() canon.Map[[]ID] {
	if s == nil {
		return nil
	}
	return canon.Map[[]ID]{
		{Key: "studied", Value: s.Studied}, {Key: "cases", Value: s.Cases}, {Key: "procedure", Value: s.Procedure},
		{Key: "lens", Value: s.Lens}, {Key: "context", Value: s.Context},
	}
}

// Terms returns the terms of every role.
func (s *Setup) Terms() []ID {
	var terms []ID
	for _, role := range s.Roles() {
		terms = append(terms, role.Value...)
	}
	return terms
}

func (s *Setup) refs(v Visitor) {
	for _, role := range s.Roles() {
		v.Each("setup", role.Value, TypeTerm)
	}
}

// A DecisionRule is everything that decides a test's outcome (§5.7.1).
type DecisionRule struct {
	Framework    string              `json:"framework,omitempty"`
	Parameters   canon.Object        `json:"parameters,omitempty"`
	Quantities   canon.Map[Quantity] `json:"quantities,omitempty"`
	Supported    string              `json:"supported,omitempty"`
	NotSupported string              `json:"not_supported,omitempty"`
	Rules        canon.Map[OwnRules] `json:"rules,omitempty"` // by hypothesis
}

// OwnRules are the rules of one hypothesis of a plan.
type OwnRules struct {
	Framework    string       `json:"framework,omitempty"`
	Parameters   canon.Object `json:"parameters,omitempty"`
	Supported    string       `json:"supported,omitempty"`
	NotSupported string       `json:"not_supported,omitempty"`
}

func (d *DecisionRule) refs(v Visitor) {
	if d == nil {
		return
	}
	for i, own := range d.Rules {
		if id := ID(own.Key); id.Type() == TypeHypothesis {
			d.Rules[i].Key = string(v(Ref{"decision.rules", id, []Type{TypeHypothesis}}))
		}
	}
}

// A Quantity says which result a name in a rule stands for.
type Quantity struct {
	Named
	Count      canon.Value  `json:"count,omitempty"` // the qualitative block before v0.20
	Conditions canon.Object `json:"conditions,omitempty"`
	Statistic  canon.Value  `json:"statistic,omitempty"`
	Field      string       `json:"field,omitempty"`
	Run        canon.Value  `json:"run,omitempty"` // position among the deciding runs, from 1
}

// Named is the name of a result's variable. Its JSON key changed in v0.20.
type Named struct {
	Variable string `json:"variable,omitempty"`
	Quantity string `json:"quantity,omitempty"` // before v0.20
}

// Name returns the name, whichever key holds it.
func (n Named) Name() string { return cmp.Or(n.Variable, n.Quantity) }

// Name returns name under the key that records with these features use.
func (f Features) Name(name string) Named {
	if f.Variable {
		return Named{Variable: name}
	}
	return Named{Quantity: name}
}

// Deviation records that a run departed from its plan (§5.12).
type Deviation struct {
	Plan   ID     `json:"plan"`
	Run    ID     `json:"run"`
	Text   string `json:"text"`
	Reason string `json:"reason"`
	Blocks
}

// Type implements Body.
func (*Deviation) Type() Type { return TypeDeviation }

// Refs implements Body.
func (b *Deviation) Refs(v Visitor) {
	v.One("plan", &b.Plan, TypePlan)
	v.One("run", &b.Run, TypeRun)
}

// Gist implements Body.
func (b *Deviation) Gist() string {
	return string(b.Run) + " departed from " + string(b.Plan) + ": " + b.Text
}
