package event

// Actor registers someone who writes events (§5.2).
type Actor struct {
	Kind         ActorKind `json:"kind"`
	Name         string    `json:"name"`
	ORCID        string    `json:"orcid,omitempty"`
	GitHub       string    `json:"github,omitempty"`
	Models       []Model   `json:"models,omitempty"`
	System       *System   `json:"system,omitempty"`
	Label        string    `json:"label,omitempty"`
	RecordSource string    `json:"record_source,omitempty"`
	Quoted
	Blocks
}

// A Model is a model that an agent runs on.
type Model struct {
	Provider   string `json:"provider"`
	Name       string `json:"name"`
	Version    string `json:"version"`
	Identifier string `json:"identifier,omitempty"`
}

// A System is the harness that an agent runs in.
type System struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	URI     string `json:"uri,omitempty"`
}

// Quoted holds a person's own words, as an agent recorded them.
type Quoted struct {
	Words   string `json:"words,omitempty"`
	GivenAt Time   `json:"given_at,omitempty"`
	Channel string `json:"channel,omitempty"`
}

// A Relay marks an event that an agent wrote for a person (§5.8).
type Relay struct {
	OnBehalfOf ID `json:"on_behalf_of,omitempty"`
	Quoted
}

func (r *Relay) suffix() string {
	if r.OnBehalfOf == "" {
		return ""
	}
	return " (relayed for " + string(r.OnBehalfOf) + ": “" + r.Words + "”)"
}

// Type implements Body.
func (*Actor) Type() Type { return TypeActor }

// Refs implements Body.
func (*Actor) Refs(Visitor) {}

// Gist implements Body.
func (b *Actor) Gist() string { return b.Name + " (" + string(b.Kind) + ")" }

// Approval is a person's consent to a plan or another event (§5.8).
type Approval struct {
	Target  ID     `json:"target"`
	Comment string `json:"comment,omitempty"`
	Relay
	Blocks
}

// Type implements Body.
func (*Approval) Type() Type { return TypeApproval }

// Refs implements Body.
func (b *Approval) Refs(v Visitor) {
	v.One("target", &b.Target)
	v.One("on_behalf_of", &b.OnBehalfOf, TypeActor)
}

// Gist implements Body.
func (b *Approval) Gist() string { return "approves " + string(b.Target) + b.suffix() }

// Check is an independent check of another event (§5.13).
type Check struct {
	Target     ID           `json:"target"`
	Outcome    CheckOutcome `json:"outcome"`
	Extent     string       `json:"extent"`
	Notes      string       `json:"notes,omitempty"`
	Resolution string       `json:"resolution,omitempty"`
	Relay
	Blocks
}

// Type implements Body.
func (*Check) Type() Type { return TypeCheck }

// Refs implements Body.
func (b *Check) Refs(v Visitor) {
	v.One("target", &b.Target)
	v.One("on_behalf_of", &b.OnBehalfOf, TypeActor)
}

// Gist implements Body.
func (b *Check) Gist() string {
	return string(b.Target) + " " + string(b.Outcome) + " (" + b.Extent + ")" + b.suffix()
}
