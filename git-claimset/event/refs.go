package event

import (
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/memo"
)

// A Ref is one reference in a body.
type Ref struct {
	Field string
	ID    ID
	Types []Type // what it may name; empty for any type
}

// A Visitor is called for each reference in a body, and returns the ID to store
// there. One walk thus serves for both listing and rewriting references.
type Visitor func(Ref) ID

// One visits a field that holds one ID, unless it is empty.
func (v Visitor) One(field string, id *ID, types ...Type) {
	if *id == "" {
		return
	}
	if replacement := v(Ref{field, *id, types}); replacement != *id {
		*id = replacement
	}
}

// Each visits a field that holds a list of IDs.
func (v Visitor) Each(field string, ids []ID, types ...Type) {
	for i := range ids {
		v.One(field, &ids[i], types...)
	}
}

// Marks visits the term marks in a statement.
func (v Visitor) Marks(field string, text *string) {
	*text = ReplaceMarks(*text, func(m Mark) string {
		v.One(field, &m.ID, TypeTerm)
		return m.String()
	})
}

// Slot visits one slot of an [About], if it names a term.
func (v Visitor) Slot(field string, slot *string) {
	if id, ok := TermIn(*slot); ok {
		if replacement := v(Ref{field, id, []Type{TypeTerm}}); replacement != id {
			*slot = string(replacement)
		}
	}
}

// Refs lists the references of a body.
func Refs(b Body) []Ref {
	var refs []Ref
	b.Refs(func(r Ref) ID {
		refs = append(refs, r)
		return r.ID
	})
	return refs
}

// Rewrite returns a body with its references replaced as renamed says. A body
// with none to replace is returned as it is, byte for byte.
func Rewrite(t Type, raw canon.Value, renamed map[ID]ID) canon.Value {
	body, changed := Decode(t, raw), false
	body.Refs(func(r Ref) ID {
		id := Rename(r.ID, renamed)
		changed = changed || id != r.ID
		return id
	})
	// The specification treats this as a plain parameter, but it holds a run's ID.
	if run, ok := body.(*Run); ok && renamed[run.Reproduces()] != "" {
		run.Parameters.Set(ParamReproduces, canon.Text(string(renamed[run.Reproduces()])))
		changed = true
	}
	if !changed {
		return raw
	}
	return canon.Marshal(body)
}

// Rename returns the new ID of id. A row is renamed with its run.
func Rename(id ID, renamed map[ID]ID) ID {
	p, ok := id.Parts()
	row := p.Row
	p.Row = 0
	replacement, found := renamed[p.ID()]
	if !ok || !found {
		return id
	}
	p, _ = replacement.Parts()
	p.Row = row
	return p.ID()
}

// TermIn returns the term that a slot names, if it is not plain text.
func TermIn(slot string) (ID, bool) {
	id := ID(strings.TrimSpace(slot))
	return id, id.Type() == TypeTerm
}

// A Mark is a term marked in a statement: [[TM3:hit rate]].
type Mark struct {
	ID   ID
	Text string
}

func (m Mark) String() string { return "[[" + string(m.ID) + ":" + m.Text + "]]" }

var markPattern = memo.Regexp(`\[\[((?:[A-Za-z0-9-]+\.)?TM[0-9]+):([^\]]+)\]\]`)

// ReplaceMarks returns text with each mark replaced by what replace makes of it.
func ReplaceMarks(text string, replace func(Mark) string) string {
	if !strings.Contains(text, "[[") {
		return text
	}
	return markPattern().ReplaceAllStringFunc(text, func(mark string) string {
		m := markPattern().FindStringSubmatch(mark)
		return replace(Mark{ID(m[1]), m[2]})
	})
}

// Unmarked returns a statement as it reads, without its marks.
func Unmarked(text string) string { return ReplaceMarks(text, func(m Mark) string { return m.Text }) }

// Blocks holds the blocks that extensions add to a body, by extension (§2.1).
type Blocks struct {
	Ext canon.Object `json:"ext,omitempty"`
}

// ExtBlocks returns the blocks. Every body that embeds Blocks has this method.
func (b *Blocks) ExtBlocks() canon.Object { return b.Ext }

// extraRefs holds, for each type, the functions that visit references inside
// extension blocks.
var extraRefs = map[Type][]func(Body, Visitor){}

// RegisterRefs adds visit to the walk over the references of type t's bodies.
func RegisterRefs(t Type, visit func(Body, Visitor)) { extraRefs[t] = append(extraRefs[t], visit) }

func (v Visitor) extensions(b Body) {
	for _, visit := range extraRefs[b.Type()] {
		visit(b, v)
	}
}
