package event

// An Estimand is a value that an estimation plan promises to report, whatever
// it turns out to be. It names its results as a rule's quantity does.
type Estimand struct {
	Quantity
	// Table says that it is reported as a table even if only one result matches.
	Table bool `json:"table,omitempty"`
}
