package qualitative

import (
	"slices"
	"strconv"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/source"
)

// TypeCoding is the type of event that the extension adds (§5.21).
const TypeCoding event.Type = "coding"

// Coding applies codes to a source, or to a passage of it. The coder is the
// event's writer.
type Coding struct {
	Source event.ID      `json:"source"`
	Codes  []event.ID    `json:"codes,omitempty"`
	Quote  *source.Quote `json:"quote,omitempty"`
	Remarks
	// Withdrawn is set in a correction that takes the codes off again.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// NoneApply says that the source was read and no code fits.
	NoneApply bool `json:"none_apply,omitempty"`
	// CodeVersions gives the version of each code that the coder worked from.
	CodeVersions canon.Map[event.ID] `json:"code_versions,omitempty"`
	event.Blocks
}

// Remarks are a coder's own labels for a coding. Each is text or an integer.
type Remarks struct {
	Unit canon.Value `json:"unit,omitempty"`
	Pass canon.Value `json:"pass,omitempty"`
	Memo canon.Value `json:"memo,omitempty"`
}

// Type implements event.Body.
func (*Coding) Type() event.Type { return TypeCoding }

// Refs implements event.Body.
func (b *Coding) Refs(v event.Visitor) {
	v.One("source", &b.Source, event.TypeSource)
	before := slices.Clone(b.Codes)
	v.Each("codes", b.Codes, event.TypeTerm)
	for i := range b.CodeVersions {
		version := &b.CodeVersions[i]
		v.One("code_versions", &version.Value, event.TypeTerm)
		// Each key is an ID from Codes, so it is renamed with that ID.
		if j := slices.Index(before, event.ID(version.Key)); j >= 0 && b.Codes[j] != before[j] {
			version.Key = string(b.Codes[j])
		}
	}
}

// Gist implements event.Body.
func (b *Coding) Gist() string {
	gist := string(b.Source) + ": "
	switch {
	case b.Withdrawn:
		return gist + "withdrawn"
	case b.NoneApply:
		return gist + "no code applies"
	case b.Quote != nil:
		return gist + event.Join(b.Codes, ", ") + " " + strconv.Quote(source.Collapse(b.Quote.Exact))
	}
	return gist + event.Join(b.Codes, ", ")
}

// InForce returns the latest version of each coding that is neither withdrawn
// nor withheld, in the order of their first versions.
func InForce(r *record.Record) []*event.Event {
	return slices.DeleteFunc(r.Current(TypeCoding), func(e *event.Event) bool {
		coding := event.As[Coding](e)
		return coding == nil || coding.Withdrawn
	})
}
