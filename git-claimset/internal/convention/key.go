package convention

import (
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/sshkey"
)

const (
	keyScheme     = "ssh-key:"
	keyAdded      = "Signing key added: "
	keyRemoved    = "Signing key removed: "
	keyEventsKind = "other"
)

// A KeyChange binds an SSH key to the writer of its event, or removes one. It is
// stored as an artefact whose address is "ssh-key:" and the key's fingerprint, and
// whose description ends with the public key.
type KeyChange struct {
	Key    sshkey.Key
	Remove bool
}

// Body returns the artefact that records the change.
func (c KeyChange) Body() *event.Artefact {
	action := keyAdded
	if c.Remove {
		action = keyRemoved
	}
	return &event.Artefact{Kind: keyEventsKind, PathOrURI: keyScheme + c.Key.Fingerprint(), Description: action + string(c.Key)}
}

// KeyChangeIn returns the change of keys that e records, if it records one.
func KeyChangeIn(e *event.Event) (c KeyChange, ok bool) {
	if e.Type != event.TypeArtefact {
		return c, false
	}
	a := event.As[event.Artefact](e)
	if a == nil || !strings.HasPrefix(a.PathOrURI, keyScheme) {
		return c, false
	}
	text, remove := strings.CutPrefix(a.Description, keyRemoved)
	key, err := sshkey.Parse(strings.TrimPrefix(text, keyAdded))
	c = KeyChange{key, remove}
	return c, err == nil && a.PathOrURI == c.Body().PathOrURI && a.Description == c.Body().Description
}
