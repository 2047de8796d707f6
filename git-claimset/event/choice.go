package event

// A Choice is one part of a plan's design, with where it came from.
type Choice struct {
	What   string       `json:"what"`
	Choice string       `json:"choice"`
	Source ChoiceSource `json:"source"`
	Ref    *string      `json:"ref,omitempty"`
}

// A ChoiceSource says who or what a choice came from.
type ChoiceSource string

// The sources that are treated specially.
const (
	// AgentsOwn marks a choice that an agent made by itself.
	AgentsOwn ChoiceSource = "agent"
	// Guide is the former name of good-practice. It is read, and never written.
	Guide ChoiceSource = "guide"
)

// ChoiceSources are the sources that a new choice may have.
var ChoiceSources = []ChoiceSource{"brief", "supervisor", "good-practice", "literature", AgentsOwn}

func (c Choice) String() string {
	source := string(c.Source)
	if c.Ref != nil {
		source += ", " + *c.Ref
	}
	return c.What + ": " + c.Choice + " (" + source + ")"
}
