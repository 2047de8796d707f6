package rules_test

import (
	"bytes"
	"crypto/ed25519"
	"slices"
	"strings"
	"testing"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/labtest"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

type testKey struct {
	ssh.Signer
	public record.Key
}

func newKey(t *testing.T, seed byte) testKey {
	signer, err := ssh.NewSignerFromKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize)))
	if err != nil {
		t.Fatal(err)
	}
	return testKey{signer, record.Key(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(signer.PublicKey()))))}
}

func (k testKey) sign(t *testing.T, e *event.Event) *event.Event {
	signature, err := sshsig.Sign(strings.NewReader(string(e.Hash())), k, sshsig.HashSHA512, "claimset")
	if err != nil {
		t.Fatal(err)
	}
	e.SetSignature(canon.Marshal(canon.Object{
		{Key: "key", Value: canon.Text(k.public.Fingerprint())}, {Key: "alg", Value: canon.Text(event.SSHSignature)},
		{Key: "value", Value: canon.Text(string(sshsig.Armor(signature)))},
	}))
	return e
}

// next returns an event by AC1 that would follow those of r.
func next(r *record.Record, id event.ID, body event.Body) *event.Event {
	h := event.Header{ID: id, Type: body.Type(), At: "2026-10-15T10:00:00Z", By: "AC1"}
	h.Seq, h.Prev = r.Next()
	return event.New(h, canon.Marshal(body))
}

func breaksSignatureRule(r *record.Record, e *event.Event, main *record.Record) bool {
	return slices.Contains(ruleNames(rules.Check(r, e, rules.Env{Main: main})), rules.Signature)
}

func TestOnlyBoundKeysSign(t *testing.T) {
	old, fresh, r := newKey(t, 1), newKey(t, 2), labtest.Begin("0.21").View("")
	for i, step := range []struct {
		id      event.ID
		body    event.Body
		signer  testKey
		refused bool
	}{
		{"AR1", record.KeyChange{Key: old.public}.Body(), fresh, true}, // a first key signs its own binding
		{"AR2", record.KeyChange{Key: old.public}.Body(), old, false},
		{"AR3", record.KeyChange{Key: fresh.public}.Body(), fresh, true},
		{"NT1", &event.Note{Text: "A refused binding has no effect."}, fresh, true},
		{"AR4", record.KeyChange{Key: fresh.public}.Body(), old, false},
		{"AR5", record.KeyChange{Key: old.public, Remove: true}.Body(), old, false},
		{"NT2", &event.Note{Text: "A removed key signs no more."}, old, true},
		{"NT3", &event.Note{Text: "The new one does."}, fresh, false},
	} {
		e := step.signer.sign(t, next(r, step.id, step.body))
		if got := breaksSignatureRule(r, e, nil); got != step.refused {
			t.Errorf("step %d: refused is %v", i, got)
		}
		// A reader of the whole record reaches the same answer.
		defer func() {
			if signed := r.ProofOf(e) == record.Signed; signed == step.refused {
				t.Errorf("step %d: shown as %s", i, r.ProofOf(e))
			}
		}()
		r.Add(e)
	}
}

func TestALogThatStartsBeforeTheBindingNeedsTheKey(t *testing.T) {
	key, l := newKey(t, 1), labtest.Begin("0.21")
	main, side := l.View(""), l.View("")
	side.Branch("AC1")
	main.Add(key.sign(t, next(main, "AR1", record.KeyChange{Key: key.public}.Body())))

	approval := next(side, "AC1.AP1", &event.Approval{Target: "H1"})
	if !breaksSignatureRule(side, approval, main) {
		t.Error("an unsigned approval passes")
	}
	if breaksSignatureRule(side, key.sign(t, approval), main) {
		t.Error("a signed approval is refused")
	}

	// A merged copy keeps the signature, which holds for no other event.
	merged := func(body event.Body) *event.Event {
		h := next(main, approval.ID, body).Header
		h.Origin = &event.Origin{Log: "agents/AC1.jsonl", Seq: approval.Seq, HeaderHash: approval.Hash()}
		return approval.Copy(h, canon.Marshal(body))
	}
	if breaksSignatureRule(main, merged(&event.Approval{Target: "H1"}), nil) {
		t.Error("the true copy is refused")
	}
	if !breaksSignatureRule(main, merged(&event.Approval{Target: "Q1"}), nil) {
		t.Error("the signature passes on another approval")
	}
}
