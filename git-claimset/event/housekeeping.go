package event

import (
	"fmt"

	"claimset/git-claimset/canon"
)

// Init begins a record (§5.1).
type Init struct {
	LabSpecVersion string        `json:"lab_spec_version"`
	WorkingTitle   string        `json:"working_title"`
	Repository     *string       `json:"repository"`
	StartedAt      Time          `json:"started_at"`
	Study          string        `json:"study,omitempty"`
	Continues      *Continuation `json:"continues,omitempty"`
	Blocks
}

// A Continuation names the earlier record that a record carries on from.
// Nothing of it is copied, and each verifies alone.
type Continuation struct {
	Record string     `json:"record"` // the address of its log at a fixed commit
	Head   canon.Hash `json:"head"`   // the header hash of its last event
	Study  string     `json:"study"`
}

func (c *Continuation) String() string {
	return fmt.Sprintf("the study %s at %s, head %s", c.Study, c.Record, c.Head)
}

// Type implements Body.
func (*Init) Type() Type { return TypeInit }

// Refs implements Body.
func (*Init) Refs(Visitor) {}

// Gist implements Body.
func (b *Init) Gist() string { return b.WorkingTitle }

// Merge announces the events of agents' and contributors' logs, which follow it (§5.16).
type Merge struct {
	Agents       []ID     `json:"agents"`
	Contributors []string `json:"contributors,omitempty"` // paths in the lab
	EventsMerged int      `json:"events_merged"`
	Blocks
}

// Type implements Body.
func (*Merge) Type() Type { return TypeMerge }

// Refs implements Body.
func (b *Merge) Refs(v Visitor) { v.Each("agents", b.Agents, TypeActor) }

// Gist implements Body.
func (b *Merge) Gist() string {
	var from []string
	for _, agent := range b.Agents {
		from = append(from, string(agent))
	}
	return fmt.Sprintf("merged %d events from %s", b.EventsMerged, Join(append(from, b.Contributors...), ", "))
}

// Relocation records that the lab moved (§5.18).
type Relocation struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Study  string `json:"study,omitempty"`
	Branch string `json:"branch,omitempty"`
	Moved  []Move `json:"moved,omitempty"`
	Blocks
}

// A Move is a file or folder that moved with the lab.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Type implements Body.
func (*Relocation) Type() Type { return TypeRelocation }

// Refs implements Body.
func (*Relocation) Refs(Visitor) {}

// Gist implements Body.
func (b *Relocation) Gist() string { return "moved from " + b.From + " to " + b.To }

// Extension declares that the record uses an extension from here on (§5.22).
type Extension struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Blocks
}

// Type implements Body.
func (*Extension) Type() Type { return TypeExtension }

// Refs implements Body.
func (*Extension) Refs(Visitor) {}

// Gist implements Body.
func (b *Extension) Gist() string { return b.Name + " " + b.Version }
