package record

import (
	"errors"
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/internal/sshkey"
)

// A Key is an SSH public key.
type Key = sshkey.Key

// AllowedSigners maps the keys of git's gpg.ssh.allowedSignersFile to their owners.
type AllowedSigners = sshkey.AllowedSigners

// A KeyChange binds a key to the writer of its event, or removes one.
type KeyChange = convention.KeyChange

// KeyChangeIn returns the change of keys that e records, if it records one.
func KeyChangeIn(e *event.Event) (KeyChange, bool) { return convention.KeyChangeIn(e) }

// A Binding ties a key to an actor. While an actor has one, each of their events
// must be signed with one of their keys.
type Binding struct {
	Event event.ID
	Actor event.ID // the first version of the actor
	Key   Key
	// SignedWith is the key that signed Event: an earlier key of the actor's or, if
	// they had none, Key itself.
	SignedWith Key
	// Removed names the event that ended the binding, if one has.
	Removed event.ID

	from, to int // the positions of Event and Removed
}

// Bindings returns every binding, in order, including those that have ended.
func (r *Record) Bindings() []Binding { return r.bindings }

// Vouched returns the owner that allowed lists for b's key or, failing that, for an
// earlier key in the chain of keys that signed b. It returns "" if allowed lists none
// of them; nothing outside the record then shows whose key it is.
func (r *Record) Vouched(b Binding, allowed AllowedSigners) string {
	for _, earlier := range slices.Backward(r.bindings) {
		if allowed[b.Key] != "" || b.SignedWith == b.Key {
			break
		}
		if earlier.from < b.from && earlier.Actor == b.Actor && earlier.Key == b.SignedWith {
			b = earlier
		}
	}
	return allowed[b.Key]
}

// applyKeyChange updates the bindings for the event that is about to be added. A
// change that is not properly signed has no effect.
func (r *Record) applyKeyChange(e *event.Event) {
	change, ok := KeyChangeIn(e)
	if !ok || r.Log != "" || e.Origin != nil {
		return
	}
	signer, err := r.SignedWith(e)
	if err != nil {
		return
	}
	actor := r.Root(e.By)
	i := slices.IndexFunc(r.bindings, func(b Binding) bool { return b.Actor == actor && b.Key == change.Key && b.Removed == "" })
	switch {
	case change.Remove && i >= 0:
		r.bindings[i].Removed, r.bindings[i].to = e.ID, len(r.events)
	case !change.Remove && i < 0:
		r.bindings = append(r.bindings, Binding{Event: e.ID, Actor: actor, Key: change.Key, SignedWith: signer, from: len(r.events)})
	}
}

// KeysOf returns the keys that an actor has now.
func (r *Record) KeysOf(actor event.ID) []Key { return r.keysAt(actor, len(r.events)) }

// KeysFor returns the keys that an actor has at the event e. That may be one of
// r's events, the next one, or one from another log, which is judged where it is
// merged: otherwise a log that starts before a binding would get round it.
func (r *Record) KeysFor(actor event.ID, e *event.Event) []Key {
	if len(r.bindings) == 0 {
		return nil
	}
	if i, ok := r.position.of(e.ID); ok && r.events[i].Hash() == e.Hash() {
		return r.keysAt(actor, i)
	}
	if merge := r.MergeOf(e.Log); e.Log != "" && merge != nil {
		return r.keysAt(actor, r.Position(merge.ID)+1)
	}
	return r.KeysOf(actor)
}

func (r *Record) keysAt(actor event.ID, position int) (keys []Key) {
	actor = r.Root(actor)
	for _, b := range r.bindings {
		if b.Actor == actor && b.from < position && (b.Removed == "" || position <= b.to) {
			keys = append(keys, b.Key)
		}
	}
	return keys
}

// Author returns the actor in whose name e is written. That is its writer, except
// that an actor event which corrects another and is its own writer belongs to the
// actor that it corrects.
func Author(e *event.Event) event.ID {
	if e.Type == event.TypeActor && e.By == e.ID && e.Supersedes != "" {
		return e.Supersedes
	}
	return e.By
}

// SigningKeys returns the keys of which one must sign e, or none if e needs no
// signature. An actor's first key signs its own binding.
func (r *Record) SigningKeys(e *event.Event) []Key {
	keys := r.KeysFor(Author(e), e)
	if change, ok := KeyChangeIn(e); ok && len(keys) == 0 && !change.Remove {
		return []Key{change.Key}
	}
	return keys
}

// SignedWith checks e's signature against SigningKeys, and returns the key that made it.
func (r *Record) SignedWith(e *event.Event) (Key, error) {
	if e.Origin == nil {
		return sshkey.Verify(e.Signature, e.Hash(), r.SigningKeys(e))
	}
	key, err := sshkey.Verify(e.Signature, e.Origin.HeaderHash, r.SigningKeys(e))
	if err == nil && !r.matchesOrigin(e) {
		return "", errors.New("its signature was made for another event")
	}
	return key, err
}

// matchesOrigin reports whether the hash in a merged event's origin is really that
// of the same event. The log that it came from may be absent, so the original
// header is rebuilt. Its prev is that of an earlier event, here or in that log.
func (r *Record) matchesOrigin(e *event.Event) bool {
	follows := func(prev canon.Hash) bool {
		original := &event.Event{Header: e.Header}
		original.Seq, original.Prev, original.Origin = e.Origin.Seq, prev, nil
		return original.Hash() == e.Origin.HeaderHash
	}
	earlier := r.events
	if i, ok := r.position.of(e.ID); ok {
		earlier = earlier[:i]
	}
	for _, p := range slices.Backward(earlier) {
		if e.Origin.Seq == 1 && follows(p.Hash()) {
			return true
		} else if e.Origin.Seq > 1 && p.Origin != nil && p.Origin.Log == e.Origin.Log {
			return follows(p.Origin.HeaderHash)
		}
	}
	return false
}

// A Proof says how well the record shows that a person said something.
type Proof string

// The kinds of proof.
const (
	// Signed means that it is signed with a key that was bound to its writer.
	Signed Proof = "signed"
	// Unsigned means that anyone who can write to the record could have written it.
	Unsigned Proof = "unsigned"
	// Relayed means that an agent wrote it for the person.
	Relayed Proof = "relayed"
)

// RelayedFor returns the person for whom an agent wrote e, or "".
func RelayedFor(e *event.Event) event.ID {
	if rejection, ok := convention.RejectionIn(e); ok {
		return rejection.OnBehalfOf
	}
	return relayOf(e).OnBehalfOf
}

func relayOf(e *event.Event) event.Relay {
	if e.Type == event.TypeApproval || e.Type == event.TypeCheck || e.Type == event.TypeDecision {
		switch b := e.Body().(type) {
		case *event.Approval:
			return b.Relay
		case *event.Check:
			return b.Relay
		case *event.Decision:
			return b.Relay
		}
	}
	return event.Relay{}
}

// ProofOf returns the proof that e has. What was written from inside an agent's
// harness is relayed even if it is signed, since the agent could use the key.
func (r *Record) ProofOf(e *event.Event) Proof {
	if RelayedFor(e) != "" || convention.HarnessOf(relayOf(e).Quoted) != "" {
		return Relayed
	}
	if _, err := r.SignedWith(e); err != nil || !e.Withheld() && e.BodyHash() != e.ContentHash {
		return Unsigned
	}
	return Signed
}

// ProofRemark returns ", signed" or ", unsigned" to add to a line about e. It is ""
// for what was relayed, which such lines say already, and in a record without keys.
func (r *Record) ProofRemark(e *event.Event) string {
	if len(r.bindings) == 0 || r.ProofOf(e) == Relayed {
		return ""
	}
	return ", " + string(r.ProofOf(e))
}
