package event

import (
	"strings"

	"claimset/git-claimset/canon"
)

// A line may hold a signature over its header hash. It is outside both hashes,
// so it survives a merge, and the withholding of the body.

// SSHSignature is the alg of the signatures that this tool makes and checks.
const SSHSignature = "sshsig"

// SetSignature adds a signature to an event that has none.
func (e *Event) SetSignature(signature canon.Value) {
	e.Signature = signature
	e.Line = e.Line[:len(e.Line)-len("}")] + `,"signature":` + string(signature) + "}"
}

// Copy returns an event with the given header and body, and e's signature.
func (e *Event) Copy(h Header, body canon.Value) *Event {
	copied := Assemble(h, body)
	if e.Signature != "" {
		copied.SetSignature(e.Signature)
	}
	return copied
}

// Extends reports whether the log now holds every line of old, in order and
// unchanged but for signatures, which may be added or removed later. An SSH
// signature must stay, since the rules require it. Same is the part of now that
// holds those lines.
func Extends(now, old string) (same string, ok bool) {
	if strings.HasPrefix(now, old) {
		return old, true
	}
	rest := now
	for was := range strings.Lines(old) {
		is := rest[:strings.IndexByte(rest, '\n')+1]
		if is != was && !onlySignatureDiffers(is, was) {
			return "", false
		}
		rest = rest[len(is):]
	}
	return now[:len(now)-len(rest)], true
}

func onlySignatureDiffers(line, old string) bool {
	a, errA := Parse(strings.TrimSuffix(line, "\n"))
	b, errB := Parse(strings.TrimSuffix(old, "\n"))
	return errA == nil && errB == nil && a.Signature != b.Signature && b.Signature.Get("alg").String() != SSHSignature && a.unsigned() == b.unsigned()
}

func (e *Event) unsigned() canon.Value {
	members := canon.Value(strings.TrimSpace(e.Line)).Object()
	members.Delete("signature")
	return canon.Marshal(members).Canonical()
}
