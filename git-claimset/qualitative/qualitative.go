// Package qualitative is the lab record's part of the qualitative extension,
// version 0.1: a codebook of terms, codings that apply it to sources, and plans
// that count them.
//
// Records begun before v0.20 have the same things under other keys and other
// rule names. Readers here accept both forms; writers use the record's own.
package qualitative

import (
	"sync"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/runner"
)

// The extension as a record declares it (§5.22).
const (
	Name    = "qualitative"
	Version = "0.1"
)

// The one key that the extension's block has on a term, a plan and a run.
const (
	codeKey    = "code"
	countsKey  = "counts"
	codingsKey = "codings"
)

// Register makes the extension known to the packages event, record, rules and
// runner. Calls after the first do nothing.
func Register() { registered.Do(register) }

var registered sync.Once

func register() {
	event.Register[Coding]("CD")
	event.RegisterRefs(event.TypePlan, visitCounts)
	record.RegisterFlags(Flags)
	runner.Register(supplyCodings)
	rules.Register(rules.Extension{
		Name:    Name,
		Version: Version,
		Types:   []event.Type{TypeCoding},
		Blocks:  []event.Type{event.TypeTerm, event.TypePlan, event.TypeRun},
		BuiltIn: true,
		Check:   check,
	})
}

// part returns the value of key in the extension's block. If there is none it
// returns old, the field that held the value before v0.20.
func part(b event.Blocks, key string, old canon.Value) canon.Value {
	if v := b.Ext.Get(Name).Get(key); !v.IsNull() {
		return v
	}
	return old
}

// setPart sets key to v in the extension's block.
func setPart(b *event.Blocks, key string, v any) {
	b.Ext.Set(Name, with(b.Ext.Get(Name), key, v))
}

// with returns object with one member set, and the others as they were written.
func with(object canon.Value, key string, v any) canon.Value {
	members := object.Object()
	members.Set(key, canon.Marshal(v))
	return canon.Marshal(members)
}
