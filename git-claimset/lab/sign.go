package lab

import (
	"fmt"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/sshkey"
	"claimset/git-claimset/record"
)

// keysFile, in the lab's State, lists the key files that the user has named here.
const keysFile = "keys.json"

// LoadKey reads a key that is named as git's user.signingKey names one. File is
// its private key's file, if that was found.
func LoadKey(name string) (key record.Key, file string, err error) {
	id, err := sshkey.Load(name)
	return id.Key, id.Path, err
}

// RememberKey makes this clone look in a private key's file whenever it must sign.
func (l *Lab) RememberKey(file string) error {
	files, err := ReadState[[]string](l, keysFile)
	if err != nil || slices.Contains(files, file) {
		return err
	}
	return l.WriteState(keysFile, append(files, file))
}

// CanSign reports whether the user can sign with one of keys.
func (l *Lab) CanSign(keys []record.Key) bool { return l.signer().canSign(keys) }

// A signer signs new events with the user's keys. It looks for none until one is needed.
type signer struct {
	lab   *Lab
	ssh   *sshkey.Signer
	found map[record.Key]sshkey.Identity
}

func (l *Lab) signer() *signer { return &signer{lab: l, found: map[record.Key]sshkey.Identity{}} }

func (s *signer) canSign(keys []record.Key) bool {
	_, ok := s.find(keys)
	return ok
}

func (s *signer) find(keys []record.Key) (sshkey.Identity, bool) {
	for _, key := range keys {
		if id, ok := s.found[key]; ok {
			return id, true
		}
	}
	if s.ssh == nil {
		s.configure()
	}
	id, ok := s.ssh.Find(keys)
	if ok {
		s.found[id.Key] = id
	}
	return id, ok
}

func (s *signer) configure() {
	l := s.lab
	files, err := ReadState[[]string](l, keysFile)
	if err != nil {
		l.Say(Warning, "cannot tell which key files were named in this clone: %v", err)
	}
	s.ssh = &sshkey.Signer{Names: slices.Concat(l.KeyNames, files)}
	if l.GitConfig != nil {
		s.ssh.Program, s.ssh.Names = l.GitConfig("gpg.ssh.program"), append(s.ssh.Names, l.GitConfig("user.signingkey"))
	}
}

// useSigner lets tx append events that need a signature.
func (tx *Tx) useSigner(s *signer) {
	tx.Env.CanSign = s.canSign
	if !s.lab.DryRun {
		tx.signer = s
	}
}

// An unsignedEvent is a new event, and the key that is going to sign it.
type unsignedEvent struct {
	*event.Event
	with sshkey.Identity
}

// queueSignature notes that e, which the rules have accepted, is still to be signed.
// Signing waits for the end of the change, so that one passphrase covers all of it.
func (tx *Tx) queueSignature(main *record.Record, e *event.Event) {
	if tx.signer == nil || e.Signature != "" {
		return
	}
	if keys := main.SigningKeys(e); len(keys) > 0 {
		id, _ := tx.signer.find(keys) // the rules have checked that there is one
		tx.unsigned = append(tx.unsigned, unsignedEvent{e, id})
	}
}

// sign signs the queued events, and updates their lines in the text that tx adds.
func (tx *Tx) sign() error {
	if len(tx.unsigned) == 0 {
		return nil
	}
	byKey := map[sshkey.Identity][]*event.Event{}
	for _, u := range tx.unsigned {
		byKey[u.with] = append(byKey[u.with], u.Event)
	}
	tx.unsigned = nil
	for id, events := range byKey {
		hashes := make([]canon.Hash, len(events))
		for i, e := range events {
			hashes[i] = e.Hash()
		}
		signatures, err := tx.signer.ssh.Sign(id, hashes)
		if err == nil { // a bad signature would keep the branch from being pushed
			_, err = sshkey.Verify(signatures[0], hashes[0], []record.Key{id.Key})
		}
		if err != nil {
			return fmt.Errorf("cannot sign with the key %s: %w", id.Key.Fingerprint(), err)
		}
		for i, e := range events {
			before := e.Line
			e.SetSignature(signatures[i])
			tx.signed[before] = e.Line
		}
	}
	for _, file := range tx.added {
		text := file.Value.String()
		file.Value.Reset()
		for line := range strings.Lines(text) {
			if signed, ok := tx.signed[strings.TrimSuffix(line, "\n")]; ok {
				line = signed + "\n"
			}
			file.Value.WriteString(line)
		}
	}
	return nil
}
