package event

import "claimset/git-claimset/canon"

// A line may hold a signature over its header hash. It is outside both hashes,
// and no algorithm is defined, so none is made or checked here: only kept.

// Copy returns e under another header or with a stand-in for its body, and
// with the signature that e has.
func (e *Event) Copy(h Header, body canon.Value) *Event {
	copied := Assemble(h, body)
	if e.Signature != "" {
		copied.Signature = e.Signature
		copied.Line = copied.Line[:len(copied.Line)-len("}")] + `,"signature":` + string(e.Signature) + "}"
	}
	return copied
}
