package people

import (
	"cmp"
	"fmt"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
)

// AddKey binds a key to the session's writer. The default name is git's
// user.signingKey. If the key is theirs already, it writes nothing, and only
// remembers where the key is.
func AddKey(s *app.Session, name string) (*lab.Change, error) {
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, err
	}
	if name = cmp.Or(name, gitConfig(s, "user.signingkey")); name == "" {
		return nil, app.Usagef("name the key's file, since git's user.signingKey is not set").Try("git claimset key add ~/.ssh/id_ed25519.pub")
	}
	key, file, err := lab.LoadKey(name)
	if err != nil {
		return nil, rules.Refuse(rules.Signature, "%s cannot be used as a key: %v", name, err).
			Try("name an SSH key's file, such as ~/.ssh/id_ed25519.pub; ssh-keygen -t ed25519 makes one")
	}
	place.KeyNames = append(place.KeyNames, name)
	var by event.ID
	var had []record.Key
	change, err := s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		if by, had = d.By, tx.Main().KeysOf(d.By); slices.Contains(had, key) {
			return nil
		}
		return changeKeys(tx, d, record.KeyChange{Key: key})
	})
	if err != nil || s.DryRun {
		return change, err
	}
	switch {
	case len(change.Events) == 0:
		s.Say(lab.Info, "%s is bound to %s already; nothing was written", key.Fingerprint(), by)
	case len(had) == 0:
		s.Say(lab.Info, "from now on, what %s writes is signed with %s; add a second key, in case this one is lost", app.Last(change).By, key.Fingerprint())
	}
	if file != "" {
		return change, place.RememberKey(file)
	}
	if !place.CanSign([]record.Key{key}) {
		s.Say(lab.Info, "the private half of %s is not here: make sure that you have it before you remove another key", key.Fingerprint())
	}
	return change, nil
}

// RemoveKey ends one of the writer's bindings. It is named by its fingerprint, its
// event or its file, and need not be named if there is only one.
func RemoveKey(s *app.Session, name string) (*lab.Change, error) {
	var left int
	change, err := s.WriteOnLatest(func(tx *lab.Tx, d lab.Draft) error {
		key, err := findKey(tx.Main(), d.By, name)
		if err != nil {
			return err
		}
		left = len(tx.Main().KeysOf(d.By)) - 1
		return changeKeys(tx, d, record.KeyChange{Key: key, Remove: true})
	})
	if err == nil && left == 0 && !s.DryRun {
		s.Say(lab.Warning, "%s has no key now, so anyone who can push can write in that name", app.Last(change).By)
	}
	return change, err
}

func changeKeys(tx *lab.Tx, d lab.Draft, change record.KeyChange) error {
	if harness := app.Harness(); harness != "" && tx.Main().ActorKind(d.By) != event.Agent {
		return rules.Refuse(rules.Signature, "only a person changes their keys, and this command comes from inside %s", harness).
			Try("ask them to run it in a terminal of their own")
	}
	return app.AppendAll(tx, d, change.Body())
}

func findKey(r *record.Record, actor event.ID, name string) (record.Key, error) {
	own := slices.DeleteFunc(slices.Clone(r.Bindings()), func(b record.Binding) bool { return b.Removed != "" || !r.Same(b.Actor, actor) })
	switch {
	case len(own) == 0:
		return "", rules.Refuse(rules.Signature, "%s has no key", cmp.Or(actor, "the writer")).Try("git claimset key list")
	case name == "" && len(own) == 1:
		return own[0].Key, nil
	case name == "":
		return "", app.Usagef("%s has %d keys, so name the one to remove", actor, len(own)).Try("git claimset key list")
	}
	loaded, _, _ := lab.LoadKey(name) // empty unless name is a key's file
	for _, b := range own {
		if name == b.Key.Fingerprint() || name == string(b.Event) || loaded == b.Key {
			return b.Key, nil
		}
	}
	return "", rules.Refuse(rules.Signature, "%s is not one of the keys of %s", name, actor).Try("git claimset key list")
}

// A BoundKey is a binding as it is shown to a reader.
type BoundKey struct {
	Event       event.ID   `json:"event"`
	Actor       event.ID   `json:"actor"`
	Name        string     `json:"name"`
	Fingerprint string     `json:"fingerprint"`
	Key         record.Key `json:"key"`
	At          event.Time `json:"at"`
	Removed     event.ID   `json:"removed_in,omitempty"`
	// KnownAs is the owner that the reader's allowed signers file gives for the key,
	// or for an earlier key that it was added with.
	KnownAs string `json:"known_as,omitempty"`
	// Basis says in words what shows that the key is the actor's.
	Basis string `json:"basis"`
}

func (k BoundKey) String() string {
	text := fmt.Sprintf("%s  %s %s  %s  bound %s", k.Event, k.Actor, k.Name, k.Fingerprint, k.At.Date())
	if k.Removed != "" {
		text += ", removed in " + string(k.Removed)
	}
	return text
}

// Keys lists every key that is or was bound in the study.
func Keys(s *app.Session) ([]BoundKey, error) {
	logs, _, err := s.Load()
	if err != nil {
		return nil, err
	}
	allowed, err := verify.ReadAllowedSigners(gitConfig(s, verify.AllowedSignersSetting))
	if err != nil {
		s.Say(lab.Warning, "%v", err)
	}
	var keys []BoundKey
	r := logs.View("")
	for _, b := range r.Bindings() {
		keys = append(keys, BoundKey{
			Event: b.Event, Actor: b.Actor, Name: Name(r, b.Actor), Fingerprint: b.Key.Fingerprint(), Key: b.Key,
			At: r.Get(b.Event).At, Removed: b.Removed, KnownAs: r.Vouched(b, allowed), Basis: verify.DescribeOwner(r, b, allowed),
		})
	}
	return keys, nil
}
