package verify

import (
	"fmt"
	"os"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/sshkey"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// AllowedSignersSetting is git's setting that names the file of known SSH keys.
const AllowedSignersSetting = "gpg.ssh.allowedsignersfile"

// ReadAllowedSigners reads the file that AllowedSignersSetting names, if it names one.
func ReadAllowedSigners(file string) (record.AllowedSigners, error) {
	if file == "" {
		return nil, nil
	}
	var data []byte
	path, err := sshkey.ExpandPath(file)
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("gpg.ssh.allowedSignersFile: %w", err)
	}
	return sshkey.ParseAllowedSigners(string(data)), nil
}

// DescribeKeys says, in a sentence each, what the keys of r prove and what they do
// not. It returns nothing for a record without keys.
func DescribeKeys(r *record.Record, allowed record.AllowedSigners) (sentences []string) {
	for _, b := range r.Bindings() {
		span := "since " + string(b.Event)
		if b.Removed != "" {
			span = fmt.Sprintf("from %s to %s", b.Event, b.Removed)
		}
		sentences = append(sentences, fmt.Sprintf("%s signs with %s %s: %s", b.Actor, b.Key.Fingerprint(), span, DescribeOwner(r, b, allowed)))
	}
	if len(sentences) > 0 {
		sentences = append(sentences, "a signature shows that the key was used, and an agent that can use a person's key can sign")
	}
	return sentences
}

// DescribeOwner says what shows that a binding's key is its actor's.
func DescribeOwner(r *record.Record, b record.Binding, allowed record.AllowedSigners) string {
	switch owner := r.Vouched(b, allowed); {
	case allowed[b.Key] != "":
		return "your allowed signers file knows the key as " + owner
	case owner != "":
		return "it was added with a key that your allowed signers file knows as " + owner
	case b.SignedWith != b.Key:
		return "it was added with an earlier key, whose binding is only its writer's word"
	}
	return "whose key it is rests on the word of whoever bound it, since gpg.ssh.allowedSignersFile does not know it"
}

// NoteKeys adds DescribeKeys to the notes, given the reader's allowed signers file.
func (r *Report) NoteKeys(allowedSignersFile string) {
	if len(r.Record.Bindings()) == 0 {
		return
	}
	allowed, err := ReadAllowedSigners(allowedSignersFile)
	if err != nil {
		r.Warn(rules.Signature, "%v", err)
	}
	r.Notes = append(r.Notes, DescribeKeys(r.Record, allowed)...)
}

// RequireKnownKeys fails each new first binding whose key is not in a server's
// allowed signers file. It does nothing if the server has no such file.
func (r *Report) RequireKnownKeys(allowedSignersFile string) error {
	for _, b := range r.Record.Bindings() {
		if allowedSignersFile == "" || b.SignedWith != b.Key || r.Record.Position(b.Event) < r.accepted {
			continue
		}
		allowed, err := ReadAllowedSigners(allowedSignersFile)
		if err != nil {
			return err
		}
		if allowed[b.Key] == "" {
			r.Fail(rules.Refuse(rules.Signature, "the key %s is not in this server's allowed signers file", b.Key.Fingerprint()).
				Try("ask the server's administrator to add it, and then run git claimset anchor").At(r.Record.Get(b.Event)))
		}
	}
	return nil
}

// remarkOnSignatures counts the signatures that the rules checked, and the others.
func (v *verifier) remarkOnSignatures() {
	checked, unchecked := map[event.ID]bool{}, map[event.ID]bool{} // a merged event is in two logs
	for _, log := range v.Logs.All() {
		for _, e := range log.Events {
			switch {
			case e.Signature == "":
			case len(v.Record.SigningKeys(e)) > 0:
				checked[e.ID] = true
			default:
				unchecked[e.ID] = true
			}
		}
	}
	if len(checked) > 0 {
		v.Note("checked %s", prose.Count(len(checked), "signature"))
	}
	if len(unchecked) > 0 {
		v.Note("not checked: the events' signatures (%d), since their writers had bound no key", len(unchecked))
	}
}
