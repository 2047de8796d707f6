package lab

// Fate is the former name of ReplayResult.
//
// Deprecated: Use ReplayResult.
type Fate = ReplayResult

// RecordFates is the former name of SaveReplayResults.
//
// Deprecated: Use SaveReplayResults.
func (l *Lab) RecordFates(fates []Fate) error { return l.SaveReplayResults(fates) }

// Settled is the former name of WhenCommitted.
//
// Deprecated: Use WhenCommitted.
func (l *Lab) Settled(do func(Texts) error) error { return l.WhenCommitted(do) }
